"""Nothing defines the claim or template that a pod names."""

from collections.abc import Iterator

from dralint.catalog import Severity, load_rule
from dralint.doubt import Doubt
from dralint.model.pods.workloads import PodLayout
from dralint.model.references.links import Link, LinkStatus
from dralint.model.view import BundleView
from dralint.problems import Problem, Related
from dralint.words import quote

RULE = load_rule("claim-not-found")


def check(view: BundleView) -> Iterator[Problem]:
    if missing := view.links(LinkStatus.MISSING):
        yield from _missing(view, missing)
    if view.bundle.is_tentative or view.bundle.renders:
        yield from _near_misses(view)


def _missing(view: BundleView, links: list[Link]) -> Iterator[Problem]:
    from dralint.analysis.missing_claims import Explainer

    explainer = Explainer(view)
    has_unused_claim = any(not view.project.users_of(claim) for claim in view.claims(despite=Doubt.ANY))
    for link in links:
        explanation = explainer.explain(link)
        if explanation is None:
            yield _unexplained(view, link, has_unused_claim=has_unused_claim)
            continue
        yield Problem(
            RULE,
            link.ref.target.span,
            _message(link),
            manifest=link.workload.manifest,
            help=explanation.help,
            related=explanation.related,
            fix=explanation.fix,
            severity=_severity(view, link),
        )


def _unexplained(view: BundleView, link: Link, *, has_unused_claim: bool) -> Problem:
    """Nothing in view suggests what was meant, so the claim may be made elsewhere."""
    workload = link.workload
    help = f"add the {link.ref.kind}; or, if it is made elsewhere, list it under external in .dralint.yaml"
    covered = view.cluster.inventory.only_namespace
    if covered not in (None, workload.namespace):
        help += f"; the inventory covers only the namespace {quote(covered)}"
    message = _message(link)
    severity = _severity(view, link)
    if workload.layout is PodLayout.CHART_VALUES:
        message += ", unless the chart creates it"
        severity = Severity.WARNING if has_unused_claim else Severity.NOTE
    elif workload.undeclared_uses and severity is None and not view.project.definitions.claims:
        severity = Severity.NOTE  # The claims may all be kept elsewhere, and the workload is refused anyway.
    return Problem(RULE, link.ref.target.span, message, manifest=workload.manifest, help=help, severity=severity)


def _message(link: Link) -> str:
    return f"no {link.ref.kind} is named {quote(link.ref.target.written)}"


def _severity(view: BundleView, link: Link) -> Severity | None:
    """None for the rule's own severity."""
    is_missing_in_cluster = view.cluster.inventory.shows_claims_of(link.workload.namespace)
    return Severity.ERROR if is_missing_in_cluster else None


def _near_misses(view: BundleView) -> Iterator[Problem]:
    from dralint.analysis.near_misses import misspelt_target, unused_misspelt_target, usual_name

    for link in view.links(LinkStatus.UNKNOWN):
        intended = None
        if view.bundle.is_tentative or link.ref.target.is_unknown:
            intended = misspelt_target(view, link)
        elif view.bundle.lacks_a_dependency:
            intended = unused_misspelt_target(view, link)
        if intended:
            name = quote(usual_name(intended))
            yield Problem(
                RULE,
                link.ref.target.span,
                _message(link),
                manifest=link.workload.manifest,
                help=f"did you mean {name}?",
                related=(Related(intended.name_node.span, f"this is named {name}"),),
            )
