"""The labels of a workload's namespace, as far as the project and the inventory show them."""

from dralint.doubt import Doubt
from dralint.model.pods.workloads import Workload
from dralint.model.view import BundleView
from dralint.source.nodes import YamlNode

_NAME_LABEL = "kubernetes.io/metadata.name"


def namespace_labels(view: BundleView, workload: Workload) -> dict[str, str] | None:
    """None if nothing defines the namespace, or if its definitions are not certain or disagree."""
    name = workload.charged_namespace
    if name is None:
        return None
    manifests = [namespace.manifest for namespace in view.namespaces(name) if namespace.manifest.name == name]
    if any(manifest.doubt.has_any(Doubt.UNSEEN_CHANGE) for manifest in manifests):
        return None
    saved = []
    written = []
    for manifest in manifests:
        if manifest.node.span.is_in_a_file:
            written.append(manifest.node.at("metadata", "labels"))
        else:
            saved.append(manifest.node.at("metadata", "labels"))
    written = written or _set_by_argo_cd(view, workload, name)  # A Namespace in the files wins over this.
    if not (saved or written) or not _are_known_and_agree(written):
        return None
    merged: dict[str, str] = {}
    for labels in saved + written:  # Applying a namespace keeps the labels that it has already.
        merged |= labels.written_fields
    return {**merged, _NAME_LABEL: name}


def _are_known_and_agree(all_labels: list[YamlNode]) -> bool:
    if any(labels.holds_unknown() for labels in all_labels):
        return False
    return all(labels.written_fields == all_labels[0].written_fields for labels in all_labels)


def _set_by_argo_cd(view: BundleView, workload: Workload, name: str) -> list[YamlNode]:
    owner = workload.release.owner if workload.release else view.bundle.owner
    if owner is None or owner.node.at("spec", "destination", "namespace").value != name:
        return []
    return owner.node.select("spec.syncPolicy.managedNamespaceMetadata.labels")
