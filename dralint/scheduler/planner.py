"""Places sets of pods one after another, each pod on the first node that takes it."""

from collections import Counter, defaultdict
from collections.abc import Hashable
from typing import NamedTuple

from dralint import limits
from dralint.model.clusters.cluster_node import ClusterNode
from dralint.model.clusters.inventory import NamespacedName
from dralint.scheduler.allocation.allocations import RESERVED_FOR_MAX_SIZE, AllocatedDevice, Allocation
from dralint.scheduler.allocation.allocator import SearchTooLong
from dralint.scheduler.allocation.requests import ResolvedRequest
from dralint.scheduler.explanation.diagnosis import Diagnosis
from dralint.scheduler.incoming_pod import IncomingPod
from dralint.scheduler.pod_sets import PodSet
from dralint.scheduler.reasons import Cause, Plain, Reason, TooManyConsumers, Unschedulable
from dralint.scheduler.skipped_nodes import SkippedNodes
from dralint.scheduler.snapshot import ClusterSnapshot
from dralint.scheduler.state import ClusterState


class Placement(NamedTuple):
    """Where the pods of a set went."""

    pod_set: PodSet
    pods: int
    pods_by_node: Counter[str]
    reason: Reason | None
    """Why the first Pending pod is Pending. None if all pods are placed."""

    @property
    def placed(self) -> int:
        return self.pods_by_node.total()

    @property
    def pending(self) -> int:
        return self.pods - self.placed


class Fit(NamedTuple):
    """A node that takes a pod, and the devices that the pod would get there."""

    pod: IncomingPod
    node: ClusterNode
    devices_by_claim: list[list[AllocatedDevice]]


class Planner:
    """The scheduler's main loop. It records each pod that it places in `state`."""

    def __init__(self, state: ClusterState) -> None:
        self.state = state
        self._diagnosis = Diagnosis(state)
        self._last_pod: IncomingPod | None = None
        self._without_devices: defaultdict[Hashable, SkippedNodes] = defaultdict(SkippedNodes)
        """By `IncomingPod.device_key`."""
        self._without_room: defaultdict[Hashable, SkippedNodes] = defaultdict(SkippedNodes)
        """By `IncomingPod.key`."""
        self._error_prone_nodes: dict[Hashable, list[ClusterNode]] = {}
        """By `IncomingPod.device_key`."""

    def place(self, pod_set: PodSet) -> Placement:
        is_daemon = pod_set.replicas is None
        allowed = self.state.snapshot.allowed_nodes(pod_set.requirements, is_daemon=is_daemon)
        pods = len(allowed) if pod_set.replicas is None else pod_set.replicas
        pods_by_node: Counter[str] = Counter()
        if pods == 0:
            return Placement(pod_set, pods, pods_by_node, reason=None)
        if pod_set.blocked_by:
            return Placement(pod_set, pods, pods_by_node, pod_set.blocked_by)

        reason = None
        for ordinal in range(min(pods, limits.PODS_PER_WORKLOAD)):
            nodes = [allowed[ordinal]] if is_daemon else allowed
            result = self._schedule(pod_set, nodes, pods_left=pods - ordinal)
            if isinstance(result, Fit):
                self._bind(result, ordinal)
                pods_by_node[result.node.name] += 1
                continue
            reason = reason or result
            if not is_daemon:
                break  # The other pods would fail in the same way. Those of a DaemonSet each try another node.
        if reason is None and pods > limits.PODS_PER_WORKLOAD:
            reason = Reason(Cause.UNDECIDED, Plain.TOO_MANY_PODS)
        return Placement(pod_set, pods, pods_by_node, reason)

    def try_one_pod(self, pod_set: PodSet) -> Fit | Reason:
        """Where one more pod would go, or why it would be Pending. Nothing is placed."""
        if pod_set.blocked_by:
            return pod_set.blocked_by
        one_pod = pod_set._replace(replicas=1)
        return self._schedule(one_pod, self.state.snapshot.allowed_nodes(pod_set.requirements), pods_left=1)

    def _schedule(self, pod_set: PodSet, nodes: list[ClusterNode], *, pods_left: int) -> Fit | Reason:
        try:
            pod = self._next_pod(pod_set)
            return self._find_fit(pod, nodes, pods_left) or self._diagnosis.explain(pod, nodes)
        except Unschedulable as error:
            return error.reason
        except SearchTooLong:
            return Reason(Cause.UNDECIDED, Plain.SEARCH_TOO_LONG)

    def _next_pod(self, pod_set: PodSet) -> IncomingPod:
        """The pods of a set are all alike, except that the first one allocates the claims that they share."""
        pod = self._last_pod
        if pod is None or pod.pod_set is not pod_set or pod.allocates_shared_claim:
            pod = IncomingPod(self.state, pod_set)
            self._last_pod = pod
        return pod

    def _find_fit(self, pod: IncomingPod, nodes: list[ClusterNode], pods_left: int) -> Fit | None:
        _check_claims(pod)
        if pod.is_daemon:
            return self._first_fit(pod, nodes, pods_left, SkippedNodes(), SkippedNodes())
        for allocation in pod.allocations:
            if allocation.node_name:
                nodes = pod.allowed_nodes_named(allocation.node_name)
                return self._first_fit(pod, nodes, pods_left, SkippedNodes(), SkippedNodes())
        self._raise_error_of_any_node(pod, nodes)
        return self._first_fit(
            pod, nodes, pods_left, self._without_devices[pod.device_key], self._without_room[pod.key]
        )

    def _first_fit(
        self,
        pod: IncomingPod,
        nodes: list[ClusterNode],
        pods_left: int,
        without_devices: SkippedNodes,
        without_room: SkippedNodes,
    ) -> Fit | None:
        roomiest = None
        position = -1
        while True:
            position = without_devices.first_from(without_room.first_from(position + 1))
            if position >= len(nodes):
                return roomiest
            node = nodes[position]

            if not pod.fits_apart_from_devices(node):
                without_room.add(position)
                # Pods of other sizes share `without_devices`, so this saves each of them a visit.
                has_new_pods = without_devices.visit(position, self.state.node_usage.used(node, "pods"))
                if has_new_pods and _is_out_of_devices(pod, node):
                    without_devices.add(position)
                continue

            devices = pod.find_devices(node)
            if devices is None:
                without_devices.add(position)
                continue

            # The first pod ties a shared claim to its node, so that node should have room for the other pods too.
            if not pod.allocates_shared_claim or pod.room_on(node) >= pods_left:
                return Fit(pod, node, devices)
            if roomiest is None or pod.room_on(node) > pod.room_on(roomiest.node):
                roomiest = Fit(pod, node, devices)

    def _raise_error_of_any_node(self, pod: IncomingPod, nodes: list[ClusterNode]) -> None:
        """The scheduler searches every node, and an error on one keeps the pod off all the others too."""
        if pod.device_key not in self._error_prone_nodes:
            self._error_prone_nodes[pod.device_key] = _error_prone_nodes(pod, nodes)
        for node in self._error_prone_nodes[pod.device_key]:
            if pod.fits_apart_from_devices(node):
                pod.find_devices(node)

    def _bind(self, fit: Fit, ordinal: int) -> None:
        pod, node, devices_by_claim = fit
        pod_set = pod.pod_set
        self.state.node_usage.add(node, pod.requirements)
        for allocation in pod.allocations:
            allocation.consumers[pod_set.title] += 1

        pod_name = pod_set.name if pod_set.kind == "Pod" else f"{pod_set.name}-{ordinal}"
        for claim, devices in zip(pod.claims_on(node), devices_by_claim, strict=True):
            shared_as = claim.pod_claim.shared_as
            namespace, name = shared_as or NamespacedName(pod.requirements.namespace, f"{pod_name}-{claim.name}")
            allocation = Allocation(
                namespace=namespace,
                name=name,
                devices=devices,
                consumers=Counter([pod_set.title]),
                node_name=node.name if any(map(_ties_claim_to_node, devices)) else None,
            )
            self.state.device_usage.add(allocation)
            if shared_as:
                self.state.shared_claims[shared_as] = allocation


def _check_claims(pod: IncomingPod) -> None:
    """Raise Unschedulable if the pod cannot have its claims, whatever the node."""
    if pod.requirements.node_name and pod.unallocated_claims:
        raise Unschedulable(Cause.PINNED, Plain.NODE_NAME_SET, pod.unallocated_claims[0].name)
    for name, allocation in pod.allocated_claims:
        if allocation.pods >= RESERVED_FOR_MAX_SIZE and not any(
            claim.is_for_group for claim in pod.pod_set.claims if claim.name == name
        ):
            raise Unschedulable(Cause.NOT_SHAREABLE, TooManyConsumers(allocation), name)


def _ties_claim_to_node(allocated: AllocatedDevice) -> bool:
    return bool(allocated.device.node_name or allocated.device.fields.get("bindsToNode"))


def _is_out_of_devices(pod: IncomingPod, node: ClusterNode) -> bool:
    """True only if the search ends with a clear no."""
    try:
        return pod.find_devices(node) is None
    except (Unschedulable, SearchTooLong):
        return False


def _error_prone_nodes(pod: IncomingPod, nodes: list[ClusterNode]) -> list[ClusterNode]:
    """The nodes on which the search for the pod's devices may end in an error."""
    requests = [request for claim in pod.unallocated_claims for request in claim.options]
    failing_nodes = _nodes_with_failing_selector(requests)
    if None in failing_nodes:
        return nodes
    if _may_meet_other_errors(pod.state.snapshot, requests):
        return [node for node in nodes if node.name in failing_nodes or _has_error_when_idle(pod, node)]
    if not failing_nodes:
        return []  # The usual case, which must not cost a pass over all nodes.
    return [node for node in nodes if node.name in failing_nodes]


def _nodes_with_failing_selector(requests: list[ResolvedRequest]) -> set[str | None]:
    """Their names. A device on the network has none, and any node may be able to use it."""
    return {device.node_name for request in requests for device in request.selector_results.failures}


def _may_meet_other_errors(snapshot: ClusterSnapshot, requests: list[ResolvedRequest]) -> bool:
    return bool(snapshot.hardware.broken_pools) or any(
        request.asks_for_all or request.option.derived_attributes for request in requests
    )


def _has_error_when_idle(pod: IncomingPod, node: ClusterNode) -> bool:
    try:
        pod.find_devices(node, if_idle=True)
    except Unschedulable:
        return True
    return not all(device.pool.is_valid for device in pod.state.snapshot.hardware.devices_of(node))
