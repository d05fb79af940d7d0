"""Tells which text belongs to an operator's object, and which to a base that it is merged with."""

from collections.abc import Sequence
from functools import cached_property

from dralint.model.contents import Contents
from dralint.source.manifest import Manifest
from dralint.source.nodes import YamlNode
from dralint.source.text import Span, SpanId


class OperatorParts:
    """The operators' objects and bases of a whole project."""

    def __init__(self, all_contents: Sequence[Contents]) -> None:
        self._all_contents = all_contents
        self._objects = {item.manifest for contents in all_contents for item in contents.operator_objects}
        pods = [pod for contents in all_contents for pod in (*contents.workloads, *contents.pods_of_bases)]
        self._groups_with_claims_in_bases = {
            pod.manifest.group for pod in pods if pod.claim_refs and pod.is_part_of_pod and pod.pods == 0
        }

    @cached_property
    def _places_in_bases(self) -> set[SpanId]:
        bases = {base for contents in self._all_contents for base in contents.bases}
        places: set[SpanId] = set()
        for base in bases:
            for node in base.node.descendants():
                places.update((node.span.identity, node.entry_span.identity))
        return places

    def is_in_a_base(self, span: Span) -> bool:
        return span.identity in self._places_in_bases

    def has_bases_with_claims(self, group: str) -> bool:
        return group in self._groups_with_claims_in_bases

    def is_written_elsewhere(self, manifest: Manifest | None, node: YamlNode) -> bool:
        """Whether a node of an object's pod is not the object's own: it is in a shared base, or is worked out."""
        if manifest is None or manifest not in self._objects:
            return False
        for own in manifest.node.descendants():
            if own.span.identity == node.span.identity and type(own.value) is type(node.value):
                return bool(own.written != node.written)
        return True
