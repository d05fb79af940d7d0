"""A shared claim holds all pods on one node, and a hard topology spread by hostname does not allow that many there."""

from collections.abc import Iterator

from dralint.analysis.hardware import resolve_option
from dralint.analysis.sharing import sharing_obstacle
from dralint.catalog import load_rule
from dralint.kube.selectors import matches_labels
from dralint.model.claims import Claim, ClaimKind
from dralint.model.pods.node_requirements import HOSTNAME
from dralint.model.pods.workloads import Workload
from dralint.model.view import BundleView
from dralint.problems import Problem, Related
from dralint.scheduler.described import all_snapshots
from dralint.scheduler.node_filters import why_not_allowed, why_not_selected
from dralint.scheduler.snapshot import ClusterSnapshot
from dralint.source.nodes import YamlNode
from dralint.words import count

RULE = load_rule("claim-not-shareable")


def check(view: BundleView) -> Iterator[Problem]:
    for snapshot in all_snapshots(view.cluster):
        yield from _check_on(view, snapshot)


def _check_on(view: BundleView, snapshot: ClusterSnapshot) -> Iterator[Problem]:
    for workload in view.workloads():
        spread = _spread_that_needs_several_nodes(view, snapshot, workload)
        if spread is None:
            continue
        users = [user for user in view.resolved_refs(workload) if _ties_pods_to_one_node(view, snapshot, user.claim)]
        if users and not any(sharing_obstacle(view, user) for user in users):
            allowed = count(spread.get("maxSkew").integer or 1, "pod")
            yield Problem(
                RULE,
                users[0].ref.target.span,
                f"several pods share {users[0].claim.title}, but its device is on one node, "
                f"and the topology spread allows only {allowed} there",
                manifest=workload.manifest,
                help="use a ResourceClaimTemplate, or write whenUnsatisfiable: ScheduleAnyway",
                related=(Related(spread.get("whenUnsatisfiable").entry_span, "this spreads the pods over the nodes"),),
            )


def _spread_that_needs_several_nodes(
    view: BundleView, snapshot: ClusterSnapshot, workload: Workload
) -> YamlNode | None:
    for spread in workload.pod_field("topologySpreadConstraints").items:
        is_hard = (
            spread.get("topologyKey").value == HOSTNAME and spread.get("whenUnsatisfiable").value == "DoNotSchedule"
        )
        if not is_hard or spread.holds_unknown() or workload.min_pods <= (spread.get("maxSkew").integer or 1):
            continue
        selector = spread.get("labelSelector").plain()
        if not matches_labels(selector, workload.requirements.labels) or _counts_other_pods(view, workload, selector):
            continue
        # The skew is counted from the emptiest node. With fewer nodes than `minDomains`, it is counted from zero.
        if _count_domains(snapshot, workload, spread) > 1 or (spread.get("minDomains").integer or 1) > 1:
            return spread
    return None


def _counts_other_pods(view: BundleView, workload: Workload, selector: object) -> bool:
    """Such pods may fill the other nodes, and so make room for more on this one."""
    return any(
        other.identity != workload.identity
        and other.namespace == workload.namespace
        and matches_labels(selector, other.requirements.labels)
        for other in view.contents.workloads
    )


def _count_domains(snapshot: ClusterSnapshot, workload: Workload, spread: YamlNode) -> int:
    """By default a node counts if the pod selects it, even if it has a taint that the pod does not tolerate."""
    pod = workload.requirements
    honours_taints = spread.get("nodeTaintsPolicy").value == "Honor"
    honours_selectors = spread.get("nodeAffinityPolicy").value != "Ignore"
    nodes = [node for node in snapshot.hardware.nodes if HOSTNAME in node.labels]
    if honours_taints or (honours_selectors and (pod.node_selector or pod.node_affinity)):
        why_not = why_not_allowed if honours_taints else why_not_selected
        nodes = [node for node in nodes if not node.is_assumed and not why_not(node, pod)]
    return len(nodes)


def _ties_pods_to_one_node(view: BundleView, snapshot: ClusterSnapshot, claim: Claim) -> bool:
    if claim.kind is not ClaimKind.CLAIM:
        return False
    for request in snapshot.part_to_judge(claim).requests:
        options = [resolve_option(view, snapshot, option) for option in request.options]
        devices = [device for option in options if option for device in option.selector_results.passing]
        if all(options) and devices and all(device.node_name for device in devices):
            return True
    return False
