"""Runs dralint on a folder that it may not read, also when the tests run as root."""

import os
import shutil
import subprocess

import pytest

from tests.cli.capped import DRALINT, run_capped
from tests.support.platforms import IS_WINDOWS

_WITHOUT_POWERS = ["setpriv", "--bounding-set=-dac_override,-dac_read_search"]


def run_with_mode(folder, mode, *args):
    if IS_WINDOWS:
        pytest.skip("Windows has no permission bits")
    prefix = _WITHOUT_POWERS if os.getuid() == 0 else []
    if prefix and (not shutil.which("setpriv") or subprocess.run([*prefix, "true"]).returncode != 0):
        pytest.skip("root can read every folder")
    os.chmod(folder, mode)
    try:
        return run_capped(*args, command=[*prefix, *DRALINT])
    finally:
        os.chmod(folder, 0o755)
