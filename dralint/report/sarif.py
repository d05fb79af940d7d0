"""Findings as SARIF 2.1.0."""

from typing import Any
from urllib.parse import quote

from dralint.engine.findings import Place, Report
from dralint.report.machine import dump, fingerprinted, with_help
from dralint.version import __version__


def _message(text: str) -> dict[str, str]:
    """Square brackets would otherwise make a link of a user's text."""
    return {"text": text.replace("](", "\\](")}


def _artifact(path: str) -> dict[str, str]:
    return {"uri": quote(path, errors="surrogateescape"), "uriBaseId": "%SRCROOT%"}


def _location(place: Place) -> dict[str, Any]:
    region = {
        "startLine": place.line,
        "startColumn": place.column,
        "endLine": place.end_line,
        "endColumn": place.end_column,
    }
    return {"physicalLocation": {"artifactLocation": _artifact(place.path), "region": region}}


def as_sarif(report: Report) -> str:
    names = sorted({finding.rule for finding in report.findings})
    rules = [
        {
            "id": rule.name,
            "shortDescription": {"text": rule.summary},
            "fullDescription": {"text": rule.summary},
            "help": {"text": rule.page, "markdown": rule.page},
            "defaultConfiguration": {"level": rule.severity},
            "properties": {"tags": ["kubernetes", rule.effect]},
        }
        for rule in map(report.rules.__getitem__, names)
    ]
    results = [
        {
            "ruleId": finding.rule,
            "ruleIndex": names.index(finding.rule),
            "level": finding.severity,
            "message": _message(with_help(finding)),
            "locations": [_location(finding.place)],
            "relatedLocations": [
                {"id": number, "message": _message(place.message), **_location(place)}
                for number, place in enumerate(finding.related, 1)
            ],
            "partialFingerprints": {"dralint/v1": fingerprint},
        }
        for finding, fingerprint in fingerprinted(report)
    ]
    skipped = [
        {
            "level": "note",
            "message": _message(skip.reason),
            "locations": [{"physicalLocation": {"artifactLocation": _artifact(skip.path)}}],
        }
        for skip in report.skipped
    ]
    run = {
        "tool": {"driver": {"name": "dralint", "version": __version__, "rules": rules}},
        "invocations": [{"executionSuccessful": not report.crashed, "toolExecutionNotifications": skipped}],
        "columnKind": "unicodeCodePoints",
        "results": results,
    }
    return dump({"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run]})
