"""The `markdown` format of `dralint usage`, for a pull request or a job summary."""

import re

from dralint.engine.usage.results import Usage
from dralint.lazy_regex import lazy_regex
from dralint.report.usage import cells
from dralint.skips import merge_skips
from dralint.words import count, printable

_MARKUP = lazy_regex(r"[\\`*_\[\]<>|~&$]|:(?=\S)|(?<=www)\.|^[-+]\s|[@#](?=\w)", re.IGNORECASE)
"""What could begin emphasis, a link, an emoji, HTML, a list or another cell; or mention a person or an issue."""
_WORD_JOINER = "&#8288;"
_BAR = lazy_regex(r"^\[[#.]+\]")
_COLUMN_OF_BARS = "Out of"


def render(usage: Usage, *, verbose: bool) -> str:
    blocks = ["### Devices that the manifests ask for"]
    tables = cells.tables(usage, verbose=verbose)
    if usage.since or not tables:
        blocks.append(_as_text(cells.headline(usage)))
    blocks += map(_table, tables)
    blocks += [f"Note: {_as_text(notice)}." for notice in usage.notices]
    if entries := merge_skips(usage.skips):
        files = count(len({entry.path for entry in entries}), "file")
        blocks.append(f"<details><summary>Not fully counted: {files}</summary>")
        blocks.append("\n".join(f"- In {_as_text(f'{entry.path}: {entry.reason}')}" for entry in entries))
        blocks.append("</details>")
    return "\n\n".join(blocks) + "\n"


def _table(table: cells.Table) -> str:
    headings, *rows = table
    lines = [headings, ["---"] * len(headings)]
    for row in rows:
        lines.append([_cell(text, heading) for text, heading in zip(row, headings, strict=True)])
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def _cell(text: str, heading: str) -> str:
    """A bar holds none of the user's text, and needs a font of fixed width."""
    return _BAR.sub(r"`\g<0>`", text) if heading == _COLUMN_OF_BARS else _as_text(text)


def _as_text(text: str) -> str:
    return _MARKUP.sub(_as_references, printable(text))


def _as_references(match: re.Match[str]) -> str:
    """GitHub and GitLab look for mentions after they have read the Markdown, so those are broken up too."""
    references = "".join(f"&#{ord(character)};" for character in match.group())
    return references + _WORD_JOINER if match.group() in "@#" else references
