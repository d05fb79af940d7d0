"""Reads the files under `resources`, and reports the objects that Kustomize does not accept."""

from enum import Enum, auto

from dralint import limits
from dralint.bundles.kustomize.accumulator import Accumulator, Duplicate
from dralint.bundles.kustomize.context import BuildContext
from dralint.bundles.kustomize.identity import current_id
from dralint.bundles.kustomize.patching.patch_form import missing_identity
from dralint.bundles.kustomize.refusal import Refusal
from dralint.bundles.parse_errors import explain_parse_error
from dralint.bundles.relevance import RELEVANT
from dralint.doubt import Doubt
from dralint.problems import Problem, Related
from dralint.source.document import Document
from dralint.source.manifest import DRA_GROUP, Manifest, has_dra_keys, miscased_type_keys, objects_in
from dralint.source.nodes import YamlNode
from dralint.source.placeholders import has_placeholder
from dralint.source.prefilter import FileFlags
from dralint.source.searchable import searchable
from dralint.words import quote


class OtherFiles(Enum):
    """What a build does with the resource files that say nothing of devices."""

    SKIP = auto()
    READ = auto()
    """Their objects may be a patch's target, or make the build fail. They are not checked for anything else."""
    CHECK = auto()
    """A patch could bring devices to them."""


class ResourceReader:
    """Reads the resource files of one build."""

    def __init__(self, context: BuildContext, other_files: OtherFiles) -> None:
        self._context = context
        self._files = context.files
        self._other_files = other_files
        self.has_seen_devices = False
        self.unchecked_paths: set[str] = set()
        """The files whose objects are to be left out of the result."""

    def read(self, path: str, *, is_read_by_kustomize: bool) -> list[YamlNode]:
        flags = self._files.flags(path)
        is_checked = bool(flags & RELEVANT) or self._other_files is OtherFiles.CHECK
        document = self._files.document(path) if is_checked or self._other_files is OtherFiles.READ else None
        if document is None:
            self._context.hide_objects()
            return []

        is_about_devices = bool(flags & FileFlags.DEVICES)
        self.has_seen_devices |= is_about_devices
        must_parse = is_about_devices or self._may_get_devices(path)
        if is_checked:
            nodes = self._context.builder.read_objects(document, must_parse=must_parse)
        else:
            self.unchecked_paths.add(path)
            nodes = list(objects_in(document.roots))

        self._note_hidden_objects(document, is_about_devices=is_about_devices)
        if is_read_by_kustomize:
            if document.error and not must_parse:
                self._refuse_broken_file(document)
            for node in nodes:
                self._check_identity(node)
        return [node for node in nodes if node.fields]  # Kustomize drops a document that is just `{}`.

    def _may_get_devices(self, path: str) -> bool:
        """Whether a patch could give devices to a pod in the file."""
        return self._other_files is OtherFiles.CHECK and "containers" in searchable(self._files.read(path) or b"")

    def _note_hidden_objects(self, document: Document, *, is_about_devices: bool) -> None:
        if document.error and is_about_devices:
            self._context.note_unseen_objects()
        elif document.error or any(root.is_unknown for root in document.roots):
            self._context.hide_objects()

    def _refuse_broken_file(self, document: Document) -> None:
        error = document.error
        if error is None or not isinstance(explain_parse_error(document, error), Problem):
            return
        data = self._files.read(document.source.path) or b""
        if b"\0" in data or len(data) > limits.FILE_BYTES:  # It may be encrypted, or too large only for dralint.
            return
        self._context.report(Refusal(document.error_span, f"this file does not parse: {error.message}"))

    def _check_identity(self, node: YamlNode) -> None:
        missing = missing_identity(node)
        if missing is None:
            return
        self._context.hide_objects()
        generated_name = node.at("metadata", "generateName")
        if generated_name.present and node.get("kind").present:
            message = "Kustomize needs a name in every object, and generateName is not enough"
            self._context.report(Refusal(generated_name.key_span, message, "set metadata.name"))
        elif not _is_reported_by_admission(node):
            help = "add it, or take the file out of resources"
            self._context.report(Refusal(node.head_span, f"this object has no {missing}", help))


def _is_reported_by_admission(node: YamlNode) -> bool:
    """For an object that lacks its kind or its name."""
    right_keys = miscased_type_keys(node)
    api_versions = [node.get(key).written for key in node.fields if right_keys.get(key, key) == "apiVersion"]
    if any(api_version.startswith(DRA_GROUP) for api_version in api_versions):
        return True
    return "kind" in right_keys.values() and has_dra_keys(node)


def refuse_duplicates(context: BuildContext, objects: Accumulator, cause: YamlNode) -> None:
    """Report the first of the duplicates that `cause` has just made. It is an entry, or a `namespace`."""
    duplicates = [duplicate for duplicate in objects.take_duplicates() if _is_certain(duplicate)]
    if not duplicates or context.has_inexact_objects:
        return
    if any(duplicate.second.manifest.group == DRA_GROUP for duplicate in duplicates):
        return  # The rule duplicate-definition reports these.
    first, second = duplicates[0]
    context.report(_explain_duplicate(first.manifest, second.manifest, cause))
    for duplicate in duplicates:
        objects.delete(duplicate.second)


def _is_certain(duplicate: Duplicate) -> bool:
    if any(slot.manifest.doubt.has_any(Doubt.UNSEEN_CHANGE) for slot in duplicate):
        return False
    object_id = current_id(duplicate.first.manifest)
    return bool(object_id.kind and object_id.name) and not any(map(has_placeholder, object_id))


def _explain_duplicate(first: Manifest, second: Manifest, cause: YamlNode) -> Refusal:
    message = f"with {quote(cause.written)}, the build has {second.title} twice"
    related = [Related(first.name_node.span, "defined here")]
    if first.name_node.span.identity == second.name_node.span.identity:
        return Refusal(cause.head_span, message, "include its file only once, or rename one copy", tuple(related))
    related.append(Related(second.name_node.span, "and here"))
    return Refusal(cause.head_span, message, "rename one, or list the second under patches", tuple(related))
