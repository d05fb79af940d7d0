"""Tolerations, for the taints of nodes and of devices."""

import pytest

from tests.scheduler.helpers import plan_one
from tests.support import objects as o

TAINT = {"key": "team", "value": "vision", "effect": "NoSchedule"}
each_toleration = pytest.mark.parametrize(
    ("toleration", "is_tolerated"),
    [
        ({"key": "team", "operator": "Equal", "value": "vision"}, True),
        ({"key": "team", "operator": "Equal", "value": "speech"}, False),
        ({"key": "team", "operator": "Equal"}, False),
        ({"key": "team", "operator": "Exists"}, True),
        ({"key": "owner", "operator": "Exists"}, False),
        ({"key": "team", "operator": "Exists", "effect": "NoExecute"}, False),
        ({"operator": "Exists"}, True),
    ],
)


@each_toleration
def test_a_pod_must_tolerate_the_taint_of_its_node(repo, toleration, is_tolerated):
    cluster = [o.device_class(), o.node("a", taints=[TAINT]), o.resource_slice("a", 1)]
    workload = plan_one(repo, cluster, o.template(), o.pod(tolerations=[toleration]))
    assert workload["cause"] == (None if is_tolerated else "node-repels")


@each_toleration
def test_a_request_must_tolerate_the_taint_of_its_device(repo, toleration, is_tolerated):
    cluster = [o.device_class(), o.node("a"), o.resource_slice("a", [o.device("gpu-0", taints=[TAINT])])]
    template = o.template(requests=[o.request(tolerations=[toleration])])
    workload = plan_one(repo, cluster, template, o.pod(), args=["--feature-gates=DRADeviceTaints=true"])
    assert workload["cause"] == (None if is_tolerated else "tainted")


@pytest.mark.parametrize(("kind", "placed"), [("DaemonSet", 1), ("Deployment", 0)])
def test_only_a_daemon_set_runs_on_a_cordoned_node(repo, kind, placed):
    cluster = [o.device_class(), o.node("a", unschedulable=True), o.resource_slice("a", 1)]
    assert plan_one(repo, cluster, o.template(), o.workload(kind))["placed"] == placed


GPU = "nvidia.com/gpu"
ASSUMPTION = "ExtendedResourceToleration"
WITH_LIMIT = o.pod(template=None, containers=[o.container(uses=(), limits={GPU: 1})])


def gpu_node(key=GPU, effect="NoSchedule"):
    node = o.node("a", extra={GPU: "1"}, taints=[{"key": key, "value": "present", "effect": effect}])
    return [o.device_class(), node, o.resource_slice("a", 1)]


@pytest.mark.parametrize(
    ("key", "effect", "placed"), [(GPU, "NoSchedule", 1), (GPU, "NoExecute", 0), ("amd.com/gpu", "NoSchedule", 0)]
)
def test_a_limit_brings_a_toleration_for_the_taint_of_its_name(repo, key, effect, placed):
    plan = repo.plan(gpu_node(key, effect), WITH_LIMIT)
    assert plan["workloads"][0]["placed"] == placed
    assert any(ASSUMPTION in note for note in plan["notes"]) == bool(placed)


def test_nothing_is_assumed_of_a_pod_that_has_the_toleration(repo):
    pod = {**WITH_LIMIT, "spec": {**WITH_LIMIT["spec"], "tolerations": [{"key": GPU, "operator": "Exists"}]}}
    assert not any(ASSUMPTION in note for note in repo.plan(gpu_node(), pod)["notes"])


def test_a_claim_brings_no_toleration_and_the_reason_says_what_to_add(repo):
    (workload,) = repo.plan(gpu_node(), o.template(), o.pod())["workloads"]
    assert workload["placed"] == 0
    assert f"add {{key: {GPU}, operator: Exists, effect: NoSchedule}} to tolerations" in workload["reason"]


def test_a_saved_pod_gets_no_more_tolerations(repo):
    repo.write({"cluster.yaml": [*gpu_node(), {**WITH_LIMIT, "status": {"phase": "Pending"}}]})
    (pod,) = repo.run("why", "--inventory=cluster.yaml", "--format=json").json["pods"]
    assert pod["cause"] == "node-repels"
