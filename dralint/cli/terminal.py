"""Standard output and standard error: colour, encodings, closed pipes and progress."""

import errno
import io
import os
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import TextIO

import click

from dralint.report import ci_commands
from dralint.report.colour import Painter

_PROGRESS_DELAY_SECONDS = 1.0
_PROGRESS_INTERVAL_SECONDS = 0.2
_ERASE_LINE = "\r\x1b[K"
_CLOSED_PIPE_ERRORS = (errno.EPIPE, errno.EINVAL) if sys.platform == "win32" else (errno.EPIPE,)


class PipeClosed(Exception):
    """The program that reads standard output has exited, as `head` does."""


def use_utf_8_on_windows() -> None:
    """Before Python 3.15, a pipe there gets a code page such as cp1252, while git and CI systems expect UTF-8."""
    if os.name != "nt" or os.environ.get("PYTHONIOENCODING"):
        return
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors=stream.errors)


def has_colour() -> bool:
    return _understands_escape_codes(sys.stdout) and not os.environ.get("NO_COLOR")


def painter() -> Painter:
    """The painter for text that goes to standard output."""
    return Painter(colour=has_colour())


def can_show(text: str) -> bool:
    """Whether the encoding of standard output has these characters."""
    encoding = getattr(sys.stdout, "encoding", None) or "utf-8"
    return text.encode(encoding, "ignore").decode(encoding) == text


def _understands_escape_codes(stream: TextIO) -> bool:
    return stream.isatty() and os.environ.get("TERM") != "dumb"


def write(text: str) -> None:
    """Write to standard output, so that no CI system takes any of the text for a command."""
    write_escaped(ci_commands.escape(text))


def write_escaped(text: str) -> None:
    """For text in which users' words are escaped already. It may hold commands of dralint's own."""
    try:
        _write_to(sys.stdout, text)
    except OSError as error:
        if error.errno in _CLOSED_PIPE_ERRORS:
            raise PipeClosed from None
        raise


def write_error(text: str) -> None:
    """Write to standard error. If that fails, there is nowhere left to report it."""
    with suppress(OSError):
        _write_to(sys.stderr, ci_commands.escape(text))


def _write_to(stream: TextIO | None, text: str) -> None:
    """A character that the locale cannot encode is written as a backslash escape, so that nothing is lost."""
    if stream is None:
        return
    encoding = stream.encoding or "utf-8"
    data = text.encode(encoding, "backslashreplace")
    try:
        if stream.isatty():
            click.echo(data.decode(encoding), stream, nl=False)
        else:
            stream.buffer.write(data)
            stream.buffer.flush()
    except OSError:
        # Python flushes the stream as it exits, and would complain about the same failure again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
        raise


class _ProgressLine(threading.Thread):
    """A line on standard error that shows the current stage and the time so far."""

    def __init__(self) -> None:
        super().__init__(daemon=True)
        self._stage = "starting"
        self._start_time = time.monotonic()
        self._finished = threading.Event()

    def set_stage(self, stage: str) -> None:
        self._stage = stage

    def run(self) -> None:
        if self._finished.wait(_PROGRESS_DELAY_SECONDS):
            return
        while not self._finished.is_set():
            seconds = time.monotonic() - self._start_time
            write_error(f"{_ERASE_LINE}dralint: {self._stage}, {seconds:.0f} s")
            self._finished.wait(_PROGRESS_INTERVAL_SECONDS)
        write_error(_ERASE_LINE)

    def finish(self) -> None:
        self._finished.set()
        if self.is_alive():
            self.join()


@contextmanager
def progress() -> Iterator[Callable[[str], None]]:
    """On a terminal, show progress once a run has taken a second. Yields the function that sets the stage."""
    line = _ProgressLine()
    if sys.stderr and _understands_escape_codes(sys.stderr):
        line.start()
    try:
        yield line.set_stage
    finally:
        line.finish()
