"""The mistakes in a patch, or in the entry that names it, that Kustomize refuses whatever the objects are."""

import json

from dralint.bundles.kustomize.kustomization import PatchField
from dralint.bundles.kustomize.refusal import Refusal
from dralint.source.nodes import YamlNode


def mistake_in_entry(field: PatchField, entry: YamlNode) -> Refusal | None:
    if not entry.is_map:
        return None
    has_text = bool(entry.get("patch").written.strip())
    if has_text and entry.get("path").written:
        message = "a patch cannot have both path and patch"
        return Refusal(entry.get("patch").key_span, message, "make two entries of it, or remove one")
    if not has_text and not entry.get("path").present:
        return Refusal(entry.head_span, "this entry has neither path nor patch", "add one, or check the indentation")
    if field is PatchField.JSON and not entry.at("target", "name").present:
        place = entry.get("target") if entry.get("target").present else entry
        message = "an entry of patchesJson6902 needs a target with a name"
        return Refusal(place.head_span, message, "add the name, or move the entry to patches")
    return None


def mistake_in_patches(field: PatchField, entry: YamlNode, patches: list[YamlNode]) -> Refusal | None:
    """`patches` are those that one entry names or holds."""
    if not patches:
        return None
    first, *others = patches
    has_target = entry.get("target").present
    if first.is_list:
        if field is PatchField.STRATEGIC_MERGE:
            message = "patchesStrategicMerge cannot take a JSON patch"
            return Refusal(entry.head_span, message, "move it to patches, and give it a target")
        if first.items and not has_target and entry.is_map:
            return Refusal(entry.head_span, "a JSON patch needs a target", "add a target with a kind and a name")
        return None

    if field is PatchField.JSON:
        return Refusal(entry.head_span, "patchesJson6902 takes only a list of operations", "move the entry to patches")
    if others and has_target:
        message = "an entry with a target cannot have several strategic merge patches"
        return Refusal(entry.get("target").key_span, message, "remove the target, or give each patch its own entry")
    for patch in patches:
        if missing := missing_identity(patch):
            help = "add it; with a target, any value will do" if has_target else "add that of the object to patch"
            return Refusal(patch.head_span, f"this patch has no {missing}", help)
    return None


def missing_identity(node: YamlNode) -> str | None:
    """The field that Kustomize needs in every object and strategic merge patch, and that this one lacks."""
    if not node.fields or "sops" in node.fields:  # Flux decrypts a file before Kustomize reads it.
        return None
    if not node.get("kind").present:
        return "kind"
    if node.get("kind").written.endswith("List") or node.get("metadata").get_or_unknown("name").present:
        return None
    return "metadata.name"


def mistake_in_json_text(text: str, patch: YamlNode) -> Refusal | None:
    """Kustomize reads a patch that begins with a bracket as JSON, which is stricter than YAML."""
    if not text.startswith("[") or patch.holds_unknown():
        return None
    try:
        json.loads(text)
    except ValueError:
        message = "a patch that begins with [ must be JSON"
        return Refusal(
            patch.head_span, message, "put its keys and strings in double quotes, or write it as a YAML list"
        )
    return None
