"""Decides which claims take the place of a workload's legacy limits, and what each of them asks for."""

from collections.abc import Iterable
from typing import NamedTuple

from dralint.fixes.reasons import Declined, ReasonKind
from dralint.model.clusters.drivers import Drivers, LegacyResource
from dralint.model.pods.containers import Container, ExtendedResource


class LegacyLimit(NamedTuple):
    """A container's limit on the resource of a device plugin that a known DRA driver replaces."""

    container: Container
    limit: ExtendedResource
    replacement: LegacyResource


class NewClaim(NamedTuple):
    """A claim that takes the place of a limit, and the containers that will use it."""

    resource: str
    amount: int
    class_name: str
    selector: str | None
    containers: list[Container]

    def is_used_by(self, container: Container) -> bool:
        return any(
            (user.name, user.node.span.identity) == (container.name, container.node.span.identity)
            for user in self.containers
        )


class NamedClaim(NamedTuple):
    """A new claim, with its names."""

    claim: NewClaim
    request_name: str
    local_name: str
    """Its name in the pod's `resourceClaims`."""
    object_name: str
    """The name of the ResourceClaim or ResourceClaimTemplate."""


def legacy_limits(drivers: Drivers, containers: Iterable[Container]) -> list[LegacyLimit]:
    limits = []
    for container in containers:
        for limit in container.limits:
            if replacement := drivers.legacy(limit.resource):
                limits.append(LegacyLimit(container, limit, replacement))
    return limits


def claims_for(limits: list[LegacyLimit]) -> list[NewClaim]:
    """One claim for each limit, except that an init container shares the claim of a container that runs later."""
    init_containers_last = sorted(limits, key=lambda legacy: legacy.container.stops_before_the_next)
    claims: list[NewClaim] = []
    for legacy in init_containers_last:
        claim = _claim_for(legacy)
        same_resource = [other for other in claims if other.resource == claim.resource]
        if same_resource and legacy.container.stops_before_the_next:
            _claim_to_share(legacy, same_resource).containers.append(legacy.container)
        else:
            claims.append(claim)
    return claims


def _claim_for(legacy: LegacyLimit) -> NewClaim:
    container, limit, replacement = legacy
    if replacement.class_name is None:
        raise Declined(ReasonKind.NO_DEVICE_CLASS, resource=limit.resource, driver=replacement.profile.driver)
    amount = limit.amount
    # The model rounds an amount such as 1.5 down, so it is compared with what is written.
    if amount is None or amount < 1 or str(limit.node.value) not in (f"{amount}", f"{amount}.0"):
        raise Declined(ReasonKind.UNKNOWN_AMOUNT, resource=limit.resource)
    return NewClaim(limit.resource, amount, replacement.class_name, replacement.selector, [container])


def _claim_to_share(legacy: LegacyLimit, claims: list[NewClaim]) -> NewClaim:
    for claim in claims:
        if claim.amount == legacy.limit.amount:
            return claim
    raise Declined(ReasonKind.INIT_AMOUNT_DIFFERS, container=legacy.container.title, resource=legacy.limit.resource)
