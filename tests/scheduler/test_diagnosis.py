"""Other pods are blamed only where the Pending pod would fit without them."""

import pytest

from tests.checks.helpers import legacy_pod
from tests.scheduler.helpers import ONE_NODE, findings_on, plan_one, running_pod
from tests.support import objects as o

BOTH_GPUS_HELD = [*ONE_NODE, *running_pod("one", "gpu-0"), *running_pod("two", "gpu-1")]
REMOVE_THE_LIMIT = '; claim "gpu" already asks for such a device, so remove the limit nvidia.com/gpu'


def asking(name="app", **resources):
    return o.pod(name, containers=[o.container(limits=resources)])


def running_on(node, name, **limits):
    pod = o.pod(name, template=None, nodeName=node, containers=[o.container(uses=(), limits=limits)])
    return pod | {"status": {"phase": "Running"}}


def why(repo, *inventory):
    """The cause and the reason for each Pending pod, by its name."""
    repo.write({"cluster.yaml": [o.template(), *inventory]})
    pods = repo.run("why", "--inventory=cluster.yaml", "--format=json").json["pods"]
    return {pod["name"]: (pod["cause"], pod["reason"]) for pod in pods}


def test_the_holders_are_blamed_only_for_the_pods_that_would_fit(repo):
    pods = [asking("a-fits", cpu=8), asking("b-large", cpu=9), asking("c-larger", cpu=64), asking("d-fits", cpu=1)]
    held = ("all-taken", "all 2 matching devices are held by Pod ml/one and Pod ml/two")
    assert why(repo, *BOTH_GPUS_HELD, *pods) == {
        "a-fits": held,
        "b-large": ("node-too-small", "the devices exist, but node a has 8 cpu in total and the pod needs 9"),
        "c-larger": ("node-too-small", "the devices exist, but node a has 8 cpu in total and the pod needs 64"),
        "d-fits": held,
    }


def test_plan_does_not_blame_the_holders_either(repo):
    assert plan_one(repo, BOTH_GPUS_HELD, o.template(), asking(cpu=9))["cause"] == "node-too-small"


def test_a_large_node_without_devices_does_not_put_the_blame_on_the_holders(repo):
    cause, _ = why(repo, *BOTH_GPUS_HELD, o.node("cpu", cpu="64"), asking(cpu=9))["app"]
    assert cause == "node-too-small"


def test_the_holders_on_a_node_that_is_too_small_are_not_named(repo):
    holder, claim = running_pod("three", "gpu-0")
    holder["spec"]["nodeName"] = "b"
    claim["status"]["allocation"]["devices"]["results"][0]["pool"] = "b"
    large_node = [o.node("b", cpu="64"), o.resource_slice("b", 1), holder, claim]
    assert why(repo, *BOTH_GPUS_HELD, *large_node, asking(cpu=9))["app"] == (
        "all-taken",
        "the one matching device is held by Pod ml/three",
    )


def test_a_resource_that_can_never_suffice_comes_before_one_that_is_used_up(repo):
    _, reason = why(repo, *ONE_NODE, running_on("a", "busy", cpu=8), asking(cpu=1, memory="200Gi"))["app"]
    assert reason == "devices are free, but node a has 128Gi memory in total and the pod needs 200Gi"


def test_a_request_that_nothing_matches_comes_before_a_full_node_beside_a_shared_claim(repo):
    _, shared = holder = running_pod("one", "gpu-0")
    impossible = o.template("none", "ml", requests=[o.request(selector="device.driver == 'other'")])
    pod = o.pod("app", "ml", claim=shared["metadata"]["name"], containers=[o.container(limits={"cpu": 1})])
    pod["spec"]["resourceClaims"].append({"name": "second", "resourceClaimTemplateName": "none"})
    cause, _ = why(repo, *ONE_NODE, *holder, running_on("a", "busy", cpu=8), impossible, pod)["app"]
    assert cause == "nothing-matches"


@pytest.mark.parametrize(("cluster", "start"), [(ONE_NODE, "devices are free"), (BOTH_GPUS_HELD, "the devices exist")])
def test_a_limit_that_repeats_a_claim_should_go(repo, cluster, start):
    assert why(repo, *cluster, asking(**{"nvidia.com/gpu": 1}))["app"] == (
        "node-too-small",
        f"{start}, but node a has no nvidia.com/gpu and the pod needs 1{REMOVE_THE_LIMIT}",
    )


def test_a_limit_that_repeats_an_allocated_claim_should_go(repo):
    pod = o.pod("app", "ml", claim="one-gpu", containers=[o.container(limits={"nvidia.com/gpu": 1})])
    _, reason = why(repo, *BOTH_GPUS_HELD, pod)["app"]
    assert reason.endswith(REMOVE_THE_LIMIT)


def test_a_limit_of_another_driver_is_not_called_a_repeat(repo):
    pod = asking(**{"amd.com/gpu": 1})
    _, reason = why(repo, *ONE_NODE, pod)["app"]
    assert reason == "devices are free, but node a has no amd.com/gpu and the pod needs 1"
    (finding,) = findings_on(repo, ONE_NODE, o.template(), pod)
    assert finding["help"] == "remove amd.com/gpu, or let the nodes that have the devices offer it"


@pytest.mark.parametrize(("amount", "words"), [(1, "0 nvidia.com/gpu free"), (3, "2 nvidia.com/gpu in total")])
def test_a_pod_with_only_a_limit_is_explained_on_a_node_that_offers_it(repo, amount, words):
    nodes = [o.node("cpu"), o.node("gpu", extra={"nvidia.com/gpu": "2"})]
    _, reason = why(repo, *nodes, running_on("gpu", "busy", **{"nvidia.com/gpu": 2}), legacy_pod(amount=amount))["old"]
    assert reason == f"node gpu has {words} and the pod needs {amount}"
