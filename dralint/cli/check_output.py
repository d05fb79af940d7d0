"""Sends the report of `dralint check` to standard output, standard error and the `--output` file."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from dralint.cli import terminal
from dralint.report import formats
from dralint.report.colour import Painter
from dralint.report.formats import OutputFormat

if TYPE_CHECKING:
    from dralint.engine.findings import Report
    from dralint.fixes.workspace import Changes


class Output(NamedTuple):
    """The options that say how and where the report is written."""

    format: OutputFormat | None
    file: str | None
    verbose: bool
    fail_on: str

    @property
    def stdout_format(self) -> OutputFormat:
        """With `--output`, the chosen format goes to the file, and the terminal gets text."""
        if self.file or self.format is None:
            return OutputFormat.TEXT
        return self.format

    def show_diff(self, changes: Changes, report: Report) -> None:
        """Standard output gets nothing but the diff, so that it can be piped to `git apply`."""
        from dralint.report import diffs

        terminal.write(diffs.render(changes, terminal.painter()))
        self._write_file(report)
        self._show_summary_on_stderr(report)

    def show_report(self, report: Report) -> None:
        self._write_file(report)
        terminal.write_escaped(self._render(report, self.stdout_format, terminal.painter()))
        hides_skips = self.stdout_format is OutputFormat.GITLAB and bool(report.skips)  # It has no place for them.
        if self.stdout_format.has_summary_on_stderr or hides_skips:
            self._show_summary_on_stderr(report)

    def _write_file(self, report: Report) -> None:
        if not self.file:
            return
        from dralint.source.writing import write_file

        file_format = self.format or formats.format_for_file(self.file)
        text = self._render(report, file_format, Painter(colour=False))
        write_file(self.file, text.encode())

    def _show_summary_on_stderr(self, report: Report) -> None:
        from dralint.report import summary

        terminal.write_error(summary.render(report, Painter(colour=False), verbose=self.verbose))

    def _render(self, report: Report, output_format: OutputFormat, paint: Painter) -> str:
        from dralint.catalog import Severity

        return formats.render(report, output_format, paint=paint, verbose=self.verbose, fail_on=Severity(self.fail_on))
