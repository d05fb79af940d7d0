"""What `migrate` makes, on a real cluster that has ExtendedResourceToleration, a tainted node and quotas."""

import subprocess
from collections import Counter

import pytest

from tests.conformance.control_plane import running
from tests.fixes.legacy import GPU, legacy
from tests.support import objects as o
from tests.support.overlays import BASE, COUNT_PATCHES, merge_patch, overlay

pytestmark = pytest.mark.conformance
REPLICAS = 6
ALLOWED = 2
CLASS_KEY = f"{o.NVIDIA}.deviceclass.resource.k8s.io/devices"
NODE = o.node("gpu", extra={GPU: "16"}, taints=[{"key": GPU, "value": "present", "effect": "NoSchedule"}])
HARDWARE = [o.device_class(), NODE, o.resource_slice("gpu", 16)]


def objects_in(repo):
    """By kind."""
    return {data["kind"]: data for path in repo.path.glob("*.yaml") for data in o.load(path.read_text())}


def apply_in(plane, namespace, objects):
    """A quota counts only once its controller has seen it, so the Deployment comes last."""
    plane.create([o.thing("v1", "Namespace", namespace)])
    for data in sorted(objects.values(), key=lambda data: data["kind"] == "Deployment"):
        plane.until(lambda: all(each["status"].get("used") for each in plane.items("v1", "ResourceQuota")), "quotas")
        plane.create([{**data, "metadata": {**data["metadata"], "namespace": namespace}}])


def placed_pods(pods):
    return Counter(pod["metadata"]["namespace"] for pod in pods if "nodeName" in pod["spec"])


def test_as_many_pods_are_placed_after_as_before(tmp_path_factory, repo, needs_v1):
    quota = o.thing("v1", "ResourceQuota", "gpus", "ml", spec={"hard": {f"requests.{GPU}": str(ALLOWED)}})
    repo.write({"app.yaml": legacy(replicas=REPLICAS), "quota.yaml": quota})
    variants = {"before": objects_in(repo)}
    assert repo.run("migrate", "--write", "--kubernetes-version=1.34").code == 0
    variants |= {name: objects_in(repo) for name in ("after", "without-toleration", "without-key")}
    del variants["without-toleration"]["Deployment"]["spec"]["template"]["spec"]["tolerations"]
    del variants["without-key"]["ResourceQuota"]["spec"]["hard"][CLASS_KEY]
    expected = {"before": ALLOWED, "after": ALLOWED, "without-toleration": 0, "without-key": REPLICAS}

    with running(tmp_path_factory.mktemp("plane"), admission_plugins=["ExtendedResourceToleration"]) as plane:
        plane.create(HARDWARE)
        for namespace, objects in variants.items():
            apply_in(plane, namespace, objects)
        plane.until(lambda: placed_pods(plane.items("v1", "Pod")).total() >= sum(expected.values()), "the scheduler")
        # A legacy quota refuses the pod itself, and a quota on the class only its claim.
        placed = placed_pods(plane.settled_pods(at_least=ALLOWED + 3 * REPLICAS))
    assert {namespace: placed[namespace] for namespace in variants} == expected


def test_kustomize_gives_each_overlay_its_own_count(repo):
    counts = {form.replace(" ", "-"): count for count, form in enumerate(COUNT_PATCHES, start=2)}
    for (name, count), make_overlay in zip(counts.items(), COUNT_PATCHES.values(), strict=True):
        repo.write(make_overlay(name, count))
    for name, count in (("prefixed", 16), ("no-devices", 0)):
        counts[name] = count
        repo.write(overlay(name, namePrefix="p-", patches=[{"path": "patch.yaml"}]))
        repo.write({f"{name}/patch.yaml": merge_patch(count)})
    assert repo.write(BASE).run("migrate", "--write").code == 0

    def devices_in(folder):
        text = subprocess.run(["kustomize", "build", folder], capture_output=True, text=True, check=True).stdout
        assert f"{GPU}:" not in text
        objects = {data["kind"]: data for data in o.load(text)}
        template = objects["ResourceClaimTemplate"]
        pod = objects["Deployment"]["spec"]["template"]["spec"]
        names = {ref["name"]: ref["resourceClaimTemplateName"] for ref in pod.get("resourceClaims", [])}
        uses = [names[use["name"]] for use in pod["containers"][0]["resources"].get("claims", [])]
        (request,) = template["spec"]["spec"]["devices"]["requests"]
        return uses.count(template["metadata"]["name"]) * request["exactly"]["count"]

    assert {name: devices_in(name) for name in counts} == counts
