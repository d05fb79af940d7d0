"""Converts each workload, builds and lints the result, and keeps the conversions that break nothing."""

from typing import NamedTuple

from dralint.engine.linter import Linter
from dralint.engine.outside_text import has_outside_input
from dralint.engine.scope import Scope
from dralint.fixes.blame import BlameSearch
from dralint.fixes.damage import Site, sites_around
from dralint.fixes.migration.conversion.converter import Converter
from dralint.fixes.migration.discovery.candidates import Candidate, CandidateFinder
from dralint.fixes.migration.discovery.parts import WorkloadBuild
from dralint.fixes.migration.follow_up.decisions import changes_in_tolerations, decisions_for, templates_not_printed
from dralint.fixes.migration.follow_up.quota_search import OuterQuotas
from dralint.fixes.migration.follow_up.quotas import QuotaUpdater
from dralint.fixes.migration.follow_up.remaining_uses import remaining_uses
from dralint.fixes.migration.follow_up.unconverted import declined_workloads, limits_outside_workloads
from dralint.fixes.migration.notices import Notice
from dralint.fixes.migration.outcome import Converted, OutcomeCheck
from dralint.fixes.migration.pod_index import PodIndex
from dralint.fixes.reasons import Declined, Reason
from dralint.fixes.workspace import Batch, Changes, Workspace
from dralint.model.claims import ClaimKind


class Migration(NamedTuple):
    """What `migrate` would do to one project."""

    changes: Changes
    """The files of the pods come last, so that a run which is stopped can be repeated."""
    converted: int
    """The number of workloads."""
    left: list[Notice]
    decisions: list[Notice]


def migrate(linter: Linter, scope: Scope, share: bool, outer_quotas: OuterQuotas | None = None) -> Migration:
    """Work out the converted files, and write nothing. With `share`, a workload gets claims instead of templates."""
    return _Migrator(linter, scope, ClaimKind.CLAIM if share else ClaimKind.TEMPLATE).run(outer_quotas or OuterQuotas())


class _Migrator:
    """One run of `migrate`. Every conversion is worked out from the project as it was at the start."""

    def __init__(self, linter: Linter, scope: Scope, kind: ClaimKind) -> None:
        self._project = linter.project
        self._scope = scope
        self._kind = kind
        self._check = OutcomeCheck(linter, scope)
        self._model = self._check.model
        self._workspace = Workspace(self._project.files)
        self._batch = Batch(self._project.files, edits_shared_text=True)
        self._reasons: dict[Candidate, Reason] = {}

    def run(self, outer_quotas: OuterQuotas) -> Migration:
        project = self._project
        candidates = CandidateFinder(project, self._model, self._check.pods_before, self._scope, self._batch).find()
        in_workloads = {place for candidate in candidates for place in candidate.places}
        outside_workloads = limits_outside_workloads(project, self._model, self._scope, in_workloads)
        converted = self._convert_harmless(candidates)
        builds = [build for candidate in converted for build in candidate.builds]
        decisions = self._decisions_about(builds)

        self._workspace.take_back()
        quotas = QuotaUpdater(project, self._model, self._batch, outer_quotas)
        quotas.update_for(builds)
        quotas.update_without_pods(self._scope)
        self._workspace.put(self._batch)
        changes = self._workspace.changes()
        pod_files = {part.written.source.path for build in builds for part in build.parts}

        left = []
        for candidate in candidates:
            if candidate in self._reasons:
                left += declined_workloads(candidate, self._reasons[candidate], project)
        return Migration(
            changes={path: changes[path] for path in sorted(changes, key=lambda path: path in pod_files)},
            converted=sum(candidate.size for candidate in converted),
            left=list(dict.fromkeys(left + outside_workloads)),
            decisions=_in_order(
                [*decisions, *quotas.notices, *remaining_uses(self._model, self._without_outside_input(builds))]
            ),
        )

    def _convert_harmless(self, candidates: list[Candidate]) -> list[Candidate]:
        """Leave in the workspace the conversions that do no damage, and return their candidates."""
        converted = self._convert_only(candidates)
        if not converted:
            return []
        sites = {candidate: _sites_of(candidate) for candidate in converted}
        harmful = BlameSearch(sites, self._convert_only, self._check).run()
        if not harmful:
            return converted
        self._reasons.update({candidate: damage.reason for candidate, damage in harmful.items()})
        return self._convert_only([candidate for candidate in converted if candidate not in harmful])

    def _convert_only(self, candidates: list[Candidate]) -> list[Candidate]:
        """Put these conversions into the workspace, in place of any others. Returns those that were not declined."""
        self._workspace.take_back()
        self._batch.clear()
        converter = Converter(self._project, self._scope, self._batch, self._model, self._kind)
        converted = []
        for candidate in candidates:
            try:
                converter.convert(candidate)
            except Declined as declined:
                self._reasons[candidate] = declined.reason
            else:
                self._reasons.pop(candidate, None)
                converted.append(candidate)
        converter.finish()
        self._workspace.put(self._batch)
        builds = [build for candidate in converted for build in candidate.builds]
        self._check.converted = Converted(builds, converter.new_names, converter.used_paths)
        return converted

    def _without_outside_input(self, builds: list[WorkloadBuild]) -> list[WorkloadBuild]:
        """A build with input from outside the repository is passed over, since a line about it could quote that."""
        return [build for build in builds if not has_outside_input(build.view.bundle, self._project.boundary)]

    def _decisions_about(self, builds: list[WorkloadBuild]) -> list[Notice]:
        if not builds:
            return []
        builds = self._without_outside_input(builds)
        decisions = [notice for build in builds for notice in decisions_for(build)]
        model_now = self._project.model()
        decisions += changes_in_tolerations(builds, self._check.pods_before, PodIndex(model_now))
        decisions += templates_not_printed(model_now, self._check.converted.new_paths)
        return decisions


def _in_order(notices: list[Notice]) -> list[Notice]:
    """One for each place and reason, in the order of the text."""
    unique: dict[object, Notice] = {}
    for notice in notices:
        unique.setdefault((notice.path, notice.position, notice.reason), notice)
    return sorted(unique.values(), key=lambda notice: (notice.path, notice.position or ()))


def _sites_of(candidate: Candidate) -> set[Site]:
    sites: set[Site] = set()
    for build in candidate.builds:
        sites |= sites_around(build.workload.spec, build.workload.manifest)
        for part in build.parts:
            sites |= sites_around(part.written, part.manifest)
    return sites
