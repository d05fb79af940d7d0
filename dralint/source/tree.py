"""The files and folders that a run sees. Code that asks a `Tree`, and not `os.path`, also works with `--staged`."""

import os
from collections.abc import Iterable
from enum import Enum, auto
from typing import NamedTuple

from dralint.source import listing


class EntryKind(Enum):
    """What a name in a folder stands for."""

    FILE = auto()
    FOLDER = auto()
    LINK = auto()


class Entry(NamedTuple):
    """One name in a folder."""

    kind: EntryKind
    target: str = ""
    """Where a link leads in the end."""


FILE = Entry(EntryKind.FILE)
FOLDER = Entry(EntryKind.FOLDER)


class Tree:
    """The disk as it is."""

    is_staged = False

    def exists(self, path: str) -> bool:
        return os.path.exists(path)

    def has_name(self, path: str) -> bool:
        """Like `exists`, but true for a link that leads nowhere too."""
        return self.exists(path) or self.is_link(path)

    def is_file(self, path: str) -> bool:
        return os.path.isfile(path)

    def is_folder(self, path: str) -> bool:
        return os.path.isdir(path)

    def is_link(self, path: str) -> bool:
        return os.path.islink(path)

    def read_link(self, path: str) -> str:
        return os.readlink(path)

    def real_path(self, path: str) -> str:
        return os.path.realpath(path)

    def for_option(self, path: str) -> "Tree":
        """The tree to read a file from that an option names. The user may name one that git does not track."""
        return self if self.exists(path) else DISK

    def hides(self, path: str) -> bool:
        """Whether a file is left out, although the disk may have it."""
        return False

    def locate(self, path: str) -> str | bytes | None:
        """The path on disk that holds a file's contents, or else the contents. None if there is no such file.

        Raises OSError if they cannot be read.
        """
        return None if self.hides(path) else path

    def files_under(self, folder: str, unreadable: dict[str, str]) -> list[str]:
        """The files that belong to a project. What cannot be listed is added to `unreadable`, with the reason."""
        return listing.files_under(folder, unreadable)

    def entries(self, folder: str) -> dict[str, Entry]:
        """The names in a folder, with those that git ignores. Raises OSError if it cannot be read."""
        with os.scandir(folder) as scan:
            return {item.name: entry for item in scan if (entry := self._entry(item))}

    def _entry(self, item: os.DirEntry[str]) -> Entry | None:
        if item.is_dir(follow_symlinks=False) and not _is_junction(item):
            return FOLDER
        if self.hides(item.path):
            return None
        if item.is_file(follow_symlinks=False):
            return FILE
        if item.is_symlink() or _is_junction(item):
            return Entry(EntryKind.LINK, os.path.realpath(item.path))
        return None


DISK = Tree()


class TrackedTree(Tree):
    """The disk, less the files that git does not track."""

    def __init__(self, folder: str, *, also_shown: Iterable[str] = ()) -> None:
        self._tracked = listing.tracked_under(folder).union(also_shown)

    def is_file(self, path: str) -> bool:
        return not self.hides(path) and os.path.isfile(path)

    def hides(self, path: str) -> bool:
        while path not in self._tracked:  # A link to a folder is tracked as one entry, so try the folders above too.
            parent = os.path.dirname(path)
            if parent == path:
                return True
            path = parent
        return False

    def files_under(self, folder: str, unreadable: dict[str, str]) -> list[str]:
        return [path for path in super().files_under(folder, unreadable) if not self.hides(path)]


def _is_junction(item: os.DirEntry[str]) -> bool:
    """Windows has links to folders that do not count as symbolic links."""
    return os.name == "nt" and getattr(item.stat(follow_symlinks=False), "st_reparse_tag", 0) != 0
