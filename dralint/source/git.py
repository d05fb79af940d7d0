"""Runs git so that it contacts no remote, and starts no program that a repository's configuration names."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterable
from functools import cached_property
from typing import TYPE_CHECKING

from dralint.errors import DralintError
from dralint.lazy_regex import lazy_regex
from dralint.words import shown_path

if TYPE_CHECKING:
    import subprocess

# These are why a repository of another user can be trusted. `safe.directory` is added for each repository.
_SETTINGS = {"core.fsmonitor": "", "core.hooksPath": os.devnull}
_VARIABLES = {
    "GIT_ALLOW_PROTOCOL": "none",  # Unlike `protocol.allow`, a repository cannot override it.
    "GIT_NO_LAZY_FETCH": "1",
    "GIT_OPTIONAL_LOCKS": "0",
    "LC_ALL": "C",
}
_OF_ONE_REPOSITORY = (
    "GIT_DIR",
    "GIT_WORK_TREE",
    "GIT_COMMON_DIR",
    "GIT_INDEX_FILE",
    "GIT_OBJECT_DIRECTORY",
    "GIT_ALTERNATE_OBJECT_DIRECTORIES",
)
"""git sets some of these for its hooks. They do not hold for a submodule, or for any other repository."""
_COMPLAINT = lazy_regex(r"^(?:error|fatal): (.+)", re.MULTILINE)
_DAMAGED_INDEX = lazy_regex(r"index file (corrupt|smaller)|bad index|unknown index entry|index uses")
_MISSING_OBJECT = lazy_regex(r"promisor|lazy fetch|bad (tree )?object|unable to read tree|not a tree")


class GitNotInstalledError(DralintError):
    """There is a repository, but no git to ask about it."""


def root_of(folder: str) -> str | None:
    """The top folder of the repository that `folder` is in, if it is in one."""
    return nearest_folder_with(folder, ".git")


def nearest_folder_with(folder: str, name: str, exists: Callable[[str], bool] = os.path.exists) -> str | None:
    """The closest folder, from `folder` upward, that contains `name`."""
    while not exists(os.path.join(folder, name)):
        parent = os.path.dirname(folder)
        if parent == folder:
            return None
        folder = parent
    return folder


def is_checked_out(submodule: str) -> bool:
    return os.path.exists(os.path.join(submodule, ".git"))


def repository_for(option: str, folder: str) -> Git:
    """The repository around a folder, for a command-line option that cannot work without one."""
    root = root_of(folder)
    if root is None and "GIT_DIR" in os.environ:
        root = _root_of_caller()
    if root is None:
        raise DralintError(f"{option} needs a git repository, and {shown_path(folder)} is not in one")
    return Git(root)


def staged(folder: str) -> set[str]:
    """The absolute paths of the files that have staged changes."""
    git = repository_for("--fix-staged-only", folder)
    output = git.output("diff", "--cached", "--name-only", "--no-renames", "--no-ext-diff", "--no-textconv", "-z")
    return set(git.paths_of(split_fields(output)))


def split_fields(output: bytes) -> list[str]:
    """With `-z`, git ends each field with a null byte."""
    return os.fsdecode(output).split("\0")[:-1]


class Git:
    """git, for the repository whose top folder is `root`. Each failure is a DralintError that names its cause."""

    def __init__(self, root: str) -> None:
        self.root = root
        self._prefix = os.path.join(root, "")
        self._location = _location_of(root)

    def path_of(self, name: str) -> str:
        """The absolute path of a name that counts from the top."""
        return self._prefix + name.replace("/", os.sep)

    def paths_of(self, names: Iterable[str]) -> list[str]:
        return [self._prefix + name.replace("/", os.sep) for name in names]

    @cached_property
    def git_folder(self) -> str:
        """Where git keeps its own files. In a linked worktree or a submodule, `.git` is a file that says where."""
        path = self._location["GIT_DIR"]
        if not os.path.isfile(path):
            return path
        with open(path, "rb") as file:
            target = os.fsdecode(file.readline().removeprefix(b"gitdir:").strip())
        return os.path.join(os.path.dirname(path), target)

    @property
    def index_file(self) -> str:
        return self._location.get("GIT_INDEX_FILE") or os.path.join(self.git_folder, "index")

    @cached_property
    def is_partial_clone(self) -> bool:
        return any(key.endswith((".promisor", "extensions.partialclone")) for key in self._configured_keys)

    @cached_property
    def filters(self) -> set[str]:
        """The names of the filters that change files on their way into git, such as `lfs`."""
        keys = [key.removeprefix("filter.") for key in self._configured_keys if key.startswith("filter.")]
        return {key.rpartition(".")[0] for key in keys}

    @cached_property
    def _configured_keys(self) -> list[str]:
        return split_fields(self.output("config", "--list", "--name-only", "-z"))

    def output(self, *arguments: str, stdin: bytes = b"") -> bytes:
        result = self.run(*arguments, stdin=stdin)
        if result.returncode != 0:
            raise self.failure(result.stderr)
        return result.stdout

    def run(self, *arguments: str, stdin: bytes = b"") -> subprocess.CompletedProcess[bytes]:
        import subprocess

        with self.start(*arguments) as process:
            stdout, stderr = process.communicate(stdin)
        return subprocess.CompletedProcess(arguments, process.returncode, stdout, stderr)

    def start(self, *arguments: str) -> subprocess.Popen[bytes]:
        import subprocess  # A run outside a repository does not need it.

        options = ["--no-pager"]
        for key, value in {**_SETTINGS, "safe.directory": self.root}.items():
            options += ["-c", f"{key}={value}"]
        environment = {name: value for name, value in os.environ.items() if name not in _OF_ONE_REPOSITORY}
        environment |= _VARIABLES | self._location
        if arguments[0].startswith("diff"):  # To compare a file that was just written, git would run its filter.
            self._turn_off_filters(environment)
        pipe = subprocess.PIPE
        try:
            command = [_program(), *options, *arguments]
            return subprocess.Popen(command, cwd=self.root, env=environment, stdin=pipe, stdout=pipe, stderr=pipe)
        except FileNotFoundError:
            raise GitNotInstalledError(f"cannot read {self._title}: git is not on PATH; install it") from None
        except OSError as error:
            raise DralintError(f"cannot start git in {self._title}: {error.strerror or error}") from None

    def _turn_off_filters(self, environment: dict[str, str]) -> None:
        """`-c` cannot name a filter that has `=` in its name, and these variables can."""
        count = int(environment.get("GIT_CONFIG_COUNT") or 0)
        for name in self.filters:
            for setting in ("clean", "smudge", "process", "required"):
                environment[f"GIT_CONFIG_KEY_{count}"] = f"filter.{name}.{setting}"
                environment[f"GIT_CONFIG_VALUE_{count}"] = ""
                count += 1
        environment["GIT_CONFIG_COUNT"] = str(count)

    def failure(self, stderr: bytes) -> DralintError:
        """The error for what git printed as it failed, for the caller to raise."""
        text = os.fsdecode(stderr)
        cause = "; ".join(_COMPLAINT.findall(text)[:2]) or text.strip().partition("\n")[0] or "it gave no reason"
        if _DAMAGED_INDEX.search(cause):
            return DralintError(
                f"git's index of {self._title} is damaged ({cause}); to build it again, "
                f"which unstages all changes, delete {shown_path(self.index_file)} and run: git reset"
            )
        if _MISSING_OBJECT.search(text):
            return self.missing_object("an object that is needed")
        if os.path.isdir(self.git_folder) and not os.access(self.git_folder, os.X_OK):  # git calls that no repository.
            return DralintError(f"cannot read git's folder {shown_path(self.git_folder)}: permission denied")
        return DralintError(f"git failed in {self._title}: {cause}")

    def missing_object(self, what: str) -> DralintError:
        if self.is_partial_clone:
            return DralintError(
                f"{self._title} is a partial clone that lacks {what}, and dralint never fetches; "
                "run: git fetch --refetch --no-filter"
            )
        return DralintError(f"{self._title} lacks {what}; to see what is damaged, run: git fsck")

    @property
    def _title(self) -> str:
        name = shown_path(self.root)
        return "the repository" if name == "." else f"the repository {name}"


def _program() -> str:
    """Given only a name, Windows looks in the working folder first, and would run a git.exe in the repository."""
    if os.name != "nt":
        return "git"
    for folder in filter(os.path.isabs, os.get_exec_path()):
        path = os.path.join(folder, "git.exe")
        if os.path.isfile(path):
            return path
    raise FileNotFoundError


def _root_of_caller() -> str:
    """The repository that the variables of `_OF_ONE_REPOSITORY` are about."""
    if work_tree := os.environ.get("GIT_WORK_TREE"):
        return os.path.realpath(work_tree)
    return root_of(os.getcwd()) or os.getcwd()


def _location_of(root: str) -> dict[str, str]:
    """The variables that tell git where a repository is, so that it never takes one further up for it."""
    location = {"GIT_DIR": os.path.join(root, ".git")}
    inherited = {name: value for name in _OF_ONE_REPOSITORY if (value := os.environ.get(name))}
    if inherited and root == _root_of_caller():
        location |= inherited
        location["GIT_DIR"] = os.path.abspath(location["GIT_DIR"])
        if index_file := location.get("GIT_INDEX_FILE"):  # git counts it from the top, wherever it was started.
            location["GIT_INDEX_FILE"] = os.path.join(root, index_file)
    location["GIT_WORK_TREE"] = root
    return location
