"""Strings and regular expressions."""

import json
import re
from functools import lru_cache
from typing import Any

from dralint.cel.registry import define
from dralint.cel.tree import Undecided

_PLAIN_PATTERN = re.compile(r"[\w .-]*(?:\.\*)?")


@lru_cache(maxsize=512)
def regex(pattern: str) -> Any:
    """RE2, as in Go: no lookaround, no back-references, and no input on which it is slow."""
    if _PLAIN_PATTERN.fullmatch(pattern):
        return re.compile(pattern)
    try:
        import re2
    except ImportError:
        raise Undecided("the package google-re2 is not installed") from None
    options = re2.Options()
    options.log_errors = False
    try:
        return re2.compile(pattern, options)
    except re2.error as error:
        reason = error.args[0].decode(errors="replace") if isinstance(error.args[0], bytes) else error.args[0]
        raise ValueError(f"the regular expression is invalid: {reason}") from None


def _find_all(text: str, pattern: str, most: int = -1) -> list[str]:
    found = [match.group() for match in regex(pattern).finditer(text)]
    return found if most < 0 else found[:most]


def _within(text: str, index: int) -> int:
    if not 0 <= index <= len(text):
        raise ValueError(f"index {index} is out of range")
    return index


def _substring(text: str, start: int, end: int | None = None) -> str:
    end = len(text) if end is None else _within(text, end)
    if _within(text, start) > end:
        raise ValueError(f"the range {start} to {end} runs backwards")
    return text[start:end]


def _split(text: str, separator: str, most: int = -1) -> list[str]:
    if most == 0:
        return []
    if separator:
        return text.split(separator, max(most - 1, -1))
    return list(text) if not 0 < most < len(text) else [*text[: most - 1], text[most - 1 :]]


def _index(text: str, part: str, start: int = 0) -> int:
    return text.find(part, _within(text, min(start, len(text))))


def _last_index(text: str, part: str, start: int | None = None) -> int:
    if start is None:
        return text.rfind(part)
    return text.rfind(part, 0, _within(text, start) + len(part)) if start < len(text) else -1


def _format(template: str, values: list[Any]) -> str:
    clauses = [clause for clause in re.findall(r"%.?", template) if clause != "%%"]
    kinds = {"%s": (str, int), "%d": (int,)}
    if len(clauses) != len(values) or any(
        type(v) not in kinds.get(c, ()) for c, v in zip(clauses, values, strict=True)
    ):
        raise Undecided("dralint evaluates format() with %s and %d only")
    return template % tuple(values)


def _replace(text: str, old: str, new: str, most: int = -1) -> str:
    if len(text) * len(new) > 10**7:
        raise ValueError("replace() would build too long a string")
    return text.replace(old, new, most)


define("contains", ".string, string -> bool", lambda text, part: part in text)
define("startsWith", ".string, string -> bool", str.startswith)
define("endsWith", ".string, string -> bool", str.endswith)
define("matches", ".string, string -> bool; string, string -> bool", lambda text, p: regex(p).search(text) is not None)
define("find", ".string, string -> string", lambda text, pattern: "".join(_find_all(text, pattern, 1)))
define("findAll", ".string, string -> list(string); .string, string, int -> list(string)", _find_all)
define("charAt", ".string, int -> string", lambda text, index: text[_within(text, index) : index + 1])
define("indexOf", ".string, string -> int; .string, string, int -> int", _index)
define("lastIndexOf", ".string, string -> int; .string, string, int -> int", _last_index)
define("lowerAscii", ".string -> string", lambda text: text.encode().lower().decode())
define("upperAscii", ".string -> string", lambda text: text.encode().upper().decode())
define("replace", ".string, string, string -> string; .string, string, string, int -> string", _replace)
define("split", ".string, string -> list(string); .string, string, int -> list(string)", _split)
define("substring", ".string, int -> string; .string, int, int -> string", _substring)
define("trim", ".string -> string", str.strip)
define("format", ".string, list(dyn) -> string", _format)
define("join", ".list(string) -> string; .list(string), string -> string", lambda parts, by="": by.join(parts))
define("strings.quote", "string -> string", lambda text: json.dumps(text, ensure_ascii=False))
