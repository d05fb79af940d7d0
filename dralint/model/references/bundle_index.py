"""Tells which of many bundles could share a cluster with another, and which are nearest to it."""

import os
from functools import cached_property

from dralint.bundles.bundle import Bundle
from dralint.subsets import EMPTY, Groups, Numbered, Subset


class BundleIndex(Numbered[Bundle]):
    """The bundle of each item of some list. So its subsets are subsets of that list, and a bundle may repeat."""

    def equal_to(self, bundle: Bundle) -> Subset:
        return self._by_identity[bundle]

    def built_like(self, bundle: Bundle) -> Subset:
        """Those with the path and the label of a bundle, which may be of another revision."""
        return self._by_path_and_label[bundle.path, bundle.label]

    def in_folder(self, folder: str) -> Subset:
        return self._by_folder[folder]

    def visible_from(self, bundle: Bundle) -> Subset:
        """The bundle itself, and those that it could join. This is `Bundle.could_join` for all of them at once."""
        if len(self.items) == 1:
            (other,) = self.items
            return self.all if other is bundle or bundle.could_join(other) else EMPTY
        top = _top_of(bundle)
        apart = self._by_built_folder.with_any(top.folders)
        if not top.is_loose_file:
            left_out = self._beside_a_kustomization | self._by_enclosing_folder.with_any(top.folders)
            apart = (apart & self._by_enclosing_folder[None]) | left_out
        if top.destination:
            apart = (apart | self._by_destination_kind[top.destination.kind]) & ~self._by_destination[top.destination]
        if top.cluster_name:
            in_same_cluster = self._by_cluster_name[top.cluster_name]
            if top.destination:
                apart &= ~in_same_cluster | self._by_destination[None]
            apart |= self.all & ~in_same_cluster & ~self._by_cluster_name[""]
        return (self.all & ~apart) | self._by_top[top]

    def nearest(self, bundle: Bundle, among: Subset) -> Subset:
        """The bundle itself; or else those in its folder; or else those whose path shares the most folders with it."""
        if among.bit_count() <= 1:
            return among
        if nearest := among & self.equal_to(bundle) or among & self.in_folder(bundle.folder):
            return nearest
        for folders in reversed(_paths_down_to(bundle)):
            if nearest := among & self._by_folder_above[folders]:
                return nearest
        return among

    @cached_property
    def _by_identity(self) -> Groups:
        return self.grouped_by(lambda bundle: bundle)

    @cached_property
    def _by_path_and_label(self) -> Groups:
        return self.grouped_by(lambda bundle: (bundle.path, bundle.label))

    @cached_property
    def _by_folder(self) -> Groups:
        return self.grouped_by(lambda bundle: bundle.folder)

    @cached_property
    def _by_folder_above(self) -> Groups:
        return self.grouped_by_each(_paths_down_to)

    @cached_property
    def _tops(self) -> Numbered[Bundle]:
        return Numbered([_top_of(bundle) for bundle in self.items])

    @cached_property
    def _by_top(self) -> Groups:
        return self._tops.grouped_by(lambda top: top)

    @cached_property
    def _by_built_folder(self) -> Groups:
        return self._tops.grouped_by_each(lambda top: top.folders)

    @cached_property
    def _by_enclosing_folder(self) -> Groups:
        return self._tops.grouped_by(lambda top: top.enclosing_kustomization or None)

    @cached_property
    def _beside_a_kustomization(self) -> Subset:
        return self._tops.where(lambda top: top.enclosing_kustomization == top.folder)

    @cached_property
    def _by_cluster_name(self) -> Groups:
        return self._tops.grouped_by(lambda top: top.cluster_name)

    @cached_property
    def _by_destination(self) -> Groups:
        return self._tops.grouped_by(lambda top: top.destination)

    @cached_property
    def _by_destination_kind(self) -> Groups:
        return self._tops.grouped_by(lambda top: top.destination and top.destination.kind)


def _top_of(bundle: Bundle) -> Bundle:
    """The bundle that decides the cluster: for a release, the one that declares it."""
    while bundle.declared_in:
        bundle = bundle.declared_in
    return bundle


def _paths_down_to(bundle: Bundle) -> list[tuple[str, ...]]:
    """The bundle's folder and each folder above it, outermost first."""
    folders = tuple(bundle.folder.split(os.sep))
    return [folders[:length] for length in range(1, len(folders) + 1)]
