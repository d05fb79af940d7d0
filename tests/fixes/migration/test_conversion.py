"""What `dralint migrate` makes of a workload: its claims, their names and their file."""

import json
import os

import pytest

from tests.fixes.legacy import GPU, gpu_container, has_limit, legacy, toleration
from tests.support import objects as o


@pytest.mark.parametrize(
    ("resource", "device_class", "selector"),
    [
        ("nvidia.com/gpu", "gpu.nvidia.com", None),
        ("nvidia.com/mig-1g.10gb", "mig.nvidia.com", "device.attributes['gpu.nvidia.com'].profile == '1g.10gb'"),
        ("amd.com/gpu", "gpu.amd.com", None),
        ("gpu.intel.com/i915", "gpu.intel.com", None),
    ],
)
@pytest.mark.parametrize("flow", [False, True])
def test_a_limit_becomes_a_template_and_both_entries(repo, resource, device_class, selector, flow):
    repo.write({"app.yaml": o.dump(legacy(resource, "2"), flow=flow)})
    repo.write({"kustomization.yaml": "resources:\n- ./app.yaml  # ours\n"})
    assert repo.run("migrate", "--write").code == 0
    assert o.load(repo.read("app.yaml")) == [
        o.workload(
            namespace="ml",
            template="app-gpu",
            containers=[o.container(limits={"memory": "4Gi"})],
            tolerations=[toleration(resource)],
        )
    ]
    assert o.load(repo.read("app-gpu-template.yaml")) == [
        o.template("app-gpu", "ml", [o.request("gpu", device_class, selector, count=2)])
    ]
    assert repo.read("kustomization.yaml") == "resources:\n- ./app.yaml  # ours\n- ./app-gpu-template.yaml\n"
    assert repo.findings(notes=True) == []
    assert repo.run("migrate").err == "No legacy limits found\n"


def test_by_default_it_only_shows_a_diff(repo):
    result = repo.write({"app.yaml": legacy()}).commit().run("migrate", "--share")
    assert sorted(os.listdir()) == [".git", "app.yaml"]
    assert repo.write({"m.patch": result.out}).git("apply", "m.patch").returncode == 0
    assert o.load(repo.read("app-gpu-claim.yaml")) == [o.claim("app-gpu", "ml", [o.request(count=1)])]
    assert repo.findings(notes=True) == []


def test_names_and_files_that_exist_are_not_taken(repo):
    repo.write({"ml/app.yaml": legacy(), "t.yaml": o.template("app-gpu", "ml"), "ml/app-gpu-2-template.txt": "mine"})
    repo.run("migrate", "--write")
    assert repo.findings() == []
    assert not os.path.exists("ml/app-gpu-2-template.yaml")
    assert "name: app-gpu-2\n" in repo.read("ml/app-gpu-2-template-2.yaml")


def test_an_app_template_release(repo):
    values = {"controllers": {"main": {"containers": {"app": {"resources": {"limits": {"gpu.intel.com/i915": 1}}}}}}}
    repo.write({"r.yaml": o.helm_release(values, name="plex")}).run("migrate", "--write")
    (release,) = o.load(repo.read("r.yaml"))
    assert release["spec"]["values"]["controllers"]["main"] == {
        "containers": {"app": {"resources": {"claims": [{"name": "gpu"}]}}},
        "pod": {
            "resourceClaims": [{"name": "gpu", "resourceClaimTemplateName": "plex-gpu"}],
            "tolerations": [toleration("gpu.intel.com/i915")],
        },
    }


def migrated(repo, workload, *options):
    """The workload after `migrate`, and the objects in the one file that it adds."""
    assert repo.write({"app.yaml": workload}).run("migrate", "--write", *options).code == 0
    (new_file,) = set(os.listdir()) - {"app.yaml"}
    (workload,) = o.load(repo.read("app.yaml"))
    return workload, o.load(repo.read(new_file))


def claims_by_container(pod):
    containers = pod["spec"].get("initContainers", []) + pod["spec"]["containers"]
    return {container["name"]: container.get("resources", {}).get("claims") for container in containers}


def names(objects):
    return [data["metadata"]["name"] for data in objects]


def test_containers_that_run_together_get_a_claim_each_and_an_init_container_shares_one(repo):
    containers = [gpu_container("one"), gpu_container("two", amount=2), o.container("no-gpu", uses=())]
    init_containers = [gpu_container("init", amount=2), gpu_container("sidecar", restartPolicy="Always")]
    pod, templates = migrated(repo, o.pod(template=None, containers=containers, initContainers=init_containers))
    claims = claims_by_container(pod)
    assert claims["no-gpu"] is None
    assert claims["init"] == claims["two"]
    assert len({json.dumps(claims[name]) for name in ("one", "two", "sidecar")}) == 3
    assert names(templates) == ["app-gpu", "app-gpu-2", "app-gpu-3"]
    assert not has_limit(repo.read("app.yaml"))
    assert os.path.exists("app-gpu-template.yaml")


def test_an_init_container_with_a_device_of_another_kind_gets_its_own_claim(repo):
    init = o.container("init", uses=(), limits={"amd.com/gpu": 1})
    pod, _ = migrated(repo, o.pod(template=None, containers=[gpu_container()], initContainers=[init]))
    assert claims_by_container(pod) == {"app": [{"name": "gpu"}], "init": [{"name": "gpu-2"}]}


def test_a_claim_that_the_pod_has_already_keeps_its_name(repo):
    repo.write({"nic.yaml": o.template("nic", requests=[o.request(device_class="nic.example.com")])})
    repo.write({"app.yaml": o.pod(template="nic", containers=[o.container(limits={GPU: 1})])})
    repo.run("migrate", "--write")
    (pod,) = o.load(repo.read("app.yaml"))
    assert claims_by_container(pod) == {"app": [{"name": "gpu"}, {"name": "gpu-2"}]}


@pytest.mark.parametrize(
    ("namespace", "other_namespace", "name"),
    [("ml", "other", "app-gpu"), ("ml", None, "app-gpu-2"), (None, "other", "app-gpu-2")],
)
def test_a_name_is_taken_unless_the_namespaces_are_known_to_differ(repo, namespace, other_namespace, name):
    repo.write({"app.yaml": legacy(namespace=namespace), "t.yaml": o.template("app-gpu", other_namespace)})
    repo.run("migrate", "--write")
    assert names(o.load(repo.read(f"{name}-template.yaml"))) == [name]


def test_the_names_of_every_namespace_that_may_be_the_same_are_taken(repo):
    repo.write({"app.yaml": legacy(), "t.yaml": [o.template("app-gpu", "ml"), o.template("app-gpu-2")]})
    repo.run("migrate", "--write")
    assert os.path.exists("app-gpu-3-template.yaml")


def test_workloads_of_the_same_name_get_names_and_files_of_their_own(repo):
    workloads = [legacy(), legacy(kind="Job"), legacy(namespace="other")]
    repo.write({"app.yaml": workloads, "elsewhere/app-gpu-template.yaml": "mine: 1\n"}).run("migrate", "--write")
    assert names(o.load(repo.read("app-gpu-template.yaml"))) == ["app-gpu"]
    assert names(o.load(repo.read("app-gpu-2-template.yaml"))) == ["app-gpu-2"]
    assert names(o.load(repo.read("app-gpu-template-2.yaml"))) == ["app-gpu"]


def test_a_generated_name_gives_its_prefix(repo):
    pod = o.pod(template=None, containers=[gpu_container()])
    _, templates = migrated(repo, {**pod, "metadata": {"generateName": "my.job-"}})
    assert names(templates) == ["my.job-gpu"]
    assert os.path.exists("my.job-gpu-template.yaml")


def test_each_controller_of_a_release_is_named_and_goes_to_the_target_namespace(repo):
    controller = {"containers": {"app": {"resources": {"limits": {GPU: 1}}}}}
    values = {"controllers": {"_Video_Worker": controller, "web": {"containers": {"app": {}}}}}
    _, (template,) = migrated(repo, o.helm_release(values, name="plex", targetNamespace="media"))
    assert template["metadata"] == {"name": "plex-video-worker-gpu", "namespace": "media"}


WAVE = {"argocd.argoproj.io/sync-wave": "-1"}
HOOK = {"helm.sh/hook": "pre-install"}


@pytest.mark.parametrize(
    ("of_workload", "of_template"),
    [({**WAVE, "team": "a"}, WAVE), (HOOK, {**HOOK, "helm.sh/hook-weight": "-1000"})],
)
def test_the_template_is_applied_no_later_than_its_workload(repo, of_workload, of_template):
    _, (template,) = migrated(repo, legacy(annotations=of_workload))
    assert template["metadata"]["annotations"] == of_template


def test_the_template_is_written_for_the_release(repo):
    _, (template,) = migrated(repo, legacy(amount=2.0), "--kubernetes-version=1.32")
    assert template["apiVersion"] == "resource.k8s.io/v1beta1"
    assert template["spec"]["spec"]["devices"]["requests"] == [{"name": "gpu", "deviceClassName": o.NVIDIA, "count": 2}]


def test_the_new_file_is_plain_yaml_with_the_line_breaks_of_the_old(repo):
    repo.write({"app.json": json.dumps(legacy(), indent=2).replace("\n", "\r\n")}).run("migrate", "--write")
    template = o.template("app-gpu", "ml", [o.request(count=1)])
    assert repo.read("app-gpu-template.yaml") == o.dump(template).replace("\n", "\r\n")


def test_the_new_file_is_listed_beside_the_workload_in_the_innermost_kustomization(repo):
    repo.write({"base/apps/app.yaml": legacy(), "base/config.yaml": o.thing("v1", "ConfigMap", "config")})
    repo.write({"base/kustomization.yaml": "resources: [config.yaml, apps/app.yaml]\n"})
    repo.write({"prod/kustomization.yaml": o.kustomization("../base")}).run("migrate", "--write")
    listed = "resources: [config.yaml, apps/app.yaml, apps/app-gpu-template.yaml]\n"
    assert repo.read("base/kustomization.yaml") == listed


def test_a_folder_that_flux_applies_needs_no_list(repo):
    repo.write({"apps/app.yaml": legacy(), "flux.yaml": o.flux_kustomization("apps", "./apps")})
    assert repo.run("migrate", "--write").code == 0
    assert os.path.exists("apps/app-gpu-template.yaml")


def test_a_name_cannot_lead_the_new_file_out_of_its_folder(repo):
    repo.write({"ml/app.yaml": legacy(name="${TEAM}/../app")}).run("migrate", "--write")
    assert sorted(os.listdir("ml")) == ["app.yaml", "team-..-app-gpu-template.yaml"]
