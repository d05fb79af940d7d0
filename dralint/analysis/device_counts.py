"""The claims that a namespace's workloads cause to exist, for quotas, caps and `dralint usage`."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from dralint.bundles.bundle import Bundle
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
from dralint.source.text import SpanId
from dralint.subsets import Numbered, Subset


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


class Census(NamedTuple):
    """Which workloads count as the tenants of a namespace."""

    workloads_of: Callable[[BundleView], Sequence[Workload]]
    bundles_with: Callable[[BundleIndex, Bundle], Subset]
    """The bundles that are taken to share a cluster with a given one."""


_CERTAIN_TENANTS = Census(lambda view: view.contents.workloads, BundleIndex.visible_from)


def tenants_of(view: BundleView, namespace: str | None, census: Census = _CERTAIN_TENANTS) -> Tenants:
    """Where overlays are alternatives to each other, only one of them is counted."""
    cache = view.project.cache
    if namespace is None:
        return cache.get(("without a namespace", view, census), lambda: _without_a_namespace(view, census))
    namespaces = cache.get(("by namespace", census), lambda: _by_namespace(view.project, census))
    return namespaces[namespace].tenants_for(view) if namespace in namespaces else Tenants([])


def _without_a_namespace(view: BundleView, census: Census) -> Tenants:
    workloads = census.workloads_of(view)
    return Tenants([WorkloadInView(view, workload) for workload in workloads if workload.charged_namespace is None])


class _InNamespace(Numbered[WorkloadInView]):
    """The workloads of all bundles in one namespace."""

    def __init__(self, workloads: list[WorkloadInView], census: Census) -> None:
        super().__init__(workloads)
        self._bundles = BundleIndex([view.bundle for view, _ in workloads])
        self._census = census
        self._cache = Cache()

    def tenants_for(self, view: BundleView) -> Tenants:
        return self._cache.get(view, lambda: self._shared_tenants_for(view))

    def _visible_from(self, view: BundleView) -> Subset:
        return self._census.bundles_with(self._bundles, view.bundle)

    def _shared_tenants_for(self, view: BundleView) -> Tenants:
        visible = self._visible_from(view)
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
        """The views that share no workload with another that they see. All others count them too."""
        by_identity = self.grouped_by(lambda item: item.workload.identity)
        by_base_text = self.grouped_by(_base_text)
        views = set()
        for view in dict.fromkeys(view for view, _ in self.items):
            own = self._bundles.equal_to(view.bundle)
            identities = Counter(workload.identity for _, workload in self.members(own))
            rivals = by_identity.with_any(identities)
            rivals |= by_base_text.with_any(filter(None, map(_base_text, self.members(own))))
            if max(identities.values()) == 1 and not rivals & ~own & self._visible_from(view):
                views.add(view)
        return views


def without_alternatives(candidates: Sequence[WorkloadInView]) -> set[WorkloadInView]:
    """Of the overlays of one workload, and of the definitions of one workload, only the first is kept."""
    texts_by_view: dict[BundleView, set[SpanId | None]] = {}
    for candidate in candidates:
        texts_by_view.setdefault(candidate.view, set()).add(_base_text(candidate))
    kept_views = set()
    kept_texts: set[SpanId] = set()
    for view, texts in texts_by_view.items():
        if kept_texts.isdisjoint(texts):
            kept_views.add(view)
            kept_texts.update(filter(None, texts))

    kept = set()
    first_definitions: dict[Hashable, Hashable] = {}
    for candidate in candidates:
        view, workload = candidate
        # The objects of one bundle that have only a `generateName` are all created.
        definition = workload.manifest if workload.manifest.name else view
        if view in kept_views and first_definitions.setdefault(_what_it_defines(workload), definition) is definition:
            kept.add(candidate)
    return kept


def _base_text(tenant: WorkloadInView) -> SpanId | None:
    """Where an overlay's workload is written. None if Flux or Argo CD applies it, since then it is no alternative."""
    bundle = tenant.view.bundle
    if not bundle.folders or bundle.owner or bundle.destination:
        return None
    return as_written(tenant.workload.manifest.node.span).identity


def _what_it_defines(workload: Workload) -> Hashable:
    """Two files with the same name and no namespace may well go to different namespaces."""
    if workload.namespace:
        return workload.identity
    return workload.identity, as_written(workload.manifest.name_node.span).source.path


def _by_namespace(project: ProjectModel, census: Census) -> dict[str | None, _InNamespace]:
    index: dict[str | None, list[WorkloadInView]] = {}
    for view in project.views:
        for workload in census.workloads_of(view):
            index.setdefault(workload.charged_namespace, []).append(WorkloadInView(view, workload))
    return {namespace: _InNamespace(workloads, census) for namespace, workloads in index.items()}


def charges_of(workloads: Iterable[WorkloadInView], count_pods: Callable[[WorkloadInView], int]) -> list[Charge]:
    """A shared claim is charged to the first workload that names it."""
    charges = []
    shared_claims = set()
    for tenant in workloads:
        view, workload = tenant
        for user in view.resolved_refs(workload, despite=Doubt.ANY):
            # Without a namespace, two definitions of one name may well be two claims.
            identity = user.claim.name if workload.charged_namespace else user.claim
            if user.claim.kind is ClaimKind.TEMPLATE:
                charges.append(Charge(user, _claims_made_from_template(view, user, count_pods(tenant))))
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
