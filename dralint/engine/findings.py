"""The results of a run, as the reports and the Python interface give them."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from dralint.catalog import Rule, Severity, Trait
from dralint.problems import INTERNAL_ERROR, Problem, Size
from dralint.skips import Skip, SkipEntry, Skipped, merge_skips
from dralint.source.manifest import Manifest
from dralint.source.origin import Placement
from dralint.source.text import Span
from dralint.words import shown_path

_MAX_IDENTIFYING_TEXT = 200


class Subject(NamedTuple):
    """The object that a finding is about. What is not known is None."""

    kind: str | None = None
    namespace: str | None = None
    name: str | None = None

    @classmethod
    def of(cls, manifest: Manifest | None) -> Subject:
        if manifest is None:
            return cls()
        manifest = manifest.outermost
        return cls(manifest.kind or None, manifest.namespace, manifest.name or None)

    def __str__(self) -> str:
        """As in `Deployment vision/trainer`. Baselines and fingerprints depend on this form."""
        full_name = "/".join(part for part in (self.namespace, self.name) if part)
        return " ".join(part for part in (self.kind, full_name) if part)


class Place(NamedTuple):
    """A range in a file. Lines and columns count from 1. The end is the position after the last character."""

    path: str
    line: int
    column: int
    end_line: int
    end_column: int
    message: str = ""


def place_of(span: Span, message: str = "") -> Place:
    start = span.source.position(span.start)
    end = span.source.position(span.end)
    return Place(shown_path(span.source.path), start.line, start.column, end.line, end.column, message)


@dataclass(frozen=True, slots=True)
class Finding:
    """One mistake, at the text that its author has to change.

    The fields up to `overlays`, and `clusters`, are public, and hold plain values only.
    """

    rule: str
    severity: str
    effect: str
    message: str
    help: str
    path: str
    line: int
    column: int
    end_line: int
    end_column: int
    object: Subject
    related: tuple[Place, ...]
    overlays: tuple[str, ...]
    """The overlays, Flux Kustomizations, applications or charts in which it shows."""

    problem: Problem = field(compare=False, repr=False)
    """The rule, the spans and the fix."""
    clusters: tuple[str, ...] = ()
    """The named clusters in which it shows."""
    placements: tuple[Placement, ...] = field(default=(), compare=False, repr=False)
    """The patches and templates that carry the text into its object."""
    is_in_values_file: bool = field(default=False, compare=False, repr=False)
    unquoted_paths: frozenset[str] = field(default=frozenset(), compare=False, repr=False)
    """Those of its files that are outside the repository. A report gives their positions, without their lines."""
    has_outside_text: bool = field(default=False, compare=False, repr=False)
    """`text` and `identifying_object` may come from outside the repository, and must not be written anywhere."""
    sizes: tuple[Size, ...] = field(default=(), compare=False, repr=False)
    """Those of its problem, for each overlay and cluster in which it shows."""

    @property
    def identifying_object(self) -> str:
        """The object as baselines and fingerprints record it. A values file has none, whichever releases use it."""
        return "" if self.is_in_values_file else str(Subject.of(self.problem.manifest))

    @property
    def place(self) -> Place:
        return Place(self.path, self.line, self.column, self.end_line, self.end_column)

    @property
    def text(self) -> str:
        """The first line of what it points at, which identifies it when lines move."""
        span = self.problem.identifying_span or self.problem.span
        first_line, _, _ = span.text.partition("\n")
        return " ".join(first_line.split())[:_MAX_IDENTIFYING_TEXT]

    def is_at_least(self, severity: Severity) -> bool:
        return Severity(self.severity).rank >= severity.rank

    def has_trait(self, trait: Trait) -> bool:
        return trait in self.problem.rule.traits


def sort_findings(findings: Iterable[Finding]) -> list[Finding]:
    return sorted(findings, key=lambda finding: (finding.place, finding.rule))


class BaselineEntry(NamedTuple):
    """A finding as a baseline records it."""

    path: str
    rule: str
    object: str
    text: str


@dataclass(eq=False)
class Report:
    """The result of a run. `findings`, `skipped`, `notices` and `fails` are public."""

    findings: list[Finding] = field(default_factory=list)
    skips: list[Skip] = field(default_factory=list)
    releases: list[str] = field(default_factory=list)
    """The Kubernetes releases that the objects were judged for."""
    notices: list[str] = field(default_factory=list)
    """What the user should know about how the clusters were judged."""
    files: int = 0
    """The YAML and JSON files among the paths given."""
    objects: int = 0
    """The workloads, claims and classes that were checked."""
    has_device_words: bool = False
    """A file speaks of devices, though it may have no object to check, as with a template that has a legacy limit."""
    suppressed: int = 0
    baselined: int = 0
    gone: list[BaselineEntry] = field(default_factory=list)
    """Baseline entries that match nothing any more."""
    fixed: int = 0
    fails_on_skip: bool = False
    """Something was skipped in a project for which that is a failure."""

    @property
    def skipped(self) -> list[Skipped]:
        """What could not be checked, each with its path and the reason."""
        return [Skipped(entry.path, entry.reason) for entry in self.skip_entries]

    @property
    def skip_entries(self) -> list[SkipEntry]:
        return merge_skips(self.skips)

    @property
    def unchecked_files(self) -> int:
        """The files about devices that were not checked, or only in part."""
        return len({skip.path for skip in self.skips})

    @property
    def kubernetes_version(self) -> str:
        return ", ".join(self.releases)

    @property
    def rules(self) -> dict[str, Rule]:
        """The rules that have a finding, by name."""
        return {finding.rule: finding.problem.rule for finding in self.findings}

    @property
    def crashed(self) -> bool:
        return any(finding.problem.rule is INTERNAL_ERROR for finding in self.findings)

    def count(self, severity: str) -> int:
        return sum(finding.severity == severity for finding in self.findings)

    def fails(self, at: str = "warning") -> bool:
        """Whether there is a finding of this severity or a higher one, or a skip under `fail-on-skip`."""
        return self.fails_on_skip or any(finding.is_at_least(Severity(at)) for finding in self.findings)

    def add(self, other: Report) -> None:
        """Take in the report of another project."""
        # A project with no object has judged nothing, so its release is named only if no other has any.
        if not self.releases or (other.objects and not self.objects):
            self.releases = list(other.releases)
        elif other.objects:
            self.releases += [release for release in other.releases if release not in self.releases]
        # A nested project may have a copy of a policy that reaches it from outside too.
        known = {(finding.rule, finding.place, finding.message) for finding in self.findings}
        new = [finding for finding in other.findings if (finding.rule, finding.place, finding.message) not in known]
        self.findings = sort_findings(self.findings + new)
        self.skips += other.skips
        self.notices += [notice for notice in other.notices if notice not in self.notices]
        self.files += other.files
        self.objects += other.objects
        self.has_device_words |= other.has_device_words
        self.suppressed += other.suppressed
        self.baselined += other.baselined
        self.gone += other.gone
        self.fixed += other.fixed
        self.fails_on_skip |= other.fails_on_skip
