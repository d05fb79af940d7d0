"""The editor's open files, the projects that they lie in, and their latest findings."""

import os
from collections.abc import Iterable
from typing import NamedTuple

from dralint.analysis.selector_attributes import find_fault
from dralint.cel.selector import compile_selector
from dralint.config.settings import FILE_NAME
from dralint.editor.failed_releases import failed_releases_by_values_file
from dralint.editor.open_project import OpenProject
from dralint.editor.settings.mistakes import SettingsCheck, check_settings
from dralint.engine import run
from dralint.engine.findings import Finding
from dralint.engine.linter import Linter
from dralint.engine.options import Options
from dralint.engine.projects.paths import absolute_path, find_project_root
from dralint.engine.run import LintJob
from dralint.engine.scope import Scope
from dralint.errors import DralintError
from dralint.model.project import ProjectModel
from dralint.source.error_in_file import ErrorInFile
from dralint.source.listing import is_within
from dralint.source.parsing.quick.lines import parse_line
from dralint.source.text import Source

CHECKS_BETWEEN_CLEANUPS = 50
MOST_IDLE_PROJECTS = 3
"""So many projects stay loaded without an open file, since the user often closes one file and opens another."""


class Failure(NamedTuple):
    """Why an open file could not be checked, such as a mistake in the configuration."""

    message: str
    path: str | None = None
    """The file that has the mistake, if that is known."""


class Session:
    """The state of one editing session, without the protocol. Changes are only noted, and take effect in `lint`."""

    def __init__(self, options: Options) -> None:
        self.workspace_folders: list[str] = []
        """The folders that are open in the editor. One of them is the project where nothing else marks one."""
        self.findings: dict[str, list[Finding]] = {}
        """The findings of each open file, by path."""
        self.failed_releases: dict[str, list[Finding]] = {}
        """For each open values file, the findings elsewhere which say that helm refuses a release that uses it."""
        self.failures: dict[str, Failure] = {}
        """The open files that could not be checked, by path."""
        self.settings: dict[str, SettingsCheck] = {}
        """For each open configuration, policy file or driver profile, what its unsaved text was found to hold."""
        self._options = options
        self._buffers: dict[str, bytes] = {}
        """The content of each open file, saved or not."""
        self._root_by_path: dict[str, str] = {}
        self._projects: dict[str, OpenProject] = {}
        """By root, with the one that was used last at the end."""
        self._projects_in_use: set[OpenProject] = set()
        self._changed_paths: set[str] = set()
        self._must_rescan = False
        self._checks = 0

    def source(self, path: str) -> Source:
        """The text of an open file."""
        return Source.decode(path, self._buffers.get(path, b""))

    def linter(self, path: str) -> Linter | None:
        """The linter of an open file's project, if that project is loaded."""
        project = self._project_of(path)
        return project.linter if project else None

    def model(self, path: str) -> ProjectModel | None:
        """The model of an open file's project, unless the last check has failed."""
        linter = self.linter(path)
        return linter.model if linter and path not in self.failures else None

    def is_rendered_by_helm(self, path: str) -> bool:
        """Whether an open file was a part of a chart or of a release in the last check."""
        model = self.model(path)
        return model is not None and any(view.bundle.renders for view in Scope([path]).views_in(model))

    def edit(self, path: str, text: str) -> None:
        """Open a file with this text, or replace the text of an open one."""
        self._buffers[path] = text.encode(errors="replace")

    def close(self, path: str) -> None:
        self._buffers.pop(path, None)

    def changed_on_disk(self, paths: Iterable[str]) -> None:
        self._changed_paths.update(paths)

    def rescan_disk(self) -> None:
        """For when anything on disk may have changed."""
        self._must_rescan = True

    @property
    def is_complete(self) -> bool:
        """False if the last check has left out some releases, so that findings may be missing."""
        return not any(project.has_postponed_releases for project in self._projects_in_use)

    def lint(self, most_helm_runs: int | None = None, *, resume: bool = True) -> None:
        """Check every open file, since an edit to one may fix or break another.

        The releases over `most_helm_runs` are left out, until a check with `resume` takes them up.
        """
        self._checks += 1
        if self._checks % CHECKS_BETWEEN_CLEANUPS == 0:
            self._clean_up()
        self._follow_changes()
        for project in self._projects.values():
            project.limit_helm(most_helm_runs, resume=resume)
        self._root_by_path = {path: self._find_root(path) for path in self._buffers}
        paths_by_root: dict[str, list[str]] = {}
        for path, root in self._root_by_path.items():
            paths_by_root.setdefault(root, []).append(path)

        self.findings = {path: [] for path in self._buffers}
        self.failed_releases = {}
        self.failures = {}
        self._projects_in_use = set()
        for root, paths in paths_by_root.items():
            self._lint_project(root, paths)
        self._check_settings_files()
        idle_roots = [root for root, project in self._projects.items() if project not in self._projects_in_use]
        for root in idle_roots[:-MOST_IDLE_PROJECTS]:
            del self._projects[root]

    def with_safe_fixes(self, path: str) -> str | None:
        """The text that `--fix` would give an open file. None if it would change nothing."""
        if not self.is_complete:
            self.lint()
        project = self._project_of(path)
        if project is None or path in self.failures or path in self.settings:
            return None
        data = project.with_safe_fixes(path)
        return None if data is None else Source.decode(path, data).text

    def _project_of(self, path: str) -> OpenProject | None:
        return self._projects.get(self._root_by_path.get(path, ""))

    def _clean_up(self) -> None:
        """Each text that a line or a selector had while it was typed is cached, the latter with its results."""
        compile_selector.cache_clear()
        find_fault.cache_clear()
        parse_line.cache_clear()
        self._projects = {root: project for root, project in self._projects.items() if not project.is_overgrown}
        for project in self._projects.values():
            project.forget_selector_results()

    def _follow_changes(self) -> None:
        may_have_changed = self._must_rescan or bool(self._changed_paths)
        for root, project in list(self._projects.items()):
            if may_have_changed and project.has_old_settings():
                del self._projects[root]
                continue
            try:
                project.use_buffers(self._buffers)
                if self._must_rescan:
                    project.find_changes()
                else:
                    project.follow_changes(self._changed_paths)
            except DralintError:  # git has failed. The next check loads the project again, and reports that.
                del self._projects[root]
        self._changed_paths = set()
        self._must_rescan = False

    def _lint_project(self, root: str, paths: list[str]) -> None:
        try:
            findings = self._findings_for(root, paths)
        except DralintError as error:
            faulty_path = error.path if isinstance(error, ErrorInFile) else None
            self.failures |= dict.fromkeys(paths, Failure(str(error), faulty_path))
            return
        except Exception as error:
            if os.environ.get("DRALINT_DEBUG"):
                raise
            self._projects.pop(root, None)
            self.failures |= dict.fromkeys(paths, Failure(f"internal error, {type(error).__name__}: {error}"))
            return
        for path in paths:
            self.findings[path] = [finding for finding in findings if finding.problem.span.source.path == path]
        if model := self._projects[root].linter.model:
            self.failed_releases |= failed_releases_by_values_file(model, findings, paths)

    def _findings_for(self, root: str, paths: list[str]) -> list[Finding]:
        own = self._load(root)
        outer = [self._load(config.folder) for config in own.linter.project.config.outer_with_binding_policies]
        jobs = [LintJob(own.linter, Scope(paths))]
        jobs += [LintJob(project.linter, Scope(paths, is_for_binding_policies=True)) for project in outer]
        try:
            return run.lint(jobs).findings
        finally:
            for project in (own, *outer):
                project.finish_check()

    def _load(self, root: str) -> OpenProject:
        project = self._projects.pop(root, None) or OpenProject(root, self._options)
        project.use_buffers(self._buffers)
        self._projects[root] = project
        self._projects_in_use.add(project)
        return project

    def _find_root(self, path: str) -> str:
        """Without git or a configuration, the innermost workspace folder that holds the file, or else its own."""
        folders = [folder for folder in self.workspace_folders if is_within(path, folder)]
        return find_project_root(path) or max(folders, key=len, default=os.path.dirname(path))

    def _check_settings_files(self) -> None:
        """A project runs on its saved settings, so its own findings in them may be at lines that have moved."""
        self.settings = {}
        for path in self._buffers:
            if check := check_settings(path, self._configuration_for(path), self._buffers):
                self.settings[path] = check
                self.findings[path] = []
                failure = self.failures.get(path)
                if failure and (check.mistakes or failure.path == path):
                    del self.failures[path]

    def _configuration_for(self, path: str) -> str:
        if os.path.basename(path) == FILE_NAME:
            return path
        if self._options.config:
            return absolute_path(self._options.config)
        return os.path.join(self._root_by_path[path], FILE_NAME)
