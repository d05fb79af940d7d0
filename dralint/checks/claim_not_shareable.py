"""Pods share a claim that cannot serve them all."""

from collections.abc import Iterator

from dralint.checks._sharing import why_unshareable
from dralint.model.world import View
from dralint.problems import Problem, Related


def check(view: View) -> Iterator[Problem]:
    for link in view.links:
        if not link.claim or not (why := why_unshareable(view, link)):
            continue
        *earlier, last = sorted(view.fellow_users(link), key=lambda each: each.entry.reference.span.place)
        if last is link:
            yield Problem(
                "claim-not-shareable",
                link.entry.reference.span,
                f"several pods share {link.claim.title}, but {why}",
                "give each pod its own: make it a ResourceClaimTemplate, named with resourceClaimTemplateName",
                link.workload.manifest,
                tuple(Related(each.entry.reference.span, f"{each.workload.title} uses it too") for each in earlier[:3]),
            )
