"""Sentences about a finding that the formats put together."""

from dralint.catalog import Effect, Severity, Trait, load_rule
from dralint.engine.findings import Finding

_API_VERSION = load_rule("api-version")
_BUILT_IN_GROUPS = ("", "apps", "batch", "resource.k8s.io")


def message_with_help(finding: Finding) -> str:
    """For a format that has only one text for each finding."""
    if finding.help:
        return f"{finding.message}; {finding.help}"
    return finding.message


def outcome(finding: Finding) -> str:
    """What the cluster will do."""
    if finding.problem.outcome:
        return finding.problem.outcome
    kind = finding.object.kind
    is_rejected = Effect(finding.effect) is Effect.REJECTED and not finding.has_trait(Trait.FAILS_BEFORE_APPLY)
    if not is_rejected or not kind:
        return finding.problem.rule.outcome
    verb = "will" if finding.is_at_least(Severity.ERROR) else "may"
    if _is_object_itself_refused(finding):
        return f"the API server {verb} refuse this {kind}"
    return f"the API server {verb} refuse the pods of this {kind}"


def _is_object_itself_refused(finding: Finding) -> bool:
    """The API server does not validate the pod spec in a custom resource, only the pods that are made from it."""
    if finding.problem.rule is _API_VERSION:
        return True
    manifest = finding.problem.manifest
    return manifest is not None and manifest.group in _BUILT_IN_GROUPS
