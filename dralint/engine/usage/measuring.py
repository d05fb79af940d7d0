"""Puts the counts of all projects, and of both revisions, into one table."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from dralint.bundles.destination import LOCAL_CLUSTER_NAME, LOCAL_SERVER, Destination, DestinationKind
from dralint.doubt import Doubt
from dralint.engine.project import Project
from dralint.engine.run import LintJob
from dralint.engine.usage.bounds import hardware_for, quota_for
from dralint.engine.usage.gaps import gaps_of, mistakes_in
from dralint.engine.usage.results import NOTHING, Amount, Asker, Change, Resource, Row, Usage
from dralint.engine.usage.tally import Count, Place, counts_of, place_of, resources_of, workloads_in
from dralint.model.claims import MAX_DEVICES_PER_CLAIM
from dralint.model.view import BundleView, WorkloadInView
from dralint.skips import Skip
from dralint.words import join_words, shown_path


class _Reading(NamedTuple):
    """The workloads of one project at one revision."""

    tenants: list[WorkloadInView]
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
    for linter, scope in jobs:
        project = linter.project
        model = project.model()
        project.options.progress("counting")
        tenants = workloads_in(project, scope.views_in(model), scope)
        readings.append(_Reading(tenants, is_earlier=False))
        skips += gaps_of(project, model, scope, tenants)
        if model.earlier:
            earlier_views = scope.views_in(model.earlier)
            readings.append(_Reading(workloads_in(project, earlier_views, scope), is_earlier=True))
            notices += _earlier_mistakes(project, earlier_views, skips)

    table = _Table(tenant for reading in readings for tenant in reading.tenants)
    for reading in readings:
        table.add(reading)
    if table.left_out:
        notices.append(
            f"only the largest build of a workload is counted, and not {join_words(sorted(table.left_out))}; "
            "set `clusters` to see each"
        )
    if any(_asks_for_all(tenant) for reading in readings for tenant in reading.tenants):
        notices.append(f"allocationMode All counts as {MAX_DEVICES_PER_CLAIM} devices, as it does in a quota")
    return Usage(table.rows(), skips, notices, since)


def _asks_for_all(tenant: WorkloadInView) -> bool:
    users = tenant.view.resolved_refs(tenant.workload, despite=Doubt.ANY)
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

    def __init__(self, all_tenants: Iterable[WorkloadInView]) -> None:
        clusters = {place_of(tenant).cluster for tenant in all_tenants if resources_of(tenant)}
        kinds = Counter(_naming_tool(cluster) for cluster in clusters if isinstance(cluster, Destination))
        self._has_several_clusters = any(number > 1 for number in kinds.values())
        self._rows: dict[_RowKey, Row] = {}
        self.left_out: set[str] = set()

    def add(self, reading: _Reading) -> None:
        by_place: dict[tuple[str | None, str | None], list[WorkloadInView]] = {}
        for tenant in reading.tenants:
            place = place_of(tenant)
            by_place.setdefault((self._cluster_label(place), place.namespace), []).append(tenant)
        for (cluster, namespace), tenants in by_place.items():
            for resource, count in counts_of(tenants):
                row = self._row(cluster, namespace, resource, count)
                for asker, amount in count.askers.items():
                    _add_to(row, asker, amount, is_earlier=reading.is_earlier)
                if not reading.is_earlier:
                    self.left_out |= count.left_out

    def _cluster_label(self, place: Place) -> str | None:
        """A destination is shown only if there are several. Otherwise, everything goes to the one cluster."""
        cluster = place.cluster
        if not isinstance(cluster, Destination):
            return cluster
        if not self._has_several_clusters:
            return None
        if cluster.kind is DestinationKind.FLUX_FOLDER:
            return shown_path(cluster.name)
        return LOCAL_CLUSTER_NAME if cluster.name == LOCAL_SERVER else cluster.name

    def _row(self, cluster: str | None, namespace: str | None, resource: Resource, count: Count) -> Row:
        key = _RowKey(cluster or "", namespace or "", resource.class_name, resource.is_legacy, resource.name)
        if key not in self._rows:
            quota = quota_for(count.view, namespace, resource)
            hardware = hardware_for(count.view, resource.class_name)
            self._rows[key] = Row(cluster, namespace, resource, quota=quota, hardware=hardware)
        return self._rows[key]

    def rows(self) -> list[Row]:
        """Without those that certainly ask for nothing, as a runtime or a workload with no replicas does."""
        rows = [self._rows[key] for key in sorted(self._rows)]
        return [row for row in rows if (row.amount.now, row.amount.before) != (NOTHING, NOTHING)]


def _naming_tool(destination: Destination) -> str:
    """Flux and Argo CD may well manage the same cluster, but two of Argo CD's names are taken to differ."""
    return "Flux" if destination.kind is DestinationKind.FLUX_FOLDER else "Argo CD"


def _add_to(row: Row, asker: Asker, amount: Amount, *, is_earlier: bool) -> None:
    if not is_earlier:
        row.askers.setdefault(asker, Change()).add(Change(now=amount))
        return
    if asker not in row.askers and asker.name:  # Its file may have been moved.
        asker = next((other for other in row.askers if (other.kind, other.name) == (asker.kind, asker.name)), asker)
    row.askers.setdefault(asker, Change()).add(Change(before=amount))
