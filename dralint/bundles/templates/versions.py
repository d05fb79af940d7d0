"""Works out which API version a variant of a template is for, and which of its text is for another."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from dralint.bundles.templates.pieces import Guard, Piece
from dralint.lazy_regex import lazy_regex
from dralint.source.document import TextRange
from dralint.source.manifest import DRA_GROUP
from dralint.source.nodes import YamlNode

_VERSION_TEST = lazy_regex(r"version|capabilities|semver|v1(?:alpha|beta)", re.IGNORECASE)
_ACTION = lazy_regex(r"\{\{ (?P<name>[$.][\w.]+)(?: \| quote)? \}\}")
_COMPARISON = lazy_regex(r'(?P<operator>eq|ne) (?P<name>[$.][\w.]+) "(?P<version>[\w./]+)"')
_FULL_VERSION = lazy_regex(rf"{re.escape(DRA_GROUP)}/v\w+")
_VALUES = ".Values."


class Versioned(NamedTuple):
    """An object, with its API version filled in if the template shows what that is."""

    node: YamlNode
    unjudged: list[TextRange]
    """The text that the template may print only for a version of Kubernetes that it fits."""


class _Inference(NamedTuple):
    """The value of the action in an `apiVersion`, and the conditions that it follows from."""

    value: str
    conditions: set[str]


def settle_version(node: YamlNode, pieces: Sequence[Piece], default_values: YamlNode) -> Versioned:
    """What is under the same test as the `apiVersion` is judged by that version. What is under another test is not."""
    api_version = node.get("apiVersion")
    around_object = _conditions_at(node.get("kind"), pieces)
    around_version = _conditions_at(api_version, pieces)
    is_chosen = bool(around_version - around_object) or any(map(_VERSION_TEST.search, around_version))

    name = None
    if action := _ACTION.search(api_version.written):
        name = action["name"].replace("$.", ".")
        inference = _from_comparison(name, pieces) or _from_values(name, default_values)
        filled_in = api_version.written.replace(action.group(), inference.value)
        if _FULL_VERSION.fullmatch(filled_in):
            node = node.with_field("apiVersion", api_version.with_value(filled_in))
            around_version |= inference.conditions
            is_chosen = True

    unjudged = [TextRange(api_version.start, api_version.end)] if is_chosen else []
    for piece in pieces:
        conditions = {guard.condition for guard in piece.guards} - around_object - around_version
        if any(_tests_version(condition, name) for condition in conditions):
            unjudged.append(TextRange(piece.start, piece.end))
    return Versioned(node, unjudged)


def _tests_version(condition: str, name: str | None) -> bool:
    """`name` is that of the value which the template prints in its `apiVersion`, if it prints one."""
    return bool(_VERSION_TEST.search(condition)) or (name is not None and name in condition)


def _from_comparison(name: str, pieces: Sequence[Piece]) -> _Inference | None:
    guards = dict.fromkeys(guard for piece in pieces for guard in piece.guards)
    for guard in guards:
        if value := _version_under(guard, name):
            return _Inference(value, {guard.condition})
    return None


def _version_under(guard: Guard, name: str) -> str:
    """A template that sets v1beta1 apart means v1 by its other branch. Empty if a guard says nothing."""
    comparison = _COMPARISON.fullmatch(guard.condition)
    if comparison is None or comparison["name"] != name:
        return ""
    version = comparison["version"]
    if (comparison["operator"] == "eq") == guard.outcome:
        return version
    return version.removesuffix("beta1") if version.endswith("v1beta1") else ""


def _from_values(name: str, default_values: YamlNode) -> _Inference:
    keys = name.removeprefix(_VALUES).split(".")
    return _Inference(default_values.at(*keys).written if name.startswith(_VALUES) else "", conditions=set())


def _conditions_at(node: YamlNode, pieces: Sequence[Piece]) -> set[str]:
    overlapping = [piece for piece in pieces if piece.start < node.end and node.start < piece.end]
    return {guard.condition for piece in overlapping for guard in piece.guards}
