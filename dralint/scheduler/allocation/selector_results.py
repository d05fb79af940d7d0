"""Runs selectors on all devices of a cluster, once for each group of devices that they cannot tell apart."""

from collections.abc import Callable, Hashable
from functools import cached_property
from typing import NamedTuple

from dralint.cel.analysis import Path
from dralint.cel.errors import CelError, Undecided
from dralint.cel.selector import Program, projection
from dralint.model.claims import Selector
from dralint.model.clusters.hardware import Device


class SelectorFailure(NamedTuple):
    """A selector gave neither true nor false."""

    program: Program
    error: CelError | Undecided


SelectorResult = bool | SelectorFailure


def programs_of(selectors: list[Selector]) -> tuple[Program, ...]:
    return tuple(selector.program for selector in selectors)


class DeviceGroups:
    """All devices of a cluster, grouped by their values in some fields."""

    def __init__(self, devices: list[Device], paths: tuple[Path, ...]) -> None:
        self.groups: list[list[Device]] = []
        self.group_numbers: list[int] = []
        """The position in `groups` of each device, by `Device.index`."""
        numbers: dict[Hashable, int] = {}
        for device in devices:
            number = numbers.setdefault(projection(device.cel_value, paths), len(numbers))
            if number == len(self.groups):
                self.groups.append([])
            self.groups[number].append(device)
            self.group_numbers.append(number)


class SelectorResults:
    """The result of a list of selectors for every device."""

    def __init__(self, devices: DeviceGroups, run: Callable[[Device], SelectorResult]) -> None:
        """The devices of a group must agree in every field that `run` reads."""
        self._groups = devices.groups
        self._group_numbers = devices.group_numbers
        self._results = [run(group[0]) for group in devices.groups]

    def of(self, device: Device) -> SelectorResult:
        return self._results[self._group_numbers[device.index]]

    @cached_property
    def passing(self) -> list[Device]:
        devices = []
        for group, result in zip(self._groups, self._results, strict=True):
            if result is True:
                devices += group
        return devices

    @cached_property
    def failures(self) -> dict[Device, SelectorFailure]:
        failures = {}
        for group, result in zip(self._groups, self._results, strict=True):
            if isinstance(result, SelectorFailure):
                failures.update(dict.fromkeys(group, result))
        return failures


def run_on_device(programs: tuple[Program, ...], device: Device) -> SelectorResult:
    """Like the scheduler, stop at the first selector that is not true."""
    for program in programs:
        outcome = program.run(device.cel_value)
        if outcome is False:
            return False
        if outcome is not True:
            return SelectorFailure(program, outcome)
    return True
