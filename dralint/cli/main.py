"""The `dralint` command: picks the subcommand, and turns every failure into one line and an exit code."""

import gc
import os
import sys
from typing import Any

import click
from click.shell_completion import CompletionItem

from dralint.cli import check, explain, lsp, migrate, schedule, terminal
from dralint.errors import DralintError
from dralint.version import __version__
from dralint.words import closest, printable

_INTERRUPTED, _PIPE_CLOSED = 130, 141


class _Commands(click.Group):
    """A group whose default command is `check`."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        first = args[0] if args else ""
        if first not in (*self.commands, "--help", "-h", "--version") and (args or not ctx.resilient_parsing):
            meant = closest(first, self.commands)
            if (
                meant
                and len(first) > 2
                and not first.startswith("-")
                and not os.path.exists(first)
                and not ctx.resilient_parsing
            ):
                raise DralintError(f"{first} does not exist; did you mean the command {meant}?")
            args = ["check", *args]
        return super().parse_args(ctx, args)

    def shell_complete(self, ctx: click.Context, incomplete: str) -> list[CompletionItem]:
        if incomplete.startswith("-"):
            return check.check.shell_complete(click.Context(check.check), incomplete)
        return super().shell_complete(ctx, incomplete) or [CompletionItem(incomplete, type="file")]


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, message="dralint %(version)s")
def main() -> None:
    """Say what a cluster would do with manifests that ask for GPUs and other devices.

    Without a command, dralint checks the paths given, or the working folder.
    Exit codes: 0 clean, 1 findings, 2 could not run.
    """


for _command in (check.check, explain.explain, schedule.plan, schedule.why, migrate.migrate, lsp.lsp):
    main.add_command(_command)


def execute(args: list[str] | None = None) -> int:
    try:
        code: Any = main.main(args, prog_name="dralint", standalone_mode=False)
        return int(code or 0)
    except (click.Abort, KeyboardInterrupt):
        return _INTERRUPTED
    except terminal.PipeClosed:
        return _PIPE_CLOSED
    except click.ClickException as error:
        message = " ".join(error.format_message().split())
    except DralintError as error:
        message = str(error)
    except OSError as error:
        message = str(error.strerror or error)
    except Exception as error:
        if os.environ.get("DRALINT_DEBUG"):
            raise
        message = f"internal error, {type(error).__name__}: {error}; DRALINT_DEBUG=1 shows where"
    terminal.say(f"dralint: {printable(message)}\n", to_stderr=True)
    return 2


def run() -> None:
    # A run builds many small objects and frees none until it ends, so looking for garbage only costs time.
    gc.disable()
    code = execute()
    gc.freeze()
    sys.exit(code)
