"""What workloads ask for at their largest, by claims and by limits, and what of that cannot be counted."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from typing import NamedTuple

from dralint.analysis.counting.pod_counts import Uncounted, most_pods
from dralint.analysis.device_counts import charges_of, count_devices
from dralint.analysis.legacy_limits import classes_serving
from dralint.doubt import Doubt
from dralint.model.claims import IMPLICIT_RESOURCE_PREFIX, Claim, ClaimKind
from dralint.model.pods.containers import ExtendedResource
from dralint.model.pods.workloads import Workload
from dralint.model.view import BundleView, WorkloadInView
from dralint.skips import Skip, SkipKind, skip_at
from dralint.source.nodes import YamlNode
from dralint.source.text import Span

IsCounted = Callable[[str | None], bool]
"""Tells from the name of a class whether its devices count."""


def every_class(_class_name: str | None) -> bool:
    return True


class DeviceLimit(NamedTuple):
    """A pod's total of one extended resource that stands for devices."""

    limit: ExtendedResource
    """That of the last container which asks for it."""
    class_name: str | None
    amount: int


class Demand(NamedTuple):
    """The devices that one claim reference or one limit takes."""

    workload: Workload
    span: Span
    asked: Claim | DeviceLimit
    copies: int

    def devices_per_copy(self, is_counted: IsCounted) -> int:
        if isinstance(self.asked, DeviceLimit):
            return self.asked.amount if is_counted(self.asked.class_name) else 0
        return count_devices(self.asked, lambda option: is_counted(option.class_name))

    def devices(self, is_counted: IsCounted) -> int:
        return self.devices_per_copy(is_counted) * self.copies


def demands_of(workloads: Sequence[WorkloadInView]) -> list[Demand]:
    """The claims first, and then the limits. A shared claim counts once, for the first workload that names it."""
    charges = charges_of(workloads, lambda item: most_pods(*item).most)
    demands = [Demand(user.workload, user.ref.target.span, user.claim, copies) for user, copies in charges]
    for view, workload in workloads:
        for asked in device_limits(view, workload):
            demands.append(Demand(workload, asked.limit.node.entry_span, asked, most_pods(view, workload).most))
    return demands


def at_one_time(demands: list[Demand], is_counted: IsCounted) -> list[Demand]:
    """Of the steps of each workflow, only the one with the most devices is kept."""
    devices_by_step: dict[Workload, int] = {}
    for demand in demands:
        if demand.workload.runs_in_turn:
            devices_by_step[demand.workload] = devices_by_step.get(demand.workload, 0) + demand.devices(is_counted)
    largest: dict[Hashable, Workload] = {}
    for step in sorted(devices_by_step, key=lambda step: -devices_by_step[step]):
        largest.setdefault(owner_of(step), step)
    return [demand for demand in demands if largest.get(owner_of(demand.workload), demand.workload) is demand.workload]


def total_devices(workloads: Sequence[WorkloadInView], is_counted: IsCounted) -> int:
    return sum(demand.devices(is_counted) for demand in at_one_time(demands_of(workloads), is_counted))


def owner_of(workload: Workload) -> Hashable:
    """Equal for the pod sets of one object. In a chart's values, each pod set becomes an object of its own."""
    return workload if workload.release else workload.manifest


def grouped_by_owner(workloads: Iterable[Workload]) -> list[list[Workload]]:
    groups: dict[Hashable, list[Workload]] = {}
    for workload in workloads:
        groups.setdefault(owner_of(workload), []).append(workload)
    return list(groups.values())


def device_limits(view: BundleView, workload: Workload) -> list[DeviceLimit]:
    """Legacy limits, and the limits that a class serves."""
    found = []
    last_limits = {limit.resource: limit for _, limit in workload.limits}
    for resource, limit in last_limits.items():
        if legacy := view.project.drivers.legacy(resource):
            class_name = legacy.class_name
        elif resource.startswith(IMPLICIT_RESOURCE_PREFIX):
            class_name = resource.removeprefix(IMPLICIT_RESOURCE_PREFIX)
        elif serving := classes_serving(view, resource):
            class_name = min(serving)
        else:
            continue
        found.append(DeviceLimit(limit, class_name, int(workload.requirements.resources.get(resource, 0))))
    return found


def asks_for_devices(view: BundleView, workload: Workload) -> bool:
    return bool(workload.claim_refs or device_limits(view, workload))


def _first_request(view: BundleView, workload: Workload) -> YamlNode | None:
    """Where a workload first asks for a device. None if it asks for none."""
    if workload.claim_refs:
        ref = workload.claim_refs[0]
        return ref.target if ref.target.present else ref.node
    return next((asked.limit.node for asked in device_limits(view, workload)), None)


def unknown_amounts(view: BundleView, workload: Workload, is_counted: IsCounted) -> Iterator[Skip]:
    """Why one pod's limits may be higher than they are counted."""
    counted = {asked.limit.resource for asked in device_limits(view, workload) if is_counted(asked.class_name)}
    for _, limit in workload.limits:
        if limit.amount is None and limit.resource in counted:
            yield _not_counted(workload, limit.node, Uncounted.UNKNOWN_AMOUNT)
    if workload.gap and workload.pods != 0 and counted:
        yield _not_counted(workload, workload.manifest.name_node, Uncounted.INCOMPLETE_POD)


def unknown_pods(view: BundleView, workload: Workload, is_counted: IsCounted) -> Iterator[Skip]:
    """Why there may be more pods than are counted. That does not matter to pods which only share claims."""
    gap = most_pods(view, workload).gap
    if gap is None:
        return
    for demand in demands_of([WorkloadInView(view, workload)]):
        is_shared = isinstance(demand.asked, Claim) and demand.asked.kind is ClaimKind.CLAIM
        if not is_shared and demand.devices_per_copy(is_counted):
            yield _not_counted(workload, _first_request(view, workload) or workload.spec, gap)
            return


def unknown_claims(view: BundleView, workload: Workload) -> Iterator[Skip]:
    """The claims that are missing, or whose count or class may differ from what is in view."""
    if not most_pods(view, workload).most:
        return
    for link in view.links_of(workload):
        if link.claim is None or link.claim.doubt.has_any(Doubt.UNKNOWN_SPEC | Doubt.UNKNOWN_VALUE):
            yield _not_counted(workload, link.ref.node, Uncounted.UNKNOWN_CLAIM)
    if workload.doubt.has_any(Doubt.UNKNOWN_CLAIM_REFS) and workload.uses:
        yield _not_counted(workload, workload.manifest.name_node, Uncounted.UNKNOWN_CLAIM)


def all_unknowns(view: BundleView, workload: Workload) -> list[Skip]:
    """Every reason why a workload may ask for more than is counted."""
    amounts = unknown_amounts(view, workload, every_class)
    return [*amounts, *unknown_pods(view, workload, every_class), *unknown_claims(view, workload)]


def _not_counted(workload: Workload, place: YamlNode, cause: Uncounted) -> Skip:
    return skip_at(SkipKind.NOT_COUNTED, place, workload=workload.manifest.title, cause=str(cause))
