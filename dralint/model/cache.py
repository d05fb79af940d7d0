"""Lets checks share a result that is costly to compute."""

from collections.abc import Callable, Hashable
from typing import Any, TypeVar

Result = TypeVar("Result")


class Cache:
    """Results by key. Each is kept for as long as the cache's owner lives."""

    def __init__(self) -> None:
        self._results: dict[Hashable, Any] = {}

    def get(self, key: Hashable, compute: Callable[[], Result]) -> Result:
        if key not in self._results:
            self._results[key] = compute()
        result: Result = self._results[key]
        return result

    def get_latest(self, key: Hashable, compute: Callable[[], Result]) -> Result:
        """Like `get`, but a new key drops all other results."""
        if key not in self._results:
            self._results.clear()
        return self.get(key, compute)
