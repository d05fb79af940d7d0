"""Remembers results together with what they were computed from, so that an edit redoes only what it touches."""

from collections import defaultdict
from collections.abc import Callable, Hashable
from typing import Any, TypeVar

T = TypeVar("T")

_NOT_COMPUTED = object()


class Memo:
    """A cache in which forgetting a result also forgets every result that used it."""

    def __init__(self) -> None:
        self._results: dict[Hashable, Any] = {}
        self._dependents: defaultdict[Hashable, set[Hashable]] = defaultdict(set)
        self._new_links: list[tuple[Hashable, Hashable]] = []
        """Keys, each with one that depends on it. Most runs forget nothing, and never sort them into `_dependents`."""
        self._running: list[Hashable] = []
        """The keys whose results are being computed, innermost last."""

    def depend_on(self, key: Hashable) -> None:
        """Make the result being computed stale whenever `key` is forgotten."""
        if self._running:
            self._new_links.append((key, self._running[-1]))

    def get(self, key: Hashable, compute: Callable[[], T]) -> T:
        """The result for `key`. `compute` is called only if none is remembered."""
        if self._running:
            self._new_links.append((key, self._running[-1]))
        result: T = self._results.get(key, _NOT_COMPUTED)
        if result is _NOT_COMPUTED:
            self._running.append(key)
            try:
                result = self._results[key] = compute()
            finally:
                self._running.pop()
        return result

    def has(self, key: Hashable) -> bool:
        return key in self._results

    def size(self) -> int:
        """The number of results, and of the links between them."""
        self._sort_links()
        return len(self._results) + sum(map(len, self._dependents.values()))

    def forget(self, key: Hashable) -> None:
        self._sort_links()
        stale = [key]
        while stale:
            key = stale.pop()
            self._results.pop(key, None)
            stale.extend(self._dependents.pop(key, ()))

    def _sort_links(self) -> None:
        for key, dependent in self._new_links:
            self._dependents[key].add(dependent)
        self._new_links.clear()
