"""Lists the values of a bundle that are unknown, and so were not checked."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from dralint.doubt import Doubt
from dralint.model.claims import Claim, ClaimKind
from dralint.model.class_names import possible_claim_names
from dralint.model.pods.workloads import KIND_BY_REFERENCE_FIELD
from dralint.model.references.definitions import same_namespace
from dralint.model.references.links import Link, LinkStatus
from dralint.model.view import BundleView
from dralint.skips import Skip, SkipKind, skip_at
from dralint.source.manifest import Manifest
from dralint.source.placeholders import UNKNOWN
from dralint.words import quote

if TYPE_CHECKING:
    from dralint.model.operators.parts import OperatorParts

_UNKNOWN_PARTS = Doubt.UNSEEN_CHANGE | Doubt.UNKNOWN_NAME | Doubt.UNKNOWN_VALUE | Doubt.UNKNOWN_CLAIM_REFS


def unchecked_values(view: BundleView) -> Iterator[Skip]:
    contents = view.contents
    for manifest in contents.unknown_kinds:
        yield skip_at(SkipKind.UNKNOWN_KIND, manifest.node.get("kind"), kind=quote(manifest.kind))
    for _, selector in contents.selectors:
        if selector.program.undecided:
            yield skip_at(SkipKind.SELECTOR_NOT_CHECKED, selector.node, cause=selector.program.undecided)
    if parts := view.project.operator_parts:
        yield from _incomplete_pods(view, parts)
    for manifest in contents.unknown_objects:
        yield from _templates_named_by(view, manifest)
    if links := view.links(LinkStatus.UNKNOWN):
        yield from _unresolved_references(view, links)


def _incomplete_pods(view: BundleView, parts: "OperatorParts") -> Iterator[Skip]:
    for pod in view.contents.workloads:
        # The base that was meant may be in view under another name.
        if pod.gap and (pod.claim_refs or pod.uses or parts.has_bases_with_claims(pod.manifest.group)):
            yield pod.gap


def _unresolved_references(view: BundleView, links: list[Link]) -> Iterator[Skip]:
    templates: dict[str, list[Claim]] = {}
    for claim in view.contents.claims:
        if claim.kind is ClaimKind.TEMPLATE:
            templates.setdefault(claim.name, []).append(claim)
    for link in links:
        target = link.ref.target
        if kind := _why_unresolved(view, link, templates.get(target.written, [])):
            yield skip_at(kind, target, name=quote(target.written))


def _why_unresolved(view: BundleView, link: Link, namesakes: list[Claim]) -> SkipKind | None:
    """None if the reference need not be listed. `namesakes` are the bundle's templates with the name in it."""
    target = link.ref.target
    if target.value == UNKNOWN:
        return None  # The build step that made it unknown is listed already.
    if target.is_unknown:
        return None if _needs_no_more_checks(view, link, namesakes) else SkipKind.UNKNOWN_NAME
    if not target.written:
        return None
    if link.workload.doubt.has_any(Doubt.CHART_MAY_CREATE_CLAIMS):
        return SkipKind.CHART_MAY_CREATE
    if view.bundle.lacks_a_dependency and _is_left_to_a_dependency(view, link):
        return SkipKind.DEPENDENCY_MAY_CREATE
    return None


def _templates_named_by(view: BundleView, manifest: Manifest) -> Iterator[Skip]:
    """Under the API's own keys, such a name is either checked or listed as DRA text."""
    for key, node in possible_claim_names(manifest.node.get("spec")):
        if key in KIND_BY_REFERENCE_FIELD:
            continue
        for definition in view.project.definitions.claims_visible_from(view.bundle, node.written):
            if same_namespace(definition.object.namespace, manifest.namespace):
                yield skip_at(
                    SkipKind.NAMES_TEMPLATE, node, kind=quote(manifest.kind), template=definition.object.title
                )
                break


def _is_left_to_a_dependency(view: BundleView, link: Link) -> bool:
    from dralint.analysis.near_misses import unused_misspelt_target

    name = link.ref.target.written
    if link.ref.kind is None or view.project.unseen.has_sign_of(link.ref.kind, link.workload.namespace, name):
        return False
    return unused_misspelt_target(view, link) is None


def _needs_no_more_checks(view: BundleView, link: Link, namesakes: list[Claim]) -> bool:
    """Whether the bundle spells a template's name the same way, placeholders included, and that is all that counts."""
    if link.ref.kind is not ClaimKind.TEMPLATE or view.cluster.inventory.is_given:
        return False
    if any(use.claim.request.present for use in link.workload.uses):
        return False
    return any(same_namespace(template.namespace, link.workload.namespace) for template in namesakes)


def has_dra_fields(view: BundleView) -> bool:
    contents = view.contents
    return bool(contents.claims or contents.classes) or any(pod.claim_refs or pod.uses for pod in contents.workloads)


def doubt_may_hide_findings(view: BundleView) -> bool:
    """Whether a check is silent about a claim or a pod because a part of their bundle cannot be seen."""
    if view.links(LinkStatus.UNKNOWN):
        return True
    for claim in view.contents.claims:
        if claim.doubt.has_any(_UNKNOWN_PARTS) or not view.project.users_of(claim):
            return True
    pods = [pod for pod in view.contents.workloads if pod.claim_refs or pod.uses]
    return any(pod.doubt.has_any(_UNKNOWN_PARTS) or pod.spec.get("resourceClaims").holds_unknown() for pod in pods)
