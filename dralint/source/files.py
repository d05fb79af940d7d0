"""The one way to a project's files. It is the same for the disk, git's index, a revision and an editor's buffers."""

import os
from collections.abc import Callable, Collection, Sequence

from dralint import limits
from dralint.source import listing
from dralint.source.boundary import Boundary
from dralint.source.document import Document, ParseError
from dralint.source.file_reader import FileReader
from dralint.source.folders import Folders
from dralint.source.large_files import rest_may_have_claims
from dralint.source.memo import Memo
from dralint.source.parsing.parser import parse
from dralint.source.prefilter import FileFlags, Prefilter
from dralint.source.text import Source
from dralint.source.tree import DISK, Tree

_TOO_LARGE = f"the file is larger than {limits.FILE_BYTES // limits.MIB} MiB, dralint's limit"
_PREVIEW_BYTES = 200
"""How much of a file that is too large is kept, so that its finding has a line to show."""
_USUAL_KUSTOMIZATION = "kustomization.yaml"

# Keys in the memo. They are tuples because a string is the key of the file with that path.
_PATHS = ("paths",)
_FLAGGED = ("flagged",)
_FLAGS = ("flags",)
"""Forgotten when any file's flags change, and when a file appears or disappears."""


class Files:
    """The files of one project. Each is read and parsed only when it is needed, and only once.

    All paths are absolute. A result computed through `memo` is forgotten when a file that it used changes.
    """

    def __init__(
        self,
        places: Sequence[str],
        prefilter: Prefilter,
        unlisted: Collection[str] = (),
        tree: Tree = DISK,
        *,
        is_included: Callable[[str], bool] = lambda path: False,
        boundary: Boundary | None = None,
    ) -> None:
        """`places` are the folders and files that make up the project.

        `unlisted` files are left out of `paths()`.
        A file for which `is_included` is true is in `paths()`, whatever its suffix.
        A file that `boundary` does not let it read counts as unreadable.
        """
        self.tree = tree
        self.memo = Memo()
        self.folders = Folders(self.memo, tree)
        """Lists the files of any name in a folder."""
        self._reader = FileReader(tree, boundary)
        self.unreadable = self._reader.unreadable
        self.links = self._reader.links
        self.links_out = self._reader.links_out
        self._boundary = boundary
        self._places = places
        self.prefilter = prefilter
        self._unlisted = frozenset(unlisted)
        self._is_included = is_included
        self._buffers: dict[str, bytes | None] = {}
        """Contents that are used in place of the disk's. None hides a file."""
        self._flags: dict[str, FileFlags | None] = {}
        """The flags of each path that was looked at. None if there is no readable file."""
        self._awaiting_parse: dict[str, bytes] = {}
        """Kustomizations and files about devices are nearly always needed again, so their bytes are kept."""
        self._disk_listing: list[str] | None = None
        self._other_files: list[str] = []
        """The files on disk that are not in `_disk_listing`."""

    def paths(self) -> dict[str, None]:
        """Every file that could be a manifest, as a sorted set."""
        return self.memo.get(_PATHS, self._list_paths)

    def other_paths(self) -> list[str]:
        """The files that are not in `paths()`, such as scripts and Markdown."""
        paths = self.paths()
        return [path for path in self._other_files if path not in paths and path not in self._unlisted]

    def flagged(self) -> dict[str, FileFlags]:
        """The files in `paths()` that have any flag, with their flags."""
        return self.memo.get(_FLAGGED, self._list_flagged)

    def flags(self, path: str) -> FileFlags:
        self.memo.depend_on(_FLAGS)
        flags = self._scan(path)
        return FileFlags.NONE if flags is None else flags

    def exists(self, path: str) -> bool:
        self.memo.depend_on(_FLAGS)
        if path in self._buffers:
            return self._buffers[path] is not None
        if path in self._flags:
            return self._flags[path] is not None
        return self.tree.is_file(path)

    def document(self, path: str) -> Document | None:
        """The parsed file, or None if it cannot be read."""
        return self.memo.get(path, lambda: self._parse(path))

    def read(self, path: str) -> bytes | None:
        self.memo.depend_on(path)
        return self._awaiting_parse.get(path) or self._read(path)

    def may_quote(self, path: str) -> bool:
        return self._boundary is None or self._boundary.may_quote(path)

    def may_write(self, path: str) -> bool:
        return self._boundary is None or self._boundary.holds(path)

    def behind_links_out(self) -> list[Source]:
        """The text that `links_out` lead to. It must never be shown, but it can rule out that a claim is missing."""
        return [
            Source.decode(path, data) for path in sorted(self.links_out) if (data := self._reader.read_behind(path))
        ]

    def replace(self, path: str, data: bytes | None) -> None:
        """Use `data` as the contents of `path`, whatever the disk holds. None hides the file."""
        was_hidden = path in self._buffers and self._buffers[path] is None
        existed = not was_hidden and self._flags.get(path) is not None
        exists = data is not None
        self._buffers[path] = data
        self.folders.override(path, exists=exists)
        self._invalidate(path, paths_changed=existed != exists)

    def reload(self, path: str) -> None:
        """Go back to the disk for `path`, which may have been changed, created or deleted."""
        self._buffers.pop(path, None)
        self.links.pop(path, None)
        self.folders.reload(path)
        was_listed = self._disk_listing is not None and path in self._disk_listing
        paths_changed = not (was_listed and os.path.isfile(path))
        if paths_changed:
            self._disk_listing = None
        self._invalidate(path, paths_changed=paths_changed)

    def refresh(self) -> None:
        """Find what has changed on disk, for an editor that does not report it."""
        self.folders.refresh()
        if self._boundary:
            self._boundary.forget_folders()
        old_paths = self.paths()
        self._disk_listing = None
        added_or_removed = old_paths.keys() ^ self._list_paths().keys()
        for path in [*added_or_removed, *self._reader.modified_paths()]:
            if path not in self._buffers:
                self._invalidate(path, paths_changed=path in added_or_removed)

    def _invalidate(self, path: str, *, paths_changed: bool) -> None:
        """Forget all that is known about a file, and all that was computed from it."""
        was_scanned = path in self._flags
        old_flags = self._flags.pop(path, None)
        self._awaiting_parse.pop(path, None)
        self._reader.forget(path)
        self.memo.forget(path)
        new_flags = self._scan(path)
        if paths_changed:
            self.memo.forget(_PATHS)
        if paths_changed or not was_scanned or new_flags != old_flags:
            self.memo.forget(_FLAGS)

    def _list_paths(self) -> dict[str, None]:
        if self._disk_listing is None:
            self._disk_listing = self._list_disk()
        paths = set(self._disk_listing)
        for path, data in self._buffers.items():
            if data is None:
                paths.discard(path)
            else:
                paths.add(path)
        paths.difference_update(self._unlisted)
        return dict.fromkeys(sorted(paths))

    def _list_disk(self) -> list[str]:
        paths = []
        self._other_files = []
        for place in self._places:
            if not self.tree.is_folder(place):
                if not self.tree.hides(place):
                    paths.append(place)
                continue
            for path in self.tree.files_under(place, self.unreadable):
                if path.endswith(listing.SUFFIXES) or self._is_included(path):
                    paths.append(path)
                else:
                    self._other_files.append(path)
        return paths

    def _list_flagged(self) -> dict[str, FileFlags]:
        self.memo.depend_on(_FLAGS)
        return {path: flags for path in self.paths() if (flags := self._scan(path))}

    def _scan(self, path: str) -> FileFlags | None:
        """A file's flags, or None if it cannot be read."""
        if path in self._flags:
            return self._flags[path]
        data = self._read(path)
        if data is None:
            self._flags[path] = None
            return None
        flags = self._flags[path] = self.prefilter.flags_of(data)
        is_about_devices = flags & FileFlags.DEVICES
        if is_about_devices or path.endswith(_USUAL_KUSTOMIZATION):
            self._awaiting_parse[path] = data
        if not is_about_devices and len(data) > limits.FILE_BYTES and rest_may_have_claims(path, self.prefilter):
            self.unreadable[path] = _TOO_LARGE
        return flags

    def _read(self, path: str) -> bytes | None:
        if path in self._buffers:
            return self._buffers[path]
        return self._reader.read(path)

    def _parse(self, path: str) -> Document | None:
        data = self._awaiting_parse.pop(path, None) or self._read(path)
        if data is None:
            return None
        if len(data) > limits.FILE_BYTES:
            return Document(Source.decode(path, data[:_PREVIEW_BYTES]), error=ParseError(_TOO_LARGE, 0))
        return parse(Source.decode(path, data))
