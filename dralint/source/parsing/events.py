"""Builds nodes from the YAML parser's events."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from ruamel.yaml.events import (
    AliasEvent,
    DocumentStartEvent,
    MappingEndEvent,
    MappingStartEvent,
    ScalarEvent,
    SequenceEndEvent,
)

from dralint import limits
from dralint.lazy_regex import lazy_regex
from dralint.source.document import Document, DuplicateKey, ParseError, TextRange
from dralint.source.nodes import YamlNode
from dralint.source.scalars import BLOCK_STYLES, as_string, scalar_value

Event = Any
"""One of ruamel.yaml's event classes, whose attributes have no types."""

_ANCHORS_AND_TAGS = lazy_regex(r"(?:[&!]\S*\s+(?:#.*\s+)*)+")
_NON_STRING_TAGS = (":int", ":bool", ":float", ":null")
_MERGE_KEY = "<<"
_LONGEST_KEYWORD = len("false")


class _Size(NamedTuple):
    """How large a value is once all its aliases are expanded."""

    values: int
    depth: int


_SCALAR_SIZE = _Size(values=1, depth=0)


class NodeBuilder:
    """A reader of one stream of events, which adds what it reads to a document.

    Each `_read_*` method takes the first event of a value and consumes the rest of that value. `depth` counts the
    collections around the value. It is limited, so the recursion is too.
    """

    def __init__(
        self, document: Document, events: Iterator[Event], offset: int, translation: dict[int, str | None] | None
    ) -> None:
        """`offset` is where the parsed text starts in the file. `translation` is applied to every scalar."""
        self._document = document
        self._source = document.source
        self._events = events
        self._offset = offset
        self._translation = translation
        self._anchors: dict[str, YamlNode] = {}
        self._size_by_id: dict[int, _Size] = {}
        self._values_from_aliases = 0
        self._values_from_merges: set[YamlNode] = set()

    def build(self) -> None:
        for event in self._events:
            if type(event) is DocumentStartEvent:
                self._anchors.clear()
                root = self._read_value(next(self._events), 0)
                if root.value is not None:
                    self._document.roots.append(root)

    def _read_value(self, event: Event, depth: int) -> YamlNode:
        if type(event) is not ScalarEvent:
            if type(event) is AliasEvent:
                return self._read_alias(event, depth)
            return self._read_collection(event, depth)
        text = event.value.translate(self._translation) if self._translation else event.value
        start = event.start_mark.index + self._offset
        end = event.end_mark.index + self._offset
        if event.anchor or event.tag or event.style:
            return self._read_decorated_scalar(event, text, start, end)
        return YamlNode(scalar_value(text), self._source, start, end)

    def _read_decorated_scalar(self, event: Event, text: str, start: int, end: int) -> YamlNode:
        """A scalar that has an anchor, a tag or quotes, or that is a block of text."""
        if event.anchor or event.tag:
            prefix = _ANCHORS_AND_TAGS.match(self._source.text, start, end)
            if prefix:
                start = prefix.end()
        if event.style in BLOCK_STYLES:
            end = start + len(self._source.text[start:end].rstrip())
        is_string = not str(event.tag).endswith(_NON_STRING_TAGS) if event.tag else bool(event.style)
        node = YamlNode(text if is_string else scalar_value(text), self._source, start, end)
        if event.anchor:
            self._anchors[event.anchor] = node
        return node

    def _read_collection(self, event: Event, depth: int) -> YamlNode:
        start = event.start_mark.index + self._offset
        if depth >= limits.NESTING:
            raise ParseError(f"values are nested more than {limits.NESTING} deep, dralint's limit", start)
        if type(event) is MappingStartEvent:
            node = YamlNode({}, self._source, start, start)
            end_event = self._fill_mapping(node, depth + 1)
        else:
            node = YamlNode([], self._source, start, start)
            end_event = self._fill_list(node, depth + 1)
        if event.flow_style:  # It ends at its bracket. A block collection ends with its last value.
            node.end = end_event.end_mark.index + self._offset
        if event.anchor:
            self._anchors[event.anchor] = node
        return node

    def _fill_list(self, node: YamlNode, depth: int) -> Event:
        """Read the items of a list, and return the event that ends it."""
        for event in self._events:
            if type(event) is SequenceEndEvent:
                break
            item = self._read_value(event, depth)
            node.value.append(item)
            node.end = item.end
        return event

    def _fill_mapping(self, node: YamlNode, depth: int) -> Event:
        """Read the fields of a mapping, and return the event that ends it."""
        fields = node.value
        for event in self._events:
            if type(event) is ScalarEvent and not (event.anchor or event.tag or event.style):
                # Nearly every key is this simple, and making no node for it saves time.
                key = event.value.translate(self._translation) if self._translation else event.value
                if len(key) <= _LONGEST_KEYWORD or key[0] <= "9":  # It may be a boolean or a number.
                    key = as_string(scalar_value(key))
                key_start = event.start_mark.index + self._offset
                key_end = event.end_mark.index + self._offset
            elif type(event) is MappingEndEvent:
                break
            else:
                key_node = self._read_key(event, depth)
                key = key_node.value
                key_start = key_node.start
                key_end = key_node.end
            child = self._read_value(next(self._events), depth)
            child.key_start = key_start
            child.key_end = key_end
            node.end = child.end
            if key == _MERGE_KEY:
                self._merge(fields, child)
            elif key in fields:
                self._overwrite(fields, key, child)
            else:
                fields[key] = child
        return event

    def _read_key(self, event: Event, depth: int) -> YamlNode:
        """A node whose value is the key as a string."""
        node = self._read_value(event, depth)
        if node.is_map or node.is_list:
            raise ParseError("a key must be a scalar, not a mapping or a list", node.start)
        return node.with_value(as_string(node.value))

    def _overwrite(self, fields: dict[str, YamlNode], key: str, child: YamlNode) -> None:
        """Set a key again. That is a mistake unless the earlier value came from a merge."""
        if fields[key] not in self._values_from_merges:
            self._document.duplicate_keys.append(DuplicateKey(key, dropped=fields[key], kept=child))
        fields[key] = child

    def _merge(self, fields: dict[str, YamlNode], merged: YamlNode) -> None:
        """Apply `<<`. In kubectl whatever comes later wins, so a merge overwrites the keys above it."""
        mappings = merged.items if merged.is_list else [merged]
        for mapping in reversed(mappings):
            if not mapping.is_map:
                raise ParseError("<< needs a mapping or a list of mappings", mapping.start)
            self._values_from_merges.update(mapping.fields.values())
            fields.update(mapping.fields)

    def _read_alias(self, event: Event, depth: int) -> YamlNode:
        start = event.start_mark.index + self._offset
        end = event.end_mark.index + self._offset
        target = self._anchors.get(event.anchor)
        if target is None:
            raise ParseError(f"the alias *{event.anchor} has no finished anchor before it in this document", start)
        size = self._size_of(target)
        self._values_from_aliases += size.values
        if self._values_from_aliases > limits.ALIASED_VALUES:
            raise ParseError(f"aliases expand to more than {limits.ALIASED_VALUES:,} values, dralint's limit", start)
        if depth + size.depth > limits.NESTING:
            raise ParseError(f"aliases nest values more than {limits.NESTING} deep, dralint's limit", start)
        self._document.aliased_ranges += [TextRange(target.start, target.end), TextRange(start, end)]
        return YamlNode(target.value, target.source, start, end)

    def _size_of(self, node: YamlNode) -> _Size:
        if not node.is_map and not node.is_list:
            return _SCALAR_SIZE
        # An alias shares its list or dict with the anchor, so each is measured only once.
        value_id = id(node.value)
        if value_id not in self._size_by_id:
            sizes = [self._size_of(child) for child in node.children]
            self._size_by_id[value_id] = _Size(
                values=1 + sum(size.values for size in sizes),
                depth=1 + max((size.depth for size in sizes), default=0),
            )
        return self._size_by_id[value_id]
