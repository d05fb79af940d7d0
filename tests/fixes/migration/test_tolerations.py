"""The toleration that a limit brought, and that a claim does not."""

import json

import pytest

from tests.fixes.legacy import (
    GPU,
    built_pods,
    declined,
    gpu_container,
    legacy,
    migrate,
    to_decide,
    toleration,
    tolerations_of,
)
from tests.support import objects as o

SPOT = {"key": "spot", "operator": "Exists"}
POINTER = "/spec/template/spec/tolerations"


def by_name():
    return {workload.part or workload.manifest.name: tolerations_of(workload) for _, workload, _ in built_pods()}


@pytest.mark.parametrize(
    ("own", "is_added"),
    [
        ([], True),
        ([SPOT], True),
        ([{"key": GPU, "operator": "Equal", "value": "present"}], True),
        ([{"key": GPU, "operator": "Exists", "effect": "NoExecute"}], True),
        ([{"key": GPU, "operator": "Exists"}], False),
        ([{"operator": "Exists"}], False),
        ([{"operator": "Exists", "effect": "NoSchedule"}], False),
    ],
)
@pytest.mark.parametrize("write", [o.dump, json.dumps, lambda data: o.dump(data, flow=True)])
def test_it_is_added_unless_the_pod_has_one_that_covers_the_taint(repo, own, is_added, write):
    migrate(repo, {"app.yaml": write(legacy(tolerations=own))})
    assert by_name() == {"app": own + [toleration()] * is_added}


def test_each_resource_gets_one(repo):
    amd = o.container("amd", uses=(), limits={"amd.com/gpu": 1})
    migrate(repo, {"app.yaml": legacy(containers=[gpu_container("a"), gpu_container("b"), amd])})
    assert by_name() == {"app": [toleration(), toleration("amd.com/gpu")]}


def ray(head, worker):
    """Each group is its limits, and the text of its tolerations."""

    def group(limits, tolerations):
        containers = json.dumps([o.container(uses=(), limits=limits)])
        return f"template:\n      spec:\n        tolerations: {tolerations}\n        containers: {containers}\n"

    return (
        "apiVersion: ray.io/v1\nkind: RayCluster\nmetadata: {name: ray}\nspec:\n"
        f"  headGroupSpec:\n    {group(*head)}  workerGroupSpecs:\n  - groupName: work\n    {group(*worker)}"
    )


@pytest.mark.parametrize(("head", "worker"), [(True, False), (False, True), (True, True)])
def test_a_list_that_an_alias_shares_grows_only_for_the_converted_pod(repo, head, worker):
    limits = {True: {GPU: 1}, False: {"cpu": 1}}
    migrate(repo, {"ray.yaml": ray((limits[head], f"&t {json.dumps([SPOT])}"), (limits[worker], "*t"))})
    assert by_name() == {"headGroupSpec": [SPOT] + [toleration()] * head, "work": [SPOT] + [toleration()] * worker}


@pytest.mark.parametrize(
    "patch",
    [
        o.thing("apps/v1", "Deployment", "app", spec={"template": {"spec": {"tolerations": [SPOT]}}}),
        [{"op": "add", "path": POINTER, "value": [SPOT]}],
    ],
    ids=["merge", "json"],
)
@pytest.mark.parametrize("target", [{"name": "app"}, {"kind": "Deployment"}], ids=["own patch", "shared patch"])
def test_an_overlay_that_replaces_the_list_gets_it_too(repo, patch, target):
    base = {"base/app.yaml": [legacy(), o.workload(name="web", template=None)]}
    overlay = o.kustomization("../base", patches=[{"path": "spot.yaml", "target": target}])
    files = {"base/kustomization.yaml": o.kustomization("app.yaml"), "prod/kustomization.yaml": overlay}
    migrate(repo, {**base, **files, "prod/spot.yaml": o.dump(patch)})
    assert by_name() == {"app": [SPOT, toleration()], "web": [SPOT] * ("kind" in target)}
    assert o.load(repo.read("base/app.yaml"))[0]["spec"]["template"]["spec"]["tolerations"] == [toleration()]


def test_an_overlay_that_appends_to_the_list_needs_no_change(repo):
    patch = o.dump([{"op": "add", "path": f"{POINTER}/-", "value": SPOT}])
    overlay = o.kustomization("app.yaml", patches=[{"patch": patch, "target": {"name": "app"}}])
    migrate(repo, {"app.yaml": legacy(tolerations=[]), "kustomization.yaml": overlay})
    assert by_name() == {"app": [toleration(), SPOT]}


def test_a_variable_for_the_whole_list_is_declined(repo):
    assert "wrong type" in declined(repo, {"app.yaml": legacy(tolerations="${TOLERATIONS}")})


def test_a_plain_conversion_leaves_nothing_to_decide(repo):
    assert to_decide(migrate(repo, {"app.yaml": legacy()})) == []
