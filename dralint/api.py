"""The Python interface."""

import os
from collections.abc import Iterable, Mapping

from dralint.engine import run
from dralint.engine.findings import Finding, Report
from dralint.engine.options import Options
from dralint.errors import DralintError
from dralint.kube.release import check_gate

__all__ = ["DralintError", "Finding", "Report", "check"]
Path = str | os.PathLike[str]


def check(
    paths: Path | Iterable[Path] = ".",
    *,
    config: Path | None = None,
    inventory: Path | Iterable[Path] = (),
    kubernetes_version: str | None = None,
    feature_gates: Mapping[str, bool] | None = None,
    select: Iterable[str] = (),
    ignore: Iterable[str] = (),
    tracked_only: bool = False,
    since: str | None = None,
) -> Report:
    """Lint files or folders, as `dralint check` does. Raises DralintError where that would exit with 2."""
    for name in feature_gates or ():
        check_gate(name)
    options = Options(
        config=os.fspath(config) if config else None,
        inventory=_several(inventory),
        kubernetes_version=kubernetes_version,
        feature_gates=dict(feature_gates or {}),
        select=_several(select),
        ignore=_several(ignore),
        tracked_only=tracked_only,
        since=since,
    )
    return run.lint(run.prepare(_several(paths), options))


def _several(given: Path | Iterable[Path]) -> list[str]:
    return [os.fspath(given)] if isinstance(given, str | os.PathLike) else [os.fspath(each) for each in given]
