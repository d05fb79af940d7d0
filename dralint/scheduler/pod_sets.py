"""The scheduler's input: sets of identical pods, and their claims."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from dralint.doubt import Doubt
from dralint.model.claims import Claim, ClaimKind, DeviceClass
from dralint.model.clusters.inventory import NamespacedName
from dralint.model.pods.node_requirements import NodeRequirements
from dralint.model.pods.pod_groups import group_sharing, is_in_unknown_group
from dralint.model.pods.workloads import Workload
from dralint.model.references.links import Link
from dralint.model.view import BundleView
from dralint.scheduler.reasons import Cause, MissingClaim, Plain, Reason, RefusedClaim, UnknownClaim


class PodClaim(NamedTuple):
    """A claim that a pod needs."""

    name: str
    """Its name in the pod's `resourceClaims`, or the extended resource that it serves."""
    claim: Claim
    shared_as: NamespacedName | None = None
    """The ResourceClaim that the pods share. None if each pod gets a claim of its own."""
    is_for_group: bool = False
    """It is reserved for a pod group, which counts as one consumer however many pods it has."""


class PodSet(NamedTuple):
    """Identical pods that are to be placed."""

    kind: str
    namespace: str | None
    name: str
    requirements: NodeRequirements
    claims: Sequence[PodClaim]
    find_class: Callable[[str], DeviceClass | None]
    replicas: int | None = 1
    """None for a DaemonSet, which has a pod on each node that it is allowed on."""
    blocked_by: Reason | None = None
    """Why no pod can be placed, if that is clear without looking at the cluster."""

    @property
    def title(self) -> str:
        """How a message names it."""
        if self.namespace:
            return f"{self.kind} {self.namespace}/{self.name}"
        return f"{self.kind} {self.name}"


def pod_set_of(view: BundleView, workload: Workload) -> PodSet:
    claims = []
    reasons = []
    if workload.is_refused or workload.undeclared_uses:
        reasons.append(Reason(Cause.REJECTED, Plain.POD_REFUSED))
    for link in view.links_of(workload):
        followed = _follow(view, link)
        if isinstance(followed, Reason):
            reasons.append(followed)
        else:
            claims.append(followed)

    has_unknown_replicas = workload.pods is None and not workload.per_node
    if has_unknown_replicas or not workload.known_requirements:
        reasons.append(Reason(Cause.UNDECIDED, Plain.UNKNOWN_PLACEMENT))

    return PodSet(
        kind=workload.manifest.kind,
        namespace=workload.namespace,
        name="/".join(name for name in (workload.manifest.name, workload.part) if name),
        requirements=workload.requirements,
        claims=claims,
        find_class=view.device_class,
        replicas=1 if has_unknown_replicas else workload.pods,
        blocked_by=_most_certain(reasons),
    )


def _follow(view: BundleView, link: Link) -> PodClaim | Reason:
    """The claim that a reference leads to, or why the scheduler cannot use it."""
    ref = link.ref
    claim = link.claim
    if link.is_broken:
        return Reason(Cause.NO_SUCH_CLAIM, MissingClaim(ref.kind, ref.target.written), ref.name)
    if claim and claim.is_refused:
        return Reason(Cause.REJECTED, RefusedClaim(claim), ref.name)
    if claim is None or claim.doubt.has_any(Doubt.UNKNOWN_REQUESTS):
        return Reason(Cause.UNDECIDED, UnknownClaim(ref.target.written), ref.name)
    namespace = link.workload.namespace or claim.namespace or "default"
    group = group_sharing(view, link.workload, ref)
    if claim.kind is ClaimKind.CLAIM:
        return PodClaim(ref.name, claim, NamespacedName(namespace, claim.name), is_for_group=group is not None)
    if group:
        name = f"{group.manifest.name}-{ref.name}"
        return PodClaim(ref.name, claim, NamespacedName(namespace, name), is_for_group=True)
    if is_in_unknown_group(view, link.workload):
        return Reason(Cause.UNDECIDED, Plain.UNKNOWN_POD_GROUP, ref.name)
    return PodClaim(ref.name, claim)


def _most_certain(reasons: list[Reason]) -> Reason | None:
    for reason in reasons:
        if reason.cause is not Cause.UNDECIDED:
            return reason
    return reasons[0] if reasons else None
