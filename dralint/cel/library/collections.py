"""Lists, sets and maps."""

from itertools import pairwise
from typing import Any

from dralint import limits
from dralint.cel.library.core import ORDERED, signed
from dralint.cel.registry import define
from dralint.cel.values import NONE, Optional, contains, equal


def _for_each(signature: str, types: tuple[str, ...] = ORDERED) -> str:
    return ";".join(signature.replace("T", each) for each in types)


def _sum(items: list[Any]) -> Any:
    total = sum(items[1:], items[0]) if items else 0
    return signed(total) if type(total) is int else total


def _positions(items: list[Any], value: Any) -> list[int]:
    return [index for index, item in enumerate(items) if equal(item, value)] or [-1]


def _covers(items: list[Any], others: list[Any]) -> bool:
    return all(contains(items, other) for other in others)


def _slice(items: list[Any], start: int, end: int) -> list[Any]:
    if not 0 <= start <= end <= len(items):
        raise ValueError(f"cannot slice {start} to {end} of {len(items)} items")
    return items[start:end]


def _flatten(items: list[Any], depth: int = 1) -> list[Any]:
    if depth < 0:
        raise ValueError("the depth must not be negative")
    return [leaf for item in items for leaf in (_flatten(item, depth - 1) if depth and type(item) is list else [item])]


def _distinct(items: list[Any]) -> list[Any]:
    kept: list[Any] = []
    for item in items:
        if not contains(kept, item):
            kept.append(item)
    return kept


def _range(length: int) -> list[int]:
    if length > limits.CEL_STEPS:
        raise ValueError("the range is too long")
    return list(range(length))


def _insert(entries: dict[Any, Any], more: dict[Any, Any]) -> dict[Any, Any]:
    if repeated := entries.keys() & more.keys():
        raise ValueError(f"the key {repeated.pop()} is produced twice")
    return {**entries, **more}


def _present(optionals: list[Optional]) -> list[Any]:
    return [optional.value for optional in optionals if optional.present]


define("isSorted", _for_each(".list(T) -> bool"), lambda items: all(a <= b for a, b in pairwise(items)))
define("min", _for_each(".list(T) -> T"), min)
define("max", _for_each(".list(T) -> T"), max)
define("sum", _for_each(".list(T) -> T", ("int", "uint", "double", "duration")), _sum)
define("indexOf", ".list(A), A -> int", lambda items, value: _positions(items, value)[0])
define("lastIndexOf", ".list(A), A -> int", lambda items, value: _positions(items, value)[-1])
define("sets.contains", "list(A), list(A) -> bool", _covers)
define("sets.equivalent", "list(A), list(A) -> bool", lambda a, b: _covers(a, b) and _covers(b, a))
define("sets.intersects", "list(A), list(A) -> bool", lambda a, b: any(contains(b, item) for item in a))
define("@insert", "map(K, V), K, V -> map(K, V)", lambda entries, key, value: _insert(entries, {key: value}))
define("@insert", "map(K, V), map(K, V) -> map(K, V)", _insert)

define("first", ".list(A) -> optional(A)", lambda items: Optional(True, items[0]) if items else NONE, since=33)
define("last", ".list(A) -> optional(A)", lambda items: Optional(True, items[-1]) if items else NONE, since=33)
define("unwrapOpt", ".list(optional(A)) -> list(A)", _present, since=33)
define("optional.unwrap", "list(optional(A)) -> list(A)", _present, since=33)

define("slice", ".list(A), int, int -> list(A)", _slice, since=35)
define("flatten", ".list(list(A)) -> list(A); .list(dyn), int -> list(dyn)", _flatten, since=35)
define("distinct", ".list(A) -> list(A)", _distinct, since=35)
define("reverse", ".list(A) -> list(A)", lambda items: items[::-1], since=35)
define("sort", _for_each(".list(T) -> list(T)"), sorted, since=35)
define(
    "@sortBy",
    _for_each("list(A), list(T) -> list(A)"),
    lambda items, keys: [items[index] for index in sorted(range(len(items)), key=keys.__getitem__)],
    since=35,
)
define("lists.range", "int -> list(int)", _range, since=35)
define("includes", ".dyn, dyn -> bool", lambda of, value: contains(of if type(of) is list else [of], value), since=36)
