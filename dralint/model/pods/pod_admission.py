"""Holds the DRA fields of one pod to the API server's rules, and works out what is unknown about the pod."""

from typing import NamedTuple

from dralint.admission import pods
from dralint.admission.result import AdmissionResult
from dralint.doubt import Doubt
from dralint.model.pods.containers import Container
from dralint.model.pods.workloads import PodClaimRef, PodLayout, Workload, read_claim_ref
from dralint.source.manifest import Manifest
from dralint.source.nodes import YamlNode

_PLACEMENT_FIELDS = ("nodeName", "nodeSelector", "affinity", "tolerations", "resources", "overhead")


class AdmittedPod(NamedTuple):
    """What admission makes of a pod. These become fields of its `Workload`."""

    claim_refs: list[PodClaimRef]
    doubt: Doubt
    is_refused: bool


def admit_pod(
    result: AdmissionResult, resource_claims: YamlNode, containers: list[Container], *, pod_spec: YamlNode | None
) -> AdmittedPod:
    """The server's objections are added to `result`. `pod_spec` is None if the pod has a layout of its own."""
    # An object may hold several pods, and a mistake in one says nothing about the others.
    pod_result = AdmissionResult(result.manifest, result.release)
    claim_refs = [read_claim_ref(node) for node in pods.admit_entries(pod_result, resource_claims)]
    for container in containers:
        pods.admit_container(pod_result, container.node)
    if pod_spec is not None:
        pods.admit_pod(pod_result, pod_spec)

    doubt = inherited_doubt(result.manifest)
    is_invalid = pod_result.doubt.has_any(Doubt.INVALID) or result.doubt.has_any(Doubt.INVALID)
    if is_invalid:
        doubt |= Doubt.INVALID
    if resource_claims.is_unknown or any(container.hides_claims for container in containers):
        doubt |= Doubt.UNKNOWN_CONTAINERS
    if resource_claims.is_unknown or any(item.is_unknown for item in resource_claims.items):
        doubt |= Doubt.UNKNOWN_CLAIM_REFS
    if _placement_is_unknown(pod_spec, containers):
        doubt |= Doubt.UNKNOWN_PLACEMENT
    result.problems.extend(pod_result.problems)
    return AdmittedPod(claim_refs, doubt, is_refused=is_invalid or pod_result.refuses)


def references_only(manifest: Manifest, holder: YamlNode, items: list[YamlNode], layout: PodLayout) -> Workload:
    """A workload of which only the claim references are in view. They are not held to the rules for a pod."""
    claim_refs = [read_claim_ref(item) for item in items]
    return Workload(
        manifest=manifest,
        namespace=manifest.namespace,
        spec=holder,
        layout=layout,
        claim_refs=[ref for ref in claim_refs if ref.kind],
        containers=[],
        doubt=inherited_doubt(manifest) | Doubt.UNKNOWN_CONTAINERS,
    )


def inherited_doubt(manifest: Manifest) -> Doubt:
    """The doubt that a pod has because of the object that it is in."""
    if manifest.doubt.has_any(Doubt.UNSEEN_CHANGE):
        return manifest.doubt | Doubt.UNKNOWN_CONTAINERS | Doubt.UNKNOWN_PLACEMENT
    return manifest.doubt


def _placement_is_unknown(pod_spec: YamlNode | None, containers: list[Container]) -> bool:
    nodes = [container.resources for container in containers]
    if pod_spec is not None:
        nodes += [node for key, node in pod_spec.fields.items() if key in _PLACEMENT_FIELDS]
    return any(map(YamlNode.holds_unknown, nodes))
