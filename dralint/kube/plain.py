"""Reads plain JSON data that may have any shape, without failing on it."""

from typing import Any

Json = dict[str, Any]


def mapping(value: Any) -> Json:
    return value if type(value) is dict else {}


def sequence(value: Any) -> list[Any]:
    return value if type(value) is list else []


def mappings(value: Any) -> list[Json]:
    return [item for item in value if type(item) is dict] if type(value) is list else []


def string(value: Any) -> str:
    return value if type(value) is str else ""


def dig(value: Any, *keys: str) -> Any:
    for key in keys:
        value = value.get(key) if type(value) is dict else None
    return value
