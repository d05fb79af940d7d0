"""One run of the checks over the paths that were named, which may lie in several projects."""

import os
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from dralint.config.reading import STDIN, read_bytes
from dralint.engine.findings import Report
from dralint.engine.linter import Linter
from dralint.engine.options import Options
from dralint.engine.projects.clusters import check_cluster_name
from dralint.engine.projects.paths import STDIN_PATH, absolute_path, find_project_root, readable_paths
from dralint.engine.projects.project import Project
from dralint.engine.scope import Scope
from dralint.errors import DralintError
from dralint.source.listing import is_within
from dralint.words import quote, suggest


class LintJob(NamedTuple):
    """One project's share of a run."""

    linter: Linter
    scope: Scope


class _ProjectPaths(NamedTuple):
    """A project, and the named paths that lie in it."""

    project: Project
    paths: list[str]


def prepare(
    paths: Sequence[str], options: Options, stdin_filename: str | None = None, *, with_outer_policies: bool = False
) -> list[LintJob]:
    """`-` is standard input, which stands in for the file `stdin_filename` if one is given.

    `with_outer_policies` adds a job for each project whose binding policies reach a path from outside.
    """
    on_disk = [path for path in paths if path != STDIN]
    named = readable_paths([*on_disk, *(chart.folder for chart in options.charts)], options.tree)
    if STDIN not in paths:
        groups = _group_by_project(named, options)
    elif STDIN in options.inventory:
        raise DralintError("standard input cannot be both a manifest and the inventory")
    else:
        groups = _group_with_stdin(named, options, stdin_filename)
    check_cluster_name(options.cluster, [project.config for project, _ in groups])
    jobs = [LintJob(Linter(project), Scope(project_paths, options.tree)) for project, project_paths in groups]
    _check_rule_names(options, jobs)
    return jobs + _outer_jobs(jobs, options) if with_outer_policies else jobs


def _check_rule_names(options: Options, jobs: Sequence[LintJob]) -> None:
    """A policy needs to exist in only one of the projects."""
    known = {name for job in jobs for name in job.linter.rules.by_name}
    for name in (*options.select, *options.ignore):
        if name not in known:
            raise DralintError(f"there is no rule {quote(name)}; {suggest(name, known, 'dralint explain lists them')}")


def _outer_jobs(jobs: Sequence[LintJob], options: Options) -> list[LintJob]:
    """An outer project reads the paths by its own configuration, so nothing in a nested one can hide them."""
    scopes = {job.linter.project.root: job.scope for job in jobs}
    inner_by_root: dict[str, list[LintJob]] = {}
    for job in jobs:
        for config in job.linter.project.config.outer_with_binding_policies:
            if job.linter.project.root not in scopes.get(config.folder, ()):
                inner_by_root.setdefault(config.folder, []).append(job)

    outer_jobs = []
    for root, inner_jobs in inner_by_root.items():
        paths = [path for job in inner_jobs for path in job.scope.paths]
        project = Project(root, [path for path in paths if path != STDIN_PATH], options)
        for job in inner_jobs:
            project.take_piped_input_of(job.linter.project)
        outer_jobs.append(LintJob(Linter(project), Scope(paths, options.tree, is_for_binding_policies=True)))
    return outer_jobs


def _group_with_stdin(paths: list[str], options: Options, stdin_filename: str | None) -> list[_ProjectPaths]:
    data = read_bytes(STDIN, "manifest on")
    if not stdin_filename:
        groups = _group_by_project(paths, options)
        first = groups[0]
        first.project.stdin = data
        first.paths.append(STDIN_PATH)
        return groups

    replaced_file = absolute_path(stdin_filename, options.tree)
    groups = _group_by_project([*paths, replaced_file], options)
    for project, project_paths in groups:
        if replaced_file in project_paths:
            project.replace_with_stdin(replaced_file, data)
    return groups


def _group_by_project(paths: Sequence[str], options: Options) -> list[_ProjectPaths]:
    """The projects that the paths lie in or hold. With no path, the project around the working folder."""
    if not paths:
        return [_ProjectPaths(Project(find_project_root(os.getcwd(), options.tree), [], options), [])]

    paths_by_root: dict[str | None, list[str]] = {}
    for path in paths:
        paths_by_root.setdefault(find_project_root(path, options.tree), []).append(path)
    groups = []
    while paths_by_root:
        # An outer project sorts before those inside it, and may add them.
        root = min(paths_by_root, key=lambda root: root or "")
        project_paths = paths_by_root.pop(root)
        project = Project(root, project_paths, options)
        groups.append(_ProjectPaths(project, project_paths))
        for nested_root in project.nested_projects:
            if any(is_within(nested_root, path) for path in project_paths):
                paths_by_root[nested_root] = [nested_root]
    return groups


def lint(jobs: Sequence[LintJob]) -> Report:
    return combine(jobs, [linter.run(scope) for linter, scope in jobs])


def combine(jobs: Sequence[LintJob], reports: Sequence[Report]) -> Report:
    """One report of all jobs, without what the configurations' baselines record.

    A baseline holds for its own project and for those inside it, so a nested one cannot hide an outer policy.
    """
    covered_by_path: dict[str, list[int]] = {}
    for index, job in enumerate(jobs):
        for path in job.linter.project.configs_by_baseline:
            covered_by_path.setdefault(path, []).append(index)
    for path, covered in covered_by_path.items():
        covered_jobs = [jobs[index] for index in covered]
        baseline = covered_jobs[0].linter.project.baseline_at(path)
        baseline.remove_known([reports[index] for index in covered], partial(could_have_reported, covered_jobs))
    total = Report()
    for report in reports:
        total.add(report)
    return total


def could_have_reported(jobs: Sequence[LintJob], path: str, rule_name: str) -> bool:
    """Whether the run would have seen a finding of this rule in this file. A rule that is gone has none."""
    rule_sets = [linter.rules for linter, scope in jobs if path in scope]
    with_the_rule = [(rules, rules.by_name[rule_name]) for rules in rule_sets if rule_name in rules.by_name]
    if not with_the_rule:
        return bool(rule_sets)
    return any(rules.is_reported(rule) and rules.could_fire(rule) for rules, rule in with_the_rule)
