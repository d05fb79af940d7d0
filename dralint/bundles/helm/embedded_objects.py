"""Finds the whole objects in a chart's values: app-template's `rawResources`, and lists such as `extraObjects`."""

import re
from typing import NamedTuple

from dralint.bundles.helm.raw_resources import has_raw_resources, read_raw_resources
from dralint.bundles.helm.release import ChartRelease
from dralint.lazy_regex import lazy_regex
from dralint.source.manifest import objects_in
from dralint.source.nodes import YamlNode
from dralint.source.parsing.parser import parse_inline

_KEY_FOR_OBJECTS = lazy_regex(
    r"(?:extra|additional|raw|custom)\w*(?:objects?|manifests?|deploy|resources?|templates?|yaml)"
    r"|objects|manifests|resources|templates",
    re.IGNORECASE,
)
_UNQUOTED_ACTION = lazy_regex(r"(?:^|[:-] )[ \t]*\{\{", re.MULTILINE)
_KINDS_THAT_HOLD_VALUES = ("HelmRelease", "Application", "ApplicationSet")


class SplitValues(NamedTuple):
    """A chart's values, taken apart."""

    objects: list[YamlNode]
    """What the chart prints as it is."""
    rest: YamlNode


def split_off_objects(values: YamlNode, release: ChartRelease) -> SplitValues:
    objects: list[YamlNode] = []
    rest = _without_objects(values, release, objects)
    return SplitValues(objects, rest)


def _without_objects(node: YamlNode, release: ChartRelease, objects: list[YamlNode]) -> YamlNode:
    """The objects that are taken out are added to `objects`. A subchart has its values further down."""
    if not node.is_map or node.get("enabled").value is False:
        return node
    count_before = len(objects)
    fields = dict(node.fields)
    if has_raw_resources(node):
        objects += read_raw_resources(node, release)
        del fields["rawResources"]
    for key, child in fields.items():
        if child.value and _KEY_FOR_OBJECTS.fullmatch(key):
            fields[key] = _without_entries(child, objects)
        elif child.is_map:
            fields[key] = _without_objects(child, release, objects)
    return node.with_value(fields) if len(objects) > count_before else node


def _without_entries(collection: YamlNode, objects: list[YamlNode]) -> YamlNode:
    """Charts take a list or a mapping of objects, or one text. An entry that cannot be read stays."""

    def take(entry: YamlNode) -> bool:
        taken = _objects_of(entry)
        objects.extend(taken)
        return bool(taken)

    if collection.is_list:
        return collection.with_value([item for item in collection.items if not take(item)])
    if take(collection):
        return collection.with_value(None)
    if collection.is_map:
        return collection.with_value({key: child for key, child in collection.fields.items() if not take(child)})
    return collection


def _objects_of(entry: YamlNode) -> list[YamlNode]:
    roots = [entry]
    if "kind" in entry.written and not _UNQUOTED_ACTION.search(entry.written):
        roots = parse_inline(entry) or []
    objects = list(objects_in(roots))
    return objects if all(map(_is_whole_object, objects)) else []


def _is_whole_object(node: YamlNode) -> bool:
    """With `enabled`, an entry is the chart's own description of an object, and its layout is not known."""
    kind = node.get("kind").written
    if not kind or kind in _KINDS_THAT_HOLD_VALUES or "enabled" in node.fields:
        return False
    return bool(node.get("apiVersion").written and node.at("metadata", "name").written)
