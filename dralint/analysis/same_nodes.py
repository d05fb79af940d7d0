"""Finds a claim and a legacy limit for the same devices whose pods, by their selectors alone, share their nodes."""

from typing import NamedTuple

from dralint.analysis.legacy_limits import claim_for_same_driver, classes_serving, profiles_taking_devices
from dralint.doubt import Doubt
from dralint.model.clusters.drivers import Profile
from dralint.model.pods.containers import ExtendedResource
from dralint.model.pods.workloads import Workload
from dralint.model.project import ProjectModel
from dralint.model.references.links import ResolvedRef
from dralint.model.view import BundleView


class _DevicePool(NamedTuple):
    """The devices of one driver on one set of nodes."""

    nodes: str
    profile: Profile


def claim_on_same_nodes(view: BundleView, workload: Workload, limit: ExtendedResource) -> ResolvedRef | None:
    """Another workload's claim for the devices that the limit gets from the device plugin."""
    legacy = view.project.drivers.legacy(limit.resource)
    nodes = _selected_nodes(workload)
    if legacy is None or nodes is None or not limit.amount or classes_serving(view, limit.resource):
        return None
    if claim_for_same_driver(view, workload, limit.resource):
        return None  # That is double-request.
    users_by_pool = view.project.cache.get("users by device pool", lambda: _users_by_pool(view.project))
    for user in users_by_pool.get(_DevicePool(nodes, legacy.profile), ()):
        if view.could_join(user.bundle) and user.workload.identity != workload.identity:
            return user
    return None


def _selected_nodes(workload: Workload) -> str | None:
    """A key that is equal for pods which are sure to run on the same nodes. None for a pod that may run anywhere."""
    requirements = workload.known_requirements
    if requirements is None:
        return None
    if requirements.host:
        return requirements.host
    if requirements.node_selector or requirements.node_affinity:
        return repr((sorted(requirements.node_selector.items()), requirements.node_affinity))
    return None


def _users_by_pool(project: ProjectModel) -> dict[_DevicePool, list[ResolvedRef]]:
    users: dict[_DevicePool, list[ResolvedRef]] = {}
    for view in project.views:
        for workload in view.workloads(despite=Doubt.ANY):
            nodes = _selected_nodes(workload)
            if nodes is None:
                continue
            for user in view.resolved_refs(workload, despite=Doubt.ANY):
                for profile in profiles_taking_devices(view, user.claim):
                    users.setdefault(_DevicePool(nodes, profile), []).append(user)
    return users
