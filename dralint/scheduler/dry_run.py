"""Places one workload alone on the empty hardware. The checks judge every workload this way."""

from collections.abc import Sequence
from typing import NamedTuple

from dralint.doubt import Doubt
from dralint.model.pods.pod_groups import is_in_unknown_group
from dralint.model.pods.workloads import Workload
from dralint.model.view import BundleView
from dralint.scheduler.described import described_snapshots, without_unknown_nodes
from dralint.scheduler.planner import Placement, Planner
from dralint.scheduler.pod_sets import PodSet, pod_set_of
from dralint.scheduler.reasons import Reason
from dralint.scheduler.snapshot import ClusterSnapshot, snapshot_of
from dralint.scheduler.state import ClusterState


class DryRun(NamedTuple):
    """How a workload fits when it has the cluster to itself."""

    snapshot: ClusterSnapshot
    placement: Placement
    extra_pod_reason: Reason | None = None
    """Why one more pod would be Pending, once all the others are placed."""


def dry_run(view: BundleView, workload: Workload) -> DryRun | None:
    """None if the workload asks for no device, or if what is known of the cluster cannot judge it."""
    if not workload.containers or is_in_unknown_group(view, workload):
        return None
    if snapshot := snapshot_of(view.cluster):
        return view.project.cache.get(("dry run", workload), lambda: _run_on_inventory(view, workload, snapshot))
    return view.project.cache.get(("dry run", workload), lambda: _run_on_described_hardware(view, workload))


def dry_run_together(view: BundleView, workloads: Sequence[Workload]) -> tuple[Workload, DryRun] | None:
    """Place several workloads in turn on the empty hardware. The result is for the first that has Pending pods."""
    if snapshot := snapshot_of(view.cluster):
        planner = Planner(ClusterState(snapshot, classes=view.classes(despite=Doubt.ANY)))
        for workload in workloads:
            placement = planner.place(pod_set_of(view, workload))
            if placement.reason:
                return workload, DryRun(snapshot, placement)
        return None
    for described in described_snapshots(view.cluster):
        planner = Planner(ClusterState(described))
        for workload in workloads:
            if pod_set := described.pods_to_judge(pod_set_of(view, workload)):
                placement = without_unknown_nodes(planner.place(pod_set))
                if placement.reason:
                    return workload, DryRun(described, placement)
    return None


def _run_on_described_hardware(view: BundleView, workload: Workload) -> DryRun | None:
    """The result for the class that suits the workload worst."""
    results = []
    for snapshot in described_snapshots(view.cluster):
        if pod_set := snapshot.pods_to_judge(pod_set_of(view, workload)):
            result = _place(ClusterState(snapshot), pod_set)
            results.append(result._replace(placement=without_unknown_nodes(result.placement)))
    return min(results, key=lambda result: (result.placement.placed, result.extra_pod_reason is None), default=None)


def _run_on_inventory(view: BundleView, workload: Workload, snapshot: ClusterSnapshot) -> DryRun | None:
    classes = view.classes(despite=Doubt.ANY)
    if workload.limits and any(device_class.may_serve_any_resource for device_class in classes):
        return None
    state = ClusterState(snapshot, classes=classes)
    if snapshot.assumed_nodes:
        # Without Node objects, it is not known whether a device plugin serves a limit.
        state.class_by_resource.clear()
    has_limit_served_by_class = any(limit.resource in state.class_by_resource for _, limit in workload.limits)
    if not workload.claim_refs and not has_limit_served_by_class:
        return None
    return _place(state, pod_set_of(view, workload))


def _place(state: ClusterState, pod_set: PodSet) -> DryRun:
    snapshot = state.snapshot
    planner = Planner(state)
    placement = planner.place(pod_set)
    if placement.reason:
        return DryRun(snapshot, placement)
    extra_pod = planner.try_one_pod(placement.pod_set)
    return DryRun(snapshot, placement, extra_pod_reason=extra_pod if isinstance(extra_pod, Reason) else None)
