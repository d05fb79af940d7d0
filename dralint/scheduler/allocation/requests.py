"""Makes a claim ready for the allocator: looks up its classes and runs its selectors."""

from collections.abc import Hashable
from typing import NamedTuple

from dralint.cel.errors import CelError, Undecided
from dralint.kube.json_data import as_dict
from dralint.model.claims import MAX_DEVICES_PER_CLAIM, Constraint, DeviceClass, RequestOption
from dralint.model.clusters.described_hardware import ALWAYS_SHARED
from dralint.model.clusters.hardware import AttributeValue, Device, as_attribute_values
from dralint.scheduler.allocation.allocations import AllocatedDevice
from dralint.scheduler.allocation.capacity import CapacityRequest
from dralint.scheduler.allocation.selector_results import SelectorFailure, programs_of
from dralint.scheduler.pod_sets import PodClaim, PodSet
from dralint.scheduler.reasons import Cause, ClaimTooLarge, MissingClass, Plain, Unschedulable
from dralint.scheduler.snapshot import ClusterSnapshot
from dralint.scheduler.taints import first_untolerated


class ResolvedRequest:
    """One option of a request, with its class and with the result of its selectors for every device."""

    def __init__(self, snapshot: ClusterSnapshot, option: RequestOption, device_class: DeviceClass) -> None:
        self.option = option
        self.device_class = device_class
        self.programs = programs_of(device_class.selectors + option.selectors)
        self.selector_results = snapshot.run_selectors(self.programs)
        # The option reads these from YAML each time, and the allocator needs them for every device.
        self.capacity = CapacityRequest(option.capacity, snapshot.release)
        self.tolerations = [as_dict(toleration) for toleration in option.tolerations]
        self.admin_access = option.admin_access
        self._is_on_described_devices = snapshot.described_class is not None

    @property
    def asks_for_all(self) -> bool:
        return self.option.count is None

    def tolerates(self, device: Device) -> bool:
        return not device.taints or not first_untolerated(device.taints, self.tolerations)

    def attribute_values(self, device: Device, name: str) -> frozenset[AttributeValue] | SelectorFailure:
        """What a constraint compares. A derived attribute hides one of the same name that the device publishes."""
        derived = self.option.derived_attributes.get(name)
        if derived is None:
            return device.attribute_values(name)
        value = derived.program.derive(device.cel_value)
        if isinstance(value, CelError | Undecided):
            return SelectorFailure(derived.program, value)
        return as_attribute_values(value)

    def allocation_of(self, device: Device) -> AllocatedDevice | None:
        """What the request would take of the device. None if the device's capacity does not allow it."""
        if self._is_on_described_devices:
            return self._assumed_allocation_of(device)
        if not self.capacity.amounts and not device.is_shareable:
            return AllocatedDevice(self.option.name, device, None, self.admin_access)
        consumed = self.capacity.consumed_of(device)
        if consumed is None:
            return None
        return AllocatedDevice(self.option.name, device, consumed if device.is_shareable else None, self.admin_access)

    def _assumed_allocation_of(self, device: Device) -> AllocatedDevice | None:
        """Unless `hardware` says which it is, a request for capacity gets a share, and any other the whole device."""
        amounts = self.capacity.amounts.items()
        consumed = {own_name: amount for name, amount in amounts if (own_name := self.capacity.name_on(device, name))}
        if any(amount > device.capacity[name] for name, amount in consumed.items()):
            return None
        gets_a_share = device.is_shareable and (amounts or self.admin_access or device.fields[ALWAYS_SHARED])
        return AllocatedDevice(self.option.name, device, consumed if gets_a_share else None, self.admin_access)

    def matches(self, device: Device) -> bool:
        """Whether the device could serve the request if it were free."""
        passes_selectors = self.selector_results.of(device) is True
        return passes_selectors and self.tolerates(device) and self.allocation_of(device) is not None


class ResolvedClaim(NamedTuple):
    """A pod's claim with all its requests resolved."""

    pod_claim: PodClaim
    requests: list[list[ResolvedRequest]]
    """For each request, its options in order of preference."""
    options: list[ResolvedRequest]
    """The options of all its requests."""
    constraints: list[Constraint]
    key: Hashable
    """Equal for claims that the same devices would satisfy."""

    @property
    def name(self) -> str:
        """Its name in the pod."""
        return self.pod_claim.name


def resolve_claim(snapshot: ClusterSnapshot, pod_set: PodSet, pod_claim: PodClaim) -> ResolvedClaim:
    """Raises Unschedulable if any class is missing, even that of an option which would never be reached."""
    claim = pod_claim.claim
    requests = []
    all_options = []
    fewest_devices = 0
    for request in claim.requests:
        options = [_resolve_option(snapshot, pod_set, pod_claim, option) for option in request.options]
        requests.append(options)
        all_options += options
        fewest_devices += min(option.count or 0 for option in request.options)
    if fewest_devices > MAX_DEVICES_PER_CLAIM:
        raise Unschedulable(Cause.NOT_ENOUGH, ClaimTooLarge(fewest_devices), pod_claim.name)
    key = (claim.fingerprint, tuple(option.programs for option in all_options))
    return ResolvedClaim(pod_claim, requests, all_options, claim.constraints, key)


def _resolve_option(
    snapshot: ClusterSnapshot, pod_set: PodSet, pod_claim: PodClaim, option: RequestOption
) -> ResolvedRequest:
    if device_class := snapshot.described_class or pod_set.find_class(option.class_name or ""):
        return ResolvedRequest(snapshot, option, device_class)
    if not snapshot.inventory.has("DeviceClass", "ResourceSlice"):
        raise Unschedulable(Cause.NO_DRIVER, Plain.NO_DRIVER_RUNS, pod_claim.name)
    raise Unschedulable(Cause.NO_SUCH_CLASS, MissingClass(option.class_name), pod_claim.name)
