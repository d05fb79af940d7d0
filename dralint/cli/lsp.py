"""`dralint lsp`."""

import gc
from typing import Any

import click

from dralint.cli import shared
from dralint.errors import DralintError


@click.command()
@shared.cluster
@click.option("--stdio", is_flag=True, hidden=True, help="Some editors pass it; there is no other transport.")
def lsp(**given: Any) -> None:
    """Run the language server on standard input and output."""
    from dralint.editor.server import create

    if "-" in given["inventory"]:
        raise DralintError("standard input carries the protocol, so the inventory must be a file")
    server = create(shared.options(given, lambda stage: None))
    gc.freeze()
    gc.enable()  # unlike the other commands, this one lives long
    server.start_io()
