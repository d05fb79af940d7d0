"""Gives the kustomization that Flux builds for a folder: the folder's own, or one that lists all its YAML files."""

from collections.abc import Iterator
from typing import NamedTuple

from dralint.bundles.flux.source_ignore import IGNORE_FILE, SourceIgnore
from dralint.bundles.kustomize.context import INVALID_KUSTOMIZATION
from dralint.bundles.kustomize.gitops import files_below, generate_kustomization, with_overrides
from dralint.bundles.kustomize.kustomization import Kustomization, ResourceEntry
from dralint.bundles.kustomize.layout import Layout
from dralint.bundles.paths import folders_above
from dralint.bundles.top_level_lists import is_list_of_manifests
from dralint.catalog import Severity
from dralint.problems import Problem, Related
from dralint.source.files import Files
from dralint.source.manifest import Manifest, objects_in
from dralint.source.nodes import YamlNode
from dralint.words import quote

_SUFFIXES = (".yaml", ".yml")


class FluxFolder(NamedTuple):
    """What Flux takes from a folder."""

    kustomization: Kustomization
    left_out: list[str]
    found_files: list[str]
    """For a generated kustomization, the files that it lists."""
    ignored_entries: list[ResourceEntry]
    """For the folder's own kustomization, the entries that the source's rules leave out."""


def read_folder(layout: Layout, owner: Manifest, folder: str) -> FluxFolder:
    spec = owner.node.get("spec")
    ignore = SourceIgnore(layout, owner, folder)
    own = layout.kustomization_in(folder)
    result = _filter(own, ignore) if own else _generate(layout, folder, spec.get("path"), ignore)
    overrides = spec.with_field("namespace", spec.get("targetNamespace"))
    return result._replace(kustomization=with_overrides(layout, result.kustomization, overrides))


def _filter(kustomization: Kustomization, ignore: SourceIgnore) -> FluxFolder:
    ignored = [entry for entry in kustomization.resources if entry.path and ignore.ignores(entry.path)]
    if ignored:
        kept = [entry for entry in kustomization.resources if entry not in ignored]
        kustomization = kustomization._replace(resources=kept)
    return FluxFolder(kustomization, left_out=[], found_files=[], ignored_entries=ignored)


def _generate(layout: Layout, folder: str, path_field: YamlNode, ignore: SourceIgnore) -> FluxFolder:
    """A subfolder with a kustomization is included as a base, in place of its files."""
    listed = layout.listed()
    bases = set()
    found_files = []
    left_out = []
    for path in files_below(layout.files, folder):
        enclosing = [above for above in folders_above(path) if len(above) > len(folder) and above in listed]
        if enclosing:
            bases.add(enclosing[-1])
        elif path.endswith(_SUFFIXES) and not ignore.ignores(path):
            found_files.append(path)
        else:
            left_out.append(path)
    paths = found_files + sorted(base for base in bases if not ignore.ignores(listed[base]))
    return FluxFolder(generate_kustomization(folder, path_field, paths), left_out, found_files, ignored_entries=[])


def find_mistakes(files: Files, owner: Manifest, folder: FluxFolder) -> Iterator[Problem]:
    """The mistakes for which Flux refuses a folder before it runs Kustomize."""
    spec = owner.node.get("spec")
    for entry in folder.ignored_entries:
        yield Problem(
            INVALID_KUSTOMIZATION,
            entry.node.span,
            f"Flux ignores {quote(entry.node.written)}: `flux build` leaves it out, and in a cluster it is missing",
            manifest=None,
            help=f"remove this entry, or its pattern in {IGNORE_FILE} or in the source's `ignore`",
            severity=Severity.NOTE,
        )
    if spec.at("sourceRef", "kind").value != "GitRepository":
        return  # Any other source may be packed from only some of the files.
    for path in folder.found_files:
        if node := _first_non_object(files, path):
            yield Problem(
                INVALID_KUSTOMIZATION,
                node.head_span,
                "this is no Kubernetes object with a kind and a name, but Flux applies every YAML file of the folder",
                manifest=None,
                help=f"add a kustomization.yaml that lists the manifests, or list this file in {IGNORE_FILE}",
                related=(Related(spec.get("path").span, "this folder has no kustomization.yaml"),),
            )


def _first_non_object(files: Files, path: str) -> YamlNode | None:
    """A file that seems to have a kind and metadata is trusted, which saves parsing nearly all of them."""
    content = files.read(path) or b""
    if b"kind:" in content and b"metadata:" in content and b"generateName" not in content:
        return None
    document = files.document(path)
    if document is None:
        return None
    for root in document.roots:
        if root.value and not root.is_map and not is_list_of_manifests(root):
            return root
        for node in objects_in([root]):
            if node.fields and not _has_kind_and_name(node):
                return node
    return None


def _has_kind_and_name(node: YamlNode) -> bool:
    return node.get("kind").present and node.at("metadata", "name").present
