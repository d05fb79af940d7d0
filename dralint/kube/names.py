"""Name formats. Each function returns what is wrong with a name, or None."""

import re
from collections.abc import Callable

Format = Callable[[str], str | None]

_LABEL = r"[a-z0-9](?:[-a-z0-9]*[a-z0-9])?"
_IS_LABEL = re.compile(_LABEL)
_IS_SUBDOMAIN = re.compile(rf"{_LABEL}(?:\.{_LABEL})*")
_IS_KEY_PART = re.compile(r"[A-Za-z0-9](?:[-A-Za-z0-9_.]*[A-Za-z0-9])?")
_IS_IDENTIFIER = re.compile(r"[A-Za-z_][A-Za-z0-9_]*")
_ENDS = "and begin and end with a letter or digit"


def _judge(name: str, most: int, pattern: re.Pattern[str], rule: str) -> str | None:
    if not name:
        return "must not be empty"
    if len(name) > most:
        return f"must be at most {most} characters"
    return None if pattern.fullmatch(name) else rule


def label(name: str) -> str | None:
    return _judge(name, 63, _IS_LABEL, f"must be lower-case letters, digits and '-', {_ENDS}")


def subdomain(name: str, most: int = 253) -> str | None:
    return _judge(name, most, _IS_SUBDOMAIN, f"must be lower-case letters, digits, '-' and '.', {_ENDS}")


def driver(name: str) -> str | None:
    return subdomain(name.lower(), 63)


def pool(name: str) -> str | None:
    if len(name) > 253:
        return "must be at most 253 characters"
    return next(filter(None, map(subdomain, name.split("/"))), None)


def label_value(value: str) -> str | None:
    return _judge(value, 63, _IS_KEY_PART, f"must be letters, digits, '-', '_' and '.', {_ENDS}") if value else None


def label_key(key: str) -> str | None:
    prefix, slash, name = key.rpartition("/")
    if slash and (wrong := subdomain(prefix)):
        return f"has a prefix that {wrong}"
    return label_value(name) if name else "must not be empty"


def attribute(name: str, second_slash_passes: bool = True) -> str | None:
    """An attribute or capacity name, with or without a domain."""
    *domains, identifier = name.split("/")
    if len(domains) > 1:
        return None if second_slash_passes else "must hold at most one '/'"
    if domains and (wrong := driver(domains[0])):
        return f"has a domain that {wrong}"
    return _judge(identifier, 32, _IS_IDENTIFIER, "must end in a name of letters, digits and '_' only")


def full_attribute(name: str) -> str | None:
    return attribute(name) or (None if "/" in name else f"must include a domain, as in gpu.example.com/{name}")


def extended_resource(name: str) -> str | None:
    if "/" not in name or "kubernetes.io/" in name or name.startswith("requests."):
        return "must have a domain outside kubernetes.io, as in example.com/gpu"
    return label_key(f"requests.{name}")
