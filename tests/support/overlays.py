"""A base with a legacy limit, and overlays that patch its count in each way that Kustomize has."""

import json
import textwrap

from tests.support import objects as o

_GPU = "nvidia.com/gpu"
_RESOURCES = "/spec/template/spec/containers/0/resources"
LIMIT = f"{_RESOURCES}/limits/nvidia.com~1gpu"
REQUEST = f"{_RESOURCES}/requests/nvidia.com~1gpu"
_TARGET = {"group": "apps", "version": "v1", "kind": "Deployment", "name": "app"}
_CONTAINER = o.container(uses=(), limits={"memory": "1Gi", _GPU: 1}, requests={"memory": "1Gi", _GPU: 1})
BASE = {
    "base/app.yaml": o.workload(namespace="ml", template=None, containers=[_CONTAINER]),
    "base/kustomization.yaml": o.kustomization("app.yaml"),
}


def overlay(name, base="../base", **fields):
    return {f"{name}/kustomization.yaml": o.kustomization(base, namespace=name, **fields)}


def merge_patch(count):
    container = {"name": "app", "resources": {"limits": {_GPU: count}, "requests": {_GPU: count}}}
    return o.thing("apps/v1", "Deployment", "app", "ml", spec={"template": {"spec": {"containers": [container]}}})


def replace(path, value):
    return {"op": "replace", "path": path, "value": value}


def _operations(count):
    return [replace(LIMIT, str(count)), replace(REQUEST, count)]


def _in_file(field, entry, make_patch):
    return lambda name, count: {**overlay(name, **{field: [entry]}), f"{name}/patch.yaml": o.dump(make_patch(count))}


def _inline(head, make_patch):
    def files(name, count):
        ((path, kustomization),) = overlay(name).items()
        return {path: o.dump(kustomization) + head + textwrap.indent(o.dump(make_patch(count)), " " * 6)}

    return files


COUNT_PATCHES = {
    "merge file": _in_file("patches", {"path": "patch.yaml"}, merge_patch),
    "old merge file": _in_file("patchesStrategicMerge", "patch.yaml", merge_patch),
    "json file": _in_file("patches", {"path": "patch.yaml", "target": _TARGET}, _operations),
    "old json file": _in_file("patchesJson6902", {"path": "patch.yaml", "target": _TARGET}, _operations),
    "json in json": lambda name, count: {
        **overlay(name, patches=[{"path": "patch.json", "target": _TARGET}]),
        f"{name}/patch.json": json.dumps(_operations(count), indent=2),
    },
    "whole resources": _in_file(
        "patches",
        {"path": "patch.yaml", "target": _TARGET},
        lambda count: [replace(_RESOURCES, {"limits": {_GPU: count}})],
    ),
    "inline merge": _inline("patches:\n  - patch: |-\n", merge_patch),
    "inline json": _inline("patches:\n  - target: {kind: Deployment}\n    patch: |\n", _operations),
}
"""Each takes the overlay's name and its count, and gives its files."""
