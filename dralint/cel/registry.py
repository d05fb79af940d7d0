"""Function declarations: a signature, the release that brought it, and what it does."""

import re
from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

from dralint.cel.tree import Type

_declared: dict[str, list[tuple[str, Callable[..., Any], int]]] = {}


class Overload(NamedTuple):
    member: bool
    parameters: tuple[Type, ...]
    result: Type
    run: Callable[..., Any]
    since: int


def define(name: str, signatures: str, run: Callable[..., Any], since: int = 0) -> None:
    """Signatures are separated by `;`. One is `string, int -> bool`, or `.string, int -> bool` for a member call.

    Single capitals are type variables.
    """
    _declared.setdefault(name, []).append((signatures, run, since))


def names() -> list[str]:
    return [name for name in _declared if name[0].isalpha()]


@cache
def overloads(name: str) -> list[Overload]:
    found = []
    for signatures, run, since in _declared.get(name, ()):
        for signature in map(str.strip, signatures.split(";")):
            parameters, result = signature.lstrip(".").split("->")
            found.append(Overload(signature[0] == ".", parse_types(parameters), parse_type(result), run, since))
    return found


def parse_type(text: str) -> Type:
    return parse_types(text)[0]


def parse_types(text: str) -> tuple[Type, ...]:
    """`map(string, list(A)), int` as types."""
    stack: list[list[Type]] = [[]]
    for token in re.findall(r"\w+|[()]", text):
        if token == "(":
            stack.append([])
        elif token == ")":
            parameters = stack.pop()
            stack[-1][-1] += tuple(parameters)
        else:
            stack[-1].append(("$", token) if len(token) == 1 else (token,))
    return tuple(stack[0])


def show_type(type_: Type) -> str:
    if type_[0] == "$":
        return "dyn"
    return f"{type_[0]}({', '.join(map(show_type, type_[1:]))})" if len(type_) > 1 else str(type_[0])
