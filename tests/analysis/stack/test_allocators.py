import pytest

from tests.support import objects as o
from tests.support.findings import found
from tests.support.stack import daemon_set, driver, gpu_operator, plugin_pod_spec, release, running_pod

RULE = "mixed-allocators"
DEVICE_PLUGIN = {
    "containers": [
        {"name": "nvidia-device-plugin-ctr", "image": "registry.example.com/nvidia/k8s-device-plugin:v0.17"}
    ],
    "tolerations": [{"key": "nvidia.com/gpu", "operator": "Exists"}],
}


def cluster_policy(plugin):
    spec = {"driver": {"enabled": False}, "devicePlugin": {"enabled": plugin}}
    return o.thing("nvidia.com/v1", "ClusterPolicy", "gpus", spec=spec)


@pytest.mark.parametrize(
    ("plugin", "text"),
    [
        (gpu_operator(plugin=True), "enabled: true"),
        (gpu_operator(plugin=None), "chart: gpu-operator"),
        (cluster_policy(plugin=True), "enabled: true"),
        (release("nvidia-device-plugin", "0.17.0", {}), "chart: nvidia-device-plugin"),
        (daemon_set(DEVICE_PLUGIN, "device-plugin"), "name: device-plugin"),
    ],
)
def test_both_allocators(repo, plugin, text):
    repo.write({"driver.yaml": driver()})
    assert found(repo, plugin) == [(RULE, text)]


@pytest.mark.parametrize(
    "objects",
    [
        [driver(), gpu_operator(plugin=False)],
        [driver(), gpu_operator(plugin="${PLUGIN}")],
        [driver(), cluster_policy(plugin=False)],
        [driver(resources={"gpus": {"enabled": False}}), gpu_operator(plugin=True)],
        [driver(kubeletPlugin={"nodeSelector": {"pool": "dra"}}), gpu_operator(plugin=True)],
        [driver(), release("nvidia-device-plugin", "0.17.0", {"nodeSelector": {"pool": "legacy"}})],
        [gpu_operator(plugin=True)],
        [o.thing("nvidia.com/v1alpha1", "GPUCluster", "gpus", spec={}), cluster_policy(plugin=True)],
    ],
)
def test_one_allocator_for_each_node(repo, objects):
    assert found(repo, *objects, notes=True) == []


@pytest.mark.parametrize(
    ("in_project", "in_inventory", "text"),
    [
        (driver(), DEVICE_PLUGIN, "gpuResourcesEnabledOverride: true"),
        (gpu_operator(plugin=True), plugin_pod_spec(), "enabled: true"),
    ],
)
def test_the_inventory_shows_the_other_allocator(repo, in_project, in_inventory, text):
    repo.write({"app.yaml": in_project, "cluster.yaml": running_pod(in_inventory)})
    finding = repo.one("app.yaml", "--inventory=cluster.yaml")
    assert (finding["rule"], repo.text_at(finding)) == (RULE, text)


@pytest.mark.parametrize(("label", "rules"), [("nvidia.com/gpu.present", [RULE]), ("pool", []), ("${LABEL}", [])])
def test_an_affinity_for_every_gpu_node_keeps_nothing_apart(repo, label, rules):
    terms = [{"matchExpressions": [{"key": label, "operator": "Exists"}]}]
    affinity = {"nodeAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": {"nodeSelectorTerms": terms}}}
    assert repo.rules_for(driver(kubeletPlugin={"affinity": affinity}), gpu_operator(plugin=True)) == rules
