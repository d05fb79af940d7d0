"""Decides which workloads and claims a policy applies to."""

from fnmatch import fnmatchcase
from typing import Any, NamedTuple

from dralint.kube.selectors import has_labels
from dralint.model.claims import Claim
from dralint.model.pods.workloads import Workload
from dralint.source.gitignore import gitignore_matcher
from dralint.source.manifest import Manifest
from dralint.source.nodes import YamlNode
from dralint.source.origin import as_written


class PolicyTarget(NamedTuple):
    """What a policy's `match` and `except` are compared with."""

    namespace: str | None
    labels: dict[str, str]
    path: str
    include_chain: tuple[str, ...]


def workload_target(workload: Workload) -> PolicyTarget:
    """A workload has its object's labels and its pods' labels."""
    labels = workload.manifest.labels | workload.labels.written_fields
    return _target(workload.manifest, workload.namespace, labels)


def claim_targets(claim: Claim, users: list[Workload]) -> list[PolicyTarget]:
    """A claim is judged as a part of each workload that uses it, or by itself if none does."""
    if not users:
        return [_target(claim.manifest, claim.namespace, claim.manifest.labels)]
    targets = []
    for user in map(workload_target, users):
        labels = claim.manifest.labels | user.labels
        targets.append(user._replace(namespace=user.namespace or claim.namespace, labels=labels))
    return targets


def _target(manifest: Manifest, namespace: str | None, labels: dict[str, str]) -> PolicyTarget:
    path = as_written(manifest.node.span).source.path
    return PolicyTarget(namespace, labels, path, manifest.include_chain)


class TargetMatcher:
    """A policy's `match` or `except`. All the conditions that it sets must hold."""

    def __init__(self, node: YamlNode, root: str) -> None:
        conditions: dict[str, Any] = {key: child.plain() for key, child in node.fields.items() if child.present}
        self.is_empty = not conditions
        self._namespace_patterns: list[str] | None = conditions.get("namespaces")
        self._labels: dict[str, str] = conditions.get("labels", {})
        self._matches_path = gitignore_matcher(root, conditions["paths"]) if "paths" in conditions else None

    def matches(self, target: PolicyTarget) -> bool:
        if self._namespace_patterns is not None and not matches_any(target.namespace, self._namespace_patterns):
            return False
        if self._matches_path and not any(map(self._matches_path, (target.path, *target.include_chain))):
            return False
        return has_labels(self._labels, target.labels)


def matches_any(name: str | None, patterns: list[str]) -> bool:
    """A name that is not known matches no pattern."""
    return any(name and fnmatchcase(name, pattern) for pattern in patterns)
