"""`dralint lsp`, which starts the language server."""

import click

from dralint.cli import options
from dralint.cli.exit_codes import ExitCode
from dralint.cli.inputs import STDIN, Inputs, pass_inputs
from dralint.errors import DralintError


@click.command(short_help="Run the language server for an editor.")
@options.cluster_and_config
@options.rendering
@click.option(
    "--stdio",
    is_flag=True,
    hidden=True,
    expose_value=False,
    help="Does nothing. Some editors pass it, and standard input and output are always used.",
)
@click.option(
    "--clientProcessId",
    "editor_process_id",
    type=int,
    metavar="PID",
    help="Exit when this process of the editor has ended.",
)
@pass_inputs
def lsp(inputs: Inputs, editor_process_id: int | None) -> ExitCode:
    """Run the language server. It talks to the editor on standard input and output."""
    from dralint.editor.handlers import create_server
    from dralint.editor.loop import serve

    if STDIN in inputs.inventory:
        raise DralintError("the language server uses standard input, so the inventory must be a file")
    server = create_server(inputs.engine_options())
    return ExitCode(serve(server, editor_process_id))
