"""What is in the file that `migrate` adds beside a workload."""

import json
from collections.abc import Iterable

from dralint.edits import Data, Route
from dralint.fixes.migration.new_claims import NewClaim
from dralint.fixes.style import Style
from dralint.model.claims import ClaimKind
from dralint.source.manifest import DRA_GROUP
from dralint.source.nodes import YamlNode

_HELM_HOOK = "helm.sh/hook"
_ORDERING_ANNOTATIONS = ("argocd.argoproj.io/sync-wave", "argocd.argoproj.io/hook", _HELM_HOOK)
_EARLY_HOOK_WEIGHT = "-1000"
_REQUEST_NAME = "gpu"


def claim_object(claim: NewClaim, *, kind: ClaimKind, version: str, metadata: Data) -> dict[str, Data]:
    """A ResourceClaim or a ResourceClaimTemplate."""
    devices: dict[str, Data] = {"deviceClassName": claim.class_name, "count": claim.amount}
    if claim.selector:
        devices["selectors"] = [{"cel": {"expression": claim.selector}}]
    if version != "v1beta1":
        devices = {"exactly": devices}
    spec: Data = {"devices": {"requests": [{"name": _REQUEST_NAME, **devices}]}}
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


def file_content(objects: Iterable[Data], style: Style, *, only_if_named: str = "") -> bytes:
    """The file is YAML in block style, even beside a workload that is written in JSON.

    With `only_if_named` it is a chart's template, which prints nothing for a release whose values lack that name.
    """
    style = style._replace(is_json=False)
    documents = [style.block(document) + style.newline for document in objects]
    text = f"---{style.newline}".join(documents)
    if only_if_named:
        condition = "{{- if contains (quote " + json.dumps(only_if_named) + ") (toJson .Values) }}"
        text = condition + style.newline + text + "{{- end }}" + style.newline
    return text.encode()
