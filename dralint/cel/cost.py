"""The API server's worst-case cost of a selector. A value of unknown size counts as endless."""

import math
from typing import NamedTuple

from dralint.cel.library.core import COMPARISONS
from dralint.cel.registry import Overload
from dralint.cel.tree import Expr, Type

LIMIT = 1_000_000
_ENDLESS = float(2**64)
_SCALARS = {"bool", "int", "uint", "double", "duration", "timestamp"}
_SCANS_TEXT = {"quantity", "isQuantity", "semver", "isSemver", "cidr", "isCIDR", "ip", "isIP", "format"}
_KEEPS_LENGTH = {"lowerAscii", "upperAscii", "substring", "trim", "url"}
_SCANS_LIST = {"isSorted", "sum", "min", "max", "indexOf", "lastIndexOf"}
# The sizes that the server knows, by path from `device`. A capacity has a size only when it is indexed.
_SIZES: dict[tuple[str, ...], float] = {
    ("device",): 0,
    ("device", "driver"): 63,
    ("device", "attributes", "@values", "@field"): 64,
    ("device", "attributes", "@values", "@values"): 64,
    ("device", "capacity", "@values", "@values"): 0,
    **{
        ("device", field, *steps): size
        for field in ("attributes", "capacity")
        for steps, size in {(): 32, ("@keys",): 63, ("@values",): 32, ("@values", "@keys"): 32}.items()
    },
}


class Estimate(NamedTuple):
    cost: float
    size: float | None = None
    path: tuple[str, ...] = ()
    entry: tuple[float, float] | None = None
    """The sizes of a literal's keys and values."""

    @property
    def most(self) -> float:
        return _ENDLESS if self.size is None else self.size


def too_costly(expr: Expr) -> Expr | None:
    """The innermost part that alone is over the limit, if the expression is."""
    estimator = _Estimator()
    total = estimator.visit(expr, {}).cost
    return estimator.culprit if total > LIMIT else None


def _scan(size: float) -> float:
    return math.ceil(size * 0.1)


def _is_scalar(type_: Type) -> bool:
    return type_[0] in _SCALARS or (type_[0] == "optional" and _is_scalar(type_[1]))


def _widest(a: Estimate, b: Estimate) -> tuple[float, float] | None:
    if a.entry is None or b.entry is None:
        return a.entry or b.entry
    return max(a.entry[0], b.entry[0]), max(a.entry[1], b.entry[1])


class _Estimator:
    def __init__(self) -> None:
        self.culprit: Expr | None = None

    def visit(self, expr: Expr, scope: dict[str, Estimate]) -> Estimate:
        found = self.estimate(expr, scope)
        size = found.size if found.size is not None else _SIZES.get(found.path, 1 if _is_scalar(expr.type) else None)
        if found.cost > LIMIT and self.culprit is None:
            self.culprit = expr
        return Estimate(min(found.cost, _ENDLESS), size and min(size, _ENDLESS), found.path, found.entry)

    def estimate(self, expr: Expr, scope: dict[str, Estimate]) -> Estimate:
        if expr.kind == "const":
            return Estimate(0, len(expr.value) if isinstance(expr.value, str | bytes) else 1)
        if expr.kind == "ident":
            return scope.get(expr.name, Estimate(1, path=(expr.name,)))._replace(cost=1)
        if expr.kind == "loop":
            return self.loop(expr, scope)
        if expr.kind == "bind":
            bound = self.visit(expr.args[0], scope)
            body = self.visit(expr.args[1], {**scope, expr.name: bound})
            return Estimate(10 + bound.cost + body.cost, body.size, (), body.entry)
        args = [self.visit(arg, scope) for arg in expr.args]
        spent = sum(arg.cost for arg in args)
        if expr.kind == "has":
            return Estimate(spent)
        if expr.kind == "select":
            step = expr.name if len(args[0].path) == 1 else "@field"
            return Estimate(spent + (expr.args[0].type[0] not in ("dyn", "any")), path=(*args[0].path, step))
        if expr.kind == "list":
            return Estimate(spent + 10, len(args), (), (1, max((arg.most for arg in args), default=0)))
        if expr.kind == "map":
            keys, values = (max((arg.most for arg in args[first::2]), default=0) for first in (0, 1))
            return Estimate(spent + 30, len(args) // 2, (), (keys, values))
        return self.call(expr, args, spent)

    def loop(self, expr: Expr, scope: dict[str, Estimate]) -> Estimate:
        over, start = self.visit(expr.args[0], scope), self.visit(expr.args[1], scope)
        accumulator, *variables = expr.value
        key_size, value_size = over.entry or (None, None)
        key, value = Estimate(1, key_size, (*over.path, "@keys")), Estimate(1, value_size, (*over.path, "@values"))
        items = [value] if len(variables) == 1 and expr.args[0].type[0] == "list" else [key, value]
        inner = {**scope, accumulator: start, **dict(zip(variables, items, strict=False))}
        condition, step, result = (self.visit(part, inner) for part in expr.args[2:])
        cost = over.cost + start.cost + result.cost + over.most * (condition.cost + step.cost)
        return Estimate(cost, 1) if expr.args[1].kind == "const" else Estimate(cost, over.most, (), step.entry)

    def call(self, expr: Expr, args: list[Estimate], spent: float) -> Estimate:
        if expr.name in ("_&&_", "_||_"):
            return Estimate(spent)
        if expr.name == "_?_:_":
            test, a, b = args
            return Estimate(test.cost + max(a.cost, b.cost), max(a.most, b.most), (), _widest(a, b))
        if expr.name == "dyn":
            return Estimate(spent + 1, args[0].size, (), args[0].entry)
        if expr.name == "_[_]" and expr.args[0].type[0] != "optional":
            return Estimate(spent + 1, args[0].entry[1] if args[0].entry else None, (*args[0].path, "@values"))
        prices = [_price(expr, overload, [arg.most for arg in args]) for overload in expr.overloads] or [(1, None)]
        size = max((size for _, size in prices if size is not None), default=None)
        entry = _widest(*args) if expr.name == "_+_" else None
        return Estimate(spent + max(cost for cost, _ in prices), size, (), entry)


def _price(expr: Expr, overload: Overload, sizes: list[float]) -> tuple[float, float | None]:
    """The cost of one call, and the size of its result where the server works one out."""
    name, takes = expr.name, [parameter[0] for parameter in overload.parameters]
    first, last = (sizes[0], sizes[-1]) if sizes else (0, 0)
    if name == "_==_" and expr.args[0].type == expr.args[1].type and expr.args[0].type[0][0].isupper():
        return 1, None
    if name in ("_==_", "_!=_") or (name in COMPARISONS and takes[0] in ("string", "bytes")):
        return _scan(min(sizes)), None
    if name == "_+_" and takes[0] in ("string", "bytes", "list"):
        return 1 if takes[0] == "list" else _scan(first + last), first + last
    if name == "@in" and takes[1] == "list":
        return last, None
    if name in ("startsWith", "endsWith") or (name in ("containsIP", "containsCIDR") and takes[1] == "string"):
        return _scan(last), None
    if name == "contains":
        return _scan(first) * _scan(last), None
    if name in ("matches", "find", "findAll") and overload.member:
        return _scan(first + 1) * math.ceil(sizes[1] * 0.25), None if name == "matches" else first
    if name in _SCANS_TEXT and takes[0] == "string":
        return _scan(first), None
    if name in _KEEPS_LENGTH or (name, takes) == ("string", ["bytes"]):
        return _scan(first), first
    if (name, takes) == ("bytes", ["string"]) or name == "strings.quote":
        return _scan(first), first * 4 if name == "bytes" else first * 2 + 2
    if name == "replace":
        return _scan(2 * first), first if sizes[2] <= sizes[1] else math.ceil(first / max(sizes[1], 1)) * sizes[2]
    if name == "split":
        limit = expr.args[-1].value if len(sizes) == 3 and expr.args[-1].kind == "const" else None
        return _scan(2 * first), first if limit is None else limit % 2**64
    if name.startswith("sets."):
        return 1 + first * last * (2 if name == "sets.equivalent" else 1), None
    if name == "validate":
        return _scan(last) * 32, None
    receiver = expr.args[0].type if expr.args else ("",)
    if name == "join":  # the server knows the length of no list's items
        size = first * (_ENDLESS if receiver[0] == "list" else sum(sizes[1:]))
        return _scan(size), size
    if name in _SCANS_LIST:
        of_text = receiver[0] == "list" and receiver[1][0] in ("string", "bytes")
        return first * (_ENDLESS if of_text else 1) if receiver[0] == "list" else _scan(first), None
    return 1, None
