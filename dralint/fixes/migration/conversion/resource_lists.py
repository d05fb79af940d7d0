"""Lists the files that `migrate` adds in the kustomizations that list their workloads."""

import os
from typing import NamedTuple

from dralint.bundles.kustomize.kustomization import FILE_NAMES
from dralint.edits import AddBelow, Edit
from dralint.fixes.reasons import Declined, ReasonKind
from dralint.fixes.workspace import Batch
from dralint.source.manifest import Manifest
from dralint.source.nodes import YamlNode


class Listing(NamedTuple):
    """The kustomization that has to list a new file."""

    kustomization: str
    beside: str | None
    """A file of the same folder that it lists. Without one, the new file is in the kustomization's own folder."""


def listing_of(manifest: Manifest) -> Listing | None:
    """For a new file beside an object. None if no kustomization lists the object."""
    if not manifest.include_chain or os.path.basename(manifest.include_chain[0]) not in FILE_NAMES:
        return None
    return Listing(manifest.include_chain[0], beside=manifest.node.source.path)


class _ResourceList:
    """The `resources` of one kustomization."""

    def __init__(self, kustomization: YamlNode, folder: str) -> None:
        self._kustomization = kustomization
        items = kustomization.get("resources").items
        self.spellings = {os.path.normpath(os.path.join(folder, item.written)): item.written for item in items}
        """How each entry is written, by the path that it stands for."""
        self.is_edited = False
        self.waiting: list[str] = []

    def edit_for(self, entries: list[str]) -> Edit:
        return AddBelow(self._kustomization, ("resources",), list(entries))


class NewEntry(NamedTuple):
    """An item that a kustomization's `resources` lacks."""

    resources: _ResourceList
    text: str


class ResourceLists:
    """Adds entries to a batch's kustomizations.

    Each edit parses its kustomization again. So only a list's first entry is added at once, which shows that the list
    can be edited, and `finish` adds all others together.
    """

    def __init__(self, batch: Batch) -> None:
        self._batch = batch
        self._lists: dict[str, _ResourceList] = {}

    def entry_for(self, new_path: str, listing: Listing) -> NewEntry | None:
        """None if the file is listed already. Its folder is spelt as in the entry for the file beside it."""
        resources = self._list_in(listing.kustomization)
        if listing.beside and listing.beside not in resources.spellings:
            raise Declined(ReasonKind.NOT_IN_RESOURCES)
        if new_path in resources.spellings:
            return None
        folder = ""
        if listing.beside:
            folder = resources.spellings[listing.beside].removesuffix(os.path.basename(listing.beside))
        return NewEntry(resources, folder + os.path.basename(new_path))

    def apply_with(self, edits: list[Edit], entries: list[NewEntry]) -> None:
        """Make the edits and add the entries, or raise Declined and do neither."""
        first_entries = [entry for entry in entries if not entry.resources.is_edited]
        later_entries = [entry for entry in entries if entry.resources.is_edited]
        self._batch.apply([*edits, *(entry.resources.edit_for([entry.text]) for entry in first_entries)])
        for entry in first_entries:
            entry.resources.is_edited = True
        for entry in later_entries:
            entry.resources.waiting.append(entry.text)

    def finish(self) -> None:
        self._batch.apply(each.edit_for(each.waiting) for each in self._lists.values() if each.waiting)

    def _list_in(self, path: str) -> _ResourceList:
        if path not in self._lists:
            kustomization, *_ = self._batch.draft(path).document.roots
            self._lists[path] = _ResourceList(kustomization, os.path.dirname(path))
        return self._lists[path]
