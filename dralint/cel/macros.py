"""The macros and qualified names that Kubernetes adds to the parser's own."""

from typing import Any

from dralint.cel.tree import CelError, Expr

_RESULT = "@result"
_NAMESPACES = ("sets", "optional", "strings", "format", "lists", "math", "base64")
_TWO_VARIABLES = {
    "all": (4,),
    "exists": (4,),
    "existsOne": (4,),
    "exists_one": (4,),
    "transformList": (4, 5),
    "transformMap": (4, 5),
    "transformMapEntry": (4, 5),
}


def expand(call: Expr) -> Expr:
    if not call.member:
        return call
    receiver, *args = call.args
    prefix = receiver.name if receiver.kind == "ident" else ""
    if (prefix, call.name, len(args)) == ("cel", "bind", 3):
        return Expr("bind", call.offset, _variable(args[0]), args[1:])
    if len(call.args) in _TWO_VARIABLES.get(call.name, ()):
        return _two_variable_loop(call)
    if (call.name, len(args)) == ("sortBy", 2):
        keys = _loop(call, "transformList", (_variable(args[0]),), args[1:])
        return Expr("call", call.offset, "@sortBy", [receiver, keys])
    if prefix in _NAMESPACES or (prefix, call.name) == ("ip", "isCanonical"):
        return Expr("call", call.offset, f"{prefix}.{call.name}", args)
    return call


def _variable(expr: Expr) -> str:
    if expr.kind != "ident":
        raise CelError("a variable name is needed here", expr)
    return expr.name


def _two_variable_loop(call: Expr) -> Expr:
    variables = _variable(call.args[1]), _variable(call.args[2])
    if variables[0] == variables[1]:
        raise CelError("the two variables need different names", call.args[2])
    return _loop(call, call.name, variables, call.args[3:])


def _loop(call: Expr, macro: str, variables: tuple[str, ...], body: list[Expr]) -> Expr:
    def const(value: Any) -> Expr:
        return Expr("const", call.offset, value=value)

    def apply(name: str, *args: Expr) -> Expr:
        return Expr("call", call.offset, name, list(args))

    def name(variable: str = _RESULT) -> Expr:
        return Expr("ident", call.offset, variable)

    condition, result = const(True), name()
    if macro == "all":
        start, condition, step = const(True), apply("@not_strictly_false", name()), apply("_&&_", name(), body[0])
    elif macro == "exists":
        start, step = const(False), apply("_||_", name(), body[0])
        condition = apply("@not_strictly_false", apply("!_", name()))
    elif macro.startswith("exists"):
        start, result = const(0), apply("_==_", name(), const(1))
        step = apply("_?_:_", body[0], apply("_+_", name(), const(1)), name())
    else:
        start = Expr("list" if macro == "transformList" else "map", call.offset, value=set())
        if macro == "transformList":
            step = apply("_+_", name(), Expr("list", call.offset, args=body[-1:], value=set()))
        else:
            step = apply("@insert", name(), *([name(variables[0])] if macro == "transformMap" else []), body[-1])
        if len(body) == 2:
            step = apply("_?_:_", body[0], step, name())
    return Expr("loop", call.offset, macro, [call.args[0], start, condition, step, result], (_RESULT, *variables))
