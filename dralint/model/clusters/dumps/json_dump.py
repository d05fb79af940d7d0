"""Reads a JSON dump, and a list in it by items. This is far faster than the YAML parser."""

import json
from collections.abc import Iterator
from typing import Any

from dralint import limits
from dralint.lazy_regex import lazy_regex
from dralint.model.clusters.dumps.dump import Dump, Parsed, Piece
from dralint.model.clusters.dumps.shared_values import NestedTooDeeplyError, SharedValues

_STARTS_LIKE_JSON = lazy_regex(rb'\s*[\[{]\s*["{]')
_SPACE = lazy_regex(r"[ \t\r\n]*")
_DECODER = json.JSONDecoder(parse_float=str)
_DEPTH_OF_FIELDS = 1
_DEPTH_OF_ITEMS = 2


def read_json(dump: Dump) -> Parsed | None:
    """None for YAML, and for broken JSON that is small enough for the YAML parser, which explains errors better."""
    if not _STARTS_LIKE_JSON.match(dump.data):
        return None
    reader = _Reader(dump)
    try:
        return reader.read()
    except json.JSONDecodeError as error:
        if len(dump.data) <= limits.FILE_BYTES or not reader.is_within_items:
            return None
        raise dump.error_at(error.pos, f"this is not valid JSON: {error.msg}") from None


class _Reader:
    """A cursor over one JSON value, or several in a row."""

    def __init__(self, dump: Dump) -> None:
        self._dump = dump
        self._text = dump.data.decode("latin-1")  # So that its offsets are those of the bytes.
        self._offset = 0
        self._values = SharedValues()
        self._pieces: list[Piece] = []
        self.is_within_items = False

    def read(self) -> Parsed:
        documents: list[object] = []
        while first_character := self._peek():
            start = self._offset
            known_pieces = len(self._pieces)
            documents.append(self._read_object() if first_character == "{" else self._read_array())
            if len(self._pieces) == known_pieces or not _is_list(documents[-1]):
                self._pieces.append(Piece(start, self._offset))
        return Parsed(documents, self._pieces)

    def _read_object(self) -> dict[str, Any]:
        fields = {}
        for _ in self._entries("{", "}"):
            if self._peek() != '"':
                raise self._error("Expecting property name enclosed in double quotes")
            key = self._read_value(_DEPTH_OF_FIELDS)
            self._expect(":")
            is_list_of_items = key == "items" and self._peek() == "["
            fields[key] = self._read_array() if is_list_of_items else self._read_value(_DEPTH_OF_FIELDS)
        return fields

    def _read_array(self) -> list[Any]:
        items = []
        for _ in self._entries("[", "]"):
            self._peek()
            start = self._offset
            items.append(self._read_value(_DEPTH_OF_ITEMS))
            self._pieces.append(Piece(start, self._offset))
            self.is_within_items = True
        self.is_within_items = False
        return items

    def _entries(self, opening: str, closing: str) -> Iterator[None]:
        """Stops before each entry of a collection, for the caller to read it."""
        self._expect(opening)
        if self._peek() != closing:
            yield
            while self._peek() == ",":
                self._expect(",")
                yield
        self._expect(closing)

    def _read_value(self, depth: int) -> Any:
        self._peek()
        start = self._offset
        try:
            value, end = _DECODER.raw_decode(self._text, start)
            if not self._text[start:end].isascii():
                value = _DECODER.decode(self._dump.text_of(Piece(start, end)))
            value = self._values.share(value, depth)
        except (RecursionError, NestedTooDeeplyError):
            raise self._error(f"values are nested more than {limits.NESTING} deep, dralint's limit") from None
        except json.JSONDecodeError:
            raise
        except ValueError:
            raise self._error("a number is too long") from None
        self._offset = end
        return value

    def _peek(self) -> str:
        """Move to the next character that is no space, and return it. At the end, that is the empty string."""
        if space := _SPACE.match(self._text, self._offset):
            self._offset = space.end()
        return self._text[self._offset : self._offset + 1]

    def _expect(self, character: str) -> None:
        if self._peek() != character:
            raise self._error(f"Expecting '{character}'")
        self._offset += 1

    def _error(self, message: str) -> json.JSONDecodeError:
        return json.JSONDecodeError(message, self._text, self._offset)


def _is_list(document: object) -> bool:
    return type(document) is dict and str(document.get("kind")).endswith("List")
