"""Runs programs with limits on their time, memory and output."""

import contextlib
import os
import signal
import subprocess
import sys
import tempfile
import threading
import time
from enum import Enum, auto
from typing import IO, NamedTuple

from dralint import limits

_POLL_SECONDS = 0.1 if sys.platform == "linux" else 0.5  # Elsewhere, another program has to be asked for the memory.
_KIB = 1024
_MAX_WORKERS = 12


class Limit(Enum):
    """What a program used too much of."""

    TIME = auto()
    MEMORY = auto()
    OUTPUT = auto()


class Outcome(NamedTuple):
    """How a program ended."""

    exit_code: int
    output: bytes
    errors: bytes
    exceeded: Limit | None


class Processes:
    """The programs that several threads are running."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._running: set[subprocess.Popen[bytes]] = set()
        self._is_stopped = False

    def run(self, command: list[str], stdin: bytes, *, folder: str, environment: dict[str, str]) -> Outcome:
        """Raises OSError if the program cannot be started."""
        with tempfile.TemporaryFile(dir=folder) as input_file, tempfile.TemporaryFile(dir=folder) as error_file:
            input_file.write(stdin)
            input_file.seek(0)
            process = subprocess.Popen(
                command,
                stdin=input_file,
                stdout=subprocess.PIPE,
                stderr=error_file,
                cwd=folder,
                env=environment,
                start_new_session=True,  # A wrapper script can then be killed together with its children.
            )
            with process:
                output, exceeded = self._supervise(process, error_file)
            error_file.seek(0)
            return Outcome(process.returncode, output, error_file.read(limits.MIB), exceeded)

    def stop(self) -> None:
        """Kill all that runs, and all that is started from now on."""
        with self._lock:
            self._is_stopped = True
            for process in self._running:
                _kill(process)

    def _supervise(self, process: "subprocess.Popen[bytes]", error_file: IO[bytes]) -> tuple[bytes, Limit | None]:
        assert process.stdout is not None
        watchdog = _Watchdog(process, error_file)
        with self._lock:
            self._running.add(process)
            if self._is_stopped:
                _kill(process)
        try:
            _limit_processor_time(process.pid)
            watchdog.start()
            output = process.stdout.read(limits.HELM_OUTPUT_BYTES + 1)
            if len(output) > limits.HELM_OUTPUT_BYTES:
                return b"", Limit.OUTPUT
            process.wait()
            return output, watchdog.exceeded
        finally:
            watchdog.finish()
            _kill(process)
            with self._lock:
                self._running.discard(process)


class _Watchdog(threading.Thread):
    """Kills a process that passes a limit."""

    def __init__(self, process: "subprocess.Popen[bytes]", error_file: IO[bytes]) -> None:
        super().__init__(daemon=True)
        self._process = process
        self._error_file = error_file
        self._deadline = time.monotonic() + limits.HELM_SECONDS
        self._finished = threading.Event()
        self.exceeded: Limit | None = None

    def run(self) -> None:
        while self.exceeded is None and not self._finished.wait(_POLL_SECONDS):
            self.exceeded = self._exceeded_limit()
        if self.exceeded:
            _kill(self._process)

    def finish(self) -> None:
        self._finished.set()
        if self.is_alive():
            self.join()

    def _exceeded_limit(self) -> Limit | None:
        if time.monotonic() > self._deadline:
            return Limit.TIME
        if _resident_bytes(self._process.pid) > limits.HELM_MEMORY_BYTES:
            return Limit.MEMORY
        if os.fstat(self._error_file.fileno()).st_size > limits.HELM_OUTPUT_BYTES:
            return Limit.OUTPUT
        return None


def usable_cores() -> int:
    """How many programs are worth running at once. A container may be allowed fewer cores than it sees."""
    cores = os.cpu_count() or 1
    if sys.platform == "linux":
        cores = len(os.sched_getaffinity(0))
        with contextlib.suppress(OSError, ValueError), open("/sys/fs/cgroup/cpu.max") as file:
            quota, period = map(int, file.read().split())  # The quota is "max" if there is none.
            cores = min(cores, quota // period + 1)
    return min(cores, _MAX_WORKERS)


def _kill(process: "subprocess.Popen[bytes]") -> None:
    if process.returncode is not None:  # Its id may belong to another process by now.
        return
    with contextlib.suppress(OSError):
        if sys.platform == "win32":
            process.kill()
        else:
            os.killpg(process.pid, signal.SIGKILL)


def _limit_processor_time(pid: int) -> None:
    """This ends an endless loop even if dralint itself is killed."""
    if sys.platform == "linux":
        import resource

        seconds = 4 * limits.HELM_SECONDS
        with contextlib.suppress(OSError, ValueError):
            resource.prlimit(pid, resource.RLIMIT_CPU, (seconds, seconds))


def _resident_bytes(pid: int) -> int:
    """The memory that a process uses, or 0 if that cannot be found out."""
    try:
        if sys.platform == "linux":
            with open(f"/proc/{pid}/statm") as file:
                _size, resident_pages, *_ = file.read().split()
            return int(resident_pages) * os.sysconf("SC_PAGE_SIZE")
        if sys.platform == "win32":
            tasklist = os.path.join(os.environ.get("SYSTEMROOT", r"C:\Windows"), "System32", "tasklist.exe")
            command = [tasklist, "/FI", f"PID eq {pid}", "/FO", "CSV", "/NH"]
        else:
            command = ["/bin/ps", "-o", "rss=", "-p", str(pid)]
        answer = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True).stdout.decode("latin-1")
        last_column = answer.rpartition('","')[-1]
        return int("".join(filter(str.isdecimal, last_column))) * _KIB
    except (OSError, ValueError):
        return 0
