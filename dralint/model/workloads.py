"""A set of like pods: the claims that they declare, and the containers that use them."""

from __future__ import annotations

from functools import cached_property
from typing import NamedTuple

from dralint.admission.pods import REFERENCE_FIELDS
from dralint.kube import quantity
from dralint.kube.plain import mapping
from dralint.model.needs import Needs
from dralint.source.manifest import Manifest
from dralint.source.nodes import ABSENT, Node
from dralint.words import quote


class Entry(NamedTuple):
    """An item of a pod's `resourceClaims`."""

    node: Node
    name_node: Node
    field: str
    """`resourceClaimName` or `resourceClaimTemplateName`; empty unless exactly one is set."""
    reference: Node

    @property
    def name(self) -> str:
        return self.name_node.written

    @property
    def kind(self) -> str:
        return REFERENCE_FIELDS.get(self.field, "")


class Use(NamedTuple):
    """An item of a container's `resources.claims`."""

    name: Node
    request: Node


class Limit(NamedTuple):
    """An extended resource, such as nvidia.com/gpu."""

    resource: str
    node: Node
    amount: int | None


class Container(NamedTuple):
    name: str
    node: Node
    uses: list[Use]
    limits: list[Limit]
    init: bool = False

    @property
    def title(self) -> str:
        return f"container {quote(self.name)}" if self.name else "a container"

    @property
    def resources(self) -> Node:
        return self.node.get("resources")


def read_entry(node: Node) -> Entry:
    holder = node.get("source") if node.get("source").is_map else node
    fields = [key for key in REFERENCE_FIELDS if holder.get(key).present]
    field = fields[0] if len(fields) == 1 else ""
    return Entry(node, node.get("name"), field, holder.get(field))


def read_container(node: Node, name: str = "", init: bool = False) -> Container:
    resources = node.get("resources")
    uses = [Use(item.get("name"), item.get("request")) for item in resources.get("claims").items]
    limits = []
    for key, value in {**resources.get("requests").fields, **resources.get("limits").fields}.items():
        if "/" in key and value.present and (amount := quantity.of(value.value)) != 0:
            limits.append(Limit(key, value, None if amount is None else int(amount)))
    return Container(name or node.get("name").written, node, uses, limits, init)


class Workload:
    def __init__(self, manifest: Manifest, spec: Node, entries: list[Entry], containers: list[Container]) -> None:
        self.manifest = manifest
        self.namespace = manifest.namespace
        self.spec = spec
        self.entries = entries
        self.containers = containers
        self.part = ""
        """Which of an object's several pod specs this is."""
        self.pods: int | None = 1
        """None if it is unknown, or one per node."""
        self.per_node = False
        self.suspended = False
        self.controller = ABSENT
        """The spec that holds `replicas` and `strategy`."""
        self.labels = ABSENT
        self.built_in = False
        self.whole = True
        """The containers are all known, and so are the claims that each uses."""
        self.is_pod_spec = True
        """`spec` has a pod's layout, so that it can be scheduled as one."""
        self.entries_home: tuple[Node, tuple[str, ...]] | None = None
        """A mapping and the path from it to the list where an entry can be added."""
        self.in_values = False
        """It was found in the values of a chart whose layout is unknown."""
        self.chart_may_define = False
        self.strays: list[tuple[Container, Use]] = []
        """In such values, the containers' claims that seem to be meant for this pod and match none of its entries."""
        self.siblings: list[Workload] = []
        """Others that get the same entries from one default."""
        self.sound = True
        """False if the server refuses it for a reason that leaves its meaning in doubt."""
        self.refused = False

    @property
    def title(self) -> str:
        return f"{self.manifest.title} ({self.part})" if self.part else self.manifest.title

    @property
    def identity(self) -> tuple[str, str | None, str, str]:
        return self.manifest.kind, self.namespace, self.manifest.name or self.spec.source.path, self.part

    @property
    def uses(self) -> list[tuple[Container, Use]]:
        return [(container, use) for container in self.containers for use in container.uses]

    @property
    def limits(self) -> list[tuple[Container, Limit]]:
        return [(container, limit) for container in self.containers for limit in container.limits]

    @property
    def undeclared(self) -> list[tuple[Container, Use]]:
        """The containers' claims that the pod is known not to declare."""
        names = [entry.name_node.text for entry in self.entries]
        if not (self.whole and self.sound) or None in names:
            return self.strays
        return [(container, use) for container, use in self.uses if use.name.text and use.name.text not in names]

    def users_of(self, entry: Entry) -> list[Container]:
        return [c for c in self.containers if any(use.name.unknown or use.name.value == entry.name for use in c.uses)]

    def field(self, key: str) -> Node:
        return self.spec.get(key) if self.is_pod_spec else ABSENT

    @property
    def is_saved(self) -> bool:
        """Whether it was read back from a cluster, where the scheduler has filled in `nodeName`."""
        return self.manifest.kind == "Pod" and self.manifest.node.at("status", "phase").present

    @property
    def in_pod_group(self) -> bool:
        return self.field("schedulingGroup").present

    @cached_property
    def needs(self) -> Needs:
        spec = mapping(self.spec.plain()) if self.is_pod_spec else {}
        spec["containers"] = [c.node.plain() for c in self.containers if not c.init]
        spec["initContainers"] = [c.node.plain() for c in self.containers if c.init]
        return Needs(spec, mapping(self.labels.plain()), self.namespace)

    @property
    def placement_known(self) -> bool:
        nodes = [self.field(key) for key in ("nodeName", "nodeSelector", "affinity", "tolerations")]
        nodes += [container.resources for container in self.containers]
        return not self.manifest.partial and not any(inner.unknown for node in nodes for _, inner in node.walk())
