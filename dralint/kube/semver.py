"""Semantic versions, as device attributes carry them."""

import re
from dataclasses import dataclass, field
from functools import lru_cache

_NUMBER = r"0|[1-9][0-9]{0,18}"
_PRE = rf"(?:{_NUMBER}|[0-9]*[A-Za-z-][0-9A-Za-z-]*)"
_VERSION = re.compile(
    rf"({_NUMBER})\.({_NUMBER})\.({_NUMBER})(?:-({_PRE}(?:\.{_PRE})*))?(?:\+[0-9A-Za-z-]+(?:\.[0-9A-Za-z-]+)*)?"
)


@dataclass(frozen=True, order=True)
class Version:
    numbers: tuple[int, ...]
    is_release: bool
    pre_release: tuple[tuple[int, int, str], ...]
    text: str = field(compare=False)

    def __str__(self) -> str:
        return self.text


@lru_cache(maxsize=1024)
def parse(text: str) -> Version | None:
    match = _VERSION.fullmatch(text)
    if not match:
        return None
    parts = match[4].split(".") if match[4] else []
    pre_release = tuple((0, int(part), "") if part.isdigit() else (1, 0, part) for part in parts)
    return Version(tuple(map(int, match.groups()[:3])), not parts, pre_release, text)


def normalise(text: str) -> str:
    """Drop a leading `v` and leading zeros, and fill in a missing minor or patch."""
    parts = [re.sub(r"^0+(?=[0-9])", "", part) for part in text.removeprefix("v").split(".", 2)]
    return ".".join([*parts, "0", "0"][:3])
