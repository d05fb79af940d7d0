"""Finds the claims that a pod loses because a strategic merge patch replaces its whole `resourceClaims`."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from dralint.doubt import Doubt
from dralint.model.claims import Claim
from dralint.model.pods.workloads import PodClaimRef, Workload, read_claim_ref
from dralint.model.references.definitions import same_namespace
from dralint.model.view import BundleView
from dralint.source.nodes import YamlNode

_FIELD = "resourceClaims"


class DroppedClaim(NamedTuple):
    """An entry that a patch removes while it adds another, and the claim or template that is left unused."""

    workload: Workload
    patch_list: YamlNode
    added: PodClaimRef
    lost: PodClaimRef
    claim: Claim


def dropped_claims(view: BundleView) -> list[DroppedClaim]:
    if not any(workload.manifest.patches for workload in view.contents.workloads):
        return []
    return view.project.cache.get(("dropped claims", view.bundle), partial(_find, view))


def _find(view: BundleView) -> list[DroppedClaim]:
    unused = _unused_by_name(view)
    dropped: list[DroppedClaim] = []
    for workload in view.workloads(despite=Doubt.UNKNOWN_PLACEMENT):
        dropped += _dropped_from(workload, unused)
    return dropped


def _dropped_from(workload: Workload, unused: dict[str, list[Claim]]) -> Iterator[DroppedClaim]:
    final_names = {ref.name for ref in workload.claim_refs}
    for old_list, patch_list in _replaced_lists(workload):
        old_refs = [read_claim_ref(item) for item in old_list.items]
        added = _first_named(patch_list, final_names - {ref.name for ref in old_refs})
        if added is None:
            continue
        for lost in old_refs:
            if lost.name not in final_names and (claim := _unused_target(lost, workload, unused)):
                yield DroppedClaim(workload, patch_list, added, lost, claim)


def _first_named(entries: YamlNode, names: set[str]) -> PodClaimRef | None:
    """The first entry of a `resourceClaims` that has one of the names."""
    for item in entries.items:
        ref = read_claim_ref(item)
        if ref.name in names:
            return ref
    return None


def _unused_target(ref: PodClaimRef, workload: Workload, unused: dict[str, list[Claim]]) -> Claim | None:
    for claim in unused.get(ref.target.written, ()):
        if claim.kind is ref.kind and same_namespace(claim.namespace, workload.namespace):
            return claim
    return None


def _unused_by_name(view: BundleView) -> dict[str, list[Claim]]:
    """The claims and templates that no pod of the bundle names, under each name that they have had."""
    workloads = view.contents.workloads
    targets = [ref.target for workload in workloads for ref in workload.claim_refs]
    if not view.is_complete or any(target.is_unknown for target in targets):
        return {}
    used_names = {target.written for target in targets}
    unused: dict[str, list[Claim]] = {}
    for claim in view.claims(despite=Doubt.ANY):
        names = {claim.name, *claim.manifest.previous_names}
        if names.isdisjoint(used_names):
            for name in names:
                unused.setdefault(name, []).append(claim)
    return unused


def _replaced_lists(workload: Workload) -> Iterator[tuple[YamlNode, YamlNode]]:
    """Each `resourceClaims` that a patch has replaced in the workload's object, with the patch's list."""
    pending = [(patch.merge.before, patch.merge.patch) for patch in workload.manifest.patches if patch.merge]
    while pending:
        before, patch = pending.pop()
        if _says_replace(patch):
            continue
        if before.get(_FIELD).items and patch.get(_FIELD).items and not _says_replace(patch.get(_FIELD)):
            yield before.get(_FIELD), patch.get(_FIELD)
        pending += [(before.get(key), child) for key, child in patch.fields.items() if before.get(key).is_map]


def _says_replace(node: YamlNode) -> bool:
    """Whether the author asks for a mapping or a list to be replaced, and so means to lose what was there."""
    return any(part.get("$patch").value == "replace" for part in (node, *node.items))
