"""Marks what an action on a line of its own, such as `toYaml`, may add to the YAML around it."""

from bisect import bisect_left
from typing import NamedTuple

from dralint.source.nodes import YamlNode
from dralint.source.placeholders import UNKNOWN
from dralint.source.scalars import BLOCK_STYLES

_FIELD_THAT_MAY_BE_ADDED = {
    "containers": "resources",
    "initContainers": "resources",
    "resources": "claims",
    "devices": "requests",
    "metadata": "name",
}
"""By the key of a mapping, or of the list that it is in: the field whose absence a check would rely on."""


class Step(NamedTuple):
    """A node on the way down from the top of a document, with the nearest key above it."""

    key: str
    node: YamlNode


def apply_gap(root: YamlNode, offset: int, column: int | None) -> list[Step]:
    """Make unknown the value that lines at this place would be a part of, or return the collections they may extend.

    The nodes are changed in place, so they must come from a parse that nothing else uses.
    """
    steps = _steps_to(root, offset)
    collections = [step for step in steps if step.node.is_map or step.node.is_list]
    follows_scalar = bool(collections) and steps[-1] is not collections[-1]
    if follows_scalar:
        scalar = steps[-1].node
        depth = None if column is None else column - _column_of(collections[-1].node)
        if _may_continue(scalar, offset, depth=depth):
            if not scalar.is_unknown:
                scalar.replace_value(scalar.written + UNKNOWN)
            if depth is not None and depth > 0:
                return []
    in_same_column = [step for step in collections if _column_of(step.node) == column]
    return in_same_column or collections


def _may_continue(scalar: YamlNode, offset: int, *, depth: int | None) -> bool:
    """Whether lines may be a part of the value before them. `depth` is how much more they are indented than its key."""
    if not scalar.present:
        return depth is None or depth >= 0  # The dashes of a list may be in the column of its key.
    if offset < scalar.end:
        return True
    is_deeper = depth is not None and depth > 0
    if _is_block_of_text(scalar):
        return depth is None or is_deeper
    return is_deeper and scalar.is_unknown


def add_unknown_content(step: Step) -> None:
    """Give a list an unknown item, or a mapping an unknown value for the DRA field that it lacks."""
    node = step.node
    unknown = YamlNode(UNKNOWN, node.source, node.end, node.end)
    if node.is_list:
        node.value.append(unknown)
    elif "containers" in node.fields:
        node.value.setdefault("resourceClaims", unknown)
    elif step.key in _FIELD_THAT_MAY_BE_ADDED:
        node.value.setdefault(_FIELD_THAT_MAY_BE_ADDED[step.key], unknown)


def _steps_to(root: YamlNode, offset: int) -> list[Step]:
    """The last value that starts before an offset, and all that it is in."""
    steps = [Step("", root)]
    while True:
        key, node = steps[-1]
        children = node.children
        count_before = bisect_left(children, offset, key=lambda child: child.entry_span.start)
        if count_before == 0:
            return steps
        if node.is_map:
            key = list(node.fields)[count_before - 1]
        steps.append(Step(key, children[count_before - 1]))


def _column_of(node: YamlNode) -> int:
    return node.source.position(node.start).column - 1


def _is_block_of_text(node: YamlNode) -> bool:
    return node.source.text[node.start : node.start + 1] in BLOCK_STYLES
