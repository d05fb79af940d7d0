"""A device plugin and a DRA driver hand out the same node's devices."""

from collections.abc import Iterator

from dralint.analysis.same_nodes import claim_on_same_nodes
from dralint.catalog import load_rule
from dralint.doubt import Doubt
from dralint.model.view import BundleView
from dralint.problems import Problem, Related

RULE = load_rule("mixed-allocators")


def check(view: BundleView) -> Iterator[Problem]:
    if view.contents.installs:
        from dralint.analysis.stack.allocators import both_allocators

        yield from both_allocators(view)
    for workload in view.workloads(despite=Doubt.ANY):
        for _, limit in workload.limits:
            rival = claim_on_same_nodes(view, workload, limit)
            if rival is None:
                continue
            yield Problem(
                RULE,
                limit.node.entry_span,
                f"{limit.resource} comes from the device plugin on the nodes where {rival.workload.title} "
                "uses a claim, so both may get the same device",
                manifest=workload.manifest,
                help="ask by claim here too (dralint migrate does it), or give each allocator its own nodes",
                related=(Related(rival.ref.target.span, "this claim is allocated on the same nodes"),),
            )
