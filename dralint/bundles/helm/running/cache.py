"""Keeps helm's results between runs, under the user's cache folder. Any trouble with it only makes a run slower."""

import contextlib
import hashlib
import os
import sys
import time

from dralint import limits
from dralint.bundles.helm.running.runner import FailureKind, RenderFailure

_RENDERED = b"+"
_REFUSED = b"-"
_CHECKSUM_BYTES = 64
_PRIVATE_FOLDER = 0o700
_PRIVATE_FILE = 0o600
_SECONDS_IN_A_DAY = 24 * 60 * 60
_READ_FLAGS = getattr(os, "O_NONBLOCK", 0)


def user_cache_folder() -> str | None:
    """None if the user has no home."""
    home = os.path.expanduser("~")
    if sys.platform == "win32":
        usual = os.environ.get("LOCALAPPDATA", "")
    elif sys.platform == "darwin":
        usual = os.path.join(home, "Library", "Caches")
    else:
        usual = os.path.join(home, ".cache")
    for folder in (os.environ.get("XDG_CACHE_HOME", ""), usual):
        if os.path.isabs(folder):
            return os.path.join(folder, "dralint")
    return None


class RenderCache:
    """A file for each key. It holds a checksum, a byte that tells output from a refusal, and the text."""

    def __init__(self, parent: str) -> None:
        self._parent = parent
        self._folder = os.path.join(parent, "charts")
        self._has_grown = False

    def get(self, key: str) -> str | RenderFailure | None:
        path = os.path.join(self._folder, key)
        try:
            with open(path, "rb", opener=lambda name, flags: os.open(name, flags | _READ_FLAGS)) as file:
                entry = file.read(min(os.fstat(file.fileno()).st_size, limits.CACHE_BYTES)) or b""
        except OSError:
            return None
        body = entry[_CHECKSUM_BYTES:]
        if entry[:_CHECKSUM_BYTES] != _checksum(key, body):
            return None
        with contextlib.suppress(OSError):
            os.utime(path)  # What was used last is pruned last.
        text = body[len(_RENDERED) :].decode(errors="replace")
        return text if body.startswith(_RENDERED) else RenderFailure(FailureKind.REFUSED, text)

    def put(self, key: str, result: str | RenderFailure) -> None:
        """A failure other than a refusal is not kept, since it may be this machine's and may pass."""
        if isinstance(result, str):
            body = _RENDERED + result.encode(errors="replace")
        elif result.kind is FailureKind.REFUSED:
            body = _REFUSED + result.message.encode(errors="replace")
        else:
            return
        self._has_grown = True
        temporary = os.path.join(self._folder, f"{os.urandom(8).hex()}.tmp")
        try:
            os.makedirs(self._parent, _PRIVATE_FOLDER, exist_ok=True)
            os.makedirs(self._folder, _PRIVATE_FOLDER, exist_ok=True)
            with open(temporary, "xb", opener=lambda name, flags: os.open(name, flags, _PRIVATE_FILE)) as file:
                file.write(_checksum(key, body) + body)
            os.replace(temporary, os.path.join(self._folder, key))
        except OSError:
            _remove(temporary)

    def prune(self) -> None:
        """If anything was added, remove the entries that are too old, and the oldest of those over the limits."""
        if not self._has_grown:
            return
        status_by_path = {}
        with contextlib.suppress(OSError), os.scandir(self._folder) as entries:
            for entry in entries:
                with contextlib.suppress(OSError):  # Another run may be pruning too.
                    status_by_path[entry.path] = entry.stat(follow_symlinks=False)

        oldest_time = time.time() - limits.CACHE_DAYS * _SECONDS_IN_A_DAY
        total_bytes = 0
        newest_first = sorted(status_by_path, key=lambda path: -status_by_path[path].st_mtime)
        for count, path in enumerate(newest_first, start=1):
            status = status_by_path[path]
            total_bytes += status.st_size
            if count > limits.CACHE_ENTRIES or total_bytes > limits.CACHE_BYTES or status.st_mtime < oldest_time:
                _remove(path)


def _checksum(key: str, body: bytes) -> bytes:
    return hashlib.sha256(key.encode() + body).hexdigest().encode()


def _remove(path: str) -> None:
    with contextlib.suppress(OSError):
        os.unlink(path)
