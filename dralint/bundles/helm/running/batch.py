"""The renders of one discovery. Each comes from the cache, or else from a helm that runs in the background."""

from __future__ import annotations

import hashlib
from collections.abc import Callable, Hashable
from typing import TYPE_CHECKING

from dralint.bundles.helm.running.arguments import encode_values, template_arguments
from dralint.bundles.helm.running.cache import RenderCache, user_cache_folder
from dralint.bundles.helm.running.chart_copy import ChartCopy, files_used_by
from dralint.bundles.helm.running.program import HelmProgram
from dralint.bundles.helm.running.runner import FailureKind, RenderFailure, RenderRequest
from dralint.version import __version__

if TYPE_CHECKING:
    from concurrent.futures import Future

    from dralint.bundles.helm.running.workers import Workers

_CACHE_FORMAT = 1
"""Raise this when the same request gives another result, for instance because the markers have changed."""
_POSTPONED = RenderFailure(FailureKind.POSTPONED, "it waits for its turn")


class Batch:
    """Runs equal requests once. Only one thread may call it."""

    def __init__(self, program: HelmProgram, *, use_cache: bool, progress: Callable[[str], None]) -> None:
        self._program = program
        self._progress = progress
        cache_folder = user_cache_folder() if use_cache else None
        self._cache = RenderCache(cache_folder) if cache_folder else None
        self._copies: dict[tuple[int, bool, frozenset[str]], ChartCopy] = {}
        self._results: dict[str, str | RenderFailure] = {}
        self._running: dict[str, Future[str | RenderFailure]] = {}
        self._workers: Workers | None = None

    def start(self, request: RenderRequest) -> str:
        """Returns the key of the result, which stands for all that goes into it."""
        arguments = template_arguments(request)
        values = encode_values(request.values)
        copy = self._copy_for(request, values)
        inputs = (_CACHE_FORMAT, __version__, self._program.identity, copy.digest, arguments)
        key = hashlib.sha256(ascii(inputs).encode() + values).hexdigest()
        if key in self._results or key in self._running:
            return key

        edit_renders = request.edit_renders
        cached = None if edit_renders is None else edit_renders.get(_release_of(request), key)
        if cached is None and self._cache:
            cached = self._cache.get(key)
        if cached is not None:
            self._results[key] = cached
            return key
        if edit_renders is not None and request.may_be_postponed and not edit_renders.take_run():
            self._results[key] = _POSTPONED
            return key
        if self._workers is None:
            from dralint.bundles.helm.running.workers import Workers

            self._workers = Workers(self._program)
        cache = self._cache if edit_renders is None else None
        self._running[key] = self._workers.submit(key, copy, arguments, values, cache)
        return key

    def render(self, request: RenderRequest) -> str | RenderFailure:
        key = self.start(request)
        if key in self._running:
            total = len(self._results) + len(self._running)
            self._progress(f"rendering charts, {len(self._results) + 1} of {total}")
            self._results[key] = self._running[key].result()
            del self._running[key]
        if request.edit_renders is not None:
            request.edit_renders.put(_release_of(request), key, self._results[key])
        return self._results[key]

    def finish(self) -> None:
        if self._workers:
            self._workers.stop()
        if self._cache:
            self._cache.prune()

    def _copy_for(self, request: RenderRequest, values: bytes) -> ChartCopy:
        used_files = files_used_by([values])
        # The copy holds on to the snapshot, so no other object can get its id.
        key = (id(request.chart), request.replaces_defaults, used_files)
        if key not in self._copies:
            with_defaults = not request.replaces_defaults
            self._copies[key] = ChartCopy(request.chart, with_defaults=with_defaults, used_by_values=used_files)
        return self._copies[key]


def _release_of(request: RenderRequest) -> Hashable:
    return request.chart.folder, request.release_name, request.namespace, request.label
