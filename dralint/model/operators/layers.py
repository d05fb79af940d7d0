"""Merges layers as operators do, with Kubernetes' strategic merge patch."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from dralint.config.operators.description import Layer
from dralint.config.operators.syntax import EVERY, Step
from dralint.model.operators.variables import Variables
from dralint.skips import SkipKind, skip_at
from dralint.source.nodes import ABSENT, YamlNode, wrap
from dralint.source.parsing.parser import parse_inline

_DIRECTIVE = "$patch"


class MergedValue(NamedTuple):
    """A value that a layer took, and that layer."""

    layer: Layer
    node: YamlNode


class Merger:
    """Merges the layers of one object."""

    def __init__(self, merged_lists: frozenset[str]) -> None:
        self._merged_lists = merged_lists
        self._parsed_texts: dict[YamlNode, list[YamlNode] | None] = {}
        self.taken: list[MergedValue] = []
        """All that has been merged so far, in order."""

    def apply(self, below: YamlNode, layers: Sequence[Layer], variables: Variables) -> YamlNode:
        for layer in layers:
            for node in self._values_of(layer, variables):
                self.taken.append(MergedValue(layer, node))
                if layer.keys is not None and node.is_map:
                    node = node.with_value({key: node.get(key) for key in layer.keys if node.get(key).present})
                placed = _placed_at(layer.into, node)
                below = _with_defaults(below, placed) if layer.is_default else self.merge(below, placed)
        return below

    def _values_of(self, layer: Layer, variables: Variables) -> Iterator[YamlNode]:
        if layer.literal.present:
            if variables.bind("item", ABSENT).holds(layer.when):
                yield wrap(layer.literal.plain())  # Its position is in the description, where no finding belongs.
            return
        for found in variables.each("item", layer.sources, layer.when):
            if layer.is_yaml_text:
                yield from self._parse(found["item"], variables)
            else:
                yield found["item"]

    def _parse(self, text: YamlNode, variables: Variables) -> list[YamlNode]:
        if text not in self._parsed_texts:
            self._parsed_texts[text] = parse_inline(text) if text.written else []
        roots = self._parsed_texts[text]
        if roots is None or not all(root.is_map for root in roots):
            variables.gaps.append(skip_at(SkipKind.POD_PATCH_NOT_READ, text))
            return []
        return roots

    def merge(self, below: YamlNode, above: YamlNode, key: str = "") -> YamlNode:
        """`key` is the one that both are under. A placeholder for a mapping or a merged list hides the other side."""
        is_merged_list = above.is_list and key in self._merged_lists
        if not above.present or (below.is_unknown and (above.is_map or is_merged_list)):
            return below
        if above.is_map and below.is_map and above.get(_DIRECTIVE).value != "replace":
            return self._merge_maps(below, above)
        if is_merged_list and below.is_list:
            return self._merge_lists(below, above)
        if above.is_map and _DIRECTIVE in above.fields:
            return above.without(_DIRECTIVE)
        return above

    def _merge_maps(self, below: YamlNode, above: YamlNode) -> YamlNode:
        fields = dict(below.fields)
        if retained := above.get("$retainKeys").items:
            fields = {key.written: fields[key.written] for key in retained if key.written in fields}
        for key, child in above.fields.items():
            if not child.present or child.get(_DIRECTIVE).value == "delete":
                fields.pop(key, None)
            elif not key.startswith("$"):
                fields[key] = self.merge(below.get(key), child, key)
        return _place_for(below, above).with_value(fields)

    def _merge_lists(self, below: YamlNode, above: YamlNode) -> YamlNode:
        """The items keep their order, and new ones come last."""
        if any(item.plain() == {_DIRECTIVE: "replace"} for item in above.items):
            return above.with_value([item for item in above.items if _DIRECTIVE not in item.fields])
        items = list(below.items)
        positions = {item.get("name").written: position for position, item in enumerate(items)}
        positions.pop("", None)
        for item in above.items:
            position = positions.pop(item.get("name").written, None)
            is_deleted = item.get(_DIRECTIVE).value == "delete"
            if position is not None:
                items[position] = ABSENT if is_deleted else self.merge(items[position], item)
            elif not is_deleted:
                items.append(item)
        return _place_for(below, above).with_value([item for item in items if item is not ABSENT])


def _place_for(below: YamlNode, above: YamlNode) -> YamlNode:
    """The side whose position the result takes, so that a fix goes into the strongest text."""
    return above if above.span.is_in_a_file else below


def _placed_at(steps: Sequence[Step], node: YamlNode) -> YamlNode:
    """The mappings and lists that are made on the way have no position, so no fix can change them."""
    for step in reversed(steps):
        if not step.is_item:
            node = ABSENT.with_value({step.name: node})
        elif node.is_map and step.name != EVERY:
            node = ABSENT.with_value([node.with_field("name", wrap(step.name))])
        else:
            node = ABSENT.with_value([node])
    return node


def _with_defaults(below: YamlNode, defaults: YamlNode) -> YamlNode:
    if not below.is_map:
        return below if below.present else defaults
    own_fields = {key: child for key, child in below.fields.items() if child.present and child.value not in ([], {})}
    return below.with_value(defaults.fields | own_fields)
