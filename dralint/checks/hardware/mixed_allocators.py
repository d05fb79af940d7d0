"""A node of the inventory offers its devices by device plugin and by slice, and pods use both."""

from collections.abc import Iterator
from typing import NamedTuple

from dralint.analysis.hardware.device_plugins import nodes_offering_both_ways
from dralint.analysis.legacy_limits import claim_for_same_driver, profiles_taking_devices
from dralint.analysis.same_nodes import claim_on_same_nodes
from dralint.catalog import load_rule
from dralint.doubt import Doubt
from dralint.kube.json_data import as_str, get_path
from dralint.model.clusters.cluster_node import ClusterNode
from dralint.model.clusters.drivers import Profile
from dralint.model.clusters.inventory import has_ended, namespaced_name
from dralint.model.pods.workloads import Workload
from dralint.model.references.links import ResolvedRef
from dralint.model.view import BundleView
from dralint.problems import Problem, Related
from dralint.scheduler.node_filters import why_not_allowed
from dralint.scheduler.running import load_running, requirements_of
from dralint.scheduler.snapshot import ClusterSnapshot, snapshot_of
from dralint.scheduler.state import ClusterState
from dralint.source.text import Span

RULE = load_rule("mixed-allocators")


class _Rival(NamedTuple):
    """What takes a node's devices in the other way."""

    node: ClusterNode
    title: str
    related: tuple[Related, ...] = ()


def check(view: BundleView) -> Iterator[Problem]:
    snapshot = snapshot_of(view.cluster)
    if snapshot is None or not snapshot.inventory.has("Node"):
        return
    for workload in view.workloads(despite=Doubt.ANY):
        if workload.known_requirements and workload.containers:
            yield from _check_limits(view, snapshot, workload)
            yield from _check_claims(view, snapshot, workload)


def _check_limits(view: BundleView, snapshot: ClusterSnapshot, workload: Workload) -> Iterator[Problem]:
    for _, limit in workload.limits:
        legacy = view.project.drivers.legacy(limit.resource)
        nodes = _open_to(workload, nodes_offering_both_ways(view, limit.resource))
        if legacy is None or not nodes or not limit.amount:
            continue
        if claim_for_same_driver(view, workload, limit.resource) or claim_on_same_nodes(view, workload, limit):
            continue  # That is reported without an inventory.
        rival = _claim_in_files(view, workload, legacy.profile, nodes)
        if rival is None:
            rival = _saved_claim(view, snapshot, legacy.profile, nodes)
        if rival:
            yield _problem(workload, limit.node.entry_span, limit.resource, rival, rival_asks="by claim")


def _check_claims(view: BundleView, snapshot: ClusterSnapshot, workload: Workload) -> Iterator[Problem]:
    """A limit that is in the files is reported there, so only running pods count here."""
    pods_by_resource = view.cluster.cache.get("pods with limits", lambda: _running_with_limits(view, snapshot))
    for resource, rivals in pods_by_resource.items():
        user = claim_for_same_driver(view, workload, resource)
        nodes = _open_to(workload, list(rivals)) if user else []
        if user and nodes and resource not in view.project.cache.get("limits", lambda: _limits_in_files(view)):
            yield _problem(workload, user.ref.target.span, resource, rivals[nodes[0]], rival_asks="by limit")


def _problem(workload: Workload, span: Span, resource: str, rival: _Rival, *, rival_asks: str) -> Problem:
    return Problem(
        RULE,
        span,
        f"node {rival.node.name} offers its devices both as {resource} and in a ResourceSlice, "
        f"and {rival.title} asks {rival_asks}, so both may get the same device",
        manifest=workload.manifest,
        help="ask by claim everywhere (dralint migrate does it), or run only one allocator on each node",
        related=rival.related,
    )


def _open_to(workload: Workload, nodes: list[ClusterNode]) -> list[ClusterNode]:
    return [node for node in nodes if not why_not_allowed(node, workload.requirements, is_daemon=workload.per_node)]


def _claim_in_files(view: BundleView, workload: Workload, profile: Profile, nodes: list[ClusterNode]) -> _Rival | None:
    for user in view.project.cache.get(("users of", profile), lambda: _users_of(view, profile)):
        is_another = view.could_join(user.bundle) and user.workload.identity != workload.identity
        if is_another and (shared_nodes := _open_to(user.workload, nodes)):
            related = Related(user.ref.target.span, "this claim can be allocated on the same node")
            return _Rival(shared_nodes[0], user.workload.title, (related,))
    return None


def _users_of(view: BundleView, profile: Profile) -> list[ResolvedRef]:
    users = []
    for other in view.project.views:
        for workload in other.workloads(despite=Doubt.ANY):
            if not workload.known_requirements:
                continue
            refs = other.resolved_refs(workload, despite=Doubt.ANY)
            users += [ref for ref in refs if profile in profiles_taking_devices(other, ref.claim)]
    return users


def _limits_in_files(view: BundleView) -> set[str]:
    workloads = [workload for other in view.project.views for workload in other.contents.workloads]
    return {limit.resource for workload in workloads for _, limit in workload.limits}


def _saved_claim(
    view: BundleView, snapshot: ClusterSnapshot, profile: Profile, nodes: list[ClusterNode]
) -> _Rival | None:
    usage = view.cluster.cache.get("running", lambda: _with_running_pods(snapshot)).device_usage
    for node in nodes:
        for device in snapshot.hardware.local_devices_of(node):
            if device.pool.driver == profile.driver and not usage.is_idle(device):
                return _Rival(node, f"the holder of {usage.holders(device)[0].title}")
    return None


def _with_running_pods(snapshot: ClusterSnapshot) -> ClusterState:
    state = ClusterState(snapshot)
    load_running(state)
    return state


def _running_with_limits(view: BundleView, snapshot: ClusterSnapshot) -> dict[str, dict[ClusterNode, _Rival]]:
    """For each legacy resource, a pod that has it on each node which offers it in both ways."""
    rivals: dict[str, dict[ClusterNode, _Rival]] = {}
    for pod in snapshot.inventory.of_kind("Pod"):
        node = snapshot.hardware.nodes_by_name.get(as_str(get_path(pod, "spec", "nodeName")))
        if node is None or has_ended(pod):
            continue
        for resource in requirements_of(pod).resources:
            if "/" in resource and node in nodes_offering_both_ways(view, resource):
                rivals.setdefault(resource, {}).setdefault(node, _Rival(node, f"Pod {'/'.join(namespaced_name(pod))}"))
    return rivals
