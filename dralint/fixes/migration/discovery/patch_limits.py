"""Finds where a patch sets or removes a legacy limit."""

from collections.abc import Iterator
from typing import NamedTuple

from dralint.fixes.reasons import Declined, ReasonKind
from dralint.fixes.workspace import Batch
from dralint.kube.json_pointer import steps_of
from dralint.model.clusters.drivers import Drivers
from dralint.source.nodes import ABSENT, YamlNode
from dralint.source.origin import AppliedPatch

_SECTIONS = ("limits", "requests")


class LimitInPatch(NamedTuple):
    """One legacy name in a patch."""

    resource: str
    amount: YamlNode
    """Not present if the patch removes the limit."""
    operation: YamlNode = ABSENT
    """The operation of a JSON patch, if it is about nothing else."""
    resources: YamlNode = ABSENT
    """Otherwise the mapping with `limits` and `requests`, if the patch has it."""


def text_of(patch: AppliedPatch, batch: Batch) -> YamlNode:
    """The patch as it is written. Raises Declined if it cannot be edited."""
    try:
        return batch.way_to(patch.text)[-1]
    except Declined as declined:
        if declined.reason.kind is not ReasonKind.NOT_WRITTEN_IN_FILE:
            raise
        raise Declined(ReasonKind.PATCH_IN_QUOTES, place=patch.entry.where()) from None


def pointer_steps(operation: YamlNode) -> list[str]:
    return steps_of(operation.get("path").written)


def limits_in_patch(patch: AppliedPatch, batch: Batch, drivers: Drivers) -> list[LimitInPatch]:
    text = patch.text.text.replace("~1", "/")
    if not any(word in text for word in _SECTIONS) or not any(name in text for name in drivers.legacy_name_prefixes()):
        return []
    root = text_of(patch, batch)
    limits = list(_in_resources(root))
    for operation in root.items:
        limits += _in_operation(operation)
    return [limit for limit in limits if drivers.legacy(limit.resource)]


def _in_resources(root: YamlNode) -> Iterator[LimitInPatch]:
    for node in root.descendants():
        for section in _SECTIONS:
            yield from (LimitInPatch(name, amount, resources=node) for name, amount in node.get(section).fields.items())


def _in_operation(operation: YamlNode) -> Iterator[LimitInPatch]:
    if operation.get("op").value not in ("add", "replace", "remove"):
        return
    match pointer_steps(operation):
        case [*_, "limits" | "requests", resource]:
            yield LimitInPatch(resource, operation.get("value"), operation=operation)
        case [*_, "limits" | "requests"]:
            yield from (LimitInPatch(name, amount) for name, amount in operation.get("value").fields.items())
