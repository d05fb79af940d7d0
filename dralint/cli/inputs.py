"""The part of a command line that says what to read and how to judge it, which the engine needs."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from functools import wraps
from typing import TYPE_CHECKING, Any, NamedTuple

from dralint.cli.exit_codes import ExitCode
from dralint.errors import DralintError

if TYPE_CHECKING:
    from dralint.config.settings import Chart
    from dralint.engine.options import Options
    from dralint.source.tree import Tree

STDIN = "-"


class Inputs(NamedTuple):
    """The values of the options of these names. An option that a command does not have keeps its default."""

    paths: Sequence[str] = ()
    stdin_filename: str | None = None
    config: str | None = None
    cluster: str | None = None
    inventory: Sequence[str] = ()
    kubernetes_version: str | None = None
    feature_gates: Sequence[str] = ()
    select: Sequence[str] = ()
    ignore: Sequence[str] = ()
    tracked_only: bool = False
    staged: bool = False
    since: str | None = None
    helm_chart: Sequence[str] = ()
    helm_values: Sequence[str] = ()
    no_helm: bool = False
    no_cache: bool = False
    fail_on_skip: bool = False
    files_to_fix: Sequence[str] | None = None
    """Not an option: `--fix-named-only` moves these here from `paths`."""

    def with_files_set_apart_to_fix(self) -> Inputs:
        """pre-commit puts the names of files after a user's own arguments, among which may be folders to check."""
        files = [path for path in self.paths if os.path.isfile(path)]
        other_paths = [path for path in self.paths if not os.path.isfile(path)]
        return self._replace(paths=other_paths, files_to_fix=files)

    @property
    def paths_or_default(self) -> list[str]:
        """With no path and no chart, a command reads standard input if that has a name, or else the working folder."""
        if self.paths or self.helm_chart:
            return list(self.paths)
        if self.stdin_filename:
            return [STDIN]
        return ["."]

    def engine_options(self, progress: Callable[[str], None] = lambda stage: None) -> Options:
        from dralint.engine.options import Options
        from dralint.kube.release import parse_gates

        tree = self._tree()
        return Options(
            tree=tree,
            charts=self._charts(tree),
            config=self.config,
            cluster=self.cluster,
            inventory=self.inventory,
            kubernetes_version=self.kubernetes_version,
            feature_gates=parse_gates(",".join(self.feature_gates)),
            select=_split_at_commas(self.select),
            ignore=_split_at_commas(self.ignore),
            tracked_only=self.tracked_only,
            since=self.since,
            render_charts=not self.no_helm,
            use_cache=not self.no_cache,
            fail_on_skip=self.fail_on_skip,
            files_to_fix=self._absolute_files_to_fix(tree),
            progress=progress,
        )

    def _tree(self) -> Tree:
        from dralint.engine.projects.paths import tree_for

        return tree_for([path for path in self.paths_or_default if path != STDIN], staged=self.staged)

    def _absolute_files_to_fix(self, tree: Tree) -> set[str] | None:
        from dralint.engine.projects.paths import absolute_path

        if self.files_to_fix is None:
            return None
        return {absolute_path(path, tree) for path in self.files_to_fix}

    def _charts(self, tree: Tree) -> list[Chart]:
        from dralint.config.settings import Chart
        from dralint.engine.projects.paths import readable_paths

        values_files = tuple(readable_paths(self.helm_values, tree))
        if values_files and not self.helm_chart:
            raise DralintError("--helm-values needs --helm-chart")
        return [Chart(folder, values_files) for folder in readable_paths(self.helm_chart, tree)]


def pass_inputs(command: Callable[..., ExitCode]) -> Callable[..., ExitCode]:
    """Give a command its `Inputs` as the first argument. Its other options stay keyword arguments."""

    @wraps(command)
    def call_with_inputs(**values: Any) -> ExitCode:
        input_values = {name: values.pop(name) for name in Inputs._fields if name in values}
        return command(Inputs(**input_values), **values)

    return call_with_inputs


def _split_at_commas(values: Sequence[str]) -> list[str]:
    """`--select a,b --select c` names three rules."""
    names = ",".join(values).split(",")
    return [name.strip() for name in names if name.strip()]
