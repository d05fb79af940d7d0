"""Finds the open values files that have no findings only because helm refuses their release."""

from dralint.bundles.helm.failures import CHART_FAILS
from dralint.engine.findings import Finding
from dralint.model.project import ProjectModel
from dralint.source.text import SpanId


def failed_releases_by_values_file(
    model: ProjectModel, findings: list[Finding], open_paths: list[str]
) -> dict[str, list[Finding]]:
    """Such a failure is reported at the release's declaration or in a template, and neither may be open."""
    failures = {finding.problem.span.identity: finding for finding in findings if finding.rule == CHART_FAILS.name}
    if not failures:
        return {}
    by_path: dict[str, dict[SpanId, Finding]] = {}
    for view in model.views:
        for problem in view.bundle.problems:
            place = problem.span.identity
            if place in failures:
                for path in view.bundle.values_files.intersection(open_paths):
                    by_path.setdefault(path, {})[place] = failures[place]
    return {path: list(by_place.values()) for path, by_place in by_path.items()}
