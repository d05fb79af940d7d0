"""What a pod needs from a node, apart from its claims."""

from __future__ import annotations

from collections import Counter
from functools import cached_property

from dralint.kube import quantity
from dralint.kube.json_data import Json, as_dict, as_list, as_str, dicts_in, get_path
from dralint.kube.names import extended_resource_error
from dralint.kube.selectors import matches_labels

HOSTNAME = "kubernetes.io/hostname"
REQUIRED_TERMS = "requiredDuringSchedulingIgnoredDuringExecution"
Amounts = dict[str, quantity.Amount]
"""How much there is of each resource."""


def read_amounts(resources: object) -> Amounts:
    """A value that is no quantity counts as zero."""
    return {name: quantity.from_value(value) or 0 for name, value in as_dict(resources).items()}


def toleration_for(resource: str) -> dict[str, str]:
    """What the admission plugin ExtendedResourceToleration adds to a pod that asks for an extended resource."""
    return {"key": resource, "operator": "Exists", "effect": "NoSchedule"}


class NodeRequirements:
    """A pod's resources, node selection, tolerations and anti-affinity."""

    def __init__(self, spec: Json, labels: Json, namespace: str | None, *, is_admitted: bool = False) -> None:
        """`is_admitted` is for a pod from a cluster, which has all the tolerations that it will get."""
        self.spec = spec
        self.labels = labels
        self.namespace = namespace or "default"
        self.resources = _pod_requests(spec)
        """What the pod takes of a node's allocatable resources, including one of its `pods`."""
        self.node_name = as_str(spec.get("nodeName"))
        self.node_selector = as_dict(spec.get("nodeSelector"))
        self.node_affinity = get_path(spec, "affinity", "nodeAffinity", REQUIRED_TERMS)
        self.own_tolerations = dicts_in(spec.get("tolerations"))
        self.tolerations = self.own_tolerations if is_admitted else self.own_tolerations + _tolerations_for_limits(spec)
        self.anti_affinity = dicts_in(get_path(spec, "affinity", "podAntiAffinity", REQUIRED_TERMS))
        self.host_anti_affinity = [term for term in self.anti_affinity if term.get("topologyKey") == HOSTNAME]
        """The terms that keep pods on different nodes. dralint models no others."""

    @property
    def host(self) -> str:
        """The one node that the pod names, if it names one."""
        return self.node_name or as_str(self.node_selector.get(HOSTNAME))

    @property
    def other_scheduler(self) -> str | None:
        """The scheduler that the pod names, unless that is the default one."""
        name = as_str(self.spec.get("schedulerName"))
        return None if name in ("", "default-scheduler") else name

    @cached_property
    def placement_key(self) -> str:
        """Equal for pods that may run on the same nodes."""
        return repr((self.node_name, self.node_selector, self.node_affinity, self.tolerations))

    def has_anti_affinity_with(self, other: NodeRequirements) -> bool:
        """Whether the anti-affinity of either pod puts the two on different nodes."""
        return self._avoids(other) or other._avoids(self)

    def _avoids(self, other: NodeRequirements) -> bool:
        return any(self.term_selects(term, other) for term in self.host_anti_affinity)

    def term_selects(self, term: Json, other: NodeRequirements) -> bool:
        """Whether one of this pod's anti-affinity terms is about the other pod."""
        return self._covers_namespace(term, other.namespace) and matches_labels(term.get("labelSelector"), other.labels)

    def _covers_namespace(self, term: Json, namespace: str) -> bool:
        listed = as_list(term.get("namespaces"))
        selector = term.get("namespaceSelector")
        if selector is None:
            return namespace in (listed or [self.namespace])
        # This is the one label that every namespace is known to have.
        return namespace in listed or matches_labels(selector, {"kubernetes.io/metadata.name": namespace})


def _tolerations_for_limits(spec: Json) -> list[Json]:
    """Managed clusters run the admission plugin, and a manifest does not show whether another cluster does."""
    containers = dicts_in(spec.get("initContainers")) + dicts_in(spec.get("containers"))
    resources = {name for container in containers for name in container_requests(container) if "/" in name}
    return [toleration_for(name) for name in sorted(resources) if not extended_resource_error(name)]


def _pod_requests(spec: Json) -> Amounts:
    """The pod's own requests replace those of its containers. Its own limits count only where nothing else does."""
    requests = read_amounts(get_path(spec, "resources", "limits"))
    requests.update(_peak_of_containers(spec))
    requests.update(read_amounts(get_path(spec, "resources", "requests")))
    with_overhead = Counter(requests) + Counter(read_amounts(spec.get("overhead")))
    return {**with_overhead, "pods": 1}


def _peak_of_containers(spec: Json) -> Counter[str]:
    """The containers and sidecars together, or the largest init container with the sidecars that start before it."""
    running: Counter[str] = Counter()
    init_peak: Counter[str] = Counter()
    for container in dicts_in(spec.get("initContainers")):
        is_sidecar = container.get("restartPolicy") == "Always"
        if is_sidecar:
            running.update(container_requests(container))
        else:
            init_peak |= running + Counter(container_requests(container))
    for container in dicts_in(spec.get("containers")):
        running.update(container_requests(container))
    return running | init_peak  # For counters, this is the maximum of each resource.


def container_requests(container: Json) -> Amounts:
    """A request defaults to its limit."""
    return read_amounts(get_path(container, "resources", "limits")) | read_amounts(
        get_path(container, "resources", "requests")
    )
