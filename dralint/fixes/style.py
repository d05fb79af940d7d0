"""Writes new values in the style of the document that they go into."""

import json
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from dralint.edits import Data
from dralint.fixes.layout import column, dash_of, is_flow
from dralint.lazy_regex import lazy_regex
from dralint.source.nodes import YamlNode
from dralint.source.scalars import scalar_value

_SAFE_WITHOUT_QUOTES = lazy_regex(r"[A-Za-z0-9_./][\w./-]*")
_DEFAULT_INDENT = 2


class Style(NamedTuple):
    """The way in which one YAML document is written."""

    newline: str
    is_json: bool
    mapping_indent: int
    """How much further in than its key a mapping's fields are."""
    list_indent: int
    """How much further in than its key a list's dashes are."""

    def flow(self, value: Data) -> str:
        """A value on one line, with brackets around each mapping and list."""
        if isinstance(value, dict):
            return "{" + self.flow_fields(value) + "}"
        if isinstance(value, list):
            return "[" + self.flow_items(value) + "]"
        if not isinstance(value, str):
            return json.dumps(value)
        return _double_quoted(value) if self.is_json else _quoted_if_needed(value)

    def flow_fields(self, fields: Mapping[str, Data]) -> str:
        return ", ".join(f"{self.flow(key)}: {self.flow(value)}" for key, value in fields.items())

    def flow_items(self, items: Sequence[Data]) -> str:
        return ", ".join(map(self.flow, items))

    def block(self, value: Data, *, indent: int = 0) -> str:
        """A value on several lines. The caller indents the first, and `indent` is for the others."""
        return (self.newline + " " * indent).join(self._lines(value))

    def _lines(self, value: Data) -> list[str]:
        if value and isinstance(value, dict):
            return self._mapping_lines(value)
        if value and isinstance(value, list):
            return self._list_lines(value)
        return [self.flow(value)]

    def _mapping_lines(self, fields: Mapping[str, Data]) -> list[str]:
        lines = []
        for key, value in fields.items():
            if value and isinstance(value, dict | list):
                indent = self.list_indent if isinstance(value, list) else self.mapping_indent
                lines.append(f"{self.flow(key)}:")
                lines += [" " * indent + line for line in self._lines(value)]
            elif isinstance(value, str) and "\n" in value:
                lines.append(f"{self.flow(key)}: |-")
                lines += [" " * self.mapping_indent + line for line in value.split("\n")]
            else:
                lines.append(self.flow_fields({key: value}))
        return lines

    def _list_lines(self, items: Sequence[Data]) -> list[str]:
        lines = []
        for item in items:
            first_line, *other_lines = self._lines(item)
            lines.append(f"- {first_line}")
            lines += [f"  {line}" for line in other_lines]
        return lines


def style_of(root: YamlNode, newline: str) -> Style:
    """The indents are those of the first nested mapping and of the first nested list."""
    first_mapping = root.items[0] if root.items else root  # A JSON patch is a list.
    return Style(
        newline,
        is_json=is_flow(root) and first_mapping.key_span.text.startswith('"'),
        mapping_indent=_mapping_indent(root),
        list_indent=_list_indent(root),
    )


def _mapping_indent(root: YamlNode) -> int:
    for block in _nested_blocks(root):
        if block.is_map:
            return max(_indent_from_key(block, block.start), 1)
    return _DEFAULT_INDENT


def _list_indent(root: YamlNode) -> int:
    for block in _nested_blocks(root):
        if block.is_list:
            return max(_indent_from_key(block, dash_of(block.items[0])), 0)
    return _DEFAULT_INDENT


def _indent_from_key(field: YamlNode, offset: int) -> int:
    return column(field.source, offset) - column(field.source, field.key_start)


def _nested_blocks(root: YamlNode) -> Iterator[YamlNode]:
    """The mappings and lists that begin on the line below their key, so not with a bracket, an alias or an anchor."""
    for node in root.descendants():
        for child in node.fields.values():
            if child.children and not is_flow(child) and not child.span.text.startswith(("*", "&")):
                yield child


def quoted_like(old_text: str, value: str) -> str:
    """A string, in the same quotes as the text that it replaces."""
    if old_text.startswith("'"):
        return "'" + escaped_for("'", value) + "'"
    if old_text.startswith('"'):
        return _double_quoted(value)
    return _quoted_if_needed(value)


def escaped_for(first_character: str, text: str) -> str:
    """Text as it must be written inside a scalar that begins with this character."""
    if first_character == "'":
        return text.replace("'", "''")
    if first_character == '"':
        return text.replace("\\", "\\\\").replace('"', '\\"')
    return text


def _quoted_if_needed(value: str) -> str:
    """Without quotes, YAML would read some strings as another type, such as `true` and `1.0`."""
    if _SAFE_WITHOUT_QUOTES.fullmatch(value) and type(scalar_value(value)) is str:
        return value
    return _double_quoted(value)


def _double_quoted(value: str) -> str:
    return json.dumps(value, ensure_ascii=False)
