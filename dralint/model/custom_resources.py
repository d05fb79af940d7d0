"""Reads custom resources with a layout of their own, by the descriptions in schemas/ and in the configuration."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any, NamedTuple

from dralint import data
from dralint.admission import pods
from dralint.admission.result import AdmissionResult
from dralint.doubt import Doubt
from dralint.kube.release import Release
from dralint.model.claim_reader import generate_claim
from dralint.model.claims import Claim, ClaimKind
from dralint.model.pods.containers import Container, ContainerClaim, read_container
from dralint.model.pods.pod_admission import admit_pod, references_only
from dralint.model.pods.pod_specs import Ancestor, count_pods
from dralint.model.pods.scaling import most_replicas_in
from dralint.model.pods.workloads import PodLayout, Workload
from dralint.source.manifest import Manifest
from dralint.source.nodes import ABSENT, YamlNode

if TYPE_CHECKING:
    from dralint.config.operators.description import Operator


class GeneratedClaim(NamedTuple):
    """The claim or template that an operator makes for each object of a kind."""

    kind: ClaimKind
    name_path: str
    request: str
    class_name: str | None


class KindDescription(NamedTuple):
    """Where one kind keeps its pods and claims. Paths are dotted, as docs/configuration.md describes them."""

    kind: str
    group: str | None
    """None matches any group."""
    pods_path: str | None
    claims_path: str
    container_paths: list[str] | None
    use_paths: list[str] | None
    """For a kind without containers, such as a virtual machine: the fields that name one of the pod's claims."""
    request_key: str
    """The key beside such a field that names a request."""
    values_paths: list[str]
    generates: GeneratedClaim | None

    def describes(self, manifest: Manifest) -> bool:
        return self.kind == manifest.kind and self.group in (None, manifest.group)


def _parse_description(fields: dict[str, Any]) -> KindDescription:
    generates = None
    if made := fields.get("generates"):
        request = made.get("request", "device")
        generates = GeneratedClaim(ClaimKind(made["kind"]), made["name"], request, made.get("class"))
    return KindDescription(
        kind=fields["kind"],
        group=fields.get("group"),
        pods_path=fields.get("pods"),
        claims_path=fields.get("claims", "resourceClaims"),
        container_paths=fields.get("containers"),
        use_paths=fields.get("uses"),
        request_key=fields.get("request", ""),
        values_paths=fields.get("values", []),
        generates=generates,
    )


class CustomResources:
    """All descriptions of kinds. A user's description of a kind replaces the bundled ones."""

    def __init__(self, configured: Iterable[dict[str, Any]] = (), operators: Sequence[Operator] = ()) -> None:
        self._operators = operators
        self._configured = [_parse_description(fields) for fields in configured]
        self._bundled = [_parse_description(fields) for fields in data.load_json("custom-resources")]
        self.operator_groups = data.names("schemas/operators", ".yaml")
        """The API groups of the operators that dralint knows."""

    def descriptions_of(self, manifest: Manifest) -> list[KindDescription]:
        configured = [description for description in self._configured if description.describes(manifest)]
        if configured or _first_for(manifest, self._operators):
            return configured
        return [description for description in self._bundled if description.describes(manifest)]

    def operator_of(self, manifest: Manifest) -> Operator | None:
        operator = _first_for(manifest, self._operators)
        if operator is None and manifest.group in self.operator_groups:
            from dralint.config.operators.reader import bundled_operators

            return _first_for(manifest, bundled_operators(manifest.group))
        return operator

    def is_configured(self, manifest: Manifest) -> bool:
        return any(description.describes(manifest) for description in self._configured)

    def kinds_to_look_for(self) -> list[str]:
        """The kinds that make a file matter, even if it holds no other word about devices."""
        generating = [description for description in self._bundled if description.generates]
        kinds = [description.kind for description in generating + self._configured]
        return kinds + [operator.kind for operator in self._operators]


def _first_for(manifest: Manifest, operators: Sequence[Operator]) -> Operator | None:
    for operator in operators:
        if operator.kind == manifest.kind and operator.group in (None, manifest.group):
            return operator
    return None


def described_claims(manifest: Manifest, description: KindDescription, release: Release) -> Iterator[Claim]:
    generates = description.generates
    if generates is None:
        return
    request = {"name": generates.request, "deviceClassName": generates.class_name}
    for name_node in manifest.node.select(generates.name_path):
        yield generate_claim(manifest, generates.kind, name_node, request, release)


def described_workloads(result: AdmissionResult, description: KindDescription) -> Iterator[Workload]:
    root = result.manifest.node
    if description.pods_path is not None:
        holders = root.select(description.pods_path)
        for holder, part in zip(holders, _part_names(root, holders), strict=True):
            # Each of several pods has its own count; a single one is counted at the top of the spec.
            counted_in = holder if "*" in description.pods_path else root.get("spec")
            workload = _read_pod(result, description, holder, part)
            if result.manifest.group == "scheduling.k8s.io":
                pods.check_group_claims(result, holder.get("resourceClaims"))
            pod_count = count_pods([Ancestor(counted_in, key="")])
            yield replace(workload, part=part, pods=pod_count, max_pods=most_replicas_in(counted_in))


def described_values(manifest: Manifest, description: KindDescription) -> list[YamlNode]:
    return [values for path in description.values_paths for values in manifest.node.select(path)]


def _part_names(root: YamlNode, holders: list[YamlNode]) -> list[str]:
    """Several pods are told apart by their key, or in a list by their name."""
    if len(holders) == 1:
        return [""]
    key_of = {node: key for key, node in root.walk()}
    return [key_of[holder] or holder.get("name").written for holder in holders]


def _read_pod(result: AdmissionResult, description: KindDescription, holder: YamlNode, part: str) -> Workload:
    manifest = result.manifest
    resource_claims = holder.at(*description.claims_path.split("."))
    if description.container_paths is not None:
        nodes = [node for path in description.container_paths for node in holder.select(path)]
        containers = [read_container(node, name=part) for node in nodes]
        pod = admit_pod(result, resource_claims, containers, pod_spec=None)
    elif description.use_paths is not None:
        uses = list(_read_uses(holder, description.use_paths, description.request_key))
        containers = [Container(name="", node=ABSENT, claims=uses, limits=[])]
        pod = admit_pod(result, resource_claims, containers=[], pod_spec=None)
    else:
        return references_only(manifest, holder, resource_claims.items, PodLayout.CUSTOM)

    doubt = pod.doubt
    paths = [description.claims_path, *(description.container_paths or description.use_paths or ())]
    if not containers or any(holder.is_unknown_along(path) for path in paths):
        doubt |= Doubt.UNKNOWN_CONTAINERS
    return Workload(
        manifest=manifest,
        namespace=manifest.namespace,
        spec=holder,
        layout=PodLayout.CUSTOM,
        claim_refs=pod.claim_refs,
        containers=containers,
        doubt=doubt,
        is_refused=pod.is_refused,
    )


def _read_uses(holder: YamlNode, paths: list[str], request_key: str) -> Iterator[ContainerClaim]:
    for path in paths:
        parent_path, _, name_key = path.rpartition(".")
        for parent in holder.select(parent_path):
            if parent.get(name_key).present:
                yield ContainerClaim(parent.get(name_key), parent.get(request_key))
