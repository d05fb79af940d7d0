"""Frozen dataclasses for the objects that a run makes by the thousand."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, TypeVar

if TYPE_CHECKING:
    from typing_extensions import dataclass_transform
else:

    def dataclass_transform(**_defaults):
        """Python 3.10 lacks it, and only the type checker reads it."""
        return lambda decorator: decorator


T = TypeVar("T")


@dataclass_transform(frozen_default=True, eq_default=False)
def record(*, slots: bool = False, kw_only: bool = False) -> Callable[[type[T]], type[T]]:
    """Like `dataclass(frozen=True, eq=False)`, but it is the type checker that refuses a change.

    A class that Python itself keeps frozen takes five times as long to make an object.
    """
    return dataclass(eq=False, slots=slots, kw_only=kw_only)
