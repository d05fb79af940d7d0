"""What holds for a claim's requests whichever of their options is chosen, and which containers get them."""

from collections.abc import Callable

from dralint.model.claims import Claim, Request, RequestOption
from dralint.model.clusters.drivers import Profile
from dralint.model.pods.workloads import ClaimUse
from dralint.model.references.links import ResolvedRef
from dralint.model.view import BundleView


def requests_where(claim: Claim, holds: Callable[[RequestOption], bool]) -> list[Request]:
    """The requests for which a condition holds, whichever of their options is chosen."""
    return [request for request in claim.requests if all(map(holds, request.options))]


def requests_served_by(view: BundleView, claim: Claim, is_such_a_driver: Callable[[Profile], bool]) -> list[Request]:
    """The requests that are certain to get a device of such a driver."""

    def has_such_a_driver(option: RequestOption) -> bool:
        profile = view.profile(option)
        return profile is not None and is_such_a_driver(profile)

    return requests_where(claim, has_such_a_driver)


def single_container_requests(view: BundleView, claim: Claim) -> list[Request]:
    """The requests whose driver gives a device to one container only."""
    return requests_served_by(view, claim, lambda profile: profile.single_container)


def competing_uses(view: BundleView, user: ResolvedRef) -> list[ClaimUse]:
    """One use for each container that certainly gets a single-container request. Init containers come first."""
    request_names = {request.name for request in single_container_requests(view, user.claim)}
    if not request_names:
        return []
    use_by_container: dict[int, ClaimUse] = {}
    for use in _uses_of(user):
        if not use.claim.request.present or use.claim.request.text in request_names:
            use_by_container.setdefault(id(use.container), use)
    return sorted(use_by_container.values(), key=lambda use: not use.container.is_init)


def uses_whole_claim(user: ResolvedRef) -> bool:
    """Whether each request of the claim certainly goes to some container of the pod."""
    named_requests = [use.claim.request for use in _uses_of(user)]
    if any(not request.present for request in named_requests):
        return True
    return {request.text for request in named_requests} >= {request.name for request in user.claim.requests}


def _uses_of(user: ResolvedRef) -> list[ClaimUse]:
    return [use for use in user.workload.uses if use.claim.name.text == user.ref.name]
