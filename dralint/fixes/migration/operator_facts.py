"""Reads schemas/migration.yaml: where operators take claims, and what they do with a limit."""

from fnmatch import fnmatchcase
from functools import cache
from typing import NamedTuple

from dralint import data
from dralint.cel.tree import Expr
from dralint.config.operators.syntax import Path, read_expression, read_paths
from dralint.edits import Route
from dralint.source.manifest import Manifest
from dralint.source.nodes import YamlNode, wrap
from dralint.source.parsing.parser import parse
from dralint.source.text import Source

_FILE = "schemas/migration.yaml"
_IN_REMARK = ("object", "item", "part", "resource", "count")


class PodFacts(NamedTuple):
    """One sort of mapping that describes a pod, or a layer of one."""

    each: list[Path]
    containers: list[Path]
    resources_key: str
    count_at: Route | None
    """A plain number of which the operator makes the limit."""
    claims_at: Route | None
    tolerations_at: Route | None
    tolerations_item: YamlNode
    attaches_claims: bool
    names_claims: bool
    replaces_claims: bool


class Remark(NamedTuple):
    """Something to tell the user about a pod, if a condition holds."""

    each: list[Path]
    when: Expr | None
    places: list[Path]
    message: str


class KindFacts(NamedTuple):
    """All that is known about one kind."""

    pods: list[PodFacts]
    refusals: list[Remark]
    decisions: list[Remark]


_NO_FACTS = KindFacts([], [], [])


def facts_about(manifest: Manifest) -> KindFacts:
    return _facts_by_kind().get((manifest.group, manifest.kind), _NO_FACTS)


def claim_name_for(class_name: str) -> str | None:
    """None if the class has no name of its own for new claims."""
    return _root().at("claim-names", class_name).written or None


def is_plugin_label(key: str) -> bool:
    """Whether a node label is published by what runs beside a device plugin."""

    def is_among(field: str) -> bool:
        return any(fnmatchcase(key, pattern.written) for pattern in _root().at("plugin-labels", field).items)

    return is_among("names") and not is_among("except")


@cache
def _root() -> YamlNode:
    (root,) = parse(Source(_FILE, data.read(_FILE))).roots
    return root


@cache
def _facts_by_kind() -> dict[tuple[str, str], KindFacts]:
    facts = {}
    for entry in _root().get("kinds").items:
        of_entry = KindFacts(
            pods=[_pod_facts(node) for node in entry.get("pods").items],
            refusals=[_remark(node) for node in entry.get("refusals").items],
            decisions=[_remark(node) for node in entry.get("decisions").items],
        )
        for kind in entry.get("kinds").items:
            facts[entry.get("group").written, kind.written] = of_entry
    return facts


def _pod_facts(node: YamlNode) -> PodFacts:
    containers = node.get("containers")
    return PodFacts(
        each=read_paths(node.get("each"), ["object"]),
        containers=read_paths(containers if containers.present else wrap("pod.containers.*"), ["pod"]),
        resources_key=node.get("resources").written or "resources",
        count_at=_route(node.get("count"), default=""),
        claims_at=_route(node.get("claims"), default="resourceClaims"),
        tolerations_at=_route(node.get("tolerations"), default="tolerations"),
        tolerations_item=node.get("tolerations-item"),
        attaches_claims=node.get("attaches").value is True,
        names_claims=node.get("names-claims").value is not False,
        replaces_claims=node.get("replaces-claims").value is True,
    )


def _route(node: YamlNode, *, default: str) -> Route | None:
    text = node.written if node.present else default
    return tuple(text.split(".")) if text else None


def _remark(node: YamlNode) -> Remark:
    return Remark(
        each=read_paths(node.get("each"), _IN_REMARK),
        when=read_expression(node.get("when"), _IN_REMARK),
        places=read_paths(node.get("at"), _IN_REMARK),
        message=node.get("message").written,
    )
