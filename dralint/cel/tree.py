"""An expression's syntax tree, and the stretch of text that each part covers."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

Type = tuple[Any, ...]
"""A name and its parameters: `("int",)`, `("list", ("string",))`."""

TOKEN = re.compile(
    r"""//[^\n]*|[bB]?[rR](?:\"\"\".*?\"\"\"|'''.*?'''|"[^"\n]*"|'[^'\n]*')"""
    r"""|[bB]?(?:\"\"\"(?:\\.|[^\\])*?\"\"\"|'''(?:\\.|[^\\])*?'''|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*')"""
    r"""|\d+(?:\.\d+)?(?:[eE][-+]?\d+)?\w*|\w+|[=!<>]=|&&|\|\||\S""",
    re.S,
)


class Expr:
    """One node. By `kind`:

    const        `value`
    ident        `name`
    select, has  field `name` of `args[0]`
    call         function `name`; a `member` call has its receiver first in `args`
    list, map    `args` are items, or keys and values in turn; `value` is the set of optional entries
    bind         `name` stands for `args[0]` in `args[1]`
    loop         `args` are range, start, condition, step and result; `value` names the accumulator and the variables
    """

    __slots__ = ("args", "kind", "member", "name", "offset", "overloads", "type", "value")

    def __init__(self, kind: str, offset: int, name: str = "", args: list[Expr] | None = None, value: Any = None):
        self.kind = kind
        self.offset = offset
        self.name = name
        self.args = args or []
        self.value = value
        self.member = False
        self.type: Type = ("dyn",)
        self.overloads: list[Any] = []

    def walk(self) -> Iterator[Expr]:
        yield self
        for arg in self.args:
            yield from arg.walk()

    def is_call(self, *names: str) -> bool:
        return self.kind == "call" and self.name in names

    @property
    def string(self) -> str | None:
        """The value of a string literal."""
        return self.value if self.kind == "const" and type(self.value) is str else None


class CelError(Exception):
    """A fault in an expression, at a node or else at an offset. `code` tells the kind, for hints."""

    def __init__(self, message: str, at: Expr | int | None = None, code: str = "") -> None:
        super().__init__(message)
        self.message = message
        self.at = at
        self.code = code


class Undecided(Exception):
    """dralint cannot tell what Kubernetes would make of the expression."""


def extent(at: Expr | int | None, text: str) -> tuple[int, int]:
    """Start and end of a node, or of the token at an offset; without either, of the whole expression."""
    tokens = [match for match in TOKEN.finditer(text) if not match.group().startswith("//")]
    if not tokens or at is None:
        return len(text) - len(text.lstrip()), len(text.rstrip())

    def index(offset: int) -> int:
        return next((number for number, token in enumerate(tokens) if token.end() > offset), len(tokens) - 1)

    if isinstance(at, int):
        return tokens[index(at)].span()
    words = [token.group() for token in tokens]
    covered = [number for node in at.walk() for number in _own_tokens(node, index(node.offset), words)]
    first, last = _balance(words, max(min(covered), 0), min(max(covered), len(words) - 1))
    return tokens[first].start(), tokens[last].end()


def text_of(expr: Expr, text: str) -> str:
    start, end = extent(expr, text)
    return " ".join(text[start:end].split())


def _own_tokens(node: Expr, number: int, words: list[str]) -> tuple[int, int]:
    """The parser places a call at its bracket, a field at its dot and a negative number at its sign."""
    if words[number] == "(" and node.kind != "const":
        first = number - 1
        while first >= 2 and words[first - 1] == "." and words[first - 2].isidentifier() and not node.member:
            first -= 2
        return first, number
    return number, number + (words[number] in (".", "-") and node.kind != "call")


def _balance(words: list[str], first: int, last: int) -> tuple[int, int]:
    """Widen a run of tokens until its brackets pair up."""
    depth = lowest = 0
    for word in words[first : last + 1]:
        depth += (word in "([{") - (word in ")]}")
        lowest = min(lowest, depth)
    depth -= lowest
    while lowest < 0 < first:
        first -= 1
        lowest += (words[first] in "([{") - (words[first] in ")]}")
    while depth > 0 and last < len(words) - 1:
        last += 1
        depth += (words[last] in "([{") - (words[last] in ")]}")
    return first, last
