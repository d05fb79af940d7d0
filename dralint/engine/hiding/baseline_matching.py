"""Decides which findings the records of a baseline hide."""

from collections import Counter
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from dralint.engine.findings import BaselineEntry, Finding
from dralint.problems import Size


class Record(NamedTuple):
    """One recorded finding."""

    entry: BaselineEntry
    sizes: tuple[tuple[str, int], ...]
    """Empty for a finding that cannot grow, and in a file of version 1."""


class Outcome(NamedTuple):
    """What the records say about the findings of one report."""

    known: set[Finding]
    growth: dict[Finding, int]
    """The findings that are larger than recorded, each with the recorded amount, or 0 for a size that is new."""
    without_sizes: int
    """How many findings that can grow are hidden by a record that has no sizes."""


class Matcher:
    """Each record hides one finding."""

    def __init__(self, records: Counter[Record]) -> None:
        self._by_entry: dict[BaselineEntry, list[Record]] = {}
        self._entries_with_sizes: dict[BaselineEntry, set[BaselineEntry]] = {}
        """By an entry without its text."""
        self._largest: Counter[tuple[str, str]] = Counter()
        """By rule and by the name of a size."""
        for record in sorted(records, key=lambda record: sum(amount for _, amount in record.sizes)):
            entry = record.entry
            self._by_entry.setdefault(entry, []).extend([record] * records[record])
            for name, amount in record.sizes:
                self._entries_with_sizes.setdefault(entry._replace(text=""), set()).add(entry)
                self._largest[entry.rule, name] = max(amount, self._largest[entry.rule, name])

    def has(self, entry: BaselineEntry) -> bool:
        return bool(self._by_entry.get(entry))

    def unmatched(self) -> Iterator[BaselineEntry]:
        return (record.entry for records in self._by_entry.values() for record in records)

    def match(self, entries: Mapping[Finding, BaselineEntry]) -> Outcome:
        """Each finding takes the smallest record that is large enough. The exact matches come first."""
        known = set()
        without_sizes = 0
        for finding, entry in entries.items():
            if record := self._take_fitting(finding, self._by_entry.get(entry, [])):
                known.add(finding)
                without_sizes += bool(finding.sizes and not record.sizes)

        growth = {}
        for finding, entry in entries.items():
            if finding in known or not finding.sizes:
                continue
            records = self._of_same_object(entry)
            if self._take_fitting(finding, records) or self._has_only_moved(finding):
                known.add(finding)
            elif records:
                growth[finding] = self._take_outgrown(finding, records[-1])
        return Outcome(known, growth, without_sizes)

    def _of_same_object(self, entry: BaselineEntry) -> list[Record]:
        """The text of a limit changes with its amount, and so may the place at which a total passes a cap."""
        similar = sorted(self._entries_with_sizes.get(entry._replace(text=""), ()))
        return [record for other in similar for record in self._by_entry[other] if record.sizes]

    def _has_only_moved(self, finding: Finding) -> bool:
        return all(size.is_shared and size.amount <= self._largest[finding.rule, size.name] for size in finding.sizes)

    def _take_fitting(self, finding: Finding, records: list[Record]) -> Record | None:
        for record in records:
            if not record.sizes or all(size.amount <= self._allowed(record, size) for size in finding.sizes):
                self._by_entry[record.entry].remove(record)
                return record
        return None

    def _take_outgrown(self, finding: Finding, record: Record) -> int:
        self._by_entry[record.entry].remove(record)
        return next(allowed for size in finding.sizes if size.amount > (allowed := self._allowed(record, size)))

    def _allowed(self, record: Record, size: Size) -> int:
        if size.is_shared:
            return self._largest[record.entry.rule, size.name]
        return dict(record.sizes).get(size.name, 0)
