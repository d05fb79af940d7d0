"""Operators, conversions and optionals. A ValueError raised here is an evaluation error."""

import math
import operator
import re
from collections.abc import Callable
from typing import Any

from dralint.cel.registry import define
from dralint.cel.values import NONE, Opaque, Optional, UInt, contains, equal, no_overload, type_name

ORDERED = ("bool", "int", "uint", "double", "string", "bytes", "timestamp", "duration")
COMPARISONS = {"_<_": operator.lt, "_<=_": operator.le, "_>_": operator.gt, "_>=_": operator.ge}
_NUMERIC = ("int", "uint", "double")
_BOOLEANS = {
    **dict.fromkeys(["1", "t", "true", "TRUE", "True"], True),
    **dict.fromkeys(["0", "f", "false", "FALSE", "False"], False),
}


def signed(number: int) -> int:
    if not -(2**63) <= number < 2**63:
        raise ValueError("integer overflow")
    return int(number)


def unsigned(number: int) -> UInt:
    if not 0 <= number < 2**64:
        raise ValueError("unsigned integer overflow")
    return UInt(number)


def _quotient(a: int, b: int) -> int:
    return abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1)


def _equals(left: Any, right: Any) -> bool:
    if (verdict := equal(left, right)) is None:
        raise no_overload("_==_", [left, right])
    return verdict


def _whole(value: Any) -> int:
    if type(value) is str and not re.fullmatch(r"[-+]?[0-9]{1,100}", value):
        raise ValueError(f'"{value}" is not a whole number')
    return int(value)


def _double(value: Any) -> float:
    if type(value) is str and not re.fullmatch(r"[-+]?((\d+\.?\d*|\.\d+)(e[-+]?\d+)?|inf|infinity|nan)", value, re.I):
        raise ValueError(f'"{value}" is not a number')
    return float(value)


def _boolean(text: str) -> bool:
    if text not in _BOOLEANS:
        raise ValueError(f'"{text}" is neither true nor false')
    return _BOOLEANS[text]


def _value(optional: Optional) -> Any:
    if not optional.present:
        raise ValueError("value() of an optional that has none")
    return optional.value


def _arithmetic(name: str, run: Callable[[Any, Any], Any]) -> None:
    define(name, "int, int -> int", lambda a, b: signed(run(a, b)))
    define(name, "uint, uint -> uint", lambda a, b: unsigned(run(a, b)))


def _by_evaluator(*_: Any) -> Any:
    raise AssertionError("the evaluator runs this function itself")


_arithmetic("_+_", operator.add)
_arithmetic("_-_", operator.sub)
_arithmetic("_*_", operator.mul)
_arithmetic("_/_", _quotient)
_arithmetic("_%_", lambda a, b: a - b * _quotient(a, b))
define("_+_", "double, double -> double; string, string -> string; bytes, bytes -> bytes", operator.add)
define("_+_", "list(A), list(A) -> list(A)", operator.add)
define("_-_", "double, double -> double", operator.sub)
define("_*_", "double, double -> double", operator.mul)
define("_/_", "double, double -> double", lambda a, b: a / b if b else a * math.inf)
define("-_", "int -> int", lambda a: signed(-a))
define("-_", "double -> double", operator.neg)
define("!_", "bool -> bool", operator.not_)
define("_==_", "A, A -> bool", _equals)
define("_!=_", "A, A -> bool", lambda a, b: not equal(a, b))
for _name, _compare in COMPARISONS.items():
    define(_name, ";".join(f"{each}, {each} -> bool" for each in ORDERED), _compare)
    define(_name, ";".join(f"{a}, {b} -> bool" for a in _NUMERIC for b in _NUMERIC if a != b), _compare)
define("@in", "A, list(A) -> bool", lambda value, items: contains(items, value))
define("@in", "A, map(A, B) -> bool", lambda value, entries: contains(list(entries), value))
define(
    "size",
    ";".join(f"{dot}{of} -> int" for dot in ("", ".") for of in ("string", "bytes", "list(A)", "map(A, B)")),
    len,
)

define("_&&_", "bool, bool -> bool", _by_evaluator)
define("_||_", "bool, bool -> bool", _by_evaluator)
define("_?_:_", "bool, A, A -> A", _by_evaluator)
define("@not_strictly_false", "bool -> bool", _by_evaluator)
_OPTIONAL_INDEX = "optional(list(A)), int -> optional(A); optional(map(K, V)), K -> optional(V)"
define("_[_]", f"list(A), int -> A; map(K, V), K -> V; {_OPTIONAL_INDEX}", _by_evaluator)
define("_[?_]", f"list(A), int -> optional(A); map(K, V), K -> optional(V); {_OPTIONAL_INDEX}", _by_evaluator)
define("or", ".optional(A), optional(A) -> optional(A)", _by_evaluator)
define("orValue", ".optional(A), A -> A", _by_evaluator)

define("int", "int -> int; uint -> int; double -> int; string -> int", lambda value: signed(_whole(value)))
define("uint", "int -> uint; uint -> uint; double -> uint; string -> uint", lambda value: unsigned(_whole(value)))
define("double", "int -> double; uint -> double; double -> double; string -> double", _double)
define("bool", "bool -> bool", bool)
define("bool", "string -> bool", _boolean)
define("string", "string -> string", str)
define("string", "int -> string; uint -> string", lambda number: str(int(number)))
define("string", "bool -> string", lambda value: str(value).lower())
define("string", "double -> string", lambda number: repr(number).removesuffix(".0"))
define("string", "bytes -> string", bytes.decode)
define("bytes", "bytes -> bytes", bytes)
define("bytes", "string -> bytes", str.encode)
define("dyn", "A -> dyn", lambda value: value)
define("type", "A -> type(A)", lambda value: Opaque("type", type_name(value)))

define("optional.of", "A -> optional(A)", lambda value: Optional(True, value))
define("optional.ofNonZeroValue", "A -> optional(A)", lambda value: Optional(True, value) if value else NONE)
define("optional.none", "-> optional(A)", lambda: NONE)
define("hasValue", ".optional(A) -> bool", lambda optional: optional.present)
define("value", ".optional(A) -> A", _value)
