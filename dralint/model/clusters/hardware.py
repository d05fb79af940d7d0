"""Pools and devices, from ResourceSlices of any API version, and the nodes that can use them."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import NamedTuple

from dralint.cel.values import Domains, Quantity
from dralint.kube import quantity, semver
from dralint.kube.json_data import Json, as_dict, as_list, as_str, dicts_in, get_path
from dralint.model.clusters.cluster_node import ANY_NODE, ClusterNode, blocking_taints
from dralint.model.clusters.inventory import device_fields, name_of
from dralint.model.clusters.pool_slices import as_nodes_see_them, of_newest_generation, pool_number

_LIST_ATTRIBUTE_TYPES = ("ints", "bools", "strings", "versions")


class DeviceId(NamedTuple):
    """How an allocation names a device."""

    driver: str
    pool: str
    name: str


class CounterId(NamedTuple):
    """One of a pool's shared counters, which partitions of the same card draw from."""

    counter_set: str
    name: str


class AttributeValue(NamedTuple):
    """A value as a constraint compares it: with its type, and a version as text."""

    type: type
    text: str


def as_attribute_values(value: object) -> frozenset[AttributeValue]:
    if value is None:
        return frozenset()
    items = value if type(value) is list else [value]
    return frozenset(AttributeValue(type(item), str(item)) for item in items)


class _Capacity(NamedTuple):
    """A device's capacity, as the scheduler counts it and as a selector sees it."""

    amounts: Mapping[str, quantity.Amount]
    by_domain: Domains


class Pool:
    """The devices that a driver publishes under one pool name, in its newest generation."""

    __slots__ = ("_slice_specs", "counters", "devices", "driver", "is_complete", "is_valid", "name")

    def __init__(self, driver: str, name: str, slice_specs: list[Json]) -> None:
        self.driver = driver
        self.name = name
        self.devices: list[Device] = []
        self.counters: dict[CounterId, quantity.Amount] = {}

        self._slice_specs = of_newest_generation(slice_specs)
        for spec in self._slice_specs:
            self._add_slice(spec)
        self.is_complete = pool_number(self._slice_specs[0], "resourceSliceCount") in (0, len(self._slice_specs))
        self.is_valid = not self._repeats_a_name() and not (self.is_complete and self._has_wrong_counters())

    @property
    def is_usable(self) -> bool:
        return self.is_valid and self.is_complete

    def is_offered_to(self, node: ClusterNode) -> bool:
        """True also if the node's slices have no devices."""
        for spec in self._slice_specs:
            if spec.get("nodeName") == node.name:
                return True
            if spec.get("allNodes") or (spec.get("nodeSelector") and node.matches(spec["nodeSelector"])):
                return True
        return any(device.is_available_on(node) for device in self.devices)

    def _add_slice(self, spec: Json) -> None:
        devices = [Device(self, item, spec) for item in dicts_in(spec.get("devices"))]
        for device in devices:
            device.slice_devices = devices
        self.devices += devices
        self.counters.update(_read_counters(spec.get("sharedCounters"), name_key="name"))

    def _repeats_a_name(self) -> bool:
        return len({device.name for device in self.devices}) < len(self.devices)

    def _has_wrong_counters(self) -> bool:
        """Whether a counter set is repeated, or a device consumes from a set or a counter that does not exist."""
        counter_sets = [item for spec in self._slice_specs for item in dicts_in(spec.get("sharedCounters"))]
        set_names = {as_str(counter_set.get("name")) for counter_set in counter_sets}
        if len(set_names) < len(counter_sets):
            return True
        for device in self.devices:
            consumed_sets = {as_str(item.get("counterSet")) for item in dicts_in(device.fields.get("consumesCounters"))}
            if consumed_sets - set_names or device.consumed_counters.keys() - self.counters.keys():
                return True
        return False


class Device:
    """An item of a ResourceSlice's `devices`."""

    __slots__ = (
        "capacity",
        "cel_value",
        "consumed_counters",
        "fields",
        "index",
        "is_shareable",
        "name",
        "node_name",
        "node_selector",
        "pool",
        "slice_devices",
        "taints",
    )

    def __init__(self, pool: Pool, item: Json, slice_spec: Json) -> None:
        fields = device_fields(item)
        self.fields = fields
        self.pool = pool
        self.name = as_str(item.get("name"))
        self.index = 0
        """Its position among all devices, in the order that the scheduler tries them."""
        self.slice_devices: list[Device] = []
        """All devices of its ResourceSlice, including itself."""

        node_selection = fields if slice_spec.get("perDeviceNodeSelection") else slice_spec
        self.node_name = as_str(node_selection.get("nodeName")) or None
        """None for a device on the network."""
        self.node_selector = node_selection.get("nodeSelector")
        """With neither this nor `node_name`, every node can use the device."""

        self.is_shareable = fields.get("allowMultipleAllocations") is True
        self.taints = blocking_taints(fields.get("taints"))
        amounts = tuple((name, _read_amount(value)) for name, value in as_dict(fields.get("capacity")).items())
        capacity = _capacity_of(amounts, pool.driver)
        self.capacity = capacity.amounts
        self.consumed_counters = _read_counters(fields.get("consumesCounters"), name_key="counterSet")

        published = as_dict(fields.get("attributes"))
        attributes = {name: _read_attribute(as_dict(value)) for name, value in published.items()}
        self.cel_value: Json = {
            "driver": pool.driver,
            "allowMultipleAllocations": self.is_shareable,
            "attributes": _group_by_domain(attributes, pool.driver),
            "capacity": capacity.by_domain,
        }
        """The variable `device`, as a selector sees it."""

    @property
    def id(self) -> DeviceId:
        return DeviceId(self.pool.driver, self.pool.name, self.name)

    @property
    def title(self) -> str:
        """How a message names it."""
        return f"{self.pool.name}/{self.name}"

    def attribute_values(self, full_name: str) -> frozenset[AttributeValue]:
        """Several values for a list, and none if the device lacks the attribute."""
        domain, _, name = full_name.partition("/")
        return as_attribute_values(as_dict(self.cel_value["attributes"].get(domain)).get(name))

    def first_attribute(self, names: Iterable[str]) -> str | None:
        """The value, as text, of the first of these that its driver publishes for it."""
        attributes = self.cel_value["attributes"].get(self.pool.driver, {})
        return next((str(attributes[name]) for name in names if name in attributes), None)

    def request_policy(self, capacity_name: str) -> Json:
        return as_dict(get_path(self.fields, "capacity", capacity_name, "requestPolicy"))

    def is_available_on(self, node: ClusterNode) -> bool:
        if self.node_name:
            return self.node_name == node.name
        return node.matches(self.node_selector)


class Hardware:
    """All nodes and devices of a cluster."""

    def __init__(self, slices: Iterable[Json], nodes: Iterable[Json]) -> None:
        self.pools = _read_pools(slices)
        self.devices = [device for pool in self.pools for device in pool.devices]
        self.broken_pools = [pool for pool in self.pools if not pool.is_usable]
        self.network_devices: list[Device] = []
        """The devices that several nodes can use."""
        self._local_devices: defaultdict[str, list[Device]] = defaultdict(list)
        for index, device in enumerate(self.devices):
            device.index = index
            if device.node_name:
                self._local_devices[device.node_name].append(device)
            else:
                self.network_devices.append(device)

        node_objects = {name_of(node): node for node in nodes}
        node_names = sorted({*node_objects, *self._local_devices}) or [ANY_NODE]
        self.nodes = [ClusterNode(name, node_objects.get(name)) for name in node_names]
        self.nodes_by_name = {node.name: node for node in self.nodes}
        self._available: dict[ClusterNode, list[Device]] = {}

    def local_devices_of(self, node: ClusterNode) -> list[Device]:
        return self._local_devices.get(node.name, [])

    def devices_of(self, node: ClusterNode) -> list[Device]:
        """The devices that a node can use, in the order that the scheduler tries them."""
        if node not in self._available:
            on_network = [device for device in self.network_devices if device.is_available_on(node)]
            self._available[node] = sorted(self.local_devices_of(node) + on_network, key=lambda device: device.index)
        return self._available[node]


def _read_pools(slices: Iterable[Json]) -> list[Pool]:
    """In the scheduler's order: by driver and name, and last the pools whose devices must wait to be bound."""
    specs_by_pool: defaultdict[tuple[str, str], list[Json]] = defaultdict(list)
    for resource_slice in sorted(slices, key=name_of):
        spec = as_dict(resource_slice.get("spec"))
        specs_by_pool[as_str(spec.get("driver")), as_str(get_path(spec, "pool", "name"))].append(spec)
    pools = []
    for driver, name in sorted(specs_by_pool):
        pools += [Pool(driver, name, specs) for specs in as_nodes_see_them(specs_by_pool[driver, name])]
    return sorted(pools, key=_has_binding_conditions)


def _has_binding_conditions(pool: Pool) -> bool:
    return any(device.fields.get("bindingConditions") for device in pool.devices)


def _read_amount(capacity: object) -> quantity.Amount:
    """The oldest API version has a bare quantity where the others have `{value: ...}`."""
    value = capacity.get("value") if type(capacity) is dict else capacity
    return quantity.from_value(value) or 0


@lru_cache(maxsize=1024)
def _capacity_of(amounts: tuple[tuple[str, quantity.Amount], ...], driver: str) -> _Capacity:
    """Devices of one model share the result, which saves much memory."""
    quantities = {name: Quantity(amount) for name, amount in amounts}
    return _Capacity(dict(amounts), _group_by_domain(quantities, driver))


def _read_counters(counter_sets: object, *, name_key: str) -> dict[CounterId, quantity.Amount]:
    counters = {}
    for counter_set in dicts_in(counter_sets):
        set_name = as_str(counter_set.get(name_key))
        for name, counter in as_dict(counter_set.get("counters")).items():
            counters[CounterId(set_name, name)] = _read_amount(counter)
    return counters


def _read_attribute(attribute: Json) -> object:
    """The value inside `{string: ...}`, `{ints: [...]}` and the like. None if there is none."""
    for type_name, value in attribute.items():
        if type_name in _LIST_ATTRIBUTE_TYPES:
            item_type = type_name.removesuffix("s")
            return [_read_attribute({item_type: item}) for item in as_list(value)]
        if type(value) not in (str, int, bool):
            continue
        if type_name == "version":
            return semver.parse(str(value)) or value
        return value
    return None


def _group_by_domain(values: Mapping[str, object], driver: str) -> Domains:
    """A name without a domain is in the driver's."""
    domains = Domains()
    for full_name, value in values.items():
        domain, _, name = full_name.rpartition("/")
        if value is not None:
            domains.setdefault(domain or driver, {})[name] = value
    return domains
