"""The bundled driver profiles accept what their drivers accept, and report what those refuse."""

import re

import pytest

from dralint import data
from tests.support import objects as o


def findings_for_parameters(repo, driver, parameters):
    config = [{"opaque": {"driver": driver, "parameters": parameters}}]
    return repo.write({"app.yaml": o.device_class("own", driver, config=config)}).findings()


def interface(**fields):
    return {"interface": fields}


def route(destination="10.1.0.0/16", gateway="10.0.0.1", **fields):
    return {"routes": [{"destination": destination, "gateway": gateway, **fields}]}


@pytest.mark.parametrize(
    "parameters",
    [
        interface(name="net1", type="IPVLAN", addresses=["10.0.0.2/24", "fd00::2/64"], ipvlan={"mode": "L2"}, mtu=1400),
        interface(type="IPVLAN", addressing="Unnumbered"),
        interface(addressing="Unnumbered"),  # The cloud provider may set the type.
        interface(type="Passthrough", addressing="DHCP", dhcp=True),
        interface(name="${NAME}", addresses=["${ADDRESS}"], arpIgnore=8, vrf={"name": "blue", "table": "${TABLE}"}),
        interface(hardwareAddr="02:00:5E:00:00:01"),
        interface(hardwareAddr="0200.5e00.0001"),
        interface(hardwareAddr="-".join(["0a"] * 20)),
        route("0.0.0.0/0", source=""),
        route("::/0", "fe80::1"),
        route("10.0.0.1/32", gateway=None, scope=253),
        route(gateway=None, scope="${SCOPE}"),
        route("${NETWORK}", "fe80::1"),
        route("::/0", "${GATEWAY}"),
        {"rules": [{"priority": 100, "source": "10.0.0.2/32", "table": 100}]},
        {"neighbors": [{"destination": "10.0.0.1", "hardwareAddr": "02:00:00:00:00:01"}]},
    ],
    ids=str,
)
def test_dranet_accepts(repo, parameters):
    assert findings_for_parameters(repo, "dra.net", parameters) == []


@pytest.mark.parametrize(
    ("parameters", "message"),
    [
        (interface(name="net/1"), "must be an interface name"),
        (interface(name=".."), "must be an interface name"),
        (interface(type="ipvlan"), '"IPVLAN"'),
        (interface(addresses=["10.0.0.2"]), "must be a CIDR"),
        (interface(addressing="DHCP", addresses=["10.0.0.2/24"]), "together with dhcp"),
        (interface(addressing="Static", dhcp=True), "dhcp cannot be true"),
        (interface(type="Passthrough", addressing="Unnumbered"), "needs the type IPVLAN"),
        (interface(type="IPVLAN", hardwareAddr="02:00:00:00:00:01"), "of its parent"),
        (interface(hardwareAddr="02:00:00:00:01"), "must be a hardware address"),
        (interface(hardwareAddr="02:00:00-00:00:01"), "must be a hardware address"),
        (interface(gsoMaxSize=0), "at least 1"),
        (interface(arpIgnore=4), "0, 1, 2, 3 or 8"),
        (interface(vrf={"table": 100}), 'needs "name"'),
        (interface(vrf={"name": "blue", "table": 254}), "reserved"),
        (route("10.0.0.1"), "must be a CIDR"),
        (route("default"), "must be a CIDR"),
        (route("10.0.0.0/33"), "must be a CIDR"),
        (route("10.0.0.256/24"), "must be a CIDR"),
        (route(""), "not be empty"),
        (route(None), 'needs "destination"'),
        (route(gateway=None), "needs a gateway"),
        (route(gateway=None, gatway="10.0.0.1"), 'no field "gatway"'),
        (route(gateway="10.0.0.1/24"), "must be an IP address"),
        (route("::/0", "fe80::1%eth0"), "must be an IP address"),
        (route(gateway="fe80::1"), "must be IPv4 too"),
        (route("::/0"), "must be IPv6 too"),
        (route(scope=254), "0 or 253"),
        ({"rules": [{"priority": 40000}]}, "at most 32767"),
        ({"rules": [{"source": "10.0.0.0/8", "destination": "fd00::/8"}]}, "must be IPv6 too"),
        ({"neighbors": [{"destination": "10.0.0.1"}]}, 'needs "hardwareAddr"'),
    ],
    ids=str,
)
def test_dranet_refuses(repo, parameters, message):
    (finding,) = findings_for_parameters(repo, "dra.net", parameters)
    assert (finding["rule"], finding["severity"]) == ("driver-config", "error")
    assert message in finding["message"]


@pytest.mark.parametrize("name", data.names("schemas/drivers", ".json"))
def test_a_profile_names_its_repository_and_commit(name):
    assert re.match(r"[\w-]+/[\w-]+ at [0-9a-f]{7,}", data.load_json(f"drivers/{name}")["source"])


AMD_VFIO = {"apiVersion": "gpu.resource.amd.com/v1alpha1", "kind": "VfioDeviceConfig"}
EXAMPLE_NET = {"apiVersion": "net.resource.example.com/v1alpha1", "kind": "NetConfig"}
ASCEND = {"apiVersion": "ascend.project-hami.io/v1alpha1", "kind": "NpuConfig"}
POWER = {"apiVersion": "device.power.ibm.com/v1alpha1", "kind": "NxConfig"}


@pytest.mark.parametrize(
    ("driver", "parameters", "severities"),
    [
        ("gpu.amd.com", AMD_VFIO, []),
        ("gpu.amd.com", AMD_VFIO | {"iommu": {"backendPolicy": "PreferIommuFD"}}, []),
        ("dra.cpu", {"apiVersion": "v1alpha1", "cpuConfig": {"cpuset": "2-5", "note": "a"}}, []),
        ("dra.cpu", {"apiVersion": "v1alpha1", "cpuConfig": {"cpuSet": "2-5"}}, []),
        ("dra.cpu", {"apiVersion": "v1alpha1", "cpuConfig": {"cpus": "2-5"}}, ["error"]),
        ("net.example.com", EXAMPLE_NET | {"bwBurst": {"ingressBurst": 1000}}, []),
        ("net.example.com", EXAMPLE_NET | {"bwBurst": {"ingressBurst": "1M"}}, ["error"]),
        ("ascend.project-hami.io", ASCEND | {"vnpuSpec": {"templateName": "vir02"}}, []),
        ("ascend.project-hami.io", ASCEND | {"vNPUSpec": {"templateName": "vir02"}}, ["error"]),
        ("nx.device.power.ibm.com", POWER | {"sharing": {"strategy": "TimeSlicing"}}, []),
        ("nx.device.power.ibm.com", POWER | {"sharing": {}}, ["error"]),
    ],
)
def test_parameters(repo, driver, parameters, severities):
    assert [finding["severity"] for finding in findings_for_parameters(repo, driver, parameters)] == severities


@pytest.mark.parametrize(
    ("driver", "test", "rules"),
    [
        ("gpu.amd.com", "computePartition == 'cpx'", []),
        ("gpu.amd.com", "family == 'AI'", []),  # Only older releases publish it.
        ("gpu.amd.com", "isVF == 'true'", ["no-matching-device"]),
        ("gpu.example.com", "full", []),
        ("gaudi.intel.com", "healthy", []),
        ("qat.intel.com", "service == 'sym'", ["selector-fails"]),
        ("hami-core-gpu.project-hami.io", "driverVersion >= '570.0.0'", ["selector-fails"]),
        ("ascend.project-hami.io", "memory >= 16", []),
        ("tenstorrent.com", "boardType == 'n150'", ["no-matching-device"]),
        ("spyre.ibm.com", "numaInfo == 0", ["no-matching-device"]),
        ("npu.rebellions.ai", "driverVersion == '3.0.0'", []),
        ("npu.rebellions.ai", "vf", []),
        ("neuron.aws.com", "neuronDriverVersion == '2.25.4.0'", []),
    ],
)
def test_attributes(repo, driver, test, rules):
    selectors = o.cel(f"device.driver == '{driver}'", f"device.attributes['{driver}'].{test}")
    assert repo.rules_for(o.device_class("own", selectors=selectors)) == rules


@pytest.mark.parametrize(
    "class_name",
    [
        "gpu.amd.com-vfio",
        "hami-core-gpu.project-hami.io",
        "tenstorrent.com",
        "spyre.ibm.com",
        "nx.device.power.ibm.com",
        "npu.rebellions.ai",
        "cxi-slingshot-hpe-com-device",
        "neuron.aws.com",
    ],
)
def test_a_container_must_list_the_claim(repo, class_name):
    template = o.template(requests=[o.request(device_class=class_name)])
    assert repo.rules_for(template, o.pod(containers=[o.container(uses=())])) == ["unattached-claim"]


@pytest.mark.parametrize(
    "class_name",
    [
        "npu-vf1.rebellions.ai",
        "vfio-npu.rebellions.ai",
        "npu-310p.project-hami.io",
        "efa.networking.k8s.aws",
        "cxi-device",
        "cxl-device",
    ],
)
def test_a_neighbour_of_a_known_class_is_no_typo(repo, class_name):
    assert repo.rules_for(o.template(requests=[o.request(device_class=class_name)]), o.pod()) == []


def test_a_neuron_limit_beside_a_neuron_claim_asks_twice(repo):
    template = o.template(requests=[o.request(device_class="neuron.aws.com")])
    pod = o.pod(containers=[o.container(limits={"aws.amazon.com/neuron": 1})])
    assert repo.rules_for(template, pod) == ["double-request"]


@pytest.mark.parametrize("keys", [("ipAddress", "hardwareAddr"), ("hardwareAddr", "ipAddress")])
def test_an_unlisted_field_of_a_list_item_hides_no_missing_one(repo, keys):
    fields = {"ipAddress": "10.0.0.1", "hardwareAddr": "02:00:00:00:00:01"}
    findings = findings_for_parameters(repo, "dra.net", {"neighbors": [{key: fields[key] for key in keys}]})
    assert any(finding["severity"] == "error" and 'needs "destination"' in finding["message"] for finding in findings)


def test_dranets_former_attribute_leads_to_its_successor(repo):
    request = o.request(device_class="dra.net", selector="device.attributes['dra.net'].cloudNetwork == 'a'")
    assert "networkName" in repo.write({"app.yaml": o.claim(requests=[request])}).one()["help"]


@pytest.mark.parametrize("fields", [{"addressing": "DHCP"}, {"dhcp": True}])
def test_dhcp_on_an_ipvlan_interface_gets_a_note(repo, fields):
    assert findings_for_parameters(repo, "dra.net", interface(type="IPVLAN", **fields)) == []
    assert "refuses DHCP" in repo.one(notes=True)["message"]
