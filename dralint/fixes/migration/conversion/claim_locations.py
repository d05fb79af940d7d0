"""Chooses where a new claim or template is written, so that it is applied wherever its pods are."""

import os
from typing import NamedTuple

from dralint.bundles.bundle import Bundle
from dralint.bundles.helm.release import ChartRelease
from dralint.bundles.kustomize.kustomization import FILE_NAMES
from dralint.config.operators.description import Operator
from dralint.fixes.migration.conversion.claim_files import namespace_beside
from dralint.fixes.migration.conversion.resource_lists import Listing, listing_of
from dralint.fixes.migration.discovery.candidates import PartUse
from dralint.fixes.migration.discovery.parts import Part, ValuesLayer, WorkloadBuild
from dralint.fixes.reasons import Declined, ReasonKind
from dralint.fixes.workspace import Batch
from dralint.model.project import ProjectModel
from dralint.model.view import BundleView
from dralint.source.manifest import Manifest
from dralint.source.nodes import ABSENT, YamlNode


class NewFile(NamedTuple):
    """The new objects go into a file of their own."""

    folder: str
    owner: YamlNode
    """The object whose namespace, order and style it takes."""
    listing: Listing | None = None
    is_chart_template: bool = False


class RawResources(NamedTuple):
    """The new objects go into the values of app-template, which prints them."""

    use: PartUse


ClaimLocation = NewFile | RawResources


def is_cluster_wide(part: Part, view: BundleView) -> bool:
    """Whether a part is in a base that objects of any namespace can use."""
    operators = view.project.cache.get("operators by object", lambda: _operators_by_object(view.project))
    operator = operators.get(part.manifest)
    if operator is None:
        return False
    if not operator.is_namespaced:
        return True
    return operator.shared_namespace is not None and part.manifest.namespace == operator.shared_namespace


def _operators_by_object(model: ProjectModel) -> dict[Manifest, Operator]:
    return {item.manifest: item.operator for view in model.views for item in view.contents.operator_objects}


def claim_locations(uses: list[PartUse], related: list[WorkloadBuild], batch: Batch) -> list[ClaimLocation]:
    """`uses` are all builds of one part, and `related` all that are converted together with them."""
    first = uses[0]
    if is_cluster_wide(first.part, first.build.view):
        return _beside_users(uses, related, batch)
    effective = [use for use in uses if use.part is use.build.parts[-1]] or uses[:1]
    locations: dict[object, ClaimLocation] = {}
    for use in reversed(effective):
        location = _location_of(use, batch)
        locations[_identity(location)] = location
    if None in locations and _meet_in_a_namespace(effective):
        raise Declined(ReasonKind.RELEASES_SHARE_NAMESPACE)
    return list(locations.values())


def _meet_in_a_namespace(uses: list[PartUse]) -> bool:
    """Whether two releases would print the same object. helm lets only one of them own it."""
    seen: dict[str, list[tuple[ChartRelease, Bundle]]] = {}
    for build, part in uses:
        release = part.values.release if part.values else None
        if release is None or not release.is_installed or not release.namespace.text:
            continue
        in_namespace = seen.setdefault(release.namespace.written, [])
        for other_release, other_bundle in in_namespace:
            is_same_cluster = other_release.destination == release.destination and build.view.could_join(other_bundle)
            if is_same_cluster and other_release.name != release.name:
                return True
        in_namespace.append((release, build.view.bundle))
    return False


def _identity(location: ClaimLocation) -> object:
    """None for a location that the chart prints, which serves all its releases."""
    if isinstance(location, RawResources) or location.is_chart_template:
        return None
    return location.folder, namespace_beside(location.owner)


def _beside_users(uses: list[PartUse], related: list[WorkloadBuild], batch: Batch) -> list[ClaimLocation]:
    """One in each namespace. If all users have limits of their own, the base's template goes to theirs."""
    users = [use.build for use in uses if use.build.workload.manifest is not use.part.manifest]
    users = users or [build for build in related if build.hidden_parts]
    if not users:
        raise Declined(ReasonKind.NO_USER_IN_VIEW)
    served: dict[str | None, list[WorkloadBuild]] = {}
    locations: dict[object, ClaimLocation] = {}
    for user in users:
        neighbours = served.setdefault(user.workload.namespace, [])
        if not any(_sees_objects_of(user, other) for other in neighbours):
            neighbours.append(user)
            location = _beside(user.workload.manifest, batch)
            locations.setdefault(_identity(location), location)
    return list(locations.values())


def _sees_objects_of(user: WorkloadBuild, other: WorkloadBuild) -> bool:
    if user.workload.namespace is None:
        return user.view is other.view
    return user.view.could_join(other.view.bundle)


def _location_of(use: PartUse, batch: Batch) -> ClaimLocation:
    part = use.part
    values = part.values
    if values is None or _can_stand_beside_release(values):
        return _in_overlay(part) if part.patch else _beside(part.manifest, batch)
    if values.app_template is not None:
        return RawResources(use)
    if values.release.chart_folder is None:
        raise Declined(ReasonKind.NO_PLACE_FOR_TEMPLATE)
    owner = ABSENT.with_value({"metadata": use.build.workload.manifest.node.get("metadata").without("namespace")})
    return NewFile(os.path.join(values.release.chart_folder, "templates"), owner, is_chart_template=True)


def needs_chart_template(part: Part) -> bool:
    """Whether the part's objects can only be printed by a new template of its chart."""
    values = part.values
    return values is not None and values.app_template is None and not _can_stand_beside_release(values)


def _can_stand_beside_release(values: ValuesLayer) -> bool:
    """Only Flux is known to apply a release's neighbours to the cluster and the namespace of its pods."""
    owner = values.release.owner
    if values.is_chart_default or owner is None or owner.kind != "HelmRelease" or owner.embedded_in:
        return False
    spec = owner.node.get("spec")
    is_moved = bool(owner.previous_namespaces) and spec.get("targetNamespace").written not in ("", owner.namespace)
    return not is_moved and not spec.get("kubeConfig").present


def _beside(manifest: Manifest, batch: Batch) -> NewFile:
    path = manifest.node.source.path
    if manifest.embedded_in and manifest.outermost.kind not in ("HelmRelease", "ResourceSet"):
        raise Declined(ReasonKind.NO_PLACE_FOR_TEMPLATE)
    names = [batch.files.links.get(path, path), *batch.names_of(path)]
    if len(set(map(os.path.dirname, names))) > 1:
        raise Declined(ReasonKind.LINKED_FROM_ELSEWHERE)
    return NewFile(os.path.dirname(path), written_owner(manifest, batch), listing_of(manifest))


def written_owner(manifest: Manifest, batch: Batch) -> YamlNode:
    """The object as it is written. An overlay will rename and move the new objects in its turn."""
    spec = manifest.outermost.node.get("spec")
    written = batch.written(spec if spec.present else manifest.outermost.node)
    return batch.draft(written.source.path).object_around(written)


def _in_overlay(part: Part) -> NewFile:
    assert part.patch
    kustomization = part.patch.entry.source.path
    if os.path.basename(kustomization) not in FILE_NAMES:
        raise Declined(ReasonKind.NO_PLACE_FOR_TEMPLATE)
    owner = part.patch.merge.before if part.patch.merge else part.manifest.node
    return NewFile(os.path.dirname(kustomization), owner, Listing(kustomization, beside=None))
