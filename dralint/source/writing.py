"""Writes files so that a failure leaves every one of them as it was."""

import contextlib
import os
import stat
from collections.abc import Mapping

from dralint.errors import DralintError
from dralint.words import shown_path

_STREAMS = ("/dev/stdout", "/dev/stderr")  # which may be redirected to a regular file


def write_all(contents: Mapping[str, bytes]) -> None:
    """Each file is first written beside its target, through any symlink and with its mode; then all are moved in."""
    staged: dict[str, str] = {}
    path = ""
    try:
        for path, data in contents.items():
            if path in _STREAMS or (os.path.exists(path) and not os.path.isfile(path)):
                with open(path, "ab") as stream:
                    stream.write(data)
                continue
            target = os.path.realpath(path)
            staged[target] = os.path.join(os.path.dirname(target), f".dralint-{os.urandom(6).hex()}.tmp")
            _stage(staged[target], target, data)
        for path, temporary in staged.items():
            os.replace(temporary, path)
    except OSError as error:
        raise DralintError(f"cannot write {shown_path(path)}: {error.strerror or error}") from None
    finally:
        for temporary in staged.values():
            with contextlib.suppress(OSError):
                os.unlink(temporary)


def _stage(temporary: str, target: str, data: bytes) -> None:
    status = os.stat(target) if os.path.exists(target) else None
    if status and not os.access(target, os.W_OK):
        raise PermissionError(13, "it is read-only")
    mode = stat.S_IMODE(status.st_mode) if status else 0o666
    with open(temporary, "xb", opener=lambda at, flags: os.open(at, flags, mode)) as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())
    if status:
        with contextlib.suppress(OSError, AttributeError):
            os.chown(temporary, status.st_uid, status.st_gid)
        os.chmod(temporary, mode)
