"""What is in the file that `migrate` adds beside a workload."""

from dralint.edits import Data, Route
from dralint.fixes.migration.new_claims import NamedClaim
from dralint.fixes.style import Style
from dralint.model.claims import ClaimKind
from dralint.source.manifest import DRA_GROUP
from dralint.source.nodes import YamlNode

_HELM_HOOK = "helm.sh/hook"
_ORDERING_ANNOTATIONS = ("argocd.argoproj.io/sync-wave", "argocd.argoproj.io/hook", _HELM_HOOK)
_EARLY_HOOK_WEIGHT = "-1000"


def claim_object(named: NamedClaim, *, kind: ClaimKind, version: str, metadata: Data) -> dict[str, Data]:
    """A ResourceClaim or a ResourceClaimTemplate."""
    claim = named.claim
    devices: dict[str, Data] = {"deviceClassName": claim.class_name, "count": claim.amount}
    if claim.selector:
        devices["selectors"] = [{"cel": {"expression": claim.selector}}]
    if version != "v1beta1":
        devices = {"exactly": devices}
    spec: Data = {"devices": {"requests": [{"name": named.request_name, **devices}]}}
    if kind is ClaimKind.TEMPLATE:
        spec = {"spec": spec}
    return {"apiVersion": f"{DRA_GROUP}/{version}", "kind": str(kind), "metadata": metadata, "spec": spec}


def count_route(kind: ClaimKind, version: str) -> Route:
    """Where `claim_object` puts the number of devices."""
    spec = ("spec", "spec") if kind is ClaimKind.TEMPLATE else ("spec",)
    count = ("count",) if version == "v1beta1" else ("exactly", "count")
    return (*spec, "devices", "requests", 0, *count)


def namespace_beside(owner: YamlNode) -> str:
    """The namespace of the owner's pods, as it is written. Empty if the build sets it."""
    return owner.at("spec", "targetNamespace").written or owner.at("metadata", "namespace").written


def metadata_beside(owner: YamlNode, name: str) -> dict[str, Data]:
    """For an object that goes to the namespace of the owner's pods, and is applied no later than the owner."""
    metadata: dict[str, Data] = {"name": name}
    if namespace := namespace_beside(owner):
        metadata["namespace"] = namespace

    owner_annotations = owner.at("metadata", "annotations").fields
    annotations = {key: node.value for key, node in owner_annotations.items() if key in _ORDERING_ANNOTATIONS}
    if _HELM_HOOK in annotations:
        annotations["helm.sh/hook-weight"] = _EARLY_HOOK_WEIGHT
    if annotations:
        metadata["annotations"] = annotations
    return metadata


def document_text(document: Data, style: Style) -> str:
    """YAML in block style, even beside a workload that is written in JSON."""
    return style._replace(is_json=False).block(document) + style.newline
