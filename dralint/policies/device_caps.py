"""`max-devices`: caps on the devices of a pod, of a workload and of a namespace."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from dralint.analysis.counting.demands import (
    Demand,
    asks_for_devices,
    at_one_time,
    demands_of,
    grouped_by_owner,
    total_devices,
    unknown_amounts,
    unknown_pods,
)
from dralint.analysis.counting.namespaces import ClusterNamespace, NamespaceFinder, select_largest
from dralint.analysis.counting.pod_counts import most_pods
from dralint.analysis.counting.stray_limits import all_workloads
from dralint.enums import TextEnum
from dralint.model.pods.workloads import Workload
from dralint.model.project import ProjectModel
from dralint.model.view import BundleView, WorkloadInView
from dralint.policies.policy import Policy
from dralint.policies.targets import matches_any, workload_target
from dralint.problems import Problem, Related, Size
from dralint.skips import Skip, SkipKind, skip_at
from dralint.source.origin import as_written
from dralint.words import count


class _Per(TextEnum):
    """What a cap counts the devices of. The values are keys of `max-devices`, from the narrowest to the widest."""

    POD = "pod"
    WORKLOAD = "workload"
    NAMESPACE = "namespace"


class _Excess(NamedTuple):
    """A cap that is passed."""

    per: _Per
    culprit: Demand
    total: int
    is_scaled_up: bool
    """The total is reached only when an autoscaler has added pods."""
    place: ClusterNamespace | None = None
    """Set for a namespace."""


@dataclass(eq=False)
class _Place:
    """The workloads that share a namespace."""

    namespace: ClusterNamespace
    workloads: list[WorkloadInView]


class _Namespaces(NamedTuple):
    """What the cap on namespaces finds, by the workload at which it is reported."""

    excesses: dict[Workload, _Excess]
    doubts: dict[Workload, Skip]


class DeviceCaps:
    """The caps of one policy."""

    def __init__(self, policy: Policy, is_excluded: Callable[[str], bool]) -> None:
        """A file that `is_excluded` counts toward its namespace, but a finding in it would not be reported."""
        self._policy = policy
        self._is_excluded = is_excluded
        self._class_patterns = policy.strings("max-devices", "classes")
        caps = {per: policy.node.at("max-devices", per).integer for per in _Per}
        self._caps = {per: cap for per, cap in caps.items() if cap is not None}

    def check(self, view: BundleView) -> Iterator[Problem | Skip]:
        namespaces = self._judge_namespaces_of(view)
        for pod_sets in grouped_by_owner(filter(self._covers, all_workloads(view))):
            yield from self._problems(view, pod_sets, namespaces)
            for workload in pod_sets:
                yield from unknown_amounts(view, workload, self._is_counted)
                if self._caps.keys() != {_Per.POD}:
                    yield from unknown_pods(view, workload, self._is_counted)
                if workload in namespaces.doubts:
                    yield namespaces.doubts[workload]

    def _covers(self, workload: Workload) -> bool:
        return bool(workload.claim_refs or workload.limits) and self._policy.applies_to(workload_target(workload))

    def _is_counted(self, class_name: str | None) -> bool:
        return not self._class_patterns or matches_any(class_name, self._class_patterns)

    def _problems(self, view: BundleView, pod_sets: list[Workload], namespaces: _Namespaces) -> Iterator[Problem]:
        """Only the narrowest cap that an object passes is reported. Its sizes are those of the wider ones too."""
        workloads = [WorkloadInView(view, workload) for workload in pod_sets]
        of_pods = [excess for item in workloads if (excess := self._excess(_Per.POD, [item]))]
        wider = [namespaces.excesses[workload] for workload in pod_sets if workload in namespaces.excesses]
        if of_workload := self._excess(_Per.WORKLOAD, workloads):
            wider.insert(0, of_workload)
        for excess in of_pods or wider[:1]:
            sizes = tuple(dict.fromkeys(_size(item) for item in (excess, *wider)))
            yield self._problem(view, excess, sizes)

    def _judge_namespaces_of(self, view: BundleView) -> _Namespaces:
        """Only those that the view has a workload in, so that an edit of one file does not pay for all."""
        found = _Namespaces(excesses={}, doubts={})
        if _Per.NAMESPACE not in self._caps:
            return found
        cache = view.project.cache
        places = cache.get("places by workload", partial(_places_by_workload, view.project))
        for workload in all_workloads(view):
            for place in places.get(workload, ()):
                in_place = cache.get((self, place), partial(self._judge_namespace, place))
                if workload in in_place.excesses:
                    found.excesses[workload] = in_place.excesses[workload]
                if workload in in_place.doubts:
                    found.doubts[workload] = in_place.doubts[workload]
        return found

    def _judge_namespace(self, place: _Place) -> _Namespaces:
        found = _Namespaces(excesses={}, doubts={})
        covered = [item for item in place.workloads if self._covers(item.workload)]
        counted, alternatives = select_largest(covered, lambda item: total_devices([item], self._is_counted))
        if excess := self._excess(_Per.NAMESPACE, counted):
            found.excesses[excess.culprit.workload] = excess._replace(place=place.namespace)
        elif alternatives and (excess := self._excess(_Per.NAMESPACE, counted + alternatives)):
            workload = excess.culprit.workload
            details = {"policy": self._policy.name, "workload": workload.manifest.title}
            found.doubts[workload] = skip_at(SkipKind.OVERLAYS_MAY_ADD_UP, workload.manifest.name_node, **details)
        return found

    def _excess(self, per: _Per, workloads: Sequence[WorkloadInView]) -> _Excess | None:
        if per not in self._caps:
            return None
        demands = at_one_time(demands_of(workloads), self._is_counted)
        if per is _Per.POD:
            demands = [demand._replace(copies=1) for demand in demands]
        total = sum(demand.devices(self._is_counted) for demand in demands)
        if total <= self._caps[per]:
            return None
        culprit = self._culprit(demands, self._caps[per])
        is_scaled_up = any(demand.copies > max(demand.workload.min_pods, 1) for demand in demands)
        return _Excess(per, culprit, total, is_scaled_up) if culprit else None

    def _culprit(self, demands: list[Demand], cap: int) -> Demand | None:
        """The first with which the total is over the cap, or the nearest one that can be reported."""
        culprit = None
        so_far = 0
        for demand in demands:
            devices = demand.devices(self._is_counted)
            so_far += devices
            if devices and not self._is_excluded(as_written(demand.span).source.path):
                culprit = demand
            if culprit and so_far > cap:
                break
        return culprit

    def _problem(self, view: BundleView, excess: _Excess, sizes: tuple[Size, ...]) -> Problem:
        workload = excess.culprit.workload
        total = count(excess.total, "device")
        if excess.is_scaled_up:
            total += " at its largest"
        detail = f"{_asker(excess)} asks for {total}, and {self._caps[excess.per]} per {excess.per} is the most allowed"
        help = "ask for fewer"
        related = []
        if excess.is_scaled_up and (autoscaler := most_pods(view, workload).autoscaler):
            help = "ask for fewer, or lower the autoscaler's maximum"
            related.append(Related(autoscaler.place.entry_span, f"{autoscaler.manifest.title} scales it"))
        span = excess.culprit.span
        return self._policy.problem(span, workload.manifest, detail=detail, help=help, related=related, sizes=sizes)


def _places_by_workload(project: ProjectModel) -> dict[Workload, list[_Place]]:
    """Workloads without a namespace are known to share one only if they are applied together."""
    workloads = [WorkloadInView(view, workload) for view in project.views for workload in all_workloads(view)]
    workloads = [item for item in workloads if asks_for_devices(*item)]
    places = NamespaceFinder(workloads)
    groups: dict[tuple[ClusterNamespace, BundleView | None], list[WorkloadInView]] = {}
    for item in workloads:
        place = places.of(item)
        groups.setdefault((place, None if place.namespace else item.view), []).append(item)
    by_workload: dict[Workload, list[_Place]] = {}
    for (namespace, _), members in groups.items():
        shared = _Place(namespace, members)
        for member in members:
            by_workload.setdefault(member.workload, []).append(shared)
    return by_workload


def _size(excess: _Excess) -> Size:
    if excess.place and excess.place.namespace:
        return Size(f"namespace {excess.place.namespace}", excess.total, is_shared=True)
    return Size(str(excess.per), excess.total)


def _asker(excess: _Excess) -> str:
    workload = excess.culprit.workload
    if excess.per is _Per.NAMESPACE:
        return "the namespace"
    if not workload.manifest.kind:
        title = "the release with these values"
    elif excess.per is _Per.POD or workload.release:
        title = workload.title
    else:
        title = workload.manifest.title
    return f"each pod of {title}" if excess.per is _Per.POD else title
