"""The values of a template. They are YAML nodes, and one that a function computes is in no file."""

from typing import Any

from dralint.go_template.budget import Budget, TemplateError, check_depth
from dralint.source.nodes import ABSENT, YamlNode, wrap
from dralint.source.parsing.parser import parse_inline
from dralint.source.placeholders import UNKNOWN
from dralint.source.text import NO_SOURCE

UNKNOWN_VALUE = wrap(UNKNOWN)
ANY_OTHER_KEY = {UNKNOWN: UNKNOWN_VALUE}
"""A mapping with this entry may have more keys than those in view."""


class Converted(YamlNode):
    """A value in another form, such as quoted or as YAML text. It still stands for the one that a person wrote."""

    __slots__ = ("original",)

    def __init__(self, value: Any, original: YamlNode) -> None:
        super().__init__(value, NO_SOURCE, 0, 0)
        self.original = original_of(original)


class OwnMap(YamlNode):
    """A mapping that the template made. Nothing else shares it, so the template may change it."""

    __slots__ = ()

    def __init__(self, fields: dict[str, YamlNode]) -> None:
        super().__init__(fields, NO_SOURCE, 0, 0)


def original_of(value: YamlNode) -> YamlNode:
    """The node in a file that a value stands for, or ABSENT.

    A mapping or a list that the template has arranged stands for itself, since its members may be in a file.
    """
    if isinstance(value, Converted):
        return value.original
    return value if value.source is not NO_SOURCE or value.children else ABSENT


def has_unknown_members(value: YamlNode) -> bool:
    return value.is_unknown or UNKNOWN in value.fields


def look_up(mapping: YamlNode, key: str) -> YamlNode:
    """A missing key gives ABSENT."""
    if key in mapping.fields:
        return as_decoded(mapping.get(key))
    if has_unknown_members(mapping):
        return UNKNOWN_VALUE
    if mapping.present and not mapping.is_map:
        raise TemplateError(f"the key {key} is looked up in something that is no mapping")
    return ABSENT


def as_decoded(value: YamlNode) -> YamlNode:
    """Parameters reach a template as JSON, from which Go reads every number as a float."""
    if type(value.value) is int and value.source is not NO_SOURCE:
        return value.with_value(float(value.value))
    return value


def to_plain(value: YamlNode, budget: Budget, depth: int = 0) -> Any:
    """Like `YamlNode.plain`, but bounded: a template can make a list that holds another one many times."""
    check_depth(depth)
    budget.spend_on_text(value.written)
    if value.is_map:
        budget.spend_on_text("".join(value.fields))
        return {key: to_plain(child, budget, depth + 1) for key, child in value.fields.items()}
    if value.is_list:
        return [to_plain(item, budget, depth + 1) for item in value.items]
    return value.value


def parse_text(text: YamlNode, budget: Budget) -> list[YamlNode] | None:
    """Like `parse_inline`, but bounded: with aliases, a short text can stand for many values."""
    roots = parse_inline(text)
    for root in roots or ():
        budget.spend(sum(1 for _ in root.descendants()))
    return roots


def merge_maps(weak: YamlNode, strong: YamlNode, budget: Budget, depth: int = 0) -> YamlNode:
    """Mappings are merged at every level. Anything else is taken from `strong`."""
    if not weak.is_map or not strong.is_map:
        return strong
    check_depth(depth)
    budget.spend(len(weak.fields) + len(strong.fields))
    fields = dict(weak.fields)
    for key, child in strong.fields.items():
        fields[key] = merge_maps(weak.get(key), child, budget, depth + 1)
    return weak.with_value(fields)
