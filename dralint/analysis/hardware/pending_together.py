"""Finds the objects whose pod specs each fit the hardware, but not all at once."""

from collections.abc import Iterator
from itertools import permutations

from dralint.analysis.hardware.pending_workloads import PendingWorkload, is_explained_by_another_rule
from dralint.doubt import Doubt
from dralint.model.pods.workloads import Workload
from dralint.model.view import BundleView
from dralint.scheduler.dry_run import dry_run, dry_run_together
from dralint.scheduler.reasons import Cause
from dralint.source.manifest import Manifest

_MAX_PARTS_TO_REORDER = 4
_CAUSES = (Cause.ALL_TAKEN, Cause.NOT_ENOUGH)


def pending_beside_their_siblings(view: BundleView) -> Iterator[PendingWorkload]:
    for parts in _parts_that_run_together(view):
        if len(parts) > 1 and all(_fits_alone(view, part) for part in parts):
            yield from _first_pending(view, parts)


def _parts_that_run_together(view: BundleView) -> list[list[Workload]]:
    """Of an unknown kind, it is not known whether its pods run at the same time."""
    described = {item.manifest for item in view.contents.operator_objects}
    parts: dict[Manifest, list[Workload]] = {}
    for workload in view.workloads(despite=Doubt.ANY):
        is_known = workload.manifest in described or workload.kind == "LeaderWorkerSet"
        if is_known and workload.claim_refs and workload.containers and workload.pods and not workload.runs_in_turn:
            parts.setdefault(workload.manifest, []).append(workload)
    return list(parts.values())


def _fits_alone(view: BundleView, workload: Workload) -> bool:
    result = dry_run(view, workload)
    return result is not None and not result.placement.reason and not is_explained_by_another_rule(view, workload)


def _first_pending(view: BundleView, parts: list[Workload]) -> Iterator[PendingWorkload]:
    """One part may take the only node that suits another, so they are Pending only if no order helps."""
    orders = permutations(parts) if len(parts) <= _MAX_PARTS_TO_REORDER else (parts, parts[::-1])
    failures = []
    for order in orders:
        failure = dry_run_together(view, order)
        if failure is None:
            return
        failures.append(failure)
    workload, result = failures[0]
    reason = result.placement.reason
    if reason and reason.cause in _CAUSES:
        yield PendingWorkload(workload, result.snapshot, result.placement, reason)
