"""`dralint usage`, which counts the devices that manifests ask for."""

import click

from dralint.cli import options, terminal
from dralint.cli.exit_codes import ExitCode
from dralint.cli.inputs import Inputs, pass_inputs


@click.command(short_help="Show who asks for how many devices.")
@options.paths
@options.cluster_and_config
@click.option(
    "--format",
    "output_format",
    type=click.Choice(["text", "json", "csv", "markdown"]),
    default="text",
    help="The output format. Default: text.",
)
@click.option("--since", metavar="REV", help="Show what has been added and freed since this git revision.")
@options.tracked_or_staged
@options.helm
@options.verbose("List every workload, and all that could not be counted.")
@pass_inputs
def usage(inputs: Inputs, *, output_format: str, verbose: bool) -> ExitCode:
    """Count the most devices that the manifests in the given paths can ask for at once.

    There is a row for each cluster, namespace, and class or legacy name.
    """
    from dralint.engine import run
    from dralint.engine.usage.measuring import measure
    from dralint.report.usage import data, markdown, text

    with terminal.progress() as progress:
        engine_options = inputs.engine_options(progress)
        engine_options.counts_devices = True
        jobs = run.prepare(inputs.paths_or_default, engine_options, with_outer_policies=True)
        result = measure(jobs, inputs.since)

    if output_format == "json":
        terminal.write(data.render_json(result))
    elif output_format == "csv":
        terminal.write(data.render_csv(result))
        terminal.write_error("".join(line + "\n" for line in text.remarks(result, verbose=verbose)))
    elif output_format == "markdown":
        _write_with_arrows(markdown.render(result, verbose=verbose))
    else:
        _write_with_arrows(text.render(result, terminal.painter(), verbose=verbose))
    return ExitCode.CLEAN


def _write_with_arrows(output: str) -> None:
    from dralint.report.usage.cells import ARROW

    terminal.write(output if terminal.can_show(ARROW) else output.replace(f" {ARROW} ", " > "))
