"""What an inventory's nodes show about device plugins, which list their resources in a node's `allocatable`."""

from dralint.analysis.legacy_limits import classes_serving
from dralint.doubt import Doubt
from dralint.model.clusters.cluster_node import ClusterNode
from dralint.model.view import BundleView
from dralint.scheduler.allocation.selector_results import programs_of
from dralint.scheduler.snapshot import ClusterSnapshot, snapshot_of


def is_unserved(view: BundleView, resource: str) -> bool:
    """Whether it is known that neither a node nor a class offers a driver's legacy resource."""
    snapshot = snapshot_of(view.cluster)
    if snapshot is None or snapshot.assumed_nodes or view.project.drivers.legacy(resource) is None:
        return False
    if _nodes_offering(view, snapshot, resource) or classes_serving(view, resource):
        return False
    if not view.cluster.release.has_gate("DRAExtendedResource"):
        return True
    has_unknown_class = any(item.may_serve_any_resource for item in view.classes(despite=Doubt.ANY))
    return view.cluster.inventory.has("DeviceClass") and not has_unknown_class


def nodes_offering_both_ways(view: BundleView, resource: str) -> list[ClusterNode]:
    """The nodes that offer a legacy resource, and publish devices of the same sort in a slice too."""
    snapshot = snapshot_of(view.cluster)
    legacy = view.project.drivers.legacy(resource)
    if snapshot is None or legacy is None:
        return []

    def find() -> list[ClusterNode]:
        device_class = snapshot.inventory.classes.get(legacy.class_name or "")
        devices = snapshot.run_selectors(programs_of(device_class.selectors if device_class else [])).passing
        names = {device.node_name for device in devices if device.pool.driver == legacy.profile.driver}
        return [node for node in _nodes_offering(view, snapshot, resource) if node.name in names]

    return view.cluster.cache.get(("offered both ways", resource), find)


def _nodes_offering(view: BundleView, snapshot: ClusterSnapshot, resource: str) -> list[ClusterNode]:
    nodes = snapshot.hardware.nodes
    return view.cluster.cache.get(
        ("offering", resource), lambda: [node for node in nodes if node.allocatable.get(resource)]
    )
