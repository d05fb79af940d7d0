"""Finds the ConfigMap, Secret, HelmChart or OCIRepository that a HelmRelease refers to by name."""

import os
from collections.abc import Callable, Iterator
from functools import lru_cache, partial
from itertools import chain
from typing import NamedTuple

from dralint.bundles.bundle import Bundle
from dralint.bundles.destination import cluster_folder_of
from dralint.bundles.kustomize.kustomization import FILE_NAMES
from dralint.bundles.paths import join_path
from dralint.bundles.repository import Repository
from dralint.source.document import Document
from dralint.source.files import Files
from dralint.source.listing import is_within
from dralint.source.manifest import Manifest, objects_in
from dralint.source.nodes import YamlNode
from dralint.source.prefilter import FileFlags
from dralint.source.searchable import searchable, words_in
from dralint.subsets import Groups, Numbered
from dralint.words import common_prefix_length

_GENERATOR_FIELDS = {"ConfigMap": "configMapGenerator", "Secret": "secretGenerator"}
_WORDS_OF_DEFINITIONS = frozenset(["ConfigMap", "Secret", "HelmChart", "OCIRepository", *_GENERATOR_FIELDS.values()])


class Definition(NamedTuple):
    """An object in a file, or the entry of a kustomization's generator that makes it."""

    node: YamlNode
    document: Document
    is_generator: bool = False
    is_built: bool = False
    """It is an object of the HelmRelease's own bundle, with all patches and variables applied."""

    @property
    def path(self) -> str:
        return self.document.source.path

    def generator_files(self) -> dict[str, str]:
        """For each key that a generator fills from a file, the path of that file."""
        if not self.is_generator:
            return {}
        paths = {}
        for entry in self.node.get("files").items:
            key, _, name = entry.written.rpartition("=")
            paths[key or os.path.basename(name)] = join_path(os.path.dirname(self.path), name)
        return paths


class _Rank(NamedTuple):
    """How likely a definition is to be the one that the cluster gets. Earlier fields count first."""

    is_in_bundle: bool
    overrides_another: bool
    is_built: bool
    level: int
    """How far out its kustomization is among those that include the HelmRelease. -1 if it is not one of them."""
    nearness_to_bundle: int
    nearness_to_owner: int


class ReferenceFinder:
    """Looks in the bundle of one HelmRelease, and then in the rest of its cluster."""

    def __init__(self, repository: Repository, owner: Manifest, bundle: Bundle) -> None:
        self._repository = repository
        self._owner = owner
        self._bundle = bundle
        self._including_folders = [os.path.dirname(path) for path in owner.include_chain if path.endswith(FILE_NAMES)]

    def definitions(self, kind: str, name: str, namespace: str | None) -> list[Definition]:
        """All that the reference could mean. A `namespace` of None could be any."""
        built = built_objects(self._bundle).get((kind, name), [])
        built_paths = {definition.path for definition in built}

        def fits(definition: Definition) -> bool:
            return definition.path not in built_paths and self._is_in_namespace(definition, namespace)

        by_folder = _definitions_by_folder(self._repository, kind, name)
        definitions = [item for item in built if _agree(item.node.at("metadata", "namespace").text, namespace)]
        for folder in dict.fromkeys([*self._including_folders, *sorted(self._bundle.components)]):
            definitions += filter(fits, by_folder.get(folder, ()))
        if definitions:  # Every application may use the same name, so the others are looked at only if need be.
            return definitions
        namespaces = [namespace, *self._owner.previous_namespaces] if namespace else None
        for definition in filter(fits, _definitions_in_namespaces(self._repository, kind, name, namespaces)):
            if self.is_in_bundle(definition) or self._could_join(definition):
                definitions.append(definition)
        return definitions

    def choose(self, definitions: list[Definition], content_of: Callable[[Definition], object]) -> Definition | None:
        """The most likely definition. None if several are equally likely and their content differs."""
        if len(definitions) <= 1:
            return definitions[0] if definitions else None
        ranks = [self._rank(definition) for definition in definitions]
        best_rank = max(ranks)
        first, *others = [item for item, rank in zip(definitions, ranks, strict=True) if rank == best_rank]
        return first if all(content_of(other) == content_of(first) for other in others) else None

    def is_in_bundle(self, definition: Definition) -> bool:
        """A build leaves out the files that say nothing of devices, so the folders have to tell."""
        bundle = self._bundle
        if definition.is_built or definition.path in bundle.documents:
            return True
        if bundle.is_loose_file or bundle.is_rendered:
            return False
        folder = self._repository.layout.enclosing_folder(definition.path)
        if folder in bundle.folders or folder in bundle.components:
            return True
        return is_within(definition.path, bundle.path) and not (folder and is_within(folder, bundle.path))

    def _is_in_namespace(self, definition: Definition, namespace: str | None) -> bool:
        written = _namespace_of(self._repository, definition)
        if _agree(written, namespace):
            return True
        # What moved the HelmRelease out of a namespace has moved the objects beside it too.
        return written in self._owner.previous_namespaces and self.is_in_bundle(definition)

    def _could_join(self, definition: Definition) -> bool:
        """False for what belongs to another cluster, or to another overlay of the same base."""
        bundle = self._bundle
        own_cluster = cluster_folder_of(os.path.join(bundle.path, ""))
        if bundle.destination:
            own_cluster = cluster_folder_of(os.path.join(bundle.destination.name, "")) or own_cluster
        if not _agree(cluster_folder_of(definition.path), own_cluster):
            return False
        layout = self._repository.layout
        folder = layout.enclosing_folder(definition.path)
        kustomization = layout.kustomization_in(folder) if folder else None
        return kustomization is None or layout.reach(kustomization).folders.isdisjoint(bundle.folders)

    def _rank(self, definition: Definition) -> _Rank:
        folder = self._repository.layout.enclosing_folder(definition.path)
        level = -1
        if folder and folder in self._including_folders:
            level = self._including_folders.index(folder)
        return _Rank(
            is_in_bundle=self.is_in_bundle(definition),
            overrides_another=definition.node.get("behavior").value in ("merge", "replace"),
            is_built=definition.is_built,
            level=level,
            nearness_to_bundle=_shared_folders(definition.path, self._bundle.path),
            nearness_to_owner=_shared_folders(definition.path, self._owner.node.source.path),
        )


def _namespace_of(repository: Repository, definition: Definition) -> str | None:
    """The one that the nearest kustomization sets, or else its own."""
    folder = repository.layout.enclosing_folder(definition.path)
    kustomization = repository.layout.kustomization_in(folder) if folder else None
    if kustomization and kustomization.node.get("namespace").present:
        return kustomization.node.get("namespace").text
    metadata = definition.node if definition.is_generator else definition.node.get("metadata")
    return metadata.get("namespace").text


def _agree(first: str | None, second: str | None) -> bool:
    """What is not known agrees with anything."""
    return not first or not second or first == second


def _shared_folders(first: str, second: str) -> int:
    return common_prefix_length(first.split(os.sep), second.split(os.sep))


@lru_cache(maxsize=1)  # The releases of a bundle are read one after another.
def built_objects(bundle: Bundle) -> dict[tuple[str, str], list[Definition]]:
    """The objects of a bundle, by kind and name."""
    index: dict[tuple[str, str], list[Definition]] = {}
    for manifest in bundle.manifests:
        source = manifest.node.source
        document = bundle.documents.get(source.path) or Document(source)
        index.setdefault((manifest.kind, manifest.name), []).append(Definition(manifest.node, document, is_built=True))
    return index


def names_with_device_values(files: Files) -> set[str]:
    """The names that a ConfigMap or a Secret may have, if it holds something about devices."""

    def collect() -> set[str]:
        names: set[str] = set()
        for path, flags in files.flagged().items():
            if not flags & FileFlags.VARIABLES:
                continue
            if flags & FileFlags.DEVICES or (path.endswith(FILE_NAMES) and _wraps_device_file(files, path)):
                names.update(_names_defined_in(files, path))
        return names

    return files.memo.get("names with device values", collect)


def refers_to_device_values(files: Files, data: bytes) -> bool:
    """Whether a file's text names a ConfigMap or a Secret that may hold something about devices."""
    return not names_with_device_values(files).isdisjoint(words_in(searchable(data)))


def _names_defined_in(files: Files, path: str) -> Iterator[str]:
    document = files.document(path)
    if document is None:
        return
    for node in objects_in(document.roots):
        if node.get("kind").written in _GENERATOR_FIELDS:
            yield node.at("metadata", "name").written
    for field in _GENERATOR_FIELDS.values():
        yield from (generator.node.get("name").written for generator in _generators_in(document, field))


def _wraps_device_file(files: Files, kustomization_path: str) -> bool:
    document = files.document(kustomization_path)
    if document is None:
        return False
    for field in _GENERATOR_FIELDS.values():
        for generator in _generators_in(document, field):
            if any(files.flags(path) & FileFlags.DEVICES for path in generator.generator_files().values()):
                return True
    return False


def _definitions_by_folder(repository: Repository, kind: str, name: str) -> dict[str | None, list[Definition]]:
    """The project's definitions, by the folder of the nearest kustomization."""

    def collect() -> dict[str | None, list[Definition]]:
        index: dict[str | None, list[Definition]] = {}
        for definition in _definitions_in_project(repository.files, kind, name):
            index.setdefault(repository.layout.enclosing_folder(definition.path), []).append(definition)
        return index

    return repository.files.memo.get(("definitions", kind, name), collect)


def _definitions_in_namespaces(
    repository: Repository, kind: str, name: str, namespaces: list[str] | None
) -> Iterator[Definition]:
    """The project's definitions that could be in these namespaces. None stands for all namespaces."""

    def index() -> tuple[Numbered[Definition], Groups]:
        definitions = Numbered(list(chain.from_iterable(_definitions_by_folder(repository, kind, name).values())))
        return definitions, definitions.grouped_by(lambda definition: _namespace_of(repository, definition) or None)

    definitions, by_namespace = repository.files.memo.get(("definitions by namespace", kind, name), index)
    return definitions.members(by_namespace.with_any([*namespaces, None]) if namespaces else definitions.all)


def _definitions_in_project(files: Files, kind: str, name: str) -> Iterator[Definition]:
    for path in paths_that_name(files, name):
        document = files.document(path)
        if document is None:
            continue
        for node in objects_in(document.roots):
            if node.get("kind").value == kind and node.at("metadata", "name").value == name:
                yield Definition(node, document)
        if kind in _GENERATOR_FIELDS and path.endswith(FILE_NAMES):
            generators = _generators_in(document, _GENERATOR_FIELDS[kind])
            yield from (generator for generator in generators if generator.node.get("name").value == name)


def _generators_in(document: Document, field: str) -> Iterator[Definition]:
    for root in document.roots:
        for entry in root.get(field).items:
            yield Definition(entry, document, is_generator=True)


def paths_that_name(files: Files, name: str) -> list[str]:
    """The files that may define such an object of this name."""
    return files.memo.get("paths by object name", partial(_index_names, files)).get(name, [])


def _index_names(files: Files) -> dict[str, list[str]]:
    """For each name, the files that may define an object of that name. No file is parsed for this."""
    index: dict[str, list[str]] = {}
    for path, flags in files.flagged().items():
        if flags & (FileFlags.VARIABLES | FileFlags.APPLIER | FileFlags.CONTEXT):
            for name in _possible_names_in(files, path):
                index.setdefault(name, []).append(path)
    return index


def _possible_names_in(files: Files, path: str) -> set[str]:
    def scan() -> set[str]:
        words = words_in(searchable(files.read(path) or b""))
        return set() if words.isdisjoint(_WORDS_OF_DEFINITIONS) else words

    return files.memo.get(("object names", path), scan)
