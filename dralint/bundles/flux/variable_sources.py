"""Finds the values of Flux's `postBuild` variables, in the object itself and in ConfigMaps and Secrets."""

import os
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from dralint.bundles.destination import cluster_folder_of
from dralint.bundles.flux.references import paths_that_name
from dralint.bundles.flux.variables import Variables
from dralint.bundles.helm.values_files import is_encrypted
from dralint.bundles.kustomize.kustomization import FILE_NAMES
from dralint.bundles.kustomize.layout import Layout
from dralint.bundles.paths import join_path
from dralint.lazy_regex import lazy_regex
from dralint.source.files import Files
from dralint.source.manifest import Manifest, objects_in
from dralint.source.nodes import YamlNode
from dralint.source.parsing.parser import parse_inline
from dralint.source.placeholders import UNKNOWN, has_placeholder
from dralint.source.scalars import as_string

_VALID_NAME = lazy_regex(r"[_A-Za-z][_A-Za-z0-9]*")
_PLACEHOLDER_NAME = lazy_regex(r"\$\{(\w+)")


class _Definition(NamedTuple):
    """A ConfigMap or a Secret, as one file defines or changes it."""

    path: str
    namespace: str | None
    values: dict[str, str]
    is_whole: bool = True
    """False if the object has more keys than are in view."""
    is_encrypted: bool = False


def read_variables(layout: Layout, owner: Manifest, bootstrap_path: str) -> Variables | None:
    """None if there are no variables: Flux then substitutes nothing, not even a default.

    `bootstrap_path` is the file at the top of the cluster that the Flux Kustomization belongs to.
    """
    post_build = owner.node.at("spec", "postBuild")
    values: dict[str, str] = {}
    is_complete = not owner.doubt and not post_build.get("substitute").is_unknown
    is_any_encrypted = False
    invalid_names = []
    for reference in post_build.get("substituteFrom").items_or_unknown:
        definitions = _definitions_for(layout, owner, reference, bootstrap_path)
        own_values = _nearest_values(definitions, bootstrap_path)
        values.update(own_values)
        if not definitions or not all(definition.is_whole for definition in definitions):
            # What is not in view may override any variable that comes before it.
            values = dict.fromkeys(values, UNKNOWN)
            is_complete = False
        is_any_encrypted |= any(definition.is_encrypted for definition in definitions)
        if len(definitions) == 1:
            invalid_names += [reference.get("name").with_value(name) for name in own_values if _is_invalid(name)]

    inline = post_build.get("substitute")
    values.update(_scalar_fields(inline))
    invalid_names += _invalid_keys(inline)
    if not values and not _substitutes_anyway(post_build):
        return None
    is_complete &= not any(map(has_placeholder, values))
    return Variables(values, is_complete, is_any_encrypted, _left_open(owner), tuple(invalid_names))


def _substitutes_anyway(post_build: YamlNode) -> bool:
    """A source that is not in view must still exist, and so has variables, unless it is optional."""
    if post_build.get("substituteStrategy").value == "Always":
        return True
    return any(not reference.get("optional").value for reference in post_build.get("substituteFrom").items)


def _is_invalid(name: str) -> bool:
    return not _VALID_NAME.fullmatch(name) and not has_placeholder(name)


def _invalid_keys(mapping: YamlNode) -> Iterator[YamlNode]:
    """Each key that is no valid name of a variable, as a node at the key's place."""
    for name, child in mapping.fields.items():
        if _is_invalid(name):
            span = child.key_span
            yield YamlNode(name, span.source, span.start, span.end)


def _left_open(owner: Manifest) -> frozenset[str]:
    texts = [UNKNOWN, *(node.written for node in owner.node.get("spec").descendants())]
    return frozenset(_PLACEHOLDER_NAME.findall(" ".join(texts)))


def _definitions_for(layout: Layout, owner: Manifest, reference: YamlNode, bootstrap_path: str) -> list[_Definition]:
    """The definitions of an entry of `substituteFrom`, in the cluster and the namespace of the Kustomization."""
    kind = reference.get("kind").written
    name = reference.get("name").written
    definitions = layout.files.memo.get(("variables", kind, name), partial(_find_definitions, layout, kind, name))
    if cluster_folder := cluster_folder_of(bootstrap_path):
        definitions = [each for each in definitions if cluster_folder_of(each.path) in (None, cluster_folder)]
    if owner.namespace is None:
        return definitions
    if in_namespace := [each for each in definitions if each.namespace in (None, owner.namespace)]:
        return in_namespace
    # What moved the Kustomization out of a namespace may have moved the objects beside it too.
    return [each for each in definitions if owner.previous_namespaces and layout.enclosing_folder(each.path)]


def _nearest_values(definitions: list[_Definition], bootstrap_path: str) -> dict[str, str]:
    """Each variable from the definition nearest to a path. If the nearest ones disagree, the value is unknown."""
    values: dict[str, str] = {}
    best_nearness: dict[str, int] = {}
    for definition in definitions:
        nearness = len(os.path.commonpath([definition.path, bootstrap_path]))
        for name, value in definition.values.items():
            if name not in values or nearness > best_nearness[name]:
                values[name] = value
                best_nearness[name] = nearness
            elif nearness == best_nearness[name] and value != values[name]:
                values[name] = UNKNOWN
    return values


def _find_definitions(layout: Layout, kind: str, name: str) -> list[_Definition]:
    definitions: list[_Definition] = []
    for path in paths_that_name(layout.files, name):
        document = layout.files.document(path)
        for node in objects_in(document.roots if document else ()):
            definitions += _definitions_in(layout, node, kind, name)
    return definitions


def _definitions_in(layout: Layout, node: YamlNode, kind: str, name: str) -> Iterator[_Definition]:
    path = node.source.path
    if _is_named(node, kind, name):
        values = _scalar_fields(node.get("data")) | _scalar_fields(node.get("stringData"))
        if kind != "ConfigMap" or is_encrypted(node):
            values = dict.fromkeys(values, UNKNOWN)  # No message may quote them.
        namespace = _namespace(layout, path, node.get("metadata"))
        # An object without data is there for a controller to fill.
        yield _Definition(path, namespace, values, is_whole=bool(values), is_encrypted=is_encrypted(node))
    if kind == "ConfigMap" and path.endswith(FILE_NAMES):
        for generator in node.get("configMapGenerator").items:
            if generator.get("name").value == name:
                yield _generated(layout, path, generator)
    for entry in node.get("patches").items + node.at("spec", "patches").items:
        if _patches(entry, kind, name):
            yield _Definition(path, namespace=None, values={}, is_whole=False)


def _is_named(node: YamlNode, kind: str, name: str) -> bool:
    return bool(node.get("kind").value == kind and node.at("metadata", "name").value == name)


def _patches(entry: YamlNode, kind: str, name: str) -> bool:
    target = entry.get("target")
    if target.is_map:
        return target.get("kind").value == kind and target.get("name").value in (None, name)
    patch = entry.get("patch")
    return name in patch.written and any(_is_named(root, kind, name) for root in parse_inline(patch) or ())


def _namespace(layout: Layout, path: str, metadata: YamlNode) -> str | None:
    """None if it could be any. A component gets the namespace of whatever includes it."""
    folder = layout.enclosing_folder(path)
    kustomization = layout.kustomization_in(folder) if folder else None
    if kustomization and kustomization.is_component:
        return None
    if kustomization and kustomization.node.get("namespace").present:
        return kustomization.node.get("namespace").text
    return metadata.get("namespace").text


def _generated(layout: Layout, path: str, generator: YamlNode) -> _Definition:
    """The ConfigMap that an entry of a kustomization's `configMapGenerator` makes."""
    values = {}
    for literal in generator.get("literals").items:
        name, _, value = literal.written.partition("=")
        values[name] = value.strip("\"'").replace("\n", "")
    for entry in generator.get("files").items:
        key, _, file_name = entry.written.rpartition("=")
        values[key or os.path.basename(file_name)] = UNKNOWN

    is_whole = not generator.get("env").present
    for entry in generator.get("envs").items:
        env_path = layout.resolve(join_path(os.path.dirname(path), entry.written))
        from_file = _read_env_file(layout.files, env_path) if env_path else None
        is_whole &= from_file is not None
        values.update(from_file or {})
    return _Definition(path, _namespace(layout, path, generator), values, is_whole=is_whole)


def _read_env_file(files: Files, path: str) -> dict[str, str] | None:
    """Quotes are a part of a value."""
    content = files.read(path)
    if content is None:
        return None
    values = {}
    for line in content.decode("utf-8-sig", "replace").splitlines():
        name, _, value = line.lstrip().partition("=")
        if name and not name.startswith("#"):
            values[name] = value
    return values


def _scalar_fields(node: YamlNode) -> dict[str, str]:
    """Flux drops the line breaks of a value."""
    values = {}
    for key, child in node.fields.items():
        if not child.children:
            values[key] = as_string(child.value).replace("\n", "") if child.present else ""
    return values
