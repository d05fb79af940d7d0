"""Reads the patches that a release applies to the output of a chart that is not rendered."""

from dralint.bundles.helm.release import ChartRelease
from dralint.kube.json_pointer import steps_of
from dralint.source.nodes import YamlNode
from dralint.source.parsing.parser import parse_inline

_OPERATIONS_THAT_SET = ("add", "replace")
_MAX_STEPS = 20
"""Only so many steps at the end of a path are kept. No DRA field lies deeper."""


def read_post_renderers(release: ChartRelease) -> list[YamlNode]:
    """What each patch sets, as a part of an object. The operations of a JSON patch are given that shape too."""
    parts = []
    for entry in release.post_patches:
        for patch in parse_inline(entry.get("patch")) or []:
            if patch.is_list:
                parts += [_as_part_of_object(operation) for operation in patch.items]
            else:
                parts.append(patch)
    return parts


def _as_part_of_object(operation: YamlNode) -> YamlNode:
    """`path: /a/0/b` with `value: x` becomes `{a: [{b: x}]}`. An operation that sets no value stays as it is."""
    part = operation.get("value")
    if operation.get("op").value not in _OPERATIONS_THAT_SET or not part.present:
        return operation
    steps = steps_of("/" + operation.get("path").written.strip("/"))
    for step in reversed(steps[-_MAX_STEPS:]):
        is_index = step == "-" or step.isdigit()
        part = operation.with_value([part] if is_index else {step: part})
    return part
