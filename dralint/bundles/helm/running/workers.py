"""Runs helm on private copies of charts, once for each core at a time."""

import os
import shutil
import tempfile
import threading
from collections import Counter
from concurrent.futures import Future, ThreadPoolExecutor

from dralint import limits
from dralint.bundles.helm.running.cache import RenderCache
from dralint.bundles.helm.running.chart_copy import ChartCopy
from dralint.bundles.helm.running.outcomes import over_limit, read_outcome
from dralint.bundles.helm.running.processes import Limit, Processes, usable_cores
from dralint.bundles.helm.running.program import HelmProgram
from dralint.bundles.helm.running.runner import FailureKind, RenderFailure
from dralint.bundles.helm.running.secrets import without_secret_data
from dralint.source import signals


class Workers:
    """A pool of threads that each wait for one helm, and the temporary folder that they share."""

    def __init__(self, program: HelmProgram) -> None:
        self._program = program
        self._pool = ThreadPoolExecutor(usable_cores(), thread_name_prefix="helm")
        self._processes = Processes()
        self._lock = threading.Lock()
        """Guards the fields below."""
        self._folder: str | None = None
        self._written: dict[str, str] = {}
        """The folder of each copy, by its digest."""
        self._timeouts: Counter[str] = Counter()

    def submit(
        self, key: str, copy: ChartCopy, arguments: list[str], values: bytes, cache: RenderCache | None
    ) -> Future[str | RenderFailure]:
        with signals.held():  # Otherwise a thread could be started that the pool does not know of.
            return self._pool.submit(self._render_and_store, key, copy, arguments, values, cache)

    def stop(self) -> None:
        """Kill what is running, and remove the temporary folder."""
        try:
            self._pool.shutdown(wait=False, cancel_futures=True)
            self._processes.stop()
            self._pool.shutdown()
        finally:
            if self._folder:
                shutil.rmtree(self._folder, ignore_errors=True)

    def _render_and_store(
        self, key: str, copy: ChartCopy, arguments: list[str], values: bytes, cache: RenderCache | None
    ) -> str | RenderFailure:
        result = self._render(copy, arguments, values)
        storable = without_secret_data(result) if isinstance(result, str) else result
        if storable is None:
            return result
        if cache:
            cache.put(key, storable)
        return storable

    def _render(self, copy: ChartCopy, arguments: list[str], values: bytes) -> str | RenderFailure:
        if self._timeouts[copy.digest] >= limits.HELM_TIMEOUTS_PER_CHART:
            return over_limit(Limit.TIME)
        try:
            chart_folder = self._write(copy)
        except (OSError, ValueError) as error:
            return _not_run("a copy of the chart could not be written", error)

        home = os.path.join(os.path.dirname(chart_folder), "home")
        command = [self._program.path, *arguments, chart_folder]
        try:
            outcome = self._processes.run(command, values, folder=home, environment=self._program.environment(home))
        except OSError as error:
            return _not_run("helm could not be started", error)
        if outcome.exceeded is Limit.TIME:
            with self._lock:
                self._timeouts[copy.digest] += 1
        return read_outcome(outcome, chart_folder)

    def _write(self, copy: ChartCopy) -> str:
        """The folder of a copy, which is written when it is first needed."""
        with self._lock:
            if self._folder is None:
                # With links resolved, this is the path that helm's errors hold.
                self._folder = os.path.realpath(tempfile.mkdtemp(prefix="dralint-"))
            if copy.digest not in self._written:
                parent = tempfile.mkdtemp(dir=self._folder)
                os.mkdir(os.path.join(parent, "home"))
                copy.write(os.path.join(parent, "chart"))
                self._written[copy.digest] = os.path.join(parent, "chart")
            return self._written[copy.digest]


def _not_run(what_failed: str, error: Exception) -> RenderFailure:
    reason = error.strerror if isinstance(error, OSError) else None
    return RenderFailure(FailureKind.NOT_RUN, f"{what_failed}: {reason}" if reason else what_failed)
