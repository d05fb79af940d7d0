"""Parses with the CEL project's library, and decodes the tree that it hands over as a protobuf message."""

import re
import struct
from functools import cache
from importlib import import_module
from typing import Any

from dralint.cel import macros
from dralint.cel.tree import TOKEN, CelError, Expr, Undecided
from dralint.cel.values import UInt

_ERROR = re.compile(r"<input>:(-?\d+):(-?\d+): (.*)")
_KUBERNETES_NESTING = 250
Message = dict[int, list[Any]]


@cache
def _environment() -> Any:
    try:
        library, optionals = import_module("cel_expr_python.cel"), import_module("cel_expr_python.ext.ext_optional")
    except ImportError:
        return None
    return library.NewEnv(extensions=[optionals.ExtOptional()])


def parse(text: str) -> Expr:
    environment = _environment()
    if environment is None:
        raise Undecided("the package cel-expr-python is not installed")
    if "`" in text and (quoted := [token for token in TOKEN.finditer(text) if token.group() == "`"]):
        raise CelError("field names in backticks are not supported", quoted[0].start(), "syntax")
    try:
        compiled = environment.compile(text.encode("utf-8", "replace").decode(), disable_check=True)
    except RuntimeError as error:
        raise _reword(str(error), text) from None
    parsed = _fields(_fields(compiled.serialize())[2][0])
    positions = (_fields(entry) for entry in _fields(parsed[3][0]).get(4, ()))
    return _decode(parsed[2][0], {entry[1][0]: entry.get(2, [0])[0] for entry in positions})


def _reword(message: str, text: str) -> Exception:
    if "recursion" in message.partition("\n")[0].lower():
        depth = deepest = 0
        for token in TOKEN.findall(text):
            depth += (token in "([{") - (token in ")]}")
            deepest = max(deepest, depth)
        if deepest > _KUBERNETES_NESTING:
            return CelError(f"brackets are nested more than {_KUBERNETES_NESTING} deep")
        return Undecided("it is nested more deeply than dralint's parser allows")
    match = _ERROR.search(message)
    if not match:
        return Undecided(message.partition("\n")[0])
    offset = sum(len(line) + 1 for line in text.split("\n")[: max(int(match[1]) - 1, 0)]) + max(int(match[2]) - 1, 0)
    detail = match[3].removeprefix("Syntax error: ")
    detail = re.sub(r"mismatched input '?<EOF>'?", "the expression ends here,", detail)
    return CelError(detail.replace("mismatched input", "unexpected"), offset, "syntax")


def _fields(data: bytes) -> Message:
    """A protobuf message's fields by number: integers, or bytes for everything else."""
    found: Message = {}
    at = 0
    while at < len(data):
        tag, at = _varint(data, at)
        value: Any
        if tag & 7 == 0:
            value, at = _varint(data, at)
        else:
            length, at = _varint(data, at) if tag & 7 == 2 else (8, at)
            value, at = data[at : at + length], at + length
        found.setdefault(tag >> 3, []).append(value)
    return found


def _varint(data: bytes, at: int) -> tuple[int, int]:
    number = shift = 0
    while data[at] & 128:
        number |= (data[at] & 127) << shift
        at, shift = at + 1, shift + 7
    return number | data[at] << shift, at + 1


def _constant(fields: Message) -> Any:
    number, (raw,) = next(iter(fields.items()))
    if number == 5:
        return struct.unpack("<d", raw)[0]
    if number == 3:
        return raw - 2**64 if raw >= 2**63 else raw
    return None if number == 1 else {2: bool, 4: UInt, 6: bytes.decode, 7: bytes}[number](raw)  # type: ignore[operator]


def _decode(data: bytes, offsets: dict[int, int]) -> Expr:
    """The field numbers are those of cel.expr.Expr."""
    outer = _fields(data)
    offset = offsets.get(outer.pop(2, [0])[0], 0)
    number, (body,) = next(iter(outer.items()))
    fields = _fields(body)

    def name(field: int) -> str:
        return str(fields.get(field, [b""])[0].decode())

    def children(*wanted: int, of: Message = fields) -> list[Expr]:
        return [_decode(child, offsets) for field in wanted for child in of.get(field, ())]

    if number == 3:
        return Expr("const", offset, value=_constant(fields))
    if number == 4:
        return Expr("ident", offset, name(1).lstrip("."))
    if number == 5:
        return Expr("has" if 3 in fields else "select", offset, name(2), children(1))
    if number == 6:
        call = Expr("call", offset, name(2), children(1, 3))
        call.member = 1 in fields
        return macros.expand(call)
    if number == 7:
        return Expr("list", offset, args=children(1), value=set(b"".join(fields.get(2, ()))))
    if number == 8:
        if name(1):
            raise CelError(f"there is no type {name(1)}", offset)
        entries = [_fields(entry) for entry in fields.get(2, ())]
        optional = {index for index, entry in enumerate(entries) if 5 in entry}
        return Expr("map", offset, args=[e for entry in entries for e in children(3, 4, of=entry)], value=optional)
    if name(1) == "#unused":
        return Expr("bind", offset, name(3), children(4, 7))
    return Expr("loop", offset, args=children(2, 4, 5, 6, 7), value=(name(3), name(1)))
