"""Patterns in the format of .gitignore, and a walk of the disk that obeys them without git's help."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec


class _IgnoreFile(NamedTuple):
    """The patterns of one .gitignore file."""

    prefix: str
    """The folder that the patterns are relative to, with a separator at the end."""
    patterns: GitIgnoreSpec


def gitignore_matcher(folder: str, lines: Sequence[str]) -> Callable[[str], bool]:
    """A test of absolute paths against patterns in .gitignore's format that are relative to `folder`."""
    if not lines:
        return lambda path: False
    prefix = os.path.join(folder, "")
    patterns = _compile_patterns(lines)

    def matches(path: str) -> bool:
        if not path.startswith(prefix):
            return False
        relative_path = path.removeprefix(prefix)
        if os.path.isdir(path):
            relative_path += os.sep
        return patterns.match_file(relative_path)

    return matches


def walk(top: str, unreadable: dict[str, str], *, obey_top: bool = True) -> Iterator[str]:
    """The files that no .gitignore in `top` or below it names. `obey_top` is about the one in `top` itself."""
    pending: list[tuple[str, list[_IgnoreFile]]] = [(top, [])]
    while pending:
        folder, ignore_files = pending.pop()
        try:
            with os.scandir(folder) as scan:
                entries = list(scan)
            if obey_top or folder != top:
                ignore_files = _read_ignore_file(folder, entries) + ignore_files
        except OSError as error:
            unreadable[folder] = error.strerror or str(error)
            continue
        for entry in entries:
            if entry.is_dir(follow_symlinks=False):
                if entry.name != ".git" and not _is_ignored(entry.path + os.sep, ignore_files):
                    pending.append((entry.path, ignore_files))
            elif not ignore_files or not _is_ignored(entry.path, ignore_files):
                yield entry.path


def _read_ignore_file(folder: str, entries: list[os.DirEntry[str]]) -> list[_IgnoreFile]:
    """The folder's own .gitignore, or an empty list if it has none."""
    for entry in entries:
        if entry.name == ".gitignore" and entry.is_file():
            with open(entry.path, encoding="utf-8-sig", errors="replace") as file:
                patterns = _compile_patterns(file.read().splitlines())
            return [_IgnoreFile(os.path.join(folder, ""), patterns)]
    return []


def _is_ignored(path: str, ignore_files: list[_IgnoreFile]) -> bool:
    """`ignore_files` begins with the innermost, and the first that has a matching pattern decides."""
    for ignore_file in ignore_files:
        ignored = ignore_file.patterns.check_file(path.removeprefix(ignore_file.prefix)).include
        if ignored is not None:
            return ignored
    return False


def _compile_patterns(lines: Sequence[str]) -> GitIgnoreSpec:
    """Like git, skip a line that is not a valid pattern."""
    from pathspec import GitIgnoreSpec

    def is_valid(line: str) -> bool:
        try:
            GitIgnoreSpec.from_lines([line])
        except Exception:  # pathspec raises errors of several kinds, re.error among them.
            return False
        return True

    return GitIgnoreSpec.from_lines(filter(is_valid, lines))
