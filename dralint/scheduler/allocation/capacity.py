"""How much of a device's capacity a request consumes, after the device's `requestPolicy` has rounded it."""

from __future__ import annotations

import math
from collections.abc import Iterable
from fractions import Fraction

from dralint.kube import quantity
from dralint.kube.json_data import Json, as_dict, as_list
from dralint.kube.release import Release
from dralint.model.clusters.hardware import Device
from dralint.model.pods.node_requirements import Amounts

_DRIVER_PREFIX_IS_OPTIONAL_SINCE_MINOR = 38


class CapacityRequest:
    """The amounts that a request asks for, as one Kubernetes release applies them to a device."""

    def __init__(self, amounts: Amounts, release: Release) -> None:
        self.amounts = amounts
        self._release = release
        self._allows_fractions = release.has_gate("DRAFractionalCapacityRange")

    def with_only(self, names: Iterable[str]) -> CapacityRequest:
        return CapacityRequest({name: self.amounts[name] for name in names}, self._release)

    def name_on(self, device: Device, name: str) -> str | None:
        """The name under which the device publishes a capacity. None if it has no such capacity."""
        if name in device.capacity:
            return name
        if self._release.minor < _DRIVER_PREFIX_IS_OPTIONAL_SINCE_MINOR:
            return None
        prefix = f"{device.pool.driver}/"
        other_name = name.removeprefix(prefix) if name.startswith(prefix) else prefix + name
        return other_name if other_name in device.capacity else None

    def consumed_of(self, device: Device) -> Amounts | None:
        """The amount of each of the device's capacities. None if even the idle device cannot give it."""
        requested = {self.name_on(device, name): amount for name, amount in self.amounts.items()}
        if None in requested:
            return None
        consumed: Amounts = {}
        for name, total in device.capacity.items():
            policy = device.request_policy(name) if device.is_shareable else {}
            amount = self._round_up(requested[name], policy) if name in requested else _default_amount(policy, total)
            if amount is None or amount > total:
                return None
            consumed[name] = amount
        return consumed

    def _round_up(self, requested: quantity.Amount, policy: Json) -> quantity.Amount | None:
        """The next amount that the policy allows, if there is one."""
        valid_values = [quantity.from_value(value) or 0 for value in as_list(policy.get("validValues"))]
        if valid_values:
            return next((value for value in valid_values if value >= requested), None)
        return self._round_into_range(requested, as_dict(policy.get("validRange")))

    def _round_into_range(self, requested: quantity.Amount, valid_range: Json) -> quantity.Amount | None:
        minimum = quantity.from_value(valid_range.get("min"))
        maximum = quantity.from_value(valid_range.get("max"))
        step = quantity.from_value(valid_range.get("step"))
        amount = requested
        if minimum is not None and requested < minimum:
            amount = minimum
        elif minimum is not None and step:
            if not self._allows_fractions:
                requested = math.ceil(requested)
                minimum = math.ceil(minimum)
                step = math.ceil(step)
            amount = minimum + math.ceil(Fraction(requested - minimum) / (step or 1)) * step
        if maximum is not None and amount > maximum:
            return None
        return amount


def _default_amount(policy: Json, total: quantity.Amount) -> quantity.Amount:
    default = quantity.from_value(policy.get("default"))
    return total if default is None else default
