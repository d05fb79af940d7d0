"""Skips the tests that cannot run on every system, each with its reason."""

import os
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest

IS_WINDOWS = sys.platform == "win32"

needs_posix_signals = pytest.mark.skipif(IS_WINDOWS, reason="Windows does not have POSIX's signals")
needs_resource_limits = pytest.mark.skipif(IS_WINDOWS, reason="Windows has no setrlimit")
needs_shell_scripts = pytest.mark.skipif(IS_WINDOWS, reason="Windows cannot start a shell script as a program")


class _PosixCall(Exception):
    """A test has made a link, a FIFO or a terminal on Windows.

    pytest tries to make a link for each temporary folder. It lets that fail with this, but not with a skip.
    """


def _refuse(reason):
    def call(*args, **options):
        raise _PosixCall(reason)

    return call


@contextmanager
def skipping_at_posix_calls():
    """On Windows, a test is skipped as soon as it makes a link, a FIFO or a terminal."""
    with pytest.MonkeyPatch.context() as monkeypatch:
        if IS_WINDOWS:
            refuse_link = _refuse("on Windows a link needs a privilege, and must say whether it leads to a folder")
            monkeypatch.setattr(os, "symlink", refuse_link)
            monkeypatch.setattr(Path, "symlink_to", refuse_link)
            monkeypatch.setattr(os, "mkfifo", _refuse("Windows has no FIFOs"), raising=False)
            monkeypatch.setattr(os, "openpty", _refuse("Windows has no pseudo-terminals"), raising=False)
        try:
            yield
        except _PosixCall as call:
            pytest.skip(str(call))
