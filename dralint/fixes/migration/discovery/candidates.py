"""Finds the workloads with legacy limits, and groups those that share text and must be converted together."""

from collections.abc import Hashable, Iterator
from contextlib import suppress
from typing import NamedTuple

from dralint.engine.projects.project import Project
from dralint.engine.scope import Scope
from dralint.fixes.migration.discovery.chart_probe import ChartProbe
from dralint.fixes.migration.discovery.object_parts import FoundParts, parts_in_objects
from dralint.fixes.migration.discovery.parts import Part, WorkloadBuild, locate
from dralint.fixes.migration.discovery.patch_limits import limits_in_patch
from dralint.fixes.migration.discovery.values_parts import parts_of_app_template, parts_of_rendered_pod
from dralint.fixes.migration.new_claims import LegacyLimit, legacy_limits
from dralint.fixes.migration.operator_facts import facts_about
from dralint.fixes.migration.pod_index import PodIndex
from dralint.fixes.migration.remarks import remarks_that_hold
from dralint.fixes.reasons import Declined, ReasonKind
from dralint.fixes.workspace import Batch
from dralint.model.operators.bases import BaseFinder
from dralint.model.pods.workloads import Workload
from dralint.model.project import ProjectModel
from dralint.model.view import BundleView
from dralint.source.manifest import Manifest
from dralint.source.origin import as_written, origin_of
from dralint.source.prefilter import FileFlags
from dralint.source.text import SpanId


class PartUse(NamedTuple):
    """A part, and one of the builds that have it."""

    build: WorkloadBuild
    part: Part


class Candidate:
    """Builds that share the text of a limit. Either all of them are converted, or none."""

    def __init__(self, builds: list[WorkloadBuild], places: set[SpanId]) -> None:
        self.builds = builds
        self.places = places
        """Where its limits are written, with those that a patch or a layer replaces."""
        uses: dict[Hashable, list[PartUse]] = {}
        for build in builds:
            for part in build.parts:
                uses.setdefault(part.identity, []).append(PartUse(build, part))
        self.uses_by_part = list(uses.values())

    @property
    def size(self) -> int:
        """The number of workloads, as the user has written them."""
        strongest = {
            build.parts[-1].identity for build in self.builds if build.parts and build.parts[-1].layout.claims_at
        }
        return len(strongest) or 1


class CandidateFinder:
    """Looks at each workload of one model."""

    def __init__(self, project: Project, model: ProjectModel, pods: PodIndex, scope: Scope, batch: Batch) -> None:
        self._project = project
        self._drivers = model.drivers
        self._pods = pods
        self._scope = scope
        self._batch = batch
        self._probe = ChartProbe(project, pods)
        self._base_finder = BaseFinder([view.contents for view in model.views])
        self._operator_objects = {
            item.manifest: item for view in model.views for item in view.contents.operator_objects
        }

    def find(self) -> list[Candidate]:
        """Those that the user has asked for, in the order of the files."""
        builds = [build for view, workload in self._pods.pods.values() if (build := self._read(view, workload))]
        places = {build: set(self._places_of(build)) for build in builds}
        ties = {build: {*places[build], *self._other_ties(build)} for build in builds}
        candidates = []
        for group in _connected(ties):
            if any(map(self._is_asked_for, group)):
                candidates.append(Candidate(group, {place for build in group for place in places[build]}))
        return candidates

    def _is_asked_for(self, build: WorkloadBuild) -> bool:
        paths = {as_written(legacy.limit.node.span).source.path for legacy in build.limits}
        paths.update(part.written.source.path for part in build.parts)
        bundle = build.view.bundle
        manifest = build.workload.manifest
        return any(self._scope.covers(path, bundle, manifest) and not self._project.is_excluded(path) for path in paths)

    def _read(self, view: BundleView, workload: Workload) -> WorkloadBuild | None:
        """None if the workload has no legacy limit in any layer."""
        limits = legacy_limits(self._drivers, workload.containers)
        if not limits and not self._may_have_lost_limits(workload):
            return None
        try:
            found = self._parts_of(view, workload, limits)
            parts = self._located(found.parts)
            hidden_parts = self._located(found.hidden_parts)
        except Declined as declined:
            return WorkloadBuild(view, workload, limits, obstacle=declined.reason) if limits else None
        if not limits and not parts:
            return None
        return WorkloadBuild(view, workload, limits, parts, hidden_parts)

    def _may_have_lost_limits(self, workload: Workload) -> bool:
        manifest = workload.manifest
        has_layers = workload.release is not None and len(workload.release.values.layers) > 1
        paths = [manifest.node.source.path, *(workload.release.values.paths if workload.release else ())]
        is_overridden = has_layers or bool(manifest.patches)
        return is_overridden and any(self._project.files.flags(path) & FileFlags.LEGACY for path in paths)

    def _parts_of(self, view: BundleView, workload: Workload, limits: list[LegacyLimit]) -> FoundParts:
        files = self._project.files
        for remark in remarks_that_hold(facts_about(workload.manifest).refusals, workload, limits):
            raise Declined(ReasonKind.FACT_OF_OPERATOR, message=remark.message)
        if any(origin_of(legacy.limit.node.span).is_rendered for legacy in limits):
            return FoundParts(parts_of_rendered_pod(files, view, workload, limits, self._probe.routes_for), [])
        if workload.release:
            return FoundParts(parts_of_app_template(files, workload, workload.release), [])
        return parts_in_objects(workload, limits, self._bases_of(view, workload), self._drivers)

    def _bases_of(self, view: BundleView, workload: Workload) -> list[Manifest]:
        item = self._operator_objects.get(workload.manifest)
        if item is None:
            return []
        return list(dict.fromkeys(found.base for found in self._base_finder.bases_of(item, view.bundle) if found.base))

    def _located(self, parts: list[Part]) -> list[Part]:
        return [located for part in parts if (located := locate(part, self._batch, self._drivers))]

    def _places_of(self, build: WorkloadBuild) -> Iterator[SpanId]:
        limits = list(build.limits)
        for part in (*build.parts, *build.hidden_parts):
            limits += legacy_limits(self._drivers, part.containers)
            for patch in part.later_patches:
                with suppress(Declined):  # The conversion gives the reason.
                    in_patch = limits_in_patch(patch, self._batch, self._drivers)
                    yield from (each.amount.span.identity for each in in_patch if each.amount.present)
        for legacy in limits:
            place = as_written(legacy.limit.node.span).identity
            yield place._replace(path=self._project.files.links.get(place.path, place.path))

    def _other_ties(self, build: WorkloadBuild) -> Iterator[Hashable]:
        for part in build.parts:
            yield part.identity
            for patch in part.later_patches:
                with suppress(Declined):
                    if limits_in_patch(patch, self._batch, self._drivers):
                        yield patch.text.identity
        if build.obstacle and not build.workload.release:
            yield build.workload.manifest.node.span.identity, build.workload.manifest.name, build.workload.part


def _connected(ties: dict[WorkloadBuild, set[Hashable]]) -> Iterator[list[WorkloadBuild]]:
    """The groups of builds that share a tie, directly or through others."""
    builds_by_tie: dict[Hashable, list[WorkloadBuild]] = {}
    for build, own_ties in ties.items():
        for tie in own_ties:
            builds_by_tie.setdefault(tie, []).append(build)
    positions = {build: position for position, build in enumerate(ties)}
    seen: set[WorkloadBuild] = set()
    for first in ties:
        if first in seen:
            continue
        seen.add(first)
        group = [first]
        for build in group:
            for tie in ties[build]:
                others = [other for other in builds_by_tie.pop(tie, ()) if other not in seen]
                seen.update(others)
                group += others
        yield sorted(group, key=positions.__getitem__)
