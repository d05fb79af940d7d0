"""Turns the setting `hardware` into ResourceSlices, as a driver would publish them."""

from collections.abc import Iterator, Sequence
from itertools import count
from typing import NamedTuple

from dralint.config.hardware import NodeGroup
from dralint.config.reading import error_at
from dralint.kube import quantity, semver
from dralint.kube.json_data import Json
from dralint.model.clusters.drivers import Drivers, Profile
from dralint.source.nodes import YamlNode

ALWAYS_SHARED = "dralint/alwaysShared"
"""A field of a described device: even a request without `capacity` gets only a share of it."""
_TYPE_NAMES = {str: "string", int: "int", bool: "bool"}
_EXAMPLES = {"version": "a version such as 9.0.0", "int": "a whole number", "bool": "true or false"}


class DescribedClass(NamedTuple):
    """All the devices of one class. Whether they share nodes with those of another class is unknown."""

    name: str
    slices: list[Json]
    """One for each node."""
    has_known_driver: bool
    """If not, the slices give the name of the class as their driver."""
    has_shareable_devices: bool


def describe_classes(groups: Sequence[NodeGroup], drivers: Drivers) -> tuple[DescribedClass, ...]:
    """Raises DralintError for an attribute that cannot have the type which its driver publishes."""
    total_nodes = sum(group.nodes for group in groups)
    node_names = (f"node-{number:0{len(str(total_nodes))}}" for number in count(1))
    groups_by_class: dict[str, list[NodeGroup]] = {}
    for group in groups:
        groups_by_class.setdefault(group.class_name, []).append(group)
    return tuple(_describe_class(name, own_groups, drivers, node_names) for name, own_groups in groups_by_class.items())


def _describe_class(name: str, groups: list[NodeGroup], drivers: Drivers, node_names: Iterator[str]) -> DescribedClass:
    slices = []
    for group in groups:
        profile = drivers.by_name.get(group.driver) if group.driver else drivers.by_class.get(name)
        driver = profile.driver if profile else group.driver or name
        devices = _devices_of(group, profile)
        slices += [_slice(next(node_names), driver, devices) for _ in range(group.nodes)]
    return DescribedClass(
        name,
        slices,
        has_known_driver=name in drivers.by_class or all(group.driver for group in groups),
        has_shareable_devices=any(group.is_shareable for group in groups),
    )


def _slice(node_name: str, driver: str, devices: list[Json]) -> Json:
    spec = {"driver": driver, "nodeName": node_name, "pool": {"name": node_name}, "devices": devices}
    return {"metadata": {"name": node_name}, "spec": spec}


def _devices_of(group: NodeGroup, profile: Profile | None) -> list[Json]:
    fields = {
        "attributes": {name: _attribute(name, node, profile) for name, node in group.attributes.items()},
        "capacity": {name: {"value": quantity.to_text(amount)} for name, amount in group.capacity.items()},
        "allowMultipleAllocations": group.is_shareable is not False,
        ALWAYS_SHARED: group.is_shareable is True,
    }
    prefix, _, _ = group.class_name.partition(".")
    return [{"name": f"{prefix}-{number}", **fields} for number in range(group.devices)]


def _attribute(name: str, node: YamlNode, profile: Profile | None) -> Json:
    """The value with its type: that of the driver's profile, or else that of the YAML."""
    type_name = profile.type_of("attributes", name.removeprefix(f"{profile.driver}/")) if profile else None
    if node.is_map:
        type_name = "version"
        node = node.get("version") if node.fields else node
    elif type_name in (None, "any"):
        type_name = _TYPE_NAMES.get(type(node.value), "string")

    text = node.value if type(node.value) is str else node.span.text  # Without quotes, 0x2330 is a number.
    if type_name == "string" or (type_name == "version" and semver.parse(text)):
        return {type_name: text}
    if type_name == _TYPE_NAMES.get(type(node.value)):
        return {type_name: node.value}
    raise error_at(node.span, f"{name} must be {_EXAMPLES[type_name]}")
