"""Quotas on devices."""

import pytest

from tests.checks.helpers import described, quota, related_texts
from tests.support import objects as o
from tests.support.stack import QUEUED


def test_a_quota_adds_up_the_namespace_and_charges_all_as_32(repo):
    quota = o.thing(
        "v1", "ResourceQuota", "q", "ml", spec={"hard": {f"{o.NVIDIA}.deviceclass.resource.k8s.io/devices": "4"}}
    )
    repo.write(
        {
            "q.yaml": [quota, o.template(namespace="ml")],
            **{f"{n}.yaml": o.workload(name=n, namespace="ml", replicas=2) for n in "ab"},
        }
    )
    assert repo.findings() == []
    assert repo.write({"c.yaml": o.pod("c", "ml")}).one()["path"] == "c.yaml"
    assert (
        "160"
        in repo.write(
            {"q.yaml": [quota, o.template(namespace="ml", requests=[o.request(allocationMode="All")])]}
        ).one()["message"]
    )


TEMPLATE = o.template(namespace="ml")
THREE_PODS = o.workload(namespace="ml", replicas=3)


def test_it_points_at_the_reference_and_at_the_limit(repo):
    finding = repo.write({"app.yaml": [quota(2), TEMPLATE, THREE_PODS]}).one()
    assert described(repo, finding) == ("quota-exceeded", "error", "app", "one-gpu")
    assert f'"gpus" allows 2 devices of class {o.NVIDIA}, and the namespace asks for 3' in finding["message"]
    assert related_texts(repo, finding) == [f"{o.NVIDIA}.deviceclass.resource.k8s.io/devices: 2"]


@pytest.mark.parametrize(
    "other_quota",
    [
        quota(3),
        quota("${GPUS}"),
        quota(2, namespace="web"),
        quota(2, scopes=["Terminating"]),
        quota(2, scopeSelector={"matchExpressions": []}),
        quota(2, hard={"cpu": 1, "gpu.amd.com.deviceclass.resource.k8s.io/devices": 0}),
    ],
)
def test_a_quota_that_is_large_enough_or_is_about_something_else(repo, other_quota):
    assert repo.rules_for(other_quota, TEMPLATE, THREE_PODS) == []


def test_a_quota_on_the_number_of_claims(repo):
    template = o.template(namespace="ml", requests=[o.request(count=4)])
    limit = quota(0, hard={"count/resourceclaims.resource.k8s.io": 2})
    finding = repo.write({"app.yaml": [limit, template, THREE_PODS]}).one()
    assert "allows 2 claims, and the namespace asks for 3" in finding["message"]


def test_the_inventory_has_quotas_and_the_project_can_raise_them(repo):
    repo.write({"live.yaml": quota(2), "app.yaml": [TEMPLATE, THREE_PODS]})
    assert repo.rules("--inventory=live.yaml", "--select=quota-exceeded") == ["quota-exceeded"]
    assert repo.write({"quota.yaml": quota(3)}).rules("--inventory=live.yaml", "--select=quota-exceeded") == []


@pytest.mark.parametrize(("path", "holds"), [("app.yaml", True), ("quota.yaml", False)])
def test_without_a_namespace_only_a_quota_applied_together_holds(repo, path, holds):
    files = {"app.yaml": [o.template(), o.workload(replicas=3)]}
    files.setdefault(path, []).append(quota(2, namespace=None))
    assert repo.write(files).rules() == ["quota-exceeded"] * holds


@pytest.mark.parametrize("key", ["requests.nvidia.com/gpu", f"requests.deviceclass.resource.kubernetes.io/{o.NVIDIA}"])
def test_claims_count_against_the_extended_resources_of_their_class(repo, key):
    limit = o.thing("v1", "ResourceQuota", "q", "ml", spec={"hard": {key: 2, "requests.cpu": 1, "requests.a.io/b": 0}})
    device_class = o.device_class(extendedResourceName="nvidia.com/gpu")
    repo.write({"app.yaml": [limit, device_class, o.template(namespace="ml"), o.workload(namespace="ml", replicas=3)]})
    assert repo.one()["message"].endswith("allows 2 devices of class gpu.nvidia.com, and the namespace asks for 3")
    assert repo.rules("--kubernetes-version=1.34", "--feature-gates=DRAExtendedResource=true") == []


def test_queued_jobs_run_in_turn(repo):
    jobs = [o.workload("Job", name, "ml", replicas=2, labels=QUEUED) for name in ("first", "second")]
    assert repo.rules_for(quota(2), o.template(namespace="ml"), *jobs, o.pod(namespace="ml")) == []


def test_a_queued_job_must_fit_by_itself(repo):
    job = o.workload("Job", namespace="ml", replicas=3, labels=QUEUED, top={"suspend": True})
    finding = repo.write({"app.yaml": [quota(2), o.template(namespace="ml"), job]}).one()
    assert finding["message"].endswith('Job "app" alone asks for 3')


def test_suspended_work_is_charged_only_for_its_named_claims(repo):
    suspended = {"namespace": "ml", "top": {"suspend": True}}
    assert repo.rules_for(quota(0), o.template(namespace="ml"), o.workload("Job", **suspended)) == []
    named = o.workload("Job", claim="team-gpu", **suspended)
    assert repo.rules_for(quota(0), o.claim(namespace="ml"), named) == ["quota-exceeded"]


def test_the_steps_of_a_workflow_run_in_turn(repo):
    claims = o.pod_spec()["resourceClaims"]
    steps = [{"name": name, "container": o.container(), "resourceClaims": claims} for name in ("first", "second")]
    workflow = o.thing("argoproj.io/v1alpha1", "Workflow", "train", "ml", spec={"templates": steps})
    assert repo.rules_for(quota(1), o.template(namespace="ml"), workflow) == []
