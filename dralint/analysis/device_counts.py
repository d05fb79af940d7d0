"""The claims that a namespace's workloads cause to exist, for quotas, caps and `dralint usage`."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from dralint.doubt import Doubt
from dralint.model.bundle_index import BundleIndex
from dralint.model.cache import Cache
from dralint.model.claims import Claim, ClaimKind, RequestOption
from dralint.model.links import ResolvedRef
from dralint.model.pod_groups import group_sharing, is_in_unknown_group
from dralint.model.project import ProjectModel
from dralint.model.queue_labels import waits_for_its_turn
from dralint.model.view import BundleView, WorkloadInView
from dralint.model.workloads import Workload
from dralint.source.origin import as_written
from dralint.subsets import Numbered, Subset

WorkloadsOf = Callable[[BundleView], Sequence[Workload]]


class Charge(NamedTuple):
    """A reference that counts against a quota or a cap."""

    user: ResolvedRef
    copies: int
    """How many claims it makes: one for a shared claim, and one for each pod for a template."""


@dataclass(frozen=True, eq=False)
class Tenants:
    """Workloads that are known to share a namespace and a cluster, in a fixed order.

    Views that see the same workloads usually get the same object, so it is a good key for what follows from them.
    """

    workloads: list[WorkloadInView]

    @cached_property
    def charges(self) -> list[Charge]:
        """Those that exist as soon as the workloads are applied."""
        return charges_of(self.workloads, lambda tenant: tenant.workload.min_pods)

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


def _known_workloads(view: BundleView) -> Sequence[Workload]:
    return view.contents.workloads


def tenants_of(view: BundleView, namespace: str | None, workloads_of: WorkloadsOf = _known_workloads) -> Tenants:
    """Where overlays are alternatives to each other, only one of them is counted."""
    cache = view.project.cache
    if namespace is None:
        return cache.get(("no namespace", view, workloads_of), lambda: _without_a_namespace(view, workloads_of(view)))
    namespaces = cache.get(("by namespace", workloads_of), lambda: _by_namespace(view.project, workloads_of))
    return namespaces[namespace].tenants_for(view) if namespace in namespaces else Tenants([])


def _without_a_namespace(view: BundleView, workloads: Sequence[Workload]) -> Tenants:
    return Tenants([WorkloadInView(view, workload) for workload in workloads if workload.charged_namespace is None])


class _InNamespace(Numbered[WorkloadInView]):
    """The workloads of all bundles in one namespace."""

    def __init__(self, workloads: list[WorkloadInView]) -> None:
        super().__init__(workloads)
        self._bundles = BundleIndex([view.bundle for view, _ in workloads])
        self._cache = Cache()

    def tenants_for(self, view: BundleView) -> Tenants:
        return self._cache.get(view, lambda: self._shared_tenants_for(view))

    def _shared_tenants_for(self, view: BundleView) -> Tenants:
        visible = self._bundles.visible_from(view.bundle)
        if view in self._views_without_alternatives:
            return self._cache.get(visible, lambda: self._count(view, visible))
        return self._count(view, visible)

    def _count(self, view: BundleView, visible: Subset) -> Tenants:
        own = list(self.members(self._bundles.equal_to(view.bundle)))
        candidates = list(self.members(visible))
        counted = without_alternatives([*reversed(own), *candidates])
        return Tenants([item for item in candidates if item in counted])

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


def without_alternatives(candidates: Iterable[WorkloadInView]) -> set[WorkloadInView]:
    """Of the overlays of one base, and of the definitions of one workload, only the first is kept."""
    kept = set()
    kept_views = set()
    kept_folders: set[str] = set()
    first_definitions: dict[Hashable, Hashable] = {}
    for candidate in candidates:
        view, workload = candidate
        if view not in kept_views:
            if not view.bundle.destination and not kept_folders.isdisjoint(view.bundle.folders):
                continue
            kept_views.add(view)
            kept_folders.update(view.bundle.folders)
        # The objects of one bundle that have only a `generateName` are all created.
        definition = workload.manifest if workload.manifest.name else view
        if first_definitions.setdefault(_what_it_defines(workload), definition) is definition:
            kept.add(candidate)
    return kept


def _what_it_defines(workload: Workload) -> Hashable:
    """Two files with the same name and no namespace may well go to different namespaces."""
    if workload.namespace:
        return workload.identity
    return workload.identity, as_written(workload.manifest.name_node.span).source.path


def _by_namespace(project: ProjectModel, workloads_of: WorkloadsOf) -> dict[str | None, _InNamespace]:
    index: dict[str | None, list[WorkloadInView]] = {}
    for view in project.views:
        for workload in workloads_of(view):
            index.setdefault(workload.charged_namespace, []).append(WorkloadInView(view, workload))
    return {namespace: _InNamespace(workloads) for namespace, workloads in index.items()}


def charges_of(workloads: Iterable[WorkloadInView], count_pods: Callable[[WorkloadInView], int]) -> list[Charge]:
    """A shared claim is charged to the first workload that names it."""
    charges = []
    shared_claims = set()
    for tenant in workloads:
        view, workload = tenant
        for user in view.resolved_refs(workload, despite=Doubt.ANY):
            if user.claim.kind is ClaimKind.TEMPLATE:
                charges.append(Charge(user, _claims_made_from_template(view, user, count_pods(tenant))))
            elif user.claim.name not in shared_claims:
                shared_claims.add(user.claim.name)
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
