"""Reads a bundle's objects into the model, as the API server of its cluster would admit them."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import TYPE_CHECKING, NamedTuple

from dralint.admission import objects, type_fields, versions
from dralint.admission.result import AdmissionResult
from dralint.bundles.bundle import Bundle
from dralint.bundles.helm.release import ChartRelease
from dralint.bundles.helm.values import merge_values
from dralint.doubt import Doubt
from dralint.model.cache import Cache
from dralint.model.claim_reader import read_claim, read_class, read_selectors
from dralint.model.claims import Claim, ClaimKind, DeviceClass, Selector
from dralint.model.class_names import ClassMention, class_names_in_custom_resource, mentions_of
from dralint.model.clusters.cluster import Cluster
from dralint.model.custom_resources import (
    CustomResources,
    KindDescription,
    described_claims,
    described_values,
    described_workloads,
)
from dralint.model.dropped_keys import DroppedKey, find_dropped_keys
from dralint.model.pods import pod_specs
from dralint.model.pods.scaling import KNATIVE_GROUP
from dralint.model.pods.workloads import Workload
from dralint.problems import Problem, crash
from dralint.source.manifest import Manifest
from dralint.source.nodes import YamlNode
from dralint.source.prefilter import mentions_stack
from dralint.source.text import Source

if TYPE_CHECKING:
    from dralint.config.operators.description import Operator
    from dralint.model.stack.installs import Install
    from dralint.model.values.chart_values import UnrenderedValues

_CONTEXT_KINDS = ("Namespace", "ResourceQuota")
_QUEUE_GROUPS = ("kueue.x-k8s.io", "scheduling.run.ai")
_QUEUE_KINDS = ("ClusterQueue", "LocalQueue", "Cohort", "Queue")
AUTOSCALER_GROUPS = {
    "HorizontalPodAutoscaler": "autoscaling",
    "ScaledObject": "keda.sh",
    "HTTPScaledObject": "http.keda.sh",
}
"""The API group of each kind that scales another object."""
_KINDS_THAT_INSTALL = frozenset(["ConfigMap", "Configuration", "ClusterPolicy", "GPUCluster", "HelmChart"])
_KINDS_WITHOUT_PODS = frozenset(["ConfigMap", "Secret", "Service", "Role", "ClusterRole", "CustomResourceDefinition"])
_CLAIM_KINDS = {kind.value: kind for kind in ClaimKind}


class OwnedSelector(NamedTuple):
    """A selector, and the claim, class or taint rule that it is in."""

    manifest: Manifest
    selector: Selector


@dataclass(frozen=True, eq=False)
class OperatorObject:
    """An object of a kind whose operator builds pods in a way of its own."""

    manifest: Manifest
    operator: Operator
    pods: Cache = field(default_factory=Cache)
    """What it made with its latest bases."""
    choices: Cache = field(default_factory=Cache)
    """Which objects suit it as a base that it does not name."""

    @cached_property
    def fingerprint(self) -> str:
        """Equal for objects with the same content."""
        return repr(self.manifest.node.plain())

    @cached_property
    def manifests_in_strings(self) -> list[Source]:
        """Its strings that hold whole objects about claims."""
        nodes = [node for node in self.manifest.node.get("spec").descendants() if "apiVersion" in node.written]
        return [Source(node.source.path, node.written) for node in nodes if "esourceClaim" in node.written]


class Contents(NamedTuple):
    """Everything about devices in one bundle, in doubt or not. Checks look at it through a `BundleView`."""

    bundle: Bundle
    cluster: Cluster
    manifests: list[Manifest]
    """All that was read: the bundle's objects, the values of its unrendered releases, and the objects in those."""
    claims: list[Claim]
    classes: list[DeviceClass]
    class_mentions: list[ClassMention]
    workloads: list[Workload]
    others: dict[str, list[Manifest]]
    """Namespaces, quotas, queues, autoscalers, slices and taint rules, by kind."""
    unknown_kinds: list[Manifest]
    """Objects of the DRA group whose kind is a placeholder."""
    selectors: list[OwnedSelector]
    dropped_keys: list[DroppedKey]
    admission_problems: list[Problem]
    operator_objects: list[OperatorObject]
    """The pods of those that have bases are added when the whole project is known."""
    unknown_objects: list[Manifest]
    """The custom resources that have no description."""
    values: list[UnrenderedValues]
    installs: Sequence[Install] = ()
    """The drivers and queues that it installs."""
    bases: Sequence[Manifest] = ()
    """The objects, of any bundle, that its own are merged with."""
    pods_of_bases: Sequence[Workload] = ()
    """They are not among the workloads, since they are checked as a part of the pods of other objects."""


def read_contents(bundle: Bundle, cluster: Cluster, custom_resources: CustomResources) -> Contents:
    dropped_keys = find_dropped_keys(bundle)
    contents = Contents(
        bundle=bundle,
        cluster=cluster,
        manifests=[],
        claims=[],
        classes=[],
        class_mentions=[],
        workloads=[],
        others={},
        unknown_kinds=[],
        selectors=[],
        dropped_keys=dropped_keys,
        admission_problems=[],
        operator_objects=[],
        unknown_objects=[],
        values=[],
    )
    reader = _Reader(contents, custom_resources)
    for manifest in bundle.manifests:
        reader.read_object(manifest)
    for release in bundle.unrendered_releases:
        reader.read_release(release)
    return _with_installs(contents) if _may_install_stack(contents) else contents


def _may_install_stack(contents: Contents) -> bool:
    if contents.bundle.installed_charts:
        return True
    for manifest in contents.manifests:
        if manifest.kind in _KINDS_THAT_INSTALL:
            return True
    for workload in contents.workloads:
        if not workload.claim_refs and any(mentions_stack(item.image) for item in workload.containers):
            return True
    return False


def _with_installs(contents: Contents) -> Contents:
    from dralint.model.stack.reader import read_installs

    installs = list(read_installs(contents))
    if not contents.manifests:  # A release without values has none, and the checks would pass over its bundle.
        contents.manifests.extend(install.manifest for install in installs)
    return contents._replace(installs=installs)


class _Reader:
    """Adds objects and releases to the contents of one bundle."""

    def __init__(self, contents: Contents, custom_resources: CustomResources) -> None:
        self._contents = contents
        self._custom_resources = custom_resources
        self._with_dropped_key = {dropped.manifest for dropped in contents.dropped_keys}
        self._files_with_dropped_key = {dropped.duplicate.kept.source for dropped in contents.dropped_keys}

    def read_object(self, manifest: Manifest) -> None:
        self._admit(self._with_doubt(manifest), self._add_object)

    def read_release(self, release: ChartRelease) -> None:
        """Findings are about the object that declares the release. Without one, they are about its values."""
        owner = release.owner
        values = release.values
        if not values.layers and not release.post_patches:
            return
        if owner and not values.paths and self._custom_resources.is_configured(owner):
            return  # The user's description says how to read it.

        manifest = self._with_doubt(owner) if owner else _manifest_of_values(release)
        if values.paths:
            manifest = replace(manifest, include_chain=(*manifest.include_chain, *values.paths))
        if any(document.source in self._files_with_dropped_key for document in values.documents):
            manifest = replace(manifest, doubt=manifest.doubt | Doubt.DUPLICATE_KEY)
        self._admit(manifest, partial(self._add_values, release=release))

    def _with_doubt(self, manifest: Manifest) -> Manifest:
        if manifest in self._with_dropped_key:
            manifest = replace(manifest, doubt=manifest.doubt | Doubt.DUPLICATE_KEY)
        if _has_unknown_annotations(manifest):
            manifest = replace(manifest, doubt=manifest.doubt | Doubt.UNKNOWN_ANNOTATIONS)
        return manifest

    def _admit(self, manifest: Manifest, add: Callable[[AdmissionResult], None]) -> None:
        contents = self._contents
        contents.manifests.append(manifest)
        result = AdmissionResult(manifest, contents.cluster.release)
        try:
            add(result)
        except Exception as error:
            contents.admission_problems.append(crash("admission", error, manifest))
        contents.admission_problems.extend(result.problems)

    def _add_object(self, result: AdmissionResult) -> None:
        contents = self._contents
        manifest = result.manifest
        dra_kind = versions.dra_kind(manifest)
        if not (manifest.kind and manifest.api_version):
            if meant := type_fields.correct_type_keys(result):
                self.read_object(meant)
                return
            if dra_kind is None:
                type_fields.report_missing_type(result)

        if dra_kind is not None and manifest.node.get("kind").is_unknown:
            contents.unknown_kinds.append(manifest)
        elif dra_kind is not None:
            _add_dra_object(contents, result, dra_kind)
        elif _is_context(manifest):
            contents.others.setdefault(manifest.kind, []).append(manifest)
        elif manifest.kind in _KINDS_WITHOUT_PODS and manifest.group != KNATIVE_GROUP:
            return
        elif pod_specs.is_built_in_workload(manifest):
            contents.workloads.extend(pod_specs.read_built_in_workloads(result))
        elif not manifest.kind:
            self._add_bare_values(result, manifest.node)
        else:
            self._add_custom_resource(result)

    def _add_custom_resource(self, result: AdmissionResult) -> None:
        contents = self._contents
        manifest = result.manifest
        if descriptions := self._custom_resources.descriptions_of(manifest):
            for description in descriptions:
                self._add_described(result, description)
        elif operator := self._custom_resources.operator_of(manifest):
            contents.operator_objects.append(OperatorObject(manifest, operator))
            if not operator.bases:
                from dralint.model.operators.pods import make_pods

                add_operator_output(contents, *make_pods(result, operator))
        else:
            contents.unknown_objects.append(manifest)
            contents.workloads.extend(pod_specs.find_pods_by_shape(result))
            spec = manifest.node.get("spec")
            contents.class_mentions.extend(mentions_of(manifest, class_names_in_custom_resource(spec), spec))

    def _add_described(self, result: AdmissionResult, description: KindDescription) -> None:
        manifest = result.manifest
        self._contents.workloads.extend(described_workloads(result, description))
        self._contents.claims.extend(described_claims(manifest, description, result.release))
        for values in described_values(manifest, description):
            self._add_bare_values(result, values)

    def _add_bare_values(self, result: AdmissionResult, values: YamlNode) -> None:
        """Values for which no release is declared."""
        from dralint.model.values.chart_values import release_of_values

        self._add_values(result, release_of_values(result.manifest, values))

    def _add_values(self, result: AdmissionResult, release: ChartRelease) -> None:
        from dralint.model.values.chart_values import read_values

        in_values = read_values(result, release)
        self._contents.workloads.extend(in_values.workloads)
        self._contents.class_mentions.extend(in_values.class_mentions)
        self._contents.values.append(in_values.values)
        for manifest in in_values.objects:
            self.read_object(manifest)


def _is_context(manifest: Manifest) -> bool:
    if manifest.kind in _CONTEXT_KINDS or AUTOSCALER_GROUPS.get(manifest.kind) == manifest.group:
        return True
    return manifest.kind in _QUEUE_KINDS and manifest.group in _QUEUE_GROUPS


def add_operator_output(contents: Contents, workloads: list[Workload], claims: list[Claim]) -> None:
    contents.workloads.extend(workloads)
    contents.claims.extend(claims)
    for claim in claims:
        selectors = [selector for option in claim.options for selector in option.expressions]
        contents.selectors.extend(OwnedSelector(claim.manifest, selector) for selector in selectors)


def _manifest_of_values(release: ChartRelease) -> Manifest:
    """The values may have a `kind` or `metadata` of their own, which do not describe an object."""
    values = merge_values(release.values.layers)
    return Manifest(values.without("apiVersion", "kind", "metadata"), release.include_chain)


def _has_unknown_annotations(manifest: Manifest) -> bool:
    return manifest.node.get("metadata").get_or_unknown("annotations").is_unknown


def _add_dra_object(contents: Contents, result: AdmissionResult, kind: str) -> None:
    manifest = result.manifest
    release = result.release
    stored = objects.admit(result, kind)
    if kind in _CLAIM_KINDS:
        claim = read_claim(manifest, stored, _CLAIM_KINDS[kind], release, doubt=result.doubt, is_refused=result.refuses)
        contents.claims.append(claim)
        selectors = [selector for option in claim.options for selector in option.expressions]
    elif kind == "DeviceClass":
        device_class = read_class(manifest, stored, release)
        contents.classes.append(device_class)
        selectors = device_class.selectors
    else:
        contents.others.setdefault(kind, []).append(manifest.with_node(stored))
        selectors = read_selectors(stored.at("spec", "deviceSelector"), release)
    contents.selectors.extend(OwnedSelector(manifest, selector) for selector in selectors)
