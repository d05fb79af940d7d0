"""Counts the devices of one project at one revision."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from dralint.analysis.counting.demands import (
    Demand,
    DeviceLimit,
    IsCounted,
    all_unknowns,
    at_one_time,
    demands_of,
    every_class,
)
from dralint.analysis.counting.namespaces import select_largest
from dralint.analysis.counting.stray_limits import all_workloads
from dralint.engine.outside_text import has_outside_input
from dralint.engine.projects.project import Project
from dralint.engine.scope import Scope
from dralint.engine.usage.results import NOTHING, Amount, Requester, Resource
from dralint.model.pods.workloads import Workload
from dralint.model.view import BundleView, WorkloadInView
from dralint.source.origin import as_written
from dralint.words import shown_path


class Count(NamedTuple):
    """The devices of one resource that one project asks for in one place."""

    requesters: dict[Requester, Amount]
    view: BundleView
    """One of the bundles, from which quotas and hardware are looked up."""
    left_out: set[str]
    """The overlays, releases and files that are alternatives to those counted."""
    overstates_hardware: bool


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
            if is_named and not project.is_excluded(path, is_binding=project.has_binding_policies):
                found.append(WorkloadInView(view, workload))
    return found


def is_counted(project: Project, view: BundleView) -> bool:
    bundle = view.bundle
    if project.is_excluded(bundle.path, is_binding=project.has_binding_policies):
        return False
    if not project.options.covers_cluster(bundle.cluster_name):
        return False
    return not has_outside_input(bundle, project.boundary)


def counts_of(workloads: Sequence[WorkloadInView]) -> Iterator[tuple[Resource, Count]]:
    """For the workloads of one place. Alternatives are weighed by a class's devices, by claim and by limit together."""
    by_class: dict[str, list[WorkloadInView]] = {}
    for in_view in workloads:
        for class_name in dict.fromkeys(resource.class_name for resource in _resources_of(in_view)):
            by_class.setdefault(class_name, []).append(in_view)
    for class_name, requesters in by_class.items():
        yield from _counts_of_class(class_name, requesters)


def _counts_of_class(class_name: str, workloads: list[WorkloadInView]) -> Iterator[tuple[Resource, Count]]:
    resources = {}
    for in_view in workloads:
        resources[in_view] = [resource for resource in _resources_of(in_view) if resource.class_name == class_name]
    counted = select_largest(workloads, lambda in_view: _devices_of(resources[in_view], in_view)).counted
    left_out = {view for view, _ in workloads} - {view for view, _ in counted}
    labels = {view.bundle.label or shown_path(view.bundle.path) for view in left_out}

    by_resource: dict[Resource, list[WorkloadInView]] = {}
    for in_view in counted:
        for resource in resources[in_view]:
            by_resource.setdefault(resource, []).append(in_view)
    for resource, requesters in by_resource.items():
        amounts = _amounts(resource, requesters)
        yield resource, Count(amounts, requesters[0].view, labels, _overstates_hardware(resource, requesters))


def _overstates_hardware(resource: Resource, workloads: list[WorkloadInView]) -> bool:
    """`allocationMode: All` takes only the devices that there are, and admin access takes none."""
    for demand in demands_of(workloads):
        if isinstance(demand.asked, DeviceLimit):
            continue
        for option in demand.asked.options:
            if option.class_name == resource.name and (option.count is None or option.admin_access):
                return True
    return False


def _resources_of(in_view: WorkloadInView) -> list[Resource]:
    resources = []
    for demand in demands_of([in_view]):
        asked = demand.asked
        if isinstance(asked, DeviceLimit):
            resource = asked.limit.resource
            resources.append(Resource(resource, is_legacy=True, class_name=asked.class_name or resource))
        else:
            names = filter(None, (option.class_name for option in asked.options))
            resources += [Resource(name, is_legacy=False, class_name=name) for name in names]
    return list(dict.fromkeys(resources))


def _devices_of(resources: list[Resource], in_view: WorkloadInView) -> int:
    return sum(_devices_by_workload(resource, [in_view]).total() for resource in resources)


def _amounts(resource: Resource, workloads: list[WorkloadInView]) -> dict[Requester, Amount]:
    devices = _devices_by_workload(resource, workloads)
    amounts: dict[Requester, Amount] = {}
    for view, workload in workloads:
        amount = Amount(devices[workload], is_complete=not all_unknowns(view, workload))
        requester = _requester(workload)
        amounts[requester] = amount.plus(amounts.get(requester, NOTHING))
    return amounts


def _devices_by_workload(resource: Resource, workloads: Sequence[WorkloadInView]) -> Counter[Workload]:
    is_of_class = _class_test(resource)
    demands = [demand for demand in demands_of(workloads) if _is_of_same_sort(demand, resource)]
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


def _requester(workload: Workload) -> Requester:
    manifest = workload.manifest
    name = manifest.name or manifest.node.at("metadata", "generateName").written
    return Requester(manifest.kind, name, shown_path(_path_of(workload)))


def _path_of(workload: Workload) -> str:
    return as_written(workload.manifest.node.span).source.path
