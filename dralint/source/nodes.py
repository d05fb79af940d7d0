"""YAML values that know where they were written."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, Final

from dralint.source.placeholders import has_placeholder
from dralint.source.text import NO_SOURCE, Source, Span

NO_FIELDS: dict[str, YamlNode] = {}
NO_ITEMS: list[YamlNode] = []


class YamlNode:
    """A scalar, a list of nodes or a dict of nodes, with its offsets and those of its key.

    Accessors never fail: asking for the wrong type, or for a missing field, gives an empty answer.
    Nodes are shared between builds, so they are copied, never changed.
    """

    __slots__ = (
        "end", "fields", "is_unknown", "items", "key_end", "key_start", "present", "source", "start", "text", "value",
        "written",
    )  # fmt: skip

    def __init__(self, value: Any, source: Source, start: int, end: int, key_start: int = -1, key_end: int = -1):
        self.value: Final = value
        self.source = source
        self.start = start
        self.end = end
        self.key_start = key_start
        self.key_end = key_end

        # These follow from the value. They are read too often to be properties.
        self.fields: Final[dict[str, YamlNode]] = value if type(value) is dict else NO_FIELDS
        self.items: Final[list[YamlNode]] = value if type(value) is list else NO_ITEMS
        self.present: Final[bool] = value is not None
        """False for a missing field and for null, which Kubernetes treats alike."""
        is_string = type(value) is str
        self.is_unknown: Final[bool] = is_string and has_placeholder(value)
        """Whether this is a string with a placeholder in it. It could become a value of any type."""
        self.text: Final[str | None] = value if is_string and not self.is_unknown else None
        """The string, or None if this is no string or is not known yet."""
        self.written: Final[str] = value if is_string else ""
        """The string with any placeholders still in it; empty if this is no string."""

    def replace_value(self, value: Any) -> None:
        """Change a node that nothing shares yet. Anywhere else, use `with_value`."""
        YamlNode.__init__(self, value, self.source, self.start, self.end, self.key_start, self.key_end)

    def get(self, key: str) -> YamlNode:
        return self.fields.get(key, ABSENT)

    def get_or_unknown(self, key: str) -> YamlNode:
        """Like `get`, but a placeholder gives itself: the field may be in it, and is as unknown as it is."""
        return self if self.is_unknown else self.fields.get(key, ABSENT)

    def at(self, *keys: str) -> YamlNode:
        """The node below several keys."""
        node = self
        for key in keys:
            if key not in node.fields:
                return ABSENT
            node = node.fields[key]
        return node

    def select(self, path: str) -> list[YamlNode]:
        """The nodes at a dotted path, where `*` stands for every item or field."""
        nodes = [self]
        for step in path.split("."):
            if step == "*":
                nodes = [child for node in nodes for child in node.children]
            elif step:
                nodes = [node.get(step) for node in nodes]
        return [node for node in nodes if node.present]

    @property
    def written_fields(self) -> dict[str, str]:
        """A mapping of strings, such as labels."""
        return {key: child.written for key, child in self.fields.items()}

    @property
    def items_or_unknown(self) -> list[YamlNode]:
        """Like `items`, but a placeholder for the whole list gives itself, as one item that is unknown."""
        return [self] if self.is_unknown else self.items

    @property
    def children(self) -> list[YamlNode]:
        return list(self.value.values()) if type(self.value) is dict else self.items

    @property
    def is_map(self) -> bool:
        return type(self.value) is dict

    @property
    def is_list(self) -> bool:
        return type(self.value) is list

    def is_unknown_along(self, path: str) -> bool:
        """Whether a placeholder stands for a mapping or a list that `select` would have to pass through."""
        nodes = [self]
        for step in path.split("."):
            if any(node.is_unknown for node in nodes):
                return True
            nodes = [child for node in nodes for child in node.select(step)]
        return False

    def holds_unknown(self) -> bool:
        """Whether this value, or any below it, is unknown."""
        nodes = [self]
        for node in nodes:  # The list grows as it is read.
            if node.is_unknown:
                return True
            nodes += node.items or node.fields.values()
        return False

    @property
    def integer(self) -> int | None:
        return self.value if type(self.value) is int else None

    @property
    def span(self) -> Span:
        return Span(self.source, self.start, self.end, self.key_start)

    @property
    def key_span(self) -> Span:
        """The node's key; without one, its first key, or else the node itself."""
        if self.key_start >= 0:
            return Span(self.source, self.key_start, self.key_end)
        for first_child in self.fields.values():
            return first_child.key_span
        return self.span

    @property
    def entry_span(self) -> Span:
        """Key and value together."""
        if self.key_start < 0:
            return self.span
        return Span(self.source, self.key_start, max(self.end, self.key_end))

    @property
    def head_span(self) -> Span:
        """A short place to point at: the value of a scalar, the key of anything else."""
        if self.is_map or self.is_list or self.start == self.end:
            return self.key_span
        return self.span

    def with_value(self, value: Any) -> YamlNode:
        return YamlNode(value, self.source, self.start, self.end, self.key_start, self.key_end)

    def with_field(self, key: str, child: YamlNode) -> YamlNode:
        return self.with_value({**self.fields, key: child})

    def with_path(self, keys: tuple[str, ...], leaf: YamlNode) -> YamlNode:
        """A copy with `leaf` at `keys`. Mappings made on the way take the leaf's position."""
        if not keys:
            return leaf
        key, *deeper_keys = keys
        child = self.get(key)
        if not child.is_map:
            child = leaf.with_value({})
        return self.with_field(key, child.with_path(tuple(deeper_keys), leaf))

    def without(self, *keys: str) -> YamlNode:
        return self.with_value({key: child for key, child in self.fields.items() if key not in keys})

    def walk(self) -> Iterator[tuple[str, YamlNode]]:
        """This node and all below it, each with its key (empty for a list's items)."""
        stack = [("", self)]
        while stack:
            key, node = stack.pop()
            yield key, node
            stack.extend(reversed(node.fields.items()))
            stack.extend(("", item) for item in reversed(node.items))

    def descendants(self) -> Iterator[YamlNode]:
        """This node and all below it."""
        for _, node in self.walk():
            yield node

    def plain(self) -> Any:
        """The value as ordinary dicts and lists, without positions."""
        value = self.value
        if type(value) is dict:
            return {key: child.text or child.plain() for key, child in value.items()}
        if type(value) is list:
            return [item.plain() for item in value]
        return value

    def plain_without_nulls(self) -> Any:
        """Like `plain`, but a null field is missing, as it is in a stored object."""
        if self.is_map:
            return {key: child.plain_without_nulls() for key, child in self.fields.items() if child.present}
        if self.is_list:
            return [item.plain_without_nulls() for item in self.items]
        return self.value


ABSENT = YamlNode(None, NO_SOURCE, 0, 0)
"""What asking for a missing field gives."""


def wrap(value: Any, like: YamlNode = ABSENT) -> YamlNode:
    """Nodes for plain data, all at the position of `like`."""
    if type(value) is dict:
        return like.with_value({key: wrap(child, like) for key, child in value.items()})
    if type(value) is list:
        return like.with_value([wrap(item, like) for item in value])
    return like.with_value(value)
