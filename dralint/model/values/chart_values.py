"""Finds the pods and objects in the values of a chart that is not rendered.

In an unknown layout, only the references to claims are found.
"""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from dralint.admission.result import AdmissionResult
from dralint.bundles.helm.embedded_objects import split_off_objects
from dralint.bundles.helm.release import ChartRelease, ReleaseValues
from dralint.bundles.helm.values import merge_values
from dralint.bundles.namespaces import set_default_namespace
from dralint.doubt import Doubt
from dralint.model.claims import ClaimKind
from dralint.model.class_names import ClassMention, find_class_names, mentions_of
from dralint.model.pods.containers import read_container
from dralint.model.pods.pod_admission import references_only
from dralint.model.pods.pod_specs import find_pod_specs_with_claims
from dralint.model.pods.scaling import most_replicas_in
from dralint.model.pods.workloads import KIND_BY_REFERENCE_FIELD, ClaimUse, PodLayout, Workload
from dralint.model.values.app_template import is_app_template, read_app_template
from dralint.model.values.post_renderers import read_post_renderers
from dralint.source.manifest import Manifest
from dralint.source.nodes import YamlNode
from dralint.source.parsing.parser import parse_inline
from dralint.source.placeholders import UNKNOWN

_KEYS_THAT_DEFINE_CLAIMS = ("deviceClassName", "resourceClaimTemplate", "resourceClaimTemplates")


class UnrenderedValues(NamedTuple):
    """The values of a release whose chart is not rendered."""

    manifest: Manifest
    """The object that declares the release, or else the values themselves."""
    release: ChartRelease
    roots: list[YamlNode]
    """The merged values without the objects in them, and then what each post-renderer sets."""


class ValuesContents(NamedTuple):
    """What the values of one release say about devices."""

    workloads: list[Workload]
    objects: list[Manifest]
    """The objects that the chart prints as they are. They have not been admitted yet."""
    class_mentions: list[ClassMention]
    values: UnrenderedValues


def read_values(result: AdmissionResult, release: ChartRelease) -> ValuesContents:
    """`result.manifest` is the object that declares the release, or else the values themselves."""
    holder = result.manifest
    nodes, values = split_off_objects(merge_values(release.values.layers), release)
    objects = [Manifest(node, holder.include_chain, doubt=holder.doubt, embedded_in=holder) for node in nodes]
    objects = [set_default_namespace(manifest, release.namespace) for manifest in objects]
    has_unnamed_claims = any(
        manifest.kind in tuple(ClaimKind) and manifest.name_node.is_unknown for manifest in objects
    )
    may_create_claims = has_unnamed_claims or _may_create_claims(values)
    patches = read_post_renderers(release)
    workloads = _find_pods(result, release, values, patches, may_create_claims=may_create_claims)
    mentions = []
    for root in (values, *patches):
        mentions += mentions_of(holder, find_class_names(root), root)
    return ValuesContents(workloads, objects, mentions, UnrenderedValues(holder, release, [values, *patches]))


def release_of_values(holder: Manifest, values: YamlNode) -> ChartRelease:
    """A release for values that no deploy tool reads: a loose file, or a field that the configuration describes."""
    layers = (parse_inline(values) or []) if values.written else [values]
    spec = holder.node.get("spec")
    namespaces = [spec.at("destination", "namespace"), spec.get("targetNamespace")]
    namespaces = [node for node in namespaces if node.present]
    return ChartRelease(
        chart_folder=None,
        label="",
        name=UNKNOWN,
        namespace=namespaces[0] if namespaces else holder.node.at("metadata", "namespace"),
        values=ReleaseValues(tuple(layers), is_complete=not spec.get("valuesFrom").items),
        post_patches=tuple(spec.select("postRenderers.*.kustomize.patches.*")),
    )


def _find_pods(
    result: AdmissionResult,
    release: ChartRelease,
    values: YamlNode,
    patches: list[YamlNode],
    *,
    may_create_claims: bool,
) -> list[Workload]:
    manifest = result.manifest
    has_unseen_values = not release.values.is_complete

    workloads = _app_template_pods(result, values)
    is_layout_known = workloads is not None
    if workloads is None:
        workloads = _pods_of_unknown_chart(result, values)
    for patch in patches:
        workloads += _references(manifest, patch)
    if not (is_layout_known or may_create_claims or has_unseen_values):
        workloads = _with_unmatched_uses(workloads, [values, *patches])

    doubt = Doubt.NONE
    if may_create_claims:
        doubt |= Doubt.CHART_MAY_CREATE_CLAIMS
    if has_unseen_values or any(map(_mentions_claims, patches)):
        doubt |= Doubt.UNKNOWN_CONTAINERS
    namespace = release.namespace.text or None
    return [
        replace(workload, namespace=namespace, release=release, doubt=workload.doubt | doubt) for workload in workloads
    ]


def _app_template_pods(result: AdmissionResult, values: YamlNode) -> list[Workload] | None:
    """None for another chart. app-template may be a dependency of the chart, with its values one level down."""
    app_templates = [node for node in (values, *values.children) if is_app_template(node)]
    if not app_templates:
        return None
    return [workload for node in app_templates for workload in read_app_template(result, node)]


def _pods_of_unknown_chart(result: AdmissionResult, values: YamlNode) -> list[Workload]:
    """In a set's template, as in any custom resource, what has the shape of a pod spec is read as one."""
    pods = find_pod_specs_with_claims(result, values) if result.manifest.embedded_in else []
    in_pods = {node for pod in pods for node in pod.spec.get("resourceClaims").items}
    return pods + [workload for workload in _references(result.manifest, values) if workload.spec not in in_pods]


def _mentions_claims(patch: YamlNode) -> bool:
    return "claim" in repr(patch.plain()).lower()


def _may_create_claims(values: YamlNode) -> bool:
    """Whether the values look like input for a claim or a template that the chart writes."""
    for key, node in values.walk():
        if key in KIND_BY_REFERENCE_FIELD:
            continue
        if key in _KEYS_THAT_DEFINE_CLAIMS or "kind: ResourceClaim" in node.written:
            return True
        if key == "kind" and node.value in tuple(ClaimKind):
            return True
    return False


def _references(manifest: Manifest, values: YamlNode) -> Iterator[Workload]:
    """A workload for each mapping that names a claim or a template."""
    holders: dict[YamlNode, YamlNode] = {}
    for node in values.descendants():
        for item in node.get("resourceClaims").items:
            holders[item] = node
        if any(node.get(field).written for field in KIND_BY_REFERENCE_FIELD):
            workload = references_only(manifest, node, [node], PodLayout.CHART_VALUES)
            if workload.claim_refs:
                yield replace(workload, max_pods=most_replicas_in(holders.get(node, node)))


def _with_unmatched_uses(workloads: list[Workload], values_and_patches: list[YamlNode]) -> list[Workload]:
    """Give the containers' undeclared claims to the first pod whose claim nothing uses.

    Which container belongs to which pod is unknown. But where the same values have a use that nothing declares and
    a declaration that nothing uses, one of the two is a typo.
    """
    nodes = [node for root in values_and_patches for node in root.descendants()]
    containers = [read_container(node) for node in nodes if node.at("resources", "claims").items]
    uses = [ClaimUse(container, claim) for container in containers for claim in container.claims]
    used_names = {use.claim.name.text for use in uses}
    declared_names = {ref.name_node.text for workload in workloads for ref in workload.claim_refs}
    if None in used_names | declared_names:
        return workloads

    unmatched = tuple(use for use in uses if use.claim.name.text not in declared_names)
    for index, workload in enumerate(workloads):
        (ref,) = workload.claim_refs
        if ref.name not in used_names:
            return [*workloads[:index], replace(workload, unmatched_uses=unmatched), *workloads[index + 1 :]]
    return workloads
