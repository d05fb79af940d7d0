"""The editor's open files, the projects that they lie in, and their latest findings."""

import os
from collections.abc import Iterable

from dralint.config.settings import FILE_NAME
from dralint.engine import run
from dralint.engine.findings import Finding
from dralint.engine.linter import Linter
from dralint.engine.options import Options
from dralint.engine.paths import find_project_root
from dralint.engine.project import Project
from dralint.engine.run import LintJob
from dralint.engine.scope import Scope
from dralint.errors import DralintError
from dralint.source.listing import SUFFIXES, is_within
from dralint.source.text import Source


class Session:
    """The state of one editing session, without the protocol.

    It keeps a linter for each project, so that an edit redoes only the work that depends on the edited file.
    """

    def __init__(self, options: Options) -> None:
        self.workspace_folders: list[str] = []
        """The folders that are open in the editor. One of them is the project where nothing else marks one."""
        self.findings: dict[str, list[Finding]] = {}
        """The findings of each open file, by path."""
        self.failures: dict[str, str] = {}
        """Why an open file could not be checked, such as a mistake in the configuration."""
        self._options = options
        self._buffers: dict[str, bytes] = {}
        """The content of each open file, saved or not."""
        self._root_by_path: dict[str, str] = {}
        self._linter_by_root: dict[str, Linter] = {}

    def source(self, path: str) -> Source:
        """The text of an open file."""
        return Source.decode(path, self._buffers.get(path, b""))

    def linter(self, path: str) -> Linter | None:
        """The linter of a file's project, if that project is loaded."""
        return self._linter_by_root.get(self._root_of(path))

    def edit(self, path: str, text: str) -> None:
        """Open a file with this text, or replace the text of an open one."""
        data = text.encode(errors="replace")
        self._buffers[path] = data
        for root, linter in self._linter_by_root.items():
            if is_within(path, root):
                linter.project.files.replace(path, data)

    def close(self, path: str) -> None:
        self._buffers.pop(path, None)
        self.findings.pop(path, None)
        self.failures.pop(path, None)
        if not path.endswith(SUFFIXES):  # Such a file, like a chart's _helpers.tpl, has a buffer to drop too.
            for linter in self._linter_by_root.values():
                linter.project.files.reload(path)
        self.changed_on_disk([path])

    def changed_on_disk(self, paths: Iterable[str]) -> None:
        for path in paths:
            if self._holds_settings(path):
                # Any result may change, and so may the project that a file belongs to.
                self._root_by_path.clear()
                self._linter_by_root.clear()
            elif not path.endswith(SUFFIXES):
                # A folder or a .gitignore can add or remove any number of files.
                self.rescan_disk()
            elif path not in self._buffers:
                for linter in self._linter_by_root.values():
                    linter.project.files.reload(path)

    def rescan_disk(self) -> None:
        for root, linter in list(self._linter_by_root.items()):
            try:
                linter.project.files.refresh()
            except DralintError:  # git has failed. The next check loads the project again, and reports that.
                del self._linter_by_root[root]

    def lint(self) -> None:
        """Check every open file, since an edit to one may fix or break another."""
        paths_by_root: dict[str, list[str]] = {}
        for path in self._buffers:
            paths_by_root.setdefault(self._root_of(path), []).append(path)
        self.failures.clear()
        for root, paths in paths_by_root.items():
            self._lint_project(root, paths)

    def _lint_project(self, root: str, paths: list[str]) -> None:
        try:
            findings = run.lint(self._jobs(root, paths)).findings
        except DralintError as error:
            findings = []
            for path in paths:
                self.failures[path] = str(error)
        for path in paths:
            self.findings[path] = [finding for finding in findings if finding.problem.span.source.path == path]

    def _jobs(self, root: str, paths: list[str]) -> list[LintJob]:
        linter = self._load_linter(root)
        jobs = [LintJob(linter, Scope(paths))]
        for config in linter.project.config.outer_with_binding_policies:
            jobs.append(LintJob(self._load_linter(config.folder), Scope(paths, is_for_binding_policies=True)))
        return jobs

    def _load_linter(self, root: str) -> Linter:
        if root not in self._linter_by_root:
            project = Project(find_project_root(root), [root], self._options)
            for path, data in self._buffers.items():
                if is_within(path, root):
                    project.files.replace(path, data)
            self._linter_by_root[root] = Linter(project)
        return self._linter_by_root[root]

    def _root_of(self, path: str) -> str:
        if path not in self._root_by_path:
            self._root_by_path[path] = find_project_root(path) or self._enclosing_folder(path)
        return self._root_by_path[path]

    def _enclosing_folder(self, path: str) -> str:
        """The innermost workspace folder that holds the file, or else the file's own folder."""
        folders = [folder for folder in self.workspace_folders if is_within(path, folder)]
        return max(folders, key=len, default=os.path.dirname(path))

    def _holds_settings(self, path: str) -> bool:
        if os.path.basename(path) == FILE_NAME:
            return True
        projects = [linter.project for linter in self._linter_by_root.values()]
        outer_files = [file for project in projects for config in project.config.outer for file in config.files]
        return path in outer_files or any(path in project.settings_files for project in projects)
