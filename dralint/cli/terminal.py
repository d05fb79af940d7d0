"""Writing to the terminal: colour, encodings, closed pipes and progress."""

import os
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import click

_PROGRESS_AFTER_SECONDS = 1.0


class PipeClosed(Exception):
    pass


def has_colour() -> bool:
    return sys.stdout.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


def say(text: str, to_stderr: bool = False) -> None:
    """What the locale cannot encode is spelt out, so that nothing is lost."""
    stream = sys.stderr if to_stderr else sys.stdout
    if stream is None:
        return
    encoding = stream.encoding or "utf-8"
    try:
        if stream.isatty():
            click.echo(text.encode(encoding, "backslashreplace").decode(encoding), stream, nl=False)
        else:
            stream.buffer.write(text.encode(encoding, "backslashreplace"))
            stream.buffer.flush()
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())  # or Python complains again as it exits
        if not to_stderr:
            raise PipeClosed if isinstance(error, BrokenPipeError) else error from None


@contextmanager
def progress() -> Iterator[Callable[[str], None]]:
    """On a terminal, show the current stage once a run has taken a second."""
    stages, done, began = ["starting"], threading.Event(), time.monotonic()

    def show() -> None:
        if done.wait(_PROGRESS_AFTER_SECONDS):
            return
        while not done.is_set():
            say(f"\r\x1b[Kdralint: {stages[-1]}, {time.monotonic() - began:.0f} s", to_stderr=True)
            done.wait(0.2)
        say("\r\x1b[K", to_stderr=True)

    thread = threading.Thread(target=show, daemon=True)
    if sys.stderr and sys.stderr.isatty() and os.environ.get("TERM") != "dumb":
        thread.start()
    try:
        yield stages.append
    finally:
        done.set()
        if thread.is_alive():
            thread.join()
