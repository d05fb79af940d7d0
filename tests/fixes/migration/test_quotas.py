"""A quota on a legacy name gets a key for the class."""

import pytest

from tests.fixes.legacy import GPU, legacy, listed, to_decide, views
from tests.support import objects as o
from tests.support.helm import needs_helm
from tests.support.overlays import overlay

OLD = f"requests.{GPU}"
NEW = "gpu.nvidia.com.deviceclass.resource.k8s.io/devices"
MIG = "mig.nvidia.com.deviceclass.resource.k8s.io/devices"


def quota(hard=None, namespace="ml", **spec):
    return o.thing("v1", "ResourceQuota", "gpus", namespace, spec={"hard": hard or {OLD: "2"}, **spec})


def run(repo, files, *args):
    result = repo.write({"app.yaml": legacy(), **files}).run("migrate", "--write", *args)
    assert (result.code, listed(result)) == (0, [])
    return "\n".join(to_decide(result))


def hard(repo, name="quota.yaml"):
    return o.load(repo.read(name))[0]["spec"]["hard"]


def new_values():
    quotas = [quota for view in views() for quota in view.contents.others.get("ResourceQuota", ())]
    return {quota.namespace: quota.node.at("spec", "hard", NEW).value for quota in quotas}


def test_the_key_is_added_beside_the_old_one_even_if_the_workload_asks_for_more(repo):
    said = run(repo, {"app.yaml": legacy(replicas=6), "quota.yaml": quota()})
    assert hard(repo) == {OLD: "2", NEW: "2"}
    assert said.startswith(f'quota.yaml:8:5: ResourceQuota "gpus": {OLD} and {NEW} are counted apart')
    assert "the converted pods ask for 6, more than" in said
    assert repo.rules() == ["quota-exceeded"]


def test_a_quota_outside_the_named_paths_is_edited_too(repo):
    repo.write({"platform/quota.yaml": quota(), "platform/kustomization.yaml": o.kustomization("quota.yaml")}).commit()
    run(repo, {}, "app.yaml")
    assert hard(repo, "platform/quota.yaml") == {OLD: "2", NEW: "2"}


@pytest.mark.parametrize(
    "unrelated",
    [quota({f"limits.{GPU}": 2, GPU: 2}), quota({"requests.amd.com/gpu": 2})],
    ids=["keys that count nothing", "another resource"],
)
def test_a_quota_that_did_not_hold_the_pod_is_left(repo, unrelated):
    assert run(repo, {"quota.yaml": unrelated}) == ""
    assert repo.read("quota.yaml") == o.dump(unrelated)


def test_a_quota_is_left_if_no_workload_is_converted(repo):
    result = repo.write({"app.yaml": legacy(nodeName="a"), "quota.yaml": quota()}).run("migrate")
    assert (result.out, to_decide(result)) == ("", [])


@pytest.mark.parametrize(
    ("files", "advice"),
    [
        ({"quota.yaml": quota({OLD: 2, NEW: "2"})}, "are counted apart"),
        ({"quota.yaml": quota({OLD: 2, NEW: 8})}, "already, with another value"),
        ({"quota.yaml": quota(scopes=["NotTerminating"])}, "a quota with a scope never does"),
        ({"quota.yaml": quota(), ".dralint.yaml": "exclude: [quota.yaml]\n"}, "cannot edit this quota; add " + NEW),
        ({"quota.yaml": quota({"count/resourceclaims.resource.k8s.io": 1})}, "limits the number of claims"),
    ],
)
def test_a_quota_that_stays_as_it_is_is_listed(repo, files, advice):
    assert advice in run(repo, files)
    assert repo.read("quota.yaml") == o.dump(files["quota.yaml"])


def test_a_quota_that_only_the_inventory_has_is_listed(repo):
    said = run(repo, {"cluster.yaml": [quota(), o.device_class()], ".dralint.yaml": "inventory: [cluster.yaml]\n"})
    assert said.startswith("app.yaml:")
    assert f'the cluster\'s ResourceQuota "gpus" has {OLD}' in said


def test_claims_that_were_there_before_count_too(repo):
    files = {"quota.yaml": quota(), "old.yaml": [o.template(namespace="ml"), o.pod("old", "ml")]}
    assert "also counts the claims that the namespace had before" in run(repo, files)


def test_the_profiles_of_one_class_are_added_up(repo):
    profiles = {"requests.nvidia.com/mig-1g.10gb": 4, "requests.nvidia.com/mig-3g.40gb": "1"}
    said = run(repo, {"app.yaml": legacy("nvidia.com/mig-1g.10gb"), "quota.yaml": quota(profiles)})
    assert hard(repo) == {**profiles, MIG: "5"}
    assert "is the sum of" in said


def test_no_key_is_added_that_would_hold_back_a_profile_without_a_quota(repo):
    workloads = [legacy("nvidia.com/mig-1g.10gb"), legacy("nvidia.com/mig-3g.40gb", name="large")]
    said = run(repo, {"app.yaml": workloads, "quota.yaml": quota({"requests.nvidia.com/mig-1g.10gb": 4})})
    assert MIG not in hard(repo)
    assert "would count other devices too" in said


def test_a_variable_stays_a_variable(repo):
    flux = o.flux_kustomization("apps", "./apps", postBuild={"substitute": {"GPUS": "4"}})
    run(repo, {"apps/quota.yaml": quota({OLD: "${GPUS}"}), "flux.yaml": flux})
    assert hard(repo, "apps/quota.yaml") == {OLD: "${GPUS}", NEW: "${GPUS}"}


POINTER = "/spec/hard/requests.nvidia.com~1gpu"


@pytest.mark.parametrize(
    ("patch", "value"),
    [
        (quota({OLD: "8"}), "8"),
        (quota({OLD: None}), None),
        ([{"op": "replace", "path": POINTER, "value": 8}], 8),
        ([{"op": "replace", "path": "/spec/hard", "value": {OLD: 8}}], 8),
        ([{"op": "remove", "path": POINTER}], None),
    ],
)
def test_each_overlay_keeps_its_own_value(repo, patch, value):
    base = {"base/all.yaml": [legacy(), quota()], "base/kustomization.yaml": o.kustomization("all.yaml")}
    prod = overlay("prod", patches=[{"path": "quota.yaml", "target": {"kind": "ResourceQuota"}}])
    run(repo, {**base, **overlay("dev"), **prod, "prod/quota.yaml": o.dump(patch), "app.yaml": ""})
    assert new_values() == {"dev": "2", "prod": value}


def test_an_overlay_that_has_the_key_already_does_not_speak_for_the_others(repo):
    base = {"base/all.yaml": [legacy(), quota()], "base/kustomization.yaml": o.kustomization("all.yaml")}
    own = {**overlay("a", patches=[{"path": "quota.yaml"}]), "a/quota.yaml": quota({NEW: "3"})}
    run(repo, {**base, **own, **overlay("b"), "app.yaml": ""})
    assert new_values() == {"a": "3", "b": "2"}


@needs_helm
@pytest.mark.parametrize(
    ("hard_in_template", "is_edited"), [("{{- toYaml .Values.hard | nindent 4 }}", True), (f"{{{OLD}: 2}}", False)]
)
def test_a_quota_that_a_chart_prints(repo, hard_in_template, is_edited):
    files = {"c/Chart.yaml": {"apiVersion": "v2", "name": "c", "version": "1.0.0"}, "c/values.yaml": {"hard": {OLD: 2}}}
    said = run(repo, {**files, "c/templates/quota.yaml": o.dump(quota("HARD")).replace("HARD", hard_in_template)})
    assert (NEW in repo.read("c/values.yaml")) == is_edited
    assert ("cannot edit this quota" in said) != is_edited


def test_a_quota_with_no_pod_in_view_gets_the_key_if_it_is_among_the_paths(repo):
    repo.write({"app.yaml": legacy(), "quota.yaml": quota(namespace="other")}).commit().run(
        "migrate", "--write", "app.yaml"
    )
    assert hard(repo) == {OLD: "2"}
    assert "are counted apart" in run(repo, {})
    assert hard(repo) == {OLD: "2", NEW: "2"}


def test_a_quota_whose_namespace_has_only_claims_is_listed(repo):
    files = {
        "quota.yaml": quota(namespace="other"),
        "app.yaml": [o.template(), o.workload(namespace="other", replicas=6)],
    }
    assert "does not count the claims that the namespace has" in run(repo, files)
    assert hard(repo) == {OLD: "2"}


def test_a_quota_in_a_build_that_shares_a_component_with_the_workload(repo):
    files = {"common/kustomization.yaml": o.kustomization(kind="Component"), "app.yaml": ""}
    for folder, content in (("apps", legacy()), ("platform", quota())):
        files[f"{folder}/all.yaml"] = content
        files[f"{folder}/kustomization.yaml"] = o.kustomization("all.yaml", components=["../common"])
    run(repo, files)
    assert NEW in hard(repo, "platform/all.yaml")


def test_a_quota_of_another_cluster_is_left_unless_it_is_named(repo):
    clusters = {"clusters": [{"name": "a", "paths": ["app.yaml"]}, {"name": "b", "paths": ["quota.yaml"]}]}
    run(repo, {"quota.yaml": quota(), ".dralint.yaml": clusters}, "app.yaml")
    assert hard(repo) == {OLD: "2"}


@pytest.mark.parametrize("path", [".", "team"])
def test_a_quota_of_the_outer_project_is_listed(repo, path):
    repo.write({"quota.yaml": quota(), "team/.dralint.yaml": "{}\n", "team/app.yaml": legacy()}).commit()
    (line,) = to_decide(repo.run("migrate", "--write", path))
    assert line.startswith("quota.yaml:8:5: ")
    assert f"add {NEW}" in line


@pytest.mark.parametrize(
    "holder",
    [
        o.thing("kubeflow.org/v1", "Profile", "ml", spec={"resourceQuotaSpec": {"hard": {OLD: "2"}}}),
        o.thing("kyverno.io/v1", "ClusterPolicy", "quotas", spec={"generate": {"data": quota()}}),
        o.helm_release({"resourceQuota": {"hard": {OLD: "2"}}}),
    ],
)
def test_what_an_operator_or_a_chart_makes_a_quota_of_is_listed(repo, holder):
    (line,) = run(repo, {"tenant.yaml": holder}).splitlines()
    assert line.startswith("tenant.yaml:")
    assert line.endswith(f"add {NEW} with the same value")


def test_an_overlay_that_patches_only_the_old_key_is_listed(repo):
    files = {
        "base/all.yaml": [legacy(), quota({OLD: "2", NEW: "2"})],
        "base/kustomization.yaml": o.kustomization("all.yaml"),
        "prod/patch.yaml": quota({OLD: "8"}),
        "app.yaml": "",
    }
    said = run(repo, {**files, **overlay("dev"), **overlay("prod", patches=[{"path": "patch.yaml"}])})
    assert f'prod/patch.yaml:8:5: ResourceQuota "gpus": it has {NEW} already, with another value' in said


def test_a_quota_that_the_outer_project_edits_is_not_listed_for_the_nested_one(repo):
    repo.write({"team/.dralint.yaml": "{}\n", "team/app.yaml": legacy(name="other")}).commit()
    assert "cannot edit" not in run(repo, {"quota.yaml": quota()})
    assert NEW in hard(repo)
