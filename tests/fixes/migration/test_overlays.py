"""A base whose overlays patch the count."""

import os

import pytest

from tests.fixes.legacy import (
    GPU,
    built_pods,
    declined,
    device_counts,
    gpu_container,
    legacy,
    migrate,
    toleration,
    tolerations_of,
)
from tests.support import objects as o
from tests.support.overlays import BASE, COUNT_PATCHES, LIMIT, REQUEST, merge_patch, overlay, replace


@pytest.mark.parametrize("form", COUNT_PATCHES)
@pytest.mark.parametrize("flags", [[], ["--share"]])
def test_each_overlay_keeps_its_own_count(repo, form, flags):
    files = {**BASE, **overlay("dev"), **COUNT_PATCHES[form]("prod", 4), **COUNT_PATCHES[form]("test", 2)}
    result = migrate(repo, files, *flags)
    assert result.err == "Converted 1 workload\n"
    assert device_counts() == [("dev", 1), ("prod", 4), ("test", 2)]
    assert not any(workload.limits for _, workload, _ in built_pods())
    assert not any("nvidia.com~1gpu" in repo.read(name) or f"{GPU}:" in repo.read(name) for name in files)


def test_the_new_patch_is_written_for_the_release(repo):
    repo.write({**BASE, **COUNT_PATCHES["json file"]("prod", 4)}).run("migrate", "--write", "--kubernetes-version=1.32")
    assert o.load(repo.read("prod/patch.yaml")) == [[replace("/spec/spec/devices/requests/0/count", 4)]]


def test_the_rest_of_a_patch_stays_with_its_comments(repo):
    patch = f"# More of both\n- op: replace\n  path: {LIMIT}\n  value: 2  # two\n"
    patch += f"- op: remove\n  path: {REQUEST}\n- op: replace  # Three\n  path: /spec/replicas\n  value: 3\n"
    patches = [{"path": "patch.yaml", "target": {"kind": "Deployment"}}]
    migrate(repo, {**BASE, **overlay("prod", patches=patches), "prod/patch.yaml": patch})
    kept = "# More of both\n# two\n- op: replace  # Three\n  path: /spec/replicas\n  value: 3\n"
    assert repo.read("prod/patch.yaml") == kept
    assert device_counts() == [("prod", 2)]


def test_an_overlay_in_the_middle_keeps_its_count_too(repo):
    east = overlay("east", base="../prod", patches=[{"path": "more.yaml"}])
    migrate(repo, {**BASE, **COUNT_PATCHES["merge file"]("prod", 2), **east, "east/more.yaml": merge_patch(4)})
    assert device_counts() == [("east", 4)]
    os.remove("east/kustomization.yaml")
    assert ("prod", 2) in device_counts()


@pytest.mark.parametrize(
    "patch",
    [merge_patch(0), merge_patch(None), [{"op": "remove", "path": LIMIT}, {"op": "remove", "path": REQUEST}]],
    ids=["zero", "null", "remove"],
)
def test_an_overlay_without_devices_gets_none(repo, patch):
    dev = overlay("dev", patches=[{"path": "cpu.yaml", "target": {"kind": "Deployment"}}])
    migrate(repo, {**BASE, **overlay("prod"), **dev, "dev/cpu.yaml": o.dump(patch)})
    pods = {label: (len(pod.claim_refs), len(pod.uses), tolerations_of(pod)) for label, pod, _ in built_pods()}
    assert pods == {"dev": (0, 0, []), "prod": (1, 1, [toleration()])}


def test_a_limit_that_only_an_overlay_has_is_converted_there(repo):
    spot = {"key": "spot", "operator": "Exists"}
    base = {**BASE, "base/app.yaml": o.workload(namespace="ml", template=None, tolerations=[spot])}
    migrate(repo, {**base, **overlay("dev"), **COUNT_PATCHES["merge file"]("prod", 2)})
    assert device_counts() == [("dev", 0), ("prod", 2)]
    assert {label: tolerations_of(pod) for label, pod, _ in built_pods()} == {
        "dev": [spot],
        "prod": [spot, toleration()],
    }
    assert os.path.exists("prod/app-gpu-template.yaml")


def test_the_patch_of_a_flux_kustomization(repo):
    patch = "patch: |\n" + "".join(f"      {line}\n" for line in o.dump(merge_patch(2)).splitlines())
    flux = o.dump(o.flux_kustomization("apps", "./base")) + f"  patches:\n  - {patch}"
    migrate(repo, {**BASE, "flux.yaml": flux})
    assert [count for _, count in device_counts()] == [2]


def test_each_container_keeps_its_count(repo):
    base = {**BASE, "base/app.yaml": legacy(containers=[gpu_container("side"), gpu_container()])}
    migrate(repo, {**base, **COUNT_PATCHES["merge file"]("prod", 3)})
    assert [devices for _, _, devices in built_pods()] == [{"side": 1, "app": 3}]


def test_a_patch_for_several_workloads_sets_the_count_of_each(repo):
    base = {**BASE, "base/app.yaml": [legacy(), legacy(name="other")]}
    patches = [{"path": "patch.yaml", "target": {"kind": "Deployment"}}]
    files = {**overlay("prod", patches=patches), "prod/patch.yaml": o.dump([replace(LIMIT, 2), replace(REQUEST, 2)])}
    assert migrate(repo, {**base, **files}).err == "Converted 2 workloads\n"
    assert device_counts() == [("prod", 2), ("prod", 2)]


def test_an_overlay_that_gives_another_container_a_limit_is_declined(repo):
    base = {**BASE, "base/app.yaml": legacy(containers=[gpu_container("side"), o.container(uses=())])}
    assert "differ in which containers" in declined(repo, {**base, **COUNT_PATCHES["merge file"]("prod", 3)})


@pytest.mark.parametrize(
    "operation",
    [
        {"op": "add", "path": LIMIT, "value": 2},
        {"op": "add", "path": "/spec/template/spec/containers/0/resources", "value": {"limits": {GPU: 2}}},
    ],
)
def test_a_limit_that_only_a_json_patch_adds_is_converted_in_its_overlay(repo, operation):
    workload = o.workload(template=None, containers=[o.container(uses=(), limits={"cpu": 1})], tolerations=[])
    patches = [{"path": "patch.yaml", "target": {"kind": "Deployment"}}]
    files = {**overlay("dev"), **overlay("prod", patches=patches), "prod/patch.yaml": o.dump([operation])}
    migrate(repo, {**BASE, "base/app.yaml": workload, **files})
    pods = {label: (devices, tolerations_of(pod)) for label, pod, devices in built_pods()}
    assert pods == {"dev": ({}, []), "prod": ({"app": 2}, [toleration()])}
    assert repo.read("base/app.yaml") == o.dump(workload)


def test_a_base_is_left_if_its_overlay_is_excluded(repo):
    files = {**BASE, **COUNT_PATCHES["merge file"]("prod", 2), **overlay("dev"), ".dralint.yaml": "exclude: [prod/]\n"}
    assert "would have to change too" in declined(repo, files)


@pytest.mark.parametrize("flags", [[], ["--share"]])
def test_the_reference_follows_a_prefix_or_a_suffix(repo, flags):
    base = {**BASE, "base/app.yaml": [legacy(), legacy(name="other"), legacy(kind="CronJob", name="nightly")]}
    prod = overlay("prod", namePrefix="p-", patches=[{"path": "patch.yaml"}])
    migrate(repo, {**base, **overlay("dev", nameSuffix="-dev"), **prod, "prod/patch.yaml": merge_patch(2)}, *flags)
    assert device_counts() == [("dev", 1)] * 3 + [("prod", 1), ("prod", 1), ("prod", 2)]
    (kustomization,) = o.load(repo.read("base/kustomization.yaml"))
    assert kustomization["configurations"] == ["deployment-claim-names.yaml", "cronjob-claim-names.yaml"]


def chain(**patches):
    """Each overlay builds on the one before it."""
    files = dict(BASE)
    below = "base"
    for name, patch in patches.items():
        files |= {**overlay(name, f"../{below}", patches=[{"path": "patch.yaml"}]), f"{name}/patch.yaml": patch}
        below = name
    return files


def test_an_overlay_that_another_builds_on_keeps_its_count(repo):
    migrate(repo, chain(staging=merge_patch(2), perf=merge_patch(4)))
    assert {name: devices["app"] for name, _, devices in built_pods(is_for_migration=True)} == {"staging": 2, "perf": 4}


def test_an_overlay_that_another_builds_on_does_not_gain_a_device(repo):
    assert "would not get the same devices" in declined(repo, chain(staging=merge_patch(0), perf=merge_patch(4)))


def test_an_overlay_that_another_builds_on_gets_the_toleration(repo):
    def tolerating(key):
        return o.thing(
            "apps/v1", "Deployment", "app", "ml", spec={"template": {"spec": {"tolerations": [{"key": key}]}}}
        )

    migrate(repo, chain(prod=tolerating("prod"), eu=tolerating("eu")))
    found = {name: tolerations_of(pod) for name, pod, _ in built_pods(is_for_migration=True)}
    assert found == {name: [{"key": name}, toleration()] for name in ("prod", "eu")}


def json_patch(target, operation):
    return overlay("prod", patches=[{"target": target, "patch": o.dump([operation])}])


def test_limits_that_a_patch_adds_to_stay_though_they_are_empty(repo):
    memory = {"op": "add", "path": LIMIT.replace("nvidia.com~1gpu", "memory"), "value": "8Gi"}
    base = {**BASE, "base/app.yaml": legacy(containers=[gpu_container()])}
    migrate(repo, {**base, **json_patch({"kind": "Deployment"}, memory)})
    ((_, pod, devices),) = built_pods()
    assert (pod.containers[0].resources.get("limits").plain(), devices) == ({"memory": "8Gi"}, {"app": 1})


def test_a_patch_that_would_match_the_new_template_too(repo):
    replicas = {"op": "add", "path": "/spec/replicas", "value": 3}
    assert "unknown-field" in declined(repo, {**BASE, **json_patch({"name": "app.*"}, replicas)})
