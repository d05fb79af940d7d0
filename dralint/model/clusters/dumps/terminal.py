"""Deals with what else a terminal shows: prompts, kubectl's remarks, and the output that is meant for people."""

import re

from dralint.lazy_regex import lazy_regex
from dralint.model.clusters.dumps.dump import Dump
from dralint.model.clusters.inventory import SAVE_COMMAND

_LONGEST_TERMINAL_LINE = 2000
_UNINDENTED_LINE = lazy_regex(rb"""\n(?![\s#{}"'-]|\[\s*[{"]|[\w.-]+:\s)|\n(?=Warning: )""")
"""The start of a line that kubectl would not write in YAML or JSON."""
_TERMINAL_LINE = lazy_regex(
    r"""
    (?: .*[\s$%#>] )? (?: kubectl | kubectl\.exe | oc | k | cat ) \s .*    # a command, after any prompt
    | .* [$%#>\u276f]                                                   # a prompt alone
    | No\ resources\ found .*
    | Warning:\ .*
    | [IWE][0-9]{4}\ [0-9:.]+\ .*                                          # a line of kubectl's log
    """,
    re.VERBOSE,
)
_DESCRIBE = lazy_regex(rb"\s*(?P<start>Name): +\S+\s+(?:Namespace|Roles|Labels|Priority):")
_TABLE = lazy_regex(rb"\s*(?P<start>NAME|NAMESPACE|LAST SEEN)  +[A-Z]{3}")


def without_terminal_lines(data: bytes) -> bytes:
    """Such lines become spaces, so that everything else keeps its position."""
    kept = []
    position = 0
    for start in [0, *(match.end() for match in _UNINDENTED_LINE.finditer(data))]:
        line, _, _ = data[start : start + _LONGEST_TERMINAL_LINE].partition(b"\n")
        if _is_from_terminal(line):
            kept += [memoryview(data)[position:start], memoryview(b" " * len(line))]
            position = start + len(line)
    return b"".join([*kept, memoryview(data)[position:]]) if kept else data


def _is_from_terminal(line: bytes) -> bool:
    if len(line) == _LONGEST_TERMINAL_LINE or not _UNINDENTED_LINE.match(b"\n" + line + b"\n"):
        return False
    return bool(_TERMINAL_LINE.fullmatch(line.decode(errors="replace").rstrip()))


def refuse_text_for_people(dump: Dump) -> None:
    """Neither `kubectl describe` nor a table has all the fields."""
    for pattern, what in ((_DESCRIBE, "the output of kubectl describe"), (_TABLE, "a table from kubectl get")):
        if match := pattern.match(dump.data):
            message = f"this is {what}, which lacks what dralint needs; save the inventory with: {SAVE_COMMAND}"
            raise dump.error_at(match.start("start"), message)
