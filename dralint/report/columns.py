"""Tables and bars in plain text."""

from collections.abc import Iterator, Sequence

from dralint.words import printable, width

_BAR_WIDTH = 10


def table(rows: Sequence[Sequence[str]], *, indent: str = "") -> Iterator[str]:
    """The rows as lines, with their columns aligned."""
    printable_rows = [list(map(printable, row)) for row in rows]
    column_widths = [max(map(width, column)) for column in zip(*printable_rows, strict=True)]
    for row in printable_rows:
        cells = [cell + " " * (size - width(cell)) for cell, size in zip(row, column_widths, strict=True)]
        yield indent + "  ".join(cells).rstrip()


def bar(fraction: float) -> str:
    """Any use at all fills at least one cell."""
    filled = max(round(fraction * _BAR_WIDTH), 1) if fraction > 0 else 0
    return "[" + "#" * filled + "." * (_BAR_WIDTH - filled) + "]"
