"""The `dralint` command. It picks the subcommand, and turns every failure into one line and an exit code."""

import atexit
import gc
import os
import sys
from contextlib import suppress

import click
from click.shell_completion import CompletionItem

from dralint.cli import terminal
from dralint.cli.check import check
from dralint.cli.exit_codes import ExitCode
from dralint.cli.explain import explain
from dralint.cli.lsp import lsp
from dralint.cli.migrate import migrate
from dralint.cli.plan import plan
from dralint.cli.usage import usage
from dralint.cli.why import why
from dralint.errors import DralintError
from dralint.version import __version__
from dralint.words import closest, printable

_HELP_OPTIONS = ["-h", "--help"]
_SHORTEST_COMMAND_TYPO = 3


class _CheckByDefault(click.Group):
    """A group of commands that runs `check` when no command is named.

    click sets `ctx.resilient_parsing` while a shell asks for completions.
    """

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if not args:
            return super().parse_args(ctx, [] if ctx.resilient_parsing else ["check"])
        # Under `--fix-named-only`, the files that follow an inventory come from pre-commit, and not from a pattern.
        if "--inventory" in args and "--fix-named-only" not in args and not ctx.resilient_parsing:
            from dralint.cli.expanded_globs import with_option_for_each_dump

            args = with_option_for_each_dump(args)
        first_word = args[0]
        if first_word in (*self.commands, *_HELP_OPTIONS, "--version"):
            return super().parse_args(ctx, args)
        if not ctx.resilient_parsing:
            self._refuse_misspelt_command(first_word)
        return super().parse_args(ctx, ["check", *args])

    def _refuse_misspelt_command(self, word: str) -> None:
        if len(word) < _SHORTEST_COMMAND_TYPO or word.startswith("-") or os.path.exists(word):
            return
        if command := closest(word, self.commands):
            raise DralintError(f"{word} does not exist; did you mean the command {command}?")

    def shell_complete(self, ctx: click.Context, incomplete: str) -> list[CompletionItem]:
        """Offer the options of `check`, or else commands, or else files."""
        if incomplete.startswith("-"):
            return check.shell_complete(click.Context(check), incomplete)
        return super().shell_complete(ctx, incomplete) or [CompletionItem(incomplete, type="file")]


@click.group(
    cls=_CheckByDefault,
    commands=[check, explain, plan, why, usage, migrate, lsp],
    context_settings={"help_option_names": _HELP_OPTIONS},
)
@click.version_option(__version__, message="dralint %(version)s")
def main() -> None:
    """Find mistakes in Kubernetes manifests that ask for GPUs and other devices. No cluster is needed.

    Without a command, dralint checks the given paths, or the working folder.

    Exit codes: 0 if all is well, 1 if there are findings, 2 if dralint could not run.
    """


def execute(args: list[str] | None = None) -> int:
    """Run one command line, and return its exit code."""
    try:
        return int(main.main(args, prog_name="dralint", standalone_mode=False))
    except (click.Abort, KeyboardInterrupt):
        return ExitCode.INTERRUPTED
    except terminal.PipeClosed:
        return ExitCode.PIPE_CLOSED
    except click.ClickException as error:
        message = " ".join(error.format_message().split())
    except DralintError as error:
        message = str(error)
    except OSError as error:
        message = str(error.strerror or error)
    except Exception as error:
        if os.environ.get("DRALINT_DEBUG"):
            raise
        message = f"internal error, {type(error).__name__}: {error}; set DRALINT_DEBUG=1 to see the traceback"
    terminal.write_error(f"dralint: {printable(message)}\n")
    return ExitCode.COULD_NOT_RUN


class _QuickExit:
    """Ends the process before Python frees its objects one by one."""

    code: int | None = None
    """None if the command did not return."""

    def __call__(self) -> None:
        if self.code is None:
            return
        for stream in filter(None, (sys.stdout, sys.stderr)):
            with suppress(OSError, ValueError):
                stream.flush()
        os._exit(self.code)


def run() -> None:
    """The entry point of the process."""
    # A run builds many small objects and frees none until it ends, so looking for garbage only costs time.
    gc.disable()
    terminal.use_utf_8_on_windows()
    quick_exit = _QuickExit()
    atexit.register(quick_exit)  # It is registered first, so it runs after every other clean-up.
    quick_exit.code = execute()
    sys.exit(quick_exit.code)
