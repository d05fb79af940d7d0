"""Loads what runs already, from the inventory's pods and claims."""

import re
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from dralint.kube.json_data import Json, as_dict, as_str, dicts_in, get_path
from dralint.lazy_regex import lazy_regex
from dralint.model.claims import ClaimKind
from dralint.model.clusters.hardware import Device, DeviceId
from dralint.model.clusters.inventory import Inventory, NamespacedName, has_ended, namespaced_name
from dralint.model.pods.node_requirements import NodeRequirements, read_amounts
from dralint.scheduler.allocation.allocations import AllocatedDevice, Allocation
from dralint.scheduler.pod_sets import PodSet
from dralint.scheduler.state import ClusterState

_RANDOM = "[bcdfghjklmnpqrstvwxz2456789]"
"""A character of the suffixes that Kubernetes generates."""
_GENERATED_NAME = lazy_regex(rf"(?P<owner>.+)-{_RANDOM}{{5}}")
_POD_NAME_BY_OWNER_KIND = {
    "Deployment": re.compile(rf"(?P<owner>.+)-{_RANDOM}{{6,10}}-{_RANDOM}{{5}}"),
    "StatefulSet": re.compile(r"(?P<owner>.+)-\d+"),
    "CronJob": re.compile(rf"(?P<owner>.+)-\d{{8,}}-{_RANDOM}{{5}}"),
    "DaemonSet": _GENERATED_NAME,
    "Job": _GENERATED_NAME,
    "ReplicaSet": _GENERATED_NAME,
}
_JOB_OF_CRON_JOB = lazy_regex(r"(?P<owner>.+)-\d{8,}")
_LABEL_BY_OWNER_KIND = {
    "HelmRelease": "app.kubernetes.io/instance",
    "JobSet": "jobset.sigs.k8s.io/jobset-name",
    "LeaderWorkerSet": "leaderworkerset.sigs.k8s.io/name",
}


def requirements_of(pod: Json) -> NodeRequirements:
    labels = as_dict(get_path(pod, "metadata", "labels"))
    return NodeRequirements(as_dict(pod.get("spec")), labels, namespaced_name(pod).namespace, is_admitted=True)


def load_running(state: ClusterState, *, replacing: Iterable[PodSet] = ()) -> None:
    """The pods of the `replacing` workloads are left out, and so are the claims that only they use."""
    replaced = _ReplacedWorkloads(state.snapshot.inventory, replacing)
    _load_pods(state, replaced)
    _load_claims(state, replaced)


class _Owner(NamedTuple):
    """An object that a pod may belong to."""

    kind: str
    name: str


class _ReplacedWorkloads:
    """The workloads whose running pods a plan replaces."""

    def __init__(self, inventory: Inventory, pod_sets: Iterable[PodSet]) -> None:
        self._inventory = inventory
        self._namespaces: dict[_Owner, set[str | None]] = {}
        for pod_set in pod_sets:
            object_name, _, _ = pod_set.name.partition("/")
            self._namespaces.setdefault(_Owner(pod_set.kind, object_name), set()).add(pod_set.namespace)

    def has_pod(self, namespace: str, name: str) -> bool:
        """A workload without a namespace may go to any."""
        pod = self._inventory.get("Pod", namespace, name)
        owners = _owners_by_name(name) if pod is None else _owners_of(pod)
        for owner in [_Owner("Pod", name), *owners]:
            namespaces = self._namespaces.get(owner, ())
            if namespace in namespaces or None in namespaces:
                return True
        return False


def _owners_of(pod: Json) -> list[_Owner]:
    labels = as_dict(get_path(pod, "metadata", "labels"))
    owners = [_Owner(kind, as_str(labels[key])) for kind, key in _LABEL_BY_OWNER_KIND.items() if key in labels]
    for reference in dicts_in(get_path(pod, "metadata", "ownerReferences")):
        owner = _Owner(as_str(reference.get("kind")), as_str(reference.get("name")))
        owners.append(owner)
        if owner.kind == "ReplicaSet" and "-" in owner.name:
            deployment, _, _ = owner.name.rpartition("-")
            owners.append(_Owner("Deployment", deployment))
        elif owner.kind == "Job" and (match := _JOB_OF_CRON_JOB.fullmatch(owner.name)):
            owners.append(_Owner("CronJob", match["owner"]))
    return owners


def _owners_by_name(pod_name: str) -> list[_Owner]:
    """For a pod that the inventory lacks, every owner that could have given it this name."""
    owners = []
    for kind, pattern in _POD_NAME_BY_OWNER_KIND.items():
        if match := pattern.fullmatch(pod_name):
            owners.append(_Owner(kind, match["owner"]))
    return owners


def _load_pods(state: ClusterState, replaced: _ReplacedWorkloads) -> None:
    for pod in state.snapshot.inventory.of_kind("Pod"):
        node = state.snapshot.hardware.nodes_by_name.get(as_str(get_path(pod, "spec", "nodeName")))
        if node and not has_ended(pod) and not replaced.has_pod(*namespaced_name(pod)):
            state.node_usage.add(node, requirements_of(pod))


def _load_claims(state: ClusterState, replaced: _ReplacedWorkloads) -> None:
    claims = state.snapshot.inventory.of_kind(ClaimKind.CLAIM)
    if not claims:
        return
    devices_by_id = {device.id: device for device in state.snapshot.hardware.devices}
    for claim in claims:
        status = get_path(claim, "status", "allocation")
        if status is None:
            continue
        claim_name = namespaced_name(claim)
        pod_names = [as_str(consumer.get("name")) for consumer in dicts_in(get_path(claim, "status", "reservedFor"))]
        staying = [name for name in pod_names if not replaced.has_pod(claim_name.namespace, name)]
        if pod_names and not staying:
            continue
        allocation = _read_allocation(claim_name, as_dict(status), staying, devices_by_id)
        state.device_usage.add(allocation)
        state.shared_claims[claim_name] = allocation


def _read_allocation(
    claim_name: NamespacedName, status: Json, pod_names: list[str], devices_by_id: dict[DeviceId, Device]
) -> Allocation:
    """A device that no slice publishes any more is left out."""
    devices = []
    for result in dicts_in(get_path(status, "devices", "results")):
        device_id = DeviceId(as_str(result.get("driver")), as_str(result.get("pool")), as_str(result.get("device")))
        if device := devices_by_id.get(device_id):
            devices.append(_read_result(result, device))
    node_names = [allocated.device.node_name for allocated in devices if allocated.device.node_name]
    return Allocation(
        namespace=claim_name.namespace,
        name=claim_name.name,
        devices=devices,
        consumers=Counter(f"Pod {claim_name.namespace}/{name}" for name in pod_names),
        node_name=node_names[0] if node_names else None,
        node_selector=status.get("nodeSelector"),
        is_from_inventory=True,
    )


def _read_result(result: Json, device: Device) -> AllocatedDevice:
    is_a_share = device.is_shareable and (result.get("shareID") or result.get("consumedCapacity"))
    return AllocatedDevice(
        request=as_str(result.get("request")),
        device=device,
        consumed_capacity=read_amounts(result.get("consumedCapacity")) if is_a_share else None,
        admin_access=result.get("adminAccess") is True,
    )
