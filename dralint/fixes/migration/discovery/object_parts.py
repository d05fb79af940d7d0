"""Finds the parts of a pod in its own object, and in the bases that an operator merges it with."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from dralint.fixes.migration.discovery.layouts import POD_SPEC, operator_layout
from dralint.fixes.migration.discovery.parts import Part
from dralint.fixes.migration.new_claims import LegacyLimit, legacy_limits
from dralint.fixes.migration.operator_facts import facts_about
from dralint.fixes.reasons import Declined, ReasonKind
from dralint.fixes.routes import route_to
from dralint.model.clusters.drivers import Drivers
from dralint.model.operators.variables import Variables
from dralint.model.pods.workloads import PodLayout, Workload
from dralint.source.manifest import Manifest
from dralint.source.nodes import ABSENT


class FoundParts(NamedTuple):
    """The parts of one pod. The fields of the same names in `WorkloadBuild` say what each list holds."""

    parts: list[Part]
    hidden_parts: list[Part]


def parts_in_objects(
    workload: Workload, limits: list[LegacyLimit], bases: Sequence[Manifest], drivers: Drivers
) -> FoundParts:
    """Raises Declined if a limit stands where no claim can take its place."""
    wanted = {legacy.limit.node.span.identity for legacy in limits}
    found = FoundParts([], [])
    covered = set()
    for part in _described_parts(workload, limits, bases):
        own = {
            legacy.limit.node.span.identity for legacy in legacy_limits(drivers, part.layout.containers_in(part.built))
        }
        if own & wanted or part.layout.count_at:
            found.parts.append(part)
            covered |= own
        elif own and part.manifest is not workload.manifest:
            found.hidden_parts.append(part)
    if not found.parts:
        return FoundParts([_pod_spec(workload, bases)], [])
    if not wanted <= covered:
        raise Declined(ReasonKind.BUILT_BY_OPERATOR)
    if not any(part.layout.claims_at for part in found.parts):
        raise Declined(ReasonKind.BASE_TAKES_CLAIMS)
    return found


def _described_parts(workload: Workload, limits: list[LegacyLimit], bases: Sequence[Manifest]) -> Iterator[Part]:
    if not limits:
        return
    for manifest in (*bases, workload.manifest):
        for facts in facts_about(manifest).pods:
            is_own_patch_stronger = manifest is not workload.manifest or facts.tolerations_item.present
            for node in Variables({"object": manifest.node}, gaps=[]).select_all(facts.each):
                yield Part(
                    layout=operator_layout(facts, limits[0].limit),
                    built=node,
                    manifest=manifest,
                    name=workload.part,
                    claims=workload.spec.get("resourceClaims") if facts.replaces_claims else ABSENT,
                    tolerations=workload.spec.get("tolerations"),
                    stronger_layers=[workload.manifest.node] if is_own_patch_stronger else [],
                )


def _pod_spec(workload: Workload, bases: Sequence[Manifest]) -> Part:
    location = workload.claim_refs_location
    if workload.layout is not PodLayout.POD_SPEC:
        raise Declined(ReasonKind.UNKNOWN_LAYOUT)
    if location is None or workload.gap:
        raise Declined(ReasonKind.BUILT_BY_OPERATOR)
    base = next((base for base in bases if route_to(location.parent, base.node) is not None), None)
    return Part(
        layout=POD_SPEC,
        built=location.parent,
        manifest=base or workload.manifest,
        name=workload.part,
        claims=workload.spec.get("resourceClaims"),
        tolerations=workload.spec.get("tolerations"),
        stronger_layers=[workload.manifest.node] if base else [],
    )
