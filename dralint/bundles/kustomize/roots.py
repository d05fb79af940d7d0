"""Finds the kustomizations to build: those that reach a relevant file, and that no other one includes."""

import os
import re
from collections import defaultdict
from functools import cached_property, partial
from typing import NamedTuple

from dralint.bundles.kustomize.kustomization import Kustomization, PatchField
from dralint.bundles.kustomize.layout import Layout, add_folders_above
from dralint.bundles.relevance import RELEVANT, relevant_files
from dralint.lazy_regex import lazy_regex
from dralint.source.prefilter import FileFlags

_ONLY_LISTS_NAMES = lazy_regex(rb"(?:(?:[a-zA-Z]+: [\w./-]+|resources:| *- [\w-][\w.-]*|---|#[ -~]*|)\n)*")
"""A kustomization of this form names nothing but the files and folders beside it, one on each line."""
_LISTED_NAME = lazy_regex(rb"^(?: *-|resources:) (.*)", re.MULTILINE)


class Roots(NamedTuple):
    """The kustomizations at the top, and the files below them."""

    folders: list[str]
    used_paths: frozenset[str]
    """Holds every relevant file that a kustomization names, as a resource, a patch or anything else."""
    component_files: list[str]
    """The files about devices that a component names."""
    components: list[Kustomization]


def find_roots(layout: Layout) -> Roots:
    def find() -> Roots:
        graph = _IncludeGraph(layout)
        return Roots(graph.root_folders(), frozenset(graph.included_by), graph.component_files(), graph.components())

    return layout.files.memo.get("kustomize roots", find)


def inner_overlays(layout: Layout, roots: Roots) -> list[str]:
    """The folders of the included kustomizations that have patches, and that reach a file about devices."""
    folders = []
    for folder in sorted(roots.used_paths.intersection(layout.listed())):
        kustomization = layout.kustomization_in(folder)
        if kustomization is None or kustomization.is_component:
            continue
        if kustomization.components or any(kustomization.node.get(field.value).items for field in PatchField):
            reach = layout.reach(kustomization)
            if any(layout.files.flags(path) & FileFlags.DEVICES for path in reach.resources | reach.inputs):
                folders.append(folder)
    return folders


class _IncludeGraph:
    """Which kustomization names which folders and relevant files."""

    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self._relevant = dict(relevant_files(layout.files))
        """The flags of the relevant paths. Those that git ignores are added when a kustomization names them."""
        self.included_by: defaultdict[str, list[str]] = defaultdict(list)
        """For a path, the folders of the kustomizations that name it."""
        self._kustomizations: list[Kustomization] = []
        for folder in self._folders_worth_reading():
            if kustomization := layout.kustomization_in(folder):
                self._kustomizations.append(kustomization)
                self._add_edges(kustomization)

    def _folders_worth_reading(self) -> list[str]:
        """Those above a relevant file, and those at or above a kustomization that may name something else."""
        listed = self._layout.listed()
        memo = self._layout.files.memo
        ancestors: set[str] = set()
        for path in self._relevant:
            add_folders_above(path, ancestors)
        for folder, path in listed.items():
            if folder not in ancestors and not memo.get(("plain", path), partial(self._is_plain, folder, path)):
                add_folders_above(path, ancestors)
        return [folder for folder in listed if folder in ancestors]

    def _is_plain(self, folder: str, path: str) -> bool:
        """Whether a kustomization's bytes show that all it names is beside it, and is in the project's listing."""
        files = self._layout.files
        data = files.read(path) or b""
        if not _ONLY_LISTS_NAMES.fullmatch(data):
            return False
        listed_files = files.paths()
        for name in _LISTED_NAME.findall(data):
            named_path = folder + os.sep + name.decode()
            if named_path not in listed_files and named_path not in self._layout.listed():
                return False
        return True

    @cached_property
    def _relevant_by_folder(self) -> dict[str, list[str]]:
        paths_by_folder: dict[str, list[str]] = {}
        for path in relevant_files(self._layout.files):
            paths_by_folder.setdefault(os.path.dirname(path), []).append(path)
        return paths_by_folder

    def _add_edges(self, kustomization: Kustomization) -> None:
        paths = [*kustomization.included_paths, *kustomization.inputs, kustomization.path]
        if kustomization.is_broken:  # It may list any of the files beside it.
            paths += self._relevant_by_folder.get(kustomization.folder, [])
        listed_files = self._layout.files.paths()
        for path in paths:
            if path not in listed_files:
                self._add_unlisted_edge(kustomization, path)
            elif path in self._relevant:
                self.included_by[path].append(kustomization.folder)

    def _add_unlisted_edge(self, kustomization: Kustomization, path: str) -> None:
        """The path is a folder, or something that git ignores."""
        path = self._layout.resolve(path) or path
        self.included_by[path].append(kustomization.folder)
        if path not in self._layout.listed() and self._reaches_relevant_file(path):
            self._relevant[path] = FileFlags.CLAIMS

    def _reaches_relevant_file(self, path: str) -> bool:
        layout = self._layout
        if layout.resolve(path) is None:
            return False
        paths = {path}
        if kustomization := layout.kustomization_in(path):
            reach = layout.reach(kustomization)
            paths = reach.resources | reach.inputs
        return any(layout.files.flags(reached) & RELEVANT for reached in paths)

    def root_folders(self) -> list[str]:
        """A component is never a root, because it works on the objects of what includes it."""
        relevant_folders = self._folders_that_reach_relevant_files()
        candidates = {}
        for kustomization in self._kustomizations:
            if kustomization.folder in relevant_folders:
                candidates[kustomization.folder] = kustomization
        roots = [candidate for folder, candidate in candidates.items() if folder not in self.included_by]
        roots += self._one_of_each_cycle(candidates, roots)
        return [root.folder for root in roots if not root.is_component]

    def _folders_that_reach_relevant_files(self) -> set[str]:
        folders: set[str] = set()
        pending = list(self._relevant)
        while pending:
            for folder in self.included_by.get(pending.pop(), ()):
                if folder not in folders:
                    folders.add(folder)
                    pending.append(folder)
        return folders

    def _one_of_each_cycle(
        self, candidates: dict[str, Kustomization], roots: list[Kustomization]
    ) -> list[Kustomization]:
        """Kustomizations that include each other have no root. One of them is built, so that the cycle is reported."""
        unreached = {folder for folder in candidates if folder in self.included_by}
        for root in roots:
            if not unreached:
                break
            unreached -= self._layout.reach(root).folders
        chosen = []
        for folder in sorted(unreached):
            if folder in unreached and not candidates[folder].is_component:
                chosen.append(candidates[folder])
                unreached -= self._layout.reach(candidates[folder]).folders
        return chosen

    def components(self) -> list[Kustomization]:
        return [kustomization for kustomization in self._kustomizations if kustomization.is_component]

    def component_files(self) -> list[str]:
        components = {component.folder for component in self.components()}
        paths = []
        for path, flags in self._relevant.items():
            if not components.isdisjoint(self.included_by.get(path, ())) and flags & FileFlags.DEVICES:
                paths.append(path)
        return paths
