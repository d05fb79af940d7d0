"""Finds devices on one node for all of a pod's claims together, by backtracking."""

from collections.abc import Hashable
from typing import NamedTuple

from dralint import limits
from dralint.kube.release import SchedulerBug
from dralint.model.claims import MAX_DEVICES_PER_CLAIM, Constraint
from dralint.model.clusters.cluster_node import ClusterNode
from dralint.model.clusters.hardware import AttributeValue, Device
from dralint.scheduler.allocation.allocations import AllocatedDevice, DeviceUsage
from dralint.scheduler.allocation.candidates import Candidates, candidates_for_count, devices_for_all, selector_error
from dralint.scheduler.allocation.requests import ResolvedClaim, ResolvedRequest
from dralint.scheduler.allocation.selector_results import SelectorFailure
from dralint.scheduler.reasons import AllBreaksConstraint, Cause, Unschedulable
from dralint.scheduler.snapshot import ClusterSnapshot

_ALL_NEEDS_A_DEVICE_SINCE_MINOR = 33


class SearchTooLong(Exception):
    """The search passed `limits.SEARCH_STEPS` without an answer."""


def allocate(
    snapshot: ClusterSnapshot, usage: DeviceUsage, node: ClusterNode, claims: list[ResolvedClaim]
) -> list[list[AllocatedDevice]] | None:
    """The devices for each claim, or None if the node cannot serve them all. `usage` is left as it was.

    Raises Unschedulable where the scheduler would stop with an error.
    """
    search = _Search(snapshot, usage, node, claims)
    try:
        if not search.satisfy_from(0):
            return None
        return [claim.devices for claim in search.claims]
    except RecursionError:
        raise SearchTooLong from None
    finally:
        for allocated in search.chosen_devices():
            usage.release(allocated)


def can_allocate(snapshot: ClusterSnapshot, usage: DeviceUsage, node: ClusterNode, claims: list[ResolvedClaim]) -> bool:
    """For a node that the scheduler may never have searched, so an error there only counts as a no."""
    try:
        return allocate(snapshot, usage, node, claims) is not None
    except Unschedulable:
        return False


class _Member(NamedTuple):
    """A device that a constraint applies to, and its values of the constraint's attribute."""

    device: Device
    values: frozenset[AttributeValue]


class _ConstraintState(NamedTuple):
    """A constraint, and the devices chosen so far that it applies to."""

    constraint: Constraint
    members: list[_Member]

    def allows(self, newcomer: _Member, bugs: frozenset[SchedulerBug]) -> bool:
        if not newcomer.values:
            return False
        values_of_others = [member.values for member in self.members]
        if not self.constraint.distinct:
            return bool(newcomer.values.intersection(*values_of_others))
        if SchedulerBug.DISTINCT_IGNORES_VALUES in bugs:
            return all(member.device is not newcomer.device for member in self.members)
        return all(map(newcomer.values.isdisjoint, values_of_others))


class _ClaimState:
    """A claim, and the devices chosen for it so far."""

    def __init__(self, resolved: ResolvedClaim) -> None:
        self.resolved = resolved
        self.devices: list[AllocatedDevice] = []
        self._constraints = [_ConstraintState(constraint, []) for constraint in resolved.constraints]

    def constraints_on(self, request: ResolvedRequest) -> list[_ConstraintState]:
        if not self._constraints:
            return []
        return [state for state in self._constraints if state.constraint.covers(request.option)]

    def as_member(self, state: _ConstraintState, request: ResolvedRequest, device: Device) -> _Member:
        """Raises Unschedulable if the attribute is a derived one whose expression fails."""
        values = request.attribute_values(device, state.constraint.node.written)
        if isinstance(values, SelectorFailure):
            raise selector_error(device, values, self.resolved)
        return _Member(device, values)


class _Step(NamedTuple):
    """One request of one claim. The search satisfies its steps in order."""

    claim: _ClaimState
    options: list[ResolvedRequest]


class _Search:
    """One run of the allocator. A method that returns False has undone all its choices."""

    def __init__(
        self, snapshot: ClusterSnapshot, usage: DeviceUsage, node: ClusterNode, claims: list[ResolvedClaim]
    ) -> None:
        self._snapshot = snapshot
        self._usage = usage
        self._node = node
        self._devices_tried = 0
        self._traits: dict[Device, Hashable] = {}
        self.claims = [_ClaimState(claim) for claim in claims]
        self._steps = [_Step(claim, options) for claim in self.claims for options in claim.resolved.requests]

        # The scheduler lists these before it searches, so their errors come first.
        self._devices_for_all: dict[ResolvedRequest, list[AllocatedDevice]] = {}
        for claim in claims:
            for request in claim.options:
                if request.asks_for_all:
                    self._devices_for_all[request] = devices_for_all(snapshot, usage, node, claim, request)

    def chosen_devices(self) -> list[AllocatedDevice]:
        return [allocated for claim in self.claims for allocated in claim.devices]

    def satisfy_from(self, step_number: int) -> bool:
        """Satisfy this step, with the first of its options that works, and all steps after it."""
        if step_number == len(self._steps):
            return True
        claim, options = self._steps[step_number]
        for request in options:
            count = request.option.count or len(self._devices_for_all[request])
            if len(claim.devices) + count > MAX_DEVICES_PER_CLAIM:
                continue
            if request.asks_for_all:
                succeeded = self._take_all(step_number, request)
            else:
                candidates = candidates_for_count(self._snapshot, self._usage, self._node, claim.resolved, request)
                succeeded = self._take_some(step_number, request, candidates, start=0, count=count)
            if succeeded:
                return True
        return False

    def _take_all(self, step_number: int, request: ResolvedRequest) -> bool:
        claim = self._steps[step_number].claim
        devices = self._devices_for_all[request]
        if not devices and self._snapshot.release.minor >= _ALL_NEEDS_A_DEVICE_SINCE_MINOR:
            return False
        taken = 0
        for allocated in devices:
            if not request.tolerates(allocated.device) or not self._is_available(claim, request, allocated):
                break
            if not self._meets_constraints(claim, request, allocated.device):
                raise Unschedulable(Cause.NOTHING_MATCHES, AllBreaksConstraint(self._node.name), claim.resolved.name)
            self._choose(claim, request, allocated)
            taken += 1
        if taken == len(devices) and self.satisfy_from(step_number + 1):
            return True
        for _ in range(taken):
            self._undo_last_choice(claim, request)
        return False

    def _take_some(
        self, step_number: int, request: ResolvedRequest, candidates: Candidates, *, start: int, count: int
    ) -> bool:
        """Take `count` more of the candidates, from position `start` on."""
        if count == 0:
            return self.satisfy_from(step_number + 1)
        claim = self._steps[step_number].claim
        end = len(candidates.devices)
        if candidates.error is None:
            end -= count - 1  # From there on, too few are left. With an error, the scheduler goes on and meets it.
        dead_ends: set[Hashable] = set()
        for position in range(start, end):
            allocated = candidates.devices[position]
            device = allocated.device
            self._count_try()
            if not self._is_available(claim, request, allocated) or not self._meets_constraints(claim, request, device):
                continue
            if dead_ends and self._equivalence_key(device) in dead_ends:
                continue
            self._choose(claim, request, allocated)
            if self._take_some(step_number, request, candidates, start=position + 1, count=count - 1):
                return True
            self._undo_last_choice(claim, request)
            dead_ends.add(self._equivalence_key(device))
        if candidates.error:
            raise candidates.error
        return False

    def _count_try(self) -> None:
        self._devices_tried += 1
        if self._devices_tried > limits.SEARCH_STEPS:
            raise SearchTooLong

    def _choose(self, claim: _ClaimState, request: ResolvedRequest, allocated: AllocatedDevice) -> None:
        claim.devices.append(allocated)
        self._usage.take(allocated)
        for state in claim.constraints_on(request):
            state.members.append(claim.as_member(state, request, allocated.device))

    def _undo_last_choice(self, claim: _ClaimState, request: ResolvedRequest) -> None:
        self._usage.release(claim.devices.pop())
        for state in claim.constraints_on(request):
            state.members.pop()

    def _meets_constraints(self, claim: _ClaimState, request: ResolvedRequest, device: Device) -> bool:
        return all(
            state.allows(claim.as_member(state, request, device), self._snapshot.bugs)
            for state in claim.constraints_on(request)
        )

    def _is_available(self, claim: _ClaimState, request: ResolvedRequest, allocated: AllocatedDevice) -> bool:
        if not self._is_free(claim, allocated):
            return False
        if SchedulerBug.CAPACITY_OF_WRONG_DEVICE in self._snapshot.bugs:
            return self._wrong_device_has_capacity(claim, request, allocated)
        return True

    def _is_free(self, claim: _ClaimState, allocated: AllocatedDevice) -> bool:
        """Admin access ignores other pods, but a device that is not shareable serves only one request of a claim."""
        device = allocated.device
        if allocated.admin_access:
            is_new_to_claim = device.is_shareable or all(other.device is not device for other in claim.devices)
            return is_new_to_claim and self._usage.can_give_to_admin(allocated)
        if not self._usage.can_give(device, allocated.consumed_capacity):
            return False
        if device.is_shareable:
            return True
        return not any(other.admin_access and other.device is device for other in self.chosen_devices())

    def _wrong_device_has_capacity(
        self, claim: _ClaimState, request: ResolvedRequest, allocated: AllocatedDevice
    ) -> bool:
        """For a request's nth device, Kubernetes 1.34 also tests the capacity of the nth device of the slice."""
        position = sum(other.request == allocated.request for other in claim.devices)
        slice_devices = allocated.device.slice_devices
        if position >= len(slice_devices):
            return True
        wrong_device = slice_devices[position]
        tested = request.allocation_of(wrong_device)
        if tested is None:
            return False
        consumed = tested.consumed_capacity or {}
        return all(amount <= self._usage.capacity_left(wrong_device, name) for name, amount in consumed.items())

    def _equivalence_key(self, device: Device) -> Hashable:
        """Equal for devices that this pod cannot tell apart: if one leads nowhere, so does the other."""
        if any(allocated.device is device for allocated in self.chosen_devices()):
            return device
        if device not in self._traits:
            self._traits[device] = self._traits_of(device)
        capacity_left = None
        if device.is_shareable:
            capacity_left = tuple(self._usage.capacity_left(device, name) for name in device.capacity)
        return (self._traits[device], self._usage.is_idle(device), capacity_left)

    def _traits_of(self, device: Device) -> Hashable:
        """All that the search reads of a device, apart from how much of it is in use."""
        traits: list[Hashable] = []
        for claim in self.claims:
            for request in claim.resolved.options:
                has_capacity = request.allocation_of(device) is not None
                traits.append((request.selector_results.of(device), request.tolerates(device), has_capacity))
                for state in claim.constraints_on(request):
                    traits.append(request.attribute_values(device, state.constraint.node.written))
        counters = None
        if device.consumed_counters:
            counters = (device.pool, *device.consumed_counters.items())
        request_policies = repr(device.fields.get("capacity")) if device.is_shareable else None
        first_of_slice = device.slice_devices[0] if self._snapshot.bugs else None
        return (*traits, counters, request_policies, first_of_slice)
