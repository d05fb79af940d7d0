"""A node, as the scheduler sees it."""

from dralint.kube.json_data import Json, as_dict, dicts_in, get_path
from dralint.kube.selectors import matches_node
from dralint.model.pods.node_requirements import HOSTNAME, Amounts, read_amounts

ANY_NODE = "(any node)"
"""The name of the one node that is assumed when the inventory names none."""
BLOCKING_EFFECTS = ("NoSchedule", "NoExecute")


class ClusterNode:
    """A Node of the cluster."""

    __slots__ = ("allocatable", "has_real_name", "is_assumed", "is_cordoned", "labels", "name", "taints")

    def __init__(self, name: str, node: Json | None = None) -> None:
        self.name = name
        self.has_real_name = name != ANY_NODE
        self.is_assumed = node is None
        """Only its name is known, so it is taken to have any label and room for any pod."""
        self.labels = {HOSTNAME: name} if node is None else as_dict(get_path(node, "metadata", "labels"))
        self.allocatable: Amounts = read_amounts(
            get_path(node, "status", "allocatable") or get_path(node, "status", "capacity")
        )
        self.taints = blocking_taints(get_path(node, "spec", "taints"))
        self.is_cordoned = get_path(node, "spec", "unschedulable") is True

    def matches(self, node_selector: object) -> bool:
        """Apply a NodeSelector. None matches every node."""
        return node_selector is None or self.is_assumed or matches_node(node_selector, self.name, self.labels)


def blocking_taints(taints: object) -> list[Json]:
    return [taint for taint in dicts_in(taints) if taint.get("effect") in BLOCKING_EFFECTS]
