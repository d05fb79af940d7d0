"""Finds the HorizontalPodAutoscalers, KEDA objects and Argo Rollouts that scale a workload."""

from functools import cached_property
from typing import NamedTuple

from dralint.model.contents import AUTOSCALER_GROUPS
from dralint.model.pods.scaling import KEDA_DEFAULT_MAXIMUM
from dralint.model.pods.workloads import Workload
from dralint.model.project import ProjectModel
from dralint.model.references.definitions import Definition, DefinitionIndex, same_namespace
from dralint.model.view import BundleView
from dralint.source.manifest import Manifest
from dralint.source.nodes import YamlNode
from dralint.subsets import EMPTY, Groups, Subset


class _MaximumField(NamedTuple):
    """Where an autoscaler gives its most replicas."""

    keys: tuple[str, ...]
    """From `spec` down."""
    default: int | None


_MAXIMUM_BY_KIND = {
    "HorizontalPodAutoscaler": _MaximumField(("maxReplicas",), default=None),
    "ScaledObject": _MaximumField(("maxReplicaCount",), default=KEDA_DEFAULT_MAXIMUM),
    "HTTPScaledObject": _MaximumField(("replicas", "max"), default=KEDA_DEFAULT_MAXIMUM),
    "Rollout": _MaximumField(("replicas",), default=1),
}


class Autoscaler(NamedTuple):
    """An object that sets the replicas of another."""

    manifest: Manifest
    max_replicas: int | None
    """None if it is not known."""
    place: YamlNode
    """Where the maximum is written, or else the autoscaler's name."""
    starts_from_zero: bool
    """If false, it leaves a target with 0 replicas alone."""


class _Target(NamedTuple):
    """What an autoscaler's `scaleTargetRef` names."""

    kind: str
    name: str


class _OfOneTarget(DefinitionIndex[Autoscaler]):
    """The autoscalers that name the same kind and name."""

    def in_namespace(self, namespace: str) -> Subset:
        return self._by_namespace[namespace]

    @cached_property
    def _by_namespace(self) -> Groups:
        return self.grouped_by(lambda autoscaler: autoscaler.manifest.namespace)


def autoscalers_of(view: BundleView, workload: Workload) -> list[Autoscaler]:
    """Those of the workload's own bundle, or else those that could be in its cluster."""
    by_target = view.project.cache.get("autoscalers", lambda: _by_target(view.project))
    if not by_target:
        return []
    own: list[Autoscaler] = []
    for name in (*_names_of(workload), *workload.manifest.previous_names):  # Kustomize renames the reference too.
        if found := by_target.get(_Target(workload.kind, name)):
            own += found.members(found.bundles.equal_to(view.bundle))
    if own := _in_namespace_of(workload, own):
        return own
    others: list[Autoscaler] = []
    for name in _names_of(workload):
        if found := by_target.get(_Target(workload.kind, name)):
            visible = found.bundles.visible_from(view.bundle)
            # Without both namespaces, only a neighbour is likely to mean this workload and not another of its name.
            in_same_namespace = found.in_namespace(workload.namespace) if workload.namespace else EMPTY
            others += found.members(visible & (in_same_namespace | found.bundles.in_folder(view.bundle.folder)))
    return _in_namespace_of(workload, others)


def _in_namespace_of(workload: Workload, autoscalers: list[Autoscaler]) -> list[Autoscaler]:
    return [item for item in autoscalers if same_namespace(item.manifest.namespace, workload.namespace)]


def _names_of(workload: Workload) -> list[str]:
    """app-template names a controller after the release, and adds its own name if there are several."""
    release = workload.release
    if release is None:
        return [workload.manifest.name]
    if workload.part in ("", release.name):
        return [release.name]
    return [f"{release.name}-{workload.part}"]


def _by_target(project: ProjectModel) -> dict[_Target, _OfOneTarget]:
    found: dict[_Target, list[Definition[Autoscaler]]] = {}
    for kind in AUTOSCALER_GROUPS:
        objects = project.definitions.others(kind)
        for bundle, manifest in zip(objects.bundles.items, objects.items, strict=True):
            target = _target(manifest.node.at("spec", "scaleTargetRef"))
            found.setdefault(target, []).append(Definition(bundle, _read(manifest)))
    for view in project.views:
        for manifest in view.contents.unknown_objects:
            reference = manifest.node.at("spec", "workloadRef")
            if manifest.kind == "Rollout" and reference.present:
                scalers = [Definition(view.bundle, _read(manifest)), *found.get(_Target("Rollout", manifest.name), ())]
                found.setdefault(_target(reference), []).extend(map(_through_a_rollout, scalers))
    return {target: _OfOneTarget(definitions) for target, definitions in found.items()}


def _through_a_rollout(scaler: Definition[Autoscaler]) -> Definition[Autoscaler]:
    """A Rollout makes its own pods from the template of a Deployment, which usually has 0 replicas."""
    return Definition(scaler.bundle, scaler.object._replace(starts_from_zero=True))


def _target(reference: YamlNode) -> _Target:
    return _Target(reference.get("kind").written or "Deployment", reference.get("name").written)


def _read(manifest: Manifest) -> Autoscaler:
    spec = manifest.node.get("spec")
    keys, default = _MAXIMUM_BY_KIND[manifest.kind]
    maximum = spec.at(*keys)
    starts_from_zero = manifest.kind != "HorizontalPodAutoscaler" or spec.get("minReplicas").integer == 0
    if maximum.present:
        return Autoscaler(manifest, maximum.integer, maximum, starts_from_zero)
    return Autoscaler(manifest, default, manifest.name_node, starts_from_zero)
