"""CEL's values in Python, and how they compare."""

from __future__ import annotations

from datetime import datetime, timedelta
from typing import Any, NamedTuple

from dralint.cel.tree import CelError
from dralint.kube import quantity
from dralint.kube.semver import Version


class UInt(int):
    pass


class Quantity(NamedTuple):
    amount: quantity.Amount

    def __str__(self) -> str:
        return quantity.show(self.amount)


class Optional(NamedTuple):
    present: bool
    value: Any = None


class Opaque(NamedTuple):
    """An IP, a CIDR, a URL, a named format or a type."""

    type_name: str
    value: Any


class Domains(dict[str, Any]):
    """`device.attributes` and `device.capacity`: any domain can be looked up, and an absent one is empty."""


NONE = Optional(False)
NUMBERS = (int, UInt, float)
_NAMES: dict[type, str] = {
    bool: "bool",
    int: "int",
    UInt: "uint",
    float: "double",
    str: "string",
    bytes: "bytes",
    type(None): "null",
    list: "list",
    dict: "map",
    Domains: "map",
    timedelta: "duration",
    datetime: "timestamp",
    Quantity: "Quantity",
    Version: "Semver",
    Optional: "optional",
}


def type_name(value: Any) -> str:
    return value.type_name if type(value) is Opaque else _NAMES[type(value)]


def no_overload(function: str, values: list[Any]) -> CelError:
    return CelError(describe_call(function, [type_name(value) for value in values]), code="overload")


def describe_call(function: str, types: list[str]) -> str:
    shown = function.strip("_@")
    if shown == "[_]":
        return f"{types[0]} cannot be indexed by {types[1]}"
    if function[0] in "_@" and len(types) == 2:
        return f"{shown} does not work on {types[0]} and {types[1]}"
    return f"{shown} does not take ({', '.join(types)})"


def equal(left: Any, right: Any) -> bool | None:
    """None where Kubernetes' own types refuse the comparison, which `==` turns into an error and `!=` into true."""
    if type(left) in NUMBERS and type(right) in NUMBERS:
        return bool(left == right)
    if type_name(left) != type_name(right):
        refuses = type(left) in (Quantity, Version, Opaque) and type_name(left) != "type"
        return None if refuses and right is not None else False
    if type(left) is list:
        return len(left) == len(right) and all(equal(a, b) is not False for a, b in zip(left, right, strict=True))
    if isinstance(left, dict):
        return left.keys() == right.keys() and all(equal(left[key], right[key]) is not False for key in left)
    if type(left) is Optional:
        return left.present == right.present and equal(left.value, right.value)
    return bool(left == right)


def contains(items: list[Any], value: Any) -> bool:
    return any(equal(value, item) for item in items)


def show(value: Any) -> str:
    """A published value, as a message quotes it."""
    if type(value) is bool:
        return str(value).lower()
    return f'"{value}"' if type(value) is str else str(value)
