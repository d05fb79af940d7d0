"""The `gitlab` format: a Code Quality report."""

from dralint.catalog import Severity
from dralint.engine.findings import Finding, Report
from dralint.kube.json_data import Json
from dralint.report.fingerprints import with_fingerprints
from dralint.report.json import to_json_text
from dralint.report.messages import message_with_help
from dralint.report.repository_paths import RepositoryPaths

_SEVERITIES = {Severity.ERROR: "major", Severity.WARNING: "minor", Severity.NOTE: "info"}


def render(report: Report) -> str:
    paths = RepositoryPaths()
    issues = [
        _issue(finding, paths.from_top(finding.path), fingerprint)
        for finding, fingerprint in with_fingerprints(report.findings)
    ]
    return to_json_text(issues)


def _issue(finding: Finding, path: str, fingerprint: str) -> Json:
    return {
        "type": "issue",
        "check_name": finding.rule,
        "description": message_with_help(finding),
        "categories": ["Bug Risk"],
        "severity": _SEVERITIES[Severity(finding.severity)],
        "fingerprint": fingerprint,
        "location": {"path": path, "lines": {"begin": finding.line, "end": finding.end_line}},
    }
