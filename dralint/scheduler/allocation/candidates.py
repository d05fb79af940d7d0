"""Lists the devices of a node that the allocator tries for a request, and the errors that it meets on the way."""

from typing import NamedTuple

from dralint.cel.errors import Undecided
from dralint.model.claims import MAX_DEVICES_PER_CLAIM
from dralint.model.clusters.cluster_node import ClusterNode
from dralint.model.clusters.hardware import Device
from dralint.scheduler.allocation.allocations import AllocatedDevice, DeviceUsage
from dralint.scheduler.allocation.requests import ResolvedClaim, ResolvedRequest
from dralint.scheduler.allocation.selector_results import SelectorFailure
from dralint.scheduler.reasons import BrokenPool, Cause, ClaimTooLarge, FailedSelector, Unschedulable
from dralint.scheduler.snapshot import ClusterSnapshot

_SKIPS_BROKEN_POOLS_SINCE_MINOR = 35


class Candidates(NamedTuple):
    """The devices to try for a request with a count, in order."""

    devices: list[AllocatedDevice]
    error: Unschedulable | None = None
    """What the scheduler meets after the last of them, if it gets that far."""


def candidates_for_count(
    snapshot: ClusterSnapshot, usage: DeviceUsage, node: ClusterNode, claim: ResolvedClaim, request: ResolvedRequest
) -> Candidates:
    skips_broken_pools = snapshot.release.minor >= _SKIPS_BROKEN_POOLS_SINCE_MINOR
    devices: list[AllocatedDevice] = []
    for device in snapshot.hardware.devices_of(node):
        pool = device.pool
        if skips_broken_pools and not pool.is_usable:
            continue
        if not pool.is_valid:
            error = Unschedulable(Cause.BROKEN_POOL, BrokenPool(pool, asks_for_all=False), claim.name)
            return Candidates(devices, error)
        if not request.admin_access and usage.is_taken(device):
            continue
        result = request.selector_results.of(device)
        if type(result) is SelectorFailure:
            return Candidates(devices, selector_error(device, result, claim))
        if result and request.tolerates(device) and (allocated := request.allocation_of(device)):
            devices.append(allocated)
    return Candidates(devices)


def devices_for_all(
    snapshot: ClusterSnapshot, usage: DeviceUsage, node: ClusterNode, claim: ResolvedClaim, request: ResolvedRequest
) -> list[AllocatedDevice]:
    """What `allocationMode: All` must take. Raises Unschedulable unless every pool of the node can be seen whole.

    A shareable device that lacks room is left out, but a device that is taken whole is not.
    """
    for pool in snapshot.hardware.broken_pools:
        if pool.is_offered_to(node):
            raise Unschedulable(Cause.BROKEN_POOL, BrokenPool(pool, asks_for_all=True), claim.name)
    devices = []
    for device in snapshot.hardware.devices_of(node):
        result = request.selector_results.of(device)
        if type(result) is SelectorFailure:
            raise selector_error(device, result, claim)
        allocated = request.allocation_of(device) if result else None
        if allocated and usage.has_capacity_for(allocated):
            devices.append(allocated)
    if len(devices) > MAX_DEVICES_PER_CLAIM and not _has_alternatives(claim, request):
        raise Unschedulable(Cause.NOT_ENOUGH, ClaimTooLarge(len(devices), all_of_node=node.name), claim.name)
    return devices


def _has_alternatives(claim: ResolvedClaim, request: ResolvedRequest) -> bool:
    return any(request in options and len(options) > 1 for options in claim.requests)


def selector_error(device: Device, failure: SelectorFailure, claim: ResolvedClaim) -> Unschedulable:
    cause = Cause.UNDECIDED if isinstance(failure.error, Undecided) else Cause.SELECTOR_FAILS
    return Unschedulable(cause, FailedSelector(device, failure), claim.name)
