"""Deterministic repositories and clusters of any size, for the benchmark."""

import json
import re
from pathlib import Path
from typing import Any

TEAMS = 50
DEVICE_APPS_PER_MISTAKE = 10
GPUS_PER_NODE = 8
PODS_PER_NODE = 5
REPLICAS = 2

DEPLOYMENT = """\
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {app}
  namespace: {team}
  labels:
    app.kubernetes.io/name: {app}
spec:
  replicas: {replicas}
  selector:
    matchLabels:
      app: {app}
  template:
    metadata:
      labels:
        app: {app}
    spec:
{pod_claims}      containers:
        - name: app
          image: registry.example.com/{app}:1.{number}
          ports:
            - name: http
              containerPort: 8080
          env:
{env}          readinessProbe:
            httpGet:
              path: /healthz
              port: http
          resources:
{container_claims}            requests:
              cpu: 500m
              memory: 1Gi
            limits:
              memory: 4Gi
"""
POD_CLAIMS = "      resourceClaims:\n        - name: gpu\n          resourceClaimTemplateName: {app}-gpu\n"
CONTAINER_CLAIMS = "            claims:\n              - name: {name}\n"
HEADER = "apiVersion: {api}\nkind: {kind}\nmetadata:\n  name: {name}\n  namespace: {team}\n"
SERVICE = "spec:\n  selector:\n    app: {app}\n  ports:\n    - name: http\n      port: 80\n      targetPort: http\n"
TEMPLATE = """\
spec:
  spec:
    devices:
      requests:
        - name: gpu
          exactly:
            deviceClassName: gpu.nvidia.com
            selectors:
              - cel:
                  expression: device.capacity['gpu.nvidia.com'].memory.compareTo(quantity('{memory}Gi')) >= 0
"""
KUSTOMIZATION = "apiVersion: kustomize.config.k8s.io/v1beta1\nkind: Kustomization\nresources:\n"
_AS_PEOPLE_WRITE = {
    r"(kind: Deployment\nmetadata:\n  name:) ": r"\1 &app ",
    r"  labels:\n    (app.kubernetes.io/name): .*": r"  labels: {\1: *app}",
    r"matchLabels:\n": r"matchLabels: &labels\n",
    r"      labels:\n        app: .*": r"      labels: *labels",
    r"          ports:\n": r'          command: ["sh", "-c"]\n          args:\n            - |\n              set -e\n'
    r"              exec serve --port 8080\n          ports:\n",
    r"- (name: SETTING.*)\n +(value: .*)": r"- {\1, \2}",
    r"claims:\n +- (name: .*)": r"claims: [{\1}]",
    r"expression: ": r"expression: >-\n                    ",
}
"""Replacements that give a manifest flow collections, anchors and blocks of text."""


def write_monorepo(root: Path, apps: int, percent: int, *, is_plain: bool = True) -> int:
    """`percent` of the apps ask for a device, and every tenth of those has a mistake. Returns how many mistakes."""
    device_apps = 0
    for number in range(apps):
        # This spreads the apps with a device evenly among the others.
        has_device = (number + 1) * percent // 100 > device_apps
        if has_device:
            device_apps += 1
        has_typo = has_device and device_apps % DEVICE_APPS_PER_MISTAKE == 0
        files = _app_files(number, has_device=has_device, has_typo=has_typo)
        files["kustomization.yaml"] = KUSTOMIZATION + "".join(f"  - {name}\n" for name in files)
        folder = root / "apps" / _team_name(number) / _app_name(number)
        folder.mkdir(parents=True)
        for name, text in files.items():
            (folder / name).write_text(text if is_plain else _as_people_write(text))
    return device_apps // DEVICE_APPS_PER_MISTAKE


def _as_people_write(text: str) -> str:
    for pattern, replacement in _AS_PEOPLE_WRITE.items():
        text = re.sub(pattern, replacement, text)
    return text


def _app_name(number: int) -> str:
    return f"app-{number:05}"


def _team_name(app_number: int) -> str:
    return f"team-{app_number % TEAMS:02}"


def _app_files(number: int, *, has_device: bool, has_typo: bool = False) -> dict[str, str]:
    app = _app_name(number)
    team = _team_name(number)
    data = "data:\n" + "".join(f"  key-{index}: value {number} {index}\n" for index in range(12))
    files = {
        "deployment.yaml": _deployment(number, has_device=has_device, has_typo=has_typo),
        "service.yaml": HEADER.format(api="v1", kind="Service", name=app, team=team) + SERVICE.format(app=app),
        "config.yaml": HEADER.format(api="v1", kind="ConfigMap", name=app, team=team) + data,
    }
    if has_device:
        header = HEADER.format(api="resource.k8s.io/v1", kind="ResourceClaimTemplate", name=f"{app}-gpu", team=team)
        files["gpu.yaml"] = header + TEMPLATE.format(memory=8 * (1 + number % 7))
    return files


def _deployment(number: int, *, has_device: bool, has_typo: bool) -> str:
    app = _app_name(number)
    env = [f"            - name: SETTING_{index}\n              value: v{number}-{index}\n" for index in range(6)]
    claim_name = "gpus" if has_typo else "gpu"
    return DEPLOYMENT.format(
        app=app,
        team=_team_name(number),
        number=number,
        replicas=REPLICAS,
        env="".join(env),
        pod_claims=POD_CLAIMS.format(app=app) if has_device else "",
        container_claims=CONTAINER_CLAIMS.format(name=claim_name) if has_device else "",
    )


def write_cluster(root: Path, nodes: int) -> None:
    """Write an inventory to cluster.json, and Deployments to schedule on it under apps/."""
    selector = {"cel": {"expression": "device.driver == 'gpu.nvidia.com'"}}
    items = [_object("resource.k8s.io/v1", "DeviceClass", "gpu.nvidia.com", spec={"selectors": [selector]})]
    for number in range(nodes):
        items += _node_and_slice(number)
    (root / "apps").mkdir(parents=True)
    (root / "cluster.json").write_text(json.dumps({"apiVersion": "v1", "kind": "List", "items": items}))
    for number in range(nodes * PODS_PER_NODE // REPLICAS):
        files = _app_files(number, has_device=True)
        (root / "apps" / f"{number:05}.yaml").write_text(f"{files['gpu.yaml']}---\n{files['deployment.yaml']}")


def _node_and_slice(number: int) -> list[dict[str, Any]]:
    name = f"node-{number:05}"
    node_status = {"allocatable": {"cpu": "96", "memory": "1Ti", "pods": "110"}}
    slice_spec = {
        "driver": "gpu.nvidia.com",
        "nodeName": name,
        "pool": {"name": name, "generation": 1, "resourceSliceCount": 1},
        "devices": [_gpu(number, index) for index in range(GPUS_PER_NODE)],
    }
    return [
        _object("v1", "Node", name, status=node_status),
        _object("resource.k8s.io/v1", "ResourceSlice", name, spec=slice_spec),
    ]


def _object(api_version: str, kind: str, name: str, **fields: object) -> dict[str, Any]:
    return {"apiVersion": api_version, "kind": kind, "metadata": {"name": name}, **fields}


def _gpu(node: int, number: int) -> dict[str, Any]:
    attributes = {
        "type": {"string": "gpu"},
        "uuid": {"string": f"GPU-{node:08}-{number}"},
        "productName": {"string": "NVIDIA H100 80GB HBM3"},
        "architecture": {"string": "Hopper"},
        "driverVersion": {"version": "580.65.6"},
        "resource.kubernetes.io/pcieRoot": {"string": f"pci0000:{number // 2}0"},
    }
    return {"name": f"gpu-{number}", "attributes": attributes, "capacity": {"memory": {"value": "81559Mi"}}}
