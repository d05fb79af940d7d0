"""Runs the transformers of one kustomization, in the order that `kustomize build` takes."""

from dralint.bundles.kustomize import transformers
from dralint.bundles.kustomize.accumulator import Accumulator
from dralint.bundles.kustomize.context import BuildContext
from dralint.bundles.kustomize.fields import CONFIGURATION, REPLACEMENT, FieldReader
from dralint.bundles.kustomize.identity import ObjectId
from dralint.bundles.kustomize.kustomization import Kustomization, PatchField, is_inline_yaml, is_remote
from dralint.bundles.kustomize.missing_files import explain_missing_file
from dralint.bundles.kustomize.patching.patch_step import PatchStep
from dralint.bundles.kustomize.refusal import Refusal
from dralint.bundles.kustomize.replacements import ReplacementStep
from dralint.bundles.kustomize.resources import refuse_duplicates
from dralint.bundles.paths import join_path
from dralint.skips import SkipKind
from dralint.source.nodes import YamlNode
from dralint.words import quote

_HARMLESS_GENERATORS = ("ksops", "SecretGenerator")
_HARMLESS_TRANSFORMERS = ("LabelTransformer", "AnnotationsTransformer", "ImageTagTransformer")
_GENERATED_KINDS = {"configMapGenerator": "ConfigMap", "secretGenerator": "Secret"}
_KEYS_OF_LABELS = ("labels", "selector", "matchLabels")
_INEXACT_FIELDS = {
    "images": ("image",),
    "imageTags": ("image",),
    "labels": _KEYS_OF_LABELS,
    "commonLabels": _KEYS_OF_LABELS,
    "commonAnnotations": ("annotations",),
    "buildMetadata": ("metadata",),
    "namespace": ("namespace",),
    "transformers": ("image", "metadata", *_KEYS_OF_LABELS),
}
"""For a field of a kustomization, the keys under which it changes more than dralint follows."""


class Pipeline:
    """The steps of a kustomization that come after its resources are gathered."""

    def __init__(self, context: BuildContext, kustomization: Kustomization, objects: Accumulator) -> None:
        self._context = context
        self._kustomization = kustomization
        self._node = kustomization.node
        self._objects = objects

    def prepare(self) -> None:
        """The steps that come before its components."""
        for entry in self._node.get("configurations").items:
            for root in self._read(entry) or []:
                self._objects.configuration.add_file(FieldReader().read(root, CONFIGURATION))
        for field, kind in _GENERATED_KINDS.items():
            if field in self._node.fields:
                self._context.hidden_kinds.add(kind)
        for name in self._node.select("configMapGenerator.*.files.*"):
            _, _, file_name = name.written.rpartition("=")
            self._check_exists(name.with_value(file_name))
        self._skip_plugins("generators")
        self._skip_plugins("helmChartInflationGenerator")

    def transform(self) -> None:
        node = self._node
        objects = self._objects
        patches = PatchStep(self._context, self._kustomization, objects)
        patches.run(PatchField.STRATEGIC_MERGE)
        patches.run(PatchField.ANY)

        if node.get("namespace").written:
            transformers.apply_namespace(objects, node.get("namespace"))
            if self._context.is_built_by_kustomize(self._kustomization):
                refuse_duplicates(self._context, objects, node.get("namespace"))
        for field in ("namePrefix", "nameSuffix"):
            if node.get(field).written:
                transformers.apply_affix(objects, field, node.get(field))
        transformers.apply_labels_and_annotations(objects, node)
        for field, keys in _INEXACT_FIELDS.items():
            if field in node.fields:
                self._context.inexact_fields.update(keys)

        patches.run(PatchField.JSON)
        for entry in node.get("replicas").items:
            self._set_replicas(entry)
        for entry in node.get("replacements").items:
            self._replace(entry)
        self._skip_plugins("transformers")

    def _read(self, node: YamlNode) -> list[YamlNode] | None:
        return self._context.read_input(self._kustomization, node)

    def _check_exists(self, name: YamlNode) -> bool:
        """False if a name is certain to lead to no file and no folder, which is reported."""
        path = self._context.layout.resolve(join_path(self._kustomization.folder, name.written))
        if path is None or not name.text or ":" in name.written:
            return True
        files = self._context.files
        if files.exists(path) or files.tree.is_folder(path) or is_remote(name.written):
            return True
        self._context.report(explain_missing_file(files, name, path))
        return False

    def _set_replicas(self, entry: YamlNode) -> None:
        name = entry.get("name")
        if transformers.apply_replicas(self._objects, entry) or not name.written:
            return
        for field_spec in transformers.replica_fields(self._objects):
            if not self._context.sees_all(ObjectId("", field_spec.kinds.kind, "", name.written), self._objects):
                return
        intended = self._objects.index.closest_name(name.written)
        help = f"did you mean {quote(intended)}?" if intended else "correct the name, or use a patch for another kind"
        message = f"no Deployment, StatefulSet or ReplicaSet is named {quote(name.written)}"
        self._context.report(Refusal(name.span, message, help))

    def _replace(self, entry: YamlNode) -> None:
        roots = [entry]
        if entry.get("path").present:
            roots = self._read(entry.get("path")) or []
        step = ReplacementStep(self._context, self._objects)
        for root in roots:
            for replacement in root.items or [root]:  # A file holds a list of replacements, or just one.
                step.run(FieldReader().read(replacement, REPLACEMENT))

    def _skip_plugins(self, field: str) -> None:
        """dralint runs no plugin, so what one adds or changes is unknown."""
        for entry in self._node.get(field).items:
            kinds = self._plugin_kinds(entry)
            if kinds and kinds.issubset(_HARMLESS_TRANSFORMERS):
                continue
            self._context.hide_objects()
            if kinds and kinds.issubset(_HARMLESS_TRANSFORMERS + _HARMLESS_GENERATORS):
                continue
            self._context.note_unseen_objects()
            if self._check_exists(entry):
                self._context.skip(SkipKind.PLUGIN_NOT_RUN, entry, plugins=field)
            if field == "transformers":
                self._objects.doubt_all()

    def _plugin_kinds(self, entry: YamlNode) -> set[str]:
        is_file = self._context.files.exists(join_path(self._kustomization.folder, entry.written))
        if not is_file and not is_inline_yaml(entry):
            return set()
        return {plugin.get("kind").written for plugin in self._read(entry) or []}
