"""Puts the counts of all projects, and of both revisions, into one table."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from dralint.analysis.counting.demands import asks_for_devices
from dralint.analysis.counting.namespaces import ClusterNamespace, NamespaceFinder
from dralint.doubt import Doubt
from dralint.engine.projects.project import Project
from dralint.engine.run import LintJob
from dralint.engine.scope import Scope
from dralint.engine.usage.bounds import hardware_for, quota_for
from dralint.engine.usage.counts import Count, counts_of, workloads_in
from dralint.engine.usage.gaps import gaps_of, mistakes_in
from dralint.engine.usage.results import NOTHING, Change, Resource, Row, Usage
from dralint.model.claims import MAX_DEVICES_PER_CLAIM
from dralint.model.view import BundleView, WorkloadInView
from dralint.skips import Skip
from dralint.source.listing import is_within
from dralint.words import join_words, shown_path


class _Reading(NamedTuple):
    """The workloads of one project at one revision."""

    workloads: list[WorkloadInView]
    is_earlier: bool


class _RowKey(NamedTuple):
    """Sorts as the table does: a class comes right before the legacy names for the same devices."""

    cluster: str
    namespace: str
    class_name: str
    is_legacy: bool
    resource: str


def measure(jobs: Sequence[LintJob], since: str | None) -> Usage:
    readings = []
    skips: list[Skip] = []
    notices: list[str] = []
    for project, scope in _projects_to_count(jobs):
        model = project.model()
        project.options.progress("counting")
        workloads = workloads_in(project, scope.views_in(model), scope)
        readings.append(_Reading(workloads, is_earlier=False))
        skips += gaps_of(project, model, scope, workloads)
        if model.earlier:
            earlier_views = scope.views_in(model.earlier)
            readings.append(_Reading(workloads_in(project, earlier_views, scope), is_earlier=True))
            notices += _earlier_mistakes(project, earlier_views, skips)

    table = _Table(in_view for reading in readings for in_view in reading.workloads)
    for reading in readings:
        table.add(reading)
    if table.left_out:
        left_out = join_words(sorted(table.left_out))
        notices.append(f"not counted, as an alternative to what is counted in the same namespace: {left_out}")
    if any(_asks_for_all(in_view) for reading in readings for in_view in reading.workloads):
        notices.append(f"allocationMode All counts as {MAX_DEVICES_PER_CLAIM} devices, as it does in a quota")
    return Usage(table.rows(), skips, notices, since)


def _projects_to_count(jobs: Sequence[LintJob]) -> Iterator[tuple[Project, Scope]]:
    """A project with a binding policy counts the projects inside it, so that the table agrees with its caps."""
    binding = [job for job in jobs if job.linter.project.has_binding_policies]
    for linter, scope in jobs:
        project = linter.project
        outer_scopes = [job.scope for job in binding if _is_nested(project, job.linter.project)]
        if not any(all(path in outer for path in scope.paths) for outer in outer_scopes):
            yield project, Scope(scope.paths, project.options.tree)


def _is_nested(project: Project, outer: Project) -> bool:
    return project is not outer and is_within(project.root, outer.root)


def _asks_for_all(in_view: WorkloadInView) -> bool:
    users = in_view.view.resolved_refs(in_view.workload, despite=Doubt.ANY)
    return any(option.count is None for user in users for option in user.claim.options)


def _earlier_mistakes(project: Project, views: Sequence[BundleView], skips: Sequence[Skip]) -> list[str]:
    paths = {skip.path for view in views for skip in mistakes_in(project, view.bundle)}
    paths -= {skip.path for skip in skips}
    if not paths:
        return []
    files = join_words(sorted(map(shown_path, paths)))
    return [f"at {project.options.since}, a mistake in {files} may have kept devices from being counted"]


class _Table:
    """The rows so far."""

    def __init__(self, all_workloads: Iterable[WorkloadInView]) -> None:
        self._places = NamespaceFinder(in_view for in_view in all_workloads if asks_for_devices(*in_view))
        self._rows: dict[_RowKey, Row] = {}
        self.left_out: set[str] = set()

    def add(self, reading: _Reading) -> None:
        for place, workloads in self._places.group(reading.workloads).items():
            for resource, count in counts_of(workloads):
                row = self._row(place, resource, count)
                for requester, amount in count.requesters.items():
                    change = Change(before=amount) if reading.is_earlier else Change(now=amount)
                    row.requesters.setdefault(requester, Change()).add(change)
                if not reading.is_earlier:
                    self.left_out |= count.left_out
                    row.overstates_hardware |= count.overstates_hardware

    def _row(self, place: ClusterNamespace, resource: Resource, count: Count) -> Row:
        cluster, namespace = place
        key = _RowKey(cluster or "", namespace or "", resource.class_name, resource.is_legacy, resource.name)
        if key not in self._rows:
            quota = quota_for(count.view, namespace, resource)
            hardware = hardware_for(count.view, resource.class_name)
            self._rows[key] = Row(cluster, namespace, resource, quota=quota, hardware=hardware)
        return self._rows[key]

    def rows(self) -> list[Row]:
        """Without those that certainly ask for nothing, as a runtime or a workload with no replicas does."""
        rows = [self._rows[key] for key in sorted(self._rows)]
        for row in rows:
            _join_moved_requesters(row)
        return [row for row in rows if (row.amount.now, row.amount.before) != (NOTHING, NOTHING)]


def _join_moved_requesters(row: Row) -> None:
    """An object that is gone from one file and new in another is the same object."""
    new = {
        (requester.kind, requester.name): change
        for requester, change in row.requesters.items()
        if change.before == NOTHING
    }
    for requester, change in list(row.requesters.items()):
        moved = new.get((requester.kind, requester.name))
        if requester.name and moved and moved is not change and change.now == NOTHING:
            moved.add(row.requesters.pop(requester))
