"""Lists the files that could be manifests, honouring .gitignore."""

import os
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from dralint.errors import DralintError
from dralint.source import git
from dralint.words import shown_path

SUFFIXES = (".yaml", ".yml", ".json", ".YAML", ".YML", "Kustomization")
Unreadable = Callable[[str, str], None]


def is_within(path: str, folder: str) -> bool:
    return path == folder or path.startswith(folder.rstrip(os.sep) + os.sep)


def patterns(lines: Sequence[str]) -> Any:
    """A matcher for .gitignore lines. Like git, it passes over a line that is no pattern."""
    from pathspec import GitIgnoreSpec

    def is_pattern(line: str) -> bool:
        try:
            GitIgnoreSpec.from_lines([line])
        except Exception:  # pathspec lets errors of several kinds through, re.error among them
            return False
        return True

    return GitIgnoreSpec.from_lines(filter(is_pattern, lines))


def matcher(folder: str, lines: Sequence[str]) -> Callable[[str], bool]:
    """Whether an absolute path is matched by .gitignore lines that count from `folder`."""
    spec, prefix = patterns(lines) if lines else None, os.path.join(folder, "")

    def matches(path: str) -> bool:
        if spec is None or not path.startswith(prefix):
            return False
        return bool(spec.match_file(path[len(prefix) :] + os.sep * os.path.isdir(path)))

    return matches


def manifests_under(folder: str, unreadable: Unreadable) -> list[str]:
    names = git.listed(folder, tracked_only=False) if git.root_of(folder) else None
    if not names:  # no git, or a folder that git ignores and that was asked for all the same
        return list(_walk(folder, [], unreadable))
    found = _absolute(folder, [name for name in names if name.endswith(SUFFIXES)])
    if os.path.exists(os.path.join(folder, ".gitmodules")):
        inner = [path for path in _absolute(folder, names) if os.path.exists(os.path.join(path, ".git"))]
    else:
        inner = _absolute(folder, [name[:-1] for name in names if name.endswith("/")])
    for repository in inner:
        found += manifests_under(repository.rstrip(os.sep), unreadable)
    return found


def tracked_under(folder: str) -> set[str]:
    names = git.listed(folder, tracked_only=True)
    if names is None:
        raise DralintError(f"--tracked-only needs git and a repository, and {shown_path(folder)} is not in one")
    return set(_absolute(folder, names))


def _absolute(folder: str, names: list[str]) -> list[str]:
    prefix = os.path.join(folder, "")
    return [prefix + name.replace("/", os.sep) for name in names]


def _walk(folder: str, ignores: list[tuple[str, Any]], unreadable: Unreadable) -> Iterator[str]:
    pending = [(folder, ignores)]
    while pending:
        folder, ignores = pending.pop()
        try:
            with os.scandir(folder) as scan:
                entries = list(scan)
            for entry in entries:
                if entry.name == ".gitignore" and entry.is_file():
                    with open(entry.path, encoding="utf-8-sig", errors="replace") as file:
                        ignores = [(os.path.join(folder, ""), patterns(file.read().splitlines())), *ignores]
        except OSError as error:
            unreadable(folder, error.strerror or str(error))
            continue
        for entry in entries:
            if entry.is_dir(follow_symlinks=False):
                if entry.name != ".git" and not (ignores and _is_ignored(entry.path + os.sep, ignores)):
                    pending.append((entry.path, ignores))
            elif entry.name.endswith(SUFFIXES) and not (ignores and _is_ignored(entry.path, ignores)):
                yield entry.path


def _is_ignored(path: str, ignores: list[tuple[str, Any]]) -> bool:
    for prefix, spec in ignores:
        verdict = spec.check_file(path[len(prefix) :]).include
        if verdict is not None:
            return bool(verdict)
    return False
