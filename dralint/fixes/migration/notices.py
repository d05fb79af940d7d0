"""A line for the user about one place: a limit that is left, or something to decide."""

from difflib import SequenceMatcher
from typing import NamedTuple

from dralint.fixes.reasons import Reason, ReasonKind
from dralint.source.origin import as_written
from dralint.source.text import Position, Source, Span, shown_place
from dralint.source.writing import FileChange

_QUOTA_HAS_THE_KEY = (ReasonKind.QUOTA_HAS_TWO_KEYS, ReasonKind.QUOTA_COUNTS_MORE, ReasonKind.QUOTA_IS_SUM)


class Notice(NamedTuple):
    """A reason and its place, which print as one line."""

    reason: Reason
    path: str
    position: Position | None = None
    """None if the file could not be parsed."""
    subject: str | None = None
    """The title of the workload, the quota or the queue."""

    def __str__(self) -> str:
        place = shown_place(self.path, self.position)
        if self.subject:
            return f"{place}: {self.subject}: {self.reason}"
        return f"{place}: {self.reason}"


def notice_at(span: Span, reason: Reason, *, subject: str | None = None) -> Notice:
    span = as_written(span)
    return Notice(reason, span.source.path, span.source.position(span.start), subject)


def without_contradictions(notices: list[Notice]) -> list[Notice]:
    """A quota that a nested project cannot edit may be edited, in the same run, as a part of the outer project."""
    edited = {(notice.path, notice.position) for notice in notices if notice.reason.kind in _QUOTA_HAS_THE_KEY}
    return [
        notice
        for notice in dict.fromkeys(notices)
        if notice.reason.kind is not ReasonKind.QUOTA_NOT_EDITED or (notice.path, notice.position) not in edited
    ]


def after_changes(notices: list[Notice], changes: dict[str, FileChange]) -> list[Notice]:
    """The same notices, at the lines that their text has once the files are written."""
    changed_paths = {notice.path for notice in notices if notice.path in changes}
    new_lines = {path: _new_lines(changes[path]) for path in changed_paths}
    moved = []
    for notice in notices:
        if notice.position and notice.path in new_lines:
            line = new_lines[notice.path].get(notice.position.line, notice.position.line)
            notice = notice._replace(position=notice.position._replace(line=line))
        moved.append(notice)
    return moved


def _new_lines(change: FileChange) -> dict[int, int]:
    """For each old line its new number. A line that is gone gets that of what takes its place."""
    old, new = (Source.decode("", data or b"").text.split("\n") for data in change)
    numbers = {}
    for tag, old_start, old_end, new_start, _ in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        for offset in range(old_end - old_start):
            numbers[old_start + offset + 1] = new_start + 1 + (offset if tag == "equal" else 0)
    return numbers
