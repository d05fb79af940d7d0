"""`dralint migrate`, which converts legacy limits to claims."""

from __future__ import annotations

from typing import TYPE_CHECKING

import click

from dralint.cli import options, terminal
from dralint.cli.exit_codes import ExitCode
from dralint.cli.inputs import STDIN, Inputs, pass_inputs
from dralint.errors import DralintError
from dralint.words import count, printable

if TYPE_CHECKING:
    from dralint.fixes.workspace import Changes


@click.command(short_help="Convert legacy GPU limits to claims.")
@click.argument("paths", nargs=-1, type=options.PATH, metavar="[PATH]...")
@click.option("--write", is_flag=True, help="Change the files. Without this option, only show a diff.")
@click.option(
    "--share",
    is_flag=True,
    help="Create one ResourceClaim that all pods of a workload share, instead of a ResourceClaimTemplate.",
)
@options.release_and_config
@options.rendering
@pass_inputs
def migrate(inputs: Inputs, *, write: bool, share: bool) -> ExitCode:
    """Convert device plugin limits, such as nvidia.com/gpu, to claims.

    Also adds the tolerations and quota keys that the claims need, and lists what is left to decide.
    Exits with 1 if a limit cannot be converted.
    """
    from dralint.engine import run
    from dralint.fixes import workspace
    from dralint.fixes.migration import notices
    from dralint.fixes.migration import run as migration
    from dralint.fixes.migration.follow_up.quota_search import OuterQuotas
    from dralint.report import diffs

    if STDIN in inputs.paths:
        raise DralintError("migrate cannot read standard input, because it writes new files next to the old ones")

    changes: Changes = {}
    not_converted: list[notices.Notice] = []
    decisions: list[notices.Notice] = []
    converted = 0
    outer_quotas = OuterQuotas()
    with terminal.progress() as progress:
        engine_options = inputs.engine_options(progress)
        engine_options.is_for_migration = True
        for linter, scope in run.prepare(inputs.paths_or_default, engine_options):
            result = migration.migrate(linter, scope, share=share, outer_quotas=outer_quotas)
            changes.update(result.changes)
            not_converted += result.left
            decisions += result.decisions
            converted += result.converted

    decisions = notices.without_contradictions(decisions)
    if write:
        workspace.save(changes)
        not_converted = notices.after_changes(not_converted, changes)
        decisions = notices.after_changes(decisions, changes)
    terminal.write(diffs.render(changes, terminal.painter()))
    for notice in not_converted:
        terminal.write_error(f"not converted: {printable(str(notice))}\n")
    for notice in decisions:
        terminal.write_error(f"to decide: {printable(str(notice))}\n")
    if changes or not_converted:
        terminal.write_error(_summary(converted, is_written=write))
    else:
        terminal.write_error("No legacy limits found\n")
    return ExitCode.FINDINGS if not_converted else ExitCode.CLEAN


def _summary(converted: int, *, is_written: bool) -> str:
    workloads = count(converted, "workload")
    if is_written:
        return f"Converted {workloads}\n"
    return f"Would convert {workloads}; --write changes the files\n"
