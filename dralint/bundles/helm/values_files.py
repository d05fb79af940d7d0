"""Collects the layers of a release's values from files and from inline mappings."""

from collections.abc import Callable

from dralint.bundles.helm.release import ReleaseValues
from dralint.bundles.helm.set_values import layer_that_sets, parse_name
from dralint.bundles.helm.values import merge_values
from dralint.bundles.kustomize.missing_files import closest_file_name
from dralint.bundles.parse_errors import explain_parse_error
from dralint.bundles.repository import Repository
from dralint.problems import Problem
from dralint.skips import Skip, SkipKind, skip_at
from dralint.source.document import Document
from dralint.source.nodes import YamlNode
from dralint.source.parsing.parser import parse_inline
from dralint.source.prefilter import FileFlags
from dralint.source.text import Source
from dralint.words import quote

_INLINE = "its inline values"


def is_encrypted(values: YamlNode) -> bool:
    """Whether SOPS has encrypted the values."""
    return values.at("sops", "mac").present


class ValuesBuilder:
    """Takes the layers one after another, from the weakest to the strongest."""

    def __init__(self, repository: Repository) -> None:
        self._repository = repository
        self._layers: list[YamlNode] = []
        self._names: list[str] = []
        self._documents: list[Document] = []
        self._embedded_in: list[Document] = []
        self._reports: list[Problem | Skip] = []
        self._is_complete = True
        self._first_final_layer = 0
        self._hides_claims = False
        self._parameters: YamlNode | None = None
        """The last layer that was made of parameters."""

    def add_inline(self, values: YamlNode, *, name: str = _INLINE) -> None:
        if values.is_unknown:
            self.add_unknown(values, name, text=values.written)
        elif values.fields:
            self._layers.append(values)
            self._names.append(name)

    def add_text(self, text: YamlNode, *, name: str = _INLINE) -> None:
        """Values that are YAML in a string."""
        roots = parse_inline(text) if text.written else [text]
        if roots is None or any(map(is_encrypted, roots)):
            self.add_unknown(text, name, text=text.written)
            return
        for root in roots:
            self.add_inline(root, name=name)

    def add_parameter(self, path: YamlNode, value: YamlNode, *, name: str = "its parameters") -> None:
        """One value, as `--set PATH=VALUE` gives it. Parameters that follow each other make one layer."""
        steps = parse_name(path.written)
        if steps is None:
            self.add_unknown(path, name, text=path.written)
            return
        layer = layer_that_sets(merge_values(self._layers), steps, value)
        if self._layers and self._layers[-1] is self._parameters:
            layer = merge_values([self._layers.pop(), layer])
        self._parameters = layer
        self._layers.append(layer)
        if name not in self._names:
            self._names.append(name)

    def depend_on(self, document: Document) -> None:
        """Record a file that supplies values among other things, such as that of a ConfigMap."""
        self._embedded_in.append(document)

    def claim_file(self, path: str) -> None:
        """Record a values file whose content must not be quoted, so that it is not checked as a loose file."""
        self._documents.append(Document(Source(path, "")))

    def add_file(
        self,
        path: str,
        named_at: YamlNode,
        *,
        is_optional: bool = False,
        fill: Callable[[YamlNode], YamlNode] | None = None,
    ) -> None:
        """`named_at` is the entry that names the file. `fill` fills in the variables in its values."""
        resolved = None if named_at.is_unknown else self._repository.layout.resolve(path)
        document = self._repository.files.document(resolved) if resolved else None
        if document and any(map(is_encrypted, document.roots)):
            self.claim_file(document.source.path)
            self.add_unknown(named_at, quote(named_at.written), text=document.source.text)
        elif document:
            self.add_document(document, fill=fill)
        elif resolved is None:
            self.add_unknown(named_at, quote(named_at.written))
        elif not is_optional:
            self._add_missing_file(named_at, resolved)

    def _add_missing_file(self, named_at: YamlNode, path: str) -> None:
        """It may be made later or be on another branch, so it is no finding. A typo is likely if a name is close."""
        files = self._repository.files
        intended = None if files.tree.exists(path) else closest_file_name(files, path)
        if intended is None:
            self.add_unknown(named_at, quote(named_at.written))
            return
        self._note_unread_layer()
        name = quote(named_at.written)
        self._reports.append(skip_at(SkipKind.VALUES_MISSING, named_at, name=name, intended=quote(intended)))

    def add_document(self, document: Document, *, fill: Callable[[YamlNode], YamlNode] | None = None) -> None:
        self._documents.append(document)
        self._names.append(self._repository.relative_name(document.source.path))
        if document.error:
            self._note_unread_layer()
            self._reports.append(explain_parse_error(document, document.error))
        self._layers += [fill(root) if fill else root for root in document.roots if root.is_map]

    def add_unknown(self, named_at: YamlNode, name: str, *, text: str = "") -> None:
        """A layer that cannot be read: it is missing, encrypted, templated, or somewhere else.

        `text` is what can be seen of it.
        """
        self._note_unread_layer()
        flags = self._repository.files.prefilter.flags_of(text.encode(errors="replace"))
        self._hides_claims |= bool(flags & FileFlags.CLAIMS)
        self._reports.append(skip_at(SkipKind.VALUES_NOT_READ, named_at, name=name))

    def _note_unread_layer(self) -> None:
        self._is_complete = False
        self._first_final_layer = len(self._layers)
        self._parameters = None

    def finish(self, *, replaces_defaults: bool = False) -> ReleaseValues:
        return ReleaseValues(
            layers=tuple(self._layers),
            names=tuple(self._names),
            documents=tuple(self._documents),
            embedded_in=tuple(self._embedded_in),
            is_complete=self._is_complete,
            final_layers=tuple(self._layers[self._first_final_layer :]),
            hides_claims=self._hides_claims,
            replaces_defaults=replaces_defaults,
            reports=tuple(self._reports),
        )
