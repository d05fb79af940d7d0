"""Frozen dataclasses for the objects that a run makes by the thousand."""

from collections.abc import Callable
from dataclasses import MISSING, FrozenInstanceError, dataclass, fields
from typing import TYPE_CHECKING, Any, Generic, TypeVar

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
    And no method has to be compiled when its module loads.
    """
    frozen: Any = dataclass(init=False, repr=False, eq=False, kw_only=True)(cls)
    names = {field.name for field in fields(frozen)}
    defaults = {field.name: field.default for field in fields(frozen) if field.default is not MISSING}

    def set_fields(self: T, **given: object) -> None:
        values = defaults | given
        if values.keys() != names:
            raise TypeError(f"{cls.__name__} got unknown fields or lacks some: {sorted(values.keys() ^ names)}")
        object.__setattr__(self, "__dict__", values)

    frozen.__init__ = set_fields
    frozen.__setattr__ = frozen.__delattr__ = _refuse_change
    frozen.__repr__ = _describe
    return cls


class derived(Generic[T]):
    """Like `cached_property`, without the lock that makes it slow before Python 3.12."""

    def __init__(self, compute: Callable[[Any], T]) -> None:
        self._compute = compute
        self._name = compute.__name__

    def __get__(self, record: object, _owner: type) -> T:
        if record is None:  # It is looked up on the class, as by `help`.
            return self  # type: ignore[return-value]
        value = vars(record)[self._name] = self._compute(record)
        return value


def _refuse_change(_record: object, name: str, *_value: object) -> None:
    raise FrozenInstanceError(f"cannot change the field {name!r}")


def _describe(record: Any) -> str:
    values = ", ".join(f"{field.name}={getattr(record, field.name)!r}" for field in fields(record))
    return f"{type(record).__name__}({values})"
