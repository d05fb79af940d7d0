"""Tells which nodes could never hold a pod, without a look at each node for each pod."""

from collections.abc import Hashable

from dralint.model.clusters.cluster_node import ClusterNode
from dralint.scheduler.incoming_pod import IncomingPod


class NodeSizes:
    """Some nodes, grouped by what they can allocate. The first node of each size stands for the others."""

    def __init__(self, nodes: list[ClusterNode]) -> None:
        first_by_size: dict[Hashable, ClusterNode] = {}
        self._sample_of: dict[ClusterNode, ClusterNode] = {}
        for node in nodes:
            size = (node.is_assumed, frozenset(node.allocatable.items()))
            self._sample_of[node] = first_by_size.setdefault(size, node)
        self.samples = list(first_by_size.values())
        self._large_enough: dict[Hashable, frozenset[ClusterNode]] = {}

    def large_enough_for(self, pod: IncomingPod) -> frozenset[ClusterNode]:
        """The samples that would hold the pod if nothing else ran on them."""
        if pod.key not in self._large_enough:
            self._large_enough[pod.key] = frozenset(node for node in self.samples if not pod.refusal_if_idle(node))
        return self._large_enough[pod.key]

    def nodes_like(self, samples: frozenset[ClusterNode]) -> list[ClusterNode]:
        return [node for node, sample in self._sample_of.items() if sample in samples]
