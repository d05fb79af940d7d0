"""A cluster's hardware, with the answers about it that do not change while pods are placed."""

from collections.abc import Iterable
from functools import cached_property, partial

from dralint.cel.analysis import Path
from dralint.cel.selector import Program, compile_selector
from dralint.kube.json_data import Json, as_str, dicts_in, get_path
from dralint.kube.release import SchedulerBug
from dralint.model.claims import Claim, DeviceClass
from dralint.model.clusters.cluster import Cluster
from dralint.model.clusters.cluster_node import BLOCKING_EFFECTS, ClusterNode
from dralint.model.clusters.hardware import Device, Hardware
from dralint.model.clusters.inventory import Inventory
from dralint.model.pods.node_requirements import NodeRequirements
from dralint.scheduler.allocation.selector_results import (
    DeviceGroups,
    SelectorResult,
    SelectorResults,
    programs_of,
    run_on_device,
)
from dralint.scheduler.node_filters import why_not_allowed

_EMPTY_TAINT_RULE_SELECTS_NOTHING_SINCE_MINOR = 37
"""Before, a rule without `deviceSelector` taints every device, although the API's description says none."""


class ClusterSnapshot:
    """The nodes and devices of an inventory, with nothing allocated."""

    described_class: DeviceClass | None = None
    """Set if the devices come from the setting `hardware` instead. They are then all of this class."""

    def __init__(self, inventory: Inventory, *, slices: Iterable[Json] = (), taint_rules: Iterable[Json] = ()) -> None:
        """`slices` and `taint_rules` are added to those of the inventory."""
        self.inventory = inventory
        self.release = inventory.release
        self.hardware = Hardware([*inventory.of_kind("ResourceSlice"), *slices], inventory.of_kind("Node"))
        self.bugs: frozenset[SchedulerBug] = frozenset()
        if self.release.has_gate("DRAConsumableCapacity"):
            self.bugs = self.release.scheduler_bugs

        self._device_groups: dict[tuple[Path, ...], DeviceGroups] = {}
        self._selector_results: dict[tuple[Program, ...], SelectorResults] = {}
        self._allowed_nodes: dict[tuple[str, bool], list[ClusterNode]] = {}
        for rule in [*inventory.of_kind("DeviceTaintRule"), *taint_rules]:
            self._apply_taint_rule(rule)
        if not self.release.has_gate("DRADeviceTaints"):
            for device in self.hardware.devices:
                device.taints.clear()

    @cached_property
    def assumed_nodes(self) -> list[ClusterNode]:
        """The nodes for which the inventory has no Node object."""
        return [node for node in self.hardware.nodes if node.is_assumed]

    def run_selectors(self, programs: tuple[Program, ...]) -> SelectorResults:
        if programs not in self._selector_results:
            paths = tuple(sorted({path for program in programs for path in program.paths}))
            if paths not in self._device_groups:
                self._device_groups[paths] = DeviceGroups(self.hardware.devices, paths)
            self._selector_results[programs] = SelectorResults(self._device_groups[paths], partial(self._run, programs))
        return self._selector_results[programs]

    def forget_answers(self) -> None:
        """For an editor, in which ever new selectors and pods are asked about."""
        self._device_groups.clear()
        self._selector_results.clear()
        self._allowed_nodes.clear()

    def _run(self, programs: tuple[Program, ...], device: Device) -> SelectorResult:
        return run_on_device(programs, device)

    def part_to_judge(self, claim: Claim) -> Claim:
        """The requests and constraints that these devices can answer for. An inventory answers for all."""
        return claim

    def allowed_nodes(self, pod: NodeRequirements, *, is_daemon: bool = False) -> list[ClusterNode]:
        """The nodes that the pod's selectors and tolerations allow, whatever else runs on them."""
        key = (pod.placement_key, is_daemon)
        if key not in self._allowed_nodes:
            nodes = self._nodes_worth_testing(pod)
            self._allowed_nodes[key] = [node for node in nodes if not why_not_allowed(node, pod, is_daemon=is_daemon)]
        return self._allowed_nodes[key]

    def _nodes_worth_testing(self, pod: NodeRequirements) -> list[ClusterNode]:
        """Those with the rarest label of the `nodeSelector`, so that many pods on many nodes take linear time."""
        if not pod.node_selector or self.assumed_nodes:
            return self.hardware.nodes
        by_label = [self._nodes_by_label.get((key, str(value)), []) for key, value in pod.node_selector.items()]
        return min(by_label, key=len)

    @cached_property
    def _nodes_by_label(self) -> dict[tuple[str, str], list[ClusterNode]]:
        by_label: dict[tuple[str, str], list[ClusterNode]] = {}
        for node in self.hardware.nodes:
            for key, value in node.labels.items():
                by_label.setdefault((key, str(value)), []).append(node)
        return by_label

    def _apply_taint_rule(self, rule: Json) -> None:
        selector = get_path(rule, "spec", "deviceSelector")
        taint = get_path(rule, "spec", "taint")
        if selector is None and self.release.minor < _EMPTY_TAINT_RULE_SELECTS_NOTHING_SINCE_MINOR:
            selector = {}
        if type(selector) is not dict or get_path(taint, "effect") not in BLOCKING_EFFECTS:
            return
        for device in self._devices_selected_by(selector):
            device.taints.append(taint)

    def _devices_selected_by(self, selector: Json) -> list[Device]:
        """Apply the `deviceSelector` of a DeviceTaintRule."""
        expressions = [as_str(get_path(item, "cel", "expression")) for item in dicts_in(selector.get("selectors"))]
        programs = tuple(compile_selector(expression, self.release) for expression in expressions)
        if class_name := as_str(selector.get("deviceClassName")):
            device_class = self.inventory.classes.get(class_name)
            if device_class is None:
                return []
            programs += programs_of(device_class.selectors)
        return [device for device in self.run_selectors(programs).passing if _has_names_of(selector, device)]


def _has_names_of(selector: Json, device: Device) -> bool:
    return (
        selector.get("driver") in (None, device.pool.driver)
        and selector.get("pool") in (None, device.pool.name)
        and selector.get("device") in (None, device.name)
    )


def snapshot_of(cluster: Cluster) -> ClusterSnapshot | None:
    """None if the cluster's inventory says nothing about devices."""
    if not cluster.inventory.has("ResourceSlice"):
        return None
    return cluster.cache.get("snapshot", lambda: ClusterSnapshot(cluster.inventory))
