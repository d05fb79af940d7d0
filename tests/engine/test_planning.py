"""What `plan` and `why` cover, what they assume, and what they leave out."""

import pytest

from tests.checks.helpers import legacy_pod, overlay, quota
from tests.scheduler.helpers import ONE_NODE, running_pod
from tests.support import objects as o
from tests.support.pages import REPOSITORY


def test_it_says_what_it_assumed_and_what_it_left_out(repo):
    without_nodes = [o.device_class(), o.resource_slice("a", 1)]
    pod = o.pod(nodeSelector={"pool": "x"}, volumes=[{"name": "data", "persistentVolumeClaim": {"claimName": "data"}}])
    plan = repo.plan(without_nodes, o.template(), pod)
    (workload,) = plan["workloads"]
    assumed, left_out, notice = plan["notes"]
    assert workload["placed"] == 1
    assert "no Node objects" in assumed
    assert "PersistentVolumeClaims" in left_out
    assert "kubectl get nodes" in notice


def test_a_quota_is_noted_whichever_overlay_has_it(repo):
    quota = o.thing(
        "v1", "ResourceQuota", "gpus", spec={"hard": {f"{o.NVIDIA}.deviceclass.resource.k8s.io/devices": 1}}
    )
    repo.write(
        {
            "cluster.yaml": ONE_NODE,
            "base/kustomization.yaml": o.kustomization("app.yaml"),
            "base/app.yaml": [o.template(), o.pod()],
            "dev/kustomization.yaml": o.kustomization("../base", namespace="dev"),
            "prod/kustomization.yaml": o.kustomization("../base", "quota.yaml", namespace="prod"),
            "prod/quota.yaml": quota,
        }
    )

    def notes_a_quota(*paths):
        plan = repo.run("plan", *paths, "--inventory=cluster.yaml", "--format=json").json
        return "not modelled: quotas; dralint check reports them" in plan["notes"]

    assert notes_a_quota("dev", "prod")
    assert not notes_a_quota("dev")


def plan_of(repo, files, *paths):
    repo.write(
        {".dralint.yaml": {"inventory": "cluster.yaml", "exclude": ["vendor/"]}, "cluster.yaml": ONE_NODE, **files}
    )
    return repo.run("plan", *paths, "--format=json")


def test_only_named_workloads_are_placed_and_none_that_is_excluded(repo):
    files = {"app/a.yaml": [o.template(), o.pod()], "app/vendor/b.yaml": o.pod("b"), "c.yaml": o.pod("c")}
    assert [workload["name"] for workload in plan_of(repo, files, "app").json["workloads"]] == ["app"]


def test_a_workload_that_is_given_twice_is_placed_once_and_listed(repo):
    plan = plan_of(repo, {"a.yaml": [o.template(), o.pod()], "b.yaml": o.pod()}).json
    assert len(plan["workloads"]) == 1
    (skip,) = plan["skipped"]
    assert skip == {"path": "b.yaml", "reason": 'Pod "app" is given more than once, and only the first is placed'}


def test_what_cannot_be_read_is_listed(repo):
    release = o.helm_release({"resourceClaims": o.pod_spec()["resourceClaims"]})
    files = overlay("app", o.template(), release, bases=["https://example.com/base"]) | overlay(
        "part", o.pod(), kind="Component"
    )
    skips = {skip["path"]: skip["reason"] for skip in plan_of(repo, files).json["skipped"]}
    assert 'the pods of HelmRelease "app" are not known' in skips["app/app.yaml"]
    assert "remote base" in skips["app/kustomization.yaml"]
    assert "component" in skips["part/app.yaml"]


def test_a_build_that_fails_stops_the_plan(repo):
    result = plan_of(repo, overlay("app", o.template(), o.pod(), bases=["missing.yaml"]))
    assert result.code == 2
    assert "app/kustomization.yaml:4" in result.err


def test_slices_classes_and_taint_rules_of_the_manifests_are_applied(repo):
    added = [
        o.device_class("fpga"),
        o.resource_slice("a", 2, driver="fpga"),
        o.template(requests=[o.request(device_class="fpga")]),
    ]
    taint = {
        "deviceSelector": {"driver": "fpga", "device": "gpu-0"},
        "taint": {"key": "broken", "effect": "NoSchedule"},
    }
    rule = o.thing(o.V1, "DeviceTaintRule", "broken", spec=taint)
    (workload,) = repo.plan(ONE_NODE, *added, rule, o.workload(replicas=2))["workloads"]
    assert workload["placed"] == 1


def test_a_suspended_job_takes_nothing(repo):
    (workload,) = repo.plan(ONE_NODE, o.template(), o.workload("Job", top={"suspend": True}))["workloads"]
    assert (workload["pods"], workload["placed"]) == (0, 0)


@pytest.mark.parametrize(("command", "kinds"), [("plan", "namespaces,resourcequotas"), ("why", "events")])
def test_it_needs_an_inventory_and_suggests_the_command_of_the_manual(repo, command, kinds):
    result = repo.write({"a.yaml": o.BROKEN}).run(command)
    assert result.code == 2
    assert f"{command} needs --inventory" in result.err
    suggestion = f"kubectl get nodes,pods,{kinds},deviceclasses,resourceslices,resourceclaims,resourceclaimtemplates "
    assert suggestion in result.err
    assert suggestion in (REPOSITORY / "docs/scheduling.md").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("arguments", "namespaces"),
    [([], ["ml", "web"]), (["app"], ["ml", "web"]), (["pod/app", "-n", "ml"], ["ml"]), (["pods/web/app"], ["web"])],
)
def test_why_explains_the_pods_that_are_named(repo, arguments, namespaces):
    pods = [o.pod(namespace=namespace) | {"status": {"phase": "Pending"}} for namespace in ("web", "ml")]
    repo.write({".dralint.yaml": {"inventory": "cluster.yaml"}, "cluster.yaml": ONE_NODE + pods})
    assert [pod["namespace"] for pod in repo.run("why", *arguments, "--format=json").json["pods"]] == namespaces


def test_why_says_if_the_inventory_has_no_pods(repo):
    assert (
        "the inventory has no pods" in repo.write({"cluster.yaml": ONE_NODE}).run("why", "--inventory=cluster.yaml").out
    )


def test_different_workloads_are_all_placed(repo):
    plan = repo.plan(ONE_NODE, o.template(), o.pod("a"), o.pod("b"))
    assert [workload["placed"] for workload in plan["workloads"]] == [1, 1]


def test_a_quota_of_the_inventory_is_noted(repo):
    assert "quotas" in "".join(repo.plan([*ONE_NODE, quota(1)], o.template(), o.pod())["notes"])


def test_a_named_base_is_placed_through_its_overlay(repo):
    files = (
        overlay("inner", o.template(), o.pod())
        | overlay("base", bases=["../inner"])
        | overlay("prod", bases=["../base"])
    )
    assert len(plan_of(repo, files, "base").json["workloads"]) == 1


def test_why_leaves_out_running_pods_and_takes_a_chosen_configuration(repo):
    repo.write({"ci.yaml": {"inventory": "cluster.yaml"}, "cluster.yaml": ONE_NODE + running_pod("app", "gpu-0")})
    report = repo.run("why", "--config=ci.yaml", "--format=json").json
    assert report["pods"] == []
    assert [device["status"] for device in report["devices"]] == ["taken", "free"]


def test_the_skips_of_several_projects_are_all_listed(repo):
    for folder in ("a", "b"):
        repo.write({f"{folder}/.dralint.yaml": "", **overlay(f"{folder}/part", o.pod(), kind="Component")})
    plan = (
        repo.write({"cluster.yaml": ONE_NODE}).run("plan", "a", "b", "--inventory=cluster.yaml", "--format=json").json
    )
    assert [skip["path"] for skip in plan["skipped"]] == ["a/part/app.yaml", "b/part/app.yaml"]


def test_a_class_of_the_manifests_can_serve_a_limit(repo):
    serving_class = o.device_class("legacy", o.NVIDIA, extendedResourceName="nvidia.com/gpu")
    repo.write({"class.yaml": serving_class, "app.yaml": legacy_pod(), "cluster.yaml": ONE_NODE})
    (workload,) = repo.run("plan", "--inventory=cluster.yaml", "--format=json").json["workloads"]
    assert workload["placed"] == 1


def test_why_names_a_pod_that_it_cannot_find(repo):
    result = repo.write({"cluster.yaml": ONE_NODE + running_pod("app", "gpu-0")}).run(
        "why", "ml/trainer", "--inventory=cluster.yaml"
    )
    assert 'no pod "ml/trainer"; it has 1 pod' in result.err


def test_skips_are_chosen_and_merged_as_in_a_check(repo):
    files = overlay("web", o.thing("v1", "Service", "web"), bases=["https://example.com/base"])
    files["jobs.yaml"] = [o.helm_release({"resourceClaims": o.pod_spec()["resourceClaims"]}, name) for name in "ab"]
    files["run.sh"] = f"kubectl apply -f - <<EOF\n{o.BROKEN_TEXT}EOF\n"
    assert [skip["path"] for skip in plan_of(repo, files).json["skipped"]] == ["jobs.yaml", "run.sh"]


def write_projects(repo, **inventories):
    """Each project has a pod of the same name, which takes both GPUs of a node."""
    for folder, inventory in inventories.items():
        objects = [o.template(requests=[o.request(count=2)]), o.pod()]
        repo.write({f"{folder}/.dralint.yaml": {"inventory": inventory}, f"{folder}/app.yaml": objects})


def test_each_project_is_planned_on_its_own_inventory(repo):
    write_projects(repo, a="cluster.yaml", b="cluster.yaml")
    other_node = [o.device_class(), o.node("b"), o.resource_slice("b", 2)]
    repo.write({"a/cluster.yaml": ONE_NODE, "b/cluster.yaml": other_node, "loose.yaml": o.pod("loose")}).commit()
    result = repo.run("plan", ".", "--format=json")
    places = [(workload["inventory"], workload["nodes"]) for workload in result.json["workloads"]]
    assert (result.code, places) == (0, [("a/cluster.yaml", {"a": 1}), ("b/cluster.yaml", {"b": 1})])
    (skip,) = result.json["skipped"]
    assert (skip["path"], "cluster are not known" in skip["reason"]) == ("loose.yaml", True)
    assert "\nInventory b/cluster.yaml\n" in repo.run("plan", ".").out


def test_projects_with_one_inventory_compete_for_its_devices(repo):
    write_projects(repo, a="../cluster.yaml", b="../cluster.yaml")
    repo.write({"cluster.yaml": ONE_NODE, "b/app.yaml": [o.template(), o.pod("other")]})
    result = repo.run("plan", "a", "b", "--format=json")
    assert (result.code, [workload["placed"] for workload in result.json["workloads"]]) == (1, [1, 0])
