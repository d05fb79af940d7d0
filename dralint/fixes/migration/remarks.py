"""Tests the refusals and decisions of schemas/migration.yaml on one workload."""

from collections.abc import Iterator
from typing import NamedTuple

from dralint.fixes.migration.new_claims import LegacyLimit
from dralint.fixes.migration.operator_facts import Remark
from dralint.model.operators.variables import Variables
from dralint.model.workloads import Workload
from dralint.source.nodes import YamlNode, wrap


class RemarkAtNode(NamedTuple):
    """A remark that holds, and the value that it is about."""

    message: str
    node: YamlNode


def remarks_that_hold(remarks: list[Remark], workload: Workload, limits: list[LegacyLimit]) -> Iterator[RemarkAtNode]:
    if not limits:
        return
    first_limit = limits[0].limit
    count = sum(legacy.limit.amount or 0 for legacy in limits if not legacy.container.is_init)
    values = {"part": wrap(workload.part), "resource": wrap(first_limit.resource), "count": wrap(count)}
    variables = Variables({"object": workload.manifest.node, **values}, gaps=[])
    for remark in remarks:
        for entry in variables.each("item", remark.each):
            if entry.holds(remark.when):
                node, *_ = entry.select_all(remark.places) or [first_limit.node]
                yield RemarkAtNode(remark.message.replace("$count", str(count)), node)
