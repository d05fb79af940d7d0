"""Expands `${NAME}` and its other forms in a text. Flux's dialect looks like bash's, but is smaller."""

import re
from fnmatch import fnmatchcase
from typing import NamedTuple

from dralint import limits
from dralint.bundles.flux.variables import Variables
from dralint.lazy_regex import lazy_regex
from dralint.source.placeholders import UNKNOWN, has_placeholder

_DOLLAR = lazy_regex(r"\$[${]")
_HEAD = lazy_regex(r"(?P<length>#)?(?P<name>\w+)(?P<operator>:[-=?+]?|=|[,^]{1,2}|/[/#%]?|##?|%%?)?")
_DEFAULTS = (":=", ":-", ":?", ":+", "=")
"""To Flux, all of these mean the same."""
_TRIMS = ("#", "##", "%", "%%")
_REPLACEMENTS = ("/", "//", "/#", "/%")
_TEXT_TO_BRACE = lazy_regex(r"(?:(?!\$\{)[^}])+")
_TEXT_TO_COLON = lazy_regex(r"(?:(?!\$\{)[^:}])+")
_ESCAPED_TO_SLASH = lazy_regex(r"(?:\$\$|\\[/\\]|(?!\$\{)[^/])+")
_ESCAPED_TO_BRACE = lazy_regex(r"(?:\$\$|\\[/\\]|(?!\$\{)[^}])+")
_ESCAPE = lazy_regex(r"\$(?=\$)(.)|\\([/\\])")
_COLONS = lazy_regex(":+")
_SLASHES = lazy_regex("/+")
_INTEGER = lazy_regex(r"[-+]?[0-9]{1,18}")
_LONGEST_TRIMMED = 1_000


class BadSubstitutionError(Exception):
    """Flux cannot parse an expression, and fails the build."""

    def __init__(self, expression: str, *, is_open: bool) -> None:
        super().__init__(expression)
        self.expression = expression
        self.is_open = is_open
        """The text ends inside the expression, so a brace further down in the object would close it."""


class _TooLargeError(Exception):
    """The expansion has passed one of dralint's limits."""


class Expansion(NamedTuple):
    """A text with its variables filled in. One whose value is not known stays as a placeholder."""

    text: str
    is_known: bool
    unset: list[str]
    """The variables that are known to have neither a value nor a default. They count as empty."""


def expand(text: str, variables: Variables) -> Expansion:
    expander = _Expander(text, variables)
    try:
        return Expansion(expander.read_all(), expander.is_known, expander.unset)
    except _TooLargeError:
        return Expansion(UNKNOWN, is_known=False, unset=[])


class _Expander:
    """Reads one text from left to right."""

    def __init__(self, text: str, variables: Variables) -> None:
        self._text = text
        self._variables = variables
        self._position = 0
        self._start = 0
        """Where the outermost open expression begins."""
        self._depth = 0
        self._expanded_length = 0
        self.is_known = True
        self.unset: list[str] = []

    def read_all(self) -> str:
        parts = []
        while match := _DOLLAR.search(self._text, self._position):
            parts.append(self._text[self._position : match.start()])
            self._start, self._position = match.span()
            parts.append("$" if match.group() == "$$" else self._read_expression())
        return "".join(parts) + self._text[self._position :]

    def _read_expression(self) -> str:
        """The value of the expression whose `${` was just read."""
        self._depth += 1
        if self._depth > limits.TEMPLATE_NESTING:
            raise _TooLargeError
        head = self._take(_HEAD)
        if head is None or (head["length"] and head["operator"]):
            raise self._error(is_open=False)
        operator = head["operator"] or ""
        arguments = self._read_arguments(operator)
        if not self._skip("}"):
            raise self._error(is_open=bool(arguments) and self._position == len(self._text))
        self._depth -= 1

        value = self._evaluate(head["name"], "length" if head["length"] else operator, arguments)
        self.is_known &= not has_placeholder(value)
        self._expanded_length += len(value)
        if self._expanded_length > limits.TEMPLATE_LENGTH:
            raise _TooLargeError
        return value

    def _read_arguments(self, operator: str) -> list[str]:
        arguments = []
        if operator in _DEFAULTS:
            while not self._is_at("}"):
                arguments.append(self._read_argument(_TEXT_TO_BRACE))
        elif operator in _TRIMS:
            arguments.append(self._read_argument(_TEXT_TO_BRACE))
        elif operator == ":":
            arguments.append(self._read_argument(_TEXT_TO_COLON))
            if self._take(_COLONS):
                arguments.append(self._read_argument(_TEXT_TO_BRACE))
        elif operator in _REPLACEMENTS:
            # Only newer releases accept an empty pattern.
            arguments.append(UNKNOWN if self._is_at("/") else self._read_argument(_ESCAPED_TO_SLASH))
            if not self._take(_SLASHES):
                raise self._error(is_open=self._position == len(self._text))
            if not self._is_at("}"):
                arguments.append(self._read_argument(_ESCAPED_TO_BRACE))
        return arguments

    def _read_argument(self, pattern: re.Pattern[str]) -> str:
        if self._skip("${"):
            return self._read_expression()
        match = self._take(pattern)
        if match is None:
            raise self._error(is_open=self._position == len(self._text))
        if pattern in (_ESCAPED_TO_SLASH, _ESCAPED_TO_BRACE):
            return _ESCAPE.sub(r"\1\2", match.group())
        return match.group()

    def _evaluate(self, name: str, operator: str, arguments: list[str]) -> str:
        placeholder = "${" + name + "}"
        value = self._value_of(name, has_default=operator in _DEFAULTS)
        if value is None or value == UNKNOWN:
            return placeholder
        if not operator or operator in _DEFAULTS:
            return value or "".join(arguments)
        if any(map(has_placeholder, (value, *arguments))):
            return placeholder
        result = _transform(value, operator, arguments)
        return placeholder if result is None else result

    def _value_of(self, name: str, *, has_default: bool) -> str | None:
        """A variable that is known not to be set is empty. None if it may be set out of view."""
        if name in self._variables.values:
            return self._variables.values[name]
        if has_default and self._variables.is_complete:
            return ""
        if self._variables.is_unset(name):
            self.unset.append(name)
            return ""
        return None

    def _is_at(self, text: str) -> bool:
        return self._text.startswith(text, self._position)

    def _skip(self, text: str) -> bool:
        is_there = self._is_at(text)
        if is_there:
            self._position += len(text)
        return is_there

    def _take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        match = pattern.match(self._text, self._position)
        if match:
            self._position = match.end()
        return match

    def _error(self, *, is_open: bool) -> BadSubstitutionError:
        line, _, _ = self._text[self._start :].partition("\n")
        expression, brace, _ = line.partition("}")
        return BadSubstitutionError(expression + brace, is_open=is_open)


def _transform(value: str, operator: str, arguments: list[str]) -> str | None:
    """None if the result is not known."""
    if operator == "length":
        return str(len(value.encode(errors="replace")))
    if operator == ":":
        return _substring(value, arguments)
    if operator in _TRIMS:
        return _trim(value, operator, *arguments)
    if operator in _REPLACEMENTS:
        return _replace(value, operator, *arguments)
    cases = {
        "^": value[:1].upper() + value[1:],
        "^^": value.upper(),
        ",": value[:1].lower() + value[1:],
        ",,": value.lower(),
    }
    return cases.get(operator, value)


def _substring(value: str, arguments: list[str]) -> str | None:
    if not all(map(_INTEGER.fullmatch, arguments)):
        return value
    if not value.isascii():  # Flux counts bytes.
        return None
    offset, *lengths = map(int, arguments)
    rest = value[offset:]
    for length in lengths:
        if length < 0:  # Releases of Flux differ here.
            return None
        rest = rest[:length]
    return rest


def _trim(value: str, operator: str, pattern: str) -> str | None:
    if "[" in pattern or "\\" in pattern or len(value) > _LONGEST_TRIMMED:
        return None
    lengths = list(range(1, len(value) + 1))
    if operator in ("##", "%%"):  # These remove the longest match.
        lengths.reverse()
    for length in lengths:
        if operator.startswith("#") and fnmatchcase(value[:length], pattern):
            return value[length:]
        if operator.startswith("%") and fnmatchcase(value[-length:], pattern):
            return value[:-length]
    return value


def _replace(value: str, operator: str, old: str, new: str | None = None) -> str | None:
    """The pattern is plain text."""
    if len(value) * len(new or "") > limits.TEMPLATE_LENGTH:
        return None
    if operator == "/":
        return value.replace(old, new or "", 1)
    if operator == "//":
        return value.replace(old, new or "")
    if operator == "/#" and new is not None and value.startswith(old):
        return new + value.removeprefix(old)
    if operator == "/%" and new is not None and value.endswith(old):
        return value.removesuffix(old) + new
    return value
