"""URLs, IP addresses and CIDR ranges."""

import ipaddress
import re
from functools import partial
from typing import Any
from urllib.parse import parse_qs, quote, urlsplit

from dralint.cel.library.kubernetes import succeeds
from dralint.cel.registry import define
from dralint.cel.values import Opaque


def _url(text: str) -> Opaque:
    parts = urlsplit(text)
    if not (parts.scheme or text.startswith("/")) or " " in parts.netloc:
        raise ValueError(f'"{text}" is neither an absolute URL nor an absolute path')
    return Opaque("URL", parts)


def _host(url: Opaque) -> str:
    return str(url.value.netloc.rpartition("@")[2])


def _ip(text: str) -> Opaque:
    address = ipaddress.ip_address(text)
    if "%" in text or getattr(address, "ipv4_mapped", None):
        raise ValueError(f'"{text}" has a zone or is an IPv4-mapped address')
    return Opaque("IP", address)


def _cidr(text: str) -> Opaque:
    address, _, length = text.partition("/")
    if not re.fullmatch(r"0|[1-9][0-9]*", length):
        raise ValueError(f'"{text}" has no prefix length')
    _ip(address)
    return Opaque("CIDR", ipaddress.ip_interface(text))


def _contains_ip(cidr: Opaque, ip: Any) -> bool:
    return (_ip(ip) if type(ip) is str else ip).value in cidr.value.network


def _contains_cidr(cidr: Opaque, other: Any) -> bool:
    outer, inner = cidr.value.network, (_cidr(other) if type(other) is str else other).value.network
    return bool(outer.version == inner.version and inner.subnet_of(outer))


def _is_link_local_multicast(ip: Opaque) -> bool:
    packed = ip.value.packed
    return bool(packed[:3] == b"\xe0\0\0" if len(packed) == 4 else packed[0] == 255 and packed[1] & 15 == 2)


def _is_global_unicast(ip: Opaque) -> bool:
    address = ip.value
    special = address.is_unspecified or address.is_loopback or address.is_multicast or address.is_link_local
    return not special and address.packed != b"\xff" * 4


define("url", "string -> URL", _url)
define("isURL", "string -> bool", partial(succeeds, _url))
define("getScheme", ".URL -> string", lambda url: url.value.scheme)
define("getHost", ".URL -> string", _host)
define("getHostname", ".URL -> string", lambda url: re.sub(r":[0-9]*$", "", _host(url)).strip("[]"))
define("getPort", ".URL -> string", lambda url: "".join(re.findall(r":([0-9]+)$", _host(url))))
define("getEscapedPath", ".URL -> string", lambda url: quote(url.value.path, safe="/%$&+,:;=@!'()*"))
define("getQuery", ".URL -> map(string, list(string))", lambda url: parse_qs(url.value.query, keep_blank_values=True))

define("ip", "string -> IP", _ip)
define("isIP", "string -> bool", partial(succeeds, _ip))
define("ip.isCanonical", "string -> bool", lambda text: str(_ip(text).value) == text)
define("string", "IP -> string; CIDR -> string", lambda each: str(each.value))
define("family", ".IP -> int", lambda ip: ip.value.version)
define("isUnspecified", ".IP -> bool", lambda ip: ip.value.is_unspecified)
define("isLoopback", ".IP -> bool", lambda ip: ip.value.is_loopback)
define("isLinkLocalUnicast", ".IP -> bool", lambda ip: ip.value.is_link_local)
define("isLinkLocalMulticast", ".IP -> bool", _is_link_local_multicast)
define("isGlobalUnicast", ".IP -> bool", _is_global_unicast)

define("cidr", "string -> CIDR", _cidr)
define("isCIDR", "string -> bool", partial(succeeds, _cidr))
define("containsIP", ".CIDR, IP -> bool; .CIDR, string -> bool", _contains_ip)
define("containsCIDR", ".CIDR, CIDR -> bool; .CIDR, string -> bool", _contains_cidr)
define("ip", ".CIDR -> IP", lambda cidr: Opaque("IP", cidr.value.ip))
define("masked", ".CIDR -> CIDR", lambda cidr: _cidr(str(cidr.value.network)))
define("prefixLength", ".CIDR -> int", lambda cidr: cidr.value.network.prefixlen)
