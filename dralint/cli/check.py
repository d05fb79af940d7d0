"""`dralint check`, which lints and can fix."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

import click

from dralint.cli import options, terminal
from dralint.cli.check_fixing import Fixing
from dralint.cli.check_output import Output
from dralint.cli.exit_codes import ExitCode
from dralint.cli.inputs import STDIN, Inputs, pass_inputs
from dralint.cli.rule_names import complete_rule_names
from dralint.errors import DralintError
from dralint.report.formats import OutputFormat

if TYPE_CHECKING:
    from dralint.engine.findings import Report
    from dralint.engine.run import LintJob
    from dralint.fixes.workspace import Changes

_rules_option = partial(click.option, multiple=True, metavar="RULE,...", shell_complete=complete_rule_names)
_file_option = partial(click.option, type=options.PATH, metavar="FILE")
_flag = partial(click.option, is_flag=True)


@click.command(short_help="Lint files and folders. This is the default command.")
@options.paths
@options.cluster_and_config
@click.option(
    "--format",
    "output_format",
    type=options.FormatChoice(OutputFormat),
    help="The output format. Default: text, or what the name of the --output file suggests.",
)
@_file_option("--output", "output_file", help="Write the report to this file. The terminal still gets text.")
@_rules_option("--select", help="Report only these rules and policies.")
@_rules_option("--ignore", help="Do not report these rules.")
@click.option(
    "--fail-on",
    type=click.Choice(["error", "warning", "note"]),
    default="warning",
    help="Exit with 1 if a finding has this severity or a higher one. Default: warning.",
)
@_flag("--fail-on-skip", help="Exit with 1 if anything about devices was not checked.")
@_flag("--fix", help="Apply the safe fixes: those where only one fix is possible.")
@_flag("--unsafe-fixes", help="With --fix or --diff, include fixes that may change which devices a pod gets.")
@_flag("--diff", help="Show the fixes as a diff, and do not change any file.")
@_flag("--fix-staged-only", help="With --fix or --diff, fix only the files that are staged in git.")
@_flag(
    "--fix-named-only",
    help="With --fix or --diff, fix only the files among the paths. The folders among them are checked, "
    "or else the working folder.",
)
@_file_option("--baseline", help="Do not report the findings that are recorded in this file.")
@_file_option("--write-baseline", help="Record the current findings in this file, for use with --baseline.")
@click.option(
    "--since",
    metavar="REV",
    help="Compare with this git revision, and also report changes to specs that cannot be updated.",
)
@options.tracked_or_staged
@_file_option("--stdin-filename", help="Check standard input as if it were this file.")
@options.helm
@options.verbose("List what was skipped, and the patch or template that placed each reported value.")
@pass_inputs
def check(
    inputs: Inputs,
    *,
    output_format: OutputFormat | None,
    output_file: str | None,
    fail_on: str,
    fix: bool,
    unsafe_fixes: bool,
    diff: bool,
    fix_staged_only: bool,
    fix_named_only: bool,
    baseline: str | None,
    write_baseline: str | None,
    verbose: bool,
) -> ExitCode:
    """Lint the given files and folders, or the working folder. A PATH of - means standard input.

    The rest of the project is read too, so that references to other files can be followed.
    """
    from dralint.engine import run

    output = Output(output_format, output_file, verbose, fail_on)
    fixing = Fixing(unsafe=unsafe_fixes, staged_only=fix_staged_only)
    if fix_named_only:
        if not (fix or diff):
            raise DralintError("--fix-named-only needs --fix or --diff")
        inputs = inputs.with_files_set_apart_to_fix()
    if fix or diff:
        _refuse_impossible_fix(inputs, output, diff=diff)

    changes: Changes = {}
    with terminal.progress() as progress:
        engine_options = inputs.engine_options(progress)
        engine_options.names_baseline = bool(baseline or write_baseline)
        jobs = run.prepare(inputs.paths_or_default, engine_options, inputs.stdin_filename, with_outer_policies=True)
        _refuse_links_that_leave([output_file, write_baseline], jobs)
        if diff:
            report, changes = fixing.preview(jobs)
        elif fix:
            report = fixing.apply(jobs)
        else:
            report = run.lint(jobs)

    if baseline_file := write_baseline or baseline:
        _apply_baseline(report, jobs, baseline_file, record_first=bool(write_baseline))
    if diff:
        output.show_diff(changes, report)
    else:
        output.show_report(report)
    return _exit_code(report, fail_on, has_diff=bool(changes))


def _refuse_impossible_fix(inputs: Inputs, output: Output, *, diff: bool) -> None:
    if inputs.staged and not diff:
        raise DralintError(
            "--fix cannot be used with --staged, because it could overwrite changes that are not staged; "
            "use --staged --diff, or --fix --fix-staged-only"
        )
    can_name_stdin_in_diff = diff and inputs.stdin_filename
    if STDIN in inputs.paths_or_default and not can_name_stdin_in_diff:
        raise DralintError("standard input cannot be fixed; use --diff with --stdin-filename")
    if diff and not output.stdout_format.is_for_people:
        raise DralintError(f"--diff and --format {output.format} both write to standard output; add --output")


def _refuse_links_that_leave(files_to_write: list[str | None], jobs: list[LintJob]) -> None:
    from dralint.source.boundary import refuse_link_that_leaves

    for path in files_to_write:
        if path:
            refuse_link_that_leaves(path, _top_folders(jobs))


def _top_folders(jobs: list[LintJob]) -> list[str]:
    return [job.linter.project.boundary.top for job in jobs]


def _apply_baseline(report: Report, jobs: list[LintJob], path: str, *, record_first: bool) -> None:
    from dralint.engine import run
    from dralint.engine.hiding.baseline import Baseline
    from dralint.source.tree import DISK

    tree = DISK
    if not record_first:  # Under `--staged`, a baseline that is only read comes from git's index.
        tree = jobs[0].linter.project.options.tree.for_option(path)
    baseline = Baseline(path, must_exist=not record_first, tops=_top_folders(jobs), tree=tree)
    could_have_reported = partial(run.could_have_reported, jobs)
    if record_first:
        baseline.record(report, could_have_reported)
    baseline.remove_known([report], could_have_reported)


def _exit_code(report: Report, fail_on: str, *, has_diff: bool) -> ExitCode:
    if report.crashed:
        return ExitCode.COULD_NOT_RUN
    if report.fails(fail_on) or has_diff:
        return ExitCode.FINDINGS
    return ExitCode.CLEAN
