"""`migrate`: converts each workload, lints the result, and keeps the conversions that break nothing."""

import os
from typing import NamedTuple

from dralint.catalog import Trait
from dralint.engine.linter import Linter
from dralint.engine.outside_text import has_outside_input
from dralint.engine.project import Project
from dralint.engine.scope import Scope
from dralint.fixes.blame import BlameSearch
from dralint.fixes.conversion import Converter
from dralint.fixes.damage import DamageCheck, Site, sites_around
from dralint.fixes.new_claims import legacy_limits
from dralint.fixes.reasons import Declined, Reason, ReasonKind, because
from dralint.fixes.unconverted import Unconverted, limits_outside_workloads, unconverted_at
from dralint.fixes.workspace import Batch, Changes, Workspace
from dralint.model.claims import ClaimKind
from dralint.model.containers import ExtendedResource
from dralint.model.project import ProjectModel
from dralint.model.view import BundleView
from dralint.model.workloads import Workload
from dralint.source.boundary import Boundary
from dralint.source.origin import as_written
from dralint.source.text import Span, SpanId
from dralint.words import shown_path


class Migration(NamedTuple):
    """What `migrate` would do to one project."""

    changes: Changes
    converted: int
    """The number of workloads."""
    left: list[Unconverted]


def migrate(linter: Linter, scope: Scope, share: bool) -> Migration:
    """Work out the converted files, and write nothing. With `share`, a workload gets claims instead of templates."""
    return _Migrator(linter, scope, ClaimKind.CLAIM if share else ClaimKind.TEMPLATE).run()


class _Build(NamedTuple):
    """A workload as one overlay builds it."""

    view: BundleView
    workload: Workload
    limits: list[ExtendedResource]
    """Only the legacy ones."""


class _Candidate:
    """A pod spec as it is written, which has a legacy limit in at least one of its builds."""

    def __init__(self, builds: list[_Build]) -> None:
        self.builds = builds

    def convert(self, converter: Converter, scope: Scope) -> None:
        first, *others = self.builds
        if any(_amounts(other) != _amounts(first) for other in others):
            raise Declined(ReasonKind.OVERLAYS_DISAGREE)
        path = first.workload.spec.source.path
        if path not in scope:
            raise Declined(ReasonKind.OUTSIDE_SCOPE, path=shown_path(path))
        converter.convert(first.view, first.workload)

    def unconverted(self, reason: Reason, boundary: Boundary) -> Unconverted:
        """It is listed at its first limit."""
        build = next(build for build in self.builds if build.limits)
        span = as_written(build.limits[0].node.entry_span)
        if has_outside_input(build.view.bundle, boundary):  # Its name and the reason could quote them.
            return unconverted_at(span, because(ReasonKind.BUILT_FROM_OUTSIDE))
        return unconverted_at(span, reason, workload=build.workload.title)

    def sites(self) -> set[Site]:
        return {site for build in self.builds for site in sites_around(build.workload.spec, build.workload.manifest)}

    def limit_ids(self) -> set[SpanId]:
        return {as_written(limit.node.span).identity for build in self.builds for limit in build.limits}


def _amounts(build: _Build) -> list[tuple[SpanId, int | None]]:
    return [(_real_identity(limit.node.span), limit.amount) for limit in build.limits]


def _real_identity(span: Span) -> SpanId:
    """Equal for the same text in a file and in a link to that file."""
    path = span.source.path
    return SpanId(os.path.realpath(path) if os.path.islink(path) else path, span.start, span.end)


def _find_candidates(project: Project, model: ProjectModel, scope: Scope) -> list[_Candidate]:
    builds_by_pod_spec: dict[SpanId, list[_Build]] = {}
    pods_of_bases = [pod for view in model.views for pod in view.contents.pods_of_bases]
    limits_of_bases = {limit.node for pod in pods_of_bases for _, limit in pod.limits}
    for view in model.views:
        for workload in (*view.contents.workloads, *view.contents.pods_of_bases):
            limits = [legacy.limit for legacy in legacy_limits(view, workload)]
            place = workload.spec
            is_merged = bool(view.contents.bases) and workload not in view.contents.pods_of_bases
            if is_merged and limits:
                if all(limit.node in limits_of_bases for limit in limits):
                    continue  # They are converted where they are written.
                if not workload.claim_refs_location:
                    place = limits[0].node  # The jobs of one runtime have their pod spec in the same place.
            pod_spec = _real_identity(place.span)
            builds_by_pod_spec.setdefault(pod_spec, []).append(_Build(view, workload, limits))

    def is_asked_for(build: _Build) -> bool:
        for limit in build.limits:
            path = limit.node.source.path
            if scope.covers(path, build.view.bundle, build.workload.manifest) and not project.is_excluded(path):
                return True
        return False

    return [_Candidate(builds) for builds in builds_by_pod_spec.values() if any(map(is_asked_for, builds))]


class _Migrator:
    """One run of `migrate`. Every conversion is worked out from the project as it was at the start."""

    def __init__(self, linter: Linter, scope: Scope, kind: ClaimKind) -> None:
        self._project = linter.project
        self._scope = scope
        self._kind = kind
        self._check = DamageCheck(linter, scope, Trait.BLOCKS_MIGRATION)
        self._model = self._check.model
        self._workspace = Workspace(self._project.files)
        self._batch = Batch(self._project.files)
        self._reasons: dict[_Candidate, Reason] = {}

    def run(self) -> Migration:
        candidates = _find_candidates(self._project, self._model, self._scope)
        converted = set(self._convert_harmless(candidates))

        left = []
        in_workloads: set[SpanId] = set()
        for candidate in candidates:
            in_workloads |= candidate.limit_ids()
            if candidate not in converted:
                left.append(candidate.unconverted(self._reasons[candidate], self._project.boundary))
        left += limits_outside_workloads(self._project, self._model, self._scope, in_workloads)
        return Migration(self._workspace.changes(), len(converted), left)

    def _convert_harmless(self, candidates: list[_Candidate]) -> list[_Candidate]:
        """Leave in the workspace the conversions that do no damage, and return their candidates."""
        converted = self._convert_only(candidates)
        if not converted:
            return []
        sites = {candidate: candidate.sites() for candidate in converted}
        harmful = BlameSearch(sites, self._convert_only, self._check).run()
        if not harmful:
            return converted
        self._reasons.update({candidate: damage.reason for candidate, damage in harmful.items()})
        return self._convert_only([candidate for candidate in converted if candidate not in harmful])

    def _convert_only(self, candidates: list[_Candidate]) -> list[_Candidate]:
        """Put these conversions into the workspace, in place of any others. Returns those that were not declined."""
        self._workspace.take_back()
        self._batch.clear()
        converter = Converter(self._batch, self._model, self._kind)
        converted = []
        for candidate in candidates:
            try:
                candidate.convert(converter, self._scope)
            except Declined as declined:
                self._reasons[candidate] = declined.reason
            else:
                converted.append(candidate)
        converter.finish()
        self._workspace.put(self._batch)
        return converted
