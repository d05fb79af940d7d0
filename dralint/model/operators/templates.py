"""The templates that an operator makes for the pods of one object."""

from collections.abc import Iterator
from dataclasses import replace

from dralint.admission import objects
from dralint.admission.result import AdmissionResult
from dralint.config.operators.description import CreatedTemplate, InnerTemplates, SelectorSource
from dralint.model.claim_reader import read_claim
from dralint.model.claims import Claim, ClaimKind
from dralint.model.operators.variables import Variables
from dralint.source.manifest import DRA_GROUP, Manifest
from dralint.source.nodes import ABSENT, YamlNode, wrap
from dralint.source.string_positions import span_inside
from dralint.source.text import Span

_DEFAULT_REQUEST_NAME = "device"


class OwnTemplates:
    """Admits the templates of one object. They are checked like any other, but no other object can name them."""

    def __init__(self, result: AdmissionResult) -> None:
        self._result = result
        self._by_name: dict[str, Claim] = {}
        self._created: dict[YamlNode, Claim] = {}
        self.claims: list[Claim] = []

    def named(self, name: str) -> Claim | None:
        return self._by_name.get(name)

    def add_inner(self, description: InnerTemplates, variables: Variables) -> None:
        for entry in variables.each("item", description.each):
            name = entry.first(description.name)
            self._by_name[name.written] = self._admit(name, entry.first(description.spec))

    def create(self, description: CreatedTemplate, variables: Variables) -> Claim:
        """The template for the variable `item`. All pods of the object get the same one."""
        item = variables["item"]
        if item not in self._created:
            requests = [_request(description, each, item) for each in variables.each("request", description.each)]
            spec = _at(item.head_span, {}).with_path(("spec", "devices", "requests"), _at(item.head_span, requests))
            name = _at(item.head_span, self._result.manifest.name + description.suffix)
            self._created[item] = self._admit(name, spec)
        return self._created[item]

    def _admit(self, name: YamlNode, spec: YamlNode) -> Claim:
        owner = self._result.manifest
        release = self._result.release
        node = wrap({"apiVersion": f"{DRA_GROUP}/v1", "kind": ClaimKind.TEMPLATE.value}, like=name)
        # The operator chooses the name that the API server sees.
        node = node.with_path(("metadata", "name"), name.with_value("template")).with_field("spec", spec)
        result = AdmissionResult(Manifest(node), release)
        if "v1" in release.versions_of(ClaimKind.TEMPLATE):
            node = objects.admit(result, ClaimKind.TEMPLATE)
        self._result.problems.extend(replace(problem, manifest=owner) for problem in result.problems)
        node = node.with_path(("metadata", "name"), name)
        claim = read_claim(owner, node, ClaimKind.TEMPLATE, release, doubt=result.doubt, is_refused=result.refuses)
        self.claims.append(replace(claim, is_generated=True, is_private=True))
        return self.claims[-1]


def _request(description: CreatedTemplate, variables: Variables, item: YamlNode) -> YamlNode:
    place = variables["request"].head_span if description.each else item.head_span
    fields = {"deviceClassName": _or_else(variables.first(description.class_name), description.default_class, place)}
    count = variables.first(description.device_count)
    if count.present:
        is_number_as_text = count.written.strip().isdecimal()  # As in an annotation.
        fields["count"] = count.with_value(int(count.written)) if is_number_as_text else count
    expressions = [node for source in description.selectors for node in _expressions(source, variables)]
    if expressions:
        selectors = [_at(node.span, {}).with_path(("cel", "expression"), node) for node in expressions]
        fields["selectors"] = _at(place, selectors)
    name = _or_else(variables.first(description.name), _DEFAULT_REQUEST_NAME, place)
    return _at(place, {"name": name, "exactly": _at(place, fields)})


def _expressions(description: SelectorSource, variables: Variables) -> Iterator[YamlNode]:
    for node in variables.select(description.source):
        if description.text is not None and not node.is_unknown:
            text = variables.bind("selector", node).compute(description.text)
            if isinstance(text, str):
                yield _at(node.head_span, text)
        elif description.is_one_per_line and "\n" in node.written.strip():
            yield from _lines_of(node)
        elif node.written.strip() or not description.is_one_per_line:
            yield node


def _lines_of(node: YamlNode) -> Iterator[YamlNode]:
    start = 0
    for line in node.written.split("\n"):
        if text := line.strip():
            first = start + line.index(text)
            yield _at(span_inside(node, first, first + len(text)), text)
        start += len(line) + 1


def _or_else(node: YamlNode, default: str, place: Span) -> YamlNode:
    if node.present:
        return node
    return _at(place, default) if default else ABSENT


def _at(place: Span, value: object) -> YamlNode:
    """A value that the operator works out from the text at `place`."""
    return YamlNode(value, place.source, place.start, place.end)
