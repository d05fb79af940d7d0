"""Generated trees, built natively and by the real kustomize."""

import subprocess
from functools import partial

import pytest

from dralint.engine.options import Options
from dralint.engine.projects.project import Project
from tests.conformance.conftest import SCALE
from tests.conformance.kustomize_mistakes import CHANGES, POD, SERVICE, Layer
from tests.support import objects as o

pytestmark = pytest.mark.conformance
NAME_REFERENCE = {
    "nameReference": [
        {
            "kind": "ResourceClaimTemplate",
            "fieldSpecs": [
                {"kind": "Deployment", "path": "spec/template/spec/resourceClaims/resourceClaimTemplateName"}
            ],
        },
        {
            "kind": "DeviceClass",
            "fieldSpecs": [
                {"kind": "ResourceClaimTemplate", "path": "spec/spec/devices/requests/exactly/deviceClassName"}
            ],
        },
    ]
}
CLAIM_NAME = {"kind": "RayCluster", "path": "spec/template/spec/resourceClaims/resourceClaimTemplateName"}
FIELD_SPECS = {
    "namePrefix": [CLAIM_NAME],
    "nameSuffix": [CLAIM_NAME],
    "namespace": [{"kind": "RayCluster", "path": "spec/queue/namespace", "create": True}],
    "replicas": [{"kind": "RayCluster", "path": "spec/workers", "create": True}],
}
OTHER_VERSION = {"nameReference": [{"kind": "ResourceClaimTemplate", "version": "v1beta1", "fieldSpecs": [CLAIM_NAME]}]}


def patch(rng):
    """A patch, and its target if it needs one."""

    def of_pod(**spec):
        return o.thing("apps/v1", "Deployment", "app", spec={"template": {"spec": spec}})

    merges = [
        of_pod(containers=[{"name": "app", "resources": {"limits": {"nvidia.com/gpu": 1}}}]),
        of_pod(containers=[{"name": "app", "resources": {"claims": rng.choice([[{"name": "nic"}], None])}}]),
        of_pod(containers=[o.container("side")]),
        of_pod(containers=[{"name": "log", "$patch": "delete"}]),
        of_pod(containers=[{"name": "app", "resources": {"$patch": "replace", "limits": {"cpu": 1}}}]),
        of_pod(resourceClaims=[{"name": "nic", "resourceClaimTemplateName": "one-gpu"}]),
        of_pod(nodeName=rng.choice(["gpu-a", None])),
        o.template(requests=[o.request("other", count=2)]),
        {**o.thing(o.V1, "ResourceClaim", "team-gpu"), "$patch": "delete"},
        o.thing("ray.io/v1", "RayCluster", "ray", spec={"template": {"spec": {"containers": [{"name": "other"}]}}}),
    ]
    operations = [
        {
            "op": "add",
            "path": f"{POD}/resourceClaims/{rng.choice('-0')}",
            "value": {"name": "x", "resourceClaimName": "team-gpu"},
        },
        {"op": "replace", "path": f"{POD}/resourceClaims/0/name", "value": "card"},
        {"op": "add", "path": f"{POD}/containers/0/resources", "value": {"limits": {"nvidia.com/gpu": 2}}},
        {"op": "remove", "path": f"{POD}/resourceClaims/0"},
        {"op": "copy", "from": f"{POD}/containers", "path": f"{POD}/initContainers"},
        {"op": "add", "path": "/metadata/annotations", "value": {"a/b": "c"}},
    ]
    target = rng.choice(
        [{"kind": "Deployment"}, {"kind": "Deployment", "name": "ap.*"}, {"group": "apps", "labelSelector": "tier=web"}]
    )
    if rng.random() < 0.4:
        return [rng.choice(operations)], target
    chosen = rng.choice(merges)
    return chosen, target if chosen["kind"] == "Deployment" and rng.random() < 0.3 else None


def layer(rng, folder, *resources, kind="Kustomization", most_patches=2, **fields):
    files = {}
    choices = {
        "namespace": rng.choice(["prod", "dev"]),
        "namePrefix": f"{folder}-",
        "nameSuffix": "-v2",
        "replicas": [{"name": "app", "count": rng.randint(0, 5)}],
        "labels": [{"pairs": {"tier": "web"}, "includeTemplates": rng.random() < 0.5}],
        "commonAnnotations": {"owner": folder},
        "configurations": ["names.yaml"],
    }
    fields |= {key: value for key, value in choices.items() if rng.random() < 0.25}
    files[f"{folder}/names.yaml"] = rng.choice([NAME_REFERENCE, NAME_REFERENCE, FIELD_SPECS, OTHER_VERSION])
    for number in range(rng.randint(0, most_patches)):
        body, target = patch(rng)
        files[f"{folder}/patch-{number}.yaml"] = text = o.dump(body, indent=(2, 2, 0))
        entry = rng.choice([{"path": f"patch-{number}.yaml"}, {"patch": text}]) | ({"target": target} if target else {})
        if not target and rng.random() < 0.3:
            fields.setdefault("patchesStrategicMerge", []).append(f"patch-{number}.yaml")
        else:
            fields.setdefault("patches", []).append(entry)
    return files | {f"{folder}/kustomization.yaml": o.kustomization(*resources, kind=kind, **fields)}


def tree(rng, namespace=None, most_patches=2):
    level = partial(layer, rng, most_patches=most_patches)
    ray = o.thing("ray.io/v1", "RayCluster", "ray", spec={"template": {"spec": o.pod_spec()}})
    app = o.workload(namespace=namespace, containers=[o.container(), o.container("log", ())])
    local = o.template("local", annotations={"config.kubernetes.io/local-config": rng.choice(["true", "false"])})
    return {
        "base/app.yaml": [app, ray],
        "base/gpu.yaml": [o.template(), o.claim(), o.device_class(), local],
        "extra/more.yaml": o.template("extra-gpu"),
        **level("base", "app.yaml", "gpu.yaml"),
        **level("extra", "more.yaml", kind="Component"),
        **level("mid", "../base", components=["../extra"]),
        **level("top", "../mid"),
    }


def write_tree(repo, number, files):
    return repo.write({f"{number}/{name}": content for name, content in files.items()}).path / str(number)


def kustomize_build(root):
    return subprocess.run(["kustomize", "build", root / "top"], capture_output=True, text=True)


def test_trees(repo, rng):
    built = 0
    for number in range(150 * SCALE):
        root = write_tree(repo, number, tree(rng))
        real = kustomize_build(root)
        if real.returncode:
            continue
        (bundle,) = [
            view.bundle for view in Project(None, [str(root)], Options()).model().views if not view.bundle.is_loose_file
        ]
        ours, theirs = [manifest.node.plain() for manifest in bundle.manifests], o.load(real.stdout)
        by_name = [{(each["kind"], each["metadata"]["name"]): each for each in side} for side in (ours, theirs)]
        assert by_name[0].keys() == by_name[1].keys(), root
        for key, item in by_name[0].items():
            assert item == by_name[1][key], root
        built += 1
    print(f"{built} trees built alike")
    assert built > 75 * SCALE


def test_wrong_trees(repo, rng, capsys):
    """dralint reports invalid-kustomization exactly when kustomize refuses the build."""
    refused = 0
    disagreements = []
    for number in range(200 * SCALE):
        files = tree(rng, namespace=rng.choice([None, None, "ml"]), most_patches=rng.choice([0, 0, 0, 1]))
        files["base/web.yaml"] = [SERVICE, o.thing("rbac.authorization.k8s.io/v1", "ClusterRole", "reader")]
        files["base/kustomization.yaml"]["resources"].append("web.yaml")
        rng.choice(CHANGES)(rng, Layer(files, rng.choice(["base", "extra", "mid", "top"])))
        root = write_tree(repo, number, files)

        real = kustomize_build(root)
        findings = [finding for finding in repo.findings(root) if finding["rule"] == "invalid-kustomization"]
        refused += bool(real.returncode)
        if bool(findings) != bool(real.returncode):
            disagreements.append(f"{root}: {[finding['message'] for finding in findings]} {real.stderr[-200:]!r}")
    with capsys.disabled():
        print(f"{refused} of {200 * SCALE} trees refused, {len(disagreements)} judged differently")
    assert not disagreements, "\n".join(disagreements)
    assert 50 * SCALE < refused < 170 * SCALE
