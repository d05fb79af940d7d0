"""Evaluates a checked tree."""

from functools import cache
from typing import Any

import dralint.cel.library  # noqa: F401  (declares the functions)
from dralint import limits
from dralint.cel import registry
from dralint.cel.registry import Overload
from dralint.cel.tree import CelError, Expr
from dralint.cel.values import NONE, NUMBERS, Domains, Opaque, Optional, Quantity, no_overload, show, type_name
from dralint.kube.semver import Version

TYPE_NAMES = {
    **{name: name for name in ("bool", "int", "uint", "double", "string", "bytes", "list", "map", "type")},
    "null_type": "null",
    "optional_type": "optional",
}
Scope = dict[str, Any]


class _TooMuchWork(Exception):
    """Not a CelError, so that `||` cannot absorb it."""


def evaluate(expr: Expr, variables: Scope) -> Any:
    try:
        return _Run().value(expr, variables)
    except _TooMuchWork:
        raise CelError(f"evaluation takes more than {limits.CEL_STEPS:,} steps", expr) from None


@cache
def _overload(name: str, member: bool, types: tuple[str, ...]) -> Overload | None:
    for overload in registry.overloads(name):
        wanted = [parameter[0] for parameter in overload.parameters]
        same_form = overload.member == member and len(wanted) == len(types)
        if same_form and all(want in ("$", "dyn", have) for want, have in zip(wanted, types, strict=True)):
            return overload
    return None


def _find(container: Any, key: Any, expr: Expr) -> Optional:
    if isinstance(container, dict):
        if type(key) in (list, dict, Domains):
            raise CelError(f"a {type_name(key)} cannot be a key", expr)
        if key in container:
            return Optional(True, container[key])
        return Optional(True, {}) if type(container) is Domains else NONE
    if type(container) is list and type(key) in NUMBERS:
        return Optional(True, container[int(key)]) if 0 <= key < len(container) and key == int(key) else NONE
    return NONE


class _Run:
    def __init__(self) -> None:
        self.steps = 0

    def spend(self, steps: int) -> None:
        self.steps += steps
        if self.steps > limits.CEL_STEPS:
            raise _TooMuchWork

    def value(self, expr: Expr, scope: Scope) -> Any:
        kind = expr.kind
        if kind == "const":
            return expr.value
        self.spend(1)
        if kind == "ident":
            found = scope[expr.name] if expr.name in scope else Opaque("type", TYPE_NAMES[expr.name])
            if type(found) is CelError:
                raise found
            return found
        return getattr(self, f"on_{kind}")(expr, scope)

    def attempt(self, expr: Expr, scope: Scope) -> Any:
        """The value, or the error in its place."""
        try:
            return self.value(expr, scope)
        except CelError as error:
            return error

    def lookup(self, container: Any, key: Any, expr: Expr, optional: bool = False) -> Any:
        if type(container) is Optional:
            return self.lookup(container.value, key, expr, True) if container.present else NONE
        found = _find(container, key, expr)
        if optional or found.present:
            return found if optional else found.value
        if type(container) is list:
            raise CelError(f"index {show(key)} is outside a list of {len(container)}", expr)
        raise CelError(f"no such key: {key}", expr, "key")

    def on_select(self, expr: Expr, scope: Scope) -> Any:
        return self.lookup(self.value(expr.args[0], scope), expr.name, expr)

    def on_has(self, expr: Expr, scope: Scope) -> Any:
        return self.lookup(self.value(expr.args[0], scope), expr.name, expr, optional=True).present

    def entries(self, items: list[Expr], optional: set[int], scope: Scope) -> list[Optional]:
        values = [self.value(item, scope) for item in items]
        return [v if n in optional and type(v) is Optional else Optional(True, v) for n, v in enumerate(values)]

    def on_list(self, expr: Expr, scope: Scope) -> Any:
        return [entry.value for entry in self.entries(expr.args, expr.value, scope) if entry.present]

    def on_map(self, expr: Expr, scope: Scope) -> Any:
        keys = [self.value(key, scope) for key in expr.args[::2]]
        pairs = zip(keys, self.entries(expr.args[1::2], expr.value, scope), strict=True)
        try:
            return {key: entry.value for key, entry in pairs if entry.present}
        except TypeError:
            raise CelError("a list or a map cannot be a key", expr) from None

    def on_bind(self, expr: Expr, scope: Scope) -> Any:
        return self.value(expr.args[1], {**scope, expr.name: self.attempt(expr.args[0], scope)})

    def on_loop(self, expr: Expr, scope: Scope) -> Any:
        over, start, condition, step, result = expr.args
        accumulator, *variables = expr.value
        items = self.value(over, scope)
        if not isinstance(items, list | dict):
            raise CelError(f"cannot loop over a {type_name(items)}", over)
        pairs = items.items() if isinstance(items, dict) else enumerate(items)
        inner = {**scope, accumulator: self.value(start, scope)}
        for values in pairs if len(variables) == 2 else zip(items):
            inner.update(zip(variables, values, strict=True))
            if self.attempt(condition, inner) is False:
                break
            inner[accumulator] = self.attempt(step, inner)
        return self.value(result, {**scope, accumulator: inner[accumulator]})

    def logic(self, expr: Expr, scope: Scope) -> bool:
        """Either side can decide the result, even if the other fails."""
        decisive, failure = expr.name == "_||_", None
        for side in expr.args:
            value = self.attempt(side, scope)
            if value is decisive:
                return expr.name == "_||_"
            if failure is None and type(value) is not bool:
                failure = value if type(value) is CelError else not_boolean(value, side)
        if failure:
            raise failure
        return not decisive

    def on_call(self, expr: Expr, scope: Scope) -> Any:
        name, args = expr.name, expr.args
        if name in ("_&&_", "_||_"):
            return self.logic(expr, scope)
        if name == "@not_strictly_false":
            return self.attempt(args[0], scope) is not False
        if name == "@in" and args[1].kind == "list" and not args[1].args:
            return False  # Kubernetes does not even look at the left side
        first = [self.value(args[0], scope)] if args else []
        if name == "_?_:_":
            if type(first[0]) is not bool:
                raise not_boolean(first[0], args[0])
            return self.value(args[1 if first[0] else 2], scope)
        if name in ("or", "orValue"):
            if type(first[0]) is not Optional:
                raise CelError(f"{name} needs an optional, not a {type_name(first[0])}", expr, "overload")
            return (first[0] if name == "or" else first[0].value) if first[0].present else self.value(args[1], scope)
        values = first + [self.value(arg, scope) for arg in args[1:]]
        if name in ("_[_]", "_[?_]", "_?._"):
            return self.lookup(values[0], values[1], expr, optional=name != "_[_]")
        if name == "_==_" and args[1].is_call("add", "sub") and type(values[0]) is Quantity:
            raise CelError("Kubernetes cannot take the result of add or sub on the right of ==", expr, "overload")
        return self.apply(expr, values)

    def apply(self, expr: Expr, values: list[Any]) -> Any:
        try:
            overload = _overload(expr.name, expr.member, tuple(map(type_name, values)))
            if overload is None or (expr.name == "@in" and _version_in_literals(values[0], expr.args[1])):
                raise no_overload(expr.name, values)
            sizes = [len(value) for value in values if type(value) in (list, str, bytes)]
            pairs = sizes[0] * sizes[-1] if expr.name.startswith(("sets.", "distinct")) else 0
            self.spend(sum(sizes) // 10 + pairs)
            return overload.run(*values)
        except CelError as error:
            raise CelError(error.message, expr, error.code) from None
        except ZeroDivisionError:
            raise CelError("division by zero", expr) from None
        except (ValueError, OverflowError, TypeError, AttributeError) as error:  # the last two: a list's items
            raise CelError(str(error), expr, "value") from None


def _version_in_literals(value: Any, items: Expr) -> bool:
    """Kubernetes turns a list of literals into a hash set, in which looking up a version fails."""
    return type(value) is Version and items.kind == "list" and {item.kind for item in items.args} == {"const"}


def not_boolean(value: Any, expr: Expr) -> CelError:
    return CelError(f"this is a {type_name(value)}, where true or false is needed", expr, "boolean")
