"""Puts the devices through a request's tests, one test at a time, to see how many pass each."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from dralint.cel.selector import Clause
from dralint.enums import TextEnum
from dralint.model.claims import Selector
from dralint.model.clusters.hardware import Device
from dralint.scheduler.allocation.requests import ResolvedRequest
from dralint.scheduler.allocation.selector_results import programs_of
from dralint.scheduler.explanation import exclusions
from dralint.scheduler.snapshot import ClusterSnapshot


class StageKind(TextEnum):
    """The tests, in the order in which they are applied. The values are those of `test` in the JSON output."""

    ALL = "all"
    CLASS = "class"
    SELECTOR = "selector"
    CAPACITY = "capacity"
    TAINTS = "taints"
    NODES = "nodes"
    FREE = "free"
    CONSTRAINT = "constraint"


class Stage(NamedTuple):
    """One test, and the devices that pass it and all tests before it."""

    kind: StageKind
    devices: list[Device]
    selector: Selector | None = None
    clause: Clause | None = None
    """Each clause of a selector is a stage of its own."""
    attributes: Sequence[str] = ()
    """The attributes that the constraints compare."""


def request_stages(snapshot: ClusterSnapshot, request: ResolvedRequest) -> list[Stage]:
    """The tests that depend neither on the pod nor on what is allocated."""
    stages = [Stage(StageKind.ALL, snapshot.hardware.devices)]

    programs = programs_of(request.device_class.selectors)
    devices = snapshot.run_selectors(programs).passing
    stages.append(Stage(StageKind.CLASS, devices))

    for selector in request.option.selectors:
        for clause in selector.program.clauses:
            programs += (clause.program,)
            devices = snapshot.run_selectors(programs).passing
            stages.append(Stage(StageKind.SELECTOR, devices, selector=selector, clause=clause))

    if request.capacity.amounts:
        devices = [device for device in devices if request.allocation_of(device)]
        stages.append(Stage(StageKind.CAPACITY, devices))

    stages.append(Stage(StageKind.TAINTS, [device for device in devices if request.tolerates(device)]))
    return stages


def find_exclusion(snapshot: ClusterSnapshot, request: ResolvedRequest) -> exclusions.Exclusion | None:
    """Why no device in the cluster can ever serve the request. None if one can."""
    for previous, stage in pairwise(request_stages(snapshot, request)):
        if stage.devices:
            continue
        if stage.selector and stage.clause:
            return exclusions.excluded_by_clause(stage.selector, stage.clause, previous.devices)
        if stage.kind is StageKind.CLASS:
            return exclusions.excluded_by_class(request.device_class, previous.devices)
        if stage.kind is StageKind.CAPACITY:
            are_described = snapshot.described_class is not None
            return exclusions.excluded_by_capacity(request.capacity, previous.devices, are_described=are_described)
        return exclusions.excluded_by_taints(previous.devices)
    return None


def find_exclusion_of_all(snapshot: ClusterSnapshot, options: list[ResolvedRequest]) -> exclusions.Exclusion | None:
    """Why the last of a request's options has no device, if none of them has one."""
    exclusion = None
    for option in options:
        exclusion = find_exclusion(snapshot, option)
        if exclusion is None:
            return None
    return exclusion
