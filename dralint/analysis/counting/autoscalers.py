"""Finds the HorizontalPodAutoscalers and KEDA ScaledObjects that scale a workload."""

from typing import NamedTuple

from dralint.model.contents import AUTOSCALER_GROUPS
from dralint.model.definitions import Definition, DefinitionIndex, same_namespace
from dralint.model.project import ProjectModel
from dralint.model.scaling import KEDA_DEFAULT_MAXIMUM, number_or
from dralint.model.view import BundleView
from dralint.model.workloads import Workload
from dralint.source.manifest import Manifest
from dralint.source.nodes import YamlNode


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
            others += found.members(found.bundles.visible_from(view.bundle))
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


def _by_target(project: ProjectModel) -> dict[_Target, DefinitionIndex[Autoscaler]]:
    found: dict[_Target, list[Definition[Autoscaler]]] = {}
    for kind in AUTOSCALER_GROUPS:
        objects = project.definitions.others(kind)
        for bundle, manifest in zip(objects.bundles.items, objects.items, strict=True):
            reference = manifest.node.at("spec", "scaleTargetRef")
            target = _Target(reference.get("kind").written or "Deployment", reference.get("name").written)
            found.setdefault(target, []).append(Definition(bundle, _read(manifest)))
    return {target: DefinitionIndex(definitions) for target, definitions in found.items()}


def _read(manifest: Manifest) -> Autoscaler:
    spec = manifest.node.get("spec")
    if manifest.kind == "ScaledObject":
        maximum = spec.get("maxReplicaCount")
        max_replicas = number_or(maximum, KEDA_DEFAULT_MAXIMUM)
        starts_from_zero = True
    else:
        maximum = spec.get("maxReplicas")
        max_replicas = maximum.integer
        starts_from_zero = spec.get("minReplicas").integer == 0
    return Autoscaler(manifest, max_replicas, maximum if maximum.present else manifest.name_node, starts_from_zero)
