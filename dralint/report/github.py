"""The `github` format: workflow commands, which GitHub Actions shows as annotations.

GitHub makes annotations of only the first ten commands of each level in a step, so the most serious findings come
first. Its log shows every command, but only the message, so each message begins with the finding's place.
"""

from dralint.catalog import Effect, Severity, Trait
from dralint.engine.findings import Finding, Report
from dralint.report.messages import message_with_help
from dralint.report.repository_paths import RepositoryPaths
from dralint.words import printable

_COMMANDS = {Severity.ERROR: "error", Severity.WARNING: "warning", Severity.NOTE: "notice"}
_EFFECTS_FROM_MILDEST = (Effect.WASTED, Effect.POLICY, Effect.NO_DEVICE, Effect.PENDING, Effect.REJECTED)


def render(report: Report) -> str:
    paths = RepositoryPaths()
    findings = sorted(report.findings, key=_seriousness, reverse=True)
    return "".join(_annotation(finding, paths.from_top(finding.path)) for finding in findings)


def _seriousness(finding: Finding) -> tuple[int, bool, int]:
    """A finding that is always reported says that something could not be checked, so it may hide any other."""
    return (
        Severity(finding.severity).rank,
        finding.has_trait(Trait.ALWAYS_REPORTED),
        _EFFECTS_FROM_MILDEST.index(Effect(finding.effect)),
    )


def _annotation(finding: Finding, path: str) -> str:
    properties = [
        f"file={_escape_property(path)}",
        f"line={finding.line}",
        f"endLine={finding.end_line}",
    ]
    # GitHub takes columns only for an annotation that is on one line.
    if finding.line == finding.end_line:
        properties.append(f"col={finding.column}")
        properties.append(f"endColumn={finding.end_column}")
    properties.append(f"title=dralint {_escape_property(finding.rule)}")
    command = _COMMANDS[Severity(finding.severity)]
    place = f"{printable(path)}:{finding.line}:{finding.column}"
    message = _escape_message(f"{place}: {finding.rule}: {message_with_help(finding)}")
    return f"::{command} {','.join(properties)}::{message}\n"


def _escape_message(text: str) -> str:
    lines = text.replace("%", "%25").replace("\r", "%0D").split("\n")
    return "%0A".join(printable(line) for line in lines)


def _escape_property(text: str) -> str:
    return _escape_message(text).replace(":", "%3A").replace(",", "%2C")
