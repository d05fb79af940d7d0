import pytest

from tests.support import objects as o
from tests.support.findings import found
from tests.support.stack import driver

VFIO = "vfio.gpu.nvidia.com"
NO_GPUS = {"resources": {"gpus": {"enabled": False}}}


def app(device_class=o.NVIDIA, **parameters):
    parameters = parameters and {"apiVersion": "resource.nvidia.com/v1beta1", "kind": "GpuConfig", **parameters}
    config = {"config": [{"opaque": {"driver": o.NVIDIA, "parameters": parameters}}]} if parameters else {}
    return [o.template(requests=[o.request(device_class=device_class)], **config), o.pod()]


@pytest.mark.parametrize(
    ("objects", "gate", "text"),
    [
        (app(sharing={"strategy": "TimeSlicing"}), "TimeSlicingSettings", "TimeSlicing"),
        (app(sharing={"strategy": "MPS"}), "MPSSupport", "MPS"),
        (app("mig.nvidia.com", kind="MigDeviceConfig", sharing={"strategy": "MPS"}), "MPSSupport", "MPS"),
        (app(VFIO, kind="VfioDeviceConfig"), "PassthroughSupport", "VfioDeviceConfig"),
        (app(VFIO), "PassthroughSupport", VFIO),
        ([o.device_class("shared", o.NVIDIA, config=o.TIME_SLICING)], "TimeSlicingSettings", "TimeSlicing"),
    ],
)
def test_a_feature_behind_a_gate(repo, objects, gate, text):
    assert found(repo, *objects, driver()) == [("driver-config", text)]
    assert found(repo, *objects, driver(gates={gate: False})) == [("driver-config", text)]
    assert found(repo, *objects, driver(gates={gate: True}), notes=True) == []
    assert found(repo, *objects) == []
    assert gate in repo.one(notes=True)["message"]


def test_sharing_needed_no_gate_before_there_were_gates(repo):
    assert found(repo, *app(sharing={"strategy": "MPS"}), driver("25.3.2"), notes=True) == []


def test_a_misspelt_gate_is_one_finding(repo):
    objects = [*app(sharing={"strategy": "MPS"}), driver(gates={"MPSSuport": True})]
    assert found(repo, *objects) == [("driver-settings", "MPSSuport")]


@pytest.mark.parametrize("name", [o.NVIDIA, "mig.nvidia.com", VFIO])
def test_a_class_that_is_switched_off(repo, name):
    assert found(repo, *app(name), driver(**NO_GPUS), notes=True) == [("unknown-device-class", name)]


def test_a_class_that_the_version_lacks(repo):
    assert found(repo, *app(VFIO), driver("25.8.1")) == [("unknown-device-class", VFIO)]
    assert "25.12" in repo.one()["help"]


def test_a_class_from_elsewhere_is_not_switched_off(repo):
    assert found(repo, *app(), driver(**NO_GPUS), o.device_class()) == []
    repo.write({".dralint.yaml": {"external": {"classes": [o.NVIDIA]}}})
    assert found(repo, *app(), driver(**NO_GPUS)) == []


def test_a_compute_domain_needs_its_part_of_the_driver(repo):
    spec = {"channel": {"resourceClaimTemplate": {"name": "channel"}}}
    objects = [o.thing("resource.nvidia.com/v1beta1", "ComputeDomain", "domain", spec=spec), o.pod(template="channel")]
    assert found(repo, *objects, driver(**NO_GPUS)) == []
    switched_off = driver(resources={"computeDomains": {"enabled": False}})
    assert found(repo, *objects, switched_off) == [("unknown-device-class", "channel")]
