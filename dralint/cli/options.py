"""The arguments and options that several commands have, as click decorators."""

from collections.abc import Callable
from typing import TypeVar

import click

from dralint.report.formats import OutputFormat

Command = TypeVar("Command", bound=Callable[..., object])

PATH = click.Path(readable=False)
"""A shell completes it as a file name. Whether it can be read is checked later, with dralint's own messages."""


class FormatChoice(click.Choice[OutputFormat]):
    """The type of `--format`."""

    def normalize_choice(self, choice: object, ctx: click.Context | None) -> str:
        """Users write an enum's values, while click would expect its upper-case names."""
        return str(choice)


paths = click.argument("paths", nargs=-1, type=PATH, metavar="[PATH|-]...")
config = click.option(
    "--config",
    type=PATH,
    metavar="FILE",
    help="Use this configuration file instead of the nearest .dralint.yaml.",
)
text_or_json = click.option(
    "--format",
    "output_format",
    type=FormatChoice([OutputFormat.TEXT, OutputFormat.JSON]),
    default=OutputFormat.TEXT,
    help="The output format. Default: text.",
)
_cluster = click.option(
    "--cluster",
    metavar="NAME",
    help="Look only at this cluster, one of those under `clusters` in the configuration.",
)
_inventory = click.option(
    "--inventory",
    multiple=True,
    type=PATH,
    metavar="PATH|-",
    help="Read what is in the cluster from saved output of kubectl get -o yaml or -o json: a file or a folder. "
    "Can be repeated.",
)
_kubernetes_version = click.option(
    "--kubernetes-version",
    metavar="1.34",
    help="The cluster's Kubernetes version. Default: the newest whose published schema dralint has.",
)
_feature_gates = click.option(
    "--feature-gates",
    multiple=True,
    metavar="A=true,B=false",
    help="The cluster's feature gates, where they differ from the defaults of its version.",
)
_helm_chart = click.option(
    "--helm-chart",
    multiple=True,
    type=PATH,
    metavar="DIR",
    help="Render this chart with helm, and use the result. Can be repeated.",
)
_helm_values = click.option(
    "--helm-values",
    multiple=True,
    type=PATH,
    metavar="FILE",
    help="Use this values file for each --helm-chart. Can be repeated.",
)
_no_helm = click.option("--no-helm", is_flag=True, help="Do not start helm, except for the charts that are named.")
_no_cache = click.option("--no-cache", is_flag=True, help="Do not read or write the cache of rendered charts.")
_tracked_only = click.option("--tracked-only", is_flag=True, help="Read only the files that git tracks.")
_staged = click.option(
    "--staged", is_flag=True, help="Judge the files as git has them staged, and not as they are on disk."
)


def tracked_or_staged(command: Command) -> Command:
    return _tracked_only(_staged(command))


def release_and_config(command: Command) -> Command:
    return _kubernetes_version(_feature_gates(config(command)))


def cluster_and_config(command: Command) -> Command:
    return _cluster(_inventory(release_and_config(command)))


def helm(command: Command) -> Command:
    return _helm_chart(_helm_values(rendering(command)))


def rendering(command: Command) -> Command:
    return _no_helm(_no_cache(command))


def verbose(help: str) -> Callable[[Command], Command]:
    return click.option("-v", "--verbose", is_flag=True, help=help)
