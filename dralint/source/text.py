"""The text of a file, and spans of it."""

from __future__ import annotations

import codecs
import re
from bisect import bisect_right
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from dralint.lazy_regex import lazy_regex
from dralint.words import shown_path

if TYPE_CHECKING:
    from dralint.source.nodes import YamlNode

_LINE_BREAK = lazy_regex(r"\r\n|\r|\n")
# UTF-32 comes first, because its little-endian mark begins with that of UTF-16.
_BYTE_ORDER_MARKS = {
    codecs.BOM_UTF8: "utf-8",
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
}


class Position(NamedTuple):
    """A place in a file. Both numbers count from 1, and columns count characters."""

    line: int
    column: int


def shown_place(path: str, position: Position | None) -> str:
    """`path:line:column` for a message, or only the path if the position is not known."""
    if position is None:
        return shown_path(path)
    return f"{shown_path(path)}:{position.line}:{position.column}"


class Source:
    """The decoded text of a file. Offsets count characters and leave out the byte order mark."""

    def __init__(self, path: str, text: str, encoding: str = "utf-8", mark: bytes = b"") -> None:
        self.path = path
        self.text = text
        self.encoding = encoding
        self.mark = mark
        """The byte order mark, if the file has one."""

    @classmethod
    def decode(cls, path: str, data: bytes) -> Source:
        """Like kubectl, follow a byte order mark and tolerate stray bytes, which `encode` restores."""
        mark = _byte_order_mark(data)
        encoding = _BYTE_ORDER_MARKS.get(mark, "utf-8")
        errors = "surrogateescape" if encoding == "utf-8" else "replace"
        return cls(path, data[len(mark) :].decode(encoding, errors), encoding, mark)

    def encode(self, text: str) -> bytes:
        """`text` in this file's encoding."""
        return self.mark + text.encode(self.encoding, "surrogateescape")

    @cached_property
    def line_starts(self) -> list[int]:
        return [0, *map(re.Match.end, _LINE_BREAK.finditer(self.text))]

    @cached_property
    def newline(self) -> str:
        match = _LINE_BREAK.search(self.text)
        return match.group() if match else "\n"

    def position(self, offset: int) -> Position:
        line = bisect_right(self.line_starts, offset)
        return Position(line, offset - self.line_starts[line - 1] + 1)

    def line(self, number: int) -> str:
        """The text of a line, without its line break."""
        starts = self.line_starts
        end = starts[number] if number < len(starts) else len(self.text)
        return self.text[starts[number - 1] : end].rstrip("\r\n")

    def trace(self, span: Span) -> list[Span]:
        """For rendered text: where the span's value was written, then each template that it went through.

        A person wrote an ordinary file, so there is nothing to trace. Callers use `origin.origin_of`.
        """
        return []

    def may_have_more_fields(self, mapping_start: int | None) -> bool:
        """Whether the mapping at an offset may have fields that are not written. None stands for any mapping."""
        return False

    def written_node(self, node: YamlNode, *, with_key: bool) -> YamlNode | None:
        """The node that an edit of `node` has to change. None if no person wrote it as it is.

        `with_key` says that the edit is about the node's key or fields, so the key must be written there too.
        """
        return node


def _byte_order_mark(data: bytes) -> bytes:
    if data[:1].isascii():
        return b""
    for mark in _BYTE_ORDER_MARKS:
        if data.startswith(mark):
            return mark
    return b""


class SpanId(NamedTuple):
    """Equal for spans of the same text, however often the file was read."""

    path: str
    start: int
    end: int


class Span(NamedTuple):
    """A range of characters in a file."""

    source: Source
    start: int
    end: int
    key: int = -1
    """For a span inside a scalar, the offset of its key. A suppression comment there covers the whole scalar."""

    @property
    def text(self) -> str:
        return self.source.text[self.start : self.end]

    @property
    def line(self) -> int:
        return self.source.position(self.start).line

    @property
    def identity(self) -> SpanId:
        return SpanId(self.source.path, self.start, self.end)

    @property
    def is_in_a_file(self) -> bool:
        """False for a value that comes from an inventory, or that dralint made up."""
        return bool(self.source.path)

    def contains(self, other: Span) -> bool:
        return other.source is self.source and self.start <= other.start and other.end <= self.end

    def where(self) -> str:
        """`path:line:column`, for a message."""
        return shown_place(self.source.path, self.source.position(self.start))


NO_SOURCE = Source("", "")
