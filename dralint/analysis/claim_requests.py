"""Finds the containers that get a claim whose driver gives it to one container only."""

from dralint.model.claims import Claim, Request
from dralint.model.links import ResolvedRef
from dralint.model.view import BundleView
from dralint.model.workloads import ClaimUse


def single_container_requests(view: BundleView, claim: Claim) -> list[Request]:
    """The requests that get a device of such a driver, whichever of their options is chosen."""
    requests = []
    for request in claim.requests:
        profiles = [view.profile(option) for option in request.options]
        if all(profile and profile.single_container for profile in profiles):
            requests.append(request)
    return requests


def competing_uses(view: BundleView, user: ResolvedRef) -> list[ClaimUse]:
    """One use for each container of the pod that certainly gets such a request. Init containers come first."""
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
