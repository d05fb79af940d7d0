"""Reads `# dralint: ignore[rule] reason` comments, and the `dralint/ignore` annotation."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from typing import NamedTuple

from dralint.lazy_regex import lazy_regex
from dralint.source.document import Document
from dralint.source.manifest import Manifest
from dralint.source.parsing.parser import holds_values
from dralint.source.string_positions import span_inside
from dralint.source.text import Source, Span

ANNOTATION = "dralint/ignore"
REASON_ANNOTATION = "dralint/ignore-reason"

_COMMENT = lazy_regex(
    r"""
    (?<!\S) \# [ \t]* dralint: [ \t]* ignore\b [ \t]*
    (?: \[ (?P<rules> [^\]\r\n]* ) \] )?
    (?P<reason> [^\r\n\#]* (?: \#\d [^\r\n]* )? )   # up to another comment; "#123" is a ticket, not a comment
    """,
    re.VERBOSE,
)
_HTML_COMMENT = lazy_regex(r"<!--\s*dralint:[ \t]*ignore[ \t]*\[(?P<rules>[^\]<\r\n]*)\](?P<reason>[^<>]*?)-->")
_NEXT_CODE_BLOCK = lazy_regex(r"[\s>]*(?P<fence>`{3,}|~{3,})")
_NEXT_COMMENT = lazy_regex(r"[\s>]*<!--\s*dralint:")
_RULE_NAME = lazy_regex(r"[^\s,]+")
_REST_OF_LINE = lazy_regex(r"[^\r\n]*")


class Suppression(NamedTuple):
    """One rule's name in a comment or in the annotation."""

    rule_name: str
    """Empty for a comment that names no rule."""
    span: Span
    reason: str
    line: int | None = None
    """The line that a comment applies to. The annotation applies to its whole object."""
    last_line: int | None = None
    """For a comment that applies to several lines."""

    @property
    def lines(self) -> range:
        """The lines that a comment covers."""
        if self.line is None:
            return range(0)
        return range(self.line, (self.last_line or self.line) + 1)


def read_annotation(manifest: Manifest) -> list[Suppression]:
    node = manifest.annotation(ANNOTATION)
    reason = manifest.annotation(REASON_ANNOTATION).written.strip()
    names = _RULE_NAME.finditer(node.written)
    return [Suppression(name.group(), span_inside(node, name.start(), name.end()), reason) for name in names]


def read_comments(source: Source, document: Document | None) -> list[Suppression]:
    comments = list(_COMMENT.finditer(source.text))
    starts = [comment.start() for comment in comments]
    within_strings = set()
    strings = _strings_like_comments(document) if document else []
    for string in strings:
        within_strings.update(starts[bisect_left(starts, string.start) : bisect_left(starts, string.stop)])

    suppressions = []
    line = 0
    for comment in comments:
        if comment.start() not in within_strings:
            # Comments in a row apply to the same line, so the search goes on from where the last one ended.
            line = _first_line_with_code(source, max(line, source.position(comment.start()).line))
            suppressions += _read_comment(source, comment, line)
    return suppressions


def read_html_comments(source: Source) -> Iterator[Suppression]:
    """In Markdown, such a comment applies to the whole code block that follows it."""
    text = source.text
    block_end = 0
    for comment in reversed(list(_HTML_COMMENT.finditer(text))):
        if block := _NEXT_CODE_BLOCK.match(text, comment.end()):
            closing_start = text.find(block["fence"], block.end())
            block_end = len(text) if closing_start < 0 else closing_start
        elif not _NEXT_COMMENT.match(text, comment.end()):
            block_end = 0
        lines = source.position(comment.start()).line, source.position(max(block_end, comment.end())).line
        for name in _RULE_NAME.finditer(text, comment.start("rules"), comment.end("rules")):
            yield Suppression(name.group(), Span(source, *name.span()), comment["reason"].strip(" \t:-"), *lines)


def _strings_like_comments(document: Document) -> Iterator[range]:
    """Text inside a string is no comment, unless the string is YAML in its turn, as an inline patch is."""
    text = document.source.text
    for root in document.roots:
        for key, node in root.walk():
            if "dralint" not in node.written or key == "patch" or holds_values(key):
                continue
            start = node.start
            if text[start] in "|>" and (header := _REST_OF_LINE.match(text, start)):
                start = header.end()  # A real comment may follow the `|` of a block of text.
            yield range(start, node.end)


def _read_comment(source: Source, comment: re.Match[str], line: int) -> list[Suppression]:
    reason = comment["reason"].strip(" \t:-")
    names = []
    if comment["rules"]:
        names = list(_RULE_NAME.finditer(source.text, comment.start("rules"), comment.end("rules")))
    if not names:
        return [Suppression("", Span(source, comment.start(), comment.start("reason")), reason)]
    return [Suppression(name.group(), Span(source, name.start(), name.end()), reason, line) for name in names]


def _first_line_with_code(source: Source, line: int) -> int:
    """A comment applies to its own line; if it stands alone, to the next line that holds anything else."""
    while line < len(source.line_starts):
        text = source.line(line).strip(" \t>")  # In Markdown, a block may be inside a quotation.
        if text and not text.startswith("#"):
            break
        line += 1
    return line
