"""Quantities, versions and named formats."""

import re
from collections.abc import Callable
from functools import partial
from typing import Any

from dralint.cel.library.core import signed
from dralint.cel.registry import define
from dralint.cel.tree import Undecided
from dralint.cel.values import NONE, Opaque, Optional, Quantity
from dralint.kube import names, quantity, semver


def _quantity(text: str) -> Quantity:
    amount = quantity.parse(text)
    if amount is None:
        raise ValueError(f'"{text}" is not a quantity')
    return Quantity(amount)


def _semver(text: str, lenient: bool = False) -> semver.Version:
    version = semver.parse(semver.normalise(text) if lenient else text)
    if version is None:
        raise ValueError(f'"{text}" is not a version of the form 1.2.3')
    return version


def succeeds(convert: Callable[..., Any], *args: Any) -> bool:
    try:
        convert(*args)
    except ValueError:
        return False
    return True


def _as_integer(value: Quantity) -> int:
    if value.amount != int(value.amount):
        raise ValueError(f"{value} is not a whole number")
    return signed(int(value.amount))


def _amount(value: Quantity | int) -> quantity.Amount:
    return value.amount if isinstance(value, Quantity) else value


def _dns1035(name: str) -> str | None:
    return names.label(name) or (None if name[0].isalpha() else "must begin with a letter")


def _as_prefix(judge: names.Format) -> names.Format:
    return lambda name: judge(re.sub(r"(?<=.)-$", "a", name))


_NAMES: dict[str, names.Format] = {
    "dns1123Label": names.label,
    "dns1123Subdomain": names.subdomain,
    "dns1035Label": _dns1035,
}
_FORMATS: dict[str, names.Format | None] = {
    **_NAMES,
    **{f"{name}Prefix": _as_prefix(judge) for name, judge in _NAMES.items()},
    "qualifiedName": names.label_key,
    "labelValue": names.label_value,
    "uuid": lambda text: None if re.fullmatch(r"(?i)[\da-f]{8}(-?[\da-f]{4}){3}-?[\da-f]{12}", text) else "is no UUID",
    **dict.fromkeys(["uri", "byte", "date", "datetime"]),
}


def _validate(named: Opaque, text: str) -> Optional:
    judge = _FORMATS[named.value]
    if judge is None:
        raise Undecided(f"dralint does not evaluate the format {named.value}")
    wrong = judge(text)
    return Optional(True, [wrong]) if wrong else NONE


define("quantity", "string -> Quantity", _quantity)
define("isQuantity", "string -> bool", partial(succeeds, _quantity))
define("sign", "Quantity -> int", lambda value: (value.amount > 0) - (value.amount < 0))
define("isInteger", ".Quantity -> bool", partial(succeeds, _as_integer))
define("asInteger", ".Quantity -> int", _as_integer)
define("asApproximateFloat", ".Quantity -> double", lambda value: float(value.amount))
define(
    "add", ".Quantity, Quantity -> Quantity; .Quantity, int -> Quantity", lambda a, b: Quantity(a.amount + _amount(b))
)
define(
    "sub", ".Quantity, Quantity -> Quantity; .Quantity, int -> Quantity", lambda a, b: Quantity(a.amount - _amount(b))
)

define("semver", "string -> Semver", _semver)
define("isSemver", "string -> bool", partial(succeeds, _semver))
define("semver", "string, bool -> Semver", _semver, since=34)
define("isSemver", "string, bool -> bool", partial(succeeds, _semver), since=34)
define("major", ".Semver -> int", lambda version: version.numbers[0])
define("minor", ".Semver -> int", lambda version: version.numbers[1])
define("patch", ".Semver -> int", lambda version: version.numbers[2])

define("compareTo", ".Quantity, Quantity -> int; .Semver, Semver -> int", lambda a, b: (a > b) - (a < b))
define("isGreaterThan", ".Quantity, Quantity -> bool; .Semver, Semver -> bool", lambda a, b: a > b)
define("isLessThan", ".Quantity, Quantity -> bool; .Semver, Semver -> bool", lambda a, b: a < b)

define(
    "format.named",
    "string -> optional(Format)",
    lambda n: Optional(True, Opaque("Format", n)) if n in _FORMATS else NONE,
)
define("validate", ".Format, string -> optional(list(string))", _validate)
for _name in _FORMATS:
    define(f"format.{_name}", "-> Format", partial(Opaque, "Format", _name))
