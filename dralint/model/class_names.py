"""Finds the names of classes and claims in layouts that dralint does not know: chart values and custom resources."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from dralint.lazy_regex import lazy_regex
from dralint.source.manifest import Manifest
from dralint.source.nodes import YamlNode

_CERTAIN_KEY = lazy_regex(r"deviceClassNames?$", re.IGNORECASE)
_POSSIBLE_KEY = lazy_regex(r"(?:^|device_?|dra_?|claim_?|gpu_?)class(?:es|_?names?)?$", re.IGNORECASE)
_MAY_NAME_A_CLAIM = lazy_regex(r"claim|template|device|gpu|accelerator|(?:^|\.)dra(?![a-z]{2})", re.IGNORECASE)
_ABOUT_VOLUMES = lazy_regex(r"volume|storage|persist|pvc|existingClaim", re.IGNORECASE)
_PARTS_WITHOUT_CLAIM_NAMES = ("metadata", "containers", "initContainers", "resourceClaims", "claims")
"""In the last two, a `name` is the pod's own name for a claim."""
_CREATES_CLASS = lazy_regex(r"create\w*class(?:es)?", re.IGNORECASE)


class ClassMention(NamedTuple):
    """A value that a chart or an operator most likely uses as the class of a request."""

    manifest: Manifest
    node: YamlNode
    is_in_whole_request: bool
    """Such a request has more to check than its class, so it still counts as unchecked."""


def mentions_of(manifest: Manifest, class_names: Iterable[YamlNode], root: YamlNode) -> list[ClassMention]:
    """`root` is what the names were found in."""
    names = list(class_names)
    if not names:
        return []
    requests = [node for node in root.descendants() if has_shape_of_requests(node)]
    in_requests = {node for request in requests for node in request.descendants()}
    return [ClassMention(manifest, name, name in in_requests) for name in names]


def has_shape_of_requests(node: YamlNode) -> bool:
    return node.get("exactly").is_map or node.at("devices", "requests").is_list


def find_class_names(values: YamlNode) -> Iterator[YamlNode]:
    """A part that is switched off is left out, and so is one where the chart is told to make the class."""
    if values.get("enabled").value is False or _creates_class(values):
        return
    for key, child in values.fields.items():
        if _POSSIBLE_KEY.search(key):
            # Storage has device classes too, such as Ceph's "ssd". Those of drivers are domain names.
            names = [node for node in child.items or [child] if node.text]
            yield from (name for name in names if "." in name.written or _CERTAIN_KEY.search(key))
    for child in values.children:
        if child.is_map or child.is_list:
            yield from find_class_names(child)


def class_names_in_custom_resource(node: YamlNode) -> Iterator[YamlNode]:
    """The key of the API itself always counts. Under other keys, a name must look like that of a driver's class."""
    names = [child.get("deviceClassName") for child in node.descendants() if child.get("deviceClassName").text]
    return iter(dict.fromkeys([*names, *find_class_names(node)]))


def possible_claim_names(node: YamlNode, key: str = "", parent_key: str = "") -> Iterator[tuple[str, YamlNode]]:
    """The strings, each with its key, that stand where a custom resource might name a claim or a template."""
    if node.text and _MAY_NAME_A_CLAIM.search(f"{parent_key}.{key}") and not _ABOUT_VOLUMES.search(parent_key + key):
        yield key, node
    for item in node.items:
        yield from possible_claim_names(item, key, parent_key)
    for child_key, child in node.fields.items():
        if child_key not in _PARTS_WITHOUT_CLAIM_NAMES:
            yield from possible_claim_names(child, child_key, key)


def _creates_class(values: YamlNode) -> bool:
    if any(child.value is True and _CREATES_CLASS.fullmatch(key) for key, child in values.fields.items()):
        return True
    return values.at("deviceClass", "create").value is True
