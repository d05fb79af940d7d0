"""Reads the version of a chart or an image, as far as it decides which features there are."""

from typing import NamedTuple

from dralint.lazy_regex import lazy_regex

_ONE_MINOR_VERSION = lazy_regex(r"[~=]?\s*v?(?P<major>\d{1,9})\.(?P<minor>\d{1,9})(?:\.[\w*]+)?(?:[-+_][\w.+-]*)?")


class MinorVersion(NamedTuple):
    """The first two numbers of a version."""

    major: int
    minor: int


def minor_version(text: str) -> MinorVersion | None:
    """None for a placeholder, a branch, or a range that allows several minor versions."""
    match = _ONE_MINOR_VERSION.fullmatch(text.strip())
    return MinorVersion(int(match["major"]), int(match["minor"])) if match else None
