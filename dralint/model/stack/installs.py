"""The facts that an installed program gives about its cluster, whichever way it is installed.

A setting is a node. One that is not in a file is a default or comes from the inventory, and a placeholder is unknown.
"""

from dataclasses import dataclass
from typing import NamedTuple

from dralint.bundles.helm.installed import InstalledChart, KnownValues
from dralint.model.pods.node_requirements import REQUIRED_TERMS
from dralint.source.manifest import Manifest
from dralint.source.nodes import ABSENT, YamlNode
from dralint.source.placeholders import UNKNOWN

_LABELS_OF_ALL_GPU_NODES = (
    "nvidia.com/gpu.present",
    "nvidia.com/gpu.deploy.",
    "feature.node.kubernetes.io/pci-",
    "feature.node.kubernetes.io/cpu-model.vendor_id",
    "kubernetes.io/os",
)


class Switch(NamedTuple):
    """A setting that is on or off."""

    is_on: bool | None
    """None if it is unknown."""
    node: YamlNode = ABSENT


def switch_of(node: YamlNode) -> Switch:
    """As a chart's `if` reads a value, so that the string "false" is on."""
    return Switch(None if node.is_unknown else bool(node.value), node)


def boolean_of(node: YamlNode) -> Switch:
    """As a Go program reads a flag. What it would refuse counts as unknown."""
    text = str(node.value)
    if text in ("1", "t", "T", "true", "True", "TRUE"):
        return Switch(True, node)
    return Switch(False if text in ("0", "f", "F", "false", "False", "FALSE") else None, node)


def narrowing_labels(node_selector: YamlNode, affinity: YamlNode) -> set[str]:
    """The labels that these select by, without those that every node with a GPU has. One may be a placeholder."""
    required = affinity.get_or_unknown("nodeAffinity").get_or_unknown(REQUIRED_TERMS)
    labels = set(node_selector.fields)
    labels.update(key.written for key in required.select("nodeSelectorTerms.*.*.*.key"))
    if node_selector.is_unknown or required.holds_unknown():
        labels.add(UNKNOWN)
    return {label for label in labels if not label.startswith(_LABELS_OF_ALL_GPU_NODES)}


@dataclass(frozen=True, eq=False, kw_only=True)
class Install:
    """One installation of a program."""

    manifest: Manifest
    """The object that installs it."""
    place: YamlNode
    """What stands for it in a finding, such as the name of its chart."""
    is_run_by_operator: bool = False
    """The GPU Operator runs it."""

    @property
    def is_from_inventory(self) -> bool:
        return not self.place.span.is_in_a_file

    def place_of(self, *settings: YamlNode) -> YamlNode:
        """The first of the settings that is written in a file, or else the installation itself."""
        return next((node for node in settings if node.span.is_in_a_file), self.place)


@dataclass(frozen=True, eq=False, kw_only=True)
class DraDriver(Install):
    """NVIDIA's DRA driver."""

    version: str
    """As it is written. It may be a range, or empty."""
    parts: dict[str, Switch]
    """Whether it serves `gpus` and `computeDomains`."""
    gates: KnownValues
    driver_root: YamlNode
    """Where it looks for the GPU driver on a node. It is absent if the GPU Operator sets it."""
    node_labels: set[str]
    """The labels by which it runs on only some of the nodes with a GPU."""
    tolerations: YamlNode
    """Absent for the default of its version."""
    chart: InstalledChart | None = None
    """Its own chart, unless that is rendered."""


@dataclass(frozen=True, eq=False, kw_only=True)
class GpuOperator(Install):
    """NVIDIA's GPU Operator."""

    installs_driver: Switch
    driver_root: YamlNode
    """Where the GPU driver is on a node."""


@dataclass(frozen=True, eq=False, kw_only=True)
class DevicePlugin(Install):
    """NVIDIA's device plugin, by itself or as a part of the GPU Operator."""

    enabled: Switch
    node_labels: set[str]


@dataclass(frozen=True, eq=False, kw_only=True)
class Kueue(Install):
    """Kueue's controller."""

    version: str
    gates: dict[str, Switch]
    """Those on its command line."""


@dataclass(frozen=True, eq=False, kw_only=True)
class KueueConfiguration(Install):
    """Kueue's Configuration, wherever it is written."""

    settings: YamlNode


@dataclass(frozen=True, eq=False, kw_only=True)
class KaiScheduler(Install):
    """The KAI Scheduler."""

    version: str
    queue_label: YamlNode
    """Absent for the default."""
