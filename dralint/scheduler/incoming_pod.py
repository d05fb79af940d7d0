"""The pod that is being scheduled, and the questions that the scheduler asks of each node for it."""

from collections.abc import Hashable
from typing import NamedTuple

from dralint.kube.json_data import dicts_in
from dralint.kube.release import Release
from dralint.model.claim_reader import generate_claim
from dralint.model.claims import ClaimKind
from dralint.model.clusters.cluster_node import ClusterNode
from dralint.model.clusters.inventory import NamespacedName
from dralint.model.pods.node_requirements import NodeRequirements, container_requests
from dralint.scheduler.allocation.allocations import AllocatedDevice, Allocation, DeviceUsage
from dralint.scheduler.allocation.allocator import allocate
from dralint.scheduler.allocation.requests import ResolvedClaim, resolve_claim
from dralint.scheduler.node_filters import NodeRefusal, NodeUsage, why_not_allowed
from dralint.scheduler.pod_sets import PodClaim, PodSet
from dralint.scheduler.state import ClusterState
from dralint.source.manifest import Manifest
from dralint.source.nodes import ABSENT, wrap

_INIT_CONTAINERS_REUSE_DEVICES_SINCE_MINOR = 35


class AllocatedClaim(NamedTuple):
    """A shared claim of the pod that has its devices already."""

    name: str
    """Its name in the pod."""
    allocation: Allocation


class IncomingPod:
    """The next pod of a set. Creating one raises Unschedulable if a claim cannot be resolved."""

    def __init__(self, state: ClusterState, pod_set: PodSet) -> None:
        self.state = state
        self.pod_set = pod_set
        self.requirements = pod_set.requirements
        self.is_daemon = pod_set.replicas is None

        self.allocated_claims: list[AllocatedClaim] = []
        self.unallocated_claims: list[ResolvedClaim] = []
        for pod_claim in _distinct_claims(pod_set):
            if pod_claim.shared_as in state.shared_claims:
                self.allocated_claims.append(AllocatedClaim(pod_claim.name, state.shared_claims[pod_claim.shared_as]))
            else:
                self.unallocated_claims.append(resolve_claim(state.snapshot, pod_set, pod_claim))
        self.allocations = tuple(claim.allocation for claim in self.allocated_claims)
        self.allocates_shared_claim = any(claim.pod_claim.shared_as for claim in self.unallocated_claims)

        resources = [name for name in self.requirements.resources if name in state.class_by_resource]
        self._resource_claims = [self._claim_for_resource(name) for name in resources]
        self.possible_claims = self.unallocated_claims + self._resource_claims
        """Every claim that may have to be allocated. Which of them must be depends on the node."""

        claim_keys = tuple(claim.key for claim in self.possible_claims)
        self.device_key: Hashable = (self.requirements.placement_key, claim_keys)
        """Equal for pods that find the same devices on the same nodes."""
        resource_amounts = tuple(self.requirements.resources.items())
        self.key: Hashable = (self.device_key, resource_amounts, self._anti_affinity_key(), self.allocations)
        """Equal for pods that the scheduler cannot tell apart."""

    def _anti_affinity_key(self) -> str | None:
        pod = self.requirements
        if pod.host_anti_affinity or self.state.node_usage.has_anti_affinity:
            return repr((pod.namespace, pod.labels, pod.host_anti_affinity))
        return None

    def _claim_for_resource(self, resource: str) -> ResolvedClaim:
        """The claim that the scheduler makes for an extended resource."""
        snapshot = self.state.snapshot
        request = {
            "name": resource,
            "deviceClassName": self.state.class_by_resource[resource],
            "count": _devices_requested(self.requirements, resource, snapshot.release),
        }
        claim = generate_claim(Manifest(ABSENT), ClaimKind.CLAIM, wrap(resource), request, snapshot.release)
        return resolve_claim(snapshot, self.pod_set, PodClaim(resource, claim))

    def _resource_claims_on(self, node: ClusterNode) -> list[ResolvedClaim]:
        """A node that lists an extended resource serves it by device plugin, without a claim."""
        return [claim for claim in self._resource_claims if not node.allocatable.get(claim.name)]

    def _served_by_claims(self, node: ClusterNode) -> list[str]:
        if not self._resource_claims:
            return []
        return [claim.name for claim in self._resource_claims_on(node)]

    def claims_on(self, node: ClusterNode) -> list[ResolvedClaim]:
        """The claims that must be allocated if the pod goes to this node."""
        return self.unallocated_claims + self._resource_claims_on(node)

    def allowed_nodes_named(self, name: str) -> list[ClusterNode]:
        """That one node, or none if the pod may not run on it."""
        node = self.state.snapshot.hardware.nodes_by_name.get(name)
        if node is None or why_not_allowed(node, self.requirements):
            return []
        return [node]

    def can_use_allocations_on(self, node: ClusterNode) -> bool:
        return all(allocation.is_available_on(node) for allocation in self.allocations)

    def room_on(self, node: ClusterNode) -> float:
        """How many such pods the node's free resources could hold."""
        return self.state.node_usage.room_for(node, self.requirements, self._served_by_claims(node))

    def fits_apart_from_devices(self, node: ClusterNode) -> bool:
        return (
            self.room_on(node) >= 1
            and self.can_use_allocations_on(node)
            and not self.state.node_usage.violates_anti_affinity(node, self.requirements)
        )

    def refusal_on(self, node: ClusterNode) -> NodeRefusal | None:
        """Why the pod does not fit beside those on the node. What would hold without them comes first."""
        if refusal := self.refusal_if_idle(node):
            return refusal
        return self.state.node_usage.refusal(node, self.requirements, self._served_by_claims(node))

    def refusal_if_idle(self, node: ClusterNode) -> NodeRefusal | None:
        """Why the pod would not fit even if nothing ran on the node."""
        return NodeUsage().refusal(node, self.requirements, self._served_by_claims(node))

    def find_devices(self, node: ClusterNode, *, if_idle: bool = False) -> list[list[AllocatedDevice]] | None:
        """The devices for each of `claims_on(node)`. With `if_idle`, as if nothing were allocated."""
        claims = self.claims_on(node)
        if not claims:
            return []
        usage = DeviceUsage() if if_idle else self.state.device_usage
        return allocate(self.state.snapshot, usage, node, claims)


def _distinct_claims(pod_set: PodSet) -> list[PodClaim]:
    """A ResourceClaim that the pod names twice is allocated once."""
    claims: dict[NamespacedName | int, PodClaim] = {}
    for position, pod_claim in enumerate(pod_set.claims):
        claims[pod_claim.shared_as or position] = pod_claim
    return list(claims.values())


def _devices_requested(pod: NodeRequirements, resource: str, release: Release) -> int:
    """An init container uses the devices of the containers that start after it. In 1.34 it needs its own."""
    if release.minor >= _INIT_CONTAINERS_REUSE_DEVICES_SINCE_MINOR:
        return max(int(pod.resources[resource]), 1)
    containers = dicts_in(pod.spec.get("initContainers")) + dicts_in(pod.spec.get("containers"))
    return max(int(sum(container_requests(container).get(resource, 0) for container in containers)), 1)
