"""Tests the refusals and decisions of schemas/migration.yaml on one workload."""

from collections.abc import Iterator
from typing import NamedTuple

from dralint.fixes.migration.new_claims import LegacyLimit
from dralint.fixes.migration.operator_facts import Remark
from dralint.model.operators.variables import Variables
from dralint.model.pods.workloads import Workload
from dralint.source.nodes import YamlNode, wrap


class RemarkAtNode(NamedTuple):
    """A remark that holds, and the value that it is about."""

    message: str
    node: YamlNode


def remarks_that_hold(remarks: list[Remark], workload: Workload, limits: list[LegacyLimit]) -> Iterator[RemarkAtNode]:
    """Each remark is made once for an item, about the first limit for which it holds."""
    variables = Variables({"object": workload.manifest.node, "part": wrap(workload.part)}, gaps=[])
    init_containers_last = sorted(limits, key=lambda legacy: legacy.container.is_init)
    for remark in remarks:
        for entry in variables.each("item", remark.each):
            for legacy in init_containers_last:
                count = 0 if legacy.container.is_init else legacy.limit.amount or 0
                about_limit = entry.bind("resource", wrap(legacy.limit.resource)).bind("count", wrap(count))
                if about_limit.holds(remark.when):
                    node, *_ = about_limit.select_all(remark.places) or [legacy.limit.node]
                    yield RemarkAtNode(remark.message.replace("$count", str(count)), node)
                    break
