"""Follows the objects that have something else applied, such as Flux Kustomizations, from the top down.

A declared bundle may hold more declarations, so they form chains. Each chain starts at a bundle that stands alone.
"""

import os
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from typing import NamedTuple

from dralint import limits
from dralint.bundles.bundle import Bundle
from dralint.bundles.declared_releases import with_releases
from dralint.bundles.destination import Destination, DestinationKind, cluster_folder_of
from dralint.bundles.paths import folders_above
from dralint.bundles.repository import Repository
from dralint.bundles.sets.in_values import resource_sets_in_values
from dralint.bundles.tool import Bootstrap, Declaration, DeployTool
from dralint.errors import DralintError


class _Parent(NamedTuple):
    """A bundle with the declarations among its objects."""

    key: Hashable
    """The memo's key for the bundle."""
    bundle: Bundle
    declarations: list[Declaration]


def build_declared(
    repository: Repository, tools: Sequence[DeployTool], standalone: Mapping[Hashable, Bundle]
) -> dict[Hashable, Bundle]:
    """Build all that the standalone bundles declare, directly or not. Bundles are given by their keys in the memo."""
    follower = _Follower(repository, tools)
    parents = []
    for key, bundle in standalone.items():
        if declarations := follower.declarations_in(key, bundle):
            parents.append(_Parent(key, bundle, declarations))

    depths = _depths(parents)
    cluster_folders = _folders_that_repeat_a_name([parent for parent in parents if depths[parent.bundle] == 0])
    parents.sort(key=lambda parent: (depths[parent.bundle], parent.bundle.path))

    bundles: dict[Hashable, Bundle] = {}
    applied_paths: set[str] = set()
    keys_by_top: dict[str, list[Hashable]] = {}
    for parent in parents:
        if parent.bundle.path in applied_paths:  # An earlier chain has passed through it.
            continue
        keys = []
        for key, bundle, _ in follower.follow(parent, _bootstrap(parent.bundle, cluster_folders)):
            bundles[key] = bundle
            keys.append(key)
            for path in (*bundle.folders, *bundle.documents):
                applied_paths.add(path)
                # Where two folders apply each other, an earlier chain may turn out to be a part of this one.
                for repeated_key in keys_by_top.pop(path, ()):
                    del bundles[repeated_key]
            if len(bundles) > limits.APPLICATIONS:
                raise DralintError(f"Flux and Argo CD apply over {limits.APPLICATIONS:,} folders, dralint's limit")
        keys_by_top.setdefault(parent.bundle.path, []).extend(keys)
    return bundles


def _depths(parents: list[_Parent]) -> dict[Bundle, int]:
    """For each bundle, how many of the folders that other bundles apply hold it. The top of a chain has none."""
    appliers: defaultdict[str, set[Bundle]] = defaultdict(set)
    for parent in parents:
        for declaration in parent.declarations:
            for folder in filter(None, (declaration.folder, *declaration.inner_folders)):
                appliers[folder].add(parent.bundle)

    depths = {}
    for parent in parents:
        bundle = parent.bundle
        groups = [appliers[folder] for folder in (bundle.path, *folders_above(bundle.path)) if folder in appliers]
        depths[bundle] = sum(len(group) - (bundle in group) for group in groups)
    return depths


def _folders_that_repeat_a_name(tops: list[_Parent]) -> set[str]:
    """Two folders whose topmost declarations have the same name cannot be one cluster, so each is its own."""
    folders_and_names = set()
    for top in tops:
        for declaration in top.declarations:
            name = (declaration.owner.namespace, declaration.owner.name)
            folders_and_names.add((top.bundle.folder, name))
    folder_counts = Counter(name for _, name in folders_and_names)
    return {folder for folder, name in folders_and_names if folder_counts[name] > 1}


def _bootstrap(top: Bundle, cluster_folders: set[str]) -> Bootstrap:
    path = top.path if top.is_loose_file else os.path.join(top.path, "")
    folder = cluster_folder_of(path)
    if folder is None and top.folder in cluster_folders:
        folder = top.folder
    if folder is None:
        return Bootstrap(path, destination=None)
    return Bootstrap(path, Destination(DestinationKind.FLUX_FOLDER, folder))


def _identity(declaration: Declaration, bootstrap: Bootstrap) -> Hashable:
    """One object may reach several clusters, and is then followed once for each."""
    owner = declaration.owner
    cluster = None if declaration.names_destination else bootstrap.destination
    return owner.kind, owner.namespace, owner.name, declaration.folder, declaration.part, cluster


class _Follower:
    """Walks down chains of declarations. It remembers each step, so that an edit redoes only the steps below it."""

    def __init__(self, repository: Repository, tools: Sequence[DeployTool]) -> None:
        self._repository = repository
        self._memo = repository.files.memo
        self._tools = tools

    def follow(self, top: _Parent, bootstrap: Bootstrap) -> Iterator[_Parent]:
        """Build the bundles of one chain."""
        pending = [(top, bootstrap)]
        seen = set()  # Flux applies the folder that holds its own Kustomization, so a chain may have a cycle.
        while pending:
            parent, bootstrap = pending.pop()
            if parent.bundle.destination:
                bootstrap = bootstrap._replace(destination=parent.bundle.destination)
            for number, declaration in enumerate(parent.declarations):
                identity = _identity(declaration, bootstrap)
                if identity in seen:
                    continue
                seen.add(identity)
                key = (parent.key, number, bootstrap.destination)
                bundle = self._build(key, parent, declaration, bootstrap)
                child = _Parent(key, bundle, self.declarations_in(key, bundle))
                yield child
                pending.append((child, bootstrap))

    def declarations_in(self, key: Hashable, bundle: Bundle) -> list[Declaration]:
        def collect() -> list[Declaration]:
            self._memo.depend_on(key)
            declarations: list[Declaration] = []
            for manifest in (*bundle.manifests, *resource_sets_in_values(bundle)):
                for tool in self._tools:
                    declarations += tool.declarations_in(self._repository, manifest)
            return declarations

        return self._memo.get(("declarations", key), collect)

    def _build(self, key: Hashable, parent: _Parent, declaration: Declaration, bootstrap: Bootstrap) -> Bundle:
        def build() -> Bundle:
            self._memo.depend_on(("declarations", parent.key))
            return with_releases(self._repository, self._tools, declaration.build(bootstrap))

        return self._memo.get(key, build)
