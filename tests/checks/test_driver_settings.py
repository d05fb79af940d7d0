import pytest

from tests.checks.helpers import legacy_pod
from tests.support import objects as o
from tests.support.findings import found
from tests.support.stack import DRIVER_CHART, OVERRIDE, daemon_set, driver, gpu_operator, plugin_pod_spec, release

RULE = "driver-settings"
OPERATOR_ROOT = "/run/nvidia/driver"
GKE_ROOT = "/home/kubernetes/bin/nvidia"


@pytest.mark.parametrize(
    ("values", "text"),
    [
        ({}, f"chart: {DRIVER_CHART}"),
        ({"gpuResourcesEnabledOverride": False}, "gpuResourcesEnabledOverride: false"),
        ({"resources": {"gpus": {"enabled": True}}}, "enabled: true"),
        ({"resources": {"gpus": {"enabled": "false"}}}, "enabled: 'false'"),
        (OVERRIDE | {"namespace": "nvidia"}, "namespace: nvidia"),
        (OVERRIDE | {"nvidiaCtkPath": "/usr/bin/ctk"}, "nvidiaCtkPath: /usr/bin/ctk"),
    ],
)
def test_values_that_the_chart_refuses(repo, values, text):
    assert found(repo, release(DRIVER_CHART, "0.4.1", values)) == [(RULE, text)]
    assert repo.one()["effect"] == "rejected"
    assert "the release will not be installed" in repo.run("check").out


@pytest.mark.parametrize(
    "values",
    [
        OVERRIDE,
        {"resources": {"gpus": {"enabled": False}}},
        {"resources": {"gpus": {"enabled": None}}},
        {"resources": "${RESOURCES}"},
        {"gpuResourcesEnabledOverride": "${OVERRIDE}"},
    ],
)
def test_values_that_the_chart_may_accept(repo, values):
    assert found(repo, release(DRIVER_CHART, "0.4.1", values), notes=True) == []


def test_the_default_namespace(repo):
    assert found(repo, release(DRIVER_CHART, "0.4.1", OVERRIDE, "default")) == [(RULE, "namespace: default")]
    assert found(repo, release(DRIVER_CHART, "0.4.1", OVERRIDE | {"allowDefaultNamespace": True}, "default")) == []


@pytest.mark.parametrize(
    ("version", "gates", "text"),
    [
        ("25.12.0", {"MPSSupport": True, "DynamicMIG": True}, "DynamicMIG: true"),
        ("0.4.1", {"DynamicMIG": True, "PassthroughSupport": "true"}, "PassthroughSupport: 'true'"),
        ("0.4.1", {"PassthroughSupport": True, "NVMLDeviceHealthCheck": True}, "NVMLDeviceHealthCheck: true"),
        ("0.4.1", {"DeviceMetadata": True}, "DeviceMetadata: true"),
        ("25.12.0", {"IMEXDaemonsWithDNSNames": False}, "IMEXDaemonsWithDNSNames: false"),
        ("25.8.1", {"DynamicMIG": True}, "DynamicMIG"),
        ("0.4.1", {"MPSSuport": True}, "MPSSuport"),
        ("0.4.1", {"DeviceMetadata": True, "PassthroughSuport": True}, "PassthroughSuport"),
        ("0.4.1", {"Teleportation": True}, "Teleportation"),
        ("0.4.1", {"MPSSupport": "enabled"}, "enabled"),
    ],
)
def test_gates_that_stop_the_plugin(repo, version, gates, text):
    assert found(repo, driver(version, gates)) == [(RULE, text)]


@pytest.mark.parametrize(
    ("version", "gates"),
    [
        ("25.12.0", {"PassthroughSupport": True, "NVMLDeviceHealthCheck": True}),
        ("25.8.1", {"IMEXDaemonsWithDNSNames": False}),
        ("25.3.2", {"MPSSuport": True}),
        ("0.4.1", {"DynamicMIG": True, "MPSSupport": False}),
        ("0.4.1", {"DynamicMIG": True, "MPSSupport": "${MPS}"}),
        ("0.4.1", {"IMEXDaemonsWithDNSNames": False, "ComputeDomainCliques": False}),
        ("0.9.0", {"Teleportation": True}),
        ("26.0.0", {"ConsumableShares": True}),
        ("0.0.0-dev", {"ConsumableShares": True}),
        (">=0.4.0", {"ConsumableShares": True}),
    ],
)
def test_gates_that_may_work(repo, version, gates):
    assert found(repo, driver(version, gates)) == []


def test_a_misspelt_gate_is_fixed(repo):
    repo.write({"app.yaml": driver(gates={"MPSSuport": True})}).run("check", "--fix", "--unsafe-fixes")
    assert o.load(repo.read("app.yaml")) == [driver(gates={"MPSSupport": True})]


def test_gates_in_a_plain_daemon_set(repo):
    plugin = daemon_set(plugin_pod_spec("MPSSupport=true,DynamicMIG=true,"))
    assert found(repo, plugin) == [(RULE, "DynamicMIG=true")]


@pytest.mark.parametrize(
    ("values", "operator", "wanted"),
    [
        ({}, gpu_operator(installs_driver=None), OPERATOR_ROOT),
        ({"nvidiaDriverRoot": "/"}, gpu_operator(installs_driver=True), OPERATOR_ROOT),
        ({}, gpu_operator(installs_driver=True, hostPaths={"driverInstallDir": "/opt/gpu"}), "/opt/gpu"),
        ({"nvidiaDriverRoot": OPERATOR_ROOT}, gpu_operator(), "/"),
        ({}, gpu_operator(hostPaths={"driverInstallDir": GKE_ROOT}), GKE_ROOT),
        ({"kubeletPlugin": {"nodeSelector": {"cloud.google.com/gke-gpu": "true"}}}, gpu_operator(), GKE_ROOT),
        ({"nvidiaDriverRoot": f"{OPERATOR_ROOT}/"}, gpu_operator(installs_driver=True), None),
        ({"nvidiaDriverRoot": "${ROOT}"}, gpu_operator(installs_driver=True), None),
        ({"nvidiaDriverRoot": "/usr/local"}, gpu_operator(), None),
        ({}, gpu_operator(installs_driver="${DRIVER}"), None),
        ({}, gpu_operator(), None),
    ],
)
def test_the_driver_root(repo, values, operator, wanted):
    findings = repo.write({"driver.yaml": driver(**values), "operator.yaml": operator}).findings()
    assert [finding["help"] for finding in findings] == ([f"set nvidiaDriverRoot: {wanted}"] if wanted else [])


@pytest.mark.parametrize(
    ("taint", "version", "values", "rules"),
    [
        ("dedicated", "0.4.1", {}, [RULE]),
        ("nvidia.com/gpu", "25.12.0", {}, [RULE]),
        ("nvidia.com/gpu", "0.4.1", {}, []),
        ("node.kubernetes.io/unschedulable", "0.4.1", {}, []),
        ("dedicated", "0.4.1", {"kubeletPlugin": {"tolerations": [{"operator": "Exists"}]}}, []),
        ("dedicated", "0.4.1", {"kubeletPlugin": {"nodeSelector": {"pool": "dra"}}}, []),
    ],
)
def test_a_tainted_node_of_the_inventory(repo, taint, version, values, rules):
    node = o.node("a", labels={"nvidia.com/gpu.present": "true"}, taints=[{"key": taint, "effect": "NoSchedule"}])
    repo.write({"cluster.yaml": node, "app.yaml": driver(version, **values)})
    assert repo.rules("app.yaml", "--inventory=cluster.yaml") == rules


@pytest.mark.parametrize(
    ("installed", "kubernetes", "rules"),
    [
        ([driver("25.8.1"), gpu_operator()], "1.37", [RULE]),
        ([driver(), gpu_operator()], "1.34", [RULE]),
        ([driver(), gpu_operator()], "1.37", []),
        ([gpu_operator()], "1.34", []),
        ([driver()], "1.34", []),
    ],
)
def test_a_legacy_limit_after_the_plugin_is_switched_off(repo, installed, kubernetes, rules):
    repo.write({"stack.yaml": installed, "app.yaml": legacy_pod()})
    assert repo.rules(f"--kubernetes-version={kubernetes}") == rules
