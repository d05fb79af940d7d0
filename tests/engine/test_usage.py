"""What `dralint usage` counts. tests/policies/test_device_caps.py has the cases of single workloads."""

import pytest

from tests.support import charts
from tests.support import objects as o
from tests.support.gpu_users import GPU, autoscaler, custom, legacy_spec, legacy_workload, limits, ray_cluster

QUOTA_KEY = f"{o.NVIDIA}.deviceclass.resource.k8s.io/devices"


def usage(repo, *arguments, **more):
    result = repo.run("usage", "--format=json", *arguments, **more)
    assert result.code == 0, result.err
    return result.json


def table(repo, *arguments, fields=("namespace", "resource", "devices"), **more):
    return [tuple(row[field] for field in fields) for row in usage(repo, *arguments, **more)["rows"]]


def test_claims_and_limits_by_namespace(repo):
    files = {
        "gpu.yaml": o.template(requests=[o.request(count=2), o.request("nic", "nic.example")]),
        "vision.yaml": [o.workload(namespace="vision", replicas=3), legacy_workload(4, name="old", namespace="vision")],
        "hpa.yaml": autoscaler(5, namespace="vision"),
        "ray.yaml": ray_cluster({"replicas": 1}, {"replicas": 2}, namespace="speech"),
        "idle.yaml": o.workload(namespace="idle", replicas=0),
    }
    assert table(repo.write(files), fields=("cluster", "namespace", "resource", "legacy", "devices")) == [
        (None, "speech", o.NVIDIA, False, 6),
        (None, "speech", "nic.example", False, 3),
        (None, "vision", o.NVIDIA, False, 10),
        (None, "vision", GPU, True, 4),
        (None, "vision", "nic.example", False, 5),
    ]
    found = usage(repo)
    assert (found["version"], found["skipped"], "before" in found["rows"][0]) == (1, [], False)
    ray = {"kind": "RayCluster", "name": "ray", "path": "ray.yaml", "devices": 6, "complete": True}
    assert found["rows"][0]["workloads"] == [ray]
    assert table(repo.commit(), "ray.yaml") == [("speech", o.NVIDIA, 6), ("speech", "nic.example", 3)]


def test_a_shared_claim_counts_once_in_each_namespace(repo):
    users = [o.workload(name=name, namespace=space, replicas=5, claim="team-gpu") for name, space in ("ax", "bx", "cz")]
    assert table(repo.write({"a.yaml": [o.claim(), *users]})) == [("x", o.NVIDIA, 1), ("z", o.NVIDIA, 1)]


def test_files_without_a_namespace_are_not_taken_for_each_other(repo):
    objects = [o.claim(), o.pod(claim="team-gpu")]
    assert table(repo.write({"a/app.yaml": objects, "b/app.yaml": objects})) == [(None, o.NVIDIA, 2)]


def test_it_agrees_with_a_cap_and_a_quota(repo):
    quota = o.thing("v1", "ResourceQuota", "gpus", "ml", spec={"hard": {QUOTA_KEY: 1}})
    options = [{"name": "a", "deviceClassName": o.NVIDIA, "count": 3}, {"name": "b", "deviceClassName": o.NVIDIA}]
    template = o.template(requests=[{"name": "gpu", "firstAvailable": options}])
    objects = [quota, template, o.claim(), o.workload(namespace="ml", replicas=2), o.pod("b", "ml", claim="team-gpu")]
    repo.write({"a.yaml": objects, ".dralint.yaml": {"policies": [{"name": "cap", "max-devices": {"namespace": 1}}]}})
    assert table(repo, fields=("devices", "quota")) == [(7, 1)]
    assert ["asks for 7" in finding["message"] for finding in repo.findings()] == [True, True]


def overlay(replicas, **fields):
    return o.kustomization("../base", replicas=[{"name": "app", "count": replicas}], **fields)


BASE = {"base/app.yaml": legacy_workload(namespace="ml"), "base/kustomization.yaml": o.kustomization("app.yaml")}
OVERLAYS = {**BASE, "dev/kustomization.yaml": overlay(2, namePrefix="dev-"), "prod/kustomization.yaml": overlay(9)}


def test_of_alternative_overlays_the_largest_counts(repo):
    assert table(repo.write(OVERLAYS)) == [("ml", GPU, 9)]
    assert "overlay dev" in usage(repo)["notices"][0]
    assert table(repo, "dev") == [("ml", GPU, 2)]


def test_overlays_that_flux_applies_side_by_side_are_added(repo):
    repo.write({**OVERLAYS, "flux.yaml": [o.flux_kustomization(name, f"./{name}") for name in ("dev", "prod")]})
    assert table(repo.commit()) == [("ml", GPU, 11)]


def test_apps_with_a_base_in_common_are_added_for_caps_too(repo):
    files = {"common/gpu.yaml": o.template(), "common/kustomization.yaml": o.kustomization("gpu.yaml")}
    for name in "ab":
        files[f"{name}/app.yaml"] = o.workload(name=name, replicas=2)
        files[f"{name}/kustomization.yaml"] = o.kustomization("../common", "app.yaml", namespace="ml")
    repo.write({**files, ".dralint.yaml": {"policies": [{"name": "cap", "max-devices": {"namespace": 3}}]}})
    assert (table(repo), repo.rules()) == ([("ml", o.NVIDIA, 4)], ["cap"])


def test_named_clusters_have_their_own_rows_and_hardware(repo):
    hardware = [{"nodes": 2, "devices": 8, "class": o.NVIDIA}]
    clusters = [{"name": "dev", "paths": ["dev/"]}, {"name": "prod", "paths": ["prod/"], "hardware": hardware}]
    repo.write({**OVERLAYS, ".dralint.yaml": {"clusters": clusters}})
    fields = ("cluster", "devices", "hardware")
    assert table(repo, fields=fields) == [("dev", 2, None), ("prod", 9, 16)]
    assert table(repo, "--cluster=dev", fields=fields) == [("dev", 2, None)]


def test_several_destinations_are_several_clusters(repo):
    local = o.argo_application("local", "prod", "ml")
    repo.write({**BASE, "prod/kustomization.yaml": overlay(9), "apps.yaml": local}).commit()
    assert table(repo, fields=("cluster", "devices")) == [(None, 9)]
    repo.write({"apps.yaml": [local, o.argo_application("far", "prod", "ml", server="https://far.example")]})
    assert table(repo, fields=("cluster", "devices")) == [("https://far.example", 9), ("in-cluster", 9)]


def test_an_inventory_gives_the_hardware_of_both_allocators_and_the_quota(repo):
    inventory = [
        o.device_class(),
        o.node("new", extra={GPU: "2"}),
        o.resource_slice("new", [o.device("gpu-0"), o.device("gpu-1")]),
        o.node("old", extra={GPU: "8"}),
        o.thing("v1", "ResourceQuota", "gpus", "ml", spec={"hard": {f"requests.{GPU}": "3"}}),
    ]
    objects = [o.template(), o.pod(namespace="ml"), legacy_workload(namespace="ml")]
    repo.write({"cluster.yaml": inventory, "a.yaml": objects})
    found = table(repo, "--inventory=cluster.yaml", fields=("resource", "quota", "hardware"))
    assert found == [(o.NVIDIA, None, 10), (GPU, 3, 10)]


def test_nested_projects_are_added_and_excluded_files_are_not(repo):
    files = {name: legacy_workload(name=name[0], namespace="ml") for name in ("a.yaml", "team/b.yaml", "old/c.yaml")}
    repo.write({**files, ".dralint.yaml": {"exclude": ["old/"]}, "team/.dralint.yaml": ""}).commit()
    assert table(repo) == [("ml", GPU, 2)]


def test_a_project_with_a_binding_policy_counts_those_inside_it(repo):
    policy = {"name": "cap", "max-devices": {"namespace": 99}, "suppressible": False}
    files = {name: legacy_workload(name=name[0], namespace="ml") for name in ("a.yaml", "team/b.yaml")}
    repo.write({**files, ".dralint.yaml": {"policies": [policy]}, "team/.dralint.yaml": {"exclude": ["*"]}}).commit()
    assert (table(repo), table(repo, "team")) == ([("ml", GPU, 2)], [("ml", GPU, 1)])


def test_one_workload_before_and_after_its_migration_counts_once(repo):
    files = {
        "dev/a.yaml": [o.template(), o.workload(namespace="ml")],
        "prod/a.yaml": legacy_workload(3, namespace="ml"),
    }
    assert table(repo.write(files)) == [("ml", GPU, 3)]


def test_a_runtime_counts_only_through_what_uses_it(repo):
    runtime = o.thing("serving.kserve.io/v1alpha1", "ServingRuntime", "vllm", spec=legacy_spec(2))
    assert usage(repo.write({"runtime.yaml": runtime})) == {"version": 1, "rows": [], "skipped": [], "notices": []}
    predictor = {"maxReplicas": 3, "model": {"runtime": "vllm"}}
    repo.write({"a.yaml": custom("serving.kserve.io/v1beta1", "InferenceService", predictor=predictor)})
    assert table(repo) == [(None, GPU, 6)]


@pytest.mark.parametrize(
    ("content", "devices", "kind"),
    [
        ([legacy_workload(2, kind="DaemonSet")], [(2, False)], "not-counted"),
        ([o.helm_release({"resources": limits(2)})], [(2, False)], "not-counted"),
        ([o.pod()], [], "not-counted"),
        ([o.template(requests=[o.request(count="${GPUS}")]), o.pod()], [(1, False)], "not-counted"),
        ([o.template(requests=[o.request(device_class="${CLASS}")]), o.pod()], [], "not-counted"),
        (o.dump(legacy_workload()) + "  bad: [\n", [], "mistake-not-counted"),
        ({"resources": limits()}, [], "limit-not-read"),
    ],
)
def test_what_cannot_be_counted_is_listed(repo, content, devices, kind):
    assert table(repo.write({"a.yaml": content}), fields=("devices", "complete")) == devices
    assert [(skip["path"], skip["kind"]) for skip in usage(repo)["skipped"]] == [("a.yaml", kind)]


def test_standard_input(repo):
    assert table(repo, "-", stdin=o.dump(legacy_workload(3, namespace="ml"))) == [("ml", GPU, 3)]


def test_since_shows_what_is_added_and_freed(repo):
    files = {
        "vision.yaml": [o.template(), o.workload(namespace="vision", replicas=4)],
        "same.yaml": legacy_workload(namespace="same"),
        "gone.yaml": legacy_workload(2, namespace="gone"),
    }
    repo.write(files).commit().git("mv", "same.yaml", "moved.yaml")
    (repo.path / "gone.yaml").unlink()
    repo.write({"hpa.yaml": autoscaler(16, namespace="vision"), "new.yaml": legacy_workload(namespace="new")})
    assert table(repo, "--since=HEAD", fields=("namespace", "before", "devices")) == [
        ("gone", 2, 0),
        ("new", 0, 1),
        ("same", 1, 1),
        ("vision", 4, 16),
    ]
    text = repo.run("usage", "--since=HEAD").out
    assert "vision     gpu.nvidia.com  4 → 16   +12     Deployment app (+12)" in text
    assert "same" not in text
    assert "The change since HEAD adds 13 devices and frees 2 devices." in text
    assert repo.run("usage", "--since=no-such-revision").code == 2


def test_since_says_if_the_old_files_could_not_be_counted(repo):
    repo.write({"a.yaml": o.dump(legacy_workload()) + "  bad: [\n"}).commit().write({"a.yaml": legacy_workload()})
    assert "at HEAD, a mistake in a.yaml" in usage(repo, "--since=HEAD")["notices"][0]


@pytest.mark.helm
def test_since_renders_the_old_values(repo):
    template = o.dump(legacy_workload(replicas="N")).replace(": N", ": {{ .Values.copies }}")
    files = {"chart/Chart.yaml": charts.CHART_FILE, "chart/templates/app.yaml": template, "prod.yaml": {"copies": 2}}
    repo.write({**files, **charts.helmfile("prod.yaml", chart_path="./chart")}).commit()
    repo.write({"prod.yaml": {"copies": 5}})
    for paths in ([], ["prod.yaml"]):
        assert table(repo, "--since=HEAD", *paths, fields=("namespace", "before", "devices")) == [("prod", 2, 5)]


@pytest.mark.helm
def test_names_from_outside_the_repository_are_not_shown(repo, tmp_path_factory):
    outside = tmp_path_factory.mktemp("outside") / "values.yaml"
    outside.write_text("name: private\n")
    template = o.dump(legacy_workload(name="N")).replace(": N", ": {{ .Values.name }}")
    config = {"helm": [{"chart": "chart", "values": [str(outside)]}]}
    repo.write({"chart/Chart.yaml": charts.CHART_FILE, "chart/templates/a.yaml": template, ".dralint.yaml": config})
    found = usage(repo.commit())
    assert "private" not in str(found)
    assert [skip["kind"] for skip in found["skipped"]] == ["outside-not-counted"]


@pytest.mark.parametrize(
    ("fields", "is_over"), [({}, True), ({"allocationMode": "All"}, False), ({"adminAccess": True}, False)]
)
def test_only_devices_that_would_be_taken_are_over_the_hardware(repo, fields, is_over):
    hardware = [{"devices": 1, "class": o.NVIDIA}]
    objects = [o.template(requests=[o.request(**fields)]), o.workload(replicas=2)]
    text = repo.write({"a.yaml": objects, ".dralint.yaml": {"hardware": hardware}}).run("usage").out
    assert text.count("1 in the cluster") == 2
    assert (" over" in text) == is_over
