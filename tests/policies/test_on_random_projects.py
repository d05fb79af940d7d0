"""Caps and `dralint usage` agree, survive any value in any field, and grow no faster than their input."""

import cProfile
import os
import pstats
import random
import re

import pytest

from tests.support import mutations
from tests.support import objects as o
from tests.support.gpu_users import GPU, autoscaler, custom, legacy_spec, legacy_workload, limits, ray_cluster

SEEDS = range(3 * int(os.environ.get("DRALINT_SCALE", "1")))
CAP = {"name": "cap", "max-devices": {"namespace": 0}}
READS_ALL = """
    workload.maxDevices < 3 && has(workload.object.kind) && workload.namespaceLabels.size() > 0 &&
    workload.choices.all(options, options.all(r, r.products.size() + r.parameters.size() < 9))
"""


def askers(rng, name):
    """Each item is the objects of one workload."""

    def number():
        return rng.randint(1, 5)

    step = {"name": "a", "container": {"image": "x", "resources": limits(number())}}
    choices = [
        [o.workload(replicas=number()), autoscaler(number(), name)],
        [o.workload("Job", replicas=number(), claim="team-gpu")],
        [legacy_workload(number(), replicas=number())],
        [ray_cluster({"replicas": number()}, {"maxReplicas": number()}, enableInTreeAutoscaling=True)],
        [o.helm_release({"replicaCount": number(), "resources": limits(number())})],
        [custom("tekton.dev/v1", "Task", steps=[{"computeResources": limits(number())}])],
        [custom("serving.knative.dev/v1", "Service", template={"spec": legacy_spec(number())})],
        [
            custom(
                "keda.sh/v1alpha1",
                "ScaledJob",
                maxReplicaCount=number(),
                jobTargetRef={"template": {"spec": o.pod_spec()}},
            )
        ],
        [custom("argoproj.io/v1alpha1", "Workflow", templates=[step])],
        [custom("v1", "LimitRange", limits=[{"default": {GPU: number()}}])],
    ]
    for objects in choices:
        objects[0]["metadata"].update(name=name, namespace="ml")
    return choices


@pytest.mark.parametrize("seed", SEEDS)
def test_the_cap_of_a_namespace_counts_what_usage_shows(repo, seed):
    rng = random.Random(seed)
    for _ in range(8):
        files = {f"{name}.yaml": rng.choice(askers(rng, name)) for name in "abcde"}
        repo.write({**files, "gpu.yaml": [o.template(), o.claim()], ".dralint.yaml": {"policies": [CAP]}})
        total = sum(row["devices"] for row in repo.run("usage", "--format=json").json["rows"])
        assert re.search(r"asks for (\d+)", repo.one("--select=cap")["message"])[1] == str(total)


@pytest.mark.parametrize("seed", SEEDS)
def test_any_field_replaced_by_any_value(repo, seed):
    rng = random.Random(seed)
    policies = [
        {"name": "caps", "max-devices": {"pod": 1, "workload": 2, "namespace": 3}, "forbid": ["legacy-limits"]},
        {"name": "view", "each": "object", "expression": READS_ALL},
    ]
    hardware = [{"nodes": 1, "devices": 2, "class": o.NVIDIA, "attributes": {"productName": "H100"}}]
    repo.write({".dralint.yaml": {"policies": policies, "hardware": hardware}})
    quota = o.thing("v1", "ResourceQuota", "q", "ml", spec={"hard": {f"requests.{GPU}": 1}})
    for _ in range(30):
        objects = [*rng.choice(askers(rng, "app")), o.template(), o.claim(), o.thing("v1", "Namespace", "ml"), quota]
        index = rng.choice([0, 0, rng.randrange(len(objects))])
        objects[index] = mutations.mutate(rng, objects[index], allowed=lambda item, route: True)[0]
        repo.write({"a.yaml": objects})
        assert repo.run().code in (0, 1)
        assert repo.run("usage", "--format", rng.choice(["text", "json", "csv", "markdown"])).code == 0


def calls_by_function(repo, monkeypatch, command, size):
    """Apps in one namespace, each with an autoscaler, two overlays and a base that all share."""
    files = {
        ".dralint.yaml": {"policies": [CAP, {"name": "view", "expression": "workload.maxDevices < 99"}]},
        "common/gpu.yaml": o.template(),
        "common/kustomization.yaml": o.kustomization("gpu.yaml"),
    }
    for name in map("app-{}".format, range(size)):
        files[f"{name}/app.yaml"] = [o.workload(name=name), autoscaler(2, name), o.helm_release(limits(), name=name)]
        files[f"{name}/kustomization.yaml"] = o.kustomization("../common", "app.yaml", namespace="ml")
        for stage in ("dev", "prod"):
            files[f"{stage}/{name}/kustomization.yaml"] = o.kustomization(f"../../{name}")
    repo.write({f"{size}/{path}": content for path, content in files.items()})
    monkeypatch.chdir(repo.path / str(size))
    with cProfile.Profile() as profile:
        assert str(3 * size) in repo.run(command).out
    return {function: calls for function, (_, calls, *_) in pstats.Stats(profile).stats.items()}


@pytest.mark.parametrize("command", ["check", "usage"])
def test_no_function_is_called_for_each_pair_of_workloads(repo, monkeypatch, command):
    small = calls_by_function(repo, monkeypatch, command, 15)
    large = calls_by_function(repo, monkeypatch, command, 60)
    often_called = [function for function, calls in large.items() if calls > 60 * 60 / 3]
    assert [function for function in often_called if large[function] > 9 * small.get(function, 0)] == []
