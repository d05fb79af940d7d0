"""`plan`: where the scheduler would place a project's workloads."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Hashable, Sequence
from typing import NamedTuple

from dralint.analysis.device_counts import count_devices
from dralint.analysis.hardware.undecided import undescribed_names
from dralint.analysis.unchecked import has_dra_fields
from dralint.doubt import Doubt
from dralint.engine.run import LintJob
from dralint.engine.unchecked.inventory_notices import needs_inventory
from dralint.engine.unchecked.skip_list import ABOUT_A_BUILD, SkipList
from dralint.errors import DralintError
from dralint.kube.json_data import Json
from dralint.model.clusters.cluster import Cluster
from dralint.model.clusters.inventory import Inventory
from dralint.model.pods.workloads import Workload, WorkloadId
from dralint.model.view import BundleView, WorkloadInView
from dralint.scheduler.described import described_snapshots, without_unknown_nodes
from dralint.scheduler.explanation.notes import (
    DESCRIBED_HARDWARE,
    assumed_tolerations,
    assumptions,
    not_modelled_in_plan,
)
from dralint.scheduler.planner import Placement, Planner
from dralint.scheduler.pod_sets import PodSet, pod_set_of
from dralint.scheduler.running import load_running
from dralint.scheduler.snapshot import ClusterSnapshot
from dralint.scheduler.state import ClusterState
from dralint.skips import Skip, SkipKind, Skipped, merge_skips, skip_file
from dralint.words import shown_path


class Plan(NamedTuple):
    """The plan for one cluster: where each workload's pods go, and the cluster with all of them in it."""

    cluster: str
    """Empty for a cluster with no name."""
    inventory: str
    """The names of the cluster's inventory files."""
    placements: list[Placement]
    states: list[ClusterState]
    """One for an inventory, or one for each class that `hardware` describes."""
    notes: list[str]
    skipped: list[Skipped]
    is_beyond_hardware: bool = False
    """Workloads ask for devices, and `hardware` can answer for none of them."""

    @property
    def is_clean(self) -> bool:
        """No pod would be Pending, and none is undecided."""
        return not self.is_beyond_hardware and not any(placement.reason for placement in self.placements)


def plan(jobs: Sequence[LintJob]) -> list[Plan]:
    """A plan for each cluster that has an inventory or hardware."""
    selections: dict[Hashable, _Selection] = {}
    general_skips: list[Skip] = []
    for job in jobs:
        general_skips += _select(job, selections)

    known = [selection for selection in selections.values() if selection.cluster.has_inventory_or_hardware]
    if not known:
        raise needs_inventory("plan", jobs[0].linter.project.config)
    for selection in selections.values():
        if selection not in known:
            paths = {workload.manifest.node.source.path for _view, workload in selection.workloads.values()}
            general_skips += [skip_file(SkipKind.NO_INVENTORY, path) for path in sorted(paths)]

    # The cluster at the top may be there only for the named ones to inherit from.
    planned = [selection for selection in known if selection.cluster.name or selection.workloads] or known[:1]
    planned[-1].skips += general_skips
    jobs[0].linter.project.options.progress("placing pods")
    return [
        _plan_on_hardware(selection) if selection.cluster.hardware else _plan_on_inventory(selection)
        for selection in planned
    ]


def _select(job: LintJob, selections: dict[Hashable, _Selection]) -> list[Skip]:
    """Add a job's workloads to their clusters, and return what it skips. Raises DralintError if a build fails."""
    project = job.linter.project
    for cluster in project.clusters.values():
        if project.options.covers_cluster(cluster.name):
            selections.setdefault(_identity_of(cluster), _Selection(cluster))

    model = project.model()
    views = job.scope.views_in(model)
    skip_list = SkipList(project, model, job.scope, [*views, *job.scope.tentative_views_in(model)])
    for view in views:
        if project.options.covers_cluster(view.cluster.name):
            selections[_identity_of(view.cluster)].add(job, view)
            for skip in view.bundle.skips:
                skip_list.add(skip, view)
    return skip_list.finish()


def _identity_of(cluster: Cluster) -> Hashable:
    """Two projects go to the same cluster if it has the same name and the same inventory in both."""
    if not cluster.inventory_files:
        return cluster
    return cluster.name, frozenset(map(os.path.realpath, cluster.inventory_files))


def _as_skipped(skips: list[Skip]) -> list[Skipped]:
    return [Skipped(entry.path, entry.reason) for entry in merge_skips(skips)]


def _plan_on_inventory(selection: _Selection) -> Plan:
    """Place all workloads together, on top of what runs already."""
    cluster = selection.cluster
    inventory = cluster.inventory
    state = _empty_cluster(inventory, selection.views)
    pod_sets = [_pods_to_place(view, workload) for view, workload in selection.workloads.values()]
    load_running(state, replacing=pod_sets)
    planner = Planner(state)
    placements = [planner.place(pod_set) for pod_set in pod_sets]

    has_quota_in_files = any(view.objects_in_cluster("ResourceQuota") for view in selection.views)
    has_quota = has_quota_in_files or inventory.has("ResourceQuota")
    notes = assumptions(state.snapshot) + assumed_tolerations(state.snapshot, placements)
    notes += not_modelled_in_plan(state.snapshot, placements, has_quota=has_quota)
    files = ", ".join(map(shown_path, cluster.inventory_files))
    return Plan(cluster.name, files, placements, [state], [*notes, *cluster.notices], _as_skipped(selection.skips))


def _plan_on_hardware(selection: _Selection) -> Plan:
    """A workload that asks for several classes is placed on each, and the worst result counts."""
    cluster = selection.cluster
    planners = {snapshot: Planner(ClusterState(snapshot)) for snapshot in described_snapshots(cluster)}
    placements = []
    undescribed = list(selection.with_only_limits)
    for view, workload in selection.workloads.values():
        pod_set = _pods_to_place(view, workload)
        parts = [(planner, part) for snapshot, planner in planners.items() if (part := snapshot.pods_to_judge(pod_set))]
        if results := [without_unknown_nodes(planner.place(part)) for planner, part in parts]:
            placements.append(min(results, key=lambda result: result.placed))
        elif pod_set.blocked_by:
            placements.append(Placement(pod_set, workload.min_pods, Counter(), pod_set.blocked_by))
        else:
            undescribed.append(WorkloadInView(view, workload))
    skips = selection.skips + [_skip_undescribed(view, workload) for view, workload in undescribed]
    for view in selection.views:
        skips += undescribed_names(view)
    states = [planner.state for planner in planners.values()]
    notes = [DESCRIBED_HARDWARE, *cluster.notices]
    has_undescribed_pods = any(workload.pods != 0 and not workload.suspended for _view, workload in undescribed)
    is_beyond_hardware = has_undescribed_pods and not placements
    return Plan(cluster.name, "", placements, states, notes, _as_skipped(skips), is_beyond_hardware)


def _skip_undescribed(view: BundleView, workload: Workload) -> Skip:
    """A class can be added to `hardware`, and a legacy limit cannot."""
    path = workload.manifest.node.source.path
    if _has_claims(workload):
        return skip_file(SkipKind.CLASS_NOT_IN_HARDWARE, path, workload=workload.title)
    resources = _legacy_limits(workload)
    cause = f"`hardware` cannot describe a legacy limit such as {resources[0]}; pass --inventory"
    if all((legacy := view.project.drivers.legacy(resource)) and legacy.class_name for resource in resources):
        cause += ", or run `dralint migrate`"
    return skip_file(SkipKind.FIT_UNDECIDED, path, workload=workload.title, cause=cause)


def _has_claims(workload: Workload) -> bool:
    return bool(workload.claim_refs or workload.uses)


def _legacy_limits(workload: Workload) -> list[str]:
    """A limit of zero asks for nothing, and one that is not known may ask for something."""
    return [limit.resource for _container, limit in workload.limits if limit.amount != 0]


class _Selection:
    """The bundles and workloads that one cluster's plan covers, and what it has to skip."""

    def __init__(self, cluster: Cluster) -> None:
        self.cluster = cluster
        self.views: list[BundleView] = []
        self.workloads: dict[WorkloadId, WorkloadInView] = {}
        self.with_only_limits: list[WorkloadInView] = []
        """Those that ask for devices without a claim. They are kept apart only if the cluster has `hardware`."""
        self.skips: list[Skip] = []

    def add(self, job: LintJob, view: BundleView) -> None:
        for problem in view.bundle.problems:
            raise DralintError(f"{problem.span.where()}: {problem.message}")
        self.views.append(view)
        if has_dra_fields(view):  # What is not seen may have pods to place.
            self.skips += [skip for skip in view.bundle.skips if skip.kind in ABOUT_A_BUILD]
        for workload in view.workloads(despite=Doubt.ANY):
            path = workload.manifest.node.source.path
            if not job.linter.project.is_excluded(path) and job.scope.covers(path, view.bundle, workload.manifest):
                self._add_workload(view, workload, path)

    @property
    def _knows_no_nodes(self) -> bool:
        return bool(self.cluster.hardware) or not self.cluster.has_inventory_or_hardware

    def _add_workload(self, view: BundleView, workload: Workload, path: str) -> None:
        """Of a workload that is in several overlays, only the first is placed."""
        if workload.is_pod_group:
            return  # Its claims are allocated with its first pod.
        is_unknown = not workload.containers and workload.doubt.has_any(Doubt.UNKNOWN_USES)
        if self._knows_no_nodes and not _has_claims(workload) and not is_unknown:
            if not _legacy_limits(workload):
                return  # It could only take CPU and memory, of which nothing is known.
            if self.cluster.hardware:
                self.with_only_limits.append(WorkloadInView(view, workload))
                return
        if not workload.containers:
            self.skips.append(skip_file(SkipKind.UNKNOWN_PODS, path, workload=workload.title))
            return
        if workload.runs_in_turn and workload.claim_refs and workload is not _largest_step(view, workload):
            self.skips.append(skip_file(SkipKind.STEP_NOT_PLACED, path, workload=workload.title))
            return
        first = self.workloads.setdefault(workload.identity, WorkloadInView(view, workload))
        if first.workload is not workload:
            self.skips.append(skip_file(SkipKind.REPEATED_WORKLOAD, path, workload=workload.title))


def _largest_step(view: BundleView, step: Workload) -> Workload:
    def devices_of(workload: Workload) -> int:
        users = view.resolved_refs(workload, despite=Doubt.ANY)
        return sum(count_devices(user.claim, lambda option: True) for user in users)

    steps = [workload for workload in view.contents.workloads if workload.manifest is step.manifest]
    return max((workload for workload in steps if workload.claim_refs), key=devices_of)


def _empty_cluster(inventory: Inventory, views: list[BundleView]) -> ClusterState:
    """The inventory's hardware, with the slices, taint rules and classes of the manifests applied to it."""
    slices = _objects_of_kind("ResourceSlice", views)
    taint_rules = _objects_of_kind("DeviceTaintRule", views)
    classes = [device_class for view in views for device_class in view.classes(despite=Doubt.ANY)]
    return ClusterState(ClusterSnapshot(inventory, slices=slices, taint_rules=taint_rules), classes=classes)


def _objects_of_kind(kind: str, views: list[BundleView]) -> list[Json]:
    return [manifest.node.plain() for view in views for manifest in view.contents.others.get(kind, ())]


def _pods_to_place(view: BundleView, workload: Workload) -> PodSet:
    pod_set = pod_set_of(view, workload)
    return pod_set._replace(replicas=0) if workload.suspended else pod_set
