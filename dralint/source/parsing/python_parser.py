"""ruamel.yaml's Python parser, adjusted to read what its C parser and kubectl read.

It is used where the C parser is not installed, as on a Python release for which that has no wheel yet.
"""

import string
from collections.abc import Callable, Iterator
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.error import StreamMark
from ruamel.yaml.events import ScalarEvent
from ruamel.yaml.scanner import Scanner, ScannerError

from dralint.lazy_regex import lazy_regex
from dralint.source.parsing.events import Event

_ANCHOR_CHARACTERS = frozenset(string.ascii_letters + string.digits + "-_")
_LINE_BREAKS = "\r\n\x85\u2028\u2029"
_BYTE_ORDER_MARK = "\ufeff"
_COLON = lazy_regex(r"[ \t]*:")


class _Scanner(Scanner):
    """A scanner with the rules of YAML 1.1, where those of 1.2 would change what a manifest means."""

    def scan_anchor(self, TokenClass: Callable[..., Any]) -> Any:
        """The name ends before a colon, so that `*app: 1` has an alias as its key."""
        start = self.reader.get_mark()
        self.reader.forward()
        length = 0
        while self.reader.peek(length) in _ANCHOR_CHARACTERS:
            length += 1
        if length == 0:
            problem = "did not find expected alphabetic or numeric character"
            raise ScannerError("while scanning an anchor or an alias", start, problem, self.reader.get_mark())
        name = self.reader.prefix(length)
        self.reader.forward(length)
        return TokenClass(name, start, self.reader.get_mark())

    def scan_to_next_token(self) -> Any:
        """A tab may separate tokens, though it may not indent a line. A byte order mark indents it by one column."""
        super().scan_to_next_token()
        while True:
            if self.reader.peek() == _BYTE_ORDER_MARK and self.reader.column == 0:
                self.reader.forward()
                self.reader.column = 1
            elif self.reader.peek() == "\t" and not self.allow_simple_key:
                self.reader.forward()
            else:
                return
            super().scan_to_next_token()

    def scan_plain_spaces(self, indent: int, start_mark: Any) -> Any:
        """A tab may also stand between the words of an unquoted string."""
        length = 0
        while self.reader.peek(length) in " 	":
            length += 1
        spaces = self.reader.prefix(length)
        self.reader.forward(length)
        if self.reader.peek() in _LINE_BREAKS:
            return super().scan_plain_spaces(indent, start_mark)
        return [spaces] if spaces else []


def parse_events(text: str) -> Iterator[Event]:
    yaml = YAML(typ="safe", pure=True)
    yaml.Scanner = _Scanner
    previous_end = 0
    for event in yaml.parse(text):
        if type(event) is ScalarEvent:
            _join_surrogates(event)
            _move_empty_value_to_its_colon(event, text, previous_end)
        previous_end = event.end_mark.index
        yield event


def _join_surrogates(event: Any) -> None:
    """JSON escapes an emoji as two halves, which this parser leaves apart."""
    if event.style == '"' and not event.value.isascii():
        event.value = event.value.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _move_empty_value_to_its_colon(event: Any, text: str, key_end: int) -> None:
    """This parser puts the value of `key:` where the next token starts, which may be lines further down."""
    is_empty = not (event.value or event.style or event.anchor or event.tag)
    if is_empty and (colon := _COLON.match(text, key_end)):
        event.start_mark = event.end_mark = StreamMark(None, colon.end(), 0, 0)
