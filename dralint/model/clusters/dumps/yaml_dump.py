"""Reads a YAML dump by documents, and a list by items. Indentation shows where each of them begins."""

import re
from collections.abc import Iterator
from itertools import chain, pairwise
from typing import Any

from dralint import limits
from dralint.lazy_regex import lazy_regex
from dralint.model.clusters.dumps.dump import Dump, Parsed, Piece
from dralint.model.clusters.dumps.shared_values import SharedValues
from dralint.source.document import Document
from dralint.source.nodes import YamlNode

_DOCUMENT_START = lazy_regex(rb"\n(?=---\s)")
_TYPE_KEY = lazy_regex(rb"^(?P<key>apiVersion|kind|items):\s", re.M)
_ITEMS = lazy_regex(rb"^items: *\r?\n(?=(?:(?: *#[^\n]*| *\r?)\n)*(?P<indent> *)-\s)", re.M)
_AFTER_ITEMS = lazy_regex(rb"\n(?![\s#]|-\s)")
_ANCHOR_OR_DIRECTIVE = lazy_regex(rb"[:-] +&[\w-]+\s|^%", re.M)


class _NotSeparableError(Exception):
    """A piece may mean something else alone than it does in its file."""


def read_yaml(dump: Dump) -> Parsed:
    try:
        return _Reader(dump).read()
    except _NotSeparableError:
        document = dump.parse(dump.whole)
    _stop_at_error(dump, dump.whole, document)
    for duplicate in document.duplicate_keys:
        if duplicate.key in ("items", "kind"):
            message = f"{duplicate.key} is set twice, so objects would be lost; put a line --- between two dumps"
            raise dump.error_in(dump.whole, duplicate.kept.key_span.start, message)
    return Parsed([root.plain() for root in document.roots], [dump.whole])


def _stop_at_error(dump: Dump, piece: Piece, document: Document) -> None:
    if document.error:
        raise dump.error_in(piece, document.error_span.start, document.error.message)


class _Reader:
    """Parses one piece after another, and keeps only their plain data."""

    def __init__(self, dump: Dump) -> None:
        self._dump = dump
        self._values = SharedValues()
        self._parsed = Parsed(documents=[], pieces=[])

    def read(self) -> Parsed:
        for document in self._documents():
            if items := _ITEMS.search(self._dump.data, document.start, document.end):
                self._parsed.documents.append(self._read_list(document, items))
            else:
                self._parsed.documents.extend(self._values.share(root.plain()) for root in self._parse(document))
        return self._parsed

    def _documents(self) -> Iterator[Piece]:
        """Dumps that were appended with `>>` have no `---` between them. A key of the top level comes again."""
        for document in self._split(self._dump.whole, _DOCUMENT_START):
            start = document.start
            keys: set[bytes] = set()
            for match in _TYPE_KEY.finditer(self._dump.data, document.start, document.end):
                if match["key"] in keys:
                    yield Piece(start, match.start())
                    start = match.start()
                    keys.clear()
                keys.add(match["key"])
            yield Piece(start, document.end)

    def _read_list(self, document: Piece, heading: re.Match[bytes]) -> Any:
        """`heading` is the line `items:`."""
        after_items = _AFTER_ITEMS.search(self._dump.data, heading.end(), document.end)
        items_end = after_items.end() if after_items else document.end
        all_items = Piece(heading.end(), items_end, heading=slice(*heading.span()))
        items = []
        for piece in self._split(all_items, re.compile(rb"\n(?=%b-\s)" % heading["indent"])):
            for root in self._parse(piece):
                items += [self._values.share(item.plain()) for item in root.get("items").items]

        roots = self._parse(Piece(items_end, document.end, heading=slice(document.start, heading.end())))
        heading_offset = len(self._dump.text_of(Piece(document.start, heading.start())))
        if len(roots) != 1 or roots[0].get("items").key_start != heading_offset:
            raise _NotSeparableError
        return roots[0].plain() | {"items": items}

    def _split(self, piece: Piece, separator: re.Pattern[bytes]) -> Iterator[Piece]:
        cuts = (match.end() for match in separator.finditer(self._dump.data, piece.start, piece.end))
        for start, end in pairwise(chain([piece.start], cuts, [piece.end])):
            yield Piece(start, end, piece.heading)

    def _parse(self, piece: Piece) -> list[YamlNode]:
        document = self._dump.parse(piece)
        # The limit on what aliases expand to is for the whole file.
        if document.aliased_ranges or (document.error and self._may_need_other_pieces(piece)):
            raise _NotSeparableError
        _stop_at_error(self._dump, piece, document)
        self._parsed.pieces.append(piece)
        return document.roots

    def _may_need_other_pieces(self, piece: Piece) -> bool:
        """kubectl writes no such file, but people and other programs do."""
        data = self._dump.data
        return len(data) <= limits.SMALL_INVENTORY_BYTES or bool(_ANCHOR_OR_DIRECTIVE.search(data, 0, piece.end))
