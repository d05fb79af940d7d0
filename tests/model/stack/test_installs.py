"""The driver's settings are found whichever tool installs it, and hold only for its own cluster."""

import pytest

from tests.support import objects as o
from tests.support.stack import DRIVER_CHART, OVERRIDE, daemon_set, driver, plugin_pod_spec, release, running_pod

APP = [o.template(config=o.TIME_SLICING), o.pod()]
OCI_URL = f"oci://registry.example.com/charts/{DRIVER_CHART}"


def application(**spec):
    destination = {"server": "https://kubernetes.default.svc", "namespace": "nvidia"}
    return o.thing("argoproj.io/v1alpha1", "Application", "gpus", spec={"destination": destination, **spec})


def flux(values):
    return {"driver.yaml": release(DRIVER_CHART, "0.4.1", values)}


def flux_with_oci_source(values):
    source = o.thing("source.toolkit.fluxcd.io/v1", "OCIRepository", "nvidia", spec={"url": OCI_URL})
    reference = {"kind": "OCIRepository", "name": "nvidia"}
    return {"source.yaml": source, "driver.yaml": o.helm_release(values, chartRef=reference)}


def flux_with_config_map(values):
    references = [{"kind": "ConfigMap", "name": "settings"}]
    return {
        "settings.yaml": o.thing("v1", "ConfigMap", "settings", "nvidia", data={"values.yaml": o.dump(values)}),
        "driver.yaml": release(DRIVER_CHART, "0.4.1", {}, valuesFrom=references),
    }


def argo_cd(values):
    source = {"repoURL": "https://charts.example.com", "chart": DRIVER_CHART, "helm": {"values": o.dump(values)}}
    return {"driver.yaml": application(source=source)}


def argo_cd_with_oci_source(values):
    return {"driver.yaml": application(source={"repoURL": OCI_URL, "path": ".", "helm": {"valuesObject": values}})}


def umbrella_chart(values):
    dependency = {"name": DRIVER_CHART, "alias": "dra", "version": "0.4.1", "repository": "https://charts.example.com"}
    return {
        "driver.yaml": application(source={"path": "gpus"}),
        "gpus/Chart.yaml": {"apiVersion": "v2", "name": "gpus", "version": "1.0.0", "dependencies": [dependency]},
        "gpus/values.yaml": {"dra": values},
    }


def helmfile(values):
    entry = {"name": "gpus", "chart": f"nvidia/{DRIVER_CHART}", "version": "0.4.1", "values": ["gpus.yaml"]}
    return {"helmfile.yaml": {"releases": [entry]}, "gpus.yaml": values}


def kustomize(values):
    entry = {"name": DRIVER_CHART, "repo": "https://charts.example.com", "version": "0.4.1", "valuesInline": values}
    return {"gpus/kustomization.yaml": o.kustomization(helmCharts=[entry])}


def k3s(values):
    spec = {"chart": OCI_URL, "valuesContent": o.dump(values)}
    return {"driver.yaml": o.thing("helm.cattle.io/v1", "HelmChart", "gpus", "kube-system", spec=spec)}


def plain_manifest(values):
    gates = ",".join(f"{name}={str(is_on).lower()}" for name, is_on in values.get("featureGates", {}).items())
    return {"driver.yaml": daemon_set(plugin_pod_spec(gates))}


def gpu_cluster(values):
    spec = {"draDriver": {"featureGates": values.get("featureGates", {})}}
    return {"driver.yaml": o.thing("nvidia.com/v1alpha1", "GPUCluster", "gpus", spec=spec)}


def gpu_operator_with_gpu_cluster(values):
    switches = {"clusterPolicy": {"deployCR": False}, "gpuCluster": {"deployCR": True}}
    return {"driver.yaml": release("gpu-operator", "v26.7.0", switches | {"draDriver": values})}


CHART_TOOLS = [
    flux,
    flux_with_oci_source,
    flux_with_config_map,
    argo_cd,
    argo_cd_with_oci_source,
    umbrella_chart,
    helmfile,
    kustomize,
    k3s,
]


def severities(repo, *args):
    return [(finding["rule"], finding["severity"]) for finding in repo.findings(*args, notes=True)]


@pytest.mark.parametrize("install", [*CHART_TOOLS, plain_manifest, gpu_cluster, gpu_operator_with_gpu_cluster])
def test_the_gates_are_read(repo, install):
    repo.write({"app.yaml": APP}).write(install(OVERRIDE))
    assert severities(repo) == [("driver-config", "error")]
    repo.write(install(OVERRIDE | {"featureGates": {"TimeSlicingSettings": True}}))
    assert severities(repo) == []


@pytest.mark.parametrize("install", CHART_TOOLS)
def test_a_mistake_in_the_values_is_found_at_its_line_with_no_claim_in_the_project(repo, install):
    finding = repo.write(install(OVERRIDE | {"nvidiaCtkPath": "/ctk"})).write({".dralint.yaml": ""}).one()
    assert finding["rule"] == "driver-settings"
    assert "nvidiaCtkPath" in repo.text_at(finding)
    assert repo.rules(finding["path"]) == ["driver-settings"]


def test_a_release_without_values(repo):
    repo.write({"helmfile.yaml": {"releases": [{"name": "gpus", "chart": f"nvidia/{DRIVER_CHART}"}]}})
    assert repo.rules() == ["driver-settings"]


@pytest.mark.parametrize(("gates", "expected"), [("", [("driver-config", "error")]), ("TimeSlicingSettings=true,", [])])
def test_the_gates_of_a_pod_in_the_inventory(repo, gates, expected):
    inventory = [o.device_class(), o.resource_slice("a", 1), running_pod(plugin_pod_spec(gates))]
    repo.write({"app.yaml": APP, "cluster.yaml": inventory})
    assert severities(repo, "app.yaml", "--inventory=cluster.yaml") == expected


def test_the_projects_release_wins_over_the_inventory(repo):
    inventory = [o.device_class(), o.resource_slice("a", 1), running_pod(plugin_pod_spec())]
    repo.write({"app.yaml": [*APP, driver(gates={"TimeSlicingSettings": True})], "cluster.yaml": inventory})
    assert severities(repo, "app.yaml", "--inventory=cluster.yaml") == []


def test_values_that_cannot_be_read_may_set_the_gate(repo):
    unseen = release(DRIVER_CHART, "0.4.1", {}, valuesFrom=[{"kind": "Secret", "name": "settings"}])
    assert severities(repo.write({"app.yaml": [*APP, unseen]})) == []


def test_only_a_value_above_all_unread_ones_is_certain(repo):
    def write(*layers):
        entry = {"name": "gpus", "chart": f"nvidia/{DRIVER_CHART}", "values": list(layers)}
        return repo.write({"app.yaml": APP, "helmfile.yaml": {"releases": [entry]}})

    off = {"featureGates": {"TimeSlicingSettings": False}}
    assert write(off, "site.yaml.gotmpl").rules() == []
    assert write("site.yaml.gotmpl", off).rules() == ["driver-config"]


def test_a_patch_of_the_gates_makes_them_unknown(repo):
    patch = {"patch": "- {op: add, path: /spec/template/spec/containers/0/env/-, value: {name: FEATURE_GATES}}"}
    patched = release(DRIVER_CHART, "0.4.1", OVERRIDE, postRenderers=[{"kustomize": {"patches": [patch]}}])
    assert severities(repo.write({"app.yaml": [*APP, patched]})) == []


def test_a_dependency_that_is_switched_off_installs_nothing(repo):
    files = umbrella_chart({"enabled": False})
    files["gpus/Chart.yaml"]["dependencies"][0]["condition"] = "dra.enabled"
    assert repo.write(files).rules() == []


def test_releases_that_disagree_give_no_fact(repo):
    repo.write({"app.yaml": APP, "a.yaml": driver(), "b.yaml": driver(gates={"TimeSlicingSettings": True})})
    assert severities(repo) == []


def test_each_cluster_has_its_own_driver(repo):
    repo.write({"app/kustomization.yaml": o.kustomization("app.yaml"), "app/app.yaml": APP})
    for cluster, gates in {"lab": {"TimeSlicingSettings": True}, "prod": None}.items():
        kustomizations = [o.flux_kustomization("app", "./app"), o.flux_kustomization("gpus", f"./gpus/{cluster}")]
        repo.write({f"clusters/{cluster}/all.yaml": kustomizations, f"gpus/{cluster}/driver.yaml": driver(gates=gates)})
    (related,) = repo.one()["related"]
    assert related["path"] == "gpus/prod/driver.yaml"


@pytest.mark.parametrize(
    ("listed", "rules"), [(["driver.yaml", "plugin.yaml"], ["mixed-allocators"]), (["driver.yaml"], [])]
)
def test_a_release_that_its_kustomization_no_longer_lists_is_not_installed(repo, listed, rules):
    files = {
        "apps/kustomization.yaml": o.kustomization(*listed),
        "apps/driver.yaml": o.flux_kustomization("driver", "./driver"),
        "apps/plugin.yaml": o.flux_kustomization("plugin", "./plugin"),
        "driver/release.yaml": driver(),
        "plugin/release.yaml": release("nvidia-device-plugin", "0.17.0", {}),
    }
    assert repo.write(files).rules() == rules
