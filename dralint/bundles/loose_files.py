"""Loose files: manifests that no other tool uses, and that are applied one by one with `kubectl apply -f`."""

import json
import os
from functools import partial

from dralint import limits
from dralint.bundles.builder import BundleBuilder
from dralint.bundles.bundle import Bundle
from dralint.bundles.relevance import RELEVANT, is_about_devices
from dralint.bundles.repository import Repository
from dralint.bundles.tool import Build, DeployTool, Scan
from dralint.skips import SkipKind, skip_file
from dralint.source.document import Document
from dralint.source.files import Files
from dralint.source.manifest import Manifest, miscased_type_keys
from dralint.source.nodes import YamlNode
from dralint.source.parsing.parser import parse
from dralint.source.prefilter import FileFlags
from dralint.source.text import Source

_BUILT_IN_WORKLOAD_APIS = ("v1", "apps/", "batch/")
_FEW_OBJECTS_BYTES = 4 * 1024


class LooseFiles(DeployTool):
    """Makes a bundle of each file that it is offered."""

    is_declared_elsewhere = False
    refuses_duplicates = False
    applies_single_files = True

    def scan(self, repository: Repository, paths: list[str]) -> Scan:
        builds = [Build(("loose file", path), partial(self._build, repository, path)) for path in paths]
        return Scan(builds, paths)

    def _build(self, repository: Repository, path: str) -> Bundle:
        builder = BundleBuilder(self, path)
        builder.enclosing_kustomization = repository.layout.enclosing_folder(path)
        document = _parse_what_matters(repository.files, path)
        if document is None:
            return builder.finish()
        about_devices = is_about_devices(repository.files, path)
        return builder.finish(_read_manifests(builder, document, about_devices=about_devices))


def _parse_what_matters(files: Files, path: str) -> Document | None:
    """None if nothing in the file does."""
    if path.endswith(".json") and not _has_name_of_values(path) and _is_large_json_data(files.read(path) or b""):
        return None
    if files.flags(path) & RELEVANT is FileFlags.CONTEXT:
        return _parse_context(files, path) or files.document(path)
    return files.document(path)


def _is_large_json_data(data: bytes) -> bool:
    """Whether JSON is valid and is no Kubernetes object. An OpenAPI description has the words of every API."""
    if not _FEW_OBJECTS_BYTES < len(data) <= limits.FILE_BYTES:
        return False
    try:
        value = json.loads(data)
    except (ValueError, RecursionError):
        return False
    return isinstance(value, dict) and not any(key.lower() in ("kind", "apiversion") for key in value)


def _parse_context(files: Files, path: str) -> Document | None:
    """A file that is relevant only as context, such as for a Namespace, is often a large install bundle."""
    data = files.read(path) or b""
    if not _FEW_OBJECTS_BYTES < len(data) <= limits.FILE_BYTES:
        return None
    from dralint.source.parsing.install_bundles import parse_context

    return parse_context(Source.decode(path, data), files.prefilter)


def build_piped(repository: Repository, source: Source) -> Bundle:
    """The bundle of standard input, which is treated as a loose file."""
    from dralint.bundles.helm.tracing.rendered import trace_piped_output

    builder = BundleBuilder(LooseFiles(), source.path)
    document = parse(trace_piped_output(repository, source))
    return builder.finish(_read_manifests(builder, document, about_devices=True))


def _read_manifests(builder: BundleBuilder, document: Document, *, about_devices: bool) -> list[Manifest]:
    """A file's objects and chart values. A patch is left out, because it means nothing by itself."""
    file_name = os.path.basename(builder.path).lower()
    could_be_patch = "patch" in file_name or builder.enclosing_kustomization is not None
    manifests = []
    for node in builder.read_objects(document, must_parse=about_devices):
        if could_be_patch and _has_incomplete_pod(node):
            if about_devices:
                builder.report(skip_file(SkipKind.UNUSED_PATCH, builder.path))
        elif _is_object(node) or _has_name_of_values(builder.path):
            manifests.append(Manifest(node))
    return manifests


def is_values_file(files: Files, path: str) -> bool:
    """Whether the file is read as chart values even when no release names it."""
    document = files.document(path) if _has_name_of_values(path) else None
    return document is not None and any(root.is_map and not _is_object(root) for root in document.roots)


def _has_name_of_values(path: str) -> bool:
    return "values" in os.path.basename(path).lower()


def _is_object(node: YamlNode) -> bool:
    return node.get("kind").present or node.get("apiVersion").present or len(miscased_type_keys(node)) > 1


def _has_incomplete_pod(node: YamlNode) -> bool:
    if not node.get("apiVersion").written.startswith(_BUILT_IN_WORKLOAD_APIS):
        return False
    return any(_is_incomplete_pod_spec(child) for child in node.descendants())


def _is_incomplete_pod_spec(node: YamlNode) -> bool:
    """A complete pod has containers, and each of them has an image."""
    containers = node.get("containers")
    if not containers.is_list and not node.get("resourceClaims").is_list:
        return False
    if not containers.items:
        return True
    return not all(container.get("image").present for container in containers.items)
