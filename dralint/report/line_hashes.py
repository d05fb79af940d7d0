"""`primaryLocationLineHash`, the only fingerprint that GitHub code scanning reads.

The value must be the one that GitHub's `upload-sarif` action would work out. The action warns about any other, and
the alerts that it has filed already are known by its values.
"""

from collections import Counter
from typing import NamedTuple

from dralint.source.text import Source

_WINDOW_UNITS = 100
_UNIT_BYTES = 2
_WINDOW_BYTES = _WINDOW_UNITS * _UNIT_BYTES
_ENCODING = "utf-16-be"  # The action is JavaScript, whose strings are made of UTF-16 code units.
_END_OF_FILE = "\uffff"
_BASE = 37
_MODULUS = 2**64


class _Window(NamedTuple):
    """The text from the start of a line onward, without spaces and tabs."""

    text: bytes
    occurrence: int
    """How many lines of the file, up to this one, have the same window."""


class LineHashes:
    """Gives the hashes of lines. It is quickest when asked file by file, as only the last file is kept."""

    def __init__(self) -> None:
        self._file: tuple[str, str] | None = None
        self._windows: list[_Window] = []

    def of(self, source: Source, line: int) -> str:
        if (source.path, source.text) != self._file:
            self._file = (source.path, source.text)
            self._windows = _windows_of(source)
        window = self._windows[line - 1]
        return f"{_hash(window.text):x}:{window.occurrence}"


def _windows_of(source: Source) -> list[_Window]:
    """One for each line. The action reads every file as UTF-8, and takes a byte order mark for a character."""
    text = source.encode(source.text).decode("utf-8", "replace")
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    text = text.replace(" ", "").replace("\t", "")
    padded = (text + _END_OF_FILE).encode(_ENCODING) + bytes(_WINDOW_BYTES)

    windows = []
    occurrences: Counter[bytes] = Counter()
    start = 0
    for line in text.split("\n"):
        window_text = padded[start : start + _WINDOW_BYTES]
        occurrences[window_text] += 1
        windows.append(_Window(window_text, occurrences[window_text]))
        start += len(line.encode(_ENCODING)) + _UNIT_BYTES
    return windows


def _hash(text: bytes) -> int:
    value = 0
    for start in range(0, len(text), _UNIT_BYTES):
        unit = int.from_bytes(text[start : start + _UNIT_BYTES], "big")
        value = (value * _BASE + unit) % _MODULUS
    return value
