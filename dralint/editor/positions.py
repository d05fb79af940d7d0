"""Converts between offsets in a file and positions in the encoding that the editor chose."""

import re

from lsprotocol import types
from pygls.uris import from_fs_path

from dralint.source.text import Source, Span

_CODECS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}


class Positions:
    def __init__(self, encoding: str | None) -> None:
        self._codec, self._unit = _CODECS.get(encoding or "", _CODECS["utf-16"])

    def _units(self, text: str) -> int:
        return len(text.encode(self._codec, "replace")) // self._unit

    def position(self, source: Source, offset: int) -> types.Position:
        line, column = source.position(offset)
        return types.Position(line - 1, self._units(source.text[offset - column + 1 : offset]))

    def range(self, span: Span) -> types.Range:
        return types.Range(self.position(span.source, span.start), self.position(span.source, span.end))

    def location(self, span: Span, uris: dict[str, str]) -> types.Location:
        """`uris` are those that the editor itself uses for its open files."""
        path = span.source.path
        return types.Location(uris.get(path) or from_fs_path(path) or path, self.range(span))

    def offset(self, source: Source, position: types.Position) -> int:
        if position.line >= len(source.line_starts):
            return len(source.text)
        line = source.line(position.line + 1)
        before = line.encode(self._codec, "replace")[: position.character * self._unit]
        return source.line_starts[position.line] + len(before.decode(self._codec, "ignore"))

    def edit(self, source: Source, new: str) -> types.TextEdit:
        """The one replacement, of whole lines, that turns the file into `new`."""
        old_lines, new_lines = (re.findall(r"[^\n]*\n|[^\n]+", text) for text in (source.text, new))
        start = 0
        while old_lines and new_lines and old_lines[0] == new_lines[0]:
            start += len(old_lines.pop(0))
            del new_lines[0]
        while old_lines and new_lines and old_lines[-1] == new_lines[-1]:
            del old_lines[-1], new_lines[-1]
        return types.TextEdit(self.range(Span(source, start, start + sum(map(len, old_lines)))), "".join(new_lines))
