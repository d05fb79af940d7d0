"""The part of a cluster that changes while pods are placed."""

from collections.abc import Iterable

from dralint.model.claims import IMPLICIT_RESOURCE_PREFIX, DeviceClass
from dralint.model.clusters.inventory import NamespacedName
from dralint.scheduler.allocation.allocations import Allocation, DeviceUsage
from dralint.scheduler.node_filters import NodeUsage
from dralint.scheduler.snapshot import ClusterSnapshot


class ClusterState:
    """A snapshot, and what is in use of its nodes and devices. It starts empty."""

    def __init__(self, snapshot: ClusterSnapshot, *, classes: Iterable[DeviceClass] = ()) -> None:
        """`classes` are newer than those of the inventory, and may serve extended resources."""
        self.snapshot = snapshot
        self.device_usage = DeviceUsage()
        self.node_usage = NodeUsage()
        self.shared_claims: dict[NamespacedName, Allocation] = {}
        """The allocated claims that a pod can name."""
        self.class_by_resource: dict[str, str] = {}
        """The name of the class that serves each extended resource. Of two, the newer wins."""
        if snapshot.release.has_gate("DRAExtendedResource") and snapshot.described_class is None:
            for device_class in [*snapshot.inventory.classes.values(), *classes]:
                self.class_by_resource[IMPLICIT_RESOURCE_PREFIX + device_class.name] = device_class.name
                if device_class.extended_resource:
                    self.class_by_resource[device_class.extended_resource] = device_class.name
