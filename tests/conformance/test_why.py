"""`why` on the live state of a real control plane. With DRALINT_RECORD=1, the state is saved for the ordinary tests."""

import json
import os
import signal

import pytest

from tests.conformance.conftest import GATES
from tests.conformance.control_plane import running
from tests.support import objects as o
from tests.support.pages import REPOSITORY

pytestmark = pytest.mark.conformance
KINDS = "nodes,pods,events,deviceclasses,resourceslices,resourceclaims,resourceclaimtemplates"
MEMORY = "device.capacity['gpu.nvidia.com'].memory"


def save(plane, name):
    state = json.loads(plane.kubectl("get", KINDS, "-A", "-o", "json").stdout)
    text = '{"apiVersion": "v1", "kind": "List", "items": [\n' + ",\n".join(map(json.dumps, state["items"])) + "\n]}\n"
    if os.environ.get("DRALINT_RECORD"):
        (REPOSITORY / "fixtures/why" / name).write_text(text)
    return text


def causes(repo, state):
    answer = repo.run(
        "why",
        "--inventory",
        "-",
        "--format",
        "json",
        "--kubernetes-version=1.34",
        f"--feature-gates={GATES}",
        stdin=state,
    )
    return {pod["name"]: pod["cause"] for pod in answer.json["pods"]}


def asking(name, *requests, host="gpu-a", constraints=None, **spec):
    template = o.template(name, requests=list(requests), **({"constraints": constraints} if constraints else {}))
    return [template, o.pod(name, template=name, nodeSelector={o.HOSTNAME: host}, **spec)]


def test_each_cause(repo, tmp_path_factory, needs_v1):
    cards = [o.device(f"gpu-{n}", "16311Mi", {"root": f"pci{n}"}) for n in range(2)]
    hardware = [
        *(o.node(name, cpu="8") for name in ("gpu-a", "gpu-b", "gpu-c")),
        *(o.device_class(name) for name in (o.NVIDIA, "gpu.amd.com", "dra.net")),
        *(
            o.resource_slice(host, devices)
            for host, devices in {"gpu-a": cards, "gpu-b": cards[:1], "gpu-c": cards[:1]}.items()
        ),
        o.resource_slice("gpu-a", [o.device("eth1")], "dra.net"),
    ]
    first = [
        *asking("holder", o.request(), host="gpu-b"),
        o.claim("team-gpu"),
        o.pod("sharer", claim="team-gpu", nodeSelector={o.HOSTNAME: "gpu-c"}),
        o.claim("nic", requests=[o.request(device_class="dra.net")]),
        *(o.pod(name, claim="nic") for name in ("nic-first", "nic-second")),
    ]
    waiting = [
        *asking("no-driver", o.request(device_class="gpu.amd.com")),
        *asking("no-such-class", o.request(device_class="gpu.nvidia.co")),
        *asking("nothing-matches", o.request(selector=f"{MEMORY}.compareTo(quantity('16Gi')) >= 0")),
        *asking("constrained", o.request(count=2), constraints=[{"matchAttribute": "gpu.nvidia.com/root"}]),
        *asking("all-taken", o.request(), host="gpu-b"),
        *asking("not-shareable", o.request(capacity={"requests": {"memory": "1Gi"}}), host="gpu-b"),
        o.pod("elsewhere", claim="team-gpu", nodeSelector={o.HOSTNAME: "gpu-a"}),
        *asking("node-too-small", o.request(), containers=[o.container(requests={"cpu": "9"})]),
        *asking("selector-fails", o.request(selector="device.attributes['gpu.nvidia.com'].index == 0")),
        *asking("pinned", o.request(), nodeName="gpu-a"),
        o.pod("no-such-claim", claim="gone"),
    ]
    with running(tmp_path_factory.mktemp("plane"), GATES, ["v1", "v1alpha3"]) as plane:
        plane.create([o.node("cpu-a"), *asking("early", o.request(), host="cpu-a")])
        plane.until(lambda: plane.items("v1", "Pod")[0]["status"].get("conditions"), "the scheduler")
        assert causes(repo, save(plane, "no-driver.json")) == {"early": "no-driver"}
        plane.wipe()
        plane.create(hardware + first)
        plane.until(lambda: all("nodeName" in pod["spec"] for pod in plane.items("v1", "Pod")), "the first pods")
        plane.create(waiting)
        unplaced = {pod["metadata"]["name"] for pod in plane.settled_pods(quiet=4) if "nodeName" not in pod["spec"]}
        found = causes(repo, save(plane, "causes.json"))
    expected = {pod["metadata"]["name"]: pod["metadata"]["name"] for pod in waiting if pod["kind"] == "Pod"}
    assert unplaced == set(expected) - {"pinned"}
    expected |= {
        "constrained": "nothing-matches",
        "elsewhere": "not-shareable",
        "holder": "scheduled",
        "sharer": "scheduled",
    }
    assert found == expected | dict.fromkeys(["nic-first", "nic-second"], "not-shareable")


def test_the_evidence_in_a_dump(repo, tmp_path_factory, needs_v1):
    quota = o.thing("v1", "ResourceQuota", "none", "full", spec={"hard": {"count/resourceclaims.resource.k8s.io": "0"}})
    volume = {"name": "models", "persistentVolumeClaim": {"claimName": "models"}}
    objects = [
        *(o.device_class(), o.node("gpu-a"), o.resource_slice("gpu-a", 4), o.template()),
        *(o.node("gpu-b", taints=[{"key": "reserved", "effect": "NoSchedule"}]), o.resource_slice("gpu-b", 1)),
        o.pod("gated", schedulingGates=[{"name": "kueue.x-k8s.io/admission"}]),
        o.pod("waits-for-volcano", schedulerName="volcano"),
        o.pod("bound-by-volcano", schedulerName="volcano"),
        o.pod("no-volume", volumes=[volume]),
        o.pod("wrong-node", nodeSelector={o.HOSTNAME: "gpu-b"}),
        *(o.template(namespace="full"), o.pod("over-quota", "full")),
        *(o.claim(), o.pod("first", claim="team-gpu")),
    ]
    with running(tmp_path_factory.mktemp("plane"), GATES, ["v1", "v1alpha3"]) as plane:
        plane.create([o.thing("v1", "Namespace", "full"), quota])
        plane.until(lambda: plane.items("v1", "ResourceQuota")[0]["status"].get("hard"), "the quota")
        plane.create(objects)
        binding = o.thing("v1", "Binding", "bound-by-volcano", target={"kind": "Node", "name": "gpu-a"})
        plane.create([binding])

        def is_judged():
            with_condition = {
                pod["metadata"]["name"] for pod in plane.items("v1", "Pod") if pod["status"].get("conditions")
            }
            return with_condition >= {"first", "no-volume", "wrong-node"} and plane.items("v1", "Event")

        plane.until(is_judged, "the scheduler")
        plane.settled_pods(quiet=4)

        # The controller would reserve the claim for a pod that names its node, so it has to be down.
        (controllers,) = [process for process in plane.processes if process.args[0] == "kube-controller-manager"]
        controllers.send_signal(signal.SIGSTOP)
        plane.create([o.pod("not-reserved", claim="team-gpu", nodeName="gpu-a")])
        found = causes(repo, save(plane, "evidence.json"))
    assert found == {
        "gated": "scheduling-gate",
        "waits-for-volcano": "other-scheduler",
        "bound-by-volcano": "other-scheduler",
        "no-volume": "schedulable",
        "wrong-node": "node-repels",
        "over-quota": "rejected",
        "first": "scheduled",
        "not-reserved": "not-reserved",
    }
