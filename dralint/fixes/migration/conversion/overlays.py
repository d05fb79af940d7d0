"""Keeps what the patches of each overlay meant, once the text below them has claims in place of limits."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from dralint.edits import AddBelow, Data, Edit, RemoveField, RemoveItem, ReplaceField, Route, remove_amounts
from dralint.fixes.migration.conversion.claim_files import count_route
from dralint.fixes.migration.discovery.parts import Part
from dralint.fixes.migration.discovery.patch_limits import LimitInPatch, limits_in_patch, text_of
from dralint.fixes.migration.new_claims import LegacyLimit, NamedClaim, claims_for, legacy_limits
from dralint.fixes.reasons import Declined, ReasonKind
from dralint.fixes.routes import node_at, route_to
from dralint.fixes.style import style_of
from dralint.fixes.workspace import Batch
from dralint.kube.json_pointer import json_pointer
from dralint.model.claims import ClaimKind
from dralint.model.project import ProjectModel
from dralint.source.manifest import DRA_GROUP, Manifest
from dralint.source.nodes import YamlNode
from dralint.source.origin import AppliedPatch
from dralint.source.text import SpanId

_JSON_PATCHES = "patchesJson6902"


class _Target(NamedTuple):
    """The object that a new patch is for."""

    group: str
    version: str
    kind: str
    name: str
    namespace: str

    @property
    def data(self) -> Data:
        return {key: value for key, value in self._asdict().items() if value}


class _FollowingPatches(NamedTuple):
    """The new JSON patches that run after an old one, in the same kustomization."""

    patch: AppliedPatch
    operations: dict[_Target, list[Data]]


def shared_patches(model: ProjectModel) -> set[SpanId]:
    """The patches that are applied to more than one written object."""
    manifests = [manifest for view in model.views for manifest in view.bundle.manifests]
    uses = {(patch.text.identity, manifest.node.span.identity) for manifest in manifests for patch in manifest.patches}
    object_counts = Counter(patch for patch, _ in uses)
    return {patch for patch, count in object_counts.items() if count > 1}


class Overlays:
    """Collects the changes to patches that one conversion needs."""

    def __init__(self, batch: Batch, model: ProjectModel, kind: ClaimKind, version: str) -> None:
        self._batch = batch
        self._drivers = model.drivers
        self._shared_patches = model.cache.get("shared patches", lambda: shared_patches(model))
        self._kind = kind
        self._version = version
        self._edits: list[Edit] = []
        self._following_patches: dict[SpanId, _FollowingPatches] = {}
        self._limits_by_patch: dict[SpanId, list[LimitInPatch]] = {}
        self._resources_in_use: set[SpanId] = set()

    def add_items(self, part: Part, patch: AppliedPatch, node: YamlNode, route: Route, items: list[Data]) -> None:
        """For a list below a `node` that a patch replaces. A patch that other objects get too stays as it is."""
        if patch.text.identity not in self._shared_patches:
            with suppress(Declined):  # A patch in quotes cannot be edited either.
                self._edits.append(AddBelow(self._batch.written(node), route, items))
                self._resources_in_use.add(node.span.identity)
                return
        self.add_by_new_patch(part, patch, node, route, items)

    def add_by_new_patch(
        self, part: Part, patch: AppliedPatch, node: YamlNode, route: Route, items: list[Data]
    ) -> None:
        """For the list below a `node` of the built object. The new patch runs after `patch`."""
        pointer = _pointer_to(node, part.manifest) + json_pointer(route)
        if node_at(node, route).present:
            self._follow(patch, _target_of(part.manifest), *(_add(f"{pointer}/-", item) for item in items))
        else:
            self._follow(patch, _target_of(part.manifest), _add(pointer, items))

    def remove_limits_in(self, patch: AppliedPatch) -> list[LimitInPatch]:
        limits = limits_in_patch(patch, self._batch, self._drivers)
        if limits:
            self._limits_by_patch[patch.text.identity] = limits
            self._following_patches.setdefault(patch.entry.identity, _FollowingPatches(patch, {}))
        return limits

    def keep_counts(self, part: Part, claims: list[NamedClaim], namespace: str) -> None:
        """Each patch that set a limit now sets the count in the claim. `namespace` is that of the new objects."""
        limits = legacy_limits(self._drivers, part.layout.containers_in(part.built))
        claim_by_limit = {legacy.limit.node.span.identity: _claim_for(legacy, claims) for legacy in limits}
        claims_for(limits)  # It declines an amount that is not known.
        last_patch = part.later_patches[-1]
        for patch in part.later_patches:
            for limit in self.remove_limits_in(patch):
                last_patch = patch
                named = claim_by_limit.get(limit.amount.span.identity) or _only_claim_for(limit, part, claims)
                if named and (count := _count_in(limit)):
                    self._set_count(patch, named, count, namespace)
        if not limits:
            self._follow(last_patch, _target_of(part.manifest), *_removal_of_claims(part, claims))
        elif len(set(map(id, claim_by_limit.values()))) != len(claims):
            raise Declined(ReasonKind.OVERLAYS_DISAGREE)

    def edits(self) -> list[Edit]:
        edits = list(self._edits)
        for following in self._following_patches.values():
            edits += self._new_patches(following)
        for limits in self._limits_by_patch.values():
            edits += [edit for limit in limits for edit in self._removal_of(limit, limits)]
        return edits

    def _set_count(self, patch: AppliedPatch, named: NamedClaim, count: int, namespace: str) -> None:
        target = _Target(DRA_GROUP, self._version, str(self._kind), named.object_name, namespace)
        pointer = json_pointer(count_route(self._kind, self._version))
        self._follow(patch, target, {"op": "replace", "path": pointer, "value": count})

    def _follow(self, patch: AppliedPatch, target: _Target, *operations: Data) -> None:
        following = self._following_patches.setdefault(patch.entry.identity, _FollowingPatches(patch, {}))
        known = following.operations.setdefault(target, [])
        known += [operation for operation in operations if operation not in known]

    def _new_patches(self, following: _FollowingPatches) -> Iterator[Edit]:
        """A JSON patch cannot be empty. So one that only set limits becomes the first of the new patches."""
        *_, holder, entries, entry = self._batch.way_to(following.patch.entry)
        new_patches = list(following.operations.items())
        if self._would_be_empty(following.patch):
            if not new_patches:
                raise Declined(ReasonKind.OVERLAYS_DISAGREE)
            target, operations = new_patches.pop(0)
            yield AddBelow(text_of(following.patch, self._batch), (), operations)
            yield ReplaceField(entry.get("target"), "target", "target", target.data)
        style = style_of(holder, "\n")._replace(is_json=False)
        items: list[Data] = [{"target": target.data, "patch": style.block(each)} for target, each in new_patches]
        if items:
            yield AddBelow(holder, (_JSON_PATCHES if entries is holder.get(_JSON_PATCHES) else "patches",), items)

    def _would_be_empty(self, patch: AppliedPatch) -> bool:
        removed = [limit for limit in self._limits_by_patch.get(patch.text.identity, ()) if limit.operation.present]
        return bool(removed) and len(removed) == len(text_of(patch, self._batch).items)

    def _removal_of(self, limit: LimitInPatch, all_in_patch: list[LimitInPatch]) -> list[Edit]:
        if limit.operation.present:
            return [RemoveItem(limit.operation)]
        resources = limit.resources
        if not resources.present:
            return [RemoveField(limit.amount, limit.resource)]
        edits = list(remove_amounts(resources, *(other.resource for other in all_in_patch)))
        is_emptied = {edit.node for edit in edits} == set(resources.children)
        gets_claims = resources.span.identity in self._resources_in_use
        if is_emptied and not gets_claims and resources.key_span.text == "resources":
            return [RemoveField(resources, "resources")]
        return edits


def _claim_for(legacy: LegacyLimit, claims: list[NamedClaim]) -> NamedClaim:
    for named in claims:
        users = [container.name for container in named.claim.containers]
        if named.claim.resource == legacy.limit.resource and legacy.container.name in users:
            return named
    raise Declined(ReasonKind.OVERLAYS_DISAGREE)


def _only_claim_for(limit: LimitInPatch, part: Part, claims: list[NamedClaim]) -> NamedClaim | None:
    """A later patch replaces the amount, so the built pod does not show whose it is. It is plain if there is one."""
    fitting = [named for named in claims if named.claim.resource == limit.resource]
    return fitting[0] if len(fitting) == 1 and not part.name else None


def _count_in(limit: LimitInPatch) -> int:
    text = str(limit.amount.value).removesuffix(".0")
    return int(text) if text.isdecimal() else 0


def _removal_of_claims(part: Part, claims: list[NamedClaim]) -> Iterator[Data]:
    """For an overlay that runs the pod without devices."""
    layout = part.layout
    if part.claims.items or layout.attaches_claims or layout.claims_at is None:
        raise Declined(ReasonKind.OVERLAYS_DISAGREE)
    pod = _pointer_to(part.built, part.manifest)
    yield {"op": "remove", "path": pod + json_pointer(layout.claims_at)}
    yield from _removal_of_uses(part, claims)
    route = layout.tolerations_at
    if route and not part.later_patch_with(node_at(part.built, route)):
        yield _add(pod + json_pointer(route), node_at(part.built, route).plain() or [])


def _removal_of_uses(part: Part, claims: list[NamedClaim]) -> Iterator[Data]:
    """A patch that replaces a container's `resources` has removed its claims already."""
    users = {container.name for named in claims for container in named.claim.containers}
    for container in part.layout.containers_in(part.built):
        if container.name in users and container.resources.present and not part.later_patch_with(container.resources):
            yield {"op": "remove", "path": _pointer_to(container.resources, part.manifest) + "/claims"}


def _add(pointer: str, value: Data) -> Data:
    return {"op": "add", "path": pointer, "value": value}


def _pointer_to(node: YamlNode, manifest: Manifest) -> str:
    route = route_to(node, manifest.node)
    if route is None:
        raise Declined(ReasonKind.OVERLAYS_DISAGREE)
    return json_pointer(route)


def _target_of(manifest: Manifest) -> _Target:
    """Kustomize finds an object under its first name too."""
    first, *_ = manifest.ids_so_far
    return _Target(manifest.group, manifest.version, manifest.kind, first.name, first.namespace)
