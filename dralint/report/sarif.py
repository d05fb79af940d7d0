"""The `sarif` format: SARIF 2.1.0, which GitHub code scanning and other tools read."""

from urllib.parse import quote

from dralint.catalog import Rule
from dralint.engine.findings import Finding, Place, Report
from dralint.kube.json_data import Json
from dralint.report.fingerprints import with_fingerprints
from dralint.report.json import to_json_text
from dralint.report.line_hashes import LineHashes
from dralint.report.messages import message_with_help
from dralint.report.repository_paths import RepositoryPaths
from dralint.skips import Skipped
from dralint.version import __version__

_SCHEMA = "https://json.schemastore.org/sarif-2.1.0.json"


def render(report: Report) -> str:
    rules = report.rules
    rule_names = sorted(rules)
    descriptors = [_rule_descriptor(rules[name]) for name in rule_names]
    paths = RepositoryPaths()
    line_hashes = LineHashes()
    results = []
    for finding, fingerprint in with_fingerprints(report.findings):
        fingerprints = _partial_fingerprints(finding, fingerprint, line_hashes)
        results.append(_result(finding, paths, rule_index=rule_names.index(finding.rule), fingerprints=fingerprints))
    notifications = [_notification(skipped, paths, fails=report.fails_on_skip) for skipped in report.skipped]
    invocation = {"executionSuccessful": not report.crashed, "toolExecutionNotifications": notifications}
    run = {
        "tool": {"driver": {"name": "dralint", "version": __version__, "rules": descriptors}},
        "invocations": [invocation],
        "columnKind": "unicodeCodePoints",
        "results": results,
    }
    return to_json_text({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]})


def _rule_descriptor(rule: Rule) -> Json:
    return {
        "id": rule.name,
        "shortDescription": {"text": rule.summary},
        "fullDescription": {"text": rule.summary},
        "help": {"text": rule.page, "markdown": rule.markdown},
        "defaultConfiguration": {"level": rule.severity},
        "properties": {"tags": ["kubernetes", rule.effect]},
    }


def _partial_fingerprints(finding: Finding, fingerprint: str, line_hashes: LineHashes) -> Json:
    if finding.has_outside_text:  # A short text could be guessed from the hash of its line.
        line_hash = f"{fingerprint}:1"
    else:
        line_hash = line_hashes.of(finding.problem.span.source, finding.line)
    return {"dralint/v1": fingerprint, "primaryLocationLineHash": line_hash}


def _result(finding: Finding, paths: RepositoryPaths, *, rule_index: int, fingerprints: Json) -> Json:
    related_locations = []
    links = []
    for number, place in enumerate(finding.related, start=1):
        label = _escape(place.message or f"{paths.from_top(place.path)}:{place.line}")
        related_locations.append({"id": number, "message": {"text": label}, **_location(place, paths)})
        links.append(f"[{label}]({number})")

    message = _escape(message_with_help(finding))
    if links:  # GitHub shows a related location only where the message links to it.
        message += "\nRelated: " + "; ".join(links)
    return {
        "ruleId": finding.rule,
        "ruleIndex": rule_index,
        "level": finding.severity,
        "message": {"text": message},
        "locations": [_location(finding.place, paths)],
        "relatedLocations": related_locations,
        "partialFingerprints": fingerprints,
    }


def _notification(skipped: Skipped, paths: RepositoryPaths, *, fails: bool) -> Json:
    return {
        "level": "warning" if fails else "note",  # An error would say that dralint itself has failed.
        "message": {"text": _escape(skipped.reason)},
        "locations": [{"physicalLocation": {"artifactLocation": _artifact_location(skipped.path, paths)}}],
    }


def _escape(text: str) -> str:
    """SARIF reads `[text](target)` in a message as a link. A backslash makes a bracket or a backslash plain text."""
    return text.replace("\\", "\\\\").replace("[", "\\[").replace("]", "\\]")


def _location(place: Place, paths: RepositoryPaths) -> Json:
    region = {
        "startLine": place.line,
        "startColumn": place.column,
        "endLine": place.end_line,
        "endColumn": place.end_column,
    }
    return {"physicalLocation": {"artifactLocation": _artifact_location(place.path, paths), "region": region}}


def _artifact_location(path: str, paths: RepositoryPaths) -> Json:
    return {"uri": quote(paths.from_top(path), errors="surrogateescape"), "uriBaseId": "%SRCROOT%"}
