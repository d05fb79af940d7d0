"""The result of parsing one file."""

from typing import NamedTuple

from dralint.source.nodes import YamlNode
from dralint.source.text import Source, Span


class ParseError(Exception):
    """The reason why a file cannot be parsed, and the offset in its text where the problem is."""

    def __init__(self, message: str, offset: int) -> None:
        super().__init__(message)
        self.message = message
        self.offset = offset


class DuplicateKey(NamedTuple):
    """A key written twice in one mapping. The later value is the one that is kept."""

    key: str
    dropped: YamlNode
    kept: YamlNode


class TextRange(NamedTuple):
    """Two offsets in a file's text. The character at `end` is not included."""

    start: int
    end: int


class Document:
    """A parsed file. One with an error has no roots."""

    def __init__(self, source: Source, error: ParseError | None = None) -> None:
        self.source = source
        self.error = error
        self.roots: list[YamlNode] = []
        """The top value of each YAML document in the file. Empty documents are left out."""
        self.duplicate_keys: list[DuplicateKey] = []
        self.aliased_ranges: list[TextRange] = []
        """Aliases and the values that they repeat. An edit there would change more than one place."""

    @property
    def error_span(self) -> Span:
        """The character at which parsing failed. An error at the end of the file gets the last visible character."""
        text = self.source.text
        offset = self.error.offset if self.error else 0
        last_visible = max(len(text.rstrip()) - 1, 0)
        start = min(offset, last_visible)
        return Span(self.source, start, min(start + 1, len(text)))
