"""The values that a policy's CEL expression sees. docs/policies.md describes them, and they are a public contract.

A field whose value is not known is left out, so `has()` tells whether it is.
"""

import os
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from dralint.analysis.counting.demands import DeviceLimit, device_limits
from dralint.analysis.counting.pod_counts import most_pods
from dralint.analysis.device_counts import count_devices
from dralint.cel.values import Quantity
from dralint.kube.json_data import Json
from dralint.model.claims import Claim, ClaimKind, OpaqueConfig, RequestOption
from dralint.model.pods.workloads import Workload
from dralint.model.references.links import Link
from dralint.model.view import BundleView
from dralint.policies.namespace_labels import namespace_labels
from dralint.policies.targets import workload_target

FIELDS = {
    "Workload": {
        "kind": "string",
        "name": "string",
        "namespace": "string",
        "path": "string",
        "labels": "map(string, string)",
        "annotations": "map(string, string)",
        "object": "dyn",
        "namespaceLabels": "map(string, string)",
        "cluster": "string",
        "clusterLabels": "map(string, string)",
        "pods": "int",
        "maxPods": "int",
        "devicesPerPod": "int",
        "devices": "int",
        "maxDevices": "int",
        "perNode": "bool",
        "claims": "list(Claim)",
        "requests": "list(Request)",
        "legacyLimits": "map(string, int)",
        "choices": "list(list(Request))",
    },
    "Claim": {
        "name": "string",
        "source": "string",
        "shared": "bool",
        "resolved": "bool",
        "count": "int",
        "devices": "int",
        "maxDevices": "int",
        "requests": "list(Request)",
        "parameters": "list(dyn)",
    },
    "Request": {
        "name": "string",
        "deviceClass": "string",
        "driver": "string",
        "allocationMode": "string",
        "count": "int",
        "devices": "int",
        "maxDevices": "int",
        "adminAccess": "bool",
        "shared": "bool",
        "alternative": "bool",
        "selectors": "list(string)",
        "classSelectors": "list(string)",
        "capacity": "map(string, Quantity)",
        "parameters": "list(dyn)",
        "products": "list(string)",
    },
}
"""The CEL type of each field, by the type that has the field."""

WHY_UNKNOWN = {
    "namespaceLabels": "the labels of its namespace are not known; add the Namespace to the project, or an inventory",
    "parameters": "the parameters of a claim or of its class are not all known",
    "products": "the products that it could get are not known; add an inventory, or say more under `hardware`",
}
"""The fields that may be left out, each with the end of a skip's sentence."""


class ProjectFacts(NamedTuple):
    """What the view takes from the configuration."""

    root: str
    """The folder that `path` counts from."""
    labels_by_cluster: Mapping[str, dict[str, str]]


class _Copies(NamedTuple):
    """How often a claim or a limit exists: once the workload is applied, and at its largest."""

    now: int
    most: int

    def totals(self, count: int) -> Json:
        return {"count": count, "devices": count * self.now, "maxDevices": count * self.most}


def workload_value(view: BundleView, pod_sets: Sequence[Workload], facts: ProjectFacts) -> Json:
    """One pod set, or all those of one object together. Its `claims` are in the order of their `claim_refs`."""
    labels: dict[str, str] = {}
    for workload in pod_sets:
        labels |= workload_target(workload).labels
    return {
        **_surroundings(view, pod_sets[0], facts),
        **_claims_and_limits(view, pod_sets),
        "labels": labels,
        "pods": sum(workload.min_pods for workload in pod_sets),
        "maxPods": sum(most_pods(view, workload).most for workload in pod_sets),
        "perNode": any(workload.per_node for workload in pod_sets),
        "legacyLimits": _largest_legacy_limits(view, pod_sets),
    }


def _claims_and_limits(view: BundleView, pod_sets: Sequence[Workload]) -> Json:
    claims: list[Json] = []
    limits: list[Json] = []
    devices_per_pod = 0
    counted_claims: set[Claim] = set()
    for workload in pod_sets:
        part = _PodSetView(view, workload)
        links = view.links_of(workload)
        own_claims = [part.claim_value(link, is_counted=link.claim not in counted_claims) for link in links]
        counted_claims.update(link.claim for link in links if link.claim)
        claims += own_claims
        limits += map(part.limit_value, device_limits(view, workload))
        devices_per_pod = max(devices_per_pod, _total(own_claims, "count"))
    choices = [options for claim in claims for options in _by_request(claim)]
    return {
        "devicesPerPod": devices_per_pod,
        "devices": _total(claims, "devices"),
        "maxDevices": _total(claims, "maxDevices"),
        "claims": claims,
        "requests": [request for claim in claims for request in claim["requests"]],
        "choices": choices + [[limit] for limit in limits],
    }


def _total(claims: list[Json], field: str) -> int:
    return sum(int(claim[field]) for claim in claims)


def _largest_legacy_limits(view: BundleView, pod_sets: Sequence[Workload]) -> dict[str, int]:
    limits: dict[str, int] = {}
    for workload in pod_sets:
        for name, amount in workload.requirements.resources.items():
            if view.project.drivers.legacy(name):
                limits[name] = max(int(amount), limits.get(name, 0))
    return limits


def _by_request(claim: Json) -> list[list[Json]]:
    """An option of `firstAvailable` has the name `request/option`."""
    options_by_request: dict[str, list[Json]] = {}
    for option in claim["requests"]:
        request, _, _ = option["name"].partition("/")
        options_by_request.setdefault(request, []).append(option)
    return list(options_by_request.values())


def _surroundings(view: BundleView, workload: Workload, facts: ProjectFacts) -> Json:
    """The fields that are the same for all pod sets of an object."""
    manifest = workload.manifest
    path = workload_target(workload).path
    if os.path.isabs(path):
        path = os.path.relpath(path, facts.root).replace(os.sep, "/")
    return {
        "kind": manifest.kind,
        "name": manifest.name,
        "namespace": workload.namespace or "",
        "path": path,
        "annotations": manifest.annotations,
        "object": manifest.node.plain_without_nulls(),
        "cluster": view.cluster.name,
        "clusterLabels": facts.labels_by_cluster.get(view.cluster.name, {}),
        **_if_known(namespaceLabels=namespace_labels(view, workload)),
    }


def _if_known(**fields: object) -> Json:
    return {name: value for name, value in fields.items() if value is not None}


class _PodSetView:
    """Makes the claims and requests of one pod set."""

    def __init__(self, view: BundleView, workload: Workload) -> None:
        self._view = view
        self._workload = workload
        self._pods = _Copies(workload.min_pods, most_pods(view, workload).most)

    def claim_value(self, link: Link, *, is_counted: bool) -> Json:
        """`is_counted` is false if another pod set of the object has the same claim. A shared one then adds nothing."""
        claim = link.claim
        is_shared = link.ref.kind is ClaimKind.CLAIM
        copies = _Copies(int(is_counted), int(is_counted)) if is_shared else self._pods
        options = claim.options if claim else []
        return {
            "name": link.ref.name,
            "source": link.ref.target.written,
            "shared": is_shared,
            "resolved": claim is not None,
            **copies.totals(count_devices(claim, lambda option: True) if claim else 0),
            "requests": [
                self._request_value(claim, option, copies, is_shared=is_shared) for option in options if claim
            ],
            **_if_known(parameters=self._parameters(claim, options) if claim else []),
        }

    def _request_value(self, claim: Claim, option: RequestOption, copies: _Copies, *, is_shared: bool) -> Json:
        return {
            "name": option.name,
            "deviceClass": option.class_node.written,
            "driver": self._driver_name(option),
            "allocationMode": "ExactCount" if option.count else "All",
            **copies.totals(option.max_devices),
            "adminAccess": option.admin_access,
            "shared": is_shared,
            "alternative": option.name != option.request,
            "selectors": [selector.node.written for selector in option.selectors],
            "classSelectors": self._class_selectors(option.class_name),
            "capacity": {name: Quantity(amount) for name, amount in option.capacity.items()},
            **_if_known(parameters=self._parameters(claim, [option]), products=self._products(option)),
        }

    def limit_value(self, asked: DeviceLimit) -> Json:
        """A limit as the request that asks for the same devices."""
        legacy = self._view.project.drivers.legacy(asked.limit.resource)
        device_class = self._view.device_class(asked.class_name)
        driver = legacy.profile.driver if legacy else device_class and device_class.driver
        return {
            "name": asked.limit.resource,
            "deviceClass": asked.class_name or "",
            "driver": driver or "",
            "allocationMode": "ExactCount",
            **self._pods.totals(asked.amount),
            "adminAccess": False,
            "shared": False,
            "alternative": False,
            "selectors": [legacy.selector] if legacy and legacy.selector else [],
            "classSelectors": self._class_selectors(asked.class_name),
            "capacity": {},
            "parameters": [],
            **_if_known(products=self._products(asked)),
        }

    def _class_selectors(self, class_name: str | None) -> list[str]:
        device_class = self._view.device_class(class_name)
        if device_class is None:
            return []
        return [selector.node.written for selector in device_class.selectors]

    def _driver_name(self, option: RequestOption) -> str:
        device_class = self._view.device_class(option.class_name)
        if device_class and device_class.driver:
            return device_class.driver
        profile = self._view.profile(option)
        return profile.driver if profile else ""

    def _parameters(self, claim: Claim, options: list[RequestOption]) -> list[object] | None:
        """Those that apply to any of the options: first their classes', and then the claim's own."""
        classes = list(dict.fromkeys(filter(None, (self._view.device_class(item.class_name) for item in options))))
        if not claim.has_known_configs or not all(device_class.has_known_configs for device_class in classes):
            return None
        configs = [config for device_class in classes for config in device_class.configs]
        for config in claim.configs:
            if any(self._applies(config, option) for option in options):
                configs.append(config)
        return [config.parameters.plain_without_nulls() for config in configs if config.parameters.present]

    def _applies(self, config: OpaqueConfig, option: RequestOption) -> bool:
        is_for_driver = self._driver_name(option) in ("", config.driver.written)
        return is_for_driver and option.is_among([name.written for name in config.requests])

    def _products(self, asked: RequestOption | DeviceLimit) -> list[str] | None:
        if not self._view.cluster.has_inventory_or_hardware:
            return None
        from dralint.analysis.counting import cluster_devices  # This loads the scheduler.

        if isinstance(asked, DeviceLimit):
            return cluster_devices.products_for_limit(
                self._view, self._workload, asked.class_name, asked.limit.resource
            )
        return cluster_devices.products_for_request(self._view, self._workload, asked)
