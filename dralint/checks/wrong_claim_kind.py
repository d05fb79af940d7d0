"""A pod names a template as if it were a claim, or the reverse."""

from collections.abc import Iterator

from dralint.analysis.sharing import sign_of_sharing
from dralint.catalog import load_rule
from dralint.edits import rename
from dralint.model.claims import ClaimKind
from dralint.model.references.links import LinkStatus
from dralint.model.view import BundleView
from dralint.problems import Fix, Problem, Related
from dralint.words import quote

RULE = load_rule("wrong-claim-kind")


def check(view: BundleView) -> Iterator[Problem]:
    for link in view.links(LinkStatus.WRONG_KIND):
        (claim,) = link.candidates
        is_template = claim.kind is ClaimKind.TEMPLATE
        expected_kind = ClaimKind.CLAIM if is_template else ClaimKind.TEMPLATE
        written_field = expected_kind.reference_field
        fitting_field = claim.kind.reference_field

        fix = None
        if is_template and (link.workload.pods or 0) > 1 and sign_of_sharing(claim):
            # The pods are meant to share, so it is the template that has to change.
            help = f"to share one device, make {quote(claim.name)} a ResourceClaim, with a single spec"
        else:
            result = "a device for each pod" if is_template else "one device that all pods share"
            help = f"write {fitting_field} for {result}, or make {quote(claim.name)} a {expected_kind}"
            fix = Fix(f"write {fitting_field}", (rename(link.ref.node, written_field, fitting_field),))
        yield Problem(
            RULE,
            link.ref.target.span,
            f"{written_field} needs a {expected_kind}, but {quote(claim.name)} is a {claim.kind}",
            manifest=link.workload.manifest,
            help=help,
            related=(Related(claim.name_node.span, f"this is a {claim.kind}"),),
            fix=fix,
        )
