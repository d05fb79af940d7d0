"""Finds the most useful reason why no node takes a pod."""

from collections.abc import Hashable
from itertools import chain, islice

from dralint.kube.release import SchedulerBug
from dralint.model.clusters.cluster_node import ClusterNode
from dralint.model.clusters.hardware import Device
from dralint.scheduler import reasons
from dralint.scheduler.allocation.allocations import Allocation, DeviceUsage
from dralint.scheduler.allocation.allocator import can_allocate
from dralint.scheduler.allocation.requests import ResolvedClaim
from dralint.scheduler.explanation.double_request import claim_that_replaces
from dralint.scheduler.explanation.exclusions import ClassMatchesNothing, DevicesTainted, DriverAbsent, Exclusion
from dralint.scheduler.explanation.funnel import find_exclusion_of_all
from dralint.scheduler.explanation.node_sizes import NodeSizes
from dralint.scheduler.incoming_pod import IncomingPod
from dralint.scheduler.node_filters import NodeRefusal, why_not_allowed, why_not_selected
from dralint.scheduler.reasons import Cause, Plain, Reason
from dralint.scheduler.state import ClusterState

_MOST_HOLDERS_LISTED = 200


class Diagnosis:
    """Explains Pending pods. It remembers its work, because a full cluster has many that are alike.

    Other pods are blamed only where the pod would fit without them.

    In every method, `nodes` are those that the pod's selectors and tolerations allow.
    """

    def __init__(self, state: ClusterState) -> None:
        self._state = state
        self._snapshot = state.snapshot
        self._nodes_ruled_out: dict[Hashable, int] = {}
        self._sizes: dict[Hashable, NodeSizes] = {}
        self._small_nodes: dict[Hashable, ClusterNode | None] = {}
        self._device_reasons: dict[Hashable, Reason] = {}

    def explain(self, pod: IncomingPod, nodes: list[ClusterNode]) -> Reason:
        reason = self._find_reason(pod, nodes)
        if reason.cause is Cause.NODE_TOO_SMALL and reason.pod_field:
            return reason._replace(replacing_claim=claim_that_replaces(pod, reason.pod_field))
        return reason

    def _find_reason(self, pod: IncomingPod, nodes: list[ClusterNode]) -> Reason:
        if reason := self._blame_allocated_claim(pod, nodes):
            return self._blame_request(pod) or reason
        own_node = nodes[0] if pod.is_daemon else None
        pod_key = (pod.device_key, own_node, pod.allocations)
        if pod_key not in self._sizes:
            self._sizes[pod_key] = NodeSizes(nodes)
        sizes = self._sizes[pod_key]
        if reason := _blame_node_for_pod_without_claims(pod, sizes):
            return reason
        if reason := self._blame_node_with_free_devices(pod, nodes, pod_key):
            return reason

        large_sizes = sizes.large_enough_for(pod)
        reason_key = (pod_key, tuple(claim.name for claim in pod.unallocated_claims), large_sizes)
        if reason_key not in self._small_nodes:
            self._small_nodes[reason_key] = self._small_node_to_blame(pod, nodes, sizes.nodes_like(large_sizes))
        small_node = self._small_nodes[reason_key]
        if small_node and (refusal := pod.refusal_if_idle(small_node)):
            return _node_reason(refusal, pod.claims_on(small_node), devices_are_free=False)

        if reason_key not in self._device_reasons:
            reason = self._blame_devices(pod, nodes, sizes.nodes_like(large_sizes))
            self._device_reasons[reason_key] = reason._replace(may_be_capacity_bug=self._may_be_bug(pod, reason))
        return self._device_reasons[reason_key]

    def _may_be_bug(self, pod: IncomingPod, reason: Reason) -> bool:
        return (
            SchedulerBug.CAPACITY_OF_WRONG_DEVICE in self._snapshot.bugs
            and reason.cause in (Cause.ALL_TAKEN, Cause.NOT_ENOUGH)
            and any(map(_requests_capacity, pod.unallocated_claims))
        )

    def _blame_allocated_claim(self, pod: IncomingPod, nodes: list[ClusterNode]) -> Reason | None:
        """A shared claim is allocated already, and the pod cannot go where its devices are."""
        if not pod.allocated_claims:
            return None
        claim_name, allocation = pod.allocated_claims[0]
        if allocation.node_name and not pod.is_daemon:
            nodes = pod.allowed_nodes_named(allocation.node_name)
        refusals = [pod.refusal_on(node) for node in nodes if pod.can_use_allocations_on(node)]
        if None in refusals:
            return None

        refusal = refusals[0] if refusals else self._why_not_allowed_beside(allocation, pod)
        if refusal and refusal.cause is Cause.NODE_TOO_SMALL:
            no_room = reasons.NoRoomBesideClaim(allocation, refusal.obstacle)
            return Reason(Cause.NODE_TOO_SMALL, no_room, claim_name, pod_field=refusal.pod_field)
        obstacle = refusal.obstacle if refusal else None
        return Reason(Cause.NOT_SHAREABLE, reasons.ClaimOutOfReach(allocation, obstacle), claim_name)

    def _why_not_allowed_beside(self, allocation: Allocation, pod: IncomingPod) -> NodeRefusal | None:
        if allocation.node_name is None:
            return None
        node = self._snapshot.hardware.nodes_by_name[allocation.node_name]
        return why_not_allowed(node, pod.requirements)

    def _blame_node_with_free_devices(
        self, pod: IncomingPod, nodes: list[ClusterNode], pod_key: Hashable
    ) -> Reason | None:
        """A node has the devices free, but has no room for the pod. The scan resumes where the last one stopped."""
        for position in range(self._nodes_ruled_out.get(pod_key, 0), len(nodes)):
            node = nodes[position]
            has_devices = pod.can_use_allocations_on(node) and self._has_devices(pod, node, self._state.device_usage)
            if has_devices and (refusal := pod.refusal_on(node)):
                return _node_reason(refusal, pod.claims_on(node), devices_are_free=True)
            self._nodes_ruled_out[pod_key] = position + 1
        return None

    def _small_node_to_blame(
        self, pod: IncomingPod, nodes: list[ClusterNode], large_nodes: list[ClusterNode]
    ) -> ClusterNode | None:
        """A node that has the devices, if all nodes that have them are too small for the pod."""
        if len(large_nodes) == len(nodes) or self._first_with_devices_if_idle(pod, large_nodes):
            return None
        return self._first_with_devices_if_idle(pod, nodes)

    def _first_with_devices_if_idle(self, pod: IncomingPod, nodes: list[ClusterNode]) -> ClusterNode | None:
        for node in nodes:
            if pod.can_use_allocations_on(node) and self._has_devices(pod, node, DeviceUsage()):
                return node
        return None

    def _blame_devices(self, pod: IncomingPod, nodes: list[ClusterNode], large_nodes: list[ClusterNode]) -> Reason:
        if reason := self._blame_request(pod):
            return reason
        if node := self._first_with_devices_if_idle(pod, large_nodes):
            return self._blame_other_claims(pod.claims_on(node), large_nodes)
        return self._blame_forbidden_node(pod) or self._blame_hardware(pod, nodes)

    def _blame_request(self, pod: IncomingPod) -> Reason | None:
        """No device in the cluster can serve one of the requests."""
        for claim in pod.possible_claims:
            for options in claim.requests:
                if exclusion := find_exclusion_of_all(self._snapshot, options):
                    return Reason(self._cause_of(exclusion), exclusion, claim.name)
        return None

    def _cause_of(self, exclusion: Exclusion) -> Cause:
        if isinstance(exclusion, DriverAbsent):
            return Cause.NO_DRIVER
        if isinstance(exclusion, ClassMatchesNothing) and not self._snapshot.hardware.devices:
            return Cause.NO_DRIVER
        if isinstance(exclusion, DevicesTainted):
            return Cause.TAINTED
        return Cause.NOTHING_MATCHES

    def _blame_other_claims(self, claims: list[ResolvedClaim], nodes: list[ClusterNode]) -> Reason:
        """The pod would fit if nothing were allocated."""
        usage = self._state.device_usage
        claim = self._first_that_fits_nowhere(claims, nodes, usage) or claims[-1]
        matching = self._matching_devices(claim, nodes)
        is_meant_to_share = bool(claim.pod_claim.claim.sharing_strategy) or _requests_capacity(claim)
        taken = reasons.DevicesTaken(
            matching=len(matching),
            free=sum(usage.can_give(device) for device in matching),
            holders=self._holders_of(matching),
            expects_sharing=is_meant_to_share and not any(device.is_shareable for device in matching),
        )
        return Reason(Cause.NOT_SHAREABLE if taken.expects_sharing else Cause.ALL_TAKEN, taken, claim.name)

    def _holders_of(self, devices: list[Device]) -> list[Allocation]:
        """A partition can be blocked by any other device of its pool."""
        blocking = chain.from_iterable(
            device.pool.devices if device.consumed_counters else [device] for device in devices
        )
        holders = chain.from_iterable(map(self._state.device_usage.holders, blocking))
        return list(islice(holders, _MOST_HOLDERS_LISTED))

    def _blame_forbidden_node(self, pod: IncomingPod) -> Reason | None:
        """A node has the devices, but taints or selectors keep the pod off it. The nodes that it selects come first."""
        if pod.is_daemon:
            return None
        nodes = self._snapshot.hardware.nodes
        selected = [node for node in nodes if not why_not_selected(node, pod.requirements)]
        for node in dict.fromkeys([*selected, *nodes]):
            refusal = why_not_allowed(node, pod.requirements)
            if refusal is None or not self._has_devices(pod, node, DeviceUsage()):
                continue
            if selected and node not in selected and pod.possible_claims:
                detail = reasons.SelectedNodesLackDevices([other.name for other in selected], node.name)
                return Reason(refusal.cause, detail, pod_field=refusal.pod_field)
            return _node_reason(refusal, pod.possible_claims, devices_are_free=False)
        return None

    def _blame_hardware(self, pod: IncomingPod, nodes: list[ClusterNode]) -> Reason:
        """Even with nothing allocated, no node has the devices."""
        claims = pod.possible_claims
        if not claims:
            return Reason(Cause.NODE_NOT_ALLOWED, Plain.NO_NODE_ALLOWED)
        claim = self._first_that_fits_nowhere(claims, nodes, DeviceUsage())
        if claim is None:
            return Reason(Cause.NOT_ENOUGH, Plain.CLAIMS_NEED_DIFFERENT_NODES, claims[-1].name)
        if claim.constraints and self._fits_somewhere(claim._replace(constraints=[]), nodes, DeviceUsage()):
            attributes = [constraint.node.written for constraint in claim.constraints]
            return Reason(Cause.NOTHING_MATCHES, reasons.UnmetConstraints(attributes), claim.name)
        too_few = reasons.TooFewDevices(
            pod_claim=claim.name,
            needed=_fewest_devices(claim),
            most_on_one_node=max((len(self._matching_devices(claim, [node])) for node in nodes), default=0),
            only_node=nodes[0].name if pod.is_daemon else None,
        )
        return Reason(Cause.NOT_ENOUGH, too_few, claim.name)

    def _has_devices(self, pod: IncomingPod, node: ClusterNode, usage: DeviceUsage) -> bool:
        return can_allocate(self._snapshot, usage, node, pod.claims_on(node))

    def _fits_somewhere(self, claim: ResolvedClaim, nodes: list[ClusterNode], usage: DeviceUsage) -> bool:
        return any(can_allocate(self._snapshot, usage, node, [claim]) for node in nodes)

    def _first_that_fits_nowhere(
        self, claims: list[ResolvedClaim], nodes: list[ClusterNode], usage: DeviceUsage
    ) -> ResolvedClaim | None:
        for claim in claims:
            if not self._fits_somewhere(claim, nodes, usage):
                return claim
        return None

    def _matching_devices(self, claim: ResolvedClaim, nodes: list[ClusterNode]) -> list[Device]:
        """A device on the network counts once, however many of the nodes can use it."""
        devices = dict.fromkeys(chain.from_iterable(map(self._snapshot.hardware.devices_of, nodes)))
        return [device for device in devices if any(request.matches(device) for request in claim.options)]


def _blame_node_for_pod_without_claims(pod: IncomingPod, sizes: NodeSizes) -> Reason | None:
    """Every node refuses it. The one that comes nearest says most: not a CPU node, for a pod with a GPU limit."""
    if pod.possible_claims or pod.allocations:
        return None
    large_enough = sizes.large_enough_for(pod)

    def distance(node: ClusterNode) -> tuple[int, bool]:
        not_offered = [resource for resource in pod.requirements.resources if not node.allocatable.get(resource)]
        return len(not_offered), node not in large_enough

    nearest = min(sizes.samples, key=distance, default=None)
    refusal = pod.refusal_on(nearest) if nearest else None
    return _node_reason(refusal, [], devices_are_free=False) if refusal else None


def _node_reason(refusal: NodeRefusal, claims: list[ResolvedClaim], *, devices_are_free: bool) -> Reason:
    if not claims:
        return Reason(refusal.cause, refusal.obstacle, pod_field=refusal.pod_field)
    detail = reasons.DevicesOnUnusableNode(refusal.obstacle, are_free=devices_are_free)
    return Reason(refusal.cause, detail, pod_field=refusal.pod_field)


def _requests_capacity(claim: ResolvedClaim) -> bool:
    return any(request.capacity.amounts for request in claim.options)


def _fewest_devices(claim: ResolvedClaim) -> int:
    """`allocationMode: All` counts as one."""
    devices = 0
    for options in claim.requests:
        devices += min(request.option.count or 1 for request in options)
    return devices
