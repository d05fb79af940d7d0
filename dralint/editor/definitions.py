"""Go to definition: from a container's claim to the pod's, from there to the claim or template, and to the class."""

from collections.abc import Iterator
from typing import NamedTuple

from dralint.bundles.helm.snapshot import is_in_archive
from dralint.engine.scope import Scope
from dralint.lazy_regex import lazy_regex
from dralint.model.project import ProjectModel
from dralint.model.references.links import Link
from dralint.model.view import BundleView
from dralint.source.nodes import YamlNode
from dralint.source.origin import as_written, origin_of
from dralint.source.text import Span, SpanId

_KEY_AT_THE_END = lazy_regex(r"""\b\w+:[ \t]*["']?$""")


class _Reference(NamedTuple):
    """A name that refers to something, and the names in the definitions that it leads to."""

    name: YamlNode
    targets: list[YamlNode]

    def is_at(self, path: str, offset: int) -> bool:
        """The cursor may be on the value or on its key, and on what a chart's template prints the value with."""
        origin = origin_of(self.name.span)
        if not origin.is_rendered:
            return _holds(self.name.entry_span, path, offset)
        spans = [origin.span, *(placement.span for placement in origin.placements)]
        return any(_holds(_with_its_key(span), path, offset) for span in spans)


def _holds(span: Span, path: str, offset: int) -> bool:
    return span.source.path == path and span.start <= offset <= span.end


def _with_its_key(span: Span) -> Span:
    """Traced text is not parsed, so the key is looked for on the same line."""
    line_start = span.start - (span.source.position(span.start).column - 1)
    key = _KEY_AT_THE_END.search(span.source.text, line_start, span.start)
    return span._replace(start=key.start()) if key else span


def find_definitions(model: ProjectModel, path: str, offset: int) -> list[Span]:
    """Where the name under the cursor is defined. Each bundle that includes the file may give another answer."""
    scope = Scope([path])
    targets: list[YamlNode] = []
    for view in (*scope.views_in(model), *scope.tentative_views_in(model)):
        for reference in _references(view):
            if reference.targets and reference.name.present and reference.is_at(path, offset):
                targets += reference.targets

    spans: dict[SpanId, Span] = {}
    for target in targets:
        span = as_written(target.span)
        if span.is_in_a_file and not is_in_archive(span.source.path):
            spans[span.identity] = span
    return list(spans.values())


def _references(view: BundleView) -> Iterator[_Reference]:
    for workload in view.contents.workloads:
        for link in view.links_of(workload):
            yield from _references_of_link(link)
    for claim in view.contents.claims:
        for option in claim.options:
            if device_class := view.device_class(option.class_name):
                yield _Reference(option.class_node, [device_class.manifest.name_node])


def _references_of_link(link: Link) -> Iterator[_Reference]:
    """The names in one item of a pod's `resourceClaims`, and in the containers that use it."""
    claim_names = [claim.name_node for claim in link.candidates]
    yield _Reference(link.ref.target, claim_names)
    yield _Reference(link.ref.name_node, claim_names)

    requests = link.claim.requests if link.claim else []
    for _, container_claim in link.workload.uses:
        if container_claim.name.value != link.ref.name:
            continue
        yield _Reference(container_claim.name, [link.ref.name_node])
        request_name = container_claim.request
        targets = [request.node.get("name") for request in requests if request.name == request_name.value]
        yield _Reference(request_name, targets)
