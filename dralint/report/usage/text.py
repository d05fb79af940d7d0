"""The `text` format of `dralint usage`."""

from dralint.engine.usage.results import Usage
from dralint.report.colour import Painter
from dralint.report.columns import table
from dralint.report.usage import cells
from dralint.skips import merge_skips
from dralint.words import count, printable

_MOST_SKIPS = 10


def render(usage: Usage, paint: Painter, *, verbose: bool) -> str:
    blocks = []
    for headings, *rows in cells.tables(usage, verbose=verbose):
        heading, *lines = table([[text.upper() for text in headings], *rows])
        blocks.append([paint(heading, bold=True), *lines])
    if usage.since or not blocks:
        blocks.append([printable(cells.headline(usage))])
    blocks.append(remarks(usage, verbose=verbose))
    return "\n\n".join("\n".join(lines) for lines in blocks if lines) + "\n"


def remarks(usage: Usage, *, verbose: bool) -> list[str]:
    """The lines about what the numbers leave out."""
    entries = merge_skips(usage.skips)
    shown = entries if verbose else entries[:_MOST_SKIPS]
    lines = [f"skipped {entry.path}: {entry.reason}" for entry in shown]
    if hidden := len(entries) - len(shown):
        lines.append(f"and {count(hidden, 'more skip')} (--verbose lists all)")
    lines += [f"notice: {notice}" for notice in usage.notices]
    return list(map(printable, lines))
