"""Finds which key or value of a half-typed YAML file the cursor is in.

The word at the cursor is replaced by a marker, and the text is completed in a few ways until one of them parses.
"""

from collections.abc import Iterator
from typing import NamedTuple

from dralint.lazy_regex import lazy_regex
from dralint.source.nodes import YamlNode
from dralint.source.parsing.parser import parse
from dralint.source.text import Source, Span

_MARKER = "dralintCursorMarker"
_WORD = lazy_regex(r"\w[\w./-]*")
_BRACKET_OR_IGNORED_TEXT = lazy_regex(r"""[\[\]{}]|"[^"\n]*"|'[^'\n]*'|(?<!\S)#.*""")
_CLOSING_BRACKETS = {"[": "]", "{": "}"}

Step = str | int
"""A key of a mapping, or a position in a list."""


class Cursor(NamedTuple):
    """A place in a YAML document."""

    word: Span
    """The word that the cursor is in. It may be empty."""
    steps: tuple[Step, ...]
    """The way from the top to the value that the word is, or to the mapping that it is a key of."""
    is_key: bool
    other_keys: frozenset[str] = frozenset()


def find_cursor(source: Source, offset: int) -> Cursor | None:
    """None in a comment, in the middle of a text, and after a mistake in the syntax."""
    word = _word_at(source, offset)
    for text in _completed_texts(source.text[: word.start], source.text[word.end :]):
        document = parse(Source(source.path, text))
        if not document.error:
            cursors = (_find_marker(root, word, steps=()) for root in document.roots)
            return next(filter(None, cursors), None)
    return None


def _word_at(source: Source, offset: int) -> Span:
    line_number = source.position(offset).line
    line_start = source.line_starts[line_number - 1]
    for match in _WORD.finditer(source.text, line_start, line_start + len(source.line(line_number))):
        if match.start() <= offset <= match.end():
            return Span(source, match.start(), match.end())
    return Span(source, offset, offset)


def _completed_texts(before: str, after: str) -> Iterator[str]:
    """The whole text comes first, since it shows the keys below the cursor too."""
    start = f"{before} {_MARKER}" if before.endswith(":") else before + _MARKER
    quote = before[-1] if before.endswith(("'", '"')) else ""
    for end in (after, quote, quote + _closing_brackets(before)):
        yield start + end
        yield f"{start}: {end}"


def _closing_brackets(text: str) -> str:
    closing: list[str] = []
    for token in _BRACKET_OR_IGNORED_TEXT.findall(text):
        if token in _CLOSING_BRACKETS:
            closing.insert(0, _CLOSING_BRACKETS[token])
        elif closing and token == closing[0]:
            del closing[0]
    return "".join(closing)


def _find_marker(node: YamlNode, word: Span, steps: tuple[Step, ...]) -> Cursor | None:
    if node.value == _MARKER:
        return Cursor(word, steps, is_key=False)
    if _MARKER in node.fields:
        return Cursor(word, steps, is_key=True, other_keys=frozenset(node.fields))
    children: list[tuple[Step, YamlNode]] = [*node.fields.items(), *enumerate(node.items)]
    for step, child in children:
        if cursor := _find_marker(child, word, (*steps, step)):
            return cursor
    return None
