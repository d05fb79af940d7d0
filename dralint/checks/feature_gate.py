"""The cluster drops the claims of a pod or a Job because a gate is off. Admission does this for DRA objects."""

from collections.abc import Iterator

from dralint.catalog import Severity, load_rule
from dralint.doubt import Doubt
from dralint.kube.release import MAIN_GATE
from dralint.model.pods.workloads import Workload
from dralint.model.view import BundleView
from dralint.problems import Problem

RULE = load_rule("feature-gate")
_GROUP_GATE = "DRAWorkloadResourceClaims"


def check(view: BundleView) -> Iterator[Problem]:
    if not view.cluster.release.has_gate(MAIN_GATE):
        yield from _dropped_from_pods(view)
    elif not view.cluster.release.has_gate(_GROUP_GATE):
        yield from _dropped_from_jobs(view)


def _dropped_from_jobs(view: BundleView) -> Iterator[Problem]:
    release = view.cluster.release
    for workload in view.workloads(despite=Doubt.ANY):
        if workload.group_claims.items:
            yield Problem(
                RULE,
                workload.group_claims.key_span,
                f"the pods do not share these claims: the gate {_GROUP_GATE} is off in Kubernetes {release.version}",
                manifest=workload.manifest,
                help=f"if your cluster has the gate on, pass --feature-gates {_GROUP_GATE}=true",
                severity=Severity.ERROR if _GROUP_GATE in release.explicit_gates else None,
            )


def _dropped_from_pods(view: BundleView) -> Iterator[Problem]:
    release = view.cluster.release
    was_switched_off = MAIN_GATE in release.explicit_gates
    for workload in view.workloads(despite=Doubt.ANY):
        resource_claims = workload.pod_field("resourceClaims")
        if not resource_claims.items:
            continue
        if not was_switched_off and _names_a_claim_of_the_project(view, workload):
            continue  # That claim is refused first, as api-version, and that is the one finding to report.
        yield Problem(
            RULE,
            resource_claims.key_span,
            f"resourceClaims is silently dropped: the gate {MAIN_GATE} is off in Kubernetes {release.version}",
            manifest=workload.manifest,
            help=f"if your cluster has the gate on, pass --feature-gates {MAIN_GATE}=true",
            severity=Severity.ERROR if was_switched_off else None,
        )


def _names_a_claim_of_the_project(view: BundleView, workload: Workload) -> bool:
    return any(not claim.is_from_inventory for link in view.links_of(workload) for claim in link.candidates)
