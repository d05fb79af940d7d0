"""The cure for the usual slips in a selector."""

import re
from typing import NamedTuple

from dralint.cel.library.core import COMPARISONS
from dralint.cel.tree import CelError, Expr, extent, text_of
from dralint.kube import quantity, semver

_FLAT_KEY = re.compile(
    r"""(attributes|capacity)\[\s*(["'])([^"'/]+)/(\w+)\2\s*\](?:\.(?:string|int|bool|version|value)\b)?"""
)
_MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "==": "==", "!=": "!="}
_OR_EQUAL = re.compile(r"is(Greater|Less)ThanOrEqual(?:To)?")
_BY_TEXT = [
    (r"[‘’“”]", "use straight quotes"),
    (r"\b\d+[KMGT]i?B?\b(?![^'\"]*['\"]\s*\))", "write an amount as a quantity: .compareTo(quantity('16Gi')) >= 0"),
    (r"[=!]==", "CEL compares with == and !="),
    (r"(?<![=!<>])=(?!=)", "compare with =="),
    (r"\b(and|or|not)\b", "CEL writes and, or and not as &&, || and !"),
    (r"has\([^()]*\]\s*\)", "has() takes a field, as in has(device.attributes['domain'].name); or use 'name' in ..."),
]
_BY_CODE = {
    "variable": "the only variable is device; put text in quotes",
    "regex": "Kubernetes uses RE2, which has no lookaround and no back-references",
    "result": "compare it with something",
    "boolean": "compare it with something",
    "cost": "an operand has no known size: test has(x) && x.contains(...) instead of using orValue(), or loop less",
}


class Advice(NamedTuple):
    help: str
    change: tuple[int, int, str] | None = None
    """Start, end and the text to put there."""


def advise(error: CelError, text: str, left_type: str = "") -> Advice:
    """`left_type` is the type that the compared attribute turned out to have, where that is known."""
    at = error.at if isinstance(error.at, Expr) else None
    if error.code != "syntax" and (flat := _FLAT_KEY.search(text)):
        field, mark, domain, name = flat.groups()
        return _replace(flat.span(), f"{field}[{mark}{domain}{mark}].{name}", "the key is the domain alone: ")
    if at is not None and at.kind == "call" and (advice := _for_call(at, text, left_type)):
        return advice
    if error.code == "syntax":
        bare = re.sub(r"""'[^']*'|"[^"]*\"""", "''", text)
        return Advice(next((help for pattern, help in _BY_TEXT if re.search(pattern, bare)), _brackets(bare)))
    if at is not None and re.search(r"device\.(attributes|capacity)\.\w+", text_of(at, text)):
        return Advice("name the domain first, as in device.attributes['gpu.example.com'].model")
    if at is not None and at.kind == "select" and at.name in ("string", "int", "bool", "version", "value"):
        return _replace(extent(at, text), text_of(at.args[0], text), f"drop .{at.name}: ")
    if at is not None and error.code == "variable" and text[: at.offset].endswith("-"):
        return Advice("names of attributes have no '-'; CEL reads it as a subtraction")
    return Advice(_BY_CODE.get(error.code, ""))


def _brackets(text: str) -> str:
    unpaired = [pair for pair in ("()", "[]", "{}") if text.count(pair[0]) != text.count(pair[1])]
    return f"the brackets {unpaired[0]} do not pair up" if unpaired else ""


def _replace(span: tuple[int, int], new: str, why: str = "") -> Advice:
    return Advice(f"{why}write {new}", (*span, new))


def _for_call(call: Expr, text: str, left_type: str) -> Advice | None:
    mark = "'" if "'" in text or '"' not in text else '"'
    if call.name in ("quantity", "semver") and call.args and (literal := call.args[0].string) is not None:
        repaired = _literal(call.name, literal)
        return _replace(extent(call.args[0], text), f"{mark}{repaired}{mark}") if repaired else None
    if len(call.args) != 2:
        return None
    if method := _OR_EQUAL.fullmatch(call.name):
        operator = ">=" if method[1] == "Greater" else "<="
    elif call.name in (*COMPARISONS, "_==_", "_!=_", "compareTo", "isGreaterThan", "isLessThan"):
        operator = call.name.strip("_")
    else:
        return None
    left, right = call.args
    if left.kind == "const" and operator in _MIRRORED:
        left, right, operator = right, left, _MIRRORED[operator]
    make = next(
        (name.lower() for name in (left_type, left.type[0], right.type[0]) if name in ("Quantity", "Semver")), ""
    )
    if not make or left.type[0] in ("map", "string"):
        return None
    operand = text_of(right, text)
    if right.kind == "const":
        repaired = _literal(make, str(right.value))
        if repaired is None:
            return None
        if make == "quantity" and right.string is None:  # 16 is more likely 16Gi than 16 bytes
            return Advice(
                f"a quantity is compared by method, and with its unit: .compareTo(quantity('16Gi')) {operator} 0"
            )
        operand = f"{make}({mark}{repaired}{mark})"
    elif right.type[0].lower() != make and right.type[0] != "any":
        return None
    subject = text_of(left, text)
    new = (
        f"{subject}.compareTo({operand}) {operator} 0" if operator in _MIRRORED else f"{subject}.{operator}({operand})"
    )
    if new == text_of(call, text):
        return None
    return _replace(extent(call, text), new, f"a {'version' if make == 'semver' else make} is compared by method: ")


def _literal(make: str, text: str) -> str | None:
    if make == "quantity":
        return text if quantity.parse(text) is not None else quantity.repair(text)
    return next((each for each in (text, semver.normalise(text)) if semver.parse(each)), None)
