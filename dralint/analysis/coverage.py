"""Works out which parts of a project's files the checks get to see."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from dralint.bundles.helm.charts import VALUES_FILE
from dralint.bundles.helm.release import ChartRelease, Render
from dralint.bundles.helm.values import merge_values
from dralint.doubt import Doubt
from dralint.lazy_regex import lazy_regex
from dralint.model.contents import Contents
from dralint.model.pods.pod_specs import is_built_in_workload
from dralint.model.pods.workloads import Workload
from dralint.source.document import Document, TextRange
from dralint.source.dra_text import Marker
from dralint.source.manifest import Manifest
from dralint.source.nodes import YamlNode
from dralint.source.text import Span

_SOURCE_COMMENT = "# Source: "
_DOCUMENT_START = lazy_regex(r"\n---")


class Coverage:
    """The text that the claims, classes and pods of some bundles come from."""

    def __init__(self, all_contents: Iterable[Contents]) -> None:
        self._ranges: defaultdict[str, list[TextRange]] = defaultdict(list)
        self._whole_files: set[str] = set()
        for contents in all_contents:
            self._add(contents)

    def covers_all_of(self, document: Document) -> bool:
        """A quick test that most manifests pass, so that they need not be searched."""
        ranges = set(self._ranges.get(document.source.path, ()))
        return not document.error and all((root.start, root.end) in ranges for root in document.roots)

    def first_unreached(self, path: str, text: str, markers: Sequence[Marker]) -> Marker | None:
        """The first DRA text of a file that no check sees.

        The key of a list counts as seen if any other DRA text of its YAML document is.
        """
        if path in self._whole_files:
            return None
        unreached = _outside(markers, self._ranges.get(path, []))
        if not unreached:
            return None
        starts = [match.start() for match in _DOCUMENT_START.finditer(text)]
        seen_documents = {bisect_right(starts, marker.offset) for marker in set(markers).difference(unreached)}
        for marker in unreached:
            if not marker.is_list or bisect_right(starts, marker.offset) not in seen_documents:
                return marker
        return None

    def _add(self, contents: Contents) -> None:
        bundle = contents.bundle
        nodes = list(_checked_nodes(contents))
        for node in nodes:
            self._ranges[node.source.path].append(TextRange(node.start, node.end))
        for manifest in bundle.manifests:
            for patch in manifest.patches:
                self._add_span(patch.text)
        for render in bundle.renders:
            self._add_render(render, [node for node in nodes if node.source.text == render.output])
        for release in bundle.unrendered_releases:
            for node in _replaced_values(release):
                self._add_span(node.entry_span)
        if not bundle.doubt.has_any(Doubt.UNSEEN_OBJECTS):  # Otherwise a patch may be for an object out of view.
            self._whole_files.update(bundle.files_without_objects)

    def _add_span(self, span: Span) -> None:
        self._ranges[span.source.path].append(TextRange(span.start, span.end))

    def _add_render(self, render: Render, checked_nodes: list[YamlNode]) -> None:
        """A template is seen if something checked is in its output. Values and helpers may have gone into any."""
        if not checked_nodes:
            return
        for node in checked_nodes:
            if template := render.chart.printed_as(_template_name(node)):
                self._whole_files.add(template.path)
        for name, file in render.chart.files.items():
            _, _, base_name = name.rpartition("/")
            is_helper = base_name.startswith("_") and "templates/" in name
            if is_helper or base_name == VALUES_FILE or name.startswith("files/"):
                self._whole_files.add(file.path)
        for node in (*render.release.values.layers, *render.release.post_patches):
            self._add_span(node.span)


def _checked_nodes(contents: Contents) -> Iterator[YamlNode]:
    """The objects, pod specs and single values about DRA that the checks look at."""
    for manifest in _checked_objects(contents):
        yield manifest.node
        if manifest.embedded_in:  # A chart may put an object together from several values.
            yield _with_its_key(manifest.node.get("kind"))
    for mention in contents.class_mentions:
        if not mention.is_in_whole_request:
            yield _with_its_key(mention.node)
    for dropped in contents.dropped_keys:
        yield _with_its_key(dropped.duplicate.dropped)
    for workload in (*contents.workloads, *contents.pods_of_bases):
        if workload.claim_refs or workload.uses or workload.doubt.has_any(Doubt.UNKNOWN_CLAIM_REFS):
            yield from _checked_nodes_of_pod(workload)


def _checked_nodes_of_pod(workload: Workload) -> Iterator[YamlNode]:
    manifest = workload.manifest
    if is_built_in_workload(manifest):
        yield manifest.node
        if not manifest.patches and not manifest.embedded_in:
            return  # All of it is written in one place.
    yield workload.spec
    for ref in workload.claim_refs:
        yield ref.node
    for use in workload.uses:
        yield _with_its_key(use.container.resources.get("claims"))


def _checked_objects(contents: Contents) -> list[Manifest]:
    manifests = [claim.manifest for claim in contents.claims]
    manifests += [device_class.manifest for device_class in contents.classes]
    manifests += contents.unknown_kinds + contents.others.get("DeviceTaintRule", [])
    # Such an object may have its DRA fields in the wrong place, and then that is the finding.
    return manifests + [problem.manifest for problem in contents.admission_problems if problem.manifest]


def _with_its_key(node: YamlNode) -> YamlNode:
    span = node.entry_span
    return YamlNode(node.value, node.source, span.start, span.end)


def _template_name(node: YamlNode) -> str:
    """The name, within its chart, of the template that printed a node."""
    output = node.source.text
    start = output.rfind(_SOURCE_COMMENT, 0, node.start)
    _, _, name = output[start : output.find("\n", start)].rstrip().partition("/")
    return name


def _replaced_values(release: ChartRelease) -> Iterator[YamlNode]:
    """The values that a stronger layer replaces. They never reach a cluster, so there is nothing to check."""
    layers = release.values.layers
    if len(layers) < 2:
        return
    merged = merge_values(layers)
    pending = [(layer, merged) for layer in layers]
    while pending:
        written, final = pending.pop()
        if written.is_map and final.is_map:
            pending += [(child, final.get(key)) for key, child in written.fields.items()]
        elif written.span.identity != final.span.identity:
            yield written


def _outside(markers: Sequence[Marker], ranges: Sequence[TextRange]) -> list[Marker]:
    """The markers, which must be in order, that are in none of the ranges."""
    waiting = sorted(ranges, reverse=True)
    covered_until = 0
    outside = []
    for marker in markers:
        while waiting and waiting[-1].start <= marker.offset:
            covered_until = max(covered_until, waiting.pop().end)
        if marker.offset >= covered_until:
            outside.append(marker)
    return outside
