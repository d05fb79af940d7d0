"""Whether a node takes a pod, apart from devices."""

import math
from collections import Counter
from collections.abc import Collection
from typing import NamedTuple

from dralint.kube import quantity
from dralint.kube.json_data import Json
from dralint.model.clusters.cluster_node import ClusterNode
from dralint.model.pods.node_requirements import HOSTNAME, NodeRequirements
from dralint.scheduler.reasons import (
    Cause,
    ExceedsNode,
    FailedFilter,
    InsufficientResource,
    MissingLabel,
    NodeFilter,
    NodeObstacle,
    UntoleratedTaint,
)
from dralint.scheduler.taints import first_untolerated

_CORDON_TAINT = {"key": "node.kubernetes.io/unschedulable", "effect": "NoSchedule"}
_DAEMON_TOLERATIONS = [
    {"key": f"node.kubernetes.io/{name}", "operator": "Exists"}
    for name in ("not-ready", "unreachable", "disk-pressure", "memory-pressure", "pid-pressure", "unschedulable")
]
"""The DaemonSet controller adds these to each of its pods."""


class NodeRefusal(NamedTuple):
    """Why one node does not take a pod."""

    obstacle: NodeObstacle
    pod_field: str | None = None
    """The field of the pod, or the resource such as `cpu`, that is at fault."""
    cause: Cause = Cause.NODE_NOT_ALLOWED


def why_not_allowed(node: ClusterNode, pod: NodeRequirements, *, is_daemon: bool = False) -> NodeRefusal | None:
    """The selector or the taint that keeps a pod off a node, whatever else runs there."""
    if refusal := why_not_selected(node, pod):
        return refusal
    if pod.node_name:
        return None  # It bypasses the scheduler, which is what tests the taints.
    return _refusal_by_taint(node, pod.tolerations + _DAEMON_TOLERATIONS if is_daemon else pod.tolerations)


def why_not_selected(node: ClusterNode, pod: NodeRequirements) -> NodeRefusal | None:
    if pod.node_name and pod.node_name != node.name:
        return NodeRefusal(FailedFilter(node.name, NodeFilter.NODE_NAME), "nodeName")
    for key, value in pod.node_selector.items():
        if _lacks_label(node, key, value):
            return NodeRefusal(MissingLabel(node.name, key, value), "nodeSelector")
    if not node.matches(pod.node_affinity):
        return NodeRefusal(FailedFilter(node.name, NodeFilter.NODE_AFFINITY), "affinity")
    return None


def _lacks_label(node: ClusterNode, key: str, value: object) -> bool:
    if node.is_assumed and (key != HOSTNAME or not node.has_real_name):
        return False
    return node.labels.get(key) != value


def _refusal_by_taint(node: ClusterNode, tolerations: list[Json]) -> NodeRefusal | None:
    if node.is_cordoned and first_untolerated([_CORDON_TAINT], tolerations):
        return NodeRefusal(FailedFilter(node.name, NodeFilter.CORDON))
    if taint := first_untolerated(node.taints, tolerations):
        return NodeRefusal(UntoleratedTaint(node.name, taint.get("key"), taint.get("effect")))
    return None


class NodeUsage:
    """The pods on each node, and the resources that they use.

    `served_by_claims` are the extended resources that DRA provides on the node, and that its `allocatable` omits.
    """

    def __init__(self) -> None:
        self._used: dict[ClusterNode, Counter[str]] = {}
        self._pods: dict[ClusterNode, set[NodeRequirements]] = {}
        self.has_anti_affinity = False
        """Whether any pod on any node has anti-affinity."""

    def add(self, node: ClusterNode, pod: NodeRequirements) -> None:
        self._used.setdefault(node, Counter()).update(pod.resources)
        self._pods.setdefault(node, set()).add(pod)
        if pod.host_anti_affinity:
            self.has_anti_affinity = True

    def used(self, node: ClusterNode, resource: str) -> quantity.Amount:
        return self._used[node][resource] if node in self._used else 0

    def free(self, node: ClusterNode, resource: str) -> quantity.Amount:
        return node.allocatable.get(resource, 0) - self.used(node, resource)

    def room_for(self, node: ClusterNode, pod: NodeRequirements, served_by_claims: Collection[str]) -> float:
        """How many such pods still fit."""
        if node.is_assumed:
            return math.inf
        return min(self._room_by_resource(node, pod, served_by_claims).values())

    def _room_by_resource(
        self, node: ClusterNode, pod: NodeRequirements, served_by_claims: Collection[str]
    ) -> dict[str, int]:
        return {
            resource: self.free(node, resource) // requested
            for resource, requested in pod.resources.items()
            if resource not in served_by_claims
        }

    def violates_anti_affinity(self, node: ClusterNode, pod: NodeRequirements) -> bool:
        if not pod.host_anti_affinity and not self.has_anti_affinity:
            return False
        return HOSTNAME in node.labels and any(pod.has_anti_affinity_with(other) for other in self._pods.get(node, ()))

    def refusal(
        self, node: ClusterNode, pod: NodeRequirements, served_by_claims: Collection[str]
    ) -> NodeRefusal | None:
        """Why the pod does not fit beside those on the node."""
        if self.room_for(node, pod, served_by_claims) < 1:
            room = self._room_by_resource(node, pod, served_by_claims)
            scarcest = min(sorted(room), key=lambda resource: room[resource])
            return NodeRefusal(self._lack_of(scarcest, node, pod), scarcest, Cause.NODE_TOO_SMALL)
        if self.violates_anti_affinity(node, pod):
            return NodeRefusal(FailedFilter(node.name, NodeFilter.ANTI_AFFINITY), "affinity")
        return None

    def _lack_of(self, resource: str, node: ClusterNode, pod: NodeRequirements) -> NodeObstacle:
        if resource == "pods":
            return FailedFilter(node.name, NodeFilter.POD_LIMIT)
        requested = pod.resources[resource]
        allocatable = node.allocatable.get(resource, 0)
        if allocatable < requested:
            return ExceedsNode(node.name, resource, allocatable, requested)
        return InsufficientResource(node.name, resource, max(self.free(node, resource), 0), requested)
