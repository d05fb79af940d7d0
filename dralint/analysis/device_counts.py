"""The claims that a namespace's workloads cause to exist, for quotas, caps and `dralint usage`."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from dralint.doubt import Doubt
from dralint.model.cache import Cache
from dralint.model.claims import Claim, ClaimKind, RequestOption
from dralint.model.pods.pod_groups import group_sharing, is_in_unknown_group
from dralint.model.pods.queue_labels import waits_for_its_turn
from dralint.model.pods.workloads import Workload
from dralint.model.project import ProjectModel
from dralint.model.references.bundle_index import BundleIndex
from dralint.model.references.links import ResolvedRef
from dralint.model.view import BundleView, WorkloadInView
from dralint.subsets import Numbered, Subset


class Charge(NamedTuple):
    """A reference that counts against a quota or a cap."""

    user: ResolvedRef
    copies: int
    """How many claims it makes: one for a shared claim, and one for each pod for a template."""


@dataclass(frozen=True, eq=False)
class NamespaceWorkloads:
    """Workloads that are known to share a namespace and a cluster, in a fixed order.

    Views that see the same workloads usually get the same object, so it is a good key for what follows from them.
    """

    workloads: list[WorkloadInView]

    @cached_property
    def charges(self) -> list[Charge]:
        """Those that exist as soon as the workloads are applied."""
        return charges_of(self.workloads, lambda item: item.workload.min_pods)

    @cached_property
    def lasting_charges(self) -> list[Charge]:
        """Those that exist at the same time. A named claim does, even while its workload has no pods."""
        return [charge for charge in self.charges if not _is_made_later(charge.user)]

    @cached_property
    def charges_in_turn(self) -> list[list[Charge]]:
        """The charges of each workload that waits in a queue, or is a step of a workflow."""
        by_workload: dict[Workload, list[Charge]] = {}
        for charge in self.charges:
            workload = charge.user.workload
            if _is_made_later(charge.user) and waits_for_its_turn(workload):
                by_workload.setdefault(workload, []).append(charge)
        return list(by_workload.values())


def _is_made_later(user: ResolvedRef) -> bool:
    workload = user.workload
    return user.claim.kind is ClaimKind.TEMPLATE and (workload.suspended or waits_for_its_turn(workload))


def workloads_in_namespace(view: BundleView, namespace: str | None) -> NamespaceWorkloads:
    """Where overlays are alternatives to each other, only one of them is counted."""
    cache = view.project.cache
    if namespace is None:
        return cache.get(("without a namespace", view), lambda: _without_a_namespace(view))
    namespaces = cache.get("workloads by namespace", lambda: _by_namespace(view.project))
    if namespace not in namespaces:
        return NamespaceWorkloads([])
    return namespaces[namespace].seen_from(view)


def _without_a_namespace(view: BundleView) -> NamespaceWorkloads:
    workloads = view.contents.workloads
    return NamespaceWorkloads(
        [WorkloadInView(view, workload) for workload in workloads if workload.charged_namespace is None]
    )


class _InNamespace(Numbered[WorkloadInView]):
    """The workloads of all bundles in one namespace."""

    def __init__(self, workloads: list[WorkloadInView]) -> None:
        super().__init__(workloads)
        self._bundles = BundleIndex([view.bundle for view, _ in workloads])
        self._cache = Cache()

    def seen_from(self, view: BundleView) -> NamespaceWorkloads:
        return self._cache.get(view, lambda: self._seen_from(view))

    def _seen_from(self, view: BundleView) -> NamespaceWorkloads:
        visible = self._bundles.visible_from(view.bundle)
        if view in self._views_without_alternatives:
            return self._cache.get(visible, lambda: self._count(view, visible))
        return self._count(view, visible)

    def _count(self, view: BundleView, visible: Subset) -> NamespaceWorkloads:
        own = self.members(self._bundles.equal_to(view.bundle))
        counted = {workload.identity: workload for _, workload in own}
        counted_views = {view}
        counted_folders = set(view.bundle.folders)
        candidates = list(self.members(visible))
        for other, workload in candidates:
            if other not in counted_views:
                is_alternative = not other.bundle.destination and not counted_folders.isdisjoint(other.bundle.folders)
                if not is_alternative:
                    counted_views.add(other)
                    counted_folders.update(other.bundle.folders)
            if other in counted_views:
                counted.setdefault(workload.identity, workload)
        return NamespaceWorkloads([item for item in candidates if counted.get(item.workload.identity) is item.workload])

    @cached_property
    def _views_without_alternatives(self) -> set[BundleView]:
        """The views that share no folder and no workload with another that they see. All others count them too."""
        by_identity = self.grouped_by(lambda item: item.workload.identity)
        by_folder = self.grouped_by_each(lambda item: item.view.bundle.folders)
        without_destination = self.where(lambda item: not item.view.bundle.destination)
        views = set()
        for view in dict.fromkeys(view for view, _ in self.items):
            own = self._bundles.equal_to(view.bundle)
            identities = Counter(workload.identity for _, workload in self.members(own))
            rivals = by_folder.with_any(view.bundle.folders)
            if view.bundle.destination:
                rivals &= without_destination
            rivals |= by_identity.with_any(identities)
            if max(identities.values()) == 1 and not rivals & ~own & self._bundles.visible_from(view.bundle):
                views.add(view)
        return views


def _by_namespace(project: ProjectModel) -> dict[str | None, _InNamespace]:
    index: dict[str | None, list[WorkloadInView]] = {}
    for view in project.views:
        for workload in view.contents.workloads:
            index.setdefault(workload.charged_namespace, []).append(WorkloadInView(view, workload))
    return {namespace: _InNamespace(workloads) for namespace, workloads in index.items()}


def charges_of(workloads: Iterable[WorkloadInView], count_pods: Callable[[WorkloadInView], int]) -> list[Charge]:
    """A shared claim is charged to the first workload that names it."""
    charges = []
    shared_claims = set()
    for item in workloads:
        view, workload = item
        for user in view.resolved_refs(workload, despite=Doubt.ANY):
            # Without a namespace, two definitions of one name may well be two claims.
            identity = user.claim.name if workload.charged_namespace else user.claim
            if user.claim.kind is ClaimKind.TEMPLATE:
                charges.append(Charge(user, _claims_made_from_template(view, user, count_pods(item))))
            elif identity not in shared_claims:
                shared_claims.add(identity)
                charges.append(Charge(user, copies=1))
    return charges


def _claims_made_from_template(view: BundleView, user: ResolvedRef, pods: int) -> int:
    """A PodGroup is charged for the claims that its pods share."""
    workload = user.workload
    group = group_sharing(view, workload, user.ref)
    if group is workload:
        return 1
    return 0 if group or is_in_unknown_group(view, workload) else pods


def count_devices(claim: Claim, is_counted: Callable[[RequestOption], bool]) -> int:
    """The most devices that one copy of a claim can get. Of a request's options, the largest counts."""
    total = 0
    for request in claim.requests:
        total += max((option.max_devices for option in request.options if is_counted(option)), default=0)
    return total
