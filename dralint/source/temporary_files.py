"""A file's new content, in a temporary file beside it, from where one rename puts it in place."""

import contextlib
import errno
import os
import stat
import sys
import zlib
from collections.abc import Collection

from dralint.lazy_regex import lazy_regex

_NEW_FILE_MODE = 0o666  # The umask takes away from this.
_TEMPORARY_NAME = lazy_regex(r"\.dralint-(?P<tag>[0-9a-f]{8})-[0-9a-f]{12}\.tmp")


class StagedFile:
    """The temporary file for one target. Every method but `discard` may raise OSError."""

    def __init__(self, target: str) -> None:
        self.target = target
        name = f".dralint-{_tag_of(target)}-{os.urandom(6).hex()}.tmp"
        self._temporary = os.path.join(os.path.dirname(target), name)

    def write(self, data: bytes) -> None:
        """The temporary file gets the target's mode and, if possible, its owner."""
        if not os.path.exists(self.target):
            _create(self._temporary, data, _NEW_FILE_MODE)
            return
        status = os.stat(self.target)
        if not os.access(self.target, os.W_OK):
            raise PermissionError(errno.EACCES, "it is read-only")
        mode = stat.S_IMODE(status.st_mode)
        _create(self._temporary, data, mode)
        if sys.platform != "win32":
            with contextlib.suppress(OSError):
                os.chown(self._temporary, status.st_uid, status.st_gid)
        os.chmod(self._temporary, mode)

    def replace_target(self) -> None:
        os.replace(self._temporary, self.target)

    def create_target(self) -> None:
        """Raises FileExistsError if the target exists. Unlike a rename, a hard link never overwrites."""
        try:
            os.link(self._temporary, self.target)
        except OSError:
            if os.path.lexists(self.target):
                raise FileExistsError from None
            self.replace_target()  # This file system has no hard links.
        self.discard()

    def discard(self) -> None:
        with contextlib.suppress(OSError):
            os.unlink(self._temporary)


def remove_leftovers(targets: Collection[str]) -> None:
    """Remove the temporary files that a killed run left for these targets, or for a file that it had just created."""
    tags_by_folder: dict[str, set[str]] = {}
    for target in targets:
        tags_by_folder.setdefault(os.path.dirname(target), set()).add(_tag_of(target))
    for folder, tags in tags_by_folder.items():
        with contextlib.suppress(OSError):
            for match in filter(None, map(_TEMPORARY_NAME.fullmatch, os.listdir(folder))):
                path = os.path.join(folder, match.group())
                if match["tag"] in tags or os.lstat(path).st_nlink > 1:
                    os.unlink(path)


def _tag_of(target: str) -> str:
    """Stands for the target in a temporary name. The target's own name could make that too long."""
    return f"{zlib.crc32(os.fsencode(os.path.basename(target))):08x}"


def _create(path: str, data: bytes, mode: int) -> None:
    with open(path, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())
