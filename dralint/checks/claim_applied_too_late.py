"""The claim is applied only after its own pod is healthy."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from dralint.bundles.bundle import Bundle
from dralint.bundles.destination import Destination
from dralint.bundles.helm.release import ChartRelease
from dralint.bundles.ordering import Cause, Delay, Ordering
from dralint.catalog import load_rule
from dralint.doubt import Doubt, all_but
from dralint.model.claims import Claim
from dralint.model.pods.workloads import Workload
from dralint.model.project import ProjectModel
from dralint.model.references.definitions import same_namespace
from dralint.model.view import BundleView
from dralint.problems import Problem, Related
from dralint.source.manifest import Manifest
from dralint.source.nodes import YamlNode

if TYPE_CHECKING:
    from dralint.bundles.flux.dependencies import Dependencies

RULE = load_rule("claim-applied-too-late")

_TOLERATED = all_but(Doubt.UNKNOWN_ANNOTATIONS)
_HELP = {
    Cause.SYNC_WAVE: "apply the claim in the same wave or an earlier one; "
    "if the pod is a hook, make the claim a hook too, with a lower weight",
    Cause.HELM_HOOK: "if the pod is a hook, make the claim a hook too, with a lower weight; "
    "otherwise do not make the claim a hook",
    Cause.DEPENDS_ON: "apply the claim together with the workload, or turn the dependency around",
}


class _Applier(NamedTuple):
    """What applies an object: its bundle, or the release in whose values it is."""

    bundle: Bundle
    owner: Manifest | None
    ordering: Ordering


def check(view: BundleView) -> Iterator[Problem]:
    for workload in view.workloads(despite=_TOLERATED):
        if workload.pods == 0 or workload.suspended or workload.kind == "CronJob":
            continue  # It is healthy without a pod.
        for user in view.resolved_refs(workload, despite=_TOLERATED):
            claim = user.claim
            delay = _delay(view, workload, claim)
            if delay and all(_delay(view, workload, other) for other in _alternatives(view, workload, claim)):
                yield Problem(
                    RULE,
                    user.ref.target.span,
                    f"{claim.title} is applied only after {workload.title} is ready, but the pod needs it to start",
                    manifest=workload.manifest,
                    help=_HELP[delay.cause],
                    related=tuple(Related(node.entry_span, "this sets the order") for node in delay.settings),
                )


def _alternatives(view: BundleView, workload: Workload, claim: Claim) -> Iterator[Claim]:
    """If the claim is in another application, a third one may apply the same claim in time."""
    if view.bundle.is_loose_file and not workload.release:
        return
    if _bundle_of(view, claim) is view.bundle:
        return
    for definition in view.project.definitions.claims_visible_from(view.bundle, claim.name):
        other = definition.object
        if other.kind is claim.kind and same_namespace(other.namespace, workload.namespace):
            yield other


def _delay(view: BundleView, workload: Workload, claim: Claim) -> Delay | None:
    claim_bundle = _bundle_of(view, claim)
    if claim_bundle is None:
        return None
    of_claim = _applier_of(view.project, claim_bundle, claim.manifest)
    if workload.release:
        of_workload = _Applier(view.bundle, workload.release.owner, workload.release.ordering)
    else:
        of_workload = _applier_of(view.project, view.bundle, workload.manifest)

    if _is_one_application(of_workload, of_claim):
        if workload.release:
            return None  # The annotations that the chart gives it are not known.
        if not of_claim.owner and claim.manifest.embedded_in is not workload.manifest.embedded_in:
            return None  # The objects in some values are ordered only among themselves.
        return of_workload.ordering.delay(claim.manifest, workload.manifest)
    if not of_claim.owner or not of_workload.owner or claim_bundle.destination != view.bundle.destination:
        return None
    dependencies = _dependencies_in(view.project, view.bundle.destination)
    return dependencies.delay(of_claim.owner, of_workload.owner, workload.manifest, workload.kind)


def _bundle_of(view: BundleView, claim: Claim) -> Bundle | None:
    """None for a claim of the inventory."""
    project = view.project
    if claim in project.cache.get(("set of claims", view), lambda: set(view.contents.claims)):
        return view.bundle

    def index() -> dict[Claim, Bundle]:
        return {definition.object: definition.bundle for definition in project.definitions.claims_named(claim.name)}

    return project.cache.get(("bundles of claims", claim.name), index).get(claim)


def _applier_of(project: ProjectModel, bundle: Bundle, manifest: Manifest) -> _Applier:
    if manifest.embedded_in:
        releases = project.cache.get(("releases by owner", bundle), partial(_releases_by_owner, bundle))
        if release := releases.get(manifest.embedded_in.node):
            return _Applier(bundle, release.owner, release.ordering)
    return _Applier(bundle, bundle.owner, bundle.ordering)


def _releases_by_owner(bundle: Bundle) -> dict[YamlNode, ChartRelease]:
    return {release.owner.node: release for release in bundle.unrendered_releases if release.owner}


def _is_one_application(first: _Applier, second: _Applier) -> bool:
    """An Argo CD Application has a bundle for each source. Loose files in one folder are taken to be one."""
    if first.owner and second.owner:
        is_same_text = first.owner.node.span.identity == second.owner.node.span.identity
        return is_same_text and first.owner.name == second.owner.name
    if first.owner or second.owner:
        return False
    if first.bundle.is_loose_file and second.bundle.is_loose_file:
        return first.bundle.folder == second.bundle.folder
    return first.bundle is second.bundle


def _dependencies_in(project: ProjectModel, destination: Destination | None) -> Dependencies:
    from dralint.bundles.flux.dependencies import Dependencies  # Most pods are applied together with their claims.

    def group() -> dict[Destination | None, list[Bundle]]:
        groups: dict[Destination | None, list[Bundle]] = {}
        for view in project.views:
            groups.setdefault(view.bundle.destination, []).append(view.bundle)
        return groups

    bundles = project.cache.get("bundles by destination", group).get(destination, [])
    return project.cache.get(("Flux dependencies", destination), partial(Dependencies, bundles))
