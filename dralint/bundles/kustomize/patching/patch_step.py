"""Runs the patches of a kustomization, and reports those that make its build fail."""

from dralint.bundles.kustomize.accumulator import Accumulator, Slot
from dralint.bundles.kustomize.context import BuildContext
from dralint.bundles.kustomize.identity import current_id
from dralint.bundles.kustomize.kustomization import Kustomization, PatchField, is_inline_yaml
from dralint.bundles.kustomize.patching import patch_form, targets
from dralint.bundles.kustomize.patching.missing_targets import explain_missing_target, explain_several_targets
from dralint.bundles.kustomize.patching.patches import (
    NO_TARGET,
    UNDECIDED_TARGET,
    FailedOperation,
    patch_object,
    split_patches,
)
from dralint.bundles.kustomize.patching.strategic_merge import OTHER_MERGED_LISTS
from dralint.bundles.kustomize.refusal import Refusal
from dralint.bundles.relevance import is_about_devices
from dralint.doubt import Doubt
from dralint.skips import SkipKind
from dralint.source.manifest import Manifest
from dralint.source.nodes import YamlNode
from dralint.words import quote

_LISTS_OF_CLAIMS = ("resourceClaims", "claims")


class PatchStep:
    """Applies patch entries, one after the other, to the objects that a kustomization has gathered."""

    def __init__(self, context: BuildContext, kustomization: Kustomization, objects: Accumulator) -> None:
        self._context = context
        self._kustomization = kustomization
        self._objects = objects

    def run(self, field: PatchField) -> None:
        for entry in self._kustomization.node.get(field.value).items_or_unknown:
            patches = self._read_patches(field, entry)
            if patches is None:
                self._context.note_unseen_objects()
                self._objects.doubt_all()
                continue
            for patch in patches:
                for slot in self._find_targets(patch, entry):
                    self._apply(slot, patch, entry)

    def _read_patches(self, field: PatchField, entry: YamlNode) -> list[YamlNode] | None:
        """None, with the reason recorded, if they cannot be applied."""
        context = self._context
        if mistake := patch_form.mistake_in_entry(field, entry):
            context.report(mistake)
            return None

        if entry.get("patch").written.strip():
            string = entry.get("patch")
            roots = context.read_inline(string)
        else:
            string = entry.get("path") if entry.is_map else entry
            roots = context.read_input(self._kustomization, string)
        if roots is None:
            return None

        if any(root.is_unknown for root in roots):
            context.skip(SkipKind.PATCH_NOT_FOLLOWED, string, cause="it is a placeholder")
            return None
        patches = list(split_patches(roots))
        if mistake := patch_form.mistake_in_patches(field, entry, patches):
            context.report(mistake)
            return None
        if not patches or not patches[0].is_list:
            return patches

        json_patch = patches[0]  # Kustomize ignores the documents after it.
        is_inline = string is entry.get("patch") or is_inline_yaml(string)
        text = string.written.strip() if is_inline else json_patch.source.text
        if mistake := patch_form.mistake_in_json_text(text, json_patch):
            context.report(mistake)
        return [json_patch]

    def _find_targets(self, patch: YamlNode, entry: YamlNode) -> list[Slot]:
        target = entry.get("target")
        if not target.is_map:
            return [] if patch.is_list or not patch.fields else self._find_by_id(Manifest(patch))
        try:
            return targets.select(target, self._objects)
        except targets.InvalidPatternError as error:
            self._context.report(invalid_pattern(error))
        except targets.UndecidedPatternError:
            self._context.skip(SkipKind.PATCH_NOT_FOLLOWED, target, cause=UNDECIDED_TARGET)
        self._context.hide_objects()
        for slot in targets.candidates(target, self._objects):
            self._objects.doubt(slot)
        return []

    def _find_by_id(self, patch: Manifest) -> list[Slot]:
        wanted = current_id(patch)
        slots = targets.find_by_id(wanted, self._objects)
        if len(slots) == 1:
            return slots

        is_readable = bool(patch.name) and "sops" not in patch.node.fields
        if not is_readable or not self._context.sees_all(wanted, self._objects):
            namesake = targets.find_by_name(patch.kind, patch.name, self._objects)
            if namesake is None:
                self._skip(patch.node, NO_TARGET)
                return []
            return slots[:1] or [namesake]

        if not slots:
            refusal, intended = explain_missing_target(patch, self._objects)
            self._context.report(refusal)
            slots = [intended] if intended else []
        elif len({current_id(slot.manifest) for slot in slots}) > 1:  # A duplicate has a finding of its own.
            self._context.report(explain_several_targets(patch, slots))
        for slot in slots:
            self._objects.doubt(slot)
        return []

    def _apply(self, slot: Slot, patch: YamlNode, entry: YamlNode) -> None:
        before = slot.manifest
        failures = patch_object(self._objects, slot, patch, entry)
        if not patch.is_list:
            self._note_merge(slot, before, patch)
        if not failures:
            return
        first = failures[0]  # The operations after it may fail only because it did.
        if self._is_certain(first, before):
            self._context.report(_explain_failure(first, before))
            self._objects.doubt(slot)
        elif not (before.doubt.has_any(Doubt.UNSEEN_CHANGE) and self._context.has_refusals):
            for operation, error in failures:
                self._skip(operation, str(error))

    def _note_merge(self, slot: Slot, before: Manifest, patch: YamlNode) -> None:
        """Record where Kustomize may merge what dralint has replaced: some lists, and the placeholders."""
        patched_keys = {key for key, node in patch.walk() if key and node.children}
        self._context.inexact_fields.update(patched_keys & OTHER_MERGED_LISTS)
        if before.node.holds_unknown():
            unknown_keys = {key for key, node in before.node.walk() if node.is_unknown}
            self._context.inexact_fields.update(patched_keys & unknown_keys)
        if not self._context.has_own_schema:
            return
        existing_keys = {key for key, node in before.node.walk() if node.items}
        if patched_keys.intersection(existing_keys, _LISTS_OF_CLAIMS):
            self._objects.doubt(slot)
            self._context.note_unseen_objects()
            self._context.skip(SkipKind.PATCH_NOT_FOLLOWED, patch, cause="the openapi schema may merge its lists")

    def _is_certain(self, failure: FailedOperation, manifest: Manifest) -> bool:
        """Whether the operation fails on the object that Kustomize has, too."""
        if failure.error.field == "op":
            return failure.error.is_certain
        if self._context.has_inexact_objects or manifest.doubt.has_any(Doubt.UNSEEN_CHANGE):
            return False
        pointers = [failure.operation.get(field).written for field in ("path", "from")]
        is_exact = all(self._context.is_exact_at(pointer.split("/")[1:]) for pointer in pointers)
        return is_exact and failure.error.is_certain

    def _skip(self, part: YamlNode, cause: str) -> None:
        context = self._context
        if is_about_devices(context.files, part.source.path):
            context.builder.doubt |= Doubt.UNSEEN_OBJECTS  # The patch may use a claim.
            context.skip(SkipKind.PATCH_NOT_APPLIED, part, bundle=context.builder.label, cause=cause)


def _explain_failure(failure: FailedOperation, manifest: Manifest) -> Refusal:
    operation, error = failure
    place = operation.get(error.field) if operation.get(error.field).present else operation
    return Refusal(place.head_span, f"this operation does not apply to {manifest.title}: {error}", error.help)


def invalid_pattern(error: targets.InvalidPatternError) -> Refusal:
    message = f"{quote(error.pattern.written)} is not a regular expression: {error}"
    return Refusal(error.pattern.head_span, message, "write `.*` for any text, and `a|b` for a choice")
