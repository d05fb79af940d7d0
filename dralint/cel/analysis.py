"""What can be read off a selector without running it: its clauses, its driver, and the attributes that it uses."""

from collections.abc import Iterator
from typing import NamedTuple

from dralint.cel.tree import Expr

Path = tuple[str, ...]
_INDEXING = ("_[_]", "_[?_]", "_?._")


class Access(NamedTuple):
    """A use of `device` down to a name: `device.attributes["d"].x` has the path `attributes, d, x`."""

    path: Path
    expr: Expr
    parent: Expr | None
    tests: bool
    """It asks whether the name is there, so it cannot fail."""


def accesses(root: Expr) -> list[Access]:
    """A path shorter than three steps means that a whole map is used, or one field such as `driver`."""
    found: list[Access] = []

    def follow(expr: Expr, bound: dict[str, Path | None]) -> tuple[Path, bool] | None:
        if expr.kind == "ident":
            path = bound.get(expr.name)
            return None if path is None else (path, False)
        if expr.kind in ("select", "has"):
            of, step = expr.args[0], expr.name
        elif expr.is_call(*_INDEXING) and expr.args[1].string is not None:
            of, step = expr.args[0], expr.args[1].value
        elif expr.is_call("@in") and expr.args[0].string is not None:
            of, step = expr.args[1], expr.args[0].value
        else:
            return None
        inner = follow(of, bound)
        if inner is None or len(inner[0]) >= 3:
            return None
        return (*inner[0], step), inner[1] or expr.kind == "has" or expr.is_call("@in", *_INDEXING[1:])

    def visit(expr: Expr, parent: Expr | None, bound: dict[str, Path | None]) -> None:
        if reached := follow(expr, bound):
            found.append(Access(reached[0], expr, parent, reached[1]))
        elif expr.kind == "bind":
            alias = follow(expr.args[0], bound)
            if alias is None or alias[1]:
                visit(expr.args[0], expr, bound)
            visit(expr.args[1], expr, {**bound, expr.name: alias[0] if alias and not alias[1] else None})
        else:
            inner = {**bound, **dict.fromkeys(expr.value)} if expr.kind == "loop" else bound
            for number, arg in enumerate(expr.args):
                visit(arg, expr, inner if number else bound)

    visit(root, None, {"device": ()})
    return found


def clauses(expr: Expr) -> Iterator[tuple[Expr, Expr]]:
    """The parts joined by `&&`: each as written, and inside the bindings that it needs to run."""
    if expr.is_call("_&&_"):
        for arg in expr.args:
            yield from clauses(arg)
    elif expr.kind == "bind":
        for written, runnable in clauses(expr.args[1]):
            yield written, Expr("bind", expr.offset, expr.name, [expr.args[0], runnable])
    else:
        yield expr, expr


def required_driver(root: Expr) -> str | None:
    """The driver that `device.driver == "x"` insists on."""
    required = [written for written, _ in clauses(root)]
    for access in accesses(root):
        if access.path == ("driver",) and access.parent in required and access.parent and access.parent.is_call("_==_"):
            return next((arg.string for arg in access.parent.args if arg.string), None)
    return None


def decisive(expr: Expr, faulty: set[Expr]) -> Expr | None:
    """One of the `faulty` nodes that no alternative makes up for."""
    if expr in faulty:
        return expr
    below = [decisive(arg, faulty) for arg in (expr.args[:1] if expr.is_call("_?_:_") else expr.args)]
    if expr.kind == "loop":  # its step is `result || test`, in which only the test can succeed
        return below[0] or next((node for node in expr.args[3].walk() if node in faulty), None)
    return None if expr.is_call("_||_") and not all(below) else next(filter(None, below), None)
