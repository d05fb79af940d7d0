"""Reads a flow collection that ends on the line where it begins, such as `[{name: gpu}]`."""

import re

from dralint import limits
from dralint.lazy_regex import lazy_regex
from dralint.source.nodes import YamlNode
from dralint.source.parsing.quick.anchors import Anchors
from dralint.source.parsing.quick.lines import ANCHOR_NAME, KEY, QUOTED, NeedsFullParser, key_name, value_of
from dralint.source.text import Source

_ENTRY = lazy_regex(
    rf"""
    \ *
    (?:(?P<key>{KEY}):\ +)?
    (?:
        (?P<bracket>[\[{{])
      | (?P<value>
            {QUOTED}
          | \*{ANCHOR_NAME}
          | (?:[\w/$] | [-.]\w | --\w | \.+/)           # without quotes: words that mean nothing special to YAML
            (?: [\w./$()=+@-] | [:\ ](?=[\w/]) )*
        )
    )
    """,
    re.ASCII | re.VERBOSE,
)
_COMMA_OR_BRACKET = lazy_regex(r" *[,\]}]")
_CLOSING_BRACKETS = {"[": "]", "{": "}"}
_ONLY_A_COMMENT = lazy_regex(r" *| +#.*")


class FlowReader:
    """A reader of the rest of one line, which ends at the offset `line_end`."""

    def __init__(self, source: Source, anchors: Anchors, line_end: int) -> None:
        self._source = source
        self._text = source.text
        self._anchors = anchors
        self._line_end = line_end

    def read(self, start: int, depth: int) -> YamlNode:
        """The collection whose bracket is at `start`, inside `depth` others."""
        node = self._read_collection(start, depth)
        if not _ONLY_A_COMMENT.fullmatch(self._text, node.end, self._line_end):
            raise NeedsFullParser
        return node

    def _read_collection(self, start: int, depth: int) -> YamlNode:
        if depth >= limits.NESTING:
            raise NeedsFullParser
        text = self._text
        is_mapping = text[start] == "{"
        closing_bracket = _CLOSING_BRACKETS[text[start]]
        fields: dict[str, YamlNode] = {}
        items: list[YamlNode] = []
        offset = start + 1
        if text.startswith(closing_bracket, offset):
            offset += 1
        while text[offset - 1] != closing_bracket:
            key, child = self._read_entry(offset, depth + 1)
            if is_mapping and key is not None and key not in fields:
                fields[key] = child
            elif not is_mapping and key is None:
                items.append(child)
            else:
                raise NeedsFullParser
            separator = _COMMA_OR_BRACKET.match(text, child.end, self._line_end)
            if separator is None or not separator.group().endswith((",", closing_bracket)):
                raise NeedsFullParser
            offset = separator.end()
        return YamlNode(fields if is_mapping else items, self._source, start, offset)

    def _read_entry(self, offset: int, depth: int) -> tuple[str | None, YamlNode]:
        """A value, with its key if it has one."""
        entry = _ENTRY.match(self._text, offset, self._line_end)
        if entry is None:
            raise NeedsFullParser
        key, bracket, value = entry.groups()
        if bracket:
            node = self._read_collection(entry.start("bracket"), depth)
        elif value.startswith("*"):
            node = self._anchors.alias_at(*entry.span("value"), depth)
        else:
            node = YamlNode(value_of(value), self._source, *entry.span("value"))
        if key is None:
            return None, node
        node.key_start, node.key_end = entry.span("key")
        return key_name(key), node
