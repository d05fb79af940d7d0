"""The rules and policies of one project, as its configuration and the options adjust them."""

from dralint import catalog, checks
from dralint.catalog import RequiredOption, Rule, Severity, Trait
from dralint.checks import Check
from dralint.engine.projects.project import Project
from dralint.model.clusters.cluster import Cluster
from dralint.problems import Problem

_OFF = "off"


class RuleSet:
    """Every check always runs, so that the answer does not depend on `--select`. This only filters the results."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._options = project.options
        self._configured_severities = project.config.severities
        self.by_name = {name: catalog.load_rule(name) for name in catalog.names()}
        self.policy_errors: list[Problem] = []
        """The policies that do not compile."""
        self._policy_checks: list[Check] = []
        if project.config.policies:
            self._add_policies()
        self._outer_names: set[str] = set()
        """The policies of outer projects. They can be named here, but it is those projects that run them."""
        if project.config.outer:
            self._add_outer_policies()

    def _add_policies(self) -> None:
        from dralint.policies.rulebook import Rulebook  # Most projects have none, and need not wait for this.

        rulebook = Rulebook(self._project.config, self._project.pattern_root, self._project.is_excluded)
        self.by_name |= {rule.name: rule for rule in rulebook.rules}
        self._policy_checks = [Check(policy.rule, policy.check) for policy in rulebook.active]
        self.policy_errors = rulebook.errors

    def _add_outer_policies(self) -> None:
        from dralint.policies.policy import Policy

        outer = {policy.name: policy.rule for policy in Policy.binding_from_outside(self._project.config)}
        self._outer_names = outer.keys() - self.by_name.keys()
        self.by_name = outer | self.by_name

    def checks_for(self, cluster: Cluster) -> list[Check]:
        hardware_checks = checks.hardware_checks() if cluster.has_inventory_or_hardware else []
        return [*checks.manifest_checks(), *hardware_checks, *self._policy_checks]

    def is_reported(self, rule: Rule) -> bool:
        if Trait.ALWAYS_REPORTED in rule.traits:
            return True
        if rule.name in self._options.ignore:
            return False
        if self._options.select:
            return rule.name in self._options.select
        return not self._is_off(rule)

    def could_fire(self, rule: Rule) -> bool:
        """False if the rule's silence in this run shows nothing."""
        if self._options.cluster:  # The finding may show in another cluster.
            return False
        if rule.name in self._outer_names:
            return False
        has_inventory = any(cluster.has_inventory_or_hardware for cluster in self._project.clusters.values())
        if rule.needs is RequiredOption.INVENTORY and not has_inventory:
            return False
        if rule.needs is RequiredOption.SINCE and not self._options.since:
            return False
        return not self._is_off(rule)

    def severity_of(self, problem: Problem) -> Severity:
        """The configuration has the last word."""
        configured = self._configured_severities.get(problem.rule.name, _OFF)
        if configured == _OFF or Trait.ALWAYS_REPORTED in problem.rule.traits:
            return problem.own_severity
        return Severity(configured)

    def _is_off(self, rule: Rule) -> bool:
        return self._configured_severities.get(rule.name) == _OFF
