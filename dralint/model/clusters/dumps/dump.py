"""The bytes of an inventory, and pieces of them that can be parsed alone."""

import codecs
from typing import NamedTuple

from dralint.source.document import Document
from dralint.source.error_in_file import ErrorInFile
from dralint.source.parsing.parser import parse
from dralint.source.text import Position, Source


class Piece(NamedTuple):
    """A range of bytes."""

    start: int
    end: int
    heading: slice = slice(0, 0)
    """Earlier bytes that are put before it, so that it is a whole document."""


class Dump:
    """An inventory file. It stays in UTF-8, because one emoji would make its text four times as large."""

    def __init__(self, path: str, data: bytes) -> None:
        self.path = path
        self.data = data.removeprefix(codecs.BOM_UTF8)
        if Source.decode(path, data[:4]).encoding.startswith("utf-16"):
            self.data = Source.decode(path, data).text.encode()

    @property
    def whole(self) -> Piece:
        return Piece(0, len(self.data))

    def text_of(self, piece: Piece) -> str:
        return _decode(self.data[piece.heading] + self.data[piece.start : piece.end])

    def parse(self, piece: Piece) -> Document:
        return parse(Source.decode(self.path, self.data[piece.heading] + self.data[piece.start : piece.end]))

    def error_in(self, piece: Piece, offset: int, message: str) -> ErrorInFile:
        """`offset` counts characters of the piece's text."""
        length = len(self.text_of(piece)[:offset].encode(errors="surrogateescape"))
        heading_length = piece.heading.stop - piece.heading.start
        if length < heading_length:
            return self.error_at(piece.heading.start + length, message)
        return self.error_at(piece.start + length - heading_length, message)

    def error_at(self, offset: int, message: str) -> ErrorInFile:
        """`offset` counts bytes of the file."""
        data = self.data
        line_breaks = data.count(b"\n", 0, offset) + data.count(b"\r", 0, offset) - data.count(b"\r\n", 0, offset)
        line_start = max(data.rfind(b"\n", 0, offset), data.rfind(b"\r", 0, offset)) + 1
        column = len(_decode(data[line_start:offset])) + 1
        return ErrorInFile(self.path, Position(line_breaks + 1, column), message)


class Parsed(NamedTuple):
    """What a reader made of a dump."""

    documents: list[object]
    """As plain data."""
    pieces: list[Piece]
    """Each object is in one of them."""


def _decode(data: bytes) -> str:
    return data.decode(errors="surrogateescape")
