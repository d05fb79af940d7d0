"""The disk, with a record of what a project has looked at. That tells which changes on disk concern the project."""

import os
import stat
from collections.abc import Container
from typing import NamedTuple

from dralint.source.tree import Entry, Tree


class _Stamp(NamedTuple):
    """It changes when a file is written, replaced, or made readable."""

    mode: int
    inode: int = 0
    size: int = 0
    modified: int = 0


class SeenTree(Tree):
    """Notes how each path was when it was first asked for, even if there was no such file."""

    def __init__(self) -> None:
        self._files: dict[str, _Stamp | None] = {}
        self._folders_above_files: set[str] = set()
        self._settings: dict[str, _Stamp | None] = {}
        self._settings_folders: dict[str, list[str] | None] = {}
        """The names in each folder of inventories."""
        self.is_reading_settings = True
        """While a project is being loaded, all that is asked for is a part of its settings."""

    def exists(self, path: str) -> bool:
        self._note(path)
        return super().exists(path)

    def is_file(self, path: str) -> bool:
        self._note(path)
        return super().is_file(path)

    def is_folder(self, path: str) -> bool:
        self._note(path)
        return super().is_folder(path)

    def hides(self, path: str) -> bool:
        """This is asked before each file is read."""
        self._note(path)
        return False

    def locate(self, path: str) -> str:
        """Only settings are read in this way. Some, such as a baseline, are read after the project is loaded."""
        self._settings.setdefault(path, _stamp_of(path))
        return path

    def entries(self, folder: str) -> dict[str, Entry]:
        if self.is_reading_settings:
            self._settings_folders[folder] = _visible_names_in(folder)
        else:
            self._note_folder(folder)
        return super().entries(folder)

    def have_settings_changed(self) -> bool:
        if any(_stamp_of(path) != stamp for path, stamp in self._settings.items()):
            return True
        return any(_visible_names_in(folder) != names for folder, names in self._settings_folders.items())

    def take_changed_files(self, *, leave_out: Container[str]) -> list[str]:
        """The paths that are no longer as they were. They count as not seen from now on."""
        changed = [path for path, stamp in self._files.items() if path not in leave_out and _stamp_of(path) != stamp]
        for path in changed:
            del self._files[path]
        return changed

    def has_seen(self, path: str) -> bool:
        return path in self._files

    def has_seen_inside(self, folder: str) -> bool:
        return folder in self._folders_above_files

    @property
    def files_seen(self) -> int:
        return len(self._files)

    def _note(self, path: str) -> None:
        if self.is_reading_settings:
            self._settings.setdefault(path, _stamp_of(path))
        elif path not in self._files:
            self._files[path] = _stamp_of(path)
            self._note_folder(os.path.dirname(path))

    def _note_folder(self, folder: str) -> None:
        while folder not in self._folders_above_files:
            self._folders_above_files.add(folder)
            folder = os.path.dirname(folder)


def _stamp_of(path: str) -> _Stamp | None:
    """None if there is no such file. A folder or a pipe keeps its stamp whatever is put into it."""
    try:
        status = os.stat(path)
    except (OSError, ValueError):  # ValueError: the path holds a null byte.
        return None
    if not stat.S_ISREG(status.st_mode):
        return _Stamp(status.st_mode)
    return _Stamp(status.st_mode, status.st_ino, status.st_size, status.st_mtime_ns)


def _visible_names_in(folder: str) -> list[str] | None:
    try:
        return sorted(name for name in os.listdir(folder) if not name.startswith("."))
    except OSError:
        return None
