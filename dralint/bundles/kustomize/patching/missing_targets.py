"""Explains why a patch without a `target` finds no object."""

from typing import NamedTuple

from dralint.bundles.kustomize.accumulator import Accumulator, Slot
from dralint.bundles.kustomize.patching.targets import find_by_name
from dralint.bundles.kustomize.refusal import Refusal
from dralint.problems import Related
from dralint.source.manifest import Manifest
from dralint.source.nodes import YamlNode
from dralint.words import quote


class MissingTarget(NamedTuple):
    """The mistake, and the object that the patch was probably meant for."""

    refusal: Refusal
    intended: Slot | None


def explain_missing_target(patch: Manifest, objects: Accumulator) -> MissingTarget:
    if namesake := find_by_name(patch.kind, patch.name, objects):
        return MissingTarget(_explain_difference(patch, namesake.manifest), namesake)

    message = f"this patch is for {patch.title}, which is not among the resources"
    near_name = objects.index.closest_name(patch.name)
    if near_name and (near := find_by_name(patch.kind, near_name, objects)):
        return MissingTarget(
            _refusal(patch.name_node, message, f"did you mean {quote(near_name)}?", near.manifest), near
        )
    help = "correct its kind and name, or list the object under resources"
    return MissingTarget(Refusal(patch.name_node.head_span, message, help), None)


def _explain_difference(patch: Manifest, target: Manifest) -> Refusal:
    start = f"this patch matches no object, because {patch.title}"
    if patch.api_version != target.api_version:
        place = patch.node.get("apiVersion") if patch.api_version else patch.node.get("kind")
        message = f"{start} has apiVersion {quote(target.api_version)}"
        return _refusal(place, message, f"write `apiVersion: {target.api_version}` in the patch", target)

    written = patch.node.at("metadata", "namespace")
    place = written if written.present else patch.name_node
    namespace = _namespace_under_name(target, patch.name)
    if not namespace:
        return _refusal(place, f"{start} has no namespace at this point", "remove the patch's namespace", target)
    message = f"{start} is in the namespace {quote(namespace)}"
    return _refusal(place, message, f"write `namespace: {namespace}` in the patch's metadata", target)


def _namespace_under_name(manifest: Manifest, name: str) -> str:
    """The last namespace that an object had while it had this name."""
    namespaces = [known.namespace for known in manifest.ids_so_far if known.name == name]
    return namespaces[-1]


def _refusal(place: YamlNode, message: str, help: str, target: Manifest) -> Refusal:
    return Refusal(place.head_span, message, help, (Related(target.name_node.span, "the object is here"),))


def explain_several_targets(patch: Manifest, slots: list[Slot]) -> Refusal:
    first, second, *_ = slots
    message = f"this patch matches both {first.manifest.title} and {second.manifest.title}, which once had its name"
    return Refusal(patch.name_node.head_span, message, "use the new name and namespace of one, or add a target")
