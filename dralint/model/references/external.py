"""The objects that the configuration lists as `external`, since they are made elsewhere."""

from collections.abc import Iterable
from fnmatch import fnmatchcase
from typing import NamedTuple

from dralint.subsets import Numbered

_WILDCARDS = frozenset("*?[")


class _Entry(NamedTuple):
    """`name` or `namespace/name`. Both may have wildcards, and an empty namespace is any."""

    namespace: str
    name: str

    def matches(self, namespace: str | None, name: str) -> bool:
        in_namespace = not self.namespace or namespace is None or fnmatchcase(namespace, self.namespace)
        return in_namespace and fnmatchcase(name, self.name)


class ExternalObjects:
    """The entries for one kind."""

    def __init__(self, entries: Iterable[str]) -> None:
        self._entries = Numbered([_parse_entry(text) for text in entries])
        self._by_name = self._entries.grouped_by(lambda entry: _exact(entry.name))
        self._by_namespace = self._entries.grouped_by(lambda entry: _exact(entry.namespace))

    def include(self, namespace: str | None, name: str) -> bool:
        """An unknown namespace could be any."""
        candidates = self._by_name.with_any((name, None))
        if namespace is not None:
            candidates &= self._by_namespace.with_any((namespace, None))
        return any(entry.matches(namespace, name) for entry in self._entries.members(candidates))


def _parse_entry(text: str) -> _Entry:
    namespace, _, name = text.rpartition("/")
    return _Entry(namespace, name)


def _exact(pattern: str) -> str | None:
    """None for a pattern that more than one text may match."""
    return pattern if pattern and _WILDCARDS.isdisjoint(pattern) else None
