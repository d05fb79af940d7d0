"""Reads a block of text, which begins with `|` or `>`."""

import re
from functools import lru_cache
from typing import NamedTuple

from dralint.lazy_regex import lazy_regex
from dralint.source.nodes import YamlNode
from dralint.source.parsing.quick.lines import NeedsFullParser
from dralint.source.text import Source

_HEADER_AND_INDENT = lazy_regex(r"(?P<style>[|>])(?P<strips>-?)[^\r\n]*\n(?P<indent> +)[^ \n]")


class TextBlock(NamedTuple):
    """A block's node, and how many lines it takes after the one with its `|` or `>`."""

    node: YamlNode
    line_count: int


def read_text_block(source: Source, start: int, column: int) -> TextBlock:
    """`start` is the offset of the `|` or `>`, and `column` is that of its key, or else of its dash."""
    header = _HEADER_AND_INDENT.match(source.text, start)
    if header is None or len(header["indent"]) <= column:
        raise NeedsFullParser
    indent = len(header["indent"])
    body = _body_pattern(indent).match(source.text, header.start("indent"))
    if body is None or not body.group().replace("\n", "").isprintable():
        raise NeedsFullParser
    if source.text.startswith(header["indent"], body.end()):  # Its last line has no line break.
        raise NeedsFullParser

    lines = body.group().splitlines()
    value = "\n".join([line[indent:] for line in lines]).rstrip("\n")
    if header["style"] == ">":
        if "\n\n" in value or "\n " in value:  # These line breaks are not simply folded.
            raise NeedsFullParser
        value = value.replace("\n", " ")
    if not header["strips"]:
        value += "\n"
    end = body.start() + len(body.group().rstrip())
    return TextBlock(YamlNode(value, source, start, end), len(lines))


@lru_cache(maxsize=64)
def _body_pattern(indent: int) -> re.Pattern[str]:
    """Lines that have this indent, or are blank."""
    return re.compile(rf"(?: {{{indent}}}.*\n| *\n)+")
