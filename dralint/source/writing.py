"""Writes files so that each is whole at every moment, and so that nobody else's work is overwritten."""

import contextlib
import os
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from dralint.errors import DralintError
from dralint.source import signals
from dralint.source.temporary_files import StagedFile, remove_leftovers
from dralint.words import join_words, shown_path

_STANDARD_STREAMS = ("/dev/stdout", "/dev/stderr")


class FileChange(NamedTuple):
    """The content of a file before and after all edits."""

    old: bytes | None
    """None for a new file."""
    new: bytes


def write_file(path: str, data: bytes) -> None:
    """Write a file or a stream that the user has named, and make its folder if that is missing.

    A symlink is followed, and a file keeps its mode.
    """
    with _reporting_errors(path):
        if _is_stream(path):
            with open(path, "ab") as stream:
                stream.write(data)
            return
        file = StagedFile(os.path.realpath(path))
        folder = os.path.dirname(file.target)
        if not os.path.exists(folder):
            os.makedirs(folder, exist_ok=True)
        with signals.held():
            try:
                file.write(data)
                file.replace_target()
            finally:
                file.discard()


def write_changes(changes: Mapping[str, FileChange]) -> None:
    """Put the files in place, in the order given. The paths must be absolute, with their links resolved.

    Nothing is put in place until all is on disk, and signals wait until the end. The work stops at a file that
    another program has changed or created; the error then says which files were written.
    """
    files = [StagedFile(path) for path in changes]
    written = 0
    with signals.held():
        try:
            remove_leftovers(changes)
            for file in files:
                with _reporting_errors(file.target):
                    file.write(changes[file.target].new)
            for path, change in changes.items():
                _require_unchanged(path, change.old)
            for file in files:
                _put_in_place(file, changes[file.target].old)
                written += 1
        except DralintError as error:
            raise DralintError(f"{error}; {_describe_progress(list(changes), written)}") from None
        finally:
            for file in files[written:]:
                file.discard()


def _put_in_place(file: StagedFile, old: bytes | None) -> None:
    _require_unchanged(file.target, old)
    with _reporting_errors(file.target):
        try:
            if old is None:
                file.create_target()
            else:
                file.replace_target()
        except FileExistsError:
            raise _changed_meanwhile(file.target) from None


def _require_unchanged(path: str, old: bytes | None) -> None:
    with _reporting_errors(path):
        if not _holds(path, old):
            raise _changed_meanwhile(path)


def _holds(path: str, content: bytes | None) -> bool:
    if content is None:
        return not os.path.lexists(path)
    if os.path.islink(path) or not os.path.isfile(path):
        return False
    with open(path, "rb") as file:
        return file.read(len(content) + 1) == content


def _changed_meanwhile(path: str) -> DralintError:
    return DralintError(f"{shown_path(path)} changed while dralint ran")


def _describe_progress(paths: list[str], written: int) -> str:
    if not written:
        return "no file was written"
    done = join_words(map(shown_path, paths[:written]))
    left = join_words(map(shown_path, paths[written:]))
    return f"written: {done}; not written: {left}; run the command again to finish"


@contextlib.contextmanager
def _reporting_errors(path: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise DralintError(f"cannot write {shown_path(path)}: {error.strerror or error}") from None


def _is_stream(path: str) -> bool:
    """Whether `path` must be written to, and not replaced."""
    if path in _STANDARD_STREAMS:  # They look like regular files when they are redirected to one.
        return True
    return os.path.exists(path) and not os.path.isfile(path)
