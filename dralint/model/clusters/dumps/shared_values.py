"""Keeps one copy of equal values. The objects of a cluster are so alike that this saves most of their memory."""

from collections.abc import Hashable
from typing import Any

from dralint import limits

_MOST_REMEMBERED = 10_000


class NestedTooDeeplyError(Exception):
    """A value is over the limit on nesting."""


class SharedValues:
    """Remembers recent values. What it returns may be a part of many objects, and so must never be changed."""

    def __init__(self) -> None:
        self._values: dict[Hashable, Any] = {}

    def share(self, value: Any, depth: int = 0) -> Any:
        """Plain data equal to `value`. `depth` counts the collections around it."""
        if len(self._values) > _MOST_REMEMBERED:
            self._values.clear()
        return self._share(value, depth)

    def _share(self, value: Any, depth: int) -> Any:
        remember = self._values.setdefault
        if type(value) is str:
            return remember(value, value)
        if type(value) not in (dict, list):
            return value
        if depth >= limits.NESTING:
            raise NestedTooDeeplyError
        # The parts are shared first, so equal collections have the very same parts.
        if type(value) is list:
            items = [self._share(item, depth + 1) for item in value]
            return remember((list, *map(id, items)), items)
        fields = {remember(key, key): self._share(child, depth + 1) for key, child in value.items()}
        return remember((dict, *fields, *map(id, fields.values())), fields)
