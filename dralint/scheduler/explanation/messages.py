"""The English for the scheduler's reasons, and for the stages of a funnel."""

from dralint import limits
from dralint.cel import values
from dralint.cel.errors import Undecided
from dralint.cel.selector import Clause
from dralint.cel.tree import text_of
from dralint.kube import quantity
from dralint.model.claims import MAX_DEVICES_PER_CLAIM
from dralint.model.pods.node_requirements import Amounts, toleration_for
from dralint.scheduler import reasons
from dralint.scheduler.allocation.allocations import RESERVED_FOR_MAX_SIZE, Allocation
from dralint.scheduler.allocation.requests import ResolvedRequest
from dralint.scheduler.explanation import exclusions, pod_status
from dralint.scheduler.explanation.double_request import bundled_drivers
from dralint.scheduler.explanation.funnel import Stage, StageKind
from dralint.scheduler.reasons import NodeFilter, Plain, Reason
from dralint.words import count, join_words, quote

_PLAIN = {
    Plain.POD_REFUSED: "the API server refuses the pod; dralint check says why",
    Plain.NO_DRIVER_RUNS: "the cluster has no DeviceClass and no ResourceSlice: no DRA driver runs",
    Plain.NODE_NAME_SET: "nodeName bypasses the scheduler, so nothing allocates its claim",
    Plain.NO_NODE_ALLOWED: "taints or selectors keep the pod off every node",
    Plain.CLAIMS_NEED_DIFFERENT_NODES: "no single node has the devices for all of the pod's claims",
    Plain.UNKNOWN_PLACEMENT: "its replicas, resources or node selection are not known yet",
    Plain.UNKNOWN_POD_GROUP: "it is not known which claims its pod group shares",
    Plain.SEARCH_TOO_LONG: f"the search for devices takes more than {limits.SEARCH_STEPS:,} steps",
    Plain.TOO_MANY_PODS: f"dralint places at most {limits.PODS_PER_WORKLOAD:,} pods of one workload",
}
_NODE_FILTERS = {
    NodeFilter.NODE_NAME: "node {node} is not the one in nodeName",
    NodeFilter.NODE_AFFINITY: "node {node} does not match the required node affinity",
    NodeFilter.CORDON: "node {node} is cordoned",
    NodeFilter.ANTI_AFFINITY: "anti-affinity keeps the pod off node {node}",
    NodeFilter.POD_LIMIT: "node {node} takes no more pods",
}
_PLAIN_STAGES = {
    StageKind.ALL: "devices in the cluster",
    StageKind.TAINTS: "without a device taint that is not tolerated",
    StageKind.NODES: "on a node where the pod may run",
    StageKind.FREE: "not held by another claim",
}
_CAPACITY_BUG = "by a bug in Kubernetes 1.34, the first device of the slice must have that capacity free too"


def describe(reason: Reason) -> str:
    message = _detail(reason.detail)
    if reason.replacing_claim:
        claim = quote(reason.replacing_claim)
        return f"{message}; claim {claim} already asks for such a device, so remove the limit {reason.pod_field}"
    if reason.cluster_says:
        return f"{message}; the cluster says: {reason.cluster_says.message}"
    return f"{message} ({_CAPACITY_BUG})" if reason.may_be_capacity_bug else message


def _detail(detail: reasons.Detail) -> str:
    if isinstance(detail, Plain):
        return _PLAIN[detail]
    if isinstance(detail, reasons.NodeObstacle):
        return _node_obstacle(detail)
    if isinstance(detail, reasons.DevicesOnUnusableNode):
        devices = "devices are free" if detail.are_free else "the devices exist"
        return f"{devices}, but {_node_obstacle(detail.obstacle)}"
    if isinstance(detail, reasons.SelectedNodesLackDevices):
        nodes = "node" if len(detail.selected) == 1 else "nodes"
        selected = join_words(detail.selected, most=3)
        return f"the pod selects {nodes} {selected}, but the devices are elsewhere, as on node {detail.other_node}"
    if isinstance(detail, reasons.ClaimObstacle):
        return _claim_obstacle(detail)
    if isinstance(detail, reasons.Shortage):
        return _shortage(detail)
    if isinstance(detail, reasons.SharingObstacle):
        return _sharing_obstacle(detail)
    if isinstance(detail, pod_status.PodStatus):
        return _pod_status(detail)
    return describe_exclusion(detail)


def _node_obstacle(obstacle: reasons.NodeObstacle) -> str:
    match obstacle:
        case reasons.FailedFilter(node, node_filter):
            return _NODE_FILTERS[node_filter].format(node=node)
        case reasons.MissingLabel(node, key, value):
            return f"node {node} lacks the label {key}={value}"
        case reasons.UntoleratedTaint():
            return _untolerated_taint(obstacle)
        case reasons.InsufficientResource(node, resource, free, requested):
            needed = quantity.to_text(requested)
            return f"node {node} has {quantity.to_text(free)} {resource} free and the pod needs {needed}"
        case reasons.ExceedsNode(node, resource, allocatable, requested):
            amount = f"{quantity.to_text(allocatable)} {resource} in total" if allocatable else f"no {resource}"
            return f"node {node} has {amount} and the pod needs {quantity.to_text(requested)}"


def _untolerated_taint(taint: reasons.UntoleratedTaint) -> str:
    message = f"node {taint.node_name} has the taint {taint.key}, which is not tolerated"
    if taint.effect != "NoSchedule" or not bundled_drivers().legacy(str(taint.key)):
        return message
    toleration = ", ".join(f"{field}: {value}" for field, value in toleration_for(str(taint.key)).items())
    return f"{message}; a claim does not bring the toleration that a limit does, so add {{{toleration}}} to tolerations"


def _claim_obstacle(obstacle: reasons.ClaimObstacle) -> str:
    match obstacle:
        case reasons.MissingClaim():
            return _missing_claim(obstacle)
        case reasons.RefusedClaim(claim):
            return f"the API server refuses {claim.title}; dralint check says why"
        case reasons.UnknownClaim(name):
            return f"what {quote(name)} asks for is not known"
        case reasons.MissingClass(class_name):
            return f"there is no DeviceClass {quote(class_name)}"
        case reasons.FailedSelector(device, failure):
            if isinstance(failure.error, Undecided):
                return f"a selector cannot be evaluated: {failure.error}"
            return f"a selector fails on {device.title}: {failure.error.message}"
        case reasons.BrokenPool(pool, asks_for_all):
            message = f"the pool {pool.name} is {'incomplete' if pool.is_valid else 'invalid'}"
            return f"it asks for all devices, and {message}" if asks_for_all else message
        case reasons.ClaimTooLarge(devices, node):
            requested = f"all {devices} devices of node {node}" if node else f"{devices} devices"
            return f"it asks for {requested}, and a claim can hold {MAX_DEVICES_PER_CLAIM}"


def _missing_claim(missing: reasons.MissingClaim) -> str:
    namespace = "its namespace" if missing.namespace is None else f"namespace {missing.namespace}"
    message = f"there is no {missing.kind} {quote(missing.name)} in {namespace}"
    if missing.is_kind_saved:
        return message
    return f"{message}; the inventory has no {missing.kind} at all, so check that it was saved"


def _shortage(shortage: reasons.Shortage) -> str:
    match shortage:
        case reasons.DevicesTaken():
            return _devices_taken(shortage)
        case reasons.TooFewDevices(pod_claim, needed, most, only_node):
            if most >= needed:
                return f"no node can give all that {claim_title(pod_claim)} asks for at once"
            available = f"node {only_node} has {most}" if only_node else f"no node has more than {most}"
            return f"{claim_title(pod_claim)} needs {count(needed, 'device')} on one node, and {available}"
        case reasons.UnmetConstraints(attributes):
            return f"no node has devices that satisfy the constraint on {join_words(attributes)}"
        case reasons.AllBreaksConstraint(node):
            return f"it asks for all devices, and those of node {node} break its constraint"


def claim_title(pod_claim: str) -> str:
    """The claim that the scheduler makes for an extended resource has that resource's name, with a slash in it."""
    return f"limit {quote(pod_claim)}" if "/" in pod_claim else f"claim {quote(pod_claim)}"


def _devices_taken(taken: reasons.DevicesTaken) -> str:
    if taken.free:
        held = taken.matching - taken.free
        message = f"no node has enough free devices, with {held} of {count(taken.matching, 'matching device')} held"
    elif taken.matching == 1:
        message = "the one matching device is held"
    else:
        message = f"all {taken.matching} matching devices are held"

    holders: list[str] = []
    for allocation in taken.holders:
        holders.extend(allocation.consumers or [f"claim {allocation.title}"])
    if holders:
        message += f" by {join_words(holders, most=4)}"
    if taken.expects_sharing:
        message += (
            "; the device is not shareable: "
            "a claim takes a whole device unless the driver publishes allowMultipleAllocations"
        )
    return message


def _sharing_obstacle(sharing: reasons.SharingObstacle) -> str:
    match sharing:
        case reasons.NoRoomBesideClaim(allocation, obstacle):
            return f"{_is_allocated(allocation)}, but {_node_obstacle(obstacle)}"
        case reasons.ClaimOutOfReach(allocation, node_obstacle):
            why = _node_obstacle(node_obstacle) if node_obstacle else "the pod must run on another node"
            return f"{_is_allocated(allocation)}, and cannot be shared from elsewhere: {why}"
        case reasons.TooManyConsumers(allocation):
            return f"at most {RESERVED_FOR_MAX_SIZE} pods can share the claim {allocation.title}"
        case reasons.ExclusiveDeviceInUse(allocation, others):
            return f"the device of claim {allocation.title} is not shareable, and {join_words(others)} has it too"


def _is_allocated(allocation: Allocation) -> str:
    message = f"the claim {allocation.title} is allocated"
    return f"{message} on node {allocation.node_name}" if allocation.node_name else message


def _pod_status(status: pod_status.PodStatus) -> str:
    match status:
        case pod_status.OtherPhase():
            return "it does not wait for a node or a device"
        case pod_status.RunsWithoutDevice(pod_claims):
            return (
                f"no container uses claim {join_words(map(quote, pod_claims), last='or')}, so none gets its device; "
                "list the claim under resources.claims of the container that needs it"
            )
        case pod_status.ClaimNotCreated(template_names):
            return (
                f"no claim could be made for it from the template {join_words(map(quote, template_names), last='or')}"
            )
        case pod_status.FitsOnNode(node):
            return f"nothing that dralint models keeps it off node {node}"
        case pod_status.BoundWithDevices(node):
            return f"the pod has node {node} and its devices; the kubelet and the driver must do the rest"
        case pod_status.BoundWithoutAllocation(claim_name, scheduler):
            if scheduler is None:
                return f"nodeName bypassed the scheduler, so nothing allocates the claim {quote(claim_name)}"
            return (
                f"the scheduler {quote(scheduler)} gave it a node without allocating the claim {quote(claim_name)}; "
                "turn on DRA in that scheduler, and create the pod again"
            )
        case pod_status.BoundWithoutReservation(claim_name):
            return (
                f"the claim {quote(claim_name)} is allocated but not reserved for the pod, so the kubelet refuses it; "
                "check that kube-controller-manager runs, or create the pod again without nodeName"
            )
        case pod_status.HeldByGates(names):
            gates = count(len(names), "scheduling gate")
            return f"no scheduler looks at it while it has {gates}: {join_words(names)}"
        case pod_status.WaitsForScheduler(scheduler, node):
            return f"it waits for the scheduler {quote(scheduler)}, although node {node} would take it"
        case pod_status.BoundAwayFromClaim(node, allocation):
            return f"the pod is on node {node}, and its claim is allocated on node {allocation.node_name}"


def describe_exclusion(exclusion: exclusions.Exclusion) -> str:
    match exclusion:
        case exclusions.DriverAbsent(device_class):
            return f"the driver {device_class.driver} of class {quote(device_class.name)} publishes no device"
        case exclusions.ClassMatchesNothing(device_class):
            return f"no device passes the selectors of class {quote(device_class.name)}"
        case exclusions.ClauseMatchesNothing(_, clause, fields):
            message = f"no device passes {_clause_text(clause)}"
            facts = dict.fromkeys(map(_published_values, fields))
            return f"{message}: {'; '.join(facts)}" if facts else message
        case exclusions.MissingCapacity(name, published_names):
            published = join_words(published_names) or "none"
            return f"no matching device has a capacity named {quote(name)}; they publish {published}"
        case exclusions.CapacityTooSmall(name, largest, requested):
            return (
                f"no device has enough {name}: {quantity.to_text(largest)} is less than {quantity.to_text(requested)}"
            )
        case exclusions.CapacityNotAllowed(amounts):
            return f"no device's request policy allows {_amounts(amounts)}"
        case exclusions.DevicesTainted(keys):
            return f"every matching device has a taint that the request does not tolerate: {join_words(keys)}"


def _published_values(field: exclusions.PublishedValues) -> str:
    if not field.values:
        return f"none has {field.name}"
    if field.compared_with is not None:
        if max(field.values) < field.compared_with:
            return f"{max(field.values)} is less than {field.compared_with}"
        if min(field.values) > field.compared_with:
            return f"{min(field.values)} is more than {field.compared_with}"
    return f"{field.name} is {join_words(map(values.show, field.values), last='or')}"


def describe_stage(stage: Stage, request: ResolvedRequest) -> str:
    """The words that follow the number of devices that pass the stage."""
    if stage.clause:
        return _clause_text(stage.clause)
    if stage.kind is StageKind.CLASS:
        return f"in class {request.device_class.name}"
    if stage.kind is StageKind.CAPACITY:
        return f"can give {_amounts(request.capacity.amounts)}"
    if stage.kind is StageKind.CONSTRAINT:
        return f"can meet the constraint on {join_words(stage.attributes)}"
    return _PLAIN_STAGES[stage.kind]


def _clause_text(clause: Clause) -> str:
    return text_of(clause.written, clause.program.text)


def _amounts(amounts: Amounts) -> str:
    return join_words(f"{quantity.to_text(amount)} of {name}" for name, amount in amounts.items())
