"""Finds the workloads that have Pending pods even with the whole cluster to themselves."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from dralint.analysis.legacy_limits import claim_for_same_driver
from dralint.analysis.sharing import failed_sharing, sharing_obstacle
from dralint.doubt import Doubt
from dralint.model.pods.workloads import Workload
from dralint.model.view import BundleView
from dralint.scheduler.dry_run import dry_run
from dralint.scheduler.planner import Placement
from dralint.scheduler.reasons import Cause, Reason
from dralint.scheduler.snapshot import ClusterSnapshot
from dralint.source.text import Span


class PendingWorkload(NamedTuple):
    """A workload of which some pods get no node."""

    workload: Workload
    snapshot: ClusterSnapshot
    placement: Placement
    reason: Reason

    @property
    def title(self) -> str:
        """How a message names the Pending pods."""
        if self.workload.manifest.kind == "Pod":
            return self.workload.title
        placement = self.placement
        pods = "the pod" if placement.pods == 1 else f"{placement.pending} of {placement.pods} pods"
        return f"{pods} of {self.workload.title}"

    @property
    def pods_take_turns(self) -> bool:
        """Whether it is a Job with some pods placed. The others start when those end."""
        return self.placement.placed > 0 and self.workload.manifest.kind in ("Job", "CronJob")

    @property
    def request_span(self) -> Span:
        """The claim reference or the extended resource that is at fault, or else the workload's first."""
        spans: dict[str | None, Span] = {ref.name: ref.target.span for ref in self.workload.claim_refs}
        for _, limit in self.workload.limits:
            spans[limit.resource] = limit.node.entry_span
        first, *_ = spans.values()
        return spans.get(self.reason.pod_claim, first)


def pending_workloads(view: BundleView, causes: Collection[Cause]) -> Iterator[PendingWorkload]:
    # A workload in doubt is safe to pass on: the scheduler gives it the cause UNDECIDED or REJECTED.
    for workload in view.workloads(despite=Doubt.ANY):
        result = dry_run(view, workload)
        if result is None:
            continue
        reason = result.placement.reason
        if reason and reason.cause in causes and not is_explained_by_another_rule(view, workload):
            yield PendingWorkload(workload, result.snapshot, result.placement, reason)


def is_explained_by_another_rule(view: BundleView, workload: Workload) -> bool:
    """Whether another rule already says why the workload takes more devices than it should."""
    if any(claim_for_same_driver(view, workload, limit.resource) for _, limit in workload.limits):
        return True
    for ref in view.resolved_refs(workload, despite=Doubt.ANY):
        if failed_sharing(view, ref) or sharing_obstacle(view, ref) or ref.claim.doubt.has_any(Doubt.GATED_FIELD):
            return True
    return False
