"""The rule not-enough-devices."""

import pytest

from tests.checks.helpers import described, legacy_pod
from tests.scheduler.helpers import ONE_NODE, findings_on, running_pod
from tests.support import objects as o


def test_each_workload_is_judged_alone_on_idle_hardware(repo):
    cluster = ONE_NODE + running_pod("other", "gpu-1")
    workloads = [o.workload(name=name, replicas=2, top={"strategy": {"type": "Recreate"}}) for name in ("a", "b")]
    assert findings_on(repo, cluster, o.template(), *workloads) == []


@pytest.mark.parametrize(("cpu", "offers_sharing"), [(1, True), (4, False)])
def test_the_help_offers_one_shared_claim_only_if_all_pods_would_fit(repo, cpu, offers_sharing):
    deployment = o.workload(replicas=3, containers=[o.container(requests={"cpu": cpu})])
    (finding,) = findings_on(repo, ONE_NODE, o.template(), deployment)
    assert ("shared one ResourceClaim" in finding["help"]) is offers_sharing


@pytest.mark.parametrize(("kind", "severity"), [("Deployment", "error"), ("Job", "warning")])
def test_the_pods_of_a_job_can_take_turns(repo, kind, severity):
    (finding,) = findings_on(repo, ONE_NODE, o.template(), o.workload(kind, replicas=3))
    assert finding["severity"] == severity


def test_it_is_a_note_where_nodes_are_added_on_demand(repo):
    repo.write(
        {
            "cluster.yaml": ONE_NODE,
            "app.yaml": [o.template(), o.workload(replicas=3)],
            ".dralint.yaml": {"inventory": "cluster.yaml", "scale-from-zero": True},
        }
    )
    assert repo.one(notes=True)["severity"] == "note"


def test_it_counts_the_pods_and_points_at_the_claim_that_runs_out(repo):
    refs = [{"name": "team", "resourceClaimName": "team-gpu"}, {"name": "gpu", "resourceClaimTemplateName": "one-gpu"}]
    workload = o.workload(replicas=3, resourceClaims=refs, containers=[o.container(uses=["team", "gpu"])])
    (finding,) = findings_on(repo, ONE_NODE, o.claim(), o.template(), o.pod("web", template=None), workload)
    assert described(repo, finding) == ("not-enough-devices", "error", "app", "one-gpu")
    assert finding["message"].startswith('2 of 3 pods of Deployment "app" would get no device')
    assert "shared one ResourceClaim" in finding["help"]
    assert "ask for fewer" in finding["help"]


def test_a_limit_that_a_class_serves_is_pointed_at(repo):
    cluster = [o.node("a"), o.device_class(extendedResourceName="nvidia.com/gpu"), o.resource_slice("a", 1)]
    (finding,) = findings_on(repo, cluster, legacy_pod(amount=2))
    assert described(repo, finding) == ("not-enough-devices", "error", "old", "nvidia.com/gpu: 2")


def test_a_daemon_set_is_told_to_select_its_nodes(repo):
    (finding,) = findings_on(repo, [*ONE_NODE, o.node("cpu-only")], o.template(), o.workload("DaemonSet"))
    assert finding["help"] == "select the nodes that have the devices"


def test_a_tainted_device_needs_a_toleration(repo):
    device = o.device("gpu-0", taints=[{"key": "broken", "effect": "NoSchedule"}])
    template = o.template(requests=[o.request(capacity={"requests": {"memory": "1Gi"}})])
    (finding,) = findings_on(repo, [o.device_class(), o.resource_slice("a", [device])], template, o.pod())
    assert "tolerate the taint" in finding["help"]


def test_a_device_that_serves_one_pod_is_not_offered_for_sharing(repo):
    repo.write({".dralint.yaml": {"drivers": [{"driver": o.NVIDIA, "shareable": False}]}})
    (finding,) = findings_on(repo, ONE_NODE, o.template(), o.workload(replicas=3))
    assert finding["help"] == "ask for fewer, or add devices"


def test_a_pool_that_is_being_updated_is_a_warning(repo):
    cluster = [o.device_class(), o.resource_slice("a", 2, slices=2)]
    (finding,) = findings_on(repo, cluster, o.template(requests=[o.request(allocationMode="All")]), o.pod())
    assert (finding["rule"], finding["severity"]) == ("not-enough-devices", "warning")


def test_pods_that_are_meant_to_share_get_only_that_finding(repo):
    (finding,) = findings_on(repo, ONE_NODE, o.template("shared"), o.workload(replicas=3, template="shared"))
    assert finding["rule"] == "template-not-shared"


def test_a_double_request_gets_only_that_finding(repo):
    workload = o.workload(replicas=3, containers=[o.container(limits={"nvidia.com/gpu": 1})])
    (finding,) = findings_on(repo, ONE_NODE, o.template(), workload)
    assert finding["rule"] == "double-request"


def test_sharing_is_offered_for_a_class_of_the_project_too(repo):
    template = o.template(requests=[o.request(device_class="own")])
    (finding,) = findings_on(repo, ONE_NODE, o.device_class("own", o.NVIDIA), template, o.workload(replicas=3))
    assert "shared one ResourceClaim" in finding["help"]


@pytest.mark.parametrize(
    ("cluster", "is_reported"),
    [
        ([o.device_class(), o.node("a")], True),
        ([o.device_class(), o.node("a", extra={"nvidia.com/gpu": "0"})], True),
        ([o.device_class(), o.node("a"), o.node("b", extra={"nvidia.com/gpu": "1"})], False),
        ([o.device_class(extendedResourceName="nvidia.com/gpu"), o.node("a")], False),
        ([o.device_class()], False),
        ([o.node("a")], False),
    ],
)
def test_a_legacy_limit_that_is_known_to_have_no_node_and_no_class(repo, cluster, is_reported):
    findings = findings_on(repo, [*cluster, o.resource_slice("a", 1)], legacy_pod())
    expected = [("not-enough-devices", "nvidia.com/gpu: 1")] * is_reported
    assert [(finding["rule"], repo.text_at(finding)) for finding in findings] == expected


@pytest.mark.parametrize(("asker", "title"), [(o.pod(), 'Pod "app"'), (o.workload("Job"), 'the pod of Job "app"')])
def test_a_pod_is_named_once_and_its_claim_as_a_claim(repo, asker, title):
    (finding,) = findings_on(repo, ONE_NODE, o.template(requests=[o.request(count=3)]), asker)
    assert finding["message"].startswith(f'{title} would get no device: claim "gpu" needs 3 devices on one node')
