"""The rules that can be named on the command line."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING

import click

from dralint.errors import DralintError

if TYPE_CHECKING:
    from dralint.catalog import Rule


def known_rules(config_file: str | None) -> dict[str, Rule]:
    """The built-in rules and the policies of the project around the working folder, by name."""
    from dralint import catalog
    from dralint.engine.projects.loading import load_config
    from dralint.engine.projects.paths import find_project_root
    from dralint.policies.policy import Policy

    settings = load_config(find_project_root(os.getcwd()), config_file)
    rules = [catalog.load_rule(name) for name in catalog.names()]
    policies = [*Policy.binding_from_outside(settings), *Policy.all_of(settings, settings.folder)]
    rules += [policy.rule for policy in policies]
    return {rule.name: rule for rule in rules}


def complete_rule_names(context: click.Context, parameter: click.Parameter, incomplete: str) -> list[str]:
    """Shell completion for the last name in a list such as `unused-claim,dou`."""
    from dralint import catalog

    try:
        names = list(known_rules(context.params.get("config")))
    except DralintError:
        names = catalog.names()
    earlier_names, comma, prefix = incomplete.rpartition(",")
    return [earlier_names + comma + name for name in names if name.startswith(prefix)]
