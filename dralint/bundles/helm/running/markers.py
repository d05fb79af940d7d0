"""Passes what is unknown or random through helm as a marker word, which becomes a placeholder in the output."""

import re

from dralint.lazy_regex import lazy_regex
from dralint.source.placeholders import PLACEHOLDER, UNKNOWN

# The marker is valid in any name, and is still recognized after `trunc`, `upper` or `title`.
_MARKER = "xqzjqqqq"
_LONG_MARKER = _MARKER.ljust(128, "q")
_MARKER_IN_OUTPUT = lazy_regex(r"[xX]qzjq*|XQZJQ*")
_UNKNOWN_IN_BRACKETS = "__UNKNOWN__"
"""The braces of the usual placeholder would be a syntax error in `[a, b]` or `{a: b}`."""
_QUOTED_OR_CLOSED = lazy_regex(r""""[^"]*"|'[^']*'|\[[^\[\]]*\]|\{[^{}]*\}""")
_LOOK_BACK = 500

_RELEASE_NAME = lazy_regex(r"[a-z0-9](?:[-a-z0-9]*[a-z0-9])?(?:\.[a-z0-9](?:[-a-z0-9]*[a-z0-9])?)*")
_RELEASE_NAME_MAX_LEN = 53
_NAMESPACE = lazy_regex(r"[\w.-]{1,253}", re.ASCII)

# These use Go's raw strings, which need no escaping inside a quoted value that a chart passes to `tpl`.
_MARKER_OF_GIVEN_LENGTH = f"printf `%.[2]*[1]s` `{_LONG_MARKER}`"
_STEADY_CALLS = {
    "randAlphaNum": _MARKER_OF_GIVEN_LENGTH,
    "randAlpha": _MARKER_OF_GIVEN_LENGTH,
    "randNumeric": _MARKER_OF_GIVEN_LENGTH,
    "randAscii": _MARKER_OF_GIVEN_LENGTH,
    "randBytes": f"coalesce `{_MARKER}`",
    "shuffle": f"coalesce `{_MARKER}`",
    "uuidv4": f"(print `{_MARKER}`)",
    "now": "(toDate `2006-01-02` `2001-02-03`)",
}
_MAY_BE_UNSTEADY = lazy_regex(r"\b(?:rand[A-Z]|shuffle\b|uuidv4\b|now\b)")
_ACTION_START = lazy_regex(r"\{\{")
_TOKEN = lazy_regex(
    r"""
      (?P<end> \}\} )
    | /\* .*? (?: \*/ | \Z )
    | " (?: [^"\\\n] | \\. )* "? | ' (?: [^'\\\n] | \\. )* '? | ` [^`]* `?
    | randInt \ + (?P<lowest> [\w$.-]+ ) \ + [\w$.-]+
    | [\w$.]+
    """,
    re.VERBOSE | re.DOTALL,
)


def mark_release_name(name: str) -> str:
    """A name that helm accepts."""
    marked = PLACEHOLDER.sub(_MARKER, name)
    is_valid = len(marked) <= _RELEASE_NAME_MAX_LEN and _RELEASE_NAME.fullmatch(marked)
    return marked if is_valid else _MARKER


def mark_namespace(namespace: str | None) -> str:
    marked = PLACEHOLDER.sub(_MARKER, namespace or "")
    return marked if _NAMESPACE.fullmatch(marked) else _MARKER


def make_steady(template: str) -> str:
    """A template that gives the same output on every run. Each line keeps its number."""
    if not _MAY_BE_UNSTEADY.search(template):
        return template
    parts = []
    copied = 0
    position = 0
    while action := _ACTION_START.search(template, position):
        position = len(template)
        for token in _TOKEN.finditer(template, action.end()):
            if token["end"]:
                position = token.end()
                break
            call = f"int {token['lowest']}" if token["lowest"] else _STEADY_CALLS.get(_function_of(token[0]))
            if call:
                parts += [template[copied : token.start()], call]
                copied = token.start() + len(token[0] if token["lowest"] else _function_of(token[0]))
    return "".join([*parts, template[copied:]])


def _function_of(word: str) -> str:
    """`now` from `now.Unix`."""
    return word.partition(".")[0]


def restore_placeholders(output: str) -> str:
    """Put a placeholder wherever helm printed a marker."""

    def placeholder(marker: re.Match[str]) -> str:
        before = output[max(marker.start() - _LOOK_BACK, 0) : marker.start()].rpartition("\n")[-1]
        return _UNKNOWN_IN_BRACKETS if _ends_in_brackets(before) else UNKNOWN

    return _MARKER_IN_OUTPUT.sub(placeholder, output)


def _ends_in_brackets(line_start: str) -> bool:
    """Whether what follows is in an open bracket, and not in quotes."""
    still_open = _QUOTED_OR_CLOSED.sub("", line_start)
    return ("[" in still_open or "{" in still_open) and '"' not in still_open and "'" not in still_open
