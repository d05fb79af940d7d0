"""Kubernetes quantities, such as 500m and 16Gi, as exact numbers."""

import math
import re
from fractions import Fraction
from functools import lru_cache

Amount = int | Fraction

_BINARY = {"Ki": 2**10, "Mi": 2**20, "Gi": 2**30, "Ti": 2**40, "Pi": 2**50, "Ei": 2**60}
_DECIMAL = {"n": -9, "u": -6, "m": -3, "": 0, "k": 3, "M": 6, "G": 9, "T": 12, "P": 15, "E": 18}
_QUANTITY = re.compile(
    r"([-+]?)([0-9]{0,200})(?:\.([0-9]{0,200}))?(?:([KMGTPE]i)|([numkMGTPE]?)|[eE]([-+]?[0-9]{1,3}))"
)
_NANO = 10**9


@lru_cache(maxsize=4096)
def parse(text: str) -> Amount | None:
    match = _QUANTITY.fullmatch(text)
    if not match or not text:
        return None
    sign, whole, fraction, binary, decimal, exponent = match.groups()
    number = Fraction(int(whole + (fraction or "") or "0"), 10 ** len(fraction or ""))
    number *= _BINARY[binary] if binary else Fraction(10) ** (int(exponent) if exponent else _DECIMAL[decimal])
    number = Fraction(math.ceil(number * _NANO), _NANO) * (-1 if sign == "-" else 1)
    return number.numerator if number.denominator == 1 else number


def of(value: object) -> Amount | None:
    """The amount of a manifest's value, which may be a string or a number."""
    if type(value) is int:
        return value
    return parse(str(value).strip()) if type(value) in (str, float) else None


def show(amount: Amount) -> str:
    if amount != int(amount):
        return f"{math.ceil(amount * 1000)}m"
    for suffix, size in reversed(_BINARY.items()):
        if amount and amount % size == 0:
            return f"{amount // size}{suffix}"
    for suffix in "EPTGM":
        if amount and amount % 10 ** _DECIMAL[suffix] == 0:
            return f"{amount // 10 ** _DECIMAL[suffix]}{suffix}"
    return str(amount)


def repair(text: str) -> str | None:
    """The quantity that `80GB` or `16 GiB` was meant to be."""
    match = re.fullmatch(r"\s*([0-9.]+)\s*([kmgtp])i?b?\s*", text, re.I)
    repaired = f"{match[1]}{match[2].upper()}i" if match else ""
    return repaired if parse(repaired) is not None else None
