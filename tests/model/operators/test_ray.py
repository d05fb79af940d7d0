import pytest

from tests.model.operators.helpers import devices_asked_for
from tests.support.findings import found
from tests.support.objects import device_class, pod_spec, resource_slice, template, thing

TEMPLATE = template(namespace="ml")


def cluster_spec(**group):
    workers = {"groupName": "workers", "template": {"spec": pod_spec()}, **group}
    return {"headGroupSpec": {"template": {"spec": pod_spec()}}, "workerGroupSpecs": [workers]}


def ray(kind, spec):
    return thing("ray.io/v1", kind, "ray", "ml", spec=spec)


@pytest.mark.parametrize(
    ("group", "pods"),
    [
        ({"replicas": 3}, 4),
        ({"replicas": 3, "numOfHosts": 2}, 7),
        ({"replicas": 1, "minReplicas": 2}, 3),
        ({"replicas": 9, "maxReplicas": 2}, 3),
        ({}, 1),
    ],
)
def test_the_number_of_pods(repo, group, pods):
    assert devices_asked_for(repo, TEMPLATE, ray("RayCluster", cluster_spec(**group))) == pods


@pytest.mark.parametrize(("kind", "key"), [("RayJob", "rayClusterSpec"), ("RayService", "rayClusterConfig")])
def test_a_cluster_inside_another_kind(repo, kind, key):
    assert devices_asked_for(repo, TEMPLATE, ray(kind, {key: cluster_spec(replicas=2)})) == 3


def test_the_autoscaler_needs_num_gpus(repo):
    without = cluster_spec() | {"enableInTreeAutoscaling": True}
    told = cluster_spec(rayStartParams={"num-gpus": "1"}) | {"enableInTreeAutoscaling": True}
    assert found(repo, TEMPLATE, ray("RayCluster", without), notes=True) == [("unattached-claim", "workers")]
    assert found(repo, TEMPLATE, ray("RayCluster", told), notes=True) == []


@pytest.mark.parametrize("source", ["hardware", "inventory"])
@pytest.mark.parametrize(("workers", "rules"), [(3, []), (4, ["not-enough-devices"]), (5, ["not-enough-devices"])])
def test_the_groups_must_fit_together(repo, source, workers, rules):
    settings = {"hardware": [{"nodes": 1, "devices": 4, "class": "gpu.nvidia.com"}], "inventory": "cluster.yaml"}
    repo.write({".dralint.yaml": {source: settings[source]}})
    if source == "inventory":
        repo.write({"cluster.yaml": [device_class(), resource_slice("a", 4)]})
    assert repo.rules_for(TEMPLATE, ray("RayCluster", cluster_spec(replicas=workers))) == rules
