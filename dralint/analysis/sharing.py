"""Tells when pods are meant to share a device, and when they cannot."""

from enum import Enum, auto
from typing import NamedTuple

from dralint.analysis.claim_requests import requests_served_by, single_container_requests, uses_whole_claim
from dralint.analysis.claim_users import ClaimUsers
from dralint.doubt import Doubt
from dralint.lazy_regex import lazy_regex
from dralint.model.claims import Claim, ClaimKind
from dralint.model.clusters.drivers import Profile
from dralint.model.references.links import ResolvedRef
from dralint.model.view import BundleView
from dralint.problems import Related

_SAYS_SHARED = lazy_regex(r"(?<!un)(?<!non)(?<!\bnot-)(?<!\bnon-)(?<!\bno-)(?<!\bun-)shar(ed|ing)")


class SharingObstacle(Enum):
    """Why one claim cannot serve all the pods that name it."""

    EXCLUSIVE_DEVICE = auto()
    SINGLE_CONTAINER = auto()
    DAEMON_SET = auto()
    ANTI_AFFINITY = auto()
    DIFFERENT_NODES = auto()


class FailedSharing(NamedTuple):
    """Pods that get a device each, from a template that is meant for sharing."""

    pods: int
    evidence: Related


def sign_of_sharing(template: Claim) -> Related | None:
    """What shows that the author wants pods to share one device."""
    if strategy := template.sharing_strategy:
        return Related(strategy.span, f"{strategy.value} shares a device only among the users of one claim")
    if _SAYS_SHARED.search(template.name):
        return Related(template.name_node.span, "the name says shared")
    return None


def failed_sharing(view: BundleView, user: ResolvedRef) -> FailedSharing | None:
    """None if the reference is not to such a template, or if its pods have good reason for a device each."""
    template = user.claim
    if template.kind is not ClaimKind.TEMPLATE or template.is_generated or template.doubt.has_any(Doubt.GATED_FIELD):
        return None
    evidence = sign_of_sharing(template)
    if evidence is None or not _needs_one_claim_to_share(view, template):
        return None
    if not user.workload.pods or not _could_share_a_claim(user):
        return None
    pods = ClaimUsers(view, user).count_pods(_could_share_a_claim)
    return FailedSharing(pods, evidence) if pods > 1 else None


def _needs_one_claim_to_share(view: BundleView, template: Claim) -> bool:
    """False if separate claims can share the device, or if not even one claim can."""
    if any(option.admin_access or option.capacity_nodes for option in template.options):
        return False
    profiles = [view.profile(option) for option in template.options]
    if any(profile and not profile.shareable for profile in profiles):
        return False
    if any(option.class_name in view.cluster.classes_described_as_shareable for option in template.options):
        return False
    sharing_drivers = view.cluster.inventory.drivers_with_shareable_devices
    # An option without a profile may get a device of any driver.
    return not any(profile.driver in sharing_drivers if profile else sharing_drivers for profile in profiles)


def _could_share_a_claim(user: ResolvedRef) -> bool:
    workload = user.workload
    if workload.doubt.has_any(Doubt.UNKNOWN_CONTAINERS) or workload.in_pod_group or workload.group_claims.present:
        return False
    if len(workload.containers_using(user.ref)) > 1:
        return False  # The sharing may be meant among the containers of one pod.
    return not workload.requirements.has_anti_affinity_with(workload.requirements)


def sharing_obstacle(view: BundleView, user: ResolvedRef) -> SharingObstacle | None:
    """None if the reference is to a template, or if the claim can serve all its pods."""
    claim = user.claim
    if claim.kind is not ClaimKind.CLAIM:
        return None
    users = ClaimUsers(view, user)
    has_several_pods = users.any(_runs_on_each_node) or users.count_pods() > 1
    if has_several_pods and requests_served_by(view, claim, _serves_one_pod):
        return SharingObstacle.EXCLUSIVE_DEVICE
    if single_container_requests(view, claim) and users.count_pods(uses_whole_claim) > 1:
        return SharingObstacle.SINGLE_CONTAINER
    if _is_tied_to_one_node(view, claim):
        return _why_on_several_nodes(users)
    return None


def _serves_one_pod(profile: Profile) -> bool:
    """A driver that serves one container does not mind a pod whose containers use only other requests of the claim."""
    return not profile.shareable and not profile.single_container


def _is_tied_to_one_node(view: BundleView, claim: Claim) -> bool:
    if not requests_served_by(view, claim, lambda profile: profile.node_local):
        return False
    drivers = {profile.driver for profile in map(view.profile, claim.options) if profile}
    return not view.cluster.inventory.has_network_devices(drivers)


def _why_on_several_nodes(users: ClaimUsers) -> SharingObstacle | None:
    if users.any(_runs_on_each_of_several_nodes):
        return SharingObstacle.DAEMON_SET
    if users.have_anti_affinity:
        return SharingObstacle.ANTI_AFFINITY
    return SharingObstacle.DIFFERENT_NODES if users.name_different_nodes else None


def _runs_on_each_node(user: ResolvedRef) -> bool:
    return user.workload.per_node


def _runs_on_each_of_several_nodes(user: ResolvedRef) -> bool:
    return user.workload.per_node and not user.workload.requirements.host
