"""Parses any YAML or JSON with ruamel.yaml. A run for which the quick reader is enough never loads this."""

import json
import re
from collections.abc import Iterator

from ruamel.yaml.error import YAMLError

from dralint.lazy_regex import lazy_regex
from dralint.source.document import Document, ParseError, TextRange
from dralint.source.parsing.events import Event, NodeBuilder
from dralint.source.parsing.syntax_errors import explain_syntax_error
from dralint.source.text import Source

try:
    from _ruamel_yaml import CParser
except ImportError:
    CParser = None

_PARSER_ERRORS = (YAMLError, ValueError, AssertionError)  # The pure Python parser also raises the last two.
_SURROGATE = lazy_regex("[\ud800-\udfff]")
_ADJACENT_OBJECTS = lazy_regex(r"\}\s*\{")
_BYTE_ORDER_MARK = "\ufeff"
_SEPARATOR_AND_MARK = lazy_regex(r"\n---[ \t]*(?:#.*)?\r?\n\ufeff")
_NOT_SPACE = lazy_regex(r"\S")

# The C parser refuses two things that kubectl accepts: `{image: app:1}`, and an emoji escaped as JSON escapes it.
# Both are hidden from it behind private-use characters. The text keeps its length, so positions stay right.
_INNER_COLON = lazy_regex(r"""(?<![\s"']):(?![\s,\[\]{}]|$)""")
_ESCAPED_SURROGATE_PAIR = lazy_regex(r"(?<!\\)\\u[dD][89abAB][0-9a-fA-F]{2}\\u[dD][c-fC-F][0-9a-fA-F]{2}")
_MASKED_COLON = "\U0010fff0"
_FILLER = "\U0010fff1"
_UNMASK = {ord(_MASKED_COLON): ":", ord(_FILLER): None}


def parse_in_full(source: Source) -> Document:
    if source.encoding.startswith("utf-32") or "\0" in source.text[:4]:
        message = "the file is UTF-32, or UTF-16 without a byte order mark; save it as UTF-8"
        return Document(source, error=ParseError(message, 0))
    document = Document(source)
    try:
        parse_range(document, TextRange(0, len(source.text)))
    except ParseError as error:
        return Document(source, error=error)
    return document


def parse_range(document: Document, place: TextRange) -> None:
    """Add the YAML documents in a part of the file. Raises `ParseError`."""
    text = document.source.text[place.start : place.end]
    for part in _split_json_stream(text) or _split_at_byte_order_marks(text):
        _parse_part(document, text[part.start : part.end], place.start + part.start)


def _split_at_byte_order_marks(text: str) -> list[TextRange]:
    """kubectl cuts a file at each `---` and reads the pieces as files, so each may begin with a byte order mark."""
    parts = []
    start = 0
    if _BYTE_ORDER_MARK in text:
        for separator in _SEPARATOR_AND_MARK.finditer(text):
            parts.append(TextRange(start, separator.end() - len(_BYTE_ORDER_MARK)))
            start = separator.end()
    return [*parts, TextRange(start, len(text))]


def _split_json_stream(text: str) -> list[TextRange]:
    """kubectl accepts several JSON objects in a row, which is not valid YAML. Any other text has no parts."""
    if not text.lstrip().startswith("{") or not _ADJACENT_OBJECTS.search(text):
        return []
    parts = []
    end = 0
    try:
        while match := _NOT_SPACE.search(text, end):
            _, end = json.JSONDecoder().raw_decode(text, match.start())
            parts.append(TextRange(match.start(), end))
    except (ValueError, RecursionError):
        return []
    return parts


def _parse_part(document: Document, text: str, offset: int) -> None:
    """Add the values in `text`, which starts at `offset` in the file, to the document."""
    if not text.isascii():
        text = _SURROGATE.sub("\ufffd", text)
    root_count = len(document.roots)
    duplicate_count = len(document.duplicate_keys)
    aliased_count = len(document.aliased_ranges)
    try:
        NodeBuilder(document, _events(text), offset, translation=None).build()
        return
    except _PARSER_ERRORS as error:
        masked_text = _mask(text)
        if masked_text == text:
            raise _parse_error(error, text, offset) from None

    del document.roots[root_count:]
    del document.duplicate_keys[duplicate_count:]
    del document.aliased_ranges[aliased_count:]
    try:
        NodeBuilder(document, _events(masked_text), offset, translation=_UNMASK).build()
    except _PARSER_ERRORS as error:
        raise _parse_error(error, masked_text, offset) from None


def _events(text: str) -> Iterator[Event]:
    if CParser is None:
        from dralint.source.parsing.python_parser import parse_events

        return parse_events(text)
    return iter(CParser(text).get_event, None)


def _parse_error(error: Exception, text: str, offset: int) -> ParseError:
    explained = explain_syntax_error(error, text)
    return ParseError(explained.message, offset + explained.offset)


def _mask(text: str) -> str:
    text = _ESCAPED_SURROGATE_PAIR.sub(_as_yaml_escape, text)
    return _INNER_COLON.sub(_MASKED_COLON, text)


def _as_yaml_escape(surrogate_pair: re.Match[str]) -> str:
    json_escape = surrogate_pair.group()
    character = json.loads(f'"{json_escape}"')
    return f"\\U{ord(character):08x}".ljust(len(json_escape), _FILLER)
