"""Why a pod is Pending, as data. `explanation/messages.py` has the sentence for each reason."""

from enum import Enum, auto
from typing import NamedTuple

from dralint.enums import TextEnum
from dralint.kube.quantity import Amount
from dralint.model.claims import Claim, ClaimKind
from dralint.model.clusters.hardware import Device, Pool
from dralint.scheduler.allocation.allocations import Allocation
from dralint.scheduler.allocation.selector_results import SelectorFailure
from dralint.scheduler.explanation.evidence import Statement
from dralint.scheduler.explanation.exclusions import Exclusion
from dralint.scheduler.explanation.pod_status import PodStatus


class Cause(TextEnum):
    """The broad kind of a reason. The values are those of `cause` in the JSON output."""

    REJECTED = "rejected"
    NO_SUCH_CLAIM = "no-such-claim"
    NO_DRIVER = "no-driver"
    NO_SUCH_CLASS = "no-such-class"
    SELECTOR_FAILS = "selector-fails"
    NOTHING_MATCHES = "nothing-matches"
    TAINTED = "tainted"
    NOT_ENOUGH = "not-enough"
    ALL_TAKEN = "all-taken"
    NOT_SHAREABLE = "not-shareable"
    NODE_TOO_SMALL = "node-too-small"
    NODE_NOT_ALLOWED = "node-repels"
    PINNED = "pinned"
    BROKEN_POOL = "broken-pool"
    UNDECIDED = "undecided"

    # Only `why` gives these.
    SCHEDULING_GATE = "scheduling-gate"
    OTHER_SCHEDULER = "other-scheduler"
    NOT_RESERVED = "not-reserved"
    NOT_PENDING = "not-pending"
    SCHEDULED = "scheduled"
    SCHEDULABLE = "schedulable"


class Plain(Enum):
    """The details that need no further facts."""

    POD_REFUSED = auto()
    NO_DRIVER_RUNS = auto()
    NODE_NAME_SET = auto()
    NO_NODE_ALLOWED = auto()
    CLAIMS_NEED_DIFFERENT_NODES = auto()
    UNKNOWN_PLACEMENT = auto()
    UNKNOWN_POD_GROUP = auto()
    SEARCH_TOO_LONG = auto()
    TOO_MANY_PODS = auto()


# Why one node does not take the pod.


class NodeFilter(Enum):
    """A test of a node that needs no further facts."""

    NODE_NAME = auto()
    NODE_AFFINITY = auto()
    CORDON = auto()
    ANTI_AFFINITY = auto()
    POD_LIMIT = auto()


class FailedFilter(NamedTuple):
    """The node fails one of those tests."""

    node_name: str
    filter: NodeFilter


class MissingLabel(NamedTuple):
    """The node lacks a label of the pod's `nodeSelector`."""

    node_name: str
    key: str
    value: object


class UntoleratedTaint(NamedTuple):
    """The node has a taint that the pod does not tolerate."""

    node_name: str
    key: object
    effect: object


class InsufficientResource(NamedTuple):
    """Other pods leave too little of a resource such as CPU."""

    node_name: str
    resource: str
    free: Amount
    requested: Amount


class ExceedsNode(NamedTuple):
    """The node would have too little of a resource even if nothing ran on it."""

    node_name: str
    resource: str
    allocatable: Amount
    requested: Amount


NodeObstacle = FailedFilter | MissingLabel | UntoleratedTaint | InsufficientResource | ExceedsNode


class DevicesOnUnusableNode(NamedTuple):
    """A node has the devices, and does not take the pod."""

    obstacle: NodeObstacle
    are_free: bool
    """False if it is only known that they exist."""


class SelectedNodesLackDevices(NamedTuple):
    """The nodes that the pod selects do not have the devices, and another node does."""

    selected: list[str]
    other_node: str


# Why a claim cannot be allocated on any node.


class MissingClaim(NamedTuple):
    """The pod names a claim or a template that does not exist."""

    kind: ClaimKind | None
    name: str
    namespace: str | None = None
    """Given only for a pod of the inventory."""
    is_kind_saved: bool = True
    """False if the inventory has no object of this kind at all."""


class RefusedClaim(NamedTuple):
    """The API server will not store the claim or template."""

    claim: Claim


class UnknownClaim(NamedTuple):
    """dralint cannot see what the claim or template asks for."""

    name: str


class MissingClass(NamedTuple):
    """A request names a DeviceClass that does not exist."""

    name: str | None


class FailedSelector(NamedTuple):
    """A selector gives neither true nor false on a device."""

    device: Device
    failure: SelectorFailure


class BrokenPool(NamedTuple):
    """The allocator stops at a pool that is invalid or incomplete."""

    pool: Pool
    asks_for_all: bool


class ClaimTooLarge(NamedTuple):
    """The claim asks for more devices than an allocation can hold."""

    devices: int
    all_of_node: str | None = None
    """With `allocationMode: All`, the node that has so many."""


ClaimObstacle = MissingClaim | RefusedClaim | UnknownClaim | MissingClass | FailedSelector | BrokenPool | ClaimTooLarge


# Why the matching devices are not enough.


class DevicesTaken(NamedTuple):
    """Other claims hold the devices."""

    matching: int
    free: int
    holders: list[Allocation]
    expects_sharing: bool
    """The claim is written to share a device, and none of the devices allows that."""


class TooFewDevices(NamedTuple):
    """Even with nothing allocated, no node can satisfy the claim."""

    pod_claim: str
    needed: int
    most_on_one_node: int
    only_node: str | None
    """For the pod of a DaemonSet, its node."""


class UnmetConstraints(NamedTuple):
    """There would be enough devices without the claim's constraints."""

    attributes: list[str]


class AllBreaksConstraint(NamedTuple):
    """`allocationMode: All` takes devices that a constraint does not allow together."""

    node_name: str


Shortage = DevicesTaken | TooFewDevices | UnmetConstraints | AllBreaksConstraint


# Why the pod cannot use a shared claim that is allocated already.


class NoRoomBesideClaim(NamedTuple):
    """The nodes that can use the claim are too small for the pod."""

    allocation: Allocation
    obstacle: NodeObstacle


class ClaimOutOfReach(NamedTuple):
    """The pod may not run on a node that can use the claim."""

    allocation: Allocation
    obstacle: NodeObstacle | None


class TooManyConsumers(NamedTuple):
    """The claim is reserved for as many pods as Kubernetes allows."""

    allocation: Allocation


class ExclusiveDeviceInUse(NamedTuple):
    """Other pods use the claim, and its driver gives a device to one pod only."""

    allocation: Allocation
    other_consumers: list[str]


SharingObstacle = NoRoomBesideClaim | ClaimOutOfReach | TooManyConsumers | ExclusiveDeviceInUse


Detail = (
    Plain
    | NodeObstacle
    | DevicesOnUnusableNode
    | SelectedNodesLackDevices
    | ClaimObstacle
    | Exclusion
    | Shortage
    | SharingObstacle
    | PodStatus
)


class Reason(NamedTuple):
    """Why a pod is Pending."""

    cause: Cause
    detail: Detail
    pod_claim: str | None = None
    """The name in the pod's `resourceClaims`, or the extended resource, that is at fault."""
    pod_field: str | None = None
    """The field of the pod, or the resource such as `cpu`, that is at fault."""
    may_be_capacity_bug: bool = False
    """`SchedulerBug.CAPACITY_OF_WRONG_DEVICE` may be what keeps the pod Pending."""
    cluster_says: Statement | None = None
    """The cluster's own words, where dralint finds no cause or they tell more."""
    replacing_claim: str | None = None
    """If `pod_field` is a legacy limit, the pod's claim that asks for the same sort of device."""


class Unschedulable(Exception):
    """Ends the attempt to place a pod, on all nodes."""

    def __init__(self, cause: Cause, detail: Detail, pod_claim: str) -> None:
        super().__init__(cause)
        self.reason = Reason(cause, detail, pod_claim)
