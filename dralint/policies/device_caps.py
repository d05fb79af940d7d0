"""`max-devices`: caps on the devices of a pod, of a workload and of a namespace."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from dralint.analysis.counting.demands import (
    Demand,
    at_one_time,
    demands_of,
    grouped_by_whole,
    unknown_amounts,
    unknown_pods,
)
from dralint.analysis.counting.pod_counts import most_pods
from dralint.analysis.counting.stray_limits import all_workloads
from dralint.analysis.device_counts import Census, tenants_of
from dralint.enums import TextEnum
from dralint.model.bundle_index import BundleIndex
from dralint.model.view import BundleView, WorkloadInView
from dralint.model.workloads import Workload
from dralint.policies.policy import Policy
from dralint.policies.targets import matches_any, workload_target
from dralint.problems import Problem, Related
from dralint.skips import Skip
from dralint.words import count

_POSSIBLE_TENANTS = Census(all_workloads, BundleIndex.visible_or_siblings)
"""Two apps must not escape a cap by having a base in common."""


class _Per(TextEnum):
    """What a cap counts the devices of. The values are keys of `max-devices`, from the narrowest to the widest."""

    POD = "pod"
    WORKLOAD = "workload"
    NAMESPACE = "namespace"


class _Excess(NamedTuple):
    """A cap that is passed."""

    per: _Per
    culprit: Demand
    """The first demand with which the total is over the cap."""
    total: int
    is_scaled_up: bool
    """The total is reached only when an autoscaler has added pods."""


class DeviceCaps:
    """The caps of one policy."""

    def __init__(self, policy: Policy) -> None:
        self._policy = policy
        self._class_patterns = policy.strings("max-devices", "classes")
        caps = {per: policy.node.at("max-devices", per).integer for per in _Per}
        self._caps = {per: cap for per, cap in caps.items() if cap is not None}

    def check(self, view: BundleView) -> Iterator[Problem | Skip]:
        for pod_sets in grouped_by_whole(filter(self._covers, all_workloads(view))):
            yield from self._problems(view, pod_sets)
            for workload in pod_sets:
                yield from unknown_amounts(view, workload, self._is_counted)
                if self._caps.keys() != {_Per.POD}:
                    yield from unknown_pods(view, workload, self._is_counted)

    def _covers(self, workload: Workload) -> bool:
        return bool(workload.claim_refs or workload.limits) and self._policy.applies_to(workload_target(workload))

    def _is_counted(self, class_name: str | None) -> bool:
        return not self._class_patterns or matches_any(class_name, self._class_patterns)

    def _problems(self, view: BundleView, pod_sets: list[Workload]) -> Iterator[Problem]:
        """Only the narrowest cap that an object passes is reported. Its sizes are those of the wider ones too."""
        tenants = [WorkloadInView(view, workload) for workload in pod_sets]
        of_pods = list(filter(None, (self._excess(_Per.POD, [tenant]) for tenant in tenants)))
        wider = list(filter(None, [self._excess(_Per.WORKLOAD, tenants), self._share_in_namespace(view, pod_sets)]))
        for excess in of_pods or wider[:1]:
            yield self._problem(view, excess, sizes={str(item.per): item.total for item in (excess, *wider)})

    def _share_in_namespace(self, view: BundleView, pod_sets: list[Workload]) -> _Excess | None:
        """The namespace's excess, if it is these pods that take it over the cap."""
        if _Per.NAMESPACE not in self._caps:
            return None
        for namespace in dict.fromkeys(workload.charged_namespace for workload in pod_sets):
            excess = self._excess_in_namespace(view, namespace)
            if excess and excess.culprit.workload in pod_sets:
                return excess
        return None

    def _excess_in_namespace(self, view: BundleView, namespace: str | None) -> _Excess | None:
        tenants = tenants_of(view, namespace, _POSSIBLE_TENANTS)

        def compute() -> _Excess | None:
            return self._excess(_Per.NAMESPACE, [item for item in tenants.workloads if self._covers(item.workload)])

        return view.project.cache.get((self, tenants), compute)

    def _excess(self, per: _Per, tenants: Sequence[WorkloadInView]) -> _Excess | None:
        if per not in self._caps:
            return None
        demands = at_one_time(demands_of(tenants), self._is_counted)
        if per is _Per.POD:
            demands = [demand._replace(copies=1) for demand in demands]
        amounts = [demand.devices(self._is_counted) for demand in demands]
        so_far = 0
        for demand, amount in zip(demands, amounts, strict=True):
            so_far += amount
            if so_far > self._caps[per]:
                is_scaled_up = any(item.copies > max(item.workload.min_pods, 1) for item in demands)
                return _Excess(per, demand, sum(amounts), is_scaled_up)
        return None

    def _problem(self, view: BundleView, excess: _Excess, sizes: dict[str, int]) -> Problem:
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


def _asker(excess: _Excess) -> str:
    workload = excess.culprit.workload
    if excess.per is _Per.NAMESPACE:
        return "the namespace"
    title = workload.title if excess.per is _Per.POD or workload.release else workload.manifest.title
    if not workload.manifest.kind:
        title = "the release with these values"
    return f"each pod of {title}" if excess.per is _Per.POD else title
