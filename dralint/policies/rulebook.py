"""All of a project's policies, ready to run like rules."""

from collections.abc import Iterator
from functools import partial
from typing import Protocol

from dralint.config.settings import Config
from dralint.doubt import Doubt
from dralint.model.references.links import Link
from dralint.model.view import BundleView
from dralint.policies.builtin import check_builtin
from dralint.policies.cel_view import ProjectFacts
from dralint.policies.device_caps import DeviceCaps
from dralint.policies.expression import PolicyExpression
from dralint.policies.policy import Policy
from dralint.policies.targets import workload_target
from dralint.problems import Problem
from dralint.skips import Skip, SkipKind, skip_at
from dralint.words import quote

_SETTINGS_THAT_READ_CLAIMS = ("allowed-classes", "max-devices", "forbid", "require-selectors", "expression")


class IsExcluded(Protocol):
    """Tells whether a file gets no findings of a policy."""

    def __call__(self, path: str, *, is_binding: bool) -> bool: ...


class ActivePolicy:
    """A policy that is not switched off, with its expression compiled."""

    def __init__(self, policy: Policy, facts: ProjectFacts, is_excluded: IsExcluded) -> None:
        self._policy = policy
        self.rule = policy.rule
        self._caps = None
        if policy.node.get("max-devices").present:
            self._caps = DeviceCaps(policy, partial(is_excluded, is_binding=not self.rule.suppressible))
        self.expression = PolicyExpression(policy, facts) if policy.node.get("expression").present else None

    def check(self, view: BundleView) -> Iterator[Problem | Skip]:
        for result in self._check(view):
            if isinstance(result, Skip):
                result = result._replace(is_binding=not self.rule.suppressible)
            yield result

    def _check(self, view: BundleView) -> Iterator[Problem | Skip]:
        yield from check_builtin(self._policy, view)
        if self._caps:
            yield from self._caps.check(view)
        if self.expression:
            yield from self.expression.check(view)
        if any(self._policy.node.get(key).present for key in _SETTINGS_THAT_READ_CLAIMS):
            yield from self._hidden_claims(view)

    def _hidden_claims(self, view: BundleView) -> Iterator[Skip]:
        for workload in view.workloads(despite=Doubt.ANY):
            for link in view.links_of(workload):
                target = link.ref.target
                if target.present and _hides_requests(link) and self._policy.applies_to(workload_target(workload)):
                    yield skip_at(SkipKind.POLICY_CANNOT_SEE, target, name=quote(target.written))


def _hides_requests(link: Link) -> bool:
    """Whether a claim that may exist asks for devices that are not known. What has a finding or a skip is left out."""
    if link.is_broken:
        return False
    if link.claim is None:
        return True
    return link.claim.doubt.has_any(Doubt.UNKNOWN_REQUESTS) and not link.claim.doubt.has_any(Doubt.UNKNOWN_SPEC)


class Rulebook:
    """The policies of one configuration."""

    def __init__(self, config: Config, root: str, is_excluded: IsExcluded) -> None:
        policies = Policy.all_of(config, root)
        self.rules = [policy.rule for policy in policies]
        facts = ProjectFacts(root, {cluster.name: cluster.labels for cluster in config.clusters})
        self.active = [
            ActivePolicy(policy, facts, is_excluded)
            for policy in policies
            if config.severities.get(policy.name) != "off"
        ]
        self.errors: list[Problem] = []
        """A problem for each expression that does not compile."""
        for active in self.active:
            if active.expression and active.expression.compile_error:
                self.errors.append(active.expression.compile_error)
