"""Reads the values that a HelmRelease takes from ConfigMaps and Secrets."""

import binascii
import re
from functools import partial

from dralint.bundles.bundle import Bundle
from dralint.bundles.flux.references import Definition, ReferenceFinder
from dralint.bundles.flux.substitution import opts_out, substitute_in_values
from dralint.bundles.helm.charts import VALUES_FILE
from dralint.bundles.helm.set_values import parse_name, parse_value, value_at
from dralint.bundles.helm.values_files import ValuesBuilder, is_encrypted
from dralint.bundles.repository import Repository
from dralint.lazy_regex import lazy_regex
from dralint.source.document import Document
from dralint.source.manifest import Manifest
from dralint.source.nodes import ABSENT, YamlNode
from dralint.source.parsing.parser import parse, parse_inline
from dralint.source.placeholders import UNKNOWN
from dralint.source.prefilter import FileFlags
from dralint.source.text import Source
from dralint.words import quote

_PATH_ABOUT_DEVICES = lazy_regex(r"resourceClaim|\bclaims\b|deviceClass", re.IGNORECASE)


class ValuesFromReader:
    """Adds the entries of one HelmRelease's `valuesFrom` to its values."""

    def __init__(self, repository: Repository, owner: Manifest, bundle: Bundle, builder: ValuesBuilder) -> None:
        self._repository = repository
        self._owner = owner
        self._bundle = bundle
        self._builder = builder
        self._finder = ReferenceFinder(repository, owner, bundle)

    def add(self, reference: YamlNode) -> None:
        kind = reference.get("kind").written
        key = _key_of(reference)
        definitions = self._finder.definitions(kind, reference.get("name").written, self._owner.namespace)
        if not definitions and _may_be_left_out(reference):
            return
        with_key = [definition for definition in definitions if _has_key(definition, key)]
        definition = self._finder.choose(with_key, partial(self._content, key=key))

        if reference.get("targetPath").present:
            self._add_single_value(reference, definition)
        elif definition is None:
            self._builder.add_unknown(reference.get_or_unknown("name"), _title_of(reference))
        elif kind == "Secret":
            self._add_secret(reference, definition)
        elif path := definition.generator_files().get(key):
            self._builder.add_file(path, reference.get("name"), fill=partial(self._fill_variables, definition))
        else:
            self._add_config_map(reference, definition)

    def add_clash(self, reference: YamlNode, inline_values: YamlNode) -> None:
        """Flux's manual and its code disagree on whether a `targetPath` beats the inline values."""
        target = reference.get("targetPath")
        steps = parse_name(target.written)
        if steps and value_at(inline_values, steps).present:
            self._add_unknown_value(reference)

    def _add_config_map(self, reference: YamlNode, definition: Definition) -> None:
        text = self._text(definition, _key_of(reference))
        document = self._bundle.documents.get(text.source.path, definition.document)
        self._builder.depend_on(document)
        # Text with its variables filled in has lost its positions, so the variables are filled in after parsing.
        as_written = _string_at(document, text) if definition.is_built else text
        roots = parse_inline(as_written) if "${" in as_written.written else None
        if roots and all(root.is_map for root in roots):
            for root in roots:
                self._builder.add_inline(self._fill_variables(definition, root), name=_title_of(reference))
        else:
            self._builder.add_text(text, name=_title_of(reference))

    def _add_secret(self, reference: YamlNode, definition: Definition) -> None:
        """No message may quote a Secret, so it only tells which values it sets."""
        place = reference.get("name")
        text = self._secret_text(definition, _key_of(reference))
        if path := definition.generator_files().get(_key_of(reference)):
            self._builder.claim_file(path)
        document = parse(Source("", text))
        is_readable = bool(document.roots) and all(root.is_map and not is_encrypted(root) for root in document.roots)
        flags = self._repository.files.prefilter.flags_of(text.encode(errors="replace"))
        if not is_readable or flags & FileFlags.CLAIMS:
            self._builder.add_unknown(place, _title_of(reference), text=text)
        if is_readable:
            for root in document.roots:
                self._builder.add_inline(_masked(root, place), name=_title_of(reference))

    def _add_single_value(self, reference: YamlNode, definition: Definition | None) -> None:
        text = ABSENT
        if definition and reference.get("kind").value == "ConfigMap":
            text = self._text(definition, _key_of(reference))
        if definition is None or not text.present:
            self._add_unknown_value(reference)
            return
        self._builder.depend_on(self._bundle.documents.get(text.source.path) or Document(text.source))
        if not definition.is_built:
            text = self._fill_variables(definition, text)

        value = _single_value(text, is_literal=reference.get("literal").value is True)
        self._builder.add_parameter(reference.get("targetPath"), value, name=_title_of(reference))

    def _add_unknown_value(self, reference: YamlNode) -> None:
        """Only the value at the `targetPath` is unknown, and it is most often a password."""
        target = reference.get("targetPath")
        self._builder.add_parameter(target, parse_value(target.with_value(UNKNOWN)), name=_title_of(reference))
        if _PATH_ABOUT_DEVICES.search(target.written):
            self._builder.add_unknown(target, _title_of(reference), text=target.written)

    def _text(self, definition: Definition, key: str) -> YamlNode:
        """The string under a key. It is absent if it cannot be read."""
        if path := definition.generator_files().get(key):
            resolved = self._repository.layout.resolve(path)
            data = self._repository.files.read(resolved) if resolved else None
            if resolved is None or data is None:
                return ABSENT
            source = Source.decode(resolved, data)
            return YamlNode(source.text, source, 0, len(source.text))
        return _inline_text(definition, key)

    def _secret_text(self, definition: Definition, key: str) -> str:
        text = self._text(definition, key)
        if text is not definition.node.at("data", key):
            return text.written
        try:
            return binascii.a2b_base64(text.written).decode()
        except ValueError:
            return ""

    def _content(self, definition: Definition, *, key: str) -> object:
        return self._text(definition, key).value

    def _fill_variables(self, definition: Definition, values: YamlNode) -> YamlNode:
        """The variables of another bundle are not known, and stay as placeholders."""
        variables = self._bundle.variables
        if variables is None or not self._finder.is_in_bundle(definition) or _opts_out(definition):
            return values
        return substitute_in_values(values, variables)


def _single_value(text: YamlNode, *, is_literal: bool) -> YamlNode:
    """Flux reads the text as helm reads `--set`, or as `--set-string` if it is in quotes."""
    if is_literal:
        return YamlNode(text.value, text.source, text.start, text.end)
    written = text.written
    is_quoted = len(written) > 1 and written[0] == written[-1] and written[0] in "'\""
    if is_quoted:
        return parse_value(text.with_value(written[1:-1]), is_string=True)
    return parse_value(text)


def _key_of(reference: YamlNode) -> str:
    return reference.get("valuesKey").written or VALUES_FILE


def _title_of(reference: YamlNode) -> str:
    return f"{reference.get('kind').written or 'valuesFrom'} {quote(reference.get('name').written)}"


def _may_be_left_out(reference: YamlNode) -> bool:
    """A Secret is usually kept out of git, so it may well exist though the project does not have it."""
    is_optional = reference.get("optional").value is True
    return is_optional and reference.get("kind").value == "ConfigMap" and not reference.get("name").is_unknown


def _has_key(definition: Definition, key: str) -> bool:
    return key in definition.generator_files() or _inline_text(definition, key).present


def _inline_text(definition: Definition, key: str) -> YamlNode:
    node = definition.node
    if not definition.is_generator:
        text = node.at("stringData", key)
        return text if text.present else node.at("data", key)
    for literal in node.get("literals").items:
        name, _, value = literal.written.partition("=")
        if name == key:
            return literal.with_value(value)
    return ABSENT


def _opts_out(definition: Definition) -> bool:
    if not definition.is_generator:
        return opts_out(definition.node.get("metadata"))
    shared_options = [root.get("generatorOptions") for root in definition.document.roots]
    return any(map(opts_out, [definition.node.get("options"), *shared_options]))


def _string_at(document: Document, built: YamlNode) -> YamlNode:
    """A string as the file has it, before a build changed it."""
    for root in document.roots:
        if root.source is built.source and root.start <= built.start <= root.end:
            for node in root.descendants():
                if node.written and node.start == built.start and node.end == built.end:
                    return node
    return built


def _masked(node: YamlNode, place: YamlNode) -> YamlNode:
    """The same keys, all at `place`, with every string and number unknown."""
    value = node.value
    if node.is_map:
        value = {key: _masked(child, place) for key, child in node.fields.items()}
    elif node.is_list:
        value = [_masked(item, place) for item in node.items]
    elif node.present and not isinstance(value, bool):
        value = UNKNOWN
    return YamlNode(value, place.source, place.start, place.end)
