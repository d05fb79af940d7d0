"""A pod asks for the same kind of device by claim and by device plugin."""

from collections.abc import Iterator

from dralint.analysis.legacy_limits import claim_for_same_driver
from dralint.catalog import load_rule
from dralint.doubt import Doubt
from dralint.edits import remove_limit
from dralint.model.view import BundleView
from dralint.problems import Fix, Problem, Related
from dralint.words import quote

RULE = load_rule("double-request")


def check(view: BundleView) -> Iterator[Problem]:
    for workload in view.workloads(despite=Doubt.ANY):
        for container, limit in workload.limits:
            user = claim_for_same_driver(view, workload, limit.resource)
            if user is None or limit.amount is None:
                continue
            help = f"remove {limit.resource}"
            fix = None
            if not container.node.span.is_in_a_file:  # An operator makes the limit of another field.
                help = "remove this value"
            elif any(other is container for other in workload.containers_using(user.ref)):
                fix = Fix(help, remove_limit(container.node, limit.resource))
            else:
                help += f" and let {container.title} use the claim"
            yield Problem(
                RULE,
                limit.node.entry_span,
                f"the pod asks for {limit.resource} as well as claim {quote(user.ref.name)}, so it gets both",
                manifest=workload.manifest,
                help=f"{help}; keep the CPU and memory limits",
                related=(Related(user.ref.target.span, "this already gets such a device"),),
                fix=fix,
            )
