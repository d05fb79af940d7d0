"""What an expression sees beyond the claims' own text. The two examples are those of docs/policies.md."""

import re

import pytest

from tests.support import objects as o
from tests.support.findings import skip_reasons
from tests.support.gpu_users import autoscaler, legacy_workload, limits, ray_cluster, with_policy
from tests.support.pages import REPOSITORY

_PAGE = (REPOSITORY / "docs/policies.md").read_text(encoding="utf-8")
_BLOCKS = re.findall(r"```yaml\n(.*?)```", _PAGE, re.DOTALL)
DOCUMENTED = {policy["name"]: policy for block in _BLOCKS for policy in o.load(block)[0]["policies"]}

H100 = "NVIDIA H100 80GB HBM3"
L4 = "NVIDIA L4"
HARDWARE = [
    {"nodes": 9, "devices": 8, "class": o.NVIDIA, "attributes": {"productName": name}, "capacity": {"memory": memory}}
    for name, memory in [(H100, "80Gi"), (L4, "24Gi")]
]
MPS = {"apiVersion": "resource.nvidia.com/v1beta1", "kind": "GpuConfig", "sharing": {"strategy": "MPS"}}
MPS_CONFIG = [{"opaque": {"driver": o.NVIDIA, "parameters": MPS}}]
PRODUCTION = o.thing("v1", "Namespace", "shop", labels={"stage": "production"})


def selecting(clause):
    return o.template(requests=[o.request(selector=f"device.{clause}")])


BIG = selecting("capacity['gpu.nvidia.com'].memory.isGreaterThan(quantity('40Gi'))")
NOT_H100 = selecting("attributes['gpu.nvidia.com'].productName.contains('H100') == false")
_OPTIONS = [{"name": f"of-{count}", "deviceClassName": o.NVIDIA, "count": count} for count in (2, 1)]
TWO_OR_ONE = o.template(requests=[{"name": "gpu", "firstAvailable": _OPTIONS}])


def documented(repo, name, *objects, **config):
    repo.write({".dralint.yaml": {"policies": [DOCUMENTED[name]], **config}, "a.yaml": list(objects)})
    return repo.rules(f"--select={name}")


def holds(repo, expression, *objects, **more):
    """Whether the expression is true. Its opposite must then be false, so that a skip cannot pass for true."""
    is_refused = with_policy(repo, *objects, expression=expression, **more).rules("--select=ours")
    opposite = with_policy(repo, *objects, expression=f"!({expression})", **more).rules("--select=ours")
    return (is_refused, opposite) == ([], ["ours"])


@pytest.mark.parametrize(
    ("objects", "is_refused"),
    [
        ([BIG, o.workload(replicas=3)], True),
        ([BIG, o.workload(replicas=2)], False),
        ([NOT_H100, o.workload(replicas=3)], False),
        ([o.template(), o.workload(replicas=3)], True),
        ([BIG, o.workload(), autoscaler(3)], True),
        ([BIG, ray_cluster({"replicas": 2}, {"replicas": 1})], True),
        ([legacy_workload(3)], True),
        ([TWO_OR_ONE, o.pod()], False),
        ([TWO_OR_ONE, o.workload(replicas=2)], True),
        ([o.helm_release({"resources": limits(3)})], True),
        ([BIG, o.workload(replicas=3, namespace="team-ml")], False),
    ],
)
def test_at_most_two_h100s(repo, objects, is_refused):
    assert documented(repo, "two-h100s", *objects, hardware=HARDWARE) == ["two-h100s"] * is_refused


@pytest.mark.parametrize("config", [{}, {"hardware": [{"nodes": 1, "devices": 8, "class": o.NVIDIA}]}])
def test_products_that_are_not_known_are_listed_only_where_they_decide(repo, config):
    assert documented(repo, "two-h100s", o.template(), o.workload(replicas=3), **config) == []
    (reason,) = skip_reasons(repo)
    assert 'the policy two-h100s cannot judge Deployment "app": the products' in reason
    documented(repo, "two-h100s", o.template(), o.workload(namespace="team-ml"), **config)
    assert skip_reasons(repo) == []


@pytest.mark.parametrize(
    "objects",
    [
        [o.template(), o.workload(replicas=3, nodeSelector={"pool": "l4"})],
        [selecting("attributes['gpu.nvidia.com'].architecture == 'Ada Lovelace'"), o.workload(replicas=3)],
    ],
)
def test_products_that_hardware_cannot_tell_apart_are_unknown(repo, objects):
    assert documented(repo, "two-h100s", *objects, hardware=HARDWARE) == []
    assert any("the products that it could get" in reason for reason in skip_reasons(repo))
    assert documented(repo, "two-h100s", *objects, hardware=HARDWARE[:1]) == ["two-h100s"]


def test_products_of_an_inventory_follow_the_nodes_that_the_pod_selects(repo):
    inventory = [o.device_class()]
    for name, product in [("big", H100), ("small", L4)]:
        device = o.device("gpu-0", attributes={"productName": product})
        inventory += [o.node(name, labels={"pool": name}), o.resource_slice(name, [device])]
    repo.write({"cluster.yaml": inventory})
    more = {"each": "request", "config": {"inventory": "cluster.yaml"}}
    assert holds(repo, f"request.products == ['{H100}', '{L4}']", o.template(), o.pod(), **more)
    assert holds(repo, f"request.products == ['{L4}']", o.template(), o.pod(nodeSelector={"pool": "small"}), **more)


@pytest.mark.parametrize(
    ("objects", "is_refused"),
    [
        ([PRODUCTION, o.template(config=MPS_CONFIG)], True),
        ([PRODUCTION, o.template(), o.device_class(config=MPS_CONFIG)], True),
        ([PRODUCTION, o.template()], False),
        ([o.thing("v1", "Namespace", "shop"), o.template(config=MPS_CONFIG)], False),
        ([o.template()], False),
    ],
)
def test_no_mps_in_production(repo, objects, is_refused):
    found = documented(repo, "no-mps-in-production", *objects, o.pod(namespace="shop"))
    assert (len(found), skip_reasons(repo)) == (is_refused, [])


@pytest.mark.parametrize(
    ("objects", "cause"),
    [
        ([o.template(config=MPS_CONFIG)], "labels of its namespace"),
        ([o.thing("v1", "Namespace", "shop", labels={"stage": "${STAGE}"}), o.template(config=MPS_CONFIG)], "labels"),
        ([PRODUCTION, o.template(config=[{"opaque": {"driver": o.NVIDIA, "parameters": "${GPU}"}}])], "parameters"),
    ],
)
def test_mps_that_cannot_be_judged_is_listed(repo, objects, cause):
    assert documented(repo, "no-mps-in-production", *objects, o.pod(namespace="shop")) == []
    assert any(cause in reason for reason in skip_reasons(repo))


def test_argo_cd_may_label_the_namespace(repo):
    application = o.argo_application("shop", "app", "shop")
    application["spec"]["syncPolicy"] = {"managedNamespaceMetadata": {"labels": {"stage": "production"}}}
    repo.write({"app/gpu.yaml": [o.template(config=MPS_CONFIG), o.pod()]})
    assert documented(repo, "no-mps-in-production", application) == ["no-mps-in-production"]


def test_a_request_has_only_the_parameters_that_apply_to_it(repo):
    config = [{**MPS_CONFIG[0], "requests": ["second"]}]
    template = o.template(requests=[o.request("first"), o.request("second")], config=config)
    assert holds(repo, "workload.requests.map(r, r.parameters.size()) == [0, 1]", template, o.pod())


def test_the_object_the_cluster_and_has(repo):
    objects = o.template(), o.workload(priorityClassName="low")
    clusters = {"clusters": [{"name": "train", "paths": ["a.yaml"], "labels": {"gpu": "h100"}}]}
    assert holds(repo, "workload.object.spec.template.spec.priorityClassName == 'low'", *objects)
    assert holds(repo, "workload.cluster == '' && !has(workload.namespaceLabels)", *objects)
    assert holds(repo, "workload.cluster == 'train' && workload.clusterLabels.gpu == 'h100'", *objects, config=clusters)


def test_a_missing_key_of_the_object_is_an_error_whatever_its_name(repo):
    assert with_policy(repo, o.template(), o.pod(), expression="workload.object.products == []").rules() == [
        "policy-error"
    ]


def test_the_released_counts_do_not_follow_the_autoscaler(repo):
    expression = "[workload.pods, workload.devices, workload.maxPods, workload.maxDevices] == [2, 2, 9, 9]"
    assert holds(repo, expression, o.template(), o.workload(replicas=2), autoscaler(9))


def test_a_claim_that_the_pods_of_one_object_share_counts_once(repo):
    cluster = ray_cluster({"replicas": 2}, {"replicas": 3})
    for group in cluster["spec"]["workerGroupSpecs"]:
        group["template"]["spec"] = o.pod_spec(claim="team-gpu")
    assert holds(repo, "workload.maxDevices == 1 && workload.pods == 5", o.claim(), cluster, each="object")


def test_a_count_at_its_largest_lists_what_cannot_be_counted(repo):
    objects = o.template(), o.workload("DaemonSet")
    assert len(skip_reasons(with_policy(repo, *objects, expression="workload.maxDevices < 9"))) == 1
    assert skip_reasons(with_policy(repo, *objects, expression="workload.devices < 9")) == []
    unknown = o.template(), o.workload(replicas="${REPLICAS}")
    assert len(skip_reasons(with_policy(repo, *unknown, expression="workload.devices < 9"))) == 1


@pytest.mark.parametrize(("expression", "comes_back"), [("workload.devices < 2", True), ("workload.perNode", False)])
def test_a_baseline_records_the_size_if_the_expression_counts(repo, expression, comes_back):
    with_policy(repo, o.template(), o.workload(replicas=2), expression=expression).run("--write-baseline=b.json")
    with_policy(repo, o.template(), o.workload(replicas=3), expression=expression)
    assert repo.rules("--baseline=b.json") == ["ours"] * comes_back
