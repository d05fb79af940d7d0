"""A container names a request that its claim does not have."""

from collections.abc import Iterator

from dralint.catalog import load_rule
from dralint.doubt import Doubt, all_but
from dralint.edits import set_value
from dralint.kube import names
from dralint.model.claims import Claim, Request
from dralint.model.pods.workloads import ClaimUse, Workload
from dralint.model.view import BundleView
from dralint.problems import Fix, Problem, Related
from dralint.words import closest, join_quoted, quote

RULE = load_rule("unknown-request")

_MAX_RELATED = 3


def check(view: BundleView) -> Iterator[Problem]:
    for workload in view.workloads(despite=Doubt.ANY):
        for use in workload.uses:
            request_name = use.claim.request.text
            if not request_name or names.dns_label_error(request_name):
                continue  # It names no request, or the API server refuses the name.
            for user in view.resolved_refs(workload, despite=all_but(Doubt.UNKNOWN_REQUESTS)):
                has_request = any(request.name == request_name for request in user.claim.requests)
                if use.claim.name.value == user.ref.name and not has_request:
                    yield _problem(workload, use, user.claim)


def _problem(workload: Workload, use: ClaimUse, claim: Claim) -> Problem:
    node = use.claim.request
    request_names = [request.name for request in claim.requests]
    intended = request_names[0] if len(request_names) == 1 else closest(node.written, request_names)
    help = f"it has {join_quoted(request_names) or 'none'}"
    fix = None
    if intended:
        help = f"did you mean {quote(intended)}?"
        fix = Fix(f"name {quote(intended)}", (set_value(node, intended),))
    return Problem(
        RULE,
        node.span,
        f"{claim.title} has no request {quote(node.written)}, so {use.container.title} gets no device from it",
        manifest=workload.manifest,
        help=help,
        related=tuple(map(_existing_request, claim.requests[:_MAX_RELATED])),
        fix=fix,
    )


def _existing_request(request: Request) -> Related:
    return Related(request.node.get("name").span, f"the claim has {quote(request.name)}")
