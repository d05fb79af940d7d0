"""A set of identical pods: the claims that they declare, and the containers that use them."""

from __future__ import annotations

from collections.abc import Mapping
from enum import Enum, auto
from typing import NamedTuple

from dralint.bundles.helm.release import ChartRelease
from dralint.doubt import Doubt
from dralint.kube.json_data import as_dict
from dralint.model.claims import Claim, ClaimKind
from dralint.model.pods.containers import Container, ContainerClaim, ExtendedResource
from dralint.model.pods.node_requirements import NodeRequirements
from dralint.records import derived, record
from dralint.skips import Skip
from dralint.source.manifest import Manifest
from dralint.source.nodes import ABSENT, YamlNode

KIND_BY_REFERENCE_FIELD = {kind.reference_field: kind for kind in ClaimKind}

_MAY_DECLARE_MORE = Doubt.UNKNOWN_SPEC | Doubt.UNKNOWN_CLAIM_REFS
_MAY_RUN_ELSEWHERE = Doubt.UNKNOWN_PLACEMENT | Doubt.PART_OF_POD


class PodClaimRef(NamedTuple):
    """An item of a pod's `resourceClaims`: a local name, and the claim or template that it stands for."""

    node: YamlNode
    name_node: YamlNode
    kind: ClaimKind | None
    """None unless exactly one of `resourceClaimName` and `resourceClaimTemplateName` is set."""
    target: YamlNode
    """The value of that field."""

    @property
    def name(self) -> str:
        return self.name_node.written

    def repeats(self, other: PodClaimRef) -> bool:
        return (self.name, self.kind, self.target.written) == (other.name, other.kind, other.target.written)


def read_claim_ref(node: YamlNode) -> PodClaimRef:
    # Before Kubernetes 1.31, the reference was inside `source`.
    holder = node.get("source") if node.get("source").is_map else node
    set_fields = [key for key in KIND_BY_REFERENCE_FIELD if holder.get(key).present]
    if len(set_fields) != 1:
        return PodClaimRef(node, node.get("name"), kind=None, target=ABSENT)
    (key,) = set_fields
    return PodClaimRef(node, node.get("name"), KIND_BY_REFERENCE_FIELD[key], holder.get(key))


class ClaimUse(NamedTuple):
    """A claim that one of a pod's containers uses."""

    container: Container
    claim: ContainerClaim


class ContainerLimit(NamedTuple):
    """An extended resource that one of a pod's containers asks for."""

    container: Container
    limit: ExtendedResource


class ListLocation(NamedTuple):
    """Where a list is, or would be added: a mapping that exists, and the keys below it."""

    parent: YamlNode
    path: tuple[str, ...]


class PodLayout(Enum):
    """How a workload's `spec` is laid out."""

    POD_SPEC = auto()
    """Like a pod's, so its scheduling fields can be read."""
    CUSTOM = auto()
    """In a custom resource's own way."""
    CHART_VALUES = auto()
    """In the values of a chart that dralint does not know. Only the claim references are recognised."""
    LIMITS_ONLY = auto()
    """Nothing is known of it but its legacy limits. Only policies and `dralint usage` see such a workload."""


class WorkloadId(NamedTuple):
    """Equal for the same workload in several overlays."""

    kind: str
    namespace: str | None
    name: str
    part: str


@record
class Workload:
    """One pod spec, and how many pods are made from it. An object such as a RayCluster has several."""

    manifest: Manifest
    namespace: str | None
    spec: YamlNode
    layout: PodLayout
    claim_refs: list[PodClaimRef]
    containers: list[Container]
    doubt: Doubt
    is_refused: bool = False
    """The API server will not create its pods."""

    part: str = ""
    """Which of the object's pod specs this is, if there are several."""
    pods: int | None = 1
    """None if the number is unknown, or if there is one pod on each node."""
    max_pods: int | None = 0
    """How far the object's own settings let the pods grow. 0 if they do not, and None if no bound is known."""
    per_node: bool = False
    suspended: bool = False
    runs_in_turn: bool = False
    """It is a step of a workflow, so its pods need not exist together with those of the other steps."""
    controller: YamlNode = ABSENT
    """For a built-in kind, the spec that holds `replicas` and `strategy`."""
    labels: YamlNode = ABSENT
    group_claims: YamlNode = ABSENT
    """A Job's `scheduling.resourceClaims`."""

    claim_refs_location: ListLocation | None = None
    """Where a fix can add to `resourceClaims`."""
    release: ChartRelease | None = None
    """The release in whose values it is, if the chart is not rendered."""
    printed_kind: str = ""
    """The kind of object that a chart makes of these values, if that is known."""
    inherits_refs_from: YamlNode | None = None
    """The values whose default `resourceClaims` it gets. Other workloads may get the same."""
    unmatched_uses: tuple[ClaimUse, ...] = ()
    """In chart values, the containers' claims that seem to be meant for this pod and match none of its names."""
    own_templates: Mapping[PodClaimRef, Claim] | None = None
    """The references that lead to a template which an operator makes for this object alone."""
    copies_foreign_template: bool = False
    """Its `namespace` is that of a template, of which the operator makes claims in the object's own namespace."""
    gap: Skip | None = None
    """Why an operator may make more of it than is in view."""

    @property
    def title(self) -> str:
        """How a message names it."""
        return f"{self.manifest.title} ({self.part})" if self.part else self.manifest.title

    @property
    def kind(self) -> str:
        """The kind of the object that runs the pods."""
        return self.printed_kind or self.manifest.kind

    @property
    def identity(self) -> WorkloadId:
        return WorkloadId(self.manifest.kind, self.namespace, self.manifest.name or self.spec.source.path, self.part)

    @property
    def charged_namespace(self) -> str | None:
        """The namespace in which its claims are made."""
        return self.manifest.namespace if self.copies_foreign_template else self.namespace

    @property
    def min_pods(self) -> int:
        """A number that is unknown, or one for each node, counts as one."""
        return 1 if self.pods is None else self.pods

    @property
    def is_part_of_pod(self) -> bool:
        """An operator merges it with something that is not in view."""
        return self.doubt.has_any(Doubt.PART_OF_POD)

    @derived
    def uses(self) -> list[ClaimUse]:
        return [ClaimUse(container, claim) for container in self.containers for claim in container.claims]

    @derived
    def limits(self) -> list[ContainerLimit]:
        return [ContainerLimit(container, limit) for container in self.containers for limit in container.limits]

    @derived
    def undeclared_uses(self) -> list[ClaimUse]:
        """The containers' claims that the pod is known not to declare."""
        declared = [ref.name_node.text for ref in self.claim_refs]
        # A container that is not in view cannot add to the list that a pod spec declares.
        has_own_list = self.layout is PodLayout.POD_SPEC and bool(declared)
        obstacles = _MAY_DECLARE_MORE if has_own_list else Doubt.UNKNOWN_USES
        if self.doubt.has_any(obstacles) or None in declared:
            return list(self.unmatched_uses)
        # The rest of the pod may declare any name. Only a declared claim that nothing uses is a sign of a typo.
        if self.is_part_of_pod and all(map(self.containers_using, self.claim_refs)):
            return []
        return [use for use in self.uses if use.claim.name.text and use.claim.name.text not in declared]

    def containers_using(self, ref: PodClaimRef) -> list[Container]:
        """The containers that use a claim, or that may do so once their placeholders are filled in."""

        def may_name_it(claim: ContainerClaim) -> bool:
            return claim.name.value == ref.name or claim.name.is_unknown or ref.name_node.is_unknown

        return [container for container in self.containers if any(map(may_name_it, container.claims))]

    def pod_field(self, key: str) -> YamlNode:
        """A field of the pod spec. In any other layout, a key of the same name may mean something else."""
        return self.spec.get(key) if self.layout is PodLayout.POD_SPEC else ABSENT

    @property
    def is_saved_from_cluster(self) -> bool:
        """Whether it is a pod from `kubectl get`, in which the scheduler has filled in `nodeName`."""
        return self.manifest.kind == "Pod" and self.manifest.node.at("status", "phase").present

    @property
    def in_pod_group(self) -> bool:
        return self.pod_field("schedulingGroup").present

    @property
    def is_pod_group(self) -> bool:
        """Whether it is the PodGroup itself, which has claims and no containers."""
        return (self.manifest.group, self.manifest.kind) == ("scheduling.k8s.io", "PodGroup")

    @derived
    def group_claim_refs(self) -> list[PodClaimRef]:
        """The claims that a Job makes once for all its pods."""
        return [read_claim_ref(item) for item in self.group_claims.items]

    @derived
    def requirements(self) -> NodeRequirements:
        spec = as_dict(self.spec.plain()) if self.layout is PodLayout.POD_SPEC else {}
        spec["containers"] = [container.node.plain() for container in self.containers if not container.is_init]
        spec["initContainers"] = [container.node.plain() for container in self.containers if container.is_init]
        return NodeRequirements(spec, as_dict(self.labels.plain()), self.namespace)

    @property
    def known_requirements(self) -> NodeRequirements | None:
        """The requirements, unless a placeholder or an unseen patch could change them."""
        return None if self.doubt.has_any(_MAY_RUN_ELSEWHERE) else self.requirements
