"""Durations and timestamps, to the microsecond."""

import operator
import re
from collections.abc import Callable
from datetime import datetime, timedelta, timezone
from functools import partial

from dralint.cel.registry import define
from dralint.cel.tree import Undecided

_UNITS = {"ns": 1e-9, "us": 1e-6, "µs": 1e-6, "μs": 1e-6, "ms": 1e-3, "s": 1, "m": 60, "h": 3600}
_PART = r"([0-9]+(?:\.[0-9]*)?|\.[0-9]+)(ns|[uµμm]s|[smh])"
_MOMENT = r"(\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d)(\.\d+)?(Z|[-+]\d\d:\d\d)"
_FIELDS: dict[str, Callable[[datetime], int]] = {
    "getFullYear": lambda time: time.year,
    "getMonth": lambda time: time.month - 1,
    "getDayOfYear": lambda time: time.timetuple().tm_yday - 1,
    "getDayOfMonth": lambda time: time.day - 1,
    "getDate": lambda time: time.day,
    "getDayOfWeek": lambda time: time.isoweekday() % 7,
    "getHours": lambda time: time.hour,
    "getMinutes": lambda time: time.minute,
    "getSeconds": lambda time: time.second,
    "getMilliseconds": lambda time: time.microsecond // 1000,
}


def _duration(text: str) -> timedelta:
    if not re.fullmatch(rf"[-+]?(0|(?:{_PART})+)", text):
        raise ValueError(f'"{text}" is not a duration')
    seconds = sum(float(number) * _UNITS[unit] for number, unit in re.findall(_PART, text))
    return timedelta(seconds=-seconds if text[0] == "-" else seconds)


def _timestamp(text: str) -> datetime:
    match = re.fullmatch(_MOMENT, text)
    if not match:
        raise ValueError(f'"{text}" is not an RFC 3339 time')
    return datetime.fromisoformat(match[1] + match[3].replace("Z", "+00:00")) + timedelta(seconds=float(match[2] or 0))


def _field(name: str, time: datetime, zone: str = "UTC") -> int:
    if zone != "UTC":
        raise Undecided("dralint evaluates times in UTC only")
    return _FIELDS[name](time.astimezone(timezone.utc))


def _in_units(seconds: float, duration: timedelta) -> int:
    return int(duration / timedelta(seconds=seconds))


define("duration", "string -> duration", _duration)
define("duration", "duration -> duration", lambda duration: duration)
define("timestamp", "string -> timestamp", _timestamp)
define("timestamp", "timestamp -> timestamp", lambda time: time)
define("timestamp", "int -> timestamp", lambda seconds: _timestamp("1970-01-01T00:00:00Z") + timedelta(seconds=seconds))
define("int", "timestamp -> int", lambda time: int(time.timestamp()))
define("int", "duration -> int", partial(_in_units, 1))
define("string", "timestamp -> string", lambda time: time.isoformat().replace("+00:00", "Z"))
define("string", "duration -> string", lambda duration: repr(duration.total_seconds()).removesuffix(".0") + "s")
_BOTH = "duration, duration -> duration; timestamp, duration -> timestamp"
define("_+_", f"{_BOTH}; duration, timestamp -> timestamp", operator.add)
define("_-_", f"{_BOTH}; timestamp, timestamp -> duration", operator.sub)
for _name in _FIELDS:
    define(_name, ".timestamp -> int; .timestamp, string -> int", partial(_field, _name))
for _name, _seconds in {"getHours": 3600, "getMinutes": 60, "getSeconds": 1, "getMilliseconds": 0.001}.items():
    define(_name, ".duration -> int", partial(_in_units, _seconds))
