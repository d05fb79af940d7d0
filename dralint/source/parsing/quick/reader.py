"""Puts the lines of a file together into block mappings and lists."""

from itertools import accumulate, chain
from operator import itemgetter
from typing import Any

from dralint import limits
from dralint.source.document import Document
from dralint.source.nodes import NO_FIELDS, NO_ITEMS, YamlNode
from dralint.source.parsing.quick.anchors import Anchors
from dralint.source.parsing.quick.flow import FlowReader
from dralint.source.parsing.quick.lines import END, SEPARATOR, Form, Line, NeedsFullParser, parse_line
from dralint.source.parsing.quick.text_blocks import read_text_block
from dralint.source.text import Source

_IS_NOT_BLANK = itemgetter(0)
_allocate: Any = object.__new__
"""Makes an object with no attributes yet. To set them by hand takes a third as long as to call the class."""


def read_quickly(source: Source) -> Document | None:
    """Exactly what the full parser would give. None if the text needs that parser."""
    try:
        return _Reader(source).read_documents()
    except NeedsFullParser:
        return None


class _Reader:
    """Reads one file. Each `_read_*` method starts at a given line, and leaves the first unused line in `_next`."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self._document = Document(source)
        self._anchors = Anchors(self._document)
        texts = source.text.splitlines(keepends=True)
        self._remaining_texts = iter(texts)
        self._remaining_offsets = accumulate(map(len, texts), initial=0)
        lines: Any = chain(map(parse_line, self._remaining_texts), [END])
        self._remaining_lines = filter(_IS_NOT_BLANK, zip(lines, self._remaining_offsets, strict=True))
        """Each line that is not blank, with its offset. No Python code runs for a line that is in the cache."""
        self._next = (SEPARATOR, 0)

    def read_documents(self) -> Document:
        line = SEPARATOR
        while line is SEPARATOR:
            self._anchors.by_name.clear()
            line, offset = next(self._remaining_lines)
            if line.key is not None and not line.has_dash:
                self._document.roots.append(self._read_mapping(line, offset, depth=1))
                line, _ = self._next
        if line is not END:  # Its indent or its dash fitted none of the open collections.
            raise NeedsFullParser
        return self._document

    def _read_mapping(self, line: Line, offset: int, depth: int) -> YamlNode:
        """This runs for nearly every line, so it fills in the two commonest kinds of node itself."""
        if depth >= limits.NESTING - 1:  # A list may still be inside it.
            raise NeedsFullParser
        fields: dict[str | None, YamlNode] = {}
        source = self._source
        column = line.key_start
        start = offset + column
        while line.key not in fields:
            if line.is_simple_string:
                child = _allocate(YamlNode)
                child.value = child.text = child.written = line.value
                child.fields = NO_FIELDS
                child.items = NO_ITEMS
                child.present = True
                child.is_unknown = False
                child.source = source
                child.start = offset + line.value_start
                child.end = offset + line.value_end
                self._next = next(self._remaining_lines)
            elif line.form is None:
                child = self._read_below(line, offset, depth)
            else:
                child = self._read_value(line, offset, column, depth)
            child.key_start = offset + line.key_start
            child.key_end = offset + line.key_end
            fields[line.key] = child

            line, offset = self._next
            if line.indent != column or line.has_dash:
                node = _allocate(YamlNode)
                node.value = node.fields = fields
                node.items = NO_ITEMS
                node.text = None
                node.written = ""
                node.present = True
                node.is_unknown = False
                node.source = source
                node.start = start
                node.end = child.end
                node.key_start = node.key_end = -1
                return node  # type: ignore[no-any-return]
        raise NeedsFullParser  # A key is written twice.

    def _read_list(self, line: Line, offset: int, depth: int) -> YamlNode:
        items = []
        column = line.indent
        start = offset + column
        while line.has_dash and line.indent == column:
            if line.key is None:
                item = self._read_value(line, offset, column, depth)
            else:
                item = self._read_mapping(line, offset, depth + 1)
            items.append(item)
            line, offset = self._next
        return YamlNode(items, self._source, start, item.end)

    def _read_below(self, line: Line, offset: int, depth: int) -> YamlNode:
        """The value of a key that has nothing after its colon. It is on the next lines, or else it is null."""
        below, below_offset = next(self._remaining_lines)
        if below.has_dash and below.indent >= line.key_start:
            node = self._read_list(below, below_offset, depth + 1)
        elif below.indent > line.key_start:
            node = self._read_mapping(below, below_offset, depth + 1)
        elif line.anchor:
            raise NeedsFullParser
        else:
            node = YamlNode(None, self._source, offset + line.value_start, offset + line.value_end)
            self._next = below, below_offset
        if line.anchor:
            self._add_anchor(node, line, offset)
        return node

    def _read_value(self, line: Line, offset: int, column: int, depth: int) -> YamlNode:
        """The value that begins on a line, in a collection whose keys or dashes are in `column`."""
        start = offset + line.value_start
        end = offset + line.value_end
        if line.form is Form.SCALAR:
            node = YamlNode(line.value, self._source, start, end)
        elif line.form is Form.FLOW:
            node = FlowReader(self._source, self._anchors, line_end=end).read(start, depth)
        elif line.form is Form.TEXT_BLOCK:
            node, line_count = read_text_block(self._source, start, column)
            self._pass_over(line_count)
        elif line.anchor:  # An alias cannot have one.
            raise NeedsFullParser
        else:
            node = self._anchors.alias_at(start, end, depth)
        if line.anchor:
            self._add_anchor(node, line, offset)
        self._next = next(self._remaining_lines)
        return node

    def _pass_over(self, line_count: int) -> None:
        for _ in range(line_count):
            next(self._remaining_texts)
            next(self._remaining_offsets)

    def _add_anchor(self, node: YamlNode, line: Line, offset: int) -> None:
        if node.is_map or node.is_list:  # A collection begins at its anchor, and a scalar after it.
            node.start = offset + line.anchor_start
        self._anchors.by_name[line.anchor] = node
