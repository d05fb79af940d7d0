"""A record of the findings that a project has already, so that only new or larger ones fail."""

import json
import os
from collections import Counter
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace

from dralint.catalog import Trait
from dralint.config.reading import read_validated
from dralint.config.settings import Config
from dralint.engine.findings import BaselineEntry, Finding, Report
from dralint.engine.hiding.baseline_matching import Matcher, Record
from dralint.engine.projects.paths import absolute_path
from dralint.errors import DralintError
from dralint.source.boundary import hiding_text_in_errors, link_that_leaves
from dralint.source.tree import DISK, Tree
from dralint.source.writing import write_file
from dralint.words import count, printable, shown_path

_FIRST_VERSION = 1
_VERSION_WITH_SIZES = 2

CouldHaveReported = Callable[[str, str], bool]
"""Given an absolute path and a rule's name, whether this run would have seen such a finding."""


class Baseline:
    """A baseline file. Its paths are relative to its own folder, and it holds no line numbers."""

    def __init__(
        self,
        path: str,
        *,
        must_exist: bool = True,
        tops: Collection[str] = (),
        tree: Tree = DISK,
        is_outside: bool = False,
    ) -> None:
        """`tops` are the top folders of the projects that were checked. No text is shown of a file outside them."""
        self._is_outside = is_outside or link_that_leaves(path, tops, tree) is not None
        self._path = absolute_path(path, tree)
        self._folder = os.path.dirname(self._path)
        self._records: Counter[Record] = Counter()
        if must_exist or (os.path.isfile(path) and os.path.getsize(path)):
            with hiding_text_in_errors(lambda _path: self._is_outside):
                self._read(tree)

    def remove_known(self, reports: Sequence[Report], could_have_reported: CouldHaveReported) -> None:
        """Take the recorded findings out of the reports. The first is told of the entries that match nothing."""
        matcher = Matcher(self._records)
        for report in reports:
            self._remove_from(report, matcher)
        gone = sorted(entry for entry in matcher.unmatched() if self._was_checked(entry, could_have_reported))
        reports[0].gone += map(_without_text, gone) if self._is_outside else gone

    def _remove_from(self, report: Report, matcher: Matcher) -> None:
        entries = {finding: self._entry_to_match(finding, matcher) for finding in report.findings}
        outcome = matcher.match({finding: entry for finding, entry in entries.items() if entry})
        new_findings = [finding for finding in report.findings if finding not in outcome.known]
        report.baselined += len(report.findings) - len(new_findings)
        report.findings = [_with_growth(finding, outcome.growth.get(finding)) for finding in new_findings]
        if outcome.without_sizes:
            findings = count(outcome.without_sizes, "finding")
            report.notices.append(
                f"{shown_path(self._path)} has no size for {findings}, so growth is hidden too; "
                "write it again with --write-baseline"
            )

    def _entry_to_match(self, finding: Finding, matcher: Matcher) -> BaselineEntry | None:
        if finding.has_trait(Trait.ALWAYS_REPORTED):
            return None
        entry = self._entry_for(finding)
        return _without_text(entry) if finding.has_outside_text and not matcher.has(entry) else entry

    def record(self, report: Report, could_have_reported: CouldHaveReported) -> None:
        """Write the report's findings to the file. Entries that this run could not have seen are kept."""
        records = [self._record_of(item) for item in report.findings if not item.has_trait(Trait.ALWAYS_REPORTED)]
        seen = Counter(record.entry for record in records)
        for record in self._records.elements():
            if self._was_checked(record.entry, could_have_reported):
                continue
            if seen[record.entry]:
                seen[record.entry] -= 1
            else:
                records.append(record)
        self._records = Counter(records)
        write_file(self._path, _text_of(self._records).encode())

    def _record_of(self, finding: Finding) -> Record:
        entry = self._entry_for(finding)
        sizes = tuple(sorted((size.name, size.amount) for size in finding.sizes))
        return Record(_without_text(entry) if finding.has_outside_text else entry, sizes)

    def _entry_for(self, finding: Finding) -> BaselineEntry:
        path = finding.problem.span.source.path
        if os.path.isabs(path):
            path = os.path.relpath(path, self._folder).replace(os.sep, "/")
        return BaselineEntry(
            printable(path), finding.rule, printable(finding.identifying_object), printable(finding.text)
        )

    def _was_checked(self, entry: BaselineEntry, could_have_reported: CouldHaveReported) -> bool:
        return could_have_reported(os.path.normpath(os.path.join(self._folder, entry.path)), entry.rule)

    def _read(self, tree: Tree) -> None:
        for item in read_validated(self._path, "baseline", "baseline", tree).get("findings").items:
            entry = BaselineEntry(
                path=item.get("path").written,
                rule=item.get("rule").written,
                object=item.get("object").written,
                text=item.get("text").written,
            )
            sizes = tuple(sorted((name, size.integer or 0) for name, size in item.get("sizes").fields.items()))
            self._records[Record(entry, sizes)] += item.get("count").integer or 1


def configured_baseline(path: str, config: Config, top: str) -> Baseline:
    """The baseline that a configuration names with the key `baseline`."""
    tree = config.tree.for_option(path)
    if not tree.exists(path):
        shown = shown_path(path)
        raise DralintError(f"the baseline {shown} does not exist; make it with --write-baseline {shown}")
    return Baseline(path, tops=[top], tree=tree, is_outside=path in config.outside)


def _with_growth(finding: Finding, recorded: int | None) -> Finding:
    if recorded is None:
        return finding
    growth = f"it has grown from the {recorded} in the baseline" if recorded else "it has grown since the baseline"
    return replace(finding, message=f"{finding.message}; {growth}")


def _text_of(records: Counter[Record]) -> str:
    """JSON with one entry on each line, which keeps diffs and merges small. Without sizes, it is of version 1."""
    version = _FIRST_VERSION
    lines = []
    for record, number in sorted(records.items()):
        fields = record.entry._asdict()
        if record.sizes:
            fields["sizes"] = dict(record.sizes)
            version = _VERSION_WITH_SIZES
        lines.append("    " + json.dumps({**fields, "count": number}, ensure_ascii=False))
    findings = "[\n" + ",\n".join(lines) + "\n  ]" if lines else "[]"
    return f'{{\n  "version": {version},\n  "findings": {findings}\n}}\n'


def _without_text(entry: BaselineEntry) -> BaselineEntry:
    return entry._replace(object="", text="...")
