"""Parses one variant of a template's document, and gives its nodes their positions in the real file."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from typing import NamedTuple

from dralint.bundles.templates.gaps import Step, add_unknown_content, apply_gap
from dralint.bundles.templates.pieces import Piece, PieceKind
from dralint.lazy_regex import lazy_regex
from dralint.source.document import DuplicateKey
from dralint.source.excerpt import Excerpt
from dralint.source.nodes import YamlNode
from dralint.source.parsing.parser import parse
from dralint.source.placeholders import UNKNOWN
from dralint.source.text import Source

_TOKEN = lazy_regex(r"__DRALINT(?P<index>\d{1,9})__")
"""Stands for a value while the text is parsed. Unlike an action, it is valid anywhere in a YAML scalar."""


class ParsedVariant(NamedTuple):
    """The YAML of one variant."""

    roots: list[YamlNode]
    duplicate_keys: list[DuplicateKey]


class Expansion:
    """The text that some pieces print, with a token for each unknown value and nothing for a gap."""

    def __init__(self, text: str, pieces: Sequence[Piece], excerpt: Excerpt) -> None:
        self._excerpt = excerpt
        self._pieces: list[Piece] = []
        """Those that add to the text."""
        self._starts: list[int] = []
        """Where each of them is in the text."""
        self._gaps: list[tuple[int, Piece]] = []
        parts: list[str] = []
        length = 0
        for piece in pieces:
            if piece.kind is PieceKind.GAP:
                self._gaps.append((length, piece))
                continue
            part = text[piece.start : piece.end] if piece.kind is PieceKind.TEXT else f"__DRALINT{len(parts)}__"
            self._pieces.append(piece)
            self._starts.append(length)
            parts.append(part)
            length += len(part)
        self._text = "".join(parts)

    def parse(self) -> ParsedVariant | None:
        """None if the text is not YAML."""
        document = parse(Source(self._excerpt.path, self._text))
        if document.error:
            return None
        for root in document.roots:
            self._mark_unknown_content(root)
        duplicates = [
            DuplicateKey(key, self._move(dropped), self._move(kept)) for key, dropped, kept in document.duplicate_keys
        ]
        return ParsedVariant([self._move(root) for root in document.roots], duplicates)

    def _mark_unknown_content(self, root: YamlNode) -> None:
        extended: dict[YamlNode, Step] = {}
        for offset, gap in self._gaps:
            extended.update((step.node, step) for step in apply_gap(root, offset, gap.column))
        for key, node in root.walk():
            if unknown_keys := [field for field in node.fields if _TOKEN.search(field)]:
                node.replace_value(node.without(*unknown_keys).value)
                extended.setdefault(node, Step(key, node))
            if key == "expression" and node.written and self._index_at(node.start) != self._index_at(node.end - 1):
                node.replace_value(node.written + UNKNOWN)  # A loop may join its parts in ways that no variant shows.
        for node, step in extended.items():
            add_unknown_content(step)
            if node.is_map:
                self._excerpt.open_mappings.add(self._start_in_file(node.start))

    def _move(self, node: YamlNode) -> YamlNode:
        value = node.value
        if node.is_map:
            value = {key: self._move(child) for key, child in node.fields.items()}
        elif node.is_list:
            value = [self._move(item) for item in node.items]
        elif node.written:
            value = _TOKEN.sub(self._placeholder_for, value)
        end = self._end_in_file(node.end)
        start = self._start_in_file(node.start) if node.start < node.end else end
        if node.key_start < 0:
            return YamlNode(value, self._excerpt, start, end)
        key_start = self._start_in_file(node.key_start)
        return YamlNode(value, self._excerpt, start, end, key_start, self._end_in_file(node.key_end))

    def _placeholder_for(self, token: re.Match[str]) -> str:
        index = int(token["index"])
        return self._pieces[index].placeholder if index < len(self._pieces) else token.group()

    def _index_at(self, offset: int) -> int:
        return max(bisect_right(self._starts, offset) - 1, 0)

    def _start_in_file(self, offset: int) -> int:
        index = self._index_at(offset)
        piece = self._pieces[index]
        if piece.kind is not PieceKind.TEXT:
            return piece.start
        return piece.start + offset - self._starts[index]

    def _end_in_file(self, offset: int) -> int:
        index = self._index_at(offset - 1)
        piece = self._pieces[index]
        if piece.kind is not PieceKind.TEXT:
            return piece.end
        return piece.start + offset - self._starts[index]
