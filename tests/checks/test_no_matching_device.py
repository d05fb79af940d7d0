"""no-matching-device: the mistake, and the look-alikes that are correct."""

import pytest

from tests.checks.helpers import after_fix, described
from tests.support import objects as o


def test_a_selector_that_is_never_true_for_the_driver_is_a_warning(repo):
    selector = "device.attributes['gpu.nvidia.com'].productName == 100"
    finding = repo.write({"app.yaml": o.claim(requests=[o.request(selector=selector)])}).one()
    assert (finding["rule"], finding["severity"], finding["object"]["name"]) == (
        "no-matching-device",
        "warning",
        "team-gpu",
    )
    assert "matches no device" in finding["message"]


LEGACY = "device.driver == 'nvidia.com/gpu'"
INVENTORY = [o.node("a"), o.device_class(), o.resource_slice("a", 2)]
KNOWLEDGE = {
    "nothing": {},
    "inventory": {".dralint.yaml": {"inventory": "cluster.yaml"}, "cluster.yaml": INVENTORY},
    "hardware": {".dralint.yaml": {"hardware": [{"nodes": 1, "devices": 2, "class": o.NVIDIA}]}},
}


def class_with_users(driver):
    return [o.device_class("big", driver), o.template(requests=[o.request(device_class="big")]), o.pod()]


def request_with_user(driver):
    return [o.template(requests=[o.request(selector=f"device.driver == '{driver}'")]), o.pod()]


@pytest.mark.parametrize("known", KNOWLEDGE)
@pytest.mark.parametrize(("objects", "name"), [(class_with_users, "big"), (request_with_user, "one-gpu")])
def test_a_legacy_name_as_the_driver_is_reported_once_and_fixed(repo, known, objects, name):
    finding = repo.write({**KNOWLEDGE[known], "app.yaml": objects("nvidia.com/gpu")}).one()
    assert described(repo, finding) == ("no-matching-device", "error", name, LEGACY)
    assert finding["help"].endswith(f"the driver's name is {o.NVIDIA}")
    assert after_fix(repo) == objects(o.NVIDIA)


@pytest.mark.parametrize(
    ("selector", "reason", "help"),
    [
        ("true && 'acme.example/fpga' == device.driver", "cannot hold a slash", "kubectl get resourceslices"),
        ("cel.bind(name, device.driver, name == 'amd.com/gpu')", "cannot hold a slash", "is gpu.amd.com"),
        ("device.driver == 'gpu_nvidia.com'", "a driver's name must", 'did you mean "gpu.nvidia.com"?'),
    ],
)
def test_any_name_that_no_driver_can_have_is_reported(repo, selector, reason, help):
    finding = repo.write({"app.yaml": o.device_class("big", selectors=o.cel(selector))}).one()
    assert reason in finding["message"]
    assert help in finding["help"]


@pytest.mark.parametrize(
    "selector",
    [
        "device.driver != 'nvidia.com/gpu'",
        f"!({LEGACY})",
        f"{LEGACY} || device.driver == 'gpu.nvidia.com'",
        f"{LEGACY} ? false : true",
        "device.driver == 'GPU.acme.example'",
        "device.driver == '${DRIVER}'",
        "device.driver == 'DRIVER_NAME'",
        "device.driver == '<your driver>'",
    ],
)
def test_a_selector_that_some_driver_could_pass_is_silent(repo, selector):
    assert repo.rules_for(o.device_class("big", selectors=o.cel(selector))) == []


def test_a_class_that_only_the_inventory_has_is_reported_at_the_request(repo):
    device_class, *users = class_with_users("nvidia.com/gpu")
    repo.write({**KNOWLEDGE["inventory"], "cluster.yaml": [*INVENTORY, device_class], "app.yaml": users})
    assert described(repo, repo.one()) == ("no-matching-device", "error", "one-gpu", "big")
