"""The few questions that dralint asks git. None of them reaches a remote."""

import os
import subprocess

from dralint.errors import DralintError
from dralint.words import quote, shown_path


def root_of(folder: str) -> str | None:
    return nearest(folder, ".git")


def nearest(folder: str, name: str) -> str | None:
    """The closest folder, from `folder` upward, that holds `name`."""
    while not os.path.exists(os.path.join(folder, name)):
        if folder == os.path.dirname(folder):
            return None
        folder = os.path.dirname(folder)
    return folder


def _run(folder: str, *args: str) -> bytes | None:
    # A repository's own configuration may name programs for git to run, and a partial clone would fetch.
    command = ["git", "-c", "core.fsmonitor=false", "-c", "protocol.allow=never", *args]
    environment = {**os.environ, "GIT_OPTIONAL_LOCKS": "0", "GIT_NO_LAZY_FETCH": "1"}
    if "GIT_DIR" in environment:  # set by hooks, and makes git take the working folder for the top
        environment.setdefault("GIT_WORK_TREE", root_of(os.getcwd()) or folder)
    if "GIT_INDEX_FILE" in environment:
        environment["GIT_INDEX_FILE"] = os.path.abspath(environment["GIT_INDEX_FILE"])
    try:
        done = subprocess.run(command, cwd=folder, env=environment, stdin=subprocess.DEVNULL, capture_output=True)
    except OSError:
        return None
    return None if done.returncode else done.stdout


def _names(output: bytes) -> list[str]:
    return os.fsdecode(output).split("\0")[:-1]


def listed(folder: str, tracked_only: bool) -> list[str] | None:
    """The files under `folder` that git does not ignore, relative to it; None if git cannot say."""
    output = _run(folder, "ls-files", "-z", "--cached", *([] if tracked_only else ["--others", "--exclude-standard"]))
    return None if output is None else _names(output)


def staged(folder: str) -> set[str]:
    root = root_of(folder)
    output = _run(root, "diff", "--cached", "--name-only", "-z") if root else None
    if root is None or output is None:
        raise DralintError(f"{shown_path(folder)} is not in a git repository, so no file is staged")
    return {os.path.normpath(os.path.join(root, name)) for name in _names(output)}


def changed_since(folder: str, revision: str, suffixes: tuple[str, ...]) -> dict[str, bytes | None]:
    """What each file that differs from `revision` held then; None for one that did not exist."""
    root = root_of(folder)
    if root is None:
        raise DralintError(f"--since needs a git repository, and {shown_path(folder)} is not in one")
    commit = _run(root, "rev-parse", "--verify", "--quiet", "--end-of-options", f"{revision}^{{commit}}")
    if commit is None:
        raise DralintError(f"--since: git knows no revision {quote(revision)}; a shallow clone may need to fetch it")
    at = commit.decode().strip()
    changed = _run(root, "diff-index", "--name-only", "--no-renames", "-z", at) or b""
    untracked = _run(root, "ls-files", "-z", "--others", "--exclude-standard") or b""
    return {
        os.path.normpath(os.path.join(root, name)): _run(root, "cat-file", "blob", f"{at}:{name}")
        for name in _names(changed + untracked)
        if name.endswith(suffixes)
    }
