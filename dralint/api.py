"""The Python interface."""

import os
from collections.abc import Iterable, Mapping

from dralint.engine import run
from dralint.engine.findings import Finding, Report
from dralint.engine.options import Options
from dralint.engine.projects.paths import tree_for
from dralint.errors import DralintError
from dralint.kube.release import check_gate

__all__ = ["DralintError", "Finding", "Report", "check"]

Path = str | os.PathLike[str]


def check(
    paths: Path | Iterable[Path] = ".",
    *,
    config: Path | None = None,
    cluster: str | None = None,
    inventory: Path | Iterable[Path] = (),
    kubernetes_version: str | None = None,
    feature_gates: Mapping[str, bool] | None = None,
    select: Iterable[str] = (),
    ignore: Iterable[str] = (),
    tracked_only: bool = False,
    staged: bool = False,
    since: str | None = None,
    fail_on_skip: bool = False,
    no_helm: bool = False,
    no_cache: bool = False,
) -> Report:
    """Lint files or folders, as `dralint check` does. Each argument means what the option of that name means.

    Raises DralintError where the command could not run, as for a missing file or a mistake in the configuration.
    """
    gates = dict(feature_gates or {})
    for name in gates:
        check_gate(name)
    named = _as_list(paths)
    options = Options(
        tree=tree_for(named, staged=staged),
        config=os.fspath(config) if config else None,
        cluster=cluster,
        inventory=_as_list(inventory),
        kubernetes_version=kubernetes_version,
        feature_gates=gates,
        select=_as_list(select),
        ignore=_as_list(ignore),
        tracked_only=tracked_only,
        since=since,
        fail_on_skip=fail_on_skip,
        render_charts=not no_helm,
        use_cache=not no_cache,
    )
    jobs = run.prepare(named, options, with_outer_policies=True)
    return run.lint(jobs)


def _as_list(one_or_many: Path | Iterable[Path]) -> list[str]:
    """A string counts as one item, and not as a list of characters."""
    if isinstance(one_or_many, str | os.PathLike):
        return [os.fspath(one_or_many)]
    return [os.fspath(item) for item in one_or_many]
