"""What all the steps of one Kustomize build share."""

from dralint.bundles.builder import BundleBuilder
from dralint.bundles.kustomize.accumulator import Accumulator
from dralint.bundles.kustomize.identity import ObjectId
from dralint.bundles.kustomize.kustomization import Kustomization, is_inline_yaml, is_remote
from dralint.bundles.kustomize.load_restriction import refusal_of_outside_file
from dralint.bundles.kustomize.missing_files import explain_missing_file
from dralint.bundles.kustomize.refusal import Refusal
from dralint.bundles.parse_errors import explain_parse_error
from dralint.bundles.paths import join_path
from dralint.bundles.repository import Repository
from dralint.catalog import Severity, load_rule
from dralint.doubt import Doubt
from dralint.problems import Problem
from dralint.skips import Skip, SkipKind, skip_at
from dralint.source.document import Document
from dralint.source.nodes import YamlNode
from dralint.source.parsing.parser import parse_inline
from dralint.source.placeholders import has_placeholder
from dralint.source.text import SpanId
from dralint.words import quote

INVALID_KUSTOMIZATION = load_rule("invalid-kustomization")


class BuildContext:
    """The state of one build. It reads the files that are not manifests, and records what goes wrong.

    It also knows how far dralint's objects may differ from Kustomize's, because a refusal must be certain.
    """

    def __init__(self, repository: Repository, builder: BundleBuilder) -> None:
        self.repository = repository
        self.layout = repository.layout
        self.files = repository.files
        self.builder = builder
        self.failures: list[Problem | Skip] = []
        """These are reported at the end, and only if the build turns out to be about devices."""
        self.hidden_kinds = {"CustomResourceDefinition"}
        """Kustomize may have objects of these kinds that dralint has not read or generated."""
        self.inexact_fields: set[str] = set()
        """Kustomize may have changed what is under these keys, in a way that does not matter for devices."""
        self.has_inexact_objects = False
        """Any field may differ, as in what a chart prints."""
        self.has_own_schema = False
        """A kustomization has an `openapi` field, which changes how lists are merged."""
        self._has_hidden_objects = False
        self._refused_places: set[SpanId] = set()

    @property
    def has_refusals(self) -> bool:
        return bool(self._refused_places)

    def is_built_by_kustomize(self, kustomization: Kustomization) -> bool:
        """False for a plain folder of Argo CD, which applies the files itself."""
        return kustomization.document is not None or not self.builder.tool.runs_kustomize_command

    def hide_objects(self) -> None:
        """Record that Kustomize may have objects of any kind that dralint has not."""
        self._has_hidden_objects = True

    def note_unseen_objects(self) -> None:
        """Like `hide_objects`, for objects that may be about devices."""
        self.hide_objects()
        self.builder.doubt |= Doubt.UNSEEN_OBJECTS

    def sees_all(self, wanted: ObjectId, objects: Accumulator) -> bool:
        """Whether every object that could have this id is in view. An empty kind stands for any."""
        if self._has_hidden_objects or self.has_inexact_objects or any(map(has_placeholder, wanted)):
            return False
        unknown_kinds = self.hidden_kinds | objects.index.kinds_with_unknown_ids
        if not wanted.kind or wanted.kind in unknown_kinds:
            return False
        return all(kind and not has_placeholder(kind) for kind in unknown_kinds)

    def is_exact_at(self, steps: list[str]) -> bool:
        """Whether Kustomize has the same as dralint at a path into an object."""
        if steps[:2] in (["metadata", "labels"], ["metadata", "annotations"]):
            return "metadata" not in self.inexact_fields  # Only the copies of these in other fields are not followed.
        return self.inexact_fields.isdisjoint(steps)

    def refuse(self, node: YamlNode, message: str, *, help: str = "", severity: Severity | None = None) -> None:
        """Record a mistake that makes `kustomize build` fail, and that keeps some objects out of view."""
        self.hide_objects()
        self.report(Refusal(node.head_span, message, help), severity)

    def report(self, refusal: Refusal, severity: Severity | None = None) -> None:
        """Record a mistake that makes `kustomize build` fail. Its fix may add or use a claim."""
        self.builder.doubt |= Doubt.UNSEEN_OBJECTS
        if refusal.span.identity not in self._refused_places:
            self._refused_places.add(refusal.span.identity)
            self.failures.append(_as_problem(refusal, severity))

    def skip(self, kind: SkipKind, node: YamlNode, /, **details: str) -> None:
        self.failures.append(skip_at(kind, node, **details))

    def check_location(self, kustomization: Kustomization, node: YamlNode, path: str) -> None:
        """A file outside the kustomization's folder is only a warning, since an option of Kustomize allows it."""
        if not self.builder.tool.runs_kustomize_command:
            return
        if refusal := refusal_of_outside_file(self.files, kustomization, node, path):
            self.failures.append(_as_problem(refusal, Severity.WARNING))

    def add_input(self, document: Document) -> None:
        """Record that the build needs a kustomization file, a patch, or another file that is not a manifest."""
        self.builder.add_document(document)
        if document.error:
            self.failures.append(explain_parse_error(document, document.error))

    def read_input(self, kustomization: Kustomization, node: YamlNode) -> list[YamlNode] | None:
        """The YAML documents that a string names or holds. None, with the reason recorded, if they cannot be read."""
        if is_inline_yaml(node):
            return self.read_inline(node)
        path = self.layout.resolve(join_path(kustomization.folder, node.written))
        if path is None or is_remote(node.written) or (node.is_unknown and not self.files.exists(path)):
            self.skip(SkipKind.OUTSIDE_PROJECT, node, name=quote(node.written))
            return None
        document = self.files.document(path)
        if document is None:
            self.report(explain_missing_file(self.files, node, path))
            return None
        self.check_location(kustomization, node, path)
        self.add_input(document)
        return None if document.error else document.roots

    def read_inline(self, node: YamlNode) -> list[YamlNode] | None:
        roots = parse_inline(node)
        if roots is None:
            self.refuse(node, "this inline YAML does not parse")
        return roots


def _as_problem(refusal: Refusal, severity: Severity | None) -> Problem:
    return Problem(
        INVALID_KUSTOMIZATION,
        refusal.span,
        refusal.message,
        manifest=None,
        help=refusal.help,
        related=refusal.related,
        severity=severity,
    )
