"""Kustomize's `replacements`. A plain copy is followed; one that reaches a DRA field makes the field unknown."""

from dralint.bundles.kustomize import field_paths
from dralint.bundles.kustomize.accumulator import Accumulator, Slot
from dralint.bundles.kustomize.context import BuildContext
from dralint.bundles.kustomize.field_specs import read_kind_filter
from dralint.bundles.kustomize.identity import ObjectId, all_ids, effective_namespace
from dralint.bundles.kustomize.patching import targets
from dralint.bundles.kustomize.patching.patch_step import invalid_pattern
from dralint.bundles.kustomize.patching.patches import UNDECIDED_TARGET
from dralint.bundles.kustomize.refusal import Refusal
from dralint.doubt import Doubt
from dralint.lazy_regex import lazy_regex
from dralint.skips import SkipKind
from dralint.source.manifest import DRA_GROUP, Manifest
from dralint.source.nodes import ABSENT, YamlNode
from dralint.source.placeholders import UNKNOWN
from dralint.words import quote

_DEFAULT_FIELD_PATH = "metadata.name"
_DRA_KEY = lazy_regex(r"resourceClaim|^claims$|^nodeName$")


class ReplacementStep:
    """Applies replacements to the objects that a kustomization has gathered."""

    def __init__(self, context: BuildContext, objects: Accumulator) -> None:
        self._context = context
        self._objects = objects

    def run(self, replacement: YamlNode) -> None:
        value = self._source_value(replacement)
        for target in replacement.get("targets").items:
            for slot in self._find_targets(target):
                for field_path in target.get("fieldPaths").items or [target.with_value(_DEFAULT_FIELD_PATH)]:
                    self._write(slot, replacement, target, field_path, value)

    def _source_value(self, replacement: YamlNode) -> YamlNode:
        """The value to copy. It is ABSENT if it is not worked out."""
        source = replacement.get("source")
        if not source.is_map:
            return replacement.get("sourceValue")
        manifest = self._find_source(source)
        if manifest is None:
            return ABSENT
        field_path = source.get("fieldPath")
        steps = field_paths.split(field_path.written or _DEFAULT_FIELD_PATH)
        self._check_field(manifest, field_path, steps, help="correct the path")
        values = field_paths.read(manifest.node, steps)
        return values[0] if values and not source.get("options").present else ABSENT

    def _find_source(self, source: YamlNode) -> Manifest | None:
        """Unlike a target, a source has no regular expressions."""
        kinds = read_kind_filter(source)
        wanted = ObjectId("", kinds.kind, source.get("namespace").written, source.get("name").written)
        index = self._objects.index
        groups = [index.by_name.get(wanted.name, set())] if wanted.name else []
        found = []
        for slot in self._objects.narrowest(groups):
            if kinds.matches(slot.manifest) and any(_is_named(known, wanted) for known in all_ids(slot.manifest)):
                found.append(slot.manifest)
        if len(found) == 1:
            return found[0]
        if self._context.sees_all(wanted, self._objects):
            amount = "several objects" if found else "no object"
            message = f"the source of this replacement matches {amount}"
            self._context.report(Refusal(source.head_span, message, "give the kind and the name of exactly one"))
        return None

    def _find_targets(self, target: YamlNode) -> list[Slot]:
        slots = targets.candidates(target.get("select"), self._objects)
        try:
            return [slot for slot in slots if _is_targeted(slot.manifest, target)]
        except targets.InvalidPatternError as error:
            self._context.report(invalid_pattern(error))
        except targets.UndecidedPatternError:
            self._context.skip(SkipKind.PATCH_NOT_FOLLOWED, target, cause=UNDECIDED_TARGET)
        for slot in slots:
            self._objects.doubt(slot)
        return []

    def _write(
        self, slot: Slot, replacement: YamlNode, target: YamlNode, field_path: YamlNode, value: YamlNode
    ) -> None:
        manifest = slot.manifest
        steps = field_paths.split(field_path.written)
        create = target.at("options", "create").value is True
        if not create:
            self._check_field(manifest, field_path, steps, help="correct the path, or set options.create to true")
        if _is_dra_field(manifest, steps):
            value = ABSENT
            self._context.skip(
                SkipKind.SET_BY_REPLACEMENT, replacement, field=f"{field_path.written} of {manifest.title}"
            )
        # With a delimiter only a part of the field is replaced, and that is not worked out.
        if not value.present or target.at("options", "delimiter").present:
            value = target.with_value(UNKNOWN)
        self._objects.put(slot, manifest.with_node(field_paths.write(manifest.node, steps, value, create=create)))

    def _check_field(self, manifest: Manifest, field_path: YamlNode, steps: list[str], *, help: str) -> None:
        context = self._context
        if context.has_inexact_objects or manifest.doubt.has_any(Doubt.UNSEEN_CHANGE) or field_path.text is None:
            return
        if not manifest.name or manifest.kind in context.hidden_kinds or not context.is_exact_at(steps):
            return
        if field_paths.is_missing(manifest.node, steps):
            context.report(Refusal(field_path.head_span, f"{manifest.title} has no {quote(field_path.written)}", help))


def _is_named(known: ObjectId, wanted: ObjectId) -> bool:
    if wanted.namespace and effective_namespace(known.kind, wanted.namespace) != known.namespace:
        return False
    return wanted.name in ("", known.name)


def _is_targeted(manifest: Manifest, target: YamlNode) -> bool:
    """A rejection counts by its id alone, and by its label and annotation selectors alone."""
    ids = all_ids(manifest)
    for rejection in target.get("reject").items:
        has_selector = rejection.get("labelSelector").written or rejection.get("annotationSelector").written
        if has_selector and targets.has_selected_metadata(rejection, manifest):
            return False
        if targets.names_an_id(rejection) and any(targets.selects_id(rejection, known) for known in ids):
            return False
    select = target.get("select")
    return targets.has_selected_metadata(select, manifest) and any(targets.selects_id(select, known) for known in ids)


def _is_dra_field(manifest: Manifest, steps: list[str]) -> bool:
    if any(_DRA_KEY.search(step) for step in steps):
        return True
    return manifest.group == DRA_GROUP and (steps[:1] == ["spec"] or steps[:2] == ["metadata", "name"])
