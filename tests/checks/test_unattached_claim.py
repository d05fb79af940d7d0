"""unattached-claim: the mistake, and the look-alikes that are correct."""

import pytest

from tests.checks.helpers import after_fix, described
from tests.support import objects as o


def test_an_init_container_alone_attaches_a_claim(repo):
    assert (
        repo.rules_for(o.template(), o.pod(containers=[o.container(uses=())], initContainers=[o.container("warm")]))
        == []
    )


def test_the_nearest_definition_decides(repo):
    nic = o.template(requests=[o.request(device_class="dra.net")])
    bare = o.pod(containers=[o.container(uses=())])
    repo.write({"net/t.yaml": nic, "net/p.yaml": bare, "gpu/t.yaml": o.template(), "gpu/p.yaml": bare})
    assert [(each["rule"], each["path"]) for each in repo.findings()] == [("unattached-claim", "gpu/p.yaml")]


def test_the_fix_attaches_it_to_the_only_main_container(repo):
    setup = {"initContainers": [o.container("setup", ())]}
    finding = repo.write({"app.yaml": [o.template(), o.pod(containers=[o.container(uses=())], **setup)]}).one()
    assert described(repo, finding) == ("unattached-claim", "error", "app", "gpu")
    assert 'container "app"' in finding["help"]
    assert finding["fix"]["safe"] is False
    assert after_fix(repo) == [o.template(), o.pod(**setup)]


def test_with_two_containers_the_author_must_choose(repo):
    pod = o.pod(containers=[o.container("a", ()), o.container("b", ())])
    assert repo.write({"app.yaml": [o.template(), pod]}).one()["fix"] is None


def test_a_typo_in_the_use_is_another_mistake_and_hides_no_other_pod(repo):
    bare = o.pod("bare", containers=[o.container(uses=())])
    assert repo.rules_for(o.template(), o.broken_pod(), bare) == ["undeclared-claim", "unattached-claim"]


def test_a_default_for_several_controllers_is_reported_once_and_not_fixed(repo):
    values = {
        "defaultPodOptions": {"resourceClaims": o.pod_spec()["resourceClaims"]},
        "controllers": {name: {"containers": {"main": {"image": "app"}}} for name in "ab"},
    }
    bare = o.pod("bare", containers=[o.container(uses=())])
    in_values, in_pod = repo.write({"app.yaml": [o.template(), o.helm_release(values), bare]}).findings()
    assert (in_values["rule"], in_values["fix"]) == ("unattached-claim", None)
    assert in_pod["object"]["name"] == "bare"


@pytest.mark.parametrize("containers", ["${CONTAINERS}", [o.container(uses=()), "${SIDECAR}"]])
def test_a_container_that_is_not_known_could_use_the_claim(repo, containers):
    assert repo.rules_for(o.template(), o.pod(containers=containers)) == []


def test_a_use_that_a_repeated_key_drops_is_reported_once(repo):
    repo.write({"app.yaml": o.dump(o.template(), o.pod()) + "      resources: {}\n"})
    assert repo.rules() == ["duplicate-key"]


def test_each_controller_with_the_default_must_be_known(repo):
    controllers = {
        "a": {"containers": {"main": {"image": "app"}}},
        "b": {"containers": {"main": {"resources": "${RESOURCES}"}}},
    }
    values = {"defaultPodOptions": {"resourceClaims": o.pod_spec()["resourceClaims"]}, "controllers": controllers}
    assert repo.rules_for(o.template(), o.helm_release(values)) == []


SRIOV = "sriovnetwork.k8snetworkplumbingwg.io"


def vf_config(driver, requests=None):
    parameters = {"apiVersion": f"{SRIOV}/v1alpha1", "kind": "VfConfig", "driver": driver}
    return {"opaque": {"driver": SRIOV, "parameters": parameters}} | ({"requests": requests} if requests else {})


@pytest.mark.parametrize(
    ("of_class", "of_claim", "is_reported"),
    [
        ([], [], False),
        ([], [vf_config("vfio-pci", ["vf"])], True),
        ([], [vf_config("default", ["vf"])], False),
        ([vf_config("vfio-pci")], [], True),
        ([vf_config("vfio-pci")], [vf_config("", ["vf"])], True),
        ([vf_config("vfio-pci")], [vf_config("default", ["vf"])], False),
        ([vf_config("vfio-pci")], [vf_config("${DRIVER}", ["vf"])], False),
        ([vf_config("vfio-pci")], "${CONFIG}", False),
        ([vf_config("default")], [vf_config("vfio-pci", ["vf"])], True),
    ],
)
def test_a_virtual_function_needs_a_container_only_with_vfio(repo, of_class, of_claim, is_reported):
    objects = [
        o.device_class("vf", SRIOV, config=of_class),
        o.template(requests=[o.request("vf", "vf")], config=of_claim),
    ]
    assert repo.rules_for(*objects, o.pod(containers=[o.container(uses=())])) == ["unattached-claim"] * is_reported
    assert repo.rules_for(*objects, o.pod()) == []


def test_vfio_for_one_option_of_a_request_is_not_certain(repo):
    request = {"name": "vf", "firstAvailable": [{"name": name, "deviceClassName": SRIOV} for name in "ab"]}
    template = o.template(requests=[request], config=[vf_config("vfio-pci", ["vf/a"])])
    assert repo.rules_for(template, o.pod(containers=[o.container(uses=())])) == []
