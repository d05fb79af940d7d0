"""What a driver's profile shows about a selector, without any device."""

import pytest

from tests.checks.helpers import after_fix
from tests.support import objects as o

PROFILE = {
    "driver": "fpga.acme.example",
    "classes": ["accelerator.example", "big.example"],
    "attributes": {"model": "string", "slots": "int", "ready": "bool", "numaNode": "int"},
    "capacity": ["memory"],
    "only-in": {"numaNode": ["big.example"]},
    "removed": {"index": "v2"},
}
FPGA = "device.attributes['fpga.acme.example']"
STANDARD = "device.attributes['resource.kubernetes.io']"


def claim_with(selector):
    return o.claim(requests=[o.request(device_class="accelerator.example", selector=selector)])


def findings_for(repo, selector, profile=PROFILE):
    return repo.write({".dralint.yaml": {"drivers": [profile]}, "app.yaml": claim_with(selector)}).findings()


@pytest.mark.parametrize(
    ("selector", "message", "help"),
    [
        (f"{FPGA}.colour == 'a'", 'may fail: dralint does not know the attribute "colour"', "model, slots"),
        ("device.capacity['fpga.acme.example'].cores.isInteger()", 'not know the capacity "cores"', "memory"),
        (f"{FPGA}.modle == 'a'", 'fails: the driver fpga.acme.example publishes no attribute "modle"', '"model"'),
        (f"{FPGA}.index == 0", 'publishes no attribute "index"', "removed from the driver in v2"),
        (f"{FPGA}.numaNode == 0", 'class accelerator.example have no "numaNode"', "big.example"),
        (f"{STANDARD}.model == 'a'", 'no "model" in the domain "resource.kubernetes.io"', "fpga.acme.example"),
        (f"{STANDARD}.index == 0", 'no "index" in the domain', "fpga.acme.example"),
        (
            "device.attributes['a.example/b'].c",
            '"a.example/b" is not a domain, so it has no key "c"',
            "['a.example'].b",
        ),
        (f"{FPGA}.slots", "slots is an int, not true or false", "compare it"),
        (f"!{FPGA}.model", "model is a string, not true or false", "compare it"),
        (f"true && {FPGA}.model", "not true or false", "compare it"),
        (f"{FPGA}.slots || {FPGA}.model", "not true or false", "compare it"),
        (f"{FPGA}.model == 100", "model is a string, so it never equals", "add quotes"),
        (f"{FPGA}.slots in ['1', '2']", "never equals a string", "remove the quotes"),
        (f"{STANDARD}.pcieRoot == 0", "pcieRoot is a string", "add quotes"),
        (f"has({FPGA}.ready) && {FPGA}.colour == 'a'", '"colour"', "has()"),
        (f"device.driver == 'fpga.acme.example' && {FPGA}.colour == 'a'", '"colour"', "has()"),
    ],
)
def test_a_mistake_is_explained(repo, selector, message, help):
    (finding,) = findings_for(repo, selector)
    assert message in finding["message"]
    assert help in finding["help"]


@pytest.mark.parametrize(
    "selector",
    [
        f"{FPGA}.ready",
        f"{FPGA}.slots in [1, 2]",
        f"{FPGA}.slots == 1u && {FPGA}.slots == 1.0",
        f"{FPGA}.slots == '1' || {FPGA}.ready",
        f"{FPGA}.slots > {FPGA}.slots",
        f"[{FPGA}.slots].size() == 1",
        f"1 / ({FPGA}.slots - 1) == 1 / {FPGA}.slots",
        f"{STANDARD}.numaNode == 0",
        f"{STANDARD}.newName == 0",
        f"device.driver != 'other.example' ? true : {FPGA}.colour == 'a'",
        "device.driver.endsWith('other.example') && device.attributes['other.example'].colour == 'a'",
    ],
)
def test_a_selector_that_could_be_right_is_silent(repo, selector):
    assert findings_for(repo, selector) == []


@pytest.mark.parametrize(
    ("domain", "is_wrong"),
    [("pci.example", False), ("big.example", True), ("fpga.acme.exmaple", True), ("acme.example", True)],
)
def test_a_driver_with_other_domains_is_told_only_of_look_alikes(repo, domain, is_wrong):
    findings = findings_for(repo, f"device.attributes['{domain}'].slots == 'a'", PROFILE | {"other-domains": True})
    assert len(findings) == is_wrong


@pytest.mark.parametrize(
    ("wrong", "right"),
    [
        (f"{FPGA}.pcieRoot == 'a'", f"{STANDARD}.pcieRoot == 'a'"),
        ("device.attributes['other.example'].ready", f"{FPGA}.ready"),
        (f"{FPGA}.slot == 1 && {FPGA}.model != 'slot'", f"{FPGA}.slots == 1 && {FPGA}.model != 'slot'"),
    ],
)
def test_the_fix_changes_only_the_wrong_name(repo, wrong, right):
    findings_for(repo, wrong)
    assert after_fix(repo) == [claim_with(right)]


def test_a_literal_that_does_not_parse_is_quoted(repo):
    (finding,) = findings_for(repo, "quantity('16GB').isInteger()")
    assert "16GB" in finding["message"]


@pytest.mark.parametrize(
    "selector", [f"{FPGA}.colour == 'a'", "device.capacity['fpga.acme.example'].cores.isInteger()"]
)
def test_a_name_that_the_profile_does_not_list_is_a_warning(repo, selector):
    (finding,) = findings_for(repo, selector)
    assert (finding["rule"], finding["severity"]) == ("selector-fails", "warning")
