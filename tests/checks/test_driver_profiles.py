"""The bundled driver profiles accept what their drivers accept, and report what those refuse."""

import pytest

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
        (interface(type="IPVLAN", addressing="DHCP"), "cannot use DHCP"),
        (interface(type="IPVLAN", dhcp=True), "cannot use DHCP"),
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
