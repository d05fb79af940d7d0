"""The rule driver-config, and the driver profiles that it reads."""

import pytest

from tests.checks.helpers import after_fix, described
from tests.support import objects as o

NVIDIA_API = "resource.nvidia.com/v1beta1"


def config(driver=o.NVIDIA, requests=None, **parameters):
    entry = {"opaque": {"driver": driver, "parameters": parameters}}
    if requests:
        entry["requests"] = requests
    return [entry]


@pytest.mark.parametrize(
    ("device_class", "entry", "expected_text"),
    [
        (
            o.NVIDIA,
            config(apiVersion=NVIDIA_API, kind="GpuConfig", sharing={"strategy": "Timeslicing"}),
            '"TimeSlicing"',
        ),
        (
            o.NVIDIA,
            config(apiVersion=NVIDIA_API, kind="GpuConfig", sharing={"strategy": "TimeSlicing", "mpsConfig": {}}),
            "needs the strategy MPS",
        ),
        (o.NVIDIA, config(apiVersion=NVIDIA_API, kind="GPUConfig"), '"GpuConfig"'),
        (o.NVIDIA, config(apiVersion="gpu.nvidia.com/v1alpha1", kind="GpuConfig"), NVIDIA_API),
        ("mig.nvidia.com", config(requests=["gpu"], apiVersion=NVIDIA_API, kind="GpuConfig"), "MigDeviceConfig"),
        ("mig.nvidia.com", config("mig.nvidia.com", kind="MigDeviceConfig"), "ignored"),
        ("dra.net", config("dra.net", interface={"name": "a" * 16}), "at most 15"),
        ("dra.net", config("dra.net", interface={"dhcp": True, "addresses": ["10.0.0.1/24"]}), "dhcp"),
    ],
)
def test_parameters_that_the_driver_refuses_or_ignores(repo, device_class, entry, expected_text):
    finding = repo.write({"a.yaml": o.claim(requests=[o.request(device_class=device_class)], config=entry)}).one()
    assert finding["rule"] == "driver-config"
    assert expected_text in finding["message"] + finding["help"]


def test_an_unknown_driver_is_silent_until_it_has_a_profile(repo):
    request = o.request(device_class="fpga.acme.example", selector="device.attributes['acme.example'].slots == 1")
    pod = o.pod(containers=[o.container(uses=(), limits={"acme.example/fpga": 1})])
    repo.write({"a.yaml": [o.template(requests=[request], config=config("acme.example", speed=1)), pod]})
    assert repo.rules() == []
    profile = {
        "driver": "acme.example",
        "classes": ["fpga.acme.example"],
        "legacy": [{"name": "acme.example/fpga"}],
        "attributes": {"slot": "int"},
        "parameters": {"": {"type": "object", "properties": {"speed": {"type": "string"}}}},
    }
    repo.write({"acme.yaml": profile, ".dralint.yaml": {"driver-files": ["acme.yaml"]}})
    assert repo.rules() == ["selector-fails", "driver-config", "unattached-claim", "double-request"]


GPU_CONFIG = {"apiVersion": NVIDIA_API, "kind": "GpuConfig"}
MIG_REQUEST = o.request("mig", "mig.nvidia.com")


@pytest.mark.parametrize("driver", ["gpu.nvidai.com", "nvidia.com", "gpu.amd.com", "mig.nvidia.com"])
def test_a_wrong_driver_is_a_warning_and_is_fixed(repo, driver):
    finding = repo.write({"app.yaml": o.claim(config=config(driver, **GPU_CONFIG))}).one()
    assert described(repo, finding) == ("driver-config", "warning", "team-gpu", driver)
    assert f"from {o.NVIDIA}, not from {driver}" in finding["message"]
    assert after_fix(repo) == [o.claim(config=config(**GPU_CONFIG))]


def test_a_driver_that_is_no_typo_may_be_a_real_one(repo):
    assert repo.rules_for(o.claim(config=config("fpga.acme.example", speed=1))) == []


def test_a_request_of_an_unknown_driver_may_be_what_the_config_is_for(repo):
    requests = [o.request(), o.request("fpga", "fpga.acme.example")]
    assert repo.rules_for(o.claim(requests=requests, config=config("gpu.intel.com"))) == []


@pytest.mark.parametrize(("requests", "is_reported"), [(None, False), (["gpu"], False), (["nic"], True)])
def test_a_config_is_judged_by_the_requests_that_it_names(repo, requests, is_reported):
    claim = o.claim(requests=[o.request(), o.request("nic", "dra.net")], config=config(requests=requests, **GPU_CONFIG))
    assert repo.rules_for(claim) == ["driver-config"] * is_reported


def test_a_misspelt_kind_is_fixed(repo):
    finding = repo.write({"app.yaml": o.claim(config=config(apiVersion=NVIDIA_API, kind="GPUConfig"))}).one()
    assert described(repo, finding) == ("driver-config", "error", "team-gpu", "GPUConfig")
    assert after_fix(repo) == [o.claim(config=config(**GPU_CONFIG))]


@pytest.mark.parametrize(("kind", "message"), [({}, "need a kind"), ({"kind": "Settings"}, 'the kind "Settings"')])
def test_a_missing_or_strange_kind_lists_the_real_ones(repo, kind, message):
    finding = repo.write({"app.yaml": o.claim(config=config(apiVersion=NVIDIA_API, **kind))}).one()
    assert message in finding["message"]
    assert '"MigDeviceConfig"' in finding["help"]
    assert (finding["object"]["name"], finding["fix"]) == ("team-gpu", None)


@pytest.mark.parametrize(
    ("requests", "severity", "outcome"), [(["mig"], "error", "refused"), (None, "warning", "ignored")]
)
def test_a_kind_for_another_class_is_refused_only_if_it_names_the_request(repo, requests, severity, outcome):
    claim = o.claim(requests=[MIG_REQUEST], config=config(requests=requests, **GPU_CONFIG))
    finding = repo.write({"app.yaml": claim}).one()
    assert described(repo, finding) == ("driver-config", severity, "team-gpu", "GpuConfig")
    assert f"{outcome} for a device of class mig.nvidia.com" in finding["message"]
    assert finding["help"] == "use MigDeviceConfig"


def test_a_kind_is_right_if_one_request_could_use_it(repo):
    assert repo.rules_for(o.claim(requests=[MIG_REQUEST, o.request()], config=config(**GPU_CONFIG))) == []
    own_class = o.claim(requests=[o.request(device_class="h100")], config=config(**GPU_CONFIG))
    assert repo.rules_for(o.device_class("h100", o.NVIDIA), own_class) == []


def test_a_misspelt_parameter_of_a_class_is_renamed(repo):
    sharing = {"strategy": "MPS"}
    finding = repo.write({"app.yaml": o.device_class(config=config(**GPU_CONFIG, sharring=sharing))}).one()
    assert described(repo, finding) == ("driver-config", "error", o.NVIDIA, "sharring")
    assert after_fix(repo) == [o.device_class(config=config(**GPU_CONFIG, sharing=sharing))]


def test_an_unknown_config_hides_no_later_one(repo):
    assert repo.rules_for(o.claim(config=config("${DRIVER}") + config(kind="Settings"))) == ["driver-config"]


def test_a_driver_name_that_the_api_server_refuses_is_reported_once(repo):
    assert repo.rules_for(o.claim(config=config("gpu_nvidia.com", **GPU_CONFIG))) == ["invalid-value"]


def test_the_name_of_another_drivers_class_is_a_wrong_driver(repo):
    finding = repo.write({"app.yaml": o.claim(config=config("compute-domain-daemon.nvidia.com"))}).one()
    assert finding["help"] == f"write driver: {o.NVIDIA}"


def test_a_driver_without_kinds_takes_any_kind(repo):
    profile = {"driver": "acme.example", "parameters": {"": {"type": "object"}}}
    repo.write({".dralint.yaml": {"drivers": [profile]}})
    assert repo.rules_for(o.device_class("fpga", "acme.example", config=config("acme.example", kind="Any"))) == []


def test_an_unknown_parameter_that_is_no_typo_has_no_fix(repo):
    finding = repo.write({"app.yaml": o.claim(config=config(**GPU_CONFIG, turbo=True))}).one()
    assert "GpuConfig" in finding["message"]
    assert "sharing" in finding["help"]
    assert finding["fix"] is None


ACME = {
    "driver": "acme.example",
    "parameters": {
        "LinkConfig": {
            "type": "object",
            "properties": {
                "apiVersion": {"const": "acme.example/v1alpha1"},
                "kind": {},
                "mode": {"enum": ["L2", "Bridge"]},
                "lanes": {"enum": [1, 2]},
                "ipv4Size": {"type": "integer", "minimum": 1},
                "speed": {"enum": ["Fast"], "x-message": "only Fast works"},
            },
            "additionalProperties": False,
            "required": ["apiVersion"],
        }
    },
}


def acme_findings(repo, parameters):
    entry = config("acme.example", **({"apiVersion": "acme.example/v1alpha1", "kind": "LinkConfig"} | parameters))
    device_class = o.device_class("link", "acme.example", config=entry)
    return repo.write({".dralint.yaml": {"drivers": [ACME]}, "app.yaml": device_class}).findings()


@pytest.mark.parametrize(
    ("parameters", "text", "what"),
    [
        ({"turbo": True}, "turbo", 'the field "turbo" in LinkConfig'),
        ({"ipv6Size": 1}, "ipv6Size", 'the field "ipv6Size" in LinkConfig'),
        ({"mode": "L2", "model": "x"}, "model", 'the field "model" in LinkConfig'),
        ({"kind": "PortSettings"}, "PortSettings", 'the kind "PortSettings"'),
        ({"mode": "Private"}, "Private", 'the value "Private" of mode'),
        ({"mode": "L3"}, "L3", 'the value "L3" of mode'),
        ({"apiVersion": "acme.example/v1"}, "acme.example/v1", 'the value "acme.example/v1" of apiVersion'),
    ],
)
def test_what_the_profile_does_not_list_is_a_warning(repo, parameters, text, what):
    (finding,) = acme_findings(repo, parameters)
    assert described(repo, finding) == ("driver-config", "warning", "link", text)
    assert finding["message"] == f"dralint does not know {what}, so acme.example may refuse it"
    assert finding["fix"] is None


@pytest.mark.parametrize(
    "parameters",
    [
        {"mdoe": "L2"},
        {"IPv4size": 1},
        {"kind": "LinkConfg"},
        {"kind": 1},
        {"mode": "bridge"},
        {"mode": "l2"},
        {"mode": ""},
        {"mode": 2},
        {"lanes": 3},
        {"lanes": "many"},
        {"speed": "Slow"},
        {"ipv4Size": "big"},
        {"ipv4Size": 0},
        {"apiVersion": None},
        {"apiVersion": "other.example/v1alpha1"},
        {"apiVersion": "acme.example/v1alhpa1"},
    ],
    ids=str,
)
def test_a_typo_or_a_broken_constraint_is_an_error(repo, parameters):
    assert [finding["severity"] for finding in acme_findings(repo, parameters)] == ["error"]


def test_an_unlisted_field_hides_no_missing_one(repo):
    findings = acme_findings(repo, {"apiVersion": None, "turbo": True})
    assert sorted(finding["severity"] for finding in findings) == ["error", "warning"]
