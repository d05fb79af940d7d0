"""Claims that a PodGroup or a Job makes once for all its pods."""

import pytest

from tests.checks.helpers import quota
from tests.scheduler.helpers import ONE_NODE, findings_on, plan_one
from tests.support import objects as o

GATE = ["--feature-gates=DRAWorkloadResourceClaims=true"]
ENTRY = {"name": "gpu", "resourceClaimTemplateName": "one-gpu"}
TEMPLATE = o.template(namespace="ml")


def job(entries, pods=3):
    return [o.workload("Job", namespace="ml", replicas=pods, top={"scheduling": {"resourceClaims": entries}})]


def pod_group(entries, pods=3):
    group = o.thing("scheduling.k8s.io/v1beta1", "PodGroup", "team", "ml", spec={"resourceClaims": entries})
    return [group, o.workload("StatefulSet", namespace="ml", replicas=pods, schedulingGroup={"podGroupName": "team"})]


@pytest.mark.parametrize("group", [job, pod_group])
def test_a_repeated_entry_is_one_claim(repo, group):
    assert findings_on(repo, ONE_NODE, TEMPLATE, quota(1), *group([ENTRY]), args=GATE) == []
    (claim,) = repo.plan(ONE_NODE, TEMPLATE, *group([ENTRY]), args=GATE)["claims"]
    assert claim["pods"] == 3


@pytest.mark.parametrize("group", [job, pod_group])
def test_an_entry_under_another_name_is_a_claim_for_each_pod(repo, group):
    findings = findings_on(repo, ONE_NODE, TEMPLATE, *group([ENTRY | {"name": "card"}]), args=GATE)
    assert [finding["rule"] for finding in findings] == ["not-enough-devices"]


def test_a_group_may_have_more_pods_than_a_claim_has_consumers(repo):
    cluster = [o.device_class(), o.resource_slice("a", 1)]
    assert plan_one(repo, cluster, TEMPLATE, *job([ENTRY], pods=300), args=GATE)["placed"] == 300


@pytest.mark.parametrize("group", [job, pod_group])
def test_a_group_has_at_most_four_claims_and_their_names_are_checked(repo, group):
    entries = [ENTRY, *({"name": f"c{number}", "resourceClaimTemplateName": "one-gpu"} for number in range(4))]
    assert repo.write({"app.yaml": [TEMPLATE, *group(entries)]}).rules(*GATE) == ["invalid-value"]
    misspelt = ENTRY | {"resourceClaimTemplateName": "one-gpus"}
    assert repo.write({"app.yaml": [TEMPLATE, *group([misspelt])]}).rules(*GATE) == ["claim-not-found"]


def test_a_pod_group_that_is_not_in_view_is_unknown(repo):
    _, member = pod_group([ENTRY])
    assert findings_on(repo, ONE_NODE, TEMPLATE, quota(1), member, args=GATE) == []
    assert plan_one(repo, ONE_NODE, TEMPLATE, member, args=GATE)["cause"] == "undecided"


def test_without_the_gate_a_jobs_claims_are_one_finding(repo):
    (finding,) = findings_on(repo, ONE_NODE, TEMPLATE, *job([ENTRY]))
    assert (finding["rule"], repo.text_at(finding)) == ("feature-gate", "resourceClaims")
