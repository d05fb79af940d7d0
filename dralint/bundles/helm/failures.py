"""Decides whether a release that helm did not render is the repository's mistake, or only not checked."""

import os

from dralint.bundles.helm.charts import CHART_FILE
from dralint.bundles.helm.release import ChartRelease
from dralint.bundles.helm.relevance import has_dra_fields
from dralint.bundles.helm.running.runner import FailureKind, RenderFailure
from dralint.bundles.helm.snapshot import ChartSnapshot
from dralint.bundles.repository import Repository
from dralint.catalog import Severity, load_rule
from dralint.errors import DralintError
from dralint.lazy_regex import lazy_regex
from dralint.problems import Problem, Related
from dralint.skips import Skip, SkipKind, skip_file
from dralint.source.boundary import TEXT_NOT_SHOWN
from dralint.source.nodes import YamlNode
from dralint.source.placeholders import has_placeholder
from dralint.source.text import Source, Span
from dralint.words import join_words, quote, shown_path

CHART_FAILS = load_rule("chart-fails")

_PLACE_IN_TEMPLATE = lazy_regex(r"(?<=[^\s/(\"])/(?P<name>(?:charts/[^\s/]+/)*templates/[^\s:\"]+)(?::(?P<line>\d+))?")
_SYNTAX_ERROR = lazy_regex(r"\bparse error (?:at|in) ")
_NEEDS_ANOTHER_KUBERNETES = "requires kubeVersion"
_OUTPUT_IS_NOT_YAML = "YAML parse error"
_ASKS_THE_CLUSTER = lazy_regex(r"\blookup\b|\.Capabilities\b")


def explain_failure(
    repository: Repository, release: ChartRelease, chart: ChartSnapshot, failure: RenderFailure
) -> Problem | Skip:
    """For a chart that the user named, this raises an error instead."""
    if release.is_named_by_user and not repository.is_earlier_revision:
        may_quote = all(map(repository.files.may_quote, (chart.folder, *release.values.paths)))
        cause = failure.message if may_quote else TEXT_NOT_SHOWN
        raise DralintError(f"helm could not render {shown_path(chart.folder)}: {cause}")

    severity = None if has_dra_fields(repository, release) else Severity.NOTE
    template_line = _failing_line(chart, failure.message)
    if failure.kind is FailureKind.REFUSED and template_line and _SYNTAX_ERROR.search(failure.message):
        # No values can make up for this, so it is reported once for all releases.
        return Problem(
            CHART_FAILS,
            template_line,
            f"helm cannot parse this template: {failure.message}",
            manifest=None,
            help="fix the template; nothing in the chart is checked",
            severity=severity,
        )

    values = join_words(release.values.names) or "its default values"
    if not _would_fail_in_the_cluster(release, chart, failure, template_line):
        path = release.declared_at.source.path or os.path.join(chart.folder, CHART_FILE)
        name = quote(repository.relative_name(chart.folder))
        return skip_file(SkipKind.RELEASE_NOT_RENDERED, path, chart=name, values=values, cause=failure.message)
    label = "what this template prints is not YAML" if _OUTPUT_IS_NOT_YAML in failure.message else "helm stops here"
    return Problem(
        CHART_FAILS,
        release.declared_at.head_span,
        f"helm cannot render the release {quote(release.name)} with {values}: {failure.message}",
        manifest=release.owner,
        help="fix the values or the chart; nothing in this release is checked",
        related=(Related(template_line, label),) if template_line else (),
        severity=severity,
    )


def _would_fail_in_the_cluster(
    release: ChartRelease, chart: ChartSnapshot, failure: RenderFailure, template_line: Span | None
) -> bool:
    """False if the cause may be something that the real installation has and dralint's render lacks."""
    if failure.kind is not FailureKind.REFUSED or not release.declared_at.present:
        return False
    if chart.missing_dependencies or chart.left_out or not release.values.is_complete:
        return False
    if has_placeholder(release.name) or any(map(_has_unfilled_variable, release.values.layers)):
        return False
    metadata = chart.files.get(CHART_FILE)
    if _NEEDS_ANOTHER_KUBERNETES in failure.message or (metadata and b"${" in metadata.data):
        return False
    template = template_line.source.text if template_line else ""
    if _OUTPUT_IS_NOT_YAML in failure.message and "${" in template:
        return False
    return not _ASKS_THE_CLUSTER.search(template)


def _has_unfilled_variable(values: YamlNode) -> bool:
    return any("${" in node.written for node in values.descendants())


def _failing_line(chart: ChartSnapshot, message: str) -> Span | None:
    """The line of a template that helm's error names. An error that gives no line is about the whole template."""
    match = _PLACE_IN_TEMPLATE.search(message)
    file = chart.printed_as(match["name"]) if match else None
    if match is None or file is None:
        return None
    source = Source.decode(file.path, file.data)
    number = min(max(int(match["line"] or 1), 1), len(source.line_starts))
    line = source.line(number)
    start = source.line_starts[number - 1]
    return Span(source, start + len(line) - len(line.lstrip()), start + len(line))
