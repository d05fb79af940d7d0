"""The built-in policies, which a project switches on with a setting and no expression."""

from collections.abc import Iterator
from typing import NamedTuple

from dralint.analysis.counting.stray_limits import all_workloads
from dralint.doubt import Doubt
from dralint.model.claims import Claim, ClaimKind, RequestOption
from dralint.model.pods.workloads import Workload
from dralint.model.view import BundleView
from dralint.policies.policy import Policy
from dralint.policies.targets import claim_targets, matches_any, workload_target
from dralint.problems import Problem
from dralint.source.text import Span
from dralint.words import join_quoted, quote


class _Violation(NamedTuple):
    """One way in which a claim breaks a policy."""

    span: Span
    detail: str
    help: str


def check_builtin(policy: Policy, view: BundleView) -> Iterator[Problem]:
    for claim in view.claims(despite=Doubt.ANY):
        users = [user.workload for user in view.project.users_of(claim)]
        if any(map(policy.applies_to, claim_targets(claim, users))):
            for violation in _violations(policy, claim):
                yield policy.problem(violation.span, claim.manifest, detail=violation.detail, help=violation.help)

    for workload in all_workloads(view):
        if policy.applies_to(workload_target(workload)):
            yield from _check_claim_kinds(policy, workload)
            yield from _check_claims_in_inventory(policy, view, workload)
            yield from _check_legacy_limits(policy, view, workload)


def _violations(policy: Policy, claim: Claim) -> Iterator[_Violation]:
    forbidden = policy.strings("forbid")
    requires_selectors = policy.node.get("require-selectors").value and (claim.is_private or not claim.is_generated)
    for option in claim.options:
        yield from _class_violations(policy, option)
        if "admin-access" in forbidden and option.admin_access:
            yield _Violation(option.admin_node.entry_span, "adminAccess is not allowed", "remove it")
        if "allocation-mode-all" in forbidden and option.count is None:
            yield _Violation(option.mode_node.entry_span, "allocationMode All is not allowed", "ask for a count")
        if requires_selectors and not option.selectors:
            detail = f"the request {quote(option.name)} has no selector"
            yield _Violation(option.class_node.head_span, detail, "say which devices it needs")


def _class_violations(policy: Policy, option: RequestOption) -> Iterator[_Violation]:
    if not policy.node.get("allowed-classes").present or not option.class_name:
        return
    allowed = policy.strings("allowed-classes")
    if not matches_any(option.class_name, allowed):
        help = f"use {join_quoted(allowed, 'or')}" if allowed else ""
        yield _Violation(option.class_node.span, f"the class {quote(option.class_name)} is not allowed", help)


def _check_claim_kinds(policy: Policy, workload: Workload) -> Iterator[Problem]:
    wanted = policy.node.get("claims").written
    for ref in workload.claim_refs:
        if wanted == "dedicated" and ref.kind is ClaimKind.CLAIM:
            detail = "each pod must have its own claim"
            help = "name a template with resourceClaimTemplateName"
        elif wanted == "shared" and ref.kind is ClaimKind.TEMPLATE:
            detail = "pods must share a claim"
            help = "name a ResourceClaim with resourceClaimName"
        else:
            continue
        yield policy.problem(ref.target.span, workload.manifest, detail=detail, help=help)


def _check_claims_in_inventory(policy: Policy, view: BundleView, workload: Workload) -> Iterator[Problem]:
    """Such a claim has no place to point at, so the pod's reference gets its problems."""
    for user in view.resolved_refs(workload, despite=Doubt.ANY):
        if not user.claim.is_from_inventory:
            continue
        for violation in _violations(policy, user.claim):
            yield policy.problem(user.ref.target.span, workload.manifest, detail=violation.detail, help=violation.help)


def _check_legacy_limits(policy: Policy, view: BundleView, workload: Workload) -> Iterator[Problem]:
    if "legacy-limits" not in policy.strings("forbid"):
        return
    for _, limit in workload.limits:
        if view.project.drivers.legacy(limit.resource):
            yield policy.problem(
                limit.node.entry_span,
                workload.manifest,
                detail=f"the legacy limit {limit.resource} is not allowed",
                help="ask for a claim in its place; dralint migrate converts most limits",
            )
