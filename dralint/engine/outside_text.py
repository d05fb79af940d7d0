"""Keeps the text of files outside the repository out of a report, where the configuration leads to such files."""

from collections.abc import Iterable
from dataclasses import replace

from dralint.bundles.bundle import Bundle
from dralint.engine.findings import Finding, Subject
from dralint.problems import Related
from dralint.skips import Skip
from dralint.source.boundary import TEXT_NOT_SHOWN, Boundary

_LEFT_OUT = "..."


def finding_to_show(finding: Finding, bundles: Iterable[Bundle], boundary: Boundary) -> Finding:
    """A message may quote any value of its bundle, so it is replaced if a chart or values from outside went in."""
    if not boundary.unquoted:
        return finding
    problem = finding.problem
    paths = {span.source.path for span in (problem.span, *(related.span for related in problem.related))}
    finding = replace(finding, unquoted_paths=frozenset(path for path in paths if not boundary.may_quote(path)))
    if boundary.may_quote(problem.span.source.path) and not any(has_outside_input(each, boundary) for each in bundles):
        return finding

    message = f"{problem.rule.summary} ({TEXT_NOT_SHOWN})"
    related = tuple(Related(related.span, "") for related in problem.related)
    return replace(
        finding,
        message=message,
        help="",
        object=Subject(),
        related=tuple(place._replace(message="") for place in finding.related),
        overlays=(),
        problem=replace(problem, message=message, help="", related=related, fix=None),
        has_outside_text=True,
    )


def skip_to_show(skip: Skip, bundle: Bundle, boundary: Boundary) -> Skip:
    if has_outside_input(bundle, boundary):
        return skip._replace(details=tuple((name, _LEFT_OUT) for name, _ in skip.details))
    return skip


def has_outside_input(bundle: Bundle, boundary: Boundary) -> bool:
    if not boundary.unquoted:
        return False
    if not all(map(boundary.may_quote, (bundle.path, *bundle.input_paths))):
        return True
    return bundle.declared_in is not None and has_outside_input(bundle.declared_in, boundary)
