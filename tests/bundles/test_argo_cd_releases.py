"""The Helm releases of Argo CD Applications."""

import pytest

from tests.support import objects as o
from tests.support.helm import needs_helm
from tests.support.releases import (
    CHART,
    app_template,
    application,
    application_with_files,
    only_release,
    releases_in,
    values_of,
)


def local_release(repo, files=None, **helm):
    source = {"path": "charts/model", "helm": helm}
    return only_release(repo.write({**CHART, **(files or {}), "apps/app.yaml": application(source)}))


@pytest.mark.parametrize(
    ("fields", "has_kustomization", "is_release"),
    [
        ({}, False, True),
        ({}, True, False),
        ({"helm": {"releaseName": "a"}}, True, True),
        ({"directory": {"recurse": True}}, False, False),
        ({"directory": {"recurse": False}}, False, True),
        ({"kustomize": {"namePrefix": "a-"}}, True, False),
        ({"plugin": {}}, False, False),
    ],
)
def test_a_block_decides_the_type_and_else_the_files_do(repo, fields, has_kustomization, is_release):
    repo.write({**CHART, "app.yaml": application({"path": "charts/model", **fields})})
    if has_kustomization:
        repo.write({"charts/model/kustomization.yaml": o.kustomization()})
    assert bool(releases_in(repo)) == is_release


@pytest.mark.parametrize(("url", "is_here"), [("https://git.example/model", True), ("oci://example/model", False)])
def test_a_chart_may_be_at_the_top(repo, url, is_here):
    source = {"repoURL": url, "path": ".", "helm": {"releaseName": "a"}}
    repo.write({"Chart.yaml": CHART["charts/model/Chart.yaml"], "deploy/app.yaml": application(source)})
    assert only_release(repo).chart_folder == (str(repo.path) if is_here else None)


@pytest.mark.parametrize(
    ("helm", "name", "namespace"), [({}, "app", "ml"), ({"releaseName": "a", "namespace": "b"}, "a", "b")]
)
def test_the_name_and_the_namespace(repo, helm, name, namespace):
    release = local_release(repo, **helm)
    assert (release.name, release.namespace.text) == (name, namespace)


def test_the_order_of_the_layers(repo):
    files = {
        "charts/model/one.yaml": dict.fromkeys("abcde", "near"),
        "envs/two.yaml": dict.fromkeys("bcde", "top"),
        "charts/model/note.txt": "file",
    }
    release = local_release(
        repo,
        files,
        fileParameters=[{"name": "e", "path": "note.txt"}],
        parameters=[{"name": "d", "value": "1", "forceString": True}, {"name": "d", "value": "2"}],
        valuesObject=dict.fromkeys("cde", "inline"),
        values="a: ignored",
        valueFiles=["one.yaml", "/envs/two.yaml"],
    )
    assert values_of(release) == {"a": "near", "b": "top", "c": "inline", "d": "1", "e": "file"}


def test_a_glob_leaves_a_file_that_is_listed_to_its_own_entry(repo):
    files = {f"envs/{name}.yaml": {"name": name} for name in ("a", "b", "0/deep", "z")}
    release = local_release(repo, files, valueFiles=["../../envs/**/*.yaml", "/envs/a.yaml", "/envs/*.yaml"])
    assert release.values.names == ("envs/b.yaml", "envs/z.yaml", "envs/0/deep.yaml", "envs/a.yaml")


def test_the_name_of_the_application_is_filled_in(repo):
    release = local_release(repo, {"envs/app.yaml": {"a": 1}}, valueFiles=["/envs/${ARGOCD_APP_NAME}.yaml"])
    assert values_of(release) == {"a": 1}


@pytest.mark.parametrize(
    ("name", "ignores_missing", "is_complete"),
    [
        ("missing.yaml", False, False),
        ("missing.yaml", True, True),
        ("missing-*.yaml", True, True),
        ("https://example.com/values.yaml", True, False),
        ("secrets://secret.yaml", True, False),
        ("$other/values.yaml", True, False),
        ("${ENV}.yaml", True, False),
        ("../../../outside.yaml", True, False),
        ("encrypted.yaml", False, False),
    ],
)
def test_a_file_that_cannot_be_read_is_an_unknown_layer(repo, name, ignores_missing, is_complete):
    files = {"charts/model/encrypted.yaml": {"a": "ENC[a]", "sops": {"mac": "ENC[b]"}}}
    release = local_release(repo, files, valueFiles=[name], ignoreMissingValueFiles=ignores_missing)
    assert (release.values.is_complete, values_of(release)) == (is_complete, {})


@pytest.mark.parametrize(("name", "is_complete"), [("values.yaml", True), ("values-ha.yaml", False)])
def test_the_files_inside_a_chart_from_a_registry_are_unknown(repo, name, is_complete):
    repo.write({name: {"a": 1}, "app.yaml": application({"chart": "model", "helm": {"valueFiles": [name]}})})
    assert (only_release(repo).values.is_complete, values_of(only_release(repo))) == (is_complete, {})


def test_a_missing_file_is_ignored_only_if_the_reference_means_this_project(repo):
    declared = application_with_files("a.yaml", "b.yaml")
    declared["spec"]["sources"][0]["helm"]["ignoreMissingValueFiles"] = True
    assert not only_release(repo.write({"app.yaml": declared})).values.is_complete
    assert only_release(repo.write({"a.yaml": {"a": 1}})).values.is_complete


def test_a_file_in_the_folder_overrides_the_source(repo):
    files = {
        "charts/model/.argocd-source.yaml": {"helm": {"releaseName": "all", "values": "a: 1"}},
        "charts/model/.argocd-source-app.yaml": {"path": "other", "helm": {"releaseName": "own"}},
    }
    release = local_release(repo, files, releaseName="written")
    assert (release.name, values_of(release), release.declared_at.text) == ("own", {"a": 1}, "charts/model")


def test_a_finding_is_at_the_value_of_a_parameter(repo):
    parameter = {"name": "controllers.app.containers.app.resources.claims[0].name", "value": "gpus"}
    helm = {"valuesObject": app_template(), "parameters": [parameter]}
    repo.write({"app.yaml": application({"chart": "app-template", "helm": helm}), "gpu.yaml": o.template()})
    assert repo.text_at(repo.one()) == "gpus"
    repo.run("check", "--fix")
    assert "value: gpu\n" in repo.read("app.yaml")


def test_a_release_finds_the_claims_of_its_own_cluster(repo):
    remote = "https://train.example"
    repo.write({"root.yaml": o.argo_application("root", "apps", "argocd"), "gpu/template.yaml": o.template()})
    repo.write({"apps/app.yaml": application_with_files("envs/values.yaml", server=remote)})
    repo.write({"envs/values.yaml": app_template(), "apps/gpu.yaml": o.argo_application("gpu", "gpu", "ml", remote)})
    assert repo.rules(notes=True) == []
    repo.write({"apps/gpu.yaml": o.argo_application("gpu", "gpu", "ml", "https://other.example")})
    assert repo.rules() == ["claim-not-found"]


@needs_helm
def test_a_chart_in_the_project_is_rendered_and_not_also_judged_by_its_values(repo):
    repo.write({**CHART, "charts/model/templates/pod.yaml": o.dump(o.pod(template="{{ .Values.template }}"))})
    values = {"template": "one-gpus", "ignored": app_template(use="wrong")}
    repo.write({"app.yaml": application({"path": "charts/model", "helm": {"valuesObject": values}})})
    finding = repo.write({"gpu.yaml": o.template()}).one()
    assert (finding["rule"], finding["object"]["kind"]) == ("claim-not-found", "Pod")


@pytest.mark.parametrize(
    ("name", "reason"),
    [
        ("values-prd.yaml", 'does not exist, so the release is not fully checked; did you mean "values-prod.yaml"?'),
        ("secrets.yaml", "cannot be read"),
    ],
)
def test_a_missing_values_file_gets_the_name_that_is_close(repo, name, reason):
    release = local_release(repo, {"charts/model/values-prod.yaml": {"a": 1}}, valueFiles=[name])
    (skip,) = release.values.reports
    assert reason in skip.reason
    assert not release.values.is_complete


def test_an_application_is_built_once_where_argo_cd_manages_itself(repo):
    files = {
        "argo/root.yaml": application({"path": "argo/apps"}, name="root"),
        "argo/kustomization.yaml": "resources: []\n",
        "argo/apps/kustomization.yaml": o.kustomization("model.yaml", "self.yaml"),
        "argo/apps/self.yaml": application({"path": "argo"}, name="argocd"),
        "argo/apps/model.yaml": application({"path": "model"}, name="model"),
        "model/a.yaml": [o.template(), o.workload()],
    }
    assert repo.write(files).run("usage", "--format=json").json["notices"] == []
    assert "2 objects" in repo.run().err + repo.run().out
