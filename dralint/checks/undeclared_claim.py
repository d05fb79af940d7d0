"""A container names a claim that its pod does not declare."""

from collections.abc import Iterator

from dralint.catalog import Severity, load_rule
from dralint.doubt import Doubt, all_but
from dralint.edits import set_value
from dralint.model.pods.workloads import ClaimUse, PodClaimRef, PodLayout, Workload
from dralint.model.view import BundleView
from dralint.problems import Fix, Problem, Related
from dralint.words import closest, join_quoted, quote

RULE = load_rule("undeclared-claim")

_MAX_RELATED = 3


def check(view: BundleView) -> Iterator[Problem]:
    for workload in view.workloads(despite=all_but(Doubt.DUPLICATE_KEY)):
        for use in workload.undeclared_uses:
            yield _problem(workload, use)


def _problem(workload: Workload, use: ClaimUse) -> Problem:
    name = use.claim.name.written
    intended = _intended_name(workload, use)
    help = _help(workload, name, intended)
    if _ref_to_object_named(workload, name):
        help = f"a container names the pod's entry, not the claim or template itself; {help}"

    is_uncertain = workload.layout is PodLayout.CHART_VALUES or workload.is_part_of_pod
    fix = None
    if intended is not None:
        is_only_choice = len(workload.claim_refs) == 1 and len(use.container.claims) == 1
        edit = set_value(use.claim.name, intended)
        fix = Fix(f"rename it to {quote(intended)}", (edit,), safe=is_only_choice and not is_uncertain)

    shown_refs = workload.claim_refs[:_MAX_RELATED]
    return Problem(
        RULE,
        use.claim.name.span,
        f"{use.container.title} uses claim {quote(name)}, which the pod does not declare",
        manifest=workload.manifest,
        help=help,
        related=tuple(Related(ref.name_node.span, f"the pod declares {quote(ref.name)}") for ref in shown_refs),
        fix=fix,
        severity=Severity.WARNING if is_uncertain else None,
    )


def _intended_name(workload: Workload, use: ClaimUse) -> str | None:
    """The pod's claim that the author probably meant. It cannot be one that the container uses already."""
    name = use.claim.name.written
    declared = [ref.name for ref in workload.claim_refs]
    intended: str | None
    if len(declared) == 1:
        (intended,) = declared
    elif ref := _ref_to_object_named(workload, name):
        intended = ref.name
    else:
        intended = closest(name, declared)
    if any(claim.name.value == intended for claim in use.container.claims):
        return None
    return intended


def _ref_to_object_named(workload: Workload, name: str) -> PodClaimRef | None:
    for ref in workload.claim_refs:
        if ref.target.value == name:
            return ref
    return None


def _help(workload: Workload, name: str, intended: str | None) -> str:
    declared = [ref.name for ref in workload.claim_refs]
    if not declared:
        return f"add resourceClaims to the pod's spec, with an entry {quote(name)} for a claim or template"
    if intended is None:
        return f"declare it in the pod's resourceClaims, which has {join_quoted(declared)}, or remove it"
    if len(declared) == 1:
        return f"rename it to {quote(intended)}"
    return f"did you mean {quote(intended)}?"
