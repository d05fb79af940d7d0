"""Notices that the legacy limit which keeps a pod off a node only repeats one of the pod's claims."""

from collections.abc import Iterator
from functools import cache

from dralint.model.clusters.drivers import Drivers
from dralint.scheduler.incoming_pod import IncomingPod


@cache
def bundled_drivers() -> Drivers:
    return Drivers()


def claim_that_replaces(pod: IncomingPod, resource: str) -> str | None:
    """The pod's claim that takes devices from the driver which a legacy resource belongs to."""
    legacy = bundled_drivers().legacy(resource) if "/" in resource else None
    if legacy is None:
        return None
    return next((name for name, driver in _drivers_of_claims(pod) if driver == legacy.profile.driver), None)


def _drivers_of_claims(pod: IncomingPod) -> Iterator[tuple[str, str | None]]:
    """Admin access only looks at a device, so it replaces no limit."""
    for name, allocation in pod.allocated_claims:
        for allocated in allocation.devices:
            if not allocated.admin_access:
                yield name, allocated.device.pool.driver
    for claim in pod.unallocated_claims:
        for request in claim.options:
            if not request.admin_access:
                yield claim.name, request.device_class.driver
