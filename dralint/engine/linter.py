"""Runs the rules over a project, and makes one finding of each mistake."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from dralint.bundles.bundle import Bundle
from dralint.bundles.loose_files import is_values_file
from dralint.catalog import Severity, Trait
from dralint.engine.checking import run_checks
from dralint.engine.findings import Finding, Report, Subject, place_of, sort_findings
from dralint.engine.hiding.suppressions import UNUSED_SUPPRESSION, Suppressor
from dralint.engine.merging import MergedProblem, ProblemMerger, moved_to, origin_of_problem
from dralint.engine.off_topic import mentions_dra
from dralint.engine.outside_text import finding_to_show, skip_to_show
from dralint.engine.projects.paths import STDIN_PATH
from dralint.engine.projects.project import Project
from dralint.engine.rule_set import RuleSet
from dralint.engine.scope import Scope
from dralint.engine.tentative import certain_problems, without_repeats
from dralint.engine.unchecked.cluster_notices import notices_about, releases_of
from dralint.engine.unchecked.skip_list import SkipList
from dralint.model.clusters.cluster import Cluster
from dralint.model.project import ProjectModel
from dralint.model.view import BundleView
from dralint.problems import Problem, Related
from dralint.skips import Skip
from dralint.source.nodes import YamlNode
from dralint.source.origin import as_written
from dralint.source.prefilter import FileFlags
from dralint.source.text import SpanId


class Linter:
    """Checks one project. It can be run again after files change, and then redoes only what they affect."""

    def __init__(self, project: Project) -> None:
        self.project = project
        self.rules = RuleSet(project)
        self.model: ProjectModel | None = None
        """The model of the last run."""

    def run(self, scope: Scope) -> Report:
        model = self.project.model()
        self.model = model
        self.project.options.progress("checking")
        return _LintPass(self.project, self.rules, model, scope).report()


class _LintPass:
    """One run over one model."""

    def __init__(self, project: Project, rules: RuleSet, model: ProjectModel, scope: Scope) -> None:
        self._project = project
        self._rules = rules
        self._model = model
        self._scope = scope
        self._suppressor = Suppressor(project.files, require_reason=project.config.require_reason)
        self._merger = ProblemMerger()
        self._suppressed: set[tuple[str, SpanId]] = set()
        """The rule and the place of each mistake that was suppressed."""
        self._lines_with_problems: set[tuple[str, str, int]] = set()
        """The rule, the path and the line of each problem in rendered text."""

    def report(self) -> Report:
        report = self._full_report()
        if not self._scope.is_for_binding_policies:
            return report
        # The nested project counts the files and the objects.
        return Report(findings=report.findings, skips=report.skips, fails_on_skip=report.fails_on_skip)

    def _full_report(self) -> Report:
        views = self._scope.views_in(self._model)
        tentative_views = self._scope.tentative_views_in(self._model)
        skip_list = SkipList(self._project, self._model, self._scope, [*views, *tentative_views])
        for view, results in self._check(views):
            for result in results:
                if isinstance(result, Problem):
                    self._add_problem(result, view.bundle)
                elif self._is_in_chosen_cluster(view.bundle):
                    skip_list.add(skip_to_show(result, view.bundle, self._project.boundary), view)
        for view, results in self._check(tentative_views):
            self._add_tentative(results, view.bundle)

        # These belong to no bundle. A suppression is known to be unused only after all checks have run.
        own_problems = [*self._rules.policy_errors, *self._unused_suppressions()]
        merged_problems = [*self._merger.merged(), *map(MergedProblem.outside_bundles, own_problems)]
        skips = skip_list.finish()
        chosen_views = [view for view in (*views, *tentative_views) if self._is_in_chosen_cluster(view.bundle)]
        objects_by_cluster: Counter[Cluster] = Counter()
        for view in chosen_views:
            objects_by_cluster[view.cluster] += self._count_objects(view)
        objects = objects_by_cluster.total()
        judged_clusters = [cluster for cluster in self._project.clusters.values() if objects_by_cluster[cluster]]
        return Report(
            findings=sort_findings(map(self._finding, merged_problems)),
            skips=skips,
            fails_on_skip=bool(skips) and self._project.fails_on_skip,
            releases=releases_of(self._project, judged_clusters),
            notices=notices_about(self._project, judged_clusters, self._scope),
            files=self._count_files() + self._count_other_files(tentative_views),
            objects=objects,
            has_device_words=bool(objects) or self._has_legacy_names(),
            suppressed=len(self._suppressed),
        )

    def _check(self, views: Sequence[BundleView]) -> Iterator[tuple[BundleView, list[Problem | Skip]]]:
        """Each view, with all that its build and its checks report."""
        only_binding = self._scope.is_for_binding_policies  # The nested project runs the other rules.
        for view, results in run_checks(self._rules, views, only_binding=only_binding).items():
            yield view, [*self._build_problems(view.bundle), *view.bundle.skips, *results]

    def _add_tentative(self, results: list[Problem | Skip], bundle: Bundle) -> None:
        """Its unknown values are not listed one by one. A mistake that another bundle shows is reported there."""
        problems = [result for result in results if isinstance(result, Problem)]
        for problem in certain_problems(problems):
            if (problem.rule.name, problem.span.source.path, problem.span.line) not in self._lines_with_problems:
                self._add_problem(problem, bundle)

    def _build_problems(self, bundle: Bundle) -> Sequence[Problem]:
        if not bundle.problems or mentions_dra(self._project, bundle):
            return bundle.problems
        return [_off_topic(problem) for problem in bundle.problems]

    def _add_problem(self, problem: Problem, bundle: Bundle) -> None:
        origin = origin_of_problem(problem)
        problem = moved_to(origin, problem)
        if origin.is_rendered:
            for span in (origin.span, *(placement.span for placement in origin.placements)):
                self._lines_with_problems.add((problem.rule.name, span.source.path, span.line))
        if Trait.ALWAYS_REPORTED in problem.rule.traits:
            self._merger.add(problem, origin, bundle)
            return
        unsuppressed = self._suppressor.filter(problem)
        if not self._is_reported(problem, bundle):
            return
        if unsuppressed:
            self._merger.add(unsuppressed, origin, bundle)
        else:
            self._suppressed.add((problem.rule.name, problem.span.identity))

    def _is_reported(self, problem: Problem, bundle: Bundle) -> bool:
        path = problem.span.source.path
        is_binding = not problem.rule.suppressible
        if self._scope.is_for_binding_policies and not is_binding:
            return False
        if any(self._project.is_excluded(place, is_binding=is_binding) for place in (path, bundle.path)):
            return False
        if not self._is_in_chosen_cluster(bundle):
            return False
        return self._rules.is_reported(problem.rule) and self._is_in_scope(problem, bundle)

    def _is_in_scope(self, problem: Problem, bundle: Bundle) -> bool:
        if self._scope.covers(problem.span.source.path, bundle, problem.manifest):
            return True
        # A release that fails has no object through which its values files could be reached.
        return Trait.FAILS_BEFORE_APPLY in problem.rule.traits and self._scope.contains_any(bundle.values_files)

    def _is_in_chosen_cluster(self, bundle: Bundle) -> bool:
        """Like `--select`, `--cluster` only filters, so a suppression for another cluster still counts as used."""
        return self._project.options.covers_cluster(bundle.cluster_name)

    def _unused_suppressions(self) -> Iterator[Problem]:
        """Only in files that were checked in full, where silence shows that there is nothing to suppress."""
        files = self._project.files
        paths = [path for path, flags in files.flagged().items() if flags & FileFlags.SUPPRESSION]
        for path in paths:
            if not self._rules.is_reported(UNUSED_SUPPRESSION) or not self._was_fully_checked(path):
                continue
            document = files.document(path)
            if document and not document.error:
                yield from self._suppressor.malformed(document, self._rules)
                if not self._model.unseen.may_hide_findings(path):
                    yield from self._suppressor.unused(document, self._rules)

    def _was_fully_checked(self, path: str) -> bool:
        if path not in self._scope or self._project.is_excluded(path):
            return False
        bundles = self._model.bundles_built_from(path)
        if bundles:
            return not any(bundle.doubt or _has_unknown_values_beside(bundle, path) for bundle in bundles)
        return not self._project.files.flags(path) & FileFlags.DEVICES

    def _finding(self, merged: MergedProblem) -> Finding:
        problem = merged.problem
        if not self._may_offer_fix(merged):
            problem = replace(problem, fix=None)
        parts = self._model.operator_parts
        if parts and problem.manifest and parts.is_in_a_base(problem.span):
            user = Related(as_written(problem.manifest.name_node.span), "this object is merged with it")
            problem = replace(problem, related=(*problem.related, user))
        place = place_of(problem.span)
        finding = Finding(
            rule=problem.rule.name,
            severity=str(self._rules.severity_of(problem)),
            effect=str(problem.own_effect),
            message=problem.message + merged.where_it_shows(),
            help=problem.help,
            path=place.path,
            line=place.line,
            column=place.column,
            end_line=place.end_line,
            end_column=place.end_column,
            object=Subject.of(problem.manifest),
            related=tuple(place_of(related.span, related.message) for related in problem.related),
            overlays=merged.overlays,
            clusters=merged.clusters,
            problem=problem,
            placements=merged.origin.placements,
            sizes=tuple(merged.sizes.values()),
            is_in_values_file=is_values_file(self._project.files, problem.span.source.path),
        )
        return finding_to_show(finding, merged.bundles, self._project.boundary)

    def _may_offer_fix(self, merged: MergedProblem) -> bool:
        """False also if it is plain that `--fix` would decline."""
        fix = merged.problem.fix
        if fix is None or not merged.is_fix_wanted_everywhere(self._model):
            return False
        parts = self._model.operator_parts
        if parts and any(parts.is_written_elsewhere(merged.problem.manifest, edit.node) for edit in fix.edits):
            return False
        return not any(self._cannot_be_edited(edit.node) for edit in fix.edits)

    def _cannot_be_edited(self, node: YamlNode) -> bool:
        """An alias shares the node, or a variable supplies its value."""
        files = self._project.files
        document = files.document(node.source.path) if files.memo.has(node.source.path) else None
        if document and any(start <= node.start and node.end <= end for start, end in document.aliased_ranges):
            return True
        return bool(node.written) and "${" in node.span.text and "${" not in node.written

    def _count_files(self) -> int:
        paths = self._project.files.paths()
        if not self._scope.has_folders:
            # The editor and the hook name single files, and must not pay for a look at every path.
            paths = dict.fromkeys(path for path in self._scope.paths if path in paths or path == STDIN_PATH)
        elif self._project.root not in self._scope:
            paths = dict.fromkeys(path for path in paths if path in self._scope)
        if not self._project.nested_projects:
            return len(paths)
        nested = Scope(self._project.nested_projects, self._project.files.tree)
        return sum(path not in nested for path in paths)

    def _count_other_files(self, tentative_views: Sequence[BundleView]) -> int:
        """The templates that were read although their names are not those of manifests."""
        listed = self._project.files.paths()
        paths = {path for view in tentative_views for path in view.bundle.documents}
        return sum(path in self._scope and path not in listed for path in paths)

    def _has_legacy_names(self) -> bool:
        if not self._scope.has_folders:
            return any(FileFlags.LEGACY in self._project.files.flags(path) for path in self._scope.paths)
        flagged = self._project.files.flagged()
        return self._scope.contains_any(path for path, flags in flagged.items() if FileFlags.LEGACY in flags)

    def _count_objects(self, view: BundleView) -> int:
        """The claims and classes, what names a class, and the workloads that ask for a device."""
        if self._project.is_excluded(view.bundle.path):
            return 0
        contents = view.contents
        manifests = {claim.manifest for claim in contents.claims}
        manifests.update(device_class.manifest for device_class in contents.classes)
        manifests.update(mention.manifest for mention in contents.class_mentions)
        for workload in contents.workloads:
            if workload.claim_refs or workload.uses or workload.limits:
                manifests.add(workload.manifest)
        counted = without_repeats(manifests) if view.bundle.is_tentative else manifests
        if view.bundle.path in self._scope:
            return len(counted)
        return sum(self._scope.covers(manifest.node.source.path, view.bundle, manifest) for manifest in counted)


def _has_unknown_values_beside(bundle: Bundle, path: str) -> bool:
    """Whether a file supplies values to a release that has a layer which could not be read."""
    return any(not values.is_complete and path in values.paths for values in bundle.values)


def _off_topic(problem: Problem) -> Problem:
    if Trait.NOTE_WITHOUT_DRA in problem.rule.traits and problem.severity is not Severity.ERROR:
        return replace(problem, severity=Severity.NOTE)
    return problem
