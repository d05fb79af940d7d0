"""The devices exist, but their node has no room for the pod, or taints or selectors keep the pod off it."""

from collections.abc import Iterator

from dralint.analysis.hardware import missing_hardware_severity
from dralint.analysis.hardware.pending_workloads import PendingWorkload, pending_workloads
from dralint.catalog import load_rule
from dralint.model.view import BundleView
from dralint.problems import Problem
from dralint.scheduler.explanation.messages import describe
from dralint.scheduler.reasons import Cause, DevicesOnUnusableNode, ExceedsNode, Reason
from dralint.source.text import Span

RULE = load_rule("node-too-small")


def check(view: BundleView) -> Iterator[Problem]:
    for pending in pending_workloads(view, [Cause.NODE_TOO_SMALL, Cause.NODE_NOT_ALLOWED]):
        reason = pending.reason
        yield Problem(
            RULE,
            _span_at_fault(pending),
            f"{pending.title} would get no node: {describe(reason)}",
            help=_help(reason),
            manifest=pending.workload.manifest,
            severity=missing_hardware_severity(view, is_certain=not pending.pods_take_turns),
        )


def _help(reason: Reason) -> str:
    if reason.cause is not Cause.NODE_TOO_SMALL:
        return "let the pod run on the nodes that have the devices"
    obstacle = reason.detail.obstacle if isinstance(reason.detail, DevicesOnUnusableNode) else reason.detail
    if isinstance(obstacle, ExceedsNode) and not obstacle.allocatable:
        return f"remove {reason.pod_field}, or let the nodes that have the devices offer it"
    return f"ask for less {reason.pod_field}, or use a larger node"


def _span_at_fault(pending: PendingWorkload) -> Span:
    """The resource or the field of the pod that the node cannot satisfy, or else the request for devices."""
    workload = pending.workload
    name = pending.reason.pod_field
    if name is None:
        return pending.request_span
    for section in ("requests", "limits"):
        for container in workload.containers:
            amount = container.resources.at(section, name)
            if amount.present:
                return amount.entry_span
    field = workload.pod_field(name)
    return field.key_span if field.present else pending.request_span
