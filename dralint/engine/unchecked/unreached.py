"""Says why no check sees some DRA text, from the kind of file that it is in and its place there."""

import os
from collections.abc import Sequence

from dralint.bundles.helm.charts import paths_in_charts
from dralint.bundles.helm.release import Render
from dralint.model.class_names import has_shape_of_requests
from dralint.model.view import BundleView
from dralint.skips import Skip, SkipKind
from dralint.source.dra_text import MARKDOWN_SUFFIXES, is_renamed_manifest, may_have_heredocs
from dralint.source.files import Files
from dralint.source.listing import SUFFIXES
from dralint.source.manifest import objects_in
from dralint.source.nodes import ABSENT, YamlNode
from dralint.source.parsing.parser import parse
from dralint.source.text import Source
from dralint.words import quote

_KINDS_WITH_PATCHES = ("Kustomization", "Component")


class UnreachedText:
    """Explains the DRA text that the bundles of one run leave unchecked."""

    def __init__(self, files: Files, views: Sequence[BundleView]) -> None:
        self._files = files
        self._renders_by_file: dict[str, list[Render]] = {}
        self._unrendered_values: dict[str, list[YamlNode]] = {}
        self._patch_files: set[str] = set()
        self._objects_in_examples: dict[str, list[YamlNode]] = {}
        for view in views:
            if view.bundle.is_tentative:
                for manifest in view.bundle.manifests:
                    self._objects_in_examples.setdefault(manifest.node.source.path, []).append(manifest.node)
            self._patch_files.update(view.bundle.files_without_objects)
            for render in view.bundle.renders:
                paths = {file.path for name, file in render.chart.files.items() if _is_always_read(name)}
                for path in paths.union(layer.source.path for layer in render.release.values.layers):
                    self._renders_by_file.setdefault(path, []).append(render)
            for release in view.bundle.unrendered_releases:
                for layer in (*release.values.layers, *release.post_patches):
                    self._unrendered_values.setdefault(layer.source.path, []).append(layer)

    def explain(self, source: Source, offset: int) -> Skip:
        line = source.position(offset).line
        kind = self._kind_for_file(source, offset)
        if kind is SkipKind.FRAGMENT:
            example = _node_at(self._objects_in_examples.get(source.path, []), offset)
            if example.get("kind").written:
                return _in_custom_resource(example, source, offset)
        if kind:
            return Skip(kind, source.path, line, details=())

        document = self._files.document(source.path) or parse(source)
        list_items = [item for root in document.roots for item in root.items]
        holder = _node_at([*objects_in(document.roots), *list_items], offset)
        object_kind = holder.get("kind").written
        if object_kind in _KINDS_WITH_PATCHES or "patches" in holder.fields or holder.get("op").present:
            kind = SkipKind.PATCH_WITHOUT_TARGET
        elif _is_in_a_string(holder, offset):
            kind = SkipKind.IN_A_STRING
        elif object_kind:
            return _in_custom_resource(holder, source, offset)
        elif paths_in_charts(self._files, [source.path]) or "values" in os.path.basename(source.path):
            kind = SkipKind.UNUSED_VALUES
        else:
            kind = SkipKind.NO_KIND
        return Skip(kind, source.path, line, details=())

    def _kind_for_file(self, source: Source, offset: int) -> SkipKind | None:
        """The reason, where the file need not be parsed to tell it."""
        path = source.path
        if _node_at(self._unrendered_values.get(path, []), offset).present:
            return SkipKind.VALUES_OF_UNKNOWN_CHART
        if path in self._patch_files:
            return SkipKind.PATCH_WITHOUT_TARGET
        if renders := self._renders_by_file.get(path):
            has_output = any(render.output is not None for render in renders)
            return SkipKind.NOT_PRINTED if has_output else SkipKind.PART_OF_FAILED_RELEASE
        if not os.path.isabs(path) or path.endswith(SUFFIXES):  # Standard input has no real path.
            return None
        if path.endswith(MARKDOWN_SUFFIXES) or self._is_in_a_heredoc(source, offset):
            return SkipKind.FRAGMENT if path in self._files.paths() else SkipKind.NOT_INCLUDED
        if is_renamed_manifest(path):
            return None if path in self._files.paths() else SkipKind.NOT_INCLUDED
        return SkipKind.OTHER_FORMAT

    def _is_in_a_heredoc(self, source: Source, offset: int) -> bool:
        if not may_have_heredocs(source.path, self._files.read):
            return False
        from dralint.bundles.templates.blocks import script_blocks

        return any(block.start <= offset < block.end for block in script_blocks(source.text).ranges)


def _in_custom_resource(holder: YamlNode, source: Source, offset: int) -> Skip:
    """No description under `custom-resources` gets a request checked, so that has advice of its own."""
    requests = [node for node in holder.get("spec").descendants() if has_shape_of_requests(node)]
    is_in_request = _node_at(requests, offset).present
    kind = SkipKind.REQUEST_IN_CUSTOM_RESOURCE if is_in_request else SkipKind.UNKNOWN_LAYOUT
    details = (("kind", quote(holder.get("kind").written)),)
    return Skip(kind, source.path, source.position(offset).line, details)


def _is_always_read(name: str) -> bool:
    """Whether helm makes objects from this file for every release, unlike its README or the values under ci/."""
    if name.endswith("NOTES.txt"):
        return False
    if name.startswith("charts/") and name.endswith("/values.yaml"):
        return True
    return "templates/" in name or name == "values.yaml"


def _node_at(nodes: Sequence[YamlNode], offset: int) -> YamlNode:
    for node in nodes:
        if node.start <= offset < node.end:
            return node
    return ABSENT


def _is_in_a_string(node: YamlNode, offset: int) -> bool:
    while node.children:
        node = _node_at(node.children, offset)
    return bool(node.written)
