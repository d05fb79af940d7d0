"""Pods, or the containers of a pod, share a claim that cannot serve them all."""

from collections.abc import Iterator

from dralint.analysis.claim_requests import competing_uses
from dralint.analysis.claim_users import ClaimUsers
from dralint.analysis.sharing import SharingObstacle, sharing_obstacle
from dralint.catalog import Severity, load_rule
from dralint.doubt import Doubt, all_but
from dralint.model.pods.workloads import PodLayout
from dralint.model.references.links import ResolvedRef
from dralint.model.view import BundleView
from dralint.problems import Problem, Related

RULE = load_rule("claim-not-shareable")

_MAX_RELATED = 3
_TOLERATED_FOR_CONTAINERS = all_but(Doubt.UNKNOWN_SPEC)
_OBSTACLES = {
    SharingObstacle.EXCLUSIVE_DEVICE: "its device can be in only one pod at a time",
    SharingObstacle.SINGLE_CONTAINER: "its driver gives it to one container only",
    SharingObstacle.DAEMON_SET: "its device is on one node, and a DaemonSet runs on every node",
    SharingObstacle.ANTI_AFFINITY: "its device is on one node, and anti-affinity keeps the pods on different nodes",
    SharingObstacle.DIFFERENT_NODES: "its device is on one node, and the pods select different nodes",
}


def check(view: BundleView) -> Iterator[Problem]:
    yield from _check_pods(view)
    yield from _check_containers(view)


def _check_pods(view: BundleView) -> Iterator[Problem]:
    for workload in view.workloads(despite=Doubt.ANY):
        for user in view.resolved_refs(workload, despite=Doubt.ANY):
            obstacle = sharing_obstacle(view, user)
            if obstacle is None:
                continue
            # It is one mistake, so only the last of the references reports it.
            users = ClaimUsers(view, user)
            if users.user_is_last:
                yield Problem(
                    RULE,
                    user.ref.target.span,
                    f"several pods share {user.claim.title}, but {_OBSTACLES[obstacle]}",
                    manifest=workload.manifest,
                    help="give each pod its own: make it a ResourceClaimTemplate, named with resourceClaimTemplateName",
                    related=tuple(map(_other_user, users.others(_MAX_RELATED))),
                )


def _other_user(user: ResolvedRef) -> Related:
    return Related(user.ref.target.span, f"{user.workload.title} uses it too")


def _check_containers(view: BundleView) -> Iterator[Problem]:
    for workload in view.workloads(despite=_TOLERATED_FOR_CONTAINERS):
        if len(workload.uses) < 2 or workload.layout is not PodLayout.POD_SPEC:
            continue
        for user in view.resolved_refs(workload, despite=_TOLERATED_FOR_CONTAINERS):
            uses = competing_uses(view, user)
            if len(uses) < 2:
                continue
            *earlier, last = uses
            # Some releases of a driver free the claim when its container stops.
            run_in_turn = all(use.container.stops_before_the_next for use in earlier)
            outcome = "may refuse all but the first" if run_in_turn else "gives it to one container only"
            yield Problem(
                RULE,
                last.claim.name.span,
                f"several containers use {user.claim.title}, but its driver {outcome}",
                manifest=workload.manifest,
                help="list it in one container only, or give each container a claim of its own",
                related=tuple(
                    Related(use.claim.name.span, f"{use.container.title} uses it too") for use in earlier[:_MAX_RELATED]
                ),
                severity=Severity.WARNING if run_in_turn else None,
            )
