"""The notes under `plan` and `why`: what dralint assumed or left out, where that could change the answer."""

from dralint.kube.json_data import Json, dicts_in, get_path
from dralint.model.pods.node_requirements import REQUIRED_TERMS, NodeRequirements
from dralint.scheduler.explanation.pending import PodExplanation
from dralint.scheduler.planner import Placement
from dralint.scheduler.reasons import Cause
from dralint.scheduler.snapshot import ClusterSnapshot
from dralint.scheduler.taints import first_untolerated
from dralint.words import join_words

DESCRIBED_HARDWARE = "the devices are those of `hardware`, all free; whatever it leaves out is assumed to suit the pods"
_CAUSES_THAT_MORE_ROOM_FIXES = (Cause.ALL_TAKEN, Cause.NODE_TOO_SMALL, Cause.NODE_NOT_ALLOWED, Cause.NOT_SHAREABLE)


def assumptions(snapshot: ClusterSnapshot) -> list[str]:
    """What stands in for the objects that the inventory lacks."""
    inventory = snapshot.inventory
    assumed = "assumed to have any label, no taint, and room for any pod"
    if not inventory.has("Node"):
        return [f"the inventory has no Node objects, so each node is {assumed}"]
    notes = []
    if snapshot.assumed_nodes:
        names = join_words(node.name for node in snapshot.assumed_nodes)
        notes.append(f"the inventory has no Node for {names}, so each is {assumed}")
    if not inventory.has("Pod"):
        notes.append("the inventory has no pods, so all of each node's CPU and memory is assumed to be free")
    return notes


def assumed_tolerations(snapshot: ClusterSnapshot, placements: list[Placement]) -> list[str]:
    """Names the pods that are on a node only because of a toleration that their manifest does not have."""
    titles = [placement.pod_set.title for placement in placements if _needs_added_toleration(snapshot, placement)]
    if not titles:
        return []
    return [
        "the cluster is assumed to run the admission plugin ExtendedResourceToleration; "
        f"without it, a taint keeps {join_words(titles, most=3)} off a node"
    ]


def _needs_added_toleration(snapshot: ClusterSnapshot, placement: Placement) -> bool:
    pod = placement.pod_set.requirements
    added = [toleration for toleration in pod.tolerations if toleration not in pod.own_tolerations]
    if pod.node_name or not added:
        return False
    taints = [taint for name in placement.pods_by_node for taint in snapshot.hardware.nodes_by_name[name].taints]
    tolerated_by_added = [taint for taint in taints if not first_untolerated([taint], added)]
    return first_untolerated(tolerated_by_added, pod.own_tolerations) is not None


def not_modelled_in_plan(snapshot: ClusterSnapshot, placements: list[Placement], *, has_quota: bool) -> list[str]:
    topics = _features_of_placed_pods(placements)
    if has_quota:
        topics.append("quotas; dralint check reports them")
    if len(placements) > 1 and len(snapshot.hardware.nodes) > 1:
        topics.append("scoring; each pod takes the first node that fits, and spreading may change the count")
    without_room = [placement.pod_set for placement in placements if _lacks_room(placement)]
    if any(pod_set.requirements.spec.get("priorityClassName") for pod_set in without_room):
        topics.append("preemption, by which a pod with a priority class may push others out")
    if without_room:
        topics.append("autoscaling, which may add nodes")
    return [f"not modelled: {topic}" for topic in topics]


def not_modelled_in_why(explanations: list[PodExplanation]) -> list[str]:
    """Only a pod that seems to fit can be Pending for a reason that dralint leaves out."""
    notes = []
    for explanation in explanations:
        pod = explanation.pod
        if explanation.reason.cause is Cause.SCHEDULABLE and (features := _features_not_modelled(pod.requirements)):
            notes.append(f"not modelled: {join_words(features)}, which {pod.name} uses")
    return notes


def unsaved_events(snapshot: ClusterSnapshot, explanations: list[PodExplanation]) -> list[str]:
    """Only an Event says that a quota or a webhook refused the claim for a pod."""
    names = [explanation.pod.name for explanation in explanations if _waits_for_template(explanation)]
    if not names or snapshot.inventory.has("Event"):
        return []
    return [f"no claim has been made for {join_words(names, most=3)} yet; only events can say why, so save them too"]


def _waits_for_template(explanation: PodExplanation) -> bool:
    if explanation.phase != "Pending" or explanation.reason.cause is Cause.NO_SUCH_CLAIM:
        return False
    return any(claim.ref.waits_for_template for claim in explanation.claims)


def _lacks_room(placement: Placement) -> bool:
    return placement.reason is not None and placement.reason.cause in _CAUSES_THAT_MORE_ROOM_FIXES


def _features_of_placed_pods(placements: list[Placement]) -> list[str]:
    titles_by_feature: dict[str, list[str]] = {}
    for placement in placements:
        if not placement.placed:
            continue
        for feature in _features_not_modelled(placement.pod_set.requirements):
            titles_by_feature.setdefault(feature, []).append(placement.pod_set.title)
    return [
        f"{feature}, which could keep {join_words(titles, most=3)} off a node"
        for feature, titles in titles_by_feature.items()
    ]


def _features_not_modelled(pod: NodeRequirements) -> list[str]:
    """The pod's demands that dralint leaves out. Each could keep it off a node."""
    spec = pod.spec
    volumes = dicts_in(spec.get("volumes"))
    spreads = dicts_in(spec.get("topologySpreadConstraints"))
    uses = {
        "PersistentVolumeClaims": any("persistentVolumeClaim" in volume or "ephemeral" in volume for volume in volumes),
        "pod affinity": get_path(spec, "affinity", "podAffinity", REQUIRED_TERMS),
        "anti-affinity other than by hostname": len(pod.host_anti_affinity) < len(pod.anti_affinity),
        "topology spread": any(spread.get("whenUnsatisfiable") == "DoNotSchedule" for spread in spreads),
        "host ports": _has_host_ports(spec),
        "scheduling gates": spec.get("schedulingGates"),
        "gang scheduling": spec.get("schedulingGroup"),
        "runtime class overhead": spec.get("runtimeClassName") not in (None, "nvidia"),
        "another scheduler": pod.other_scheduler,
    }
    return [feature for feature, is_used in uses.items() if is_used]


def _has_host_ports(spec: Json) -> bool:
    for container in dicts_in(spec.get("containers")):
        for port in dicts_in(container.get("ports")):
            if port.get("hostPort") or spec.get("hostNetwork"):
                return True
    return False
