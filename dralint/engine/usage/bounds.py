"""What a namespace's devices are measured against: its quota, and the cluster's hardware."""

from dralint.analysis.quotas import REQUESTS_PREFIX, classes_counted, quotas_of
from dralint.engine.usage.results import Resource
from dralint.kube import quantity
from dralint.model.clusters.cluster_node import ClusterNode
from dralint.model.clusters.inventory import name_of
from dralint.model.view import BundleView


def quota_for(view: BundleView, namespace: str | None, resource: Resource) -> int | None:
    """The tightest, if there is one."""
    amounts = []
    for quota in quotas_of(view, namespace):
        for key, node in quota.node.at("spec", "hard").fields.items():
            amount = quantity.from_value(node.value)
            if amount is not None and _counts(view, key, resource):
                amounts.append(int(amount))
    return min(amounts, default=None)


def _counts(view: BundleView, key: str, resource: Resource) -> bool:
    if resource.is_legacy:
        return key == REQUESTS_PREFIX + resource.name
    return resource.name in classes_counted(view, key)


def hardware_for(view: BundleView, class_name: str) -> int | None:
    """The devices that a driver publishes, and those that a device plugin offers on the other nodes."""
    if not view.cluster.has_inventory_or_hardware:
        return None
    return view.project.cache.get(("hardware", view.cluster, class_name), lambda: _count_hardware(view, class_name))


def _count_hardware(view: BundleView, class_name: str) -> int | None:
    from dralint.analysis.counting.cluster_devices import devices_of_class  # This loads the scheduler.

    published = devices_of_class(view, class_name)
    nodes_with_driver = {device.node_name for device in published or ()}
    offered = 0
    for saved in view.cluster.inventory.of_kind("Node"):
        node = ClusterNode(name_of(saved), saved)
        if node.name not in nodes_with_driver:
            offered += sum(
                int(amount) for name, amount in node.allocatable.items() if _class_of(view, name) == class_name
            )
    if published is None and not offered:
        return None
    return len(published or ()) + offered


def _class_of(view: BundleView, resource: str) -> str | None:
    legacy = view.project.drivers.legacy(resource)
    return (legacy.class_name or resource) if legacy else None
