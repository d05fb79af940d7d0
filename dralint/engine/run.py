"""One run of the checks over the paths that were named, which may lie in several projects."""

import os
from collections.abc import Sequence
from typing import NamedTuple

from dralint.config.reading import STDIN, read_bytes
from dralint.engine.findings import Report
from dralint.engine.linter import Linter
from dralint.engine.options import Options, Scope
from dralint.engine.project import PIPED, Project, absolute, existing, projects_of, root_of
from dralint.errors import DralintError


class Part(NamedTuple):
    linter: Linter
    scope: Scope


def prepare(paths: Sequence[str], options: Options, stdin_filename: str | None = None) -> list[Part]:
    """`-` is standard input, which stands in for the file `stdin_filename` if one is given."""
    named = existing([path for path in paths if path != STDIN] + [chart.folder for chart in options.charts])
    piped = read_bytes(STDIN, "manifest on") if STDIN in paths and STDIN not in options.inventory else None
    if STDIN in paths and piped is None:
        raise DralintError("standard input cannot be both a manifest and the inventory")
    stand_in = absolute(stdin_filename) if piped is not None and stdin_filename else None
    found = projects_of([*named, stand_in] if stand_in else named, options)
    if not found:
        found = [(Project(root_of(os.getcwd()), [], options), [])]
    for number, (project, group) in enumerate(found):
        if stand_in and stand_in in group:
            project.files.replace(stand_in, piped)
        elif piped is not None and not stand_in and number == 0:
            project.piped = piped
            group.append(PIPED)
    return [Part(Linter(project), Scope(group)) for project, group in found]


def lint(parts: Sequence[Part]) -> Report:
    report = Report()
    for linter, scope in parts:
        report.add(linter.run(scope))
    return report


def covers(parts: Sequence[Part], path: str, rule: str) -> bool:
    """Whether the run could have seen a finding of this rule in this file."""
    return any(
        path in scope and (rule not in linter.names or (linter.is_wanted(rule) and linter.could_fire(rule)))
        for linter, scope in parts
    )
