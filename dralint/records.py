"""Frozen dataclasses for the objects that a run makes by the thousand."""

from dataclasses import MISSING, dataclass, fields
from typing import TYPE_CHECKING, Any, TypeVar

if TYPE_CHECKING:
    from typing_extensions import dataclass_transform
else:

    def dataclass_transform(**_defaults):
        """Python 3.10 lacks it, and only the type checker reads it."""
        return lambda decorator: decorator


T = TypeVar("T")


@dataclass_transform(frozen_default=True, eq_default=False, kw_only_default=True)
def record(cls: type[T]) -> type[T]:
    """Like `dataclass(frozen=True, eq=False, kw_only=True)`, without `default_factory` and `__post_init__`.

    Its constructor sets all fields at once, which is several times quicker than that of a frozen dataclass.
    """
    frozen: Any = dataclass(frozen=True, eq=False, kw_only=True, init=False)(cls)
    names = {field.name for field in fields(frozen)}
    defaults = {field.name: field.default for field in fields(frozen) if field.default is not MISSING}

    def set_fields(self: T, **given: object) -> None:
        values = defaults | given
        if values.keys() != names:
            raise TypeError(f"{cls.__name__} got unknown fields or lacks some: {sorted(values.keys() ^ names)}")
        object.__setattr__(self, "__dict__", values)

    frozen.__init__ = set_fields
    return cls
