"""Applies a patch to an object, and records it there."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

from dralint.bundles.kustomize.accumulator import Accumulator, Slot
from dralint.bundles.kustomize.identity import current_id
from dralint.bundles.kustomize.patching import json_patch, strategic_merge, targets
from dralint.source.manifest import Manifest, objects_in
from dralint.source.nodes import ABSENT, YamlNode
from dralint.source.origin import AppliedPatch, Merge

_BUILT_IN_GROUPS = ("", "apps", "batch")
NO_TARGET = "no object has its kind and name"
UNDECIDED_TARGET = "its target is too complex to match"


class FailedOperation(NamedTuple):
    """An operation of a JSON patch that does not apply to an object."""

    operation: YamlNode
    error: json_patch.PatchError


class PatchFailure(NamedTuple):
    """A patch, or one operation of a JSON patch, that does not apply."""

    part: YamlNode
    cause: str


class PatchResult(NamedTuple):
    """The objects after a patch."""

    manifests: list[Manifest]
    failures: list[PatchFailure]


def split_patches(roots: Iterable[YamlNode]) -> Iterator[YamlNode]:
    """The patches in some YAML documents. A list is a JSON patch, and a mapping is a strategic merge patch."""
    for root in roots:
        if root.is_list:
            yield root
        else:
            yield from objects_in([root])


def apply_patch(manifests: list[Manifest], patch: YamlNode, entry: YamlNode) -> PatchResult:
    """Apply as much of a patch as possible, outside a kustomization. `entry` holds the patch and its target."""
    objects = Accumulator(manifests)
    if entry.get("target").is_map:
        try:
            slots = targets.select(entry.get("target"), objects)
        except targets.InvalidPatternError as error:
            return PatchResult(manifests, [PatchFailure(error.pattern, str(error))])
        except targets.UndecidedPatternError:
            objects.doubt_all()
            return PatchResult(objects.manifests, [PatchFailure(patch, UNDECIDED_TARGET)])
    else:
        wanted = current_id(Manifest(patch))
        namesake = targets.find_by_name(wanted.kind, wanted.name, objects)
        if namesake is None:
            return PatchResult(manifests, [PatchFailure(patch, NO_TARGET)])
        slots = targets.find_by_id(wanted, objects)[:1] or [namesake]

    failures = []
    for slot in slots:
        for operation, cause in patch_object(objects, slot, patch, entry):
            failures.append(PatchFailure(operation, str(cause)))
    return PatchResult(objects.manifests, failures)


def patch_object(objects: Accumulator, slot: Slot, patch: YamlNode, entry: YamlNode) -> list[FailedOperation]:
    """`entry` is the item of the kustomization that names or holds the patch."""
    manifest = slot.manifest
    failures: list[FailedOperation] = []
    if patch.is_list:
        node, failures = _apply_json_patch(manifest.node, patch)
        record = AppliedPatch(patch.span, entry.span)
    else:
        changes = _without_identity(patch, entry.get("options"))
        node = strategic_merge.merge(manifest.node, changes, is_built_in_kind=manifest.group in _BUILT_IN_GROUPS)
        record = AppliedPatch(patch.span, entry.span, Merge(manifest.node, patch))

    if node is ABSENT:
        objects.delete(slot)
        return failures
    patched = manifest.with_node(node)
    previous_ids = manifest.previous_ids
    if current_id(patched) != current_id(manifest):
        previous_ids = manifest.ids_so_far
    objects.put(slot, replace(patched, patches=(*manifest.patches, record), previous_ids=previous_ids))
    return failures


def _apply_json_patch(node: YamlNode, patch: YamlNode) -> tuple[YamlNode, list[FailedOperation]]:
    """An operation that fails is left out, and the others still apply."""
    # Kustomize keeps notes of its own in the annotations while it works, so a patch always finds that field.
    lacks_annotations = node.get("metadata").is_map and not node.at("metadata", "annotations").present
    if lacks_annotations:
        node = node.with_path(("metadata", "annotations"), node.get("metadata").with_value({}))

    failures = []
    for operation in patch.items:
        try:
            node = json_patch.apply_operation(node, operation)
        except json_patch.PatchError as error:
            failures.append(FailedOperation(operation, error))

    if lacks_annotations and node.at("metadata", "annotations").value == {}:
        node = node.with_field("metadata", node.get("metadata").without("annotations"))
    return node, failures


def _without_identity(patch: YamlNode, options: YamlNode) -> YamlNode:
    """The fields that identify an object are not patched, unless the options allow it."""
    patch = patch.without("apiVersion")
    if options.get("allowKindChange").value is not True:
        patch = patch.without("kind")
    if not patch.get("metadata").is_map:
        return patch
    metadata = patch.get("metadata").without("namespace")
    if options.get("allowNameChange").value is not True:
        metadata = metadata.without("name")
    return patch.with_field("metadata", metadata)
