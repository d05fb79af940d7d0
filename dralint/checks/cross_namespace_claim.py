"""The claim or template exists only in another namespace."""

from collections.abc import Iterator

from dralint.catalog import load_rule
from dralint.model.claims import ClaimKind
from dralint.model.references.links import LinkStatus
from dralint.model.view import BundleView
from dralint.problems import Problem, Related
from dralint.words import quote

RULE = load_rule("cross-namespace-claim")


def check(view: BundleView) -> Iterator[Problem]:
    for link in view.links(LinkStatus.OTHER_NAMESPACE):
        (claim,) = link.candidates
        pod_namespace = quote(link.workload.namespace)
        help = f"define it in {pod_namespace}, or move the pod"
        if claim.kind is ClaimKind.CLAIM:
            help += "; to share a device, each namespace needs its own claim and a driver with consumable capacity"
        yield Problem(
            RULE,
            link.ref.target.span,
            f"{claim.title} is in namespace {quote(claim.namespace)}, and a pod in {pod_namespace} cannot use it",
            manifest=link.workload.manifest,
            help=help,
            related=(Related(claim.name_node.span, f"defined in namespace {quote(claim.namespace)}"),),
        )
