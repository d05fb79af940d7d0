"""Why no device passes a test of a request, in terms of what the devices publish."""

from typing import Any, NamedTuple

from dralint.cel.analysis import Access
from dralint.cel.errors import CelError
from dralint.cel.evaluator import evaluate
from dralint.cel.selector import Clause, value_at
from dralint.cel.tree import Literal
from dralint.cel.values import Quantity
from dralint.kube.quantity import Amount
from dralint.kube.semver import Version
from dralint.model.claims import DeviceClass, Selector
from dralint.model.clusters.hardware import Device
from dralint.model.pods.node_requirements import Amounts
from dralint.scheduler.allocation.capacity import CapacityRequest

_FULL_PATH_LENGTH = 3
"""`attributes` or `capacity`, then a domain, then a name."""


class DriverAbsent(NamedTuple):
    """The driver that the class asks for publishes no device."""

    device_class: DeviceClass


class ClassMatchesNothing(NamedTuple):
    """No device passes the selectors of the class."""

    device_class: DeviceClass


class PublishedValues(NamedTuple):
    """What the devices have in a field that a selector reads."""

    name: str
    values: list[Any]
    """Without repeats. Empty if no device has the field."""
    compared_with: Quantity | Version | None
    """The constant that the selector compares the field with, if all the values have its type."""


class ClauseMatchesNothing(NamedTuple):
    """No device passes one clause of a request's selector."""

    selector: Selector
    clause: Clause
    fields: list[PublishedValues]


class MissingCapacity(NamedTuple):
    """No matching device has a capacity of this name."""

    name: str
    published_names: list[str]


class CapacityTooSmall(NamedTuple):
    """Every matching device has less of a capacity than is requested."""

    name: str
    largest: Amount
    requested: Amount


class CapacityNotAllowed(NamedTuple):
    """The devices are large enough, and their `requestPolicy` refuses the amounts."""

    requested: Amounts
    name: str
    """The first capacity that no device can give together with those before it."""


class DevicesTainted(NamedTuple):
    """Every matching device has a taint that the request does not tolerate."""

    keys: list[str]


CapacityExclusion = MissingCapacity | CapacityTooSmall | CapacityNotAllowed
Exclusion = DriverAbsent | ClassMatchesNothing | ClauseMatchesNothing | CapacityExclusion | DevicesTainted

# In each function below, `devices` are those that passed all earlier tests.


def excluded_by_class(device_class: DeviceClass, devices: list[Device]) -> Exclusion:
    driver = device_class.driver
    if driver and all(device.pool.driver != driver for device in devices):
        return DriverAbsent(device_class)
    return ClassMatchesNothing(device_class)


def excluded_by_taints(devices: list[Device]) -> Exclusion:
    return DevicesTainted([str(taint.get("key")) for device in devices for taint in device.taints])


def excluded_by_capacity(requested: CapacityRequest, devices: list[Device], *, are_described: bool) -> Exclusion:
    """Devices that are only described may have more capacities than they show."""
    if are_described:
        requested = requested.with_only([name for name in requested.amounts if _any_has(devices, name, requested)])
    for name, amount in requested.amounts.items():
        sizes = [device.capacity[own_name] for device in devices if (own_name := requested.name_on(device, name))]
        if not sizes:
            return MissingCapacity(name, [other_name for device in devices for other_name in device.capacity])
        if max(sizes) < amount:
            return CapacityTooSmall(name, max(sizes), amount)
    return CapacityNotAllowed(requested.amounts, _first_refused_capacity(requested, devices))


def _any_has(devices: list[Device], capacity_name: str, requested: CapacityRequest) -> bool:
    return any(requested.name_on(device, capacity_name) for device in devices)


def _first_refused_capacity(requested: CapacityRequest, devices: list[Device]) -> str:
    names = []
    for name in requested.amounts:
        names.append(name)
        so_far = requested.with_only(names)
        if all(so_far.consumed_of(device) is None for device in devices):
            break
    return name


def excluded_by_clause(selector: Selector, clause: Clause, devices: list[Device]) -> Exclusion:
    inside_clause = set(clause.written.walk())
    accesses = [access for access in clause.program.accesses if access.expr in inside_clause]
    fields = [_published_values(access, devices) for access in accesses if _reads_one_value(access)]
    return ClauseMatchesNothing(selector, clause, fields)


def _reads_one_value(access: Access) -> bool:
    """False for the whole device, and for a whole map of attributes or capacities."""
    if not access.path:
        return False
    field, *_ = access.path
    return field not in ("attributes", "capacity") or len(access.path) >= _FULL_PATH_LENGTH


def _published_values(access: Access, devices: list[Device]) -> PublishedValues:
    by_repr = {}  # A list cannot be a key, and `repr` also keeps 1 and true apart.
    for device in devices:
        value = value_at(device.cel_value, access.path)
        if value is not None:
            by_repr[repr(value)] = value
    values = list(by_repr.values())
    constant = _constant_beside(access)
    if any(type(value) is not type(constant) for value in values):
        constant = None
    *_, name = access.path
    return PublishedValues(name, values, constant)


def _constant_beside(access: Access) -> Quantity | Version | None:
    """The `quantity('16Gi')` or `semver('1.2.3')` that is the other operand of the field."""
    if access.parent is None:
        return None
    operand = next((argument for argument in access.parent.args if argument is not access.expr), None)
    if operand is None or not operand.is_call("quantity", "semver") or operand.args[0].string is None:
        return None
    if not all(isinstance(argument, Literal) for argument in operand.args):
        return None
    try:
        value = evaluate(operand, {})
    except CelError:
        return None
    return value if isinstance(value, Quantity | Version) else None
