"""Compares each pod after the conversions with the pod before them."""

import json
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from dralint.bundles.kustomize.context import INVALID_KUSTOMIZATION
from dralint.catalog import Severity, Trait
from dralint.engine.findings import Finding
from dralint.engine.linter import Linter
from dralint.engine.scope import Scope
from dralint.fixes.damage import Damage, DamageCheck, Site, site_of
from dralint.fixes.migration.discovery.parts import WorkloadBuild
from dralint.fixes.migration.new_claims import claims_for, legacy_limits
from dralint.fixes.migration.pod_index import PodIndex, title_in_build
from dralint.fixes.reasons import Reason, ReasonKind, because
from dralint.model.claims import Claim
from dralint.model.pods.containers import Container
from dralint.model.pods.workloads import Workload
from dralint.model.references.links import Link
from dralint.model.view import BundleView, WorkloadInView
from dralint.source.nodes import YamlNode

_RULES_ABOUT_A_BUILD = (INVALID_KUSTOMIZATION.name, "chart-fails", "internal-error")
_CONVERTED_FIELDS = ("resourceClaims", "tolerations", "resources", "containers", "initContainers")


class Converted(NamedTuple):
    """The conversions that are in the workspace: their builds, and the names and files that they add."""

    builds: list[WorkloadBuild]
    new_names: set[str]
    new_paths: set[str]


class OutcomeCheck(DamageCheck):
    """Damage is a finding that a conversion causes, or a pod that no longer gets what it had."""

    def __init__(self, linter: Linter, scope: Scope) -> None:
        super().__init__(linter, scope, Trait.BLOCKS_MIGRATION)
        self.pods_before = PodIndex(self.model)
        self.converted = Converted([], set(), set())

    def new_damage(self) -> list[Damage]:
        sites = {site_of(build.workload.manifest) for build in self.converted.builds}
        caused = [each for each in super().new_damage() if not each.finding or self._is_caused(each.finding, sites)]
        # The first damage of a conversion is its reason. A finding says more than a changed pod, except in a chart.
        all_damage = [*caused, *self._changed_pods()]
        return sorted(all_damage, key=lambda damage: damage.reason.kind is not ReasonKind.CHART_DROPS_CLAIMS)

    def _is_caused(self, finding: Finding, converted_sites: set[Site]) -> bool:
        """An old mistake may come to light once the project has claims. Its finding names nothing that is new."""
        problem = finding.problem
        if finding.rule in _RULES_ABOUT_A_BUILD:
            return True
        if problem.own_severity is Severity.NOTE:
            return False
        names = self.converted.new_names
        spans = [problem.span, *(related.span for related in problem.related)]
        if any(span.source.path in self.converted.new_paths for span in spans):
            return True
        if problem.manifest is None:
            return False
        if problem.manifest.name in names:
            return True
        is_converted = site_of(problem.manifest) in converted_sites
        return is_converted and any(span.text.strip("\"'") in names for span in spans)

    def _changed_pods(self) -> Iterator[Damage]:
        pods_now = PodIndex(self.model)
        builds = {WorkloadInView(build.view, build.workload): build for build in self.converted.builds}
        for key, before in self.pods_before.pods.items():
            if reason := _fault_of_pod(builds.get(before), before, pods_now.counterpart(key)):
                manifest = before.workload.manifest
                yield Damage(manifest.node.source.path, reason, frozenset([site_of(manifest)]))


def _fault_of_pod(build: WorkloadBuild | None, before: WorkloadInView, after: WorkloadInView | None) -> Reason | None:
    """`build` is None if no conversion is about the pod."""
    if build and build.limits:
        return _fault_of_converted(build, after)
    return _fault_of_other(before, after)


def _fault_of_other(before: WorkloadInView, after: WorkloadInView | None) -> Reason | None:
    """A base is judged in the pods that use it."""
    if after is None or after.workload is before.workload or before.workload in before.view.contents.pods_of_bases:
        return None
    if _limits(before.workload) == _limits(after.workload) and _claims(before.workload) == _claims(after.workload):
        return None
    return because(ReasonKind.CHANGES_OTHER_POD, workload=title_in_build(before))


def _fault_of_converted(build: WorkloadBuild, after: WorkloadInView | None) -> Reason | None:
    before = build.workload
    if after is None:
        return because(ReasonKind.POD_IS_LOST)
    view, workload = after
    if legacy_limits(view.project.drivers, workload.containers):
        return because(ReasonKind.LIMIT_REMAINS)
    if not _claims(before) <= _claims(workload) or not _tolerations(before) <= _tolerations(workload):
        return because(ReasonKind.REPLACES_LIST)
    if before.is_part_of_pod and before.pods == 0:
        return None
    return _fault_of_new_claims(build, view, workload)


def _fault_of_new_claims(build: WorkloadBuild, view: BundleView, workload: Workload) -> Reason | None:
    """`view` and `workload` are from after the conversion."""
    before = build.workload
    old_names = {ref.name for ref in before.claim_refs}
    links = [link for link in view.links_of(workload) if link.ref.name not in old_names]
    is_rendered = build.parts[-1].values is not None and before.release is None
    if is_rendered and (fault := _fault_of_chart(before, workload, links)):
        return fault
    if not _gets_same_devices(build, workload, links):
        return because(ReasonKind.OTHER_DEVICES)
    if not all(_is_applied_with(link, view) for link in links):
        return because(ReasonKind.NO_PLACE_FOR_TEMPLATE)
    return None


def _fault_of_chart(before: Workload, after: Workload, new_links: list[Link]) -> Reason | None:
    if not new_links or not all(after.containers_using(link.ref) for link in new_links):
        return because(ReasonKind.CHART_DROPS_CLAIMS)
    if field := _other_changed_field(before, after):
        return because(ReasonKind.CHART_READS_LIMIT, field=field)
    return None


def _other_changed_field(before: Workload, after: Workload) -> str | None:
    """The first field of the pod or of a container that differs, apart from those that a conversion is about."""
    pairs = [(before.spec, after.spec)]
    pairs += [(old.node, new.node) for old, new in zip(before.containers, after.containers, strict=False)]
    for old, new in pairs:
        for key in old.fields | new.fields:
            if key not in _CONVERTED_FIELDS and _apart_from_resources(old.get(key)) != _apart_from_resources(
                new.get(key)
            ):
                return key
    return None if len(before.containers) == len(after.containers) else "containers"


def _apart_from_resources(field: YamlNode) -> object:
    """A field of an operator's pod may be a container, as the `model` of a KServe predictor is."""
    return (field.without("resources") if field.is_map else field).plain()


def _gets_same_devices(build: WorkloadBuild, workload: Workload, links: list[Link]) -> bool:
    """A name with a variable in it leads nowhere, so then only the number of claims can be compared."""
    wanted = claims_for(build.limits)
    if len(links) != len(wanted):
        return False
    if any(link.ref.target.is_unknown for link in links):
        return True
    if not all(link.candidates for link in links):
        return False
    in_view = _names(workload.containers)  # A base that is not in view may supply the others.
    expected = Counter((claim.class_name, claim.amount, _names(claim.containers) & in_view) for claim in wanted)
    found = Counter(
        (option.class_name, option.count, _names(workload.containers_using(link.ref)))
        for link in links
        for option in link.candidates[0].options
    )
    return found == expected


def _is_applied_with(link: Link, view: BundleView) -> bool:
    """False for a new file that the tool which applies the pod passes over."""
    bundle = view.bundle.declared_in or view.bundle
    if not link.candidates or bundle.is_loose_file:
        return True
    loose_claims = view.project.cache.get("loose claims", lambda: _loose_claims(view))
    if link.candidates[0] not in loose_claims:
        return True
    return not link.workload.manifest.include_chain or bool(view.contents.bases)


def _loose_claims(view: BundleView) -> set[Claim]:
    return {claim for other in view.project.views if other.bundle.is_loose_file for claim in other.contents.claims}


def _names(containers: list[Container]) -> frozenset[str]:
    return frozenset(container.name for container in containers)


def _limits(workload: Workload) -> set[tuple[str, str, int | None]]:
    return {(container.name, limit.resource, limit.amount) for container, limit in workload.limits}


def _claims(workload: Workload) -> set[tuple[str, str]]:
    """What the pod declares, and what its containers use."""
    declared = {(ref.name, ref.target.written) for ref in workload.claim_refs}
    return declared | {(container.title, claim.name.written) for container, claim in workload.uses}


def _tolerations(workload: Workload) -> set[str]:
    """Without those that an operator adds to a pod with a limit."""
    items = [item for item in workload.pod_field("tolerations").items if item.span.is_in_a_file]
    return {json.dumps(item.plain(), sort_keys=True) for item in items}
