"""Whether NVIDIA's DRA driver suits the nodes: where it looks for the GPU driver, and which taints it tolerates."""

import posixpath
from collections.abc import Iterator
from typing import NamedTuple

from dralint.analysis.stack.related import related_setting
from dralint.catalog import Severity, load_rule
from dralint.edits import set_value
from dralint.kube.json_data import as_dict, as_str, dicts_in
from dralint.model.clusters.cluster_node import ClusterNode
from dralint.model.clusters.inventory import name_of
from dralint.model.stack.from_objects import OPERATOR_DRIVER_ROOT
from dralint.model.stack.installs import DraDriver, GpuOperator
from dralint.model.stack.lookup import installs_in_cluster
from dralint.model.stack.nvidia_releases import DRIVER_NAME, RELEASES, is_at_least, serves_gpus
from dralint.model.view import BundleView
from dralint.problems import Fix, Problem, Related
from dralint.scheduler.taints import first_untolerated

_RULE = load_rule("driver-settings")
_GKE_DRIVER_ROOT = "/home/kubernetes/bin/nvidia"
_GKE_LABEL_PREFIX = "cloud.google.com/gke-"
_GPU_LABELS = (
    "nvidia.com/gpu.present",
    "feature.node.kubernetes.io/pci-10de.present",
    "feature.node.kubernetes.io/pci-0300_10de.present",
    "feature.node.kubernetes.io/pci-0302_10de.present",
)
_GPU_TOLERATION = {"key": "nvidia.com/gpu", "operator": "Exists", "effect": "NoSchedule"}
_PASSING_TAINT_PREFIXES = ("node.kubernetes.io/", "node.cloudprovider.kubernetes.io/", "ToBeDeletedBy")
"""Such a taint comes and goes with the state of a node."""


class _DriverLocation(NamedTuple):
    """Where the GPU driver is on the nodes, and what shows that."""

    root: str
    reason: str
    related: tuple[Related, ...] = ()


def wrong_driver_root(view: BundleView, driver: DraDriver) -> Iterator[Problem]:
    """Only a warning, since the operator leaves a node alone that has a driver of its own."""
    written = driver.driver_root.text
    if not written:
        return
    root = _normalized(written)
    location = _driver_location(view, driver, root)
    if location is None or location.root == root:
        return
    fix = None
    if driver.chart is not None and driver.driver_root.span.is_in_a_file:
        fix = Fix(f"write {location.root}", (set_value(driver.driver_root, location.root),))
    yield Problem(
        _RULE,
        driver.place_of(driver.driver_root).entry_span,
        f"the DRA driver looks for the GPU driver in {root}, but {location.reason}",
        manifest=driver.manifest,
        help=f"set nvidiaDriverRoot: {location.root}",
        related=location.related,
        fix=fix,
        severity=Severity.WARNING,
    )


def _normalized(path: str) -> str:
    return posixpath.normpath("/" + path.lstrip("/"))


def _driver_location(view: BundleView, driver: DraDriver, root: str) -> _DriverLocation | None:
    operators = installs_in_cluster(view, GpuOperator)
    facts = {(operator.installs_driver.is_on, operator.driver_root.text) for operator in operators}
    if len(facts) > 1:
        return None
    installs_driver, operator_root = facts.pop() if facts else (False, None)
    if installs_driver is None:
        return None
    if installs_driver:
        if not operator_root:
            return None
        related = related_setting(operators[0], operators[0].installs_driver.node, "the operator installs it")
        operator_root = _normalized(operator_root)
        return _DriverLocation(operator_root, f"the GPU Operator installs it in {operator_root}", related)
    if root not in ("/", OPERATOR_DRIVER_ROOT):
        return None  # It was chosen for nodes that dralint knows nothing about.
    if operator_root == _GKE_DRIVER_ROOT or (root == "/" and _is_on_gke(view, driver)):
        return _DriverLocation(_GKE_DRIVER_ROOT, f"GKE installs it in {_GKE_DRIVER_ROOT}")
    if operator_root == OPERATOR_DRIVER_ROOT:
        related = related_setting(operators[0], operators[0].installs_driver.node, "the operator does not install it")
        return _DriverLocation("/", "the GPU Operator installs none, so it must be on the host", related)
    return None


def _is_on_gke(view: BundleView, driver: DraDriver) -> bool:
    if any(label.startswith(_GKE_LABEL_PREFIX) for label in driver.node_labels):
        return True
    return any(f"{_GKE_LABEL_PREFIX}accelerator" in node.labels for node in _nodes_of(view))


def untolerated_nodes(view: BundleView, driver: DraDriver) -> Iterator[Problem]:
    """A driver with selectors of its own may leave out nodes on purpose."""
    if not serves_gpus(driver) or driver.node_labels or driver.tolerations.holds_unknown():
        return
    tolerations = dicts_in(driver.tolerations.plain())
    if not driver.tolerations.present and is_at_least(driver, RELEASES.tolerates_gpu_taint_since):
        tolerations = [_GPU_TOLERATION]
    for node in _gpu_nodes_without_slices(view):
        lasting = [taint for taint in node.taints if not as_str(taint.get("key")).startswith(_PASSING_TAINT_PREFIXES)]
        if taint := first_untolerated(lasting, tolerations):
            yield Problem(
                _RULE,
                driver.place_of(driver.tolerations).head_span,
                f"the DRA driver does not tolerate the taint {taint.get('key')} of node {node.name}, "
                "so the GPUs of that node are not published",
                manifest=driver.manifest,
                help="add it to kubeletPlugin.tolerations",
                severity=Severity.WARNING,
            )
            return


def _gpu_nodes_without_slices(view: BundleView) -> Iterator[ClusterNode]:
    specs = [as_dict(item.get("spec")) for item in view.cluster.inventory.of_kind("ResourceSlice")]
    served = {as_str(spec.get("nodeName")) for spec in specs if spec.get("driver") == DRIVER_NAME}
    for node in _nodes_of(view):
        if node.name not in served and any(node.labels.get(label) == "true" for label in _GPU_LABELS):
            yield node


def _nodes_of(view: BundleView) -> Iterator[ClusterNode]:
    return (ClusterNode(name_of(node), node) for node in view.cluster.inventory.of_kind("Node"))
