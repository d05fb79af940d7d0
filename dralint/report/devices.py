"""The map of nodes and devices that `plan` and `why` share, as text and as data."""

from collections.abc import Iterator

from dralint.enums import TextEnum
from dralint.kube import quantity
from dralint.kube.json_data import Json
from dralint.model.clusters.cluster_node import ClusterNode
from dralint.model.clusters.hardware import Device
from dralint.report.colour import Painter
from dralint.report.columns import bar, table
from dralint.scheduler.allocation.allocations import Allocation, DeviceUsage
from dralint.scheduler.node_filters import NodeUsage
from dralint.scheduler.state import ClusterState
from dralint.words import count, join_words, printable

_MOST_NODES_SHOWN = 20
_PRODUCT_ATTRIBUTES = ("profile", "productName", "model", "ifName")
"""The attributes in which drivers say what a device is, most specific first."""


class DeviceStatus(TextEnum):
    """Whether a device can be allocated. The values are those of `status` in the JSON output."""

    FREE = "free"
    TAKEN = "taken"
    SHARED = "shared"
    BLOCKED = "blocked"
    """Other partitions of the same card use the counters that it needs."""
    TAINTED = "tainted"


def device_map(state: ClusterState, paint: Painter, *, verbose: bool) -> Iterator[str]:
    """The lines that show each node's devices, and who holds them."""
    hardware = state.snapshot.hardware
    usage = state.device_usage
    nodes = [node for node in hardware.nodes if hardware.local_devices_of(node)]
    shown = nodes if verbose else nodes[:_MOST_NODES_SHOWN]
    for node in shown:
        yield "node " + paint(_node_heading(node, state.node_usage), bold=True)
        yield from _device_table(hardware.local_devices_of(node), usage)
    if hidden := len(nodes) - len(shown):
        yield f"and {count(hidden, 'more node')} (--verbose shows all)"
    if hardware.network_devices:
        yield paint("on the network", bold=True)
        yield from _device_table(hardware.network_devices, usage)
    free = sum(_status(device, usage) is DeviceStatus.FREE for device in hardware.devices)
    yield f"{free} of {count(len(hardware.devices), 'device')} free"


def _status(device: Device, usage: DeviceUsage) -> DeviceStatus:
    if usage.is_taken(device):
        return DeviceStatus.TAKEN
    if not usage.is_idle(device):
        return DeviceStatus.SHARED
    if not usage.has_counters_for(device):
        return DeviceStatus.BLOCKED
    if device.taints:
        return DeviceStatus.TAINTED
    return DeviceStatus.FREE


def _node_heading(node: ClusterNode, usage: NodeUsage) -> str:
    parts = [printable(node.name)]
    for resource in ("cpu", "memory"):
        if resource in node.allocatable:
            used = quantity.to_text(usage.used(node, resource))
            parts.append(f"{resource} {used}/{quantity.to_text(node.allocatable[resource])}")
    if node.is_cordoned:
        parts.append("cordoned")
    return "  ".join(parts)


def _device_table(devices: list[Device], usage: DeviceUsage) -> Iterator[str]:
    rows = []
    for device in devices:
        used = bar(_used_fraction(device, usage))
        holders = join_words(map(_holder_text, usage.holders(device)), most=3)
        rows.append([device.name, _product(device), used, _status_text(device, usage), holders])
    return table(rows, indent="  ")


def _product(device: Device) -> str:
    product = device.first_attribute(_PRODUCT_ATTRIBUTES)
    return device.pool.driver if product is None else product


def _used_fraction(device: Device, usage: DeviceUsage) -> float:
    """For a shared device, that of its fullest capacity."""
    if usage.is_taken(device):
        return 1
    fractions = [1 - usage.capacity_left(device, name) / total for name, total in device.capacity.items() if total]
    return float(max(fractions, default=0))


def _status_text(device: Device, usage: DeviceUsage) -> str:
    status = _status(device, usage)
    if status is DeviceStatus.BLOCKED:
        return "blocked by a partition"
    if status is DeviceStatus.SHARED and device.capacity:
        left = join_words(f"{amount} {name}" for name, amount in _capacity_left(device, usage).items())
        return f"{left} left"
    return str(status)


def _capacity_left(device: Device, usage: DeviceUsage) -> dict[str, str]:
    return {name: quantity.to_text(usage.capacity_left(device, name)) for name in device.capacity}


def _holder_text(allocation: Allocation) -> str:
    pods = count(allocation.pods, "pod") if allocation.pods else "no pod"
    return f"{allocation.title} ({pods})"


def claim_data(allocation: Allocation) -> Json:
    """An item of `claims` in the JSON output."""
    return {
        "namespace": allocation.namespace,
        "name": allocation.name,
        "node": allocation.node_name,
        "existing": allocation.is_from_inventory,
        "pods": allocation.pods,
        "users": list(allocation.consumers),
        "devices": [{"request": item.request, **item.device.id._asdict()} for item in allocation.devices],
    }


def device_data(state: ClusterState) -> list[Json]:
    """`devices` in the JSON output."""
    usage = state.device_usage
    return [
        {
            "driver": device.pool.driver,
            "pool": device.pool.name,
            "name": device.name,
            "node": device.node_name,
            "status": _status(device, usage),
            "holders": [holder.title for holder in usage.holders(device)],
            "left": _capacity_left(device, usage),
        }
        for device in state.snapshot.hardware.devices
    ]
