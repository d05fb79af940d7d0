"""A pod with claims bypasses the scheduler, which is the only allocator."""

from collections.abc import Iterator

from dralint.catalog import Severity, load_rule
from dralint.doubt import Doubt
from dralint.edits import insert, remove, replace_entry
from dralint.model.claims import ClaimKind
from dralint.model.pods.node_requirements import HOSTNAME
from dralint.model.pods.workloads import Workload
from dralint.model.view import BundleView
from dralint.problems import Fix, Problem

RULE = load_rule("node-name-pinning")


def check(view: BundleView) -> Iterator[Problem]:
    for workload in view.workloads(despite=Doubt.ANY):
        node_name = workload.pod_field("nodeName")
        if not node_name.written or not workload.claim_refs or workload.is_saved_from_cluster:
            continue
        # A claim made from a template is new. A named claim may have been allocated for another pod.
        uses_template = any(ref.kind is ClaimKind.TEMPLATE for ref in workload.claim_refs)
        if uses_template and node_name.text:
            outcome = "its claim is never allocated"
            severity = None
        else:
            outcome = "the pod waits unless its claim is allocated already"
            severity = Severity.WARNING
        yield Problem(
            RULE,
            node_name.entry_span,
            f"nodeName bypasses the scheduler, so {outcome}",
            manifest=workload.manifest,
            help=f"write nodeSelector: {{{HOSTNAME}: {node_name.written}}} instead",
            fix=_to_node_selector(workload, node_name.text) if node_name.text else None,
            severity=severity,
        )


def _to_node_selector(workload: Workload, node_name: str) -> Fix:
    selector = workload.pod_field("nodeSelector")
    if selector.get(HOSTNAME).value == node_name:
        edits = [remove(workload.spec, "nodeName")]
    elif selector.present:
        edits = [remove(workload.spec, "nodeName"), insert(selector, HOSTNAME, node_name)]
    else:
        edits = [replace_entry(workload.spec, "nodeName", "nodeSelector", {HOSTNAME: node_name})]
    return Fix("turn it into a nodeSelector", tuple(edits))
