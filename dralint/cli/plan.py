"""`dralint plan`, which simulates the scheduler for the workloads in manifests."""

import click

from dralint.cli import options, terminal
from dralint.cli.exit_codes import ExitCode
from dralint.cli.inputs import Inputs, pass_inputs
from dralint.report.formats import OutputFormat


@click.command(short_help="Show which pod would get which device.")
@options.paths
@options.cluster_and_config
@options.text_or_json
@options.helm
@options.verbose("Show the devices of every node, not only those of the first few.")
@pass_inputs
def plan(inputs: Inputs, *, output_format: OutputFormat, verbose: bool) -> ExitCode:
    """Simulate scheduling all workloads in the given paths, on the free devices of the inventory or of `hardware`.

    Exits with 1 if a pod would be Pending, or if dralint cannot tell.
    """
    from dralint.engine import planning, run
    from dralint.report import scheduling

    with terminal.progress() as progress:
        engine_options = inputs.engine_options(progress)
        engine_options.all_workloads = True
        plans = planning.plan(run.prepare(inputs.paths_or_default, engine_options))

    if output_format is OutputFormat.JSON:
        terminal.write(scheduling.plan_json(plans))
    else:
        terminal.write(scheduling.plan_text(plans, terminal.painter(), verbose=verbose))
    return ExitCode.CLEAN if all(cluster.is_clean for cluster in plans) else ExitCode.FINDINGS
