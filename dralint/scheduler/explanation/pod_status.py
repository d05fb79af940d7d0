"""What `why` sees in a saved pod that is not waiting for a node or a device."""

from typing import NamedTuple

from dralint.scheduler.allocation.allocations import Allocation


class OtherPhase(NamedTuple):
    """The pod is not Pending."""

    phase: str


class RunsWithoutDevice(NamedTuple):
    """The pod runs, and none of its containers uses these claims."""

    pod_claims: list[str]


class ClaimNotCreated(NamedTuple):
    """The cluster failed to make one of the pod's claims from its template."""

    template_names: list[str]
    """All the templates from which the pod has no claim yet. The cluster's own words say which one failed."""


class FitsOnNode(NamedTuple):
    """The pod has no node, although one would take it."""

    node_name: str


class BoundWithDevices(NamedTuple):
    """The scheduler's work on the pod is done."""

    node_name: str


class BoundWithoutAllocation(NamedTuple):
    """The pod has a node, and one of its claims is not allocated."""

    claim_name: str
    scheduler: str | None
    """The scheduler that gave it the node, if that is not the default one."""


class BoundAwayFromClaim(NamedTuple):
    """The pod has a node, and one of its claims is allocated on another."""

    node_name: str
    allocation: Allocation


class BoundWithoutReservation(NamedTuple):
    """The pod has a node, and one of its claims is allocated but not reserved for it."""

    claim_name: str


class HeldByGates(NamedTuple):
    """The pod has scheduling gates."""

    names: list[str]


class WaitsForScheduler(NamedTuple):
    """A node would take the pod, and the scheduler that the pod names has not placed it."""

    scheduler: str
    node_name: str


PodStatus = (
    OtherPhase
    | RunsWithoutDevice
    | ClaimNotCreated
    | FitsOnNode
    | BoundWithDevices
    | BoundWithoutAllocation
    | BoundAwayFromClaim
    | BoundWithoutReservation
    | HeldByGates
    | WaitsForScheduler
)
