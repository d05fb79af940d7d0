"""Counts the devices of one project at one revision."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from dralint.analysis.counting.demands import (
    Demand,
    DeviceLimit,
    IsCounted,
    at_one_time,
    demands_of,
    every_class,
    unknown_amounts,
    unknown_pods,
)
from dralint.analysis.counting.stray_limits import all_workloads
from dralint.analysis.device_counts import without_alternatives
from dralint.bundles.destination import Destination
from dralint.engine.outside_text import has_outside_input
from dralint.engine.project import Project
from dralint.engine.scope import Scope
from dralint.engine.usage.results import Amount, Asker, Resource
from dralint.model.view import BundleView, WorkloadInView
from dralint.model.workloads import Workload
from dralint.source.origin import as_written
from dralint.words import shown_path


class Place(NamedTuple):
    """Where pods run."""

    cluster: str | Destination | None
    """A named cluster, or else the cluster as the deploy tool names it."""
    namespace: str | None


class Count(NamedTuple):
    """The devices of one resource that one project asks for in one place."""

    askers: dict[Asker, Amount]
    view: BundleView
    """One of the bundles, from which quotas and hardware are looked up."""
    left_out: set[str]
    """The labels of the overlays and releases that are alternatives to those counted."""


def workloads_in(project: Project, views: Sequence[BundleView], scope: Scope) -> list[WorkloadInView]:
    """The workloads that a run is about."""
    found = []
    for view in views:
        if not is_counted(project, view):
            continue
        has_named_values = scope.contains_any(view.bundle.input_paths) and view.bundle.is_rendered
        for workload in all_workloads(view):
            path = _path_of(workload)
            is_named = has_named_values or scope.covers(path, view.bundle, workload.manifest)
            if is_named and not project.is_excluded(path):
                found.append(WorkloadInView(view, workload))
    return found


def is_counted(project: Project, view: BundleView) -> bool:
    bundle = view.bundle
    if project.is_excluded(bundle.path) or not project.options.covers_cluster(bundle.cluster_name):
        return False
    return not (project.boundary.unquoted and has_outside_input(bundle, project.boundary))


def place_of(tenant: WorkloadInView) -> Place:
    view, workload = tenant
    destination = workload.release.destination if workload.release else None
    bundle = view.bundle
    while bundle.destination is None and bundle.declared_in:
        bundle = bundle.declared_in
    return Place(view.cluster.name or destination or bundle.destination, workload.charged_namespace)


def counts_of(tenants: Sequence[WorkloadInView]) -> Iterator[tuple[Resource, Count]]:
    """For the workloads of one place."""
    by_resource: dict[Resource, list[WorkloadInView]] = {}
    for tenant in tenants:
        for resource in resources_of(tenant):
            by_resource.setdefault(resource, []).append(tenant)
    for resource, askers in by_resource.items():
        yield resource, _count(resource, askers)


def resources_of(tenant: WorkloadInView) -> list[Resource]:
    resources = []
    for demand in demands_of([tenant]):
        asked = demand.asked
        if isinstance(asked, DeviceLimit):
            resource = asked.limit.resource
            resources.append(Resource(resource, is_legacy=True, class_name=asked.class_name or resource))
        else:
            names = filter(None, (option.class_name for option in asked.options))
            resources += [Resource(name, is_legacy=False, class_name=name) for name in names]
    return list(dict.fromkeys(resources))


def _count(resource: Resource, tenants: list[WorkloadInView]) -> Count:
    """Of bundles that are alternatives to each other, the one that asks for the most is counted."""
    devices_by_view: Counter[BundleView] = Counter()
    for tenant in tenants:
        devices_by_view[tenant.view] += sum(_devices_by_workload(resource, [tenant]).values())
    kept = without_alternatives(sorted(tenants, key=lambda tenant: -devices_by_view[tenant.view]))
    counted = [tenant for tenant in tenants if tenant in kept]

    devices = _devices_by_workload(resource, counted)
    askers: dict[Asker, Amount] = {}
    for view, workload in counted:
        gaps = [*unknown_amounts(view, workload, every_class), *unknown_pods(view, workload, every_class)]
        amount = Amount(devices[workload], is_complete=not gaps)
        asker = _asker(workload)
        askers[asker] = amount.plus(askers.get(asker, Amount()))
    left_out = {view.bundle.label for view in devices_by_view.keys() - {view for view, _ in counted}}
    return Count(askers, counted[0].view, left_out - {""})


def _devices_by_workload(resource: Resource, tenants: Sequence[WorkloadInView]) -> Counter[Workload]:
    is_of_class = _class_test(resource)
    demands = [demand for demand in demands_of(tenants) if _is_of_same_sort(demand, resource)]
    devices: Counter[Workload] = Counter()
    for demand in at_one_time(demands, is_of_class):
        devices[demand.workload] += demand.devices(is_of_class)
    return devices


def _class_test(resource: Resource) -> IsCounted:
    return every_class if resource.is_legacy else lambda class_name: class_name == resource.name


def _is_of_same_sort(demand: Demand, resource: Resource) -> bool:
    if isinstance(demand.asked, DeviceLimit):
        return resource.is_legacy and demand.asked.limit.resource == resource.name
    return not resource.is_legacy


def _asker(workload: Workload) -> Asker:
    manifest = workload.manifest
    name = manifest.name or manifest.node.at("metadata", "generateName").written
    return Asker(manifest.kind, name, shown_path(_path_of(workload)))


def _path_of(workload: Workload) -> str:
    return as_written(workload.manifest.node.span).source.path
