"""Some of a workload's pods get no device, even with the hardware to themselves."""

from collections.abc import Iterator

from dralint.analysis.hardware import missing_hardware_severity
from dralint.analysis.hardware.device_plugins import is_unserved
from dralint.analysis.hardware.pending_together import pending_beside_their_siblings
from dralint.analysis.hardware.pending_workloads import PendingWorkload, pending_workloads
from dralint.catalog import load_rule
from dralint.doubt import Doubt
from dralint.model.claims import Claim, ClaimKind
from dralint.model.clusters.inventory import NamespacedName
from dralint.model.view import BundleView
from dralint.problems import Problem, Size
from dralint.scheduler.dry_run import dry_run
from dralint.scheduler.explanation.messages import describe
from dralint.scheduler.planner import Planner
from dralint.scheduler.reasons import Cause
from dralint.scheduler.state import ClusterState

RULE = load_rule("not-enough-devices")
_CAUSES = (Cause.ALL_TAKEN, Cause.NOT_ENOUGH, Cause.NOT_SHAREABLE, Cause.TAINTED, Cause.BROKEN_POOL)


def check(view: BundleView) -> Iterator[Problem]:
    for pending in pending_workloads(view, _CAUSES):
        # A pool is broken while its driver updates it, and then recovers.
        is_temporary = pending.pods_take_turns or pending.reason.cause is Cause.BROKEN_POOL
        yield Problem(
            RULE,
            pending.request_span,
            f"{pending.title} would get no device: {describe(pending.reason)}",
            help=_help(view, pending),
            manifest=pending.workload.manifest,
            severity=missing_hardware_severity(view, is_certain=not is_temporary),
            sizes=(Size("pods", pending.workload.min_pods),),
        )
    for pending in pending_beside_their_siblings(view):
        yield Problem(
            RULE,
            pending.request_span,
            f"{pending.title} would get no device beside its other pods: {describe(pending.reason)}",
            help="ask for fewer, or add devices",
            manifest=pending.workload.manifest,
            severity=missing_hardware_severity(view),
        )
    yield from _limits_that_no_node_serves(view)


def _limits_that_no_node_serves(view: BundleView) -> Iterator[Problem]:
    """For the workloads that the scheduler is not run for, since they have no claim."""
    for workload in view.workloads(despite=Doubt.UNKNOWN_PLACEMENT):
        if workload.claim_refs or workload.pods == 0 or workload.per_node:
            continue
        limit = next(
            (limit for _, limit in workload.limits if limit.amount and is_unserved(view, limit.resource)), None
        )
        if limit and dry_run(view, workload) is None:
            yield Problem(
                RULE,
                limit.node.entry_span,
                f"{workload.title} would get no device: no node offers {limit.resource}, and no DeviceClass serves it",
                help="ask by claim (dralint migrate does it), or run the device plugin",
                manifest=workload.manifest,
                severity=missing_hardware_severity(view),
            )


def _help(view: BundleView, pending: PendingWorkload) -> str:
    if pending.reason.cause is Cause.TAINTED:
        return "tolerate the taint in the request, or remove it"
    help = "ask for fewer, or add devices"
    if pending.workload.per_node:
        help = "select the nodes that have the devices"
    if pending.placement.placed and _would_fit_with_one_claim(view, pending):
        return f"all would fit if they shared one ResourceClaim, named with resourceClaimName; or {help}"
    return help


def _would_fit_with_one_claim(view: BundleView, pending: PendingWorkload) -> bool:
    """Whether all pods would be placed if they shared one claim in place of the template that is at fault."""
    pod_set = pending.placement.pod_set
    claims = []
    for pod_claim in pod_set.claims:
        if pod_claim.name != pending.reason.pod_claim:
            claims.append(pod_claim)
        elif _could_become_shared(view, pod_claim.claim):
            claims.append(pod_claim._replace(shared_as=NamespacedName("", pod_claim.name)))
        else:
            return False
    state = ClusterState(pending.snapshot, classes=view.classes(despite=Doubt.ANY))
    return claims != pod_set.claims and Planner(state).place(pod_set._replace(claims=claims)).reason is None


def _could_become_shared(view: BundleView, claim: Claim) -> bool:
    """Whether it is a template for devices that several pods can use."""
    profiles = map(view.profile, claim.options)
    return claim.kind is ClaimKind.TEMPLATE and all(profile is None or profile.shareable for profile in profiles)
