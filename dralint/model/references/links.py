"""Follows a pod's reference to the claim or template that it names."""

import os
from collections.abc import Sequence
from dataclasses import replace
from enum import IntEnum, auto
from typing import NamedTuple

from dralint.bundles.bundle import Bundle
from dralint.doubt import Doubt
from dralint.model.claim_index import Candidates, ClaimIndex
from dralint.model.claims import Claim, ClaimKind
from dralint.model.contents import Contents
from dralint.model.pods.workloads import PodClaimRef, Workload
from dralint.model.references.definitions import Definitions, same_namespace
from dralint.model.references.unseen import Unseen
from dralint.subsets import Subset

_HIDES_DEFINITIONS = Doubt.INVALID | Doubt.CHART_MAY_CREATE_CLAIMS


class LinkStatus(IntEnum):
    """Where a reference leads."""

    FOUND = auto()
    UNKNOWN = auto()
    """The name is not known yet, or the object may exist where dralint cannot see it."""
    MISSING = auto()
    WRONG_KIND = auto()
    """The name is that of a template where a claim is needed, or the reverse."""
    OTHER_NAMESPACE = auto()


class Link(NamedTuple):
    """A pod's reference, and what it leads to."""

    workload: Workload
    ref: PodClaimRef
    status: LinkStatus
    candidates: Sequence[Claim] = ()
    """The equally near definitions that were found, or the one object of the wrong kind or namespace."""
    claim: Claim | None = None
    """The claim or template, if it was found and all its definitions have the same spec."""

    @property
    def is_broken(self) -> bool:
        """Whether the pod is known not to find what it names."""
        return self.status not in (LinkStatus.FOUND, LinkStatus.UNKNOWN)


class ResolvedRef(NamedTuple):
    """A pod's reference that leads to a claim or a template."""

    bundle: Bundle
    """The workload's bundle. The claim may be in another, or in the inventory."""
    workload: Workload
    ref: PodClaimRef
    claim: Claim


class _Selection(NamedTuple):
    """Some of the claims in an index."""

    claims: ClaimIndex
    subset: Subset


class Linker:
    """Looks for a claim in the pod's own bundle, then in those that can join it, and then in the inventory."""

    def __init__(self, definitions: Definitions, unseen: Unseen) -> None:
        self._definitions = definitions
        self._unseen = unseen

    def link(self, contents: Contents, workload: Workload, ref: PodClaimRef) -> Link:
        if workload.own_templates and (template := workload.own_templates.get(ref)):
            return Link(workload, ref, LinkStatus.FOUND, [template], template)
        name = ref.target.text
        if not name or ref.kind is None:
            found = self._with_same_unknown_part(contents.bundle, workload, ref)
            return _link_to(found, workload, ref) if found else Link(workload, ref, LinkStatus.UNKNOWN)
        viewpoint = _viewpoint(contents.bundle, workload)
        if found := self._find(contents, viewpoint, ref.kind, workload.namespace, name):
            return _link_to(found, workload, ref)
        return self._link_to_nothing(contents, viewpoint, workload, ref, ref.kind)

    def _link_to_nothing(
        self, contents: Contents, viewpoint: Bundle, workload: Workload, ref: PodClaimRef, kind: ClaimKind
    ) -> Link:
        """Whether an object that was not found may be out of view, and else what the reference may have meant."""
        name = ref.target.written
        if workload.doubt.has_any(_HIDES_DEFINITIONS):
            return Link(workload, ref, LinkStatus.UNKNOWN)
        if contents.bundle.lacks_a_dependency and self._definitions.claims_in(contents.bundle, name):
            # The name means the chart's own object, whatever else a dependency creates.
            may_be_unseen = self._unseen.has_sign_of(kind, workload.namespace, name)
        else:
            may_be_unseen = self._unseen.may_define_claim(viewpoint, kind, workload.namespace, name)
        if may_be_unseen:
            return Link(workload, ref, LinkStatus.UNKNOWN)

        namesakes = self._namesakes(contents, viewpoint, name)
        if self._may_be_in_unread_file(viewpoint, ref, namesakes):
            return Link(workload, ref, LinkStatus.UNKNOWN)
        for claims, subset in namesakes:
            if claim := claims.first(subset & claims.in_namespace(workload.namespace)):
                return Link(workload, ref, LinkStatus.WRONG_KIND, [claim])
        for claims, subset in namesakes:
            if claim := claims.first(subset & claims.of_kind(kind)):
                return Link(workload, ref, LinkStatus.OTHER_NAMESPACE, [claim])
        return Link(workload, ref, LinkStatus.MISSING)

    def _may_be_in_unread_file(self, viewpoint: Bundle, ref: PodClaimRef, namesakes: list[_Selection]) -> bool:
        """A namesake in the pod's own file is more likely to be meant than one in a template in another folder."""
        own_file = ref.target.source
        only_in = None
        if any(subset & claims.in_file(own_file) for claims, subset in namesakes):
            only_in = os.path.dirname(own_file.path)
        unread = self._unseen.unread_for(viewpoint)
        return unread.may_define_claim(ref.target.written, viewpoint.folder, only_in=only_in)

    def _with_same_unknown_part(self, bundle: Bundle, workload: Workload, ref: PodClaimRef) -> Candidates | None:
        if ref.kind is None or not self._definitions.is_in_release(bundle, ref.target.written):
            return None
        return self._find_in_bundle(bundle, ref.kind, workload.namespace, ref.target.written)

    def _find(
        self, contents: Contents, viewpoint: Bundle, kind: ClaimKind, namespace: str | None, name: str
    ) -> Candidates | None:
        if found := self._find_in_bundle(contents.bundle, kind, namespace, name):
            return found
        defined = self._definitions.namesakes(name)
        if visible := defined.fitting(kind, namespace) & defined.bundles.visible_from(viewpoint):
            return defined.candidates(defined.bundles.nearest(viewpoint, visible))
        saved = contents.cluster.inventory.namesakes(name)
        return saved.candidates(saved.fitting(kind, namespace))

    def _find_in_bundle(self, bundle: Bundle, kind: ClaimKind, namespace: str | None, name: str) -> Candidates | None:
        definitions = self._definitions.claims_in(bundle, name)
        if len(definitions) > 1:
            namesakes = self._definitions.namesakes_in(bundle, name)
            return namesakes.candidates(namesakes.fitting(kind, namespace))
        for definition in definitions:  # This is the usual case, and it needs no index.
            claim = definition.object
            if claim.kind is kind and same_namespace(claim.namespace, namespace):
                return Candidates([claim], agreed=claim)
        return None

    def _namesakes(self, contents: Contents, viewpoint: Bundle, name: str) -> list[_Selection]:
        """The claims and templates of this name in any namespace of the cluster, nearest first."""
        defined = self._definitions.namesakes(name)
        visible = defined.bundles.visible_from(viewpoint)
        saved = contents.cluster.inventory.namesakes(name)
        return [
            _Selection(defined, defined.bundles.nearest(contents.bundle, visible)),
            _Selection(defined, visible),
            _Selection(saved, saved.all),
        ]


def _link_to(found: Candidates, workload: Workload, ref: PodClaimRef) -> Link:
    return Link(workload, ref, LinkStatus.FOUND, found.claims, found.agreed)


def _viewpoint(bundle: Bundle, workload: Workload) -> Bundle:
    """The bundle as the pods see it. An Application may send its release to another cluster than it is in itself."""
    destination = workload.release.destination if workload.release else None
    is_in_some_cluster = bundle.destination is not None or bundle.declared_in is not None
    if not is_in_some_cluster or destination is None or destination == bundle.destination:
        return bundle
    return replace(bundle, destination=destination, declared_in=None, folders=frozenset())
