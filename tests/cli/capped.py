"""Runs dralint as a process with caps on its resources, so that a runaway fails one test and not the machine."""

import os
import subprocess
import sys

from tests.support.platforms import IS_WINDOWS

DRALINT = [sys.executable, "-m", "dralint"]
CPU_SECONDS = 30
MEMORY_BYTES = 2**30


def run_capped(*args, file_size=None, command=DRALINT, **run_options):
    """On Windows, only the time is capped."""

    def set_caps():
        import resource

        resource.setrlimit(resource.RLIMIT_CPU, (CPU_SECONDS, CPU_SECONDS))
        if sys.platform == "linux":  # macOS refuses a cap below the address space that a process has at its start.
            resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_BYTES, MEMORY_BYTES))
        if file_size is not None:
            resource.setrlimit(resource.RLIMIT_FSIZE, (file_size, file_size))

    # With a cap on file size, Python would leave truncated bytecode behind for the tests that follow.
    run_options["env"] = {**run_options.get("env", os.environ), "PYTHONDONTWRITEBYTECODE": "1"}
    process = subprocess.run(
        [*command, *map(str, args)],
        preexec_fn=None if IS_WINDOWS else set_caps,
        capture_output=True,
        encoding="utf-8",
        errors="backslashreplace",
        timeout=300,
        **run_options,
    )
    assert "Traceback" not in process.stderr
    return process
