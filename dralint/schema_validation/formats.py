"""The values of JSON Schema's `format` keyword that dralint checks."""

from collections.abc import Callable
from typing import NamedTuple

from dralint.kube import quantity
from dralint.lazy_regex import lazy_regex

_DATE_TIME = lazy_regex(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?(Z|[-+]\d\d:\d\d)")
_CIDR = lazy_regex(r"(?P<address>[^/]+)/(?P<prefix_length>[0-9]{1,3})")
_HARDWARE_ADDRESS = lazy_regex(r"(?i)[0-9a-f]{2}([-:]?)[0-9a-f]{2}(\1[0-9a-f]{2})*|[0-9a-f]{4}(\.[0-9a-f]{4})*")
_HARDWARE_ADDRESS_DIGITS = (12, 16, 40)
"""Those of Ethernet, EUI-64 and InfiniBand."""


class Format(NamedTuple):
    """A rule for how a scalar is written."""

    accepts: Callable[[object], bool]
    """It also accepts a value of the wrong type, since the `type` keyword reports that."""
    description: str


def _accepts_quantity(value: object) -> bool:
    return type(value) not in (str, int, float) or quantity.from_value(value) is not None


def _accepts_int64(value: object) -> bool:
    return type(value) is not int or -(2**63) <= value < 2**63


def _accepts_date_time(value: object) -> bool:
    return type(value) is not str or _DATE_TIME.fullmatch(value) is not None


def _accepts_ip(value: object) -> bool:
    """Like the other network formats, it accepts "", which a driver in Go takes for a field that is not set."""
    return type(value) is not str or not value or _address_bits(value) is not None


def _accepts_cidr(value: object) -> bool:
    if type(value) is not str or not value:
        return True
    match = _CIDR.fullmatch(value)
    if match is None:
        return False
    bits = _address_bits(match["address"])
    return bits is not None and int(match["prefix_length"]) <= bits


def _address_bits(text: str) -> int | None:
    """32 for an IPv4 address, 128 for an IPv6 address without a zone, and None for any other text."""
    from ipaddress import ip_address

    if "%" in text:
        return None
    try:
        return ip_address(text).max_prefixlen
    except ValueError:
        return None


def _accepts_mac(value: object) -> bool:
    if type(value) is not str or not value:
        return True
    digits = sum(character.isalnum() for character in value)
    return digits in _HARDWARE_ADDRESS_DIGITS and _HARDWARE_ADDRESS.fullmatch(value) is not None


FORMATS = {
    "quantity": Format(_accepts_quantity, "a quantity such as 16Gi or 500m"),
    "int64": Format(_accepts_int64, "a number that fits in 64 bits"),
    "date-time": Format(_accepts_date_time, "a time such as 2026-01-31T12:00:00Z"),
    "ip": Format(_accepts_ip, "an IP address such as 10.0.0.1"),
    "cidr": Format(_accepts_cidr, "a CIDR such as 10.0.0.0/24 or 10.0.0.1/32"),
    "mac": Format(_accepts_mac, "a hardware address such as 02:00:00:00:00:01"),
}
