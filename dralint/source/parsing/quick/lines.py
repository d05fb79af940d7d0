"""Takes one line of YAML apart."""

import re
import sys
from dataclasses import dataclass
from enum import Enum, auto
from functools import lru_cache

from dralint.lazy_regex import lazy_regex
from dralint.source.placeholders import has_placeholder
from dralint.source.scalars import Scalar, as_string, scalar_value

KEY = r"\w[\w./-]{0,200}"
QUOTED = r""" "[^"\\]*" | '[^']*' """
"""With no escapes. Like the other parts, it is for a verbose pattern."""
ANCHOR_NAME = r"[\w-]+"

_LONGEST_LINE = 2000
_LINE = lazy_regex(
    rf"""
    (?P<indent>\ *)
    (?P<dash>-\ +)?
    (?:(?P<key>{KEY}):(?:\ +|$))?
    (?P<anchor>&{ANCHOR_NAME}(?:\ +|$))?
    (?P<value>
        {QUOTED}
      | (?:[\w/$(] | [-.]\w | --\w | \.+/)     # without quotes: a start that means nothing special to YAML,
        [^ :]*                                 # then anything but ": " and a comment
        (?: (?: :(?=[^ ]) | \ +(?=[^ \#]) ) [^ :]* )*
      | [\[{{].*                               # a flow collection, with any comment after it
      | [|>]-?                                 # the start of a block of text
      | \*{ANCHOR_NAME}
    )?
    \ *(?:(?<![^ ])\#.*)?                      # a comment
    """,
    re.ASCII | re.VERBOSE,
)
_UP_TO_COLON = lazy_regex(rf" *(?:- +)?{KEY}", re.ASCII)
_NAME_AND_LINE_BREAK = lazy_regex(r"[a-zA-Z]{1,60}[-./0-9][-./:a-zA-Z0-9]{0,200}(?<!:)\n")
"""It starts with a letter and has more than letters, so it can be neither a number nor a keyword."""


class NeedsFullParser(Exception):
    """The text is more than the quick reader knows, or it is not valid."""


class Form(Enum):
    """How the value of a line is written."""

    SCALAR = auto()
    FLOW = auto()
    TEXT_BLOCK = auto()
    ALIAS = auto()


_FORMS = {"[": Form.FLOW, "{": Form.FLOW, "|": Form.TEXT_BLOCK, ">": Form.TEXT_BLOCK, "*": Form.ALIAS}
"""By the value's first character."""


@dataclass(slots=True, eq=False, repr=False)
class Line:
    """One line, such as `  - name: gpu`. Offsets count from the start of the line. Equal lines share one object."""

    indent: int
    has_dash: bool = False
    key: str | None = None
    key_start: int = 0
    key_end: int = 0
    value: Scalar = None
    """Only for a scalar."""
    value_start: int = 0
    value_end: int = 0
    is_simple_string: bool = False
    """The value is a string with no placeholder and no anchor."""
    form: Form | None = Form.SCALAR
    """None if the line has no value. Then one may follow on the next lines."""
    anchor: str = ""
    anchor_start: int = 0


# Their indent is less than that of any real line, so a separator and the end close every open collection.
SEPARATOR = Line(indent=-1)
END = Line(indent=-1)


@lru_cache(maxsize=16384)
def parse_line(text: str) -> Line | None:
    """None for a blank line or a comment. Most lines in a repository are the same as some other, hence the cache."""
    up_to_colon, _, rest = text.partition(": ")
    if _NAME_AND_LINE_BREAK.fullmatch(rest) and (line := _parse_key(up_to_colon)):
        # Most of the other lines have a usual key, and a name of their own.
        name = rest[:-1]
        end = len(text) - 1
        return Line(
            line.indent, line.has_dash, line.key, line.key_start, line.key_end, name, end - len(name), end, True
        )
    return _parse_any_line(text)


@lru_cache(maxsize=1024)
def _parse_key(text: str) -> Line | None:
    """None unless the text is a line up to the colon of its key."""
    return _parse_any_line(f"{text}:") if _UP_TO_COLON.fullmatch(text) else None


def _parse_any_line(text: str) -> Line | None:
    if text.endswith("\n"):
        text = text[:-1].removesuffix("\r")
    if text == "---":
        return SEPARATOR
    match = _LINE.fullmatch(text) if len(text) < _LONGEST_LINE and text.isprintable() else None
    if match is None:
        raise NeedsFullParser

    indent, dash, key, anchor, value = match.groups()
    if key is None and not (dash and value):
        if dash or anchor or value:  # Alone, it belongs to something that spans lines.
            raise NeedsFullParser
        return None
    line = Line(len(indent), bool(dash), key and key_name(key), *match.span("key"))
    _add_value(line, match)
    return line


def _add_value(line: Line, match: re.Match[str]) -> None:
    anchor, value = match.group("anchor", "value")
    if anchor:
        line.anchor = anchor.removeprefix("&").rstrip()
        line.anchor_start = match.start("anchor")
    if not value:
        line.form = None
        line.value_start = line.value_end = line.key_end + len(":")
        return

    line.value_start, line.value_end = match.span("value")
    if value[0] in _FORMS:
        line.form = _FORMS[value[0]]
    else:
        line.value = value_of(value)
        line.is_simple_string = type(line.value) is str and not anchor and not has_placeholder(line.value)


@lru_cache(maxsize=1024)
def key_name(text: str) -> str:
    """It is interned like the keys that the code asks for, which makes each lookup quicker."""
    return sys.intern(as_string(scalar_value(text)))


def value_of(scalar: str) -> Scalar:
    """The scalar may be in quotes."""
    return scalar[1:-1] if scalar[0] in "\"'" else scalar_value(scalar)
