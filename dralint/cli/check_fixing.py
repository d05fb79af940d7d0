"""Runs the fixes of `dralint check` in each project of a run."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from dralint.engine.findings import Report
    from dralint.engine.projects.project import Project
    from dralint.engine.run import LintJob
    from dralint.fixes.fixer import FixResult
    from dralint.fixes.workspace import Changes


class Fixing(NamedTuple):
    """The options that say which fixes are made."""

    unsafe: bool
    staged_only: bool

    def preview(self, jobs: list[LintJob]) -> FixResult:
        """The changes, with the report on the files as they are. Nothing is written."""
        return self._fix_in_memory(jobs, is_preview=True)

    def apply(self, jobs: list[LintJob]) -> Report:
        """Write the fixed files, and report on them."""
        from dralint.fixes import workspace

        result = self._fix_in_memory(jobs, is_preview=False)
        workspace.save(result.changes)
        return result.report

    def _fix_in_memory(self, jobs: list[LintJob], *, is_preview: bool) -> FixResult:
        from dralint.engine import run
        from dralint.fixes import fixer

        reports = []
        changes: Changes = {}
        for linter, scope in jobs:
            editable_files = self._editable_files(linter.project)
            result = fixer.fix(linter, scope, unsafe=self.unsafe, only=editable_files, is_preview=is_preview)
            reports.append(result.report)
            changes.update(result.changes)
        return fixer.FixResult(run.combine(jobs, reports), changes)

    def _editable_files(self, project: Project) -> set[str] | None:
        """None if any file may be fixed."""
        from dralint.source import git

        named_files = project.options.files_to_fix
        if not self.staged_only:
            return named_files
        staged_files = git.staged(project.root)
        if named_files is None:
            return staged_files
        return staged_files & named_files
