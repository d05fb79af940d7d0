"""Which claim holds which device, and how much of each capacity and counter is in use."""

from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

from dralint.kube import quantity
from dralint.model.clusters.cluster_node import ClusterNode
from dralint.model.clusters.hardware import CounterId, Device, Pool
from dralint.model.pods.node_requirements import Amounts

RESERVED_FOR_MAX_SIZE = 256
"""The most pods that can share one claim."""


class AllocatedDevice(NamedTuple):
    """A device that serves a request: an item of a claim's `status.allocation.devices.results`."""

    request: str
    device: Device
    consumed_capacity: Amounts | None
    """What is used of a shareable device. None if the whole device is taken."""
    admin_access: bool = False


@dataclass(eq=False, kw_only=True)
class Allocation:
    """An allocated claim."""

    namespace: str
    name: str
    devices: list[AllocatedDevice]
    consumers: Counter[str]
    """For how many pods it is reserved, by the title of their workload."""
    node_name: str | None
    """The one node that can use it, if it is tied to one."""
    node_selector: object = None
    is_from_inventory: bool = False

    @property
    def title(self) -> str:
        return f"{self.namespace}/{self.name}"

    @property
    def pods(self) -> int:
        return self.consumers.total()

    def is_available_on(self, node: ClusterNode) -> bool:
        if self.node_name:
            return self.node_name == node.name
        if not node.matches(self.node_selector):
            return False
        return all(allocated.device.is_available_on(node) for allocated in self.devices)


class DeviceUsage:
    """What is allocated of every device in a cluster."""

    def __init__(self) -> None:
        self.allocations: list[Allocation] = []
        self._holders: dict[Device, list[Allocation]] = {}
        self._taken_whole: set[Device] = set()
        self._shares: dict[Device, int] = {}
        self._used_capacity: dict[tuple[Device, str], quantity.Amount] = {}
        self._used_counters: dict[tuple[Pool, CounterId], quantity.Amount] = {}

    def holders(self, device: Device) -> list[Allocation]:
        return self._holders.get(device, [])

    def is_taken(self, device: Device) -> bool:
        """Whether one claim has the whole device."""
        return device in self._taken_whole

    def is_idle(self, device: Device) -> bool:
        return device not in self._taken_whole and device not in self._shares

    def capacity_left(self, device: Device, name: str) -> quantity.Amount:
        if device in self._taken_whole:
            return 0
        return device.capacity[name] - self._used_capacity.get((device, name), 0)

    def has_counters_for(self, device: Device) -> bool:
        """False if other partitions of the same card leave too little for this one."""
        # A shareable device consumes its counters only once.
        return not self.is_idle(device) or self._are_counters_free(device)

    def _are_counters_free(self, device: Device) -> bool:
        pool = device.pool
        return all(
            self._used_counters.get((pool, counter), 0) + amount <= pool.counters.get(counter, 0)
            for counter, amount in device.consumed_counters.items()
        )

    def can_give(self, device: Device, capacity: Amounts | None = None) -> bool:
        """Whether this much of the device is free. Without `capacity`, whether all of it is."""
        if device in self._taken_whole:
            return False
        if device.consumed_counters and not self.has_counters_for(device):
            return False
        if capacity is None:
            return device not in self._shares
        return all(amount <= self.capacity_left(device, name) for name, amount in capacity.items())

    def has_capacity_for(self, allocated: AllocatedDevice) -> bool:
        """Whether the other shares of the device leave enough for this one. True for a device that is taken whole."""
        device = allocated.device
        return all(
            self._used_capacity.get((device, name), 0) + amount <= device.capacity[name]
            for name, amount in (allocated.consumed_capacity or {}).items()
        )

    def can_give_to_admin(self, allocated: AllocatedDevice) -> bool:
        """Admin access works on a device that is taken, but it needs free counters and capacity like any other."""
        device = allocated.device
        if device.is_shareable:
            return self.has_counters_for(device) and self.has_capacity_for(allocated)
        return self._are_counters_free(device)

    def add(self, allocation: Allocation) -> None:
        """Admin access uses up nothing once it is allocated."""
        self.allocations.append(allocation)
        for allocated in allocation.devices:
            if not allocated.admin_access:
                self.take(allocated)
            self._holders.setdefault(allocated.device, []).append(allocation)

    def take(self, allocated: AllocatedDevice) -> None:
        """Mark a device as used, without a holder. The allocator does this while it searches."""
        device = allocated.device
        if allocated.admin_access and not device.is_shareable:
            self._change_counters(device, sign=1)
            return
        if device.consumed_counters and self.is_idle(device):
            self._change_counters(device, sign=1)
        if allocated.consumed_capacity is None:
            self._taken_whole.add(device)
        else:
            self._change_shares(device, allocated.consumed_capacity, sign=1)

    def release(self, allocated: AllocatedDevice) -> None:
        """Undo `take`."""
        device = allocated.device
        if allocated.admin_access and not device.is_shareable:
            self._change_counters(device, sign=-1)
            return
        if allocated.consumed_capacity is None:
            self._taken_whole.discard(device)
        else:
            self._change_shares(device, allocated.consumed_capacity, sign=-1)
        if device.consumed_counters and self.is_idle(device):
            self._change_counters(device, sign=-1)

    def _change_shares(self, device: Device, capacity: Amounts, *, sign: int) -> None:
        self._shares[device] = self._shares.get(device, 0) + sign
        if self._shares[device] == 0:
            del self._shares[device]
        for name, amount in capacity.items():
            key = (device, name)
            self._used_capacity[key] = self._used_capacity.get(key, 0) + sign * amount

    def _change_counters(self, device: Device, *, sign: int) -> None:
        for counter, amount in device.consumed_counters.items():
            key = (device.pool, counter)
            self._used_counters[key] = self._used_counters.get(key, 0) + sign * amount
