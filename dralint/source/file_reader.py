"""Reads a file's bytes without leaving the project, waiting for a FIFO or reading more than the limit."""

import os
import stat

from dralint import limits
from dralint.source.boundary import Boundary
from dralint.source.tree import Tree

_OPEN_FLAGS = os.O_RDONLY | getattr(os, "O_NONBLOCK", 0) | getattr(os, "O_BINARY", 0)
_NO_FOLLOW = getattr(os, "O_NOFOLLOW", 0)
_LEADS_OUTSIDE = "a link that leads out of the project; name the file that it leads to, or list it under `exclude`"


class FileReader:
    """Reads files from one tree, and notes what it meets on the way."""

    def __init__(self, tree: Tree, boundary: Boundary | None) -> None:
        self._tree = tree
        self._boundary = boundary
        self.unreadable: dict[str, str] = {}
        """The files and folders that could not be read, each with the reason."""
        self.links: dict[str, str] = {}
        """The links to files that were met, each with the path that it leads to in the end."""
        self.links_out: set[str] = set()
        """Those of them that are not read, because they lead outside."""
        self._stamps: dict[str, int] = {}

    def read(self, path: str) -> bytes | None:
        """None if there is no such file, or if it cannot be read."""
        try:
            if self._tree.is_staged:
                return self._read_staged(path)
            if self._tree.hides(path):
                return None
            descriptor = self._open(path)
            return None if descriptor is None else self._read_and_close(path, descriptor)
        except (FileNotFoundError, NotADirectoryError, ValueError):  # ValueError: the path holds a null byte.
            return None
        except OSError as error:
            is_folder_on_windows = os.name == "nt" and os.path.isdir(path)  # There, no folder can be opened.
            if not is_folder_on_windows:
                self.unreadable[path] = error.strerror or str(error)
            return None

    def read_behind(self, link: str) -> bytes | None:
        """The file that a link leads to, even if that is outside."""
        try:
            target = self._tree.real_path(link)
            return self._read_and_close(link, os.open(target, _OPEN_FLAGS)) if os.path.isfile(target) else None
        except OSError:
            return None

    def modified_paths(self) -> list[str]:
        """The files that have changed on disk since they were read."""
        return [path for path, stamp in self._stamps.items() if _current_stamp(path) != stamp]

    def forget(self, path: str) -> None:
        self._stamps.pop(path, None)
        self.unreadable.pop(path, None)
        self.links_out.discard(path)

    def _open(self, path: str) -> int | None:
        """None for a path that leads outside. Nearly every file is plainly inside, and costs no further look."""
        if _NO_FOLLOW and self._is_in_plain_folder(path):
            try:
                return os.open(path, _OPEN_FLAGS | _NO_FOLLOW)
            except OSError:
                if not os.path.islink(path):
                    raise
        return os.open(path, _OPEN_FLAGS) if self._may_follow(path) else None

    def _read_staged(self, path: str) -> bytes | None:
        is_plain = self._is_in_plain_folder(path) and self._tree.real_path(path) == path
        if not is_plain and not self._may_follow(path):
            return None
        place = self._tree.locate(path)
        if isinstance(place, str):
            return self._read_and_close(path, os.open(place, _OPEN_FLAGS))
        return place

    def _is_in_plain_folder(self, path: str) -> bool:
        return self._boundary is None or self._boundary.is_plain_folder(path.rpartition(os.sep)[0])

    def _may_follow(self, path: str) -> bool:
        """Whether a path leads to a file that may be read. If it is a link, that is noted."""
        if self._tree.is_link(path):
            self.links[path] = self._tree.real_path(path)
        if self._boundary is None or self._boundary.may_read(path):
            return True
        if path in self.links:
            self.links_out.add(path)
            self.unreadable[path] = _LEADS_OUTSIDE
        return False

    def _read_and_close(self, path: str, descriptor: int) -> bytes | None:
        """Read at most one byte more than the limit. Never wait for a FIFO, and never read a device."""
        try:
            status = os.fstat(descriptor)
            if stat.S_ISREG(status.st_mode):
                self._stamps[path] = _stamp(status)
                return os.read(descriptor, min(status.st_size, limits.FILE_BYTES) + 1)
            if not stat.S_ISDIR(status.st_mode):
                self.unreadable[path] = "not a regular file"
            return None
        finally:
            os.close(descriptor)


def _stamp(status: os.stat_result) -> int:
    """A number that changes when the file is written."""
    return status.st_mtime_ns + status.st_size


def _current_stamp(path: str) -> int | None:
    try:
        return _stamp(os.stat(path))
    except OSError:
        return None
