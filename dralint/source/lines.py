"""A quick reader for the plainest YAML: block mappings and lists, with one scalar to a line.

Most manifests and every `kubectl get -o yaml` are close to this, and the full parser's events cost several times as
much. On any other YAML this reader gives up and leaves the file to the full parser, so it reports no errors itself.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate, compress
from typing import Any

from dralint import limits
from dralint.lazy_regex import lazy_regex
from dralint.source.nodes import NO_FIELDS, NO_ITEMS, YamlNode
from dralint.source.placeholders import has_placeholder
from dralint.source.scalars import as_string, scalar_value
from dralint.source.text import Source

_LONGEST_LINE = 2000
_LINE = lazy_regex(
    r"""
    (?P<indent>\ *)
    (?P<dash>-\ +)?
    (?:(?P<key>\w[\w./-]{0,200}):(?:\ +|$))?
    (?P<value>
        "[^"\\]*" | '[^']*'                    # in quotes, with no escapes
      | \{\} | \[\]                            # an empty collection
      | (?:[\w/$(] | [-.]\w | \.+/)            # without quotes: a start that means nothing special to YAML,
        [^ :]*                                 # then anything but ": " and a comment
        (?: (?: :(?=[^ ]) | \ +(?=[^ \#]) ) [^ :]* )*
    )?
    \ *(?:(?<![^ ])\#.*)?                      # a comment
    """,
    re.ASCII | re.VERBOSE,
)
_UP_TO_COLON = lazy_regex(r" *(?:- +)?[\w./-]+", re.ASCII)
_NAME_AND_LINE_BREAK = lazy_regex(r"[a-zA-Z]{1,60}[-./0-9][-./:a-zA-Z0-9]{0,200}(?<!:)\n")
"""It starts with a letter and has more than letters, so it can be neither a number nor a keyword."""
_EMPTY_COLLECTIONS = {"{}": dict, "[]": list}
_allocate: Any = object.__new__
"""Makes an object with no attributes yet. To set them by hand takes a third as long as to call the class."""


class _NotPlainError(Exception):
    """The text needs the full parser."""


@dataclass(slots=True, eq=False, repr=False)
class _Line:
    """One line, such as `  - name: gpu`. Offsets count from the start of the line. Equal lines share one object."""

    indent: int
    has_dash: bool = False
    key: str | None = None
    key_start: int = 0
    key_end: int = 0
    value: Any = None
    """For `{}` and `[]` this is the type, `dict` or `list`, since lines are cached and each node needs its own."""
    value_start: int = 0
    value_end: int = 0
    is_known_string: bool = False


# Their indent is less than that of any real line, so a separator and the end close every open collection.
_SEPARATOR = _Line(indent=-1)
_END = _Line(indent=-1)


def read_plain(source: Source) -> list[YamlNode] | None:
    """The documents, exactly as the full parser would give them. None if the text is not plain enough."""
    try:
        return _Reader(source).read_documents()
    except _NotPlainError:
        return None


class _Reader:
    """A cursor over the lines of one file. Each `_read_*` method leaves it on the first line that it did not use."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self._remaining_lines = _lines_in(source.text)
        self._line = _SEPARATOR
        self._line_start = 0

    def read_documents(self) -> list[YamlNode]:
        roots = []
        while self._line is _SEPARATOR:
            self._line, self._line_start = next(self._remaining_lines)
            if self._line.key is not None and not self._line.has_dash:
                roots.append(self._read_mapping(self._line.indent, depth=1))
        if self._line is not _END:  # Its indent or its dash fitted none of the open collections.
            raise _NotPlainError
        return roots

    def _read_mapping(self, column: int, depth: int) -> YamlNode:
        """The mapping whose keys are in `column`.

        This runs for nearly every line, so it fills in the two commonest kinds of node itself, and moves the cursor
        only when it must.
        """
        if depth >= limits.NESTING - 1:  # A list and an empty collection may still be inside it.
            raise _NotPlainError
        fields: dict[str | None, YamlNode] = {}
        source = self._source
        remaining_lines = self._remaining_lines
        line, offset = self._line, self._line_start
        start = offset + column
        while True:
            if line.key in fields:
                raise _NotPlainError
            next_line, next_offset = next(remaining_lines)
            if line.is_known_string:
                child = _allocate(YamlNode)
                child.value = child.text = child.written = line.value
                child.fields = NO_FIELDS
                child.items = NO_ITEMS
                child.present = True
                child.is_unknown = False
                child.source = source
                child.start = offset + line.value_start
                child.end = offset + line.value_end
            elif line.value_start != line.value_end:
                child = self._value_on(line, offset)
            else:  # Nothing follows the colon, so the value may be on the next lines.
                self._line, self._line_start = next_line, next_offset
                if next_line.has_dash and next_line.indent >= column:
                    child = self._read_list(next_line.indent, depth + 1)
                elif next_line.indent > column:
                    child = self._read_mapping(next_line.indent, depth + 1)
                else:
                    child = self._value_on(line, offset)
                next_line, next_offset = self._line, self._line_start
            child.key_start = offset + line.key_start
            child.key_end = offset + line.key_end
            fields[line.key] = child

            line, offset = next_line, next_offset
            if line.indent != column or line.has_dash:
                break
        self._line, self._line_start = line, offset

        node = _allocate(YamlNode)
        node.value = node.fields = fields
        node.items = NO_ITEMS
        node.text = None
        node.written = ""
        node.present = True
        node.is_unknown = False
        node.source = source
        node.start = start
        node.end = child.end
        node.key_start = node.key_end = -1
        return node  # type: ignore[no-any-return]

    def _read_list(self, column: int, depth: int) -> YamlNode:
        """The list whose dashes are in `column`."""
        items = []
        start = self._line_start + column
        line = self._line
        while line.has_dash and line.indent == column:
            if line.key is None:
                item = self._value_on(line, self._line_start)
                self._line, self._line_start = next(self._remaining_lines)
            else:
                item = self._read_mapping(line.key_start, depth + 1)
            items.append(item)
            line = self._line
        return YamlNode(items, self._source, start, item.end)

    def _value_on(self, line: _Line, offset: int) -> YamlNode:
        value = line.value() if line.value is dict or line.value is list else line.value
        return YamlNode(value, self._source, offset + line.value_start, offset + line.value_end)


def _lines_in(text: str) -> Iterator[tuple[_Line, int]]:
    """Each line that is not blank, with its offset, and then `_END`. No Python code runs for a line in the cache."""
    texts = text.splitlines(keepends=True)
    lines: list[Any] = [*map(_parse_line, texts), _END]
    offsets = accumulate(map(len, texts), initial=0)
    return compress(zip(lines, offsets, strict=True), lines)


@lru_cache(maxsize=16384)
def _parse_line(text: str) -> _Line | None:
    """None for a blank line or a comment. Most lines in a repository are the same as some other, hence the cache."""
    up_to_key, _, rest = text.partition(": ")
    if _NAME_AND_LINE_BREAK.fullmatch(rest) and (line := _parse_key(up_to_key)):
        # Most of the other lines have a usual key and a name that is their own.
        name = rest[:-1]
        end = len(text) - 1
        return _Line(
            line.indent, line.has_dash, line.key, line.key_start, line.key_end, name, end - len(name), end, True
        )
    return _parse_any_line(text)


@lru_cache(maxsize=1024)
def _parse_key(text: str) -> _Line | None:
    """None unless the text is a line up to the colon of its key."""
    return _parse_any_line(f"{text}:") if _UP_TO_COLON.fullmatch(text) else None


def _parse_any_line(text: str) -> _Line | None:
    if text.endswith("\n"):
        text = text[:-1].removesuffix("\r")
    if text == "---":
        return _SEPARATOR
    if len(text) >= _LONGEST_LINE or not text.isprintable():
        raise _NotPlainError
    match = _LINE.fullmatch(text)
    if match is None:
        raise _NotPlainError

    indent, dash, key, value = match.groups()
    if key is not None:
        key = _key_name(key)
    elif not dash and not value:
        return None
    elif not dash or not value:  # A dash or a value alone belongs to something that spans lines.
        raise _NotPlainError

    key_start, key_end = match.span("key")
    if value:
        value_start, value_end = match.span("value")
        value = _parse_value(value)
        is_known_string = type(value) is str and not has_placeholder(value)
        return _Line(len(indent), bool(dash), key, key_start, key_end, value, value_start, value_end, is_known_string)
    after_colon = key_end + 1
    return _Line(len(indent), bool(dash), key, key_start, key_end, None, after_colon, after_colon)


@lru_cache(maxsize=1024)
def _key_name(text: str) -> str:
    return as_string(scalar_value(text))


def _parse_value(text: str) -> Any:
    if text[0] in "\"'":
        return text[1:-1]
    return _EMPTY_COLLECTIONS.get(text) or scalar_value(text)
