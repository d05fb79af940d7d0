"""Which workloads run in the same namespace of the same cluster, and which of them are only alternatives."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import NamedTuple

from dralint.bundles.destination import LOCAL_CLUSTER_NAME, LOCAL_SERVER, Destination, DestinationKind
from dralint.model.pods.workloads import Workload
from dralint.model.view import BundleView, WorkloadInView
from dralint.source.origin import as_written
from dralint.source.text import SpanId
from dralint.words import shown_path


class ClusterNamespace(NamedTuple):
    """Where pods run. None stands for what has no name."""

    cluster: str | None
    namespace: str | None


class NamespaceFinder:
    """Tells clusters apart by their names in the configuration, or else by their destinations if there are several."""

    def __init__(self, workloads: Iterable[WorkloadInView]) -> None:
        """`workloads` are all workloads that ask for a device."""
        destinations = {_destination_of(item) for item in workloads if not item.view.cluster.name}
        # Flux and Argo CD may well manage the same cluster, but two of Argo CD's names are taken to differ.
        by_tool = Counter(item.kind is DestinationKind.FLUX_FOLDER for item in destinations if item)
        self._has_several_destinations = any(number > 1 for number in by_tool.values())

    def of(self, item: WorkloadInView) -> ClusterNamespace:
        destination = _destination_of(item) if self._has_several_destinations else None
        cluster = item.view.cluster.name or (_label(destination) if destination else None)
        return ClusterNamespace(cluster, item.workload.charged_namespace)

    def group(self, workloads: Iterable[WorkloadInView]) -> dict[ClusterNamespace, list[WorkloadInView]]:
        groups: dict[ClusterNamespace, list[WorkloadInView]] = {}
        for item in workloads:
            groups.setdefault(self.of(item), []).append(item)
        return groups


def _destination_of(item: WorkloadInView) -> Destination | None:
    release = item.workload.release
    if release and release.destination:
        return release.destination
    bundle = item.view.bundle
    while bundle.destination is None and bundle.declared_in:
        bundle = bundle.declared_in
    return bundle.destination


def _label(destination: Destination) -> str:
    if destination.kind is DestinationKind.FLUX_FOLDER:
        return shown_path(destination.name)
    return LOCAL_CLUSTER_NAME if destination.name == LOCAL_SERVER else destination.name


class Selection(NamedTuple):
    """The workloads of one place, in their order."""

    counted: list[WorkloadInView]
    alternatives: list[WorkloadInView]
    """Those that are left out, though no other has their name. The cluster could have them too."""


def select_largest(workloads: Sequence[WorkloadInView], devices_of: Callable[[WorkloadInView], int]) -> Selection:
    """Of the builds of one workload, and of the definitions of one name, the one with the most devices is counted."""
    devices_by_view: Counter[BundleView] = Counter()
    for item in workloads:
        devices_by_view[item.view] += devices_of(item)
    largest_first = sorted(_without_unlisted_files(workloads), key=lambda item: -devices_by_view[item.view])
    views = _first_builds(largest_first)
    of_those_views = [item for item in largest_first if item.view in views]
    of_other_views = [item for item in largest_first if item.view not in views]
    distinct = _first_definitions(of_those_views + of_other_views)
    return Selection(
        counted=[item for item in workloads if item in distinct and item.view in views],
        alternatives=[item for item in workloads if item in distinct and item.view not in views],
    )


def _without_unlisted_files(workloads: Sequence[WorkloadInView]) -> list[WorkloadInView]:
    """A file that a kustomization leaves out is not applied together with the builds."""
    built_folders = {folder for view, _ in workloads for folder in view.bundle.folders}
    if not built_folders:
        return list(workloads)

    def is_unlisted(view: BundleView) -> bool:
        enclosing = view.bundle.enclosing_kustomization
        return enclosing == view.bundle.folder or enclosing in built_folders

    return [item for item in workloads if not is_unlisted(item.view)]


def _first_builds(workloads: Sequence[WorkloadInView]) -> set[BundleView]:
    texts_by_view: dict[BundleView, set[SpanId]] = {}
    for view, workload in workloads:
        texts = texts_by_view.setdefault(view, set())
        if _may_be_alternative(view):
            texts.add(as_written(workload.manifest.node.span).identity)
    views = set()
    seen_texts: set[SpanId] = set()
    for view, texts in texts_by_view.items():
        if seen_texts.isdisjoint(texts):
            views.add(view)
            seen_texts |= texts
    return views


def _may_be_alternative(view: BundleView) -> bool:
    """An overlay, or a chart that is only tried, may be. What is declared to be applied is not."""
    bundle = view.bundle
    if bundle.release:
        return not bundle.release.is_installed
    return bool(bundle.folders) and not bundle.owner and not bundle.destination


def _first_definitions(workloads: Sequence[WorkloadInView]) -> set[WorkloadInView]:
    kept = set()
    first_by_name: dict[Hashable, Hashable] = {}
    for item in workloads:
        view, workload = item
        # The objects of one bundle that have only a `generateName` are all created.
        definition = workload.manifest if workload.manifest.name else view
        if first_by_name.setdefault(_full_name(workload), definition) is definition:
            kept.add(item)
    return kept


def _full_name(workload: Workload) -> Hashable:
    """Two files with the same name and no namespace may well go to different namespaces."""
    identity = workload.identity._replace(part="")
    if workload.namespace:
        return identity
    return identity, as_written(workload.manifest.name_node.span).source.path
