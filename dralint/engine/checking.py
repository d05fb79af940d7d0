"""Runs the checks on bundles. A check that crashes gives a problem, and the others still run."""

from collections.abc import Iterator, Sequence

from dralint.analysis.unchecked import unchecked_values
from dralint.checks import CheckFunction
from dralint.engine.rule_set import RuleSet
from dralint.model.clusters.cluster import Cluster
from dralint.model.view import BundleView
from dralint.problems import Problem, crash
from dralint.skips import Skip

Results = dict[BundleView, list[Problem | Skip]]

_VIEWS_PER_BATCH = 32
"""One check runs on a batch before the next begins. So both its code and the views stay in the processor's cache."""


def run_checks(rules: RuleSet, views: Sequence[BundleView], *, only_binding: bool = False) -> Results:
    """For each view, what admission and the checks report, and then the values that could not be checked."""
    results: Results = {view: list(view.contents.admission_problems) for view in views}
    views_by_cluster: dict[Cluster, list[BundleView]] = {}
    for view in views:
        if view.contents.manifests:
            views_by_cluster.setdefault(view.cluster, []).append(view)

    for cluster, views_of_cluster in views_by_cluster.items():
        checks = [check for check in rules.checks_for(cluster) if not (only_binding and check.rule.suppressible)]
        for start in range(0, len(views_of_cluster), _VIEWS_PER_BATCH):
            batch = views_of_cluster[start : start + _VIEWS_PER_BATCH]
            for rule, check in checks:
                _run_on_each(batch, check, results, title=f"the rule {rule.name}")
            _run_on_each(batch, _unchecked, results, title="the search for unknown values")
    return results


def _run_on_each(views: list[BundleView], check: CheckFunction, results: Results, *, title: str) -> None:
    for view in views:
        try:
            for result in check(view):
                results[view].append(result)
        except Exception as error:
            results[view].append(crash(title, error, view.contents.manifests[0]))


def _unchecked(view: BundleView) -> Iterator[Skip]:
    yield from unchecked_values(view)
    if view.cluster.has_inventory_or_hardware:
        from dralint.analysis.hardware.undecided import undecided_placements  # This loads the scheduler.

        yield from undecided_placements(view)
