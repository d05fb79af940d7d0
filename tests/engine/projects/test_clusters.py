"""Named clusters: each workload is judged for the cluster that it goes to."""

import pytest

import dralint
from dralint.engine import run
from dralint.engine.options import Options
from tests.bundles.sets.helpers import application_set
from tests.support import objects as o
from tests.support.helm import needs_helm

LARGE = "device.capacity['gpu.nvidia.com'].memory.compareTo(quantity('40Gi')) >= 0"
TEMPLATE = o.template(requests=[o.request(selector=LARGE)])
APP = [TEMPLATE, o.workload()]
TRAIN = "https://train.example"
SERVE = "https://serve.example"


def dump(node, memory, devices=2):
    cards = [o.device(f"gpu-{number}", memory=memory) for number in range(devices)]
    return [o.device_class(), o.node(node), o.resource_slice(node, cards)]


def configure(repo, train=None, serve=None, **top):
    """The cluster `train` has large cards, and `serve` small ones."""
    clusters = [
        {"name": "train", "destinations": [TRAIN], "paths": ["sites/train/"], "inventory": "train.yaml"},
        {"name": "serve", "destinations": [SERVE], "paths": ["./sites/serve"], "inventory": "serve.yaml"},
    ]
    clusters[0] |= train or {}
    clusters[1] |= serve or {}
    inventories = {"train.yaml": dump("large", "80Gi"), "serve.yaml": dump("small", "24Gi")}
    return repo.write({".dralint.yaml": {**top, "clusters": clusters}, **inventories})


def results(repo, *args):
    return [(finding["rule"], finding["clusters"]) for finding in repo.findings(*args)]


def through_argo(server):
    return {"argo/app.yaml": o.argo_application("app", "apps/llm", "ml", server), "apps/llm/app.yaml": APP}


def through_argo_by_name(name):
    application = o.argo_application("app", "apps/llm", "ml")
    application["spec"]["destination"] = {"name": name, "namespace": "ml"}
    return {"argo/app.yaml": application, "apps/llm/app.yaml": APP}


def through_flux(site):
    return {
        f"sites/{site}/root.yaml": o.flux_kustomization("root", "./shared"),
        "shared/apps.yaml": o.flux_kustomization("apps", "./apps/llm"),
        "apps/llm/app.yaml": APP,
    }


def through_overlay(site):
    return {
        f"sites/{site}/kustomization.yaml": o.kustomization("../../base"),
        "base/kustomization.yaml": o.kustomization("app.yaml"),
        "base/app.yaml": APP,
    }


def through_remote_chart(server):
    application = o.argo_application("app", "", "ml", server)
    source = {"repoURL": "https://charts.example", "chart": "app", "helm": {"valuesObject": {"extraObjects": APP}}}
    application["spec"]["source"] = source
    return {"sites/train/app.yaml": application}


LAYOUTS = {
    "server": lambda site: through_argo(f"https://{site}.example/"),
    "name": through_argo_by_name,
    "flux": through_flux,
    "overlay": through_overlay,
    "loose file": lambda site: {f"sites/{site}/app.yaml": APP},
    "remote chart": lambda site: through_remote_chart(f"https://{site}.example"),
}


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize(("site", "expected"), [("train", []), ("serve", [("no-matching-device", ["serve"])])])
def test_a_workload_is_judged_by_the_devices_of_its_own_cluster(repo, layout, site, expected):
    assert results(configure(repo).write(LAYOUTS[layout](site))) == expected


@pytest.mark.parametrize("layout", [through_flux, through_overlay])
def test_a_mistake_in_several_clusters_is_one_finding_that_names_them(repo, layout):
    configure(repo, train={"inventory": "serve.yaml"}).write(layout("train") | layout("serve"))
    finding = repo.one()
    assert finding["clusters"] == ["serve", "train"]
    assert finding["message"].endswith('on clusters "serve" and "train")')


def test_a_file_of_two_clusters_is_judged_for_each(repo):
    configure(repo, train={"paths": ["common/"]}, serve={"paths": ["common/"]}).write({"common/app.yaml": APP})
    assert results(repo) == [("no-matching-device", ["serve"])]


def test_paths_choose_among_clusters_that_each_run_their_own_argo_cd(repo):
    configure(repo, train={"destinations": ["in-cluster"]}, serve={"destinations": ["in-cluster"]})
    repo.write({"sites/train/app.yaml": o.argo_application("app", "apps/llm", "ml"), "apps/llm/app.yaml": APP})
    assert results(repo) == []


def test_an_application_for_a_cluster_that_is_not_named_goes_by_the_top(repo):
    application = o.argo_application("app", "apps/llm", "ml", "https://other.example")
    assert results(configure(repo).write({"sites/serve/app.yaml": application, "apps/llm/app.yaml": APP})) == []
    assert results(configure(repo, inventory="serve.yaml")) == [("no-matching-device", [])]


def test_a_template_of_another_cluster_is_not_seen_but_one_of_no_cluster_is(repo):
    configure(repo).write({"sites/train/app.yaml": o.workload(), "sites/serve/template.yaml": o.template()})
    assert results(repo) == [("claim-not-found", ["train"])]
    assert results(repo.write({"template.yaml": o.template()})) == []


def test_two_addresses_of_one_cluster_share_their_objects(repo):
    configure(repo, train={"destinations": [TRAIN, "https://10.0.0.1"]})
    repo.write(
        {
            "argo/a.yaml": o.argo_application("a", "apps/a", "ml", TRAIN),
            "argo/b.yaml": o.argo_application("b", "apps/b", "ml", "https://10.0.0.1"),
            "apps/a/template.yaml": TEMPLATE,
            "apps/b/app.yaml": o.workload(),
        }
    )
    assert results(repo) == []


def test_a_cluster_inherits_what_it_does_not_set(repo):
    claim = o.template(requests=[o.request(tolerations=[{"operator": "Exists"}])])
    top = {"kubernetes-version": "1.34", "feature-gates": {"DRADeviceTaints": True}}
    own = {"kubernetes-version": "1.35", "feature-gates": {"DRADeviceTaints": False}}
    configure(repo, train={"feature-gates": {"DRAConsumableCapacity": True}}, serve=own, **top)
    repo.write({f"sites/{site}/app.yaml": [claim, o.workload()] for site in ("train", "serve")})
    assert results(repo) == [("feature-gate", ["serve"])]
    assert repo.report()["summary"]["kubernetes_version"] == "1.34, 1.35"
    assert results(repo, "--feature-gates", "DRADeviceTaints=true") == []


def test_one_cluster_can_be_chosen(repo):
    configure(repo).write(through_overlay("train") | through_overlay("serve") | {"other.yaml": o.broken_pod()})
    assert repo.report("--cluster", "train")["findings"] == []
    assert repo.report("--cluster", "train")["skipped"] == []
    assert results(repo, "--cluster", "serve") == [("no-matching-device", ["serve"])]
    assert [finding.clusters for finding in dralint.check(cluster="serve").findings] == [("serve",)]
    assert results(repo, "--cluster", "serve", "--inventory", "train.yaml") == []


def test_a_named_file_of_no_cluster_goes_to_the_chosen_one(repo):
    configure(repo).write({"app.yaml": APP})
    assert results(repo, "app.yaml") == []
    assert results(repo, "app.yaml", "--cluster", "serve") == [("no-matching-device", ["serve"])]


def test_a_suppression_and_a_baseline_for_another_cluster_stay_in_use(repo):
    configure(repo).write(through_overlay("train") | through_overlay("serve"))
    repo.run("check", "--write-baseline", "known.json")
    assert repo.report("--cluster", "train", "--baseline", "known.json")["summary"]["baseline_gone"] == []
    template = {**TEMPLATE, "metadata": {"name": "one-gpu", "annotations": {"dralint/ignore": "no-matching-device"}}}
    assert repo.write({"base/app.yaml": [template, o.workload()]}).findings("--cluster", "train", notes=True) == []


@pytest.mark.parametrize("command", ["check", "plan", "why"])
def test_a_misspelt_cluster_is_an_error(repo, command):
    result = configure(repo).run(command, "--cluster", "trian")
    assert (result.code, result.err) == (2, 'dralint: there is no cluster "trian"; did you mean "train"?\n')


def test_two_clusters_cannot_have_one_name(repo):
    result = configure(repo, serve={"name": "train"}).run("check")
    assert result.code == 2
    assert ".dralint.yaml:8:11" in result.err
    assert 'a cluster named "train" already exists' in result.err


def test_a_cluster_that_gets_nothing_is_mentioned(repo):
    configure(repo).write(through_argo(TRAIN))
    (notice,) = [notice for notice in repo.report()["notices"] if "nothing about devices" in notice]
    assert 'cluster "serve"' in notice
    assert not any("nothing about devices" in notice for notice in repo.report("apps/llm/app.yaml")["notices"])


@pytest.mark.parametrize("destinations", [[SERVE], []])
@pytest.mark.parametrize(("size", "expected"), [("large", []), ("small", [("no-matching-device", ["serve"])])])
def test_clusters_feed_the_generator_of_an_application_set(repo, destinations, size, expected):
    configure(
        repo, train={"labels": {"gpu": "large"}}, serve={"labels": {"gpu": "small"}, "destinations": destinations}
    )
    generator = {"clusters": {"selector": {"matchLabels": {"gpu": size}}}}
    the_set = application_set(generator, name="llm-{{ .name }}", server="{{ .server }}", source={"path": "apps/llm"})
    repo.write({"set.yaml": the_set, "apps/llm/app.yaml": APP})
    assert results(repo) == expected
    assert repo.report()["skipped"] == []


def test_a_cluster_with_a_secret_is_generated_once_with_the_labels_of_both(repo):
    labels = {"argocd.argoproj.io/secret-type": "cluster", "tier": "prod"}
    secret = o.thing("v1", "Secret", "serve", labels=labels, stringData={"name": "eu-1", "server": SERVE})
    generator = {"clusters": {"selector": {"matchLabels": {"gpu": "small", "tier": "prod"}}}}
    the_set = application_set(generator, name="llm-{{ .name }}", server="{{ .server }}", source={"path": "apps/llm"})
    configure(repo, serve={"labels": {"gpu": "small"}})
    finding = repo.write({"secret.yaml": secret, "set.yaml": the_set, "apps/llm/app.yaml": APP}).one()
    assert finding["overlays"] == ['Argo CD Application "llm-eu-1"']


@needs_helm
def test_a_chart_is_rendered_for_the_release_of_its_cluster(repo):
    pod = o.dump(o.pod()).replace("one-gpu", "gpu-{{ .Capabilities.KubeVersion.Minor }}")
    configure(repo, serve={"kubernetes-version": "1.34"}).write(
        {
            "chart/Chart.yaml": {"apiVersion": "v2", "name": "app", "version": "1.0.0"},
            "chart/templates/pod.yaml": pod,
            "chart/templates/template.yaml": o.template("gpu-37"),
            "argo/train.yaml": o.argo_application("train", "chart", "ml", TRAIN),
            "argo/serve.yaml": o.argo_application("serve", "chart", "ml", SERVE),
        }
    )
    assert results(repo) == [("claim-not-found", ["serve"])]


def test_plan_places_each_cluster_on_its_own(repo):
    app = [o.template(), o.workload(replicas=2)]
    configure(repo).write({"sites/train/app.yaml": app, "sites/serve/app.yaml": app, "other/app.yaml": app})
    plan = repo.run("plan", "--format", "json").json
    assert [(item["cluster"], item["nodes"]) for item in plan["workloads"]] == [
        ("train", {"large": 2}),
        ("serve", {"small": 2}),
    ]
    assert [skip["path"] for skip in plan["skipped"]] == ["other/app.yaml"]
    text = repo.run("plan", "--cluster", "serve").out
    assert text.startswith("Cluster serve\n")
    assert "large" not in text


def test_why_reads_the_inventory_of_the_chosen_cluster(repo):
    pending = {**o.pod("stuck", "ml"), "status": {"phase": "Pending"}}
    configure(repo).write({"serve.yaml": [*dump("small", "24Gi"), pending]})
    assert "ml/stuck" in repo.run("why", "--cluster", "serve").out
    assert "--cluster with one that has an inventory: train, serve" in repo.run("why").err


def test_an_edit_reads_again_only_the_bundles_that_it_touches(repo):
    configure(repo).write({"sites/train/app.yaml": APP, "sites/serve/app.yaml": APP})
    ((linter, _),) = run.prepare(["."], Options())
    before = {view.cluster.name: view.contents for view in linter.project.model().views}
    linter.project.files.replace(str(repo.path / "sites/serve/app.yaml"), o.dump(TEMPLATE).encode())
    after = {view.cluster.name: view.contents for view in linter.project.model().views}
    assert after["train"] is before["train"]
    assert after["serve"] is not before["serve"]
