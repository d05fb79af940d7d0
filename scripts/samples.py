"""Deterministic repositories and clusters of any size, for the benchmark."""

import json
from pathlib import Path
from typing import Any

DEPLOYMENT = """\
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {app}
  namespace: {team}
  labels:
    app.kubernetes.io/name: {app}
spec:
  replicas: 2
  selector:
    matchLabels:
      app: {app}
  template:
    metadata:
      labels:
        app: {app}
    spec:
{entries}      containers:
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
{uses}            requests:
              cpu: 500m
              memory: 1Gi
            limits:
              memory: 4Gi
"""
ENTRIES = "      resourceClaims:\n        - name: gpu\n          resourceClaimTemplateName: {app}-gpu\n"
HEAD = "apiVersion: {api}\nkind: {kind}\nmetadata:\n  name: {name}\n  namespace: {team}\n"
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


def write_monorepo(root: Path, apps: int, percent: int) -> int:
    """`percent` of the apps ask for a device, and every tenth of those has a mistake. Returns how many do."""
    with_devices = 0
    for number in range(apps):
        has_device = (number + 1) * percent // 100 > number * percent // 100
        with_devices += has_device
        files = _app(number, has_device, "gpus" if with_devices % 10 == 0 else "gpu")
        files["kustomization.yaml"] = KUSTOMIZATION + "".join(f"  - {name}\n" for name in files)
        folder = root / "apps" / f"team-{number % 50:02}" / f"app-{number:05}"
        folder.mkdir(parents=True)
        for name, text in files.items():
            (folder / name).write_text(text)
    return with_devices // 10


def _app(number: int, has_device: bool, use: str) -> dict[str, str]:
    app, team = f"app-{number:05}", f"team-{number % 50:02}"
    deployment = DEPLOYMENT.format(
        app=app,
        team=team,
        number=number,
        env="".join(f"            - name: SETTING_{n}\n              value: v{number}-{n}\n" for n in range(6)),
        entries=ENTRIES.format(app=app) * has_device,
        uses=f"            claims:\n              - name: {use}\n" * has_device,
    )
    data = "data:\n" + "".join(f"  key-{n}: value {number} {n}\n" for n in range(12))
    files = {
        "deployment.yaml": deployment,
        "service.yaml": HEAD.format(api="v1", kind="Service", name=app, team=team) + SERVICE.format(app=app),
        "config.yaml": HEAD.format(api="v1", kind="ConfigMap", name=app, team=team) + data,
    }
    if has_device:
        head = HEAD.format(api="resource.k8s.io/v1", kind="ResourceClaimTemplate", name=f"{app}-gpu", team=team)
        files["gpu.yaml"] = head + TEMPLATE.format(memory=8 * (1 + number % 7))
    return files


def write_cluster(root: Path, nodes: int) -> None:
    """Nodes of 8 GPUs in cluster.json, and five pods for each node, as Deployments of two, under apps/."""
    selector = {"cel": {"expression": "device.driver == 'gpu.nvidia.com'"}}
    items = [_item("resource.k8s.io/v1", "DeviceClass", "gpu.nvidia.com", spec={"selectors": [selector]})]
    for number in range(nodes):
        name = f"node-{number:05}"
        items.append(_item("v1", "Node", name, status={"allocatable": {"cpu": "96", "memory": "1Ti", "pods": "110"}}))
        pool = {"name": name, "generation": 1, "resourceSliceCount": 1}
        spec = {
            "driver": "gpu.nvidia.com",
            "nodeName": name,
            "pool": pool,
            "devices": [_gpu(number, n) for n in range(8)],
        }
        items.append(_item("resource.k8s.io/v1", "ResourceSlice", name, spec=spec))
    (root / "apps").mkdir(parents=True)
    (root / "cluster.json").write_text(json.dumps({"apiVersion": "v1", "kind": "List", "items": items}))
    for number in range(nodes * 5 // 2):
        files = _app(number, True, "gpu")
        (root / "apps" / f"{number:05}.yaml").write_text(f"{files['gpu.yaml']}---\n{files['deployment.yaml']}")


def _item(api_version: str, kind: str, name: str, **fields: Any) -> dict[str, Any]:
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
