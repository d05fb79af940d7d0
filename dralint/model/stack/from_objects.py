"""Reads installations from custom resources and ConfigMaps."""

from collections.abc import Iterator

from dralint.bundles.helm.installed import KnownValues
from dralint.doubt import Doubt
from dralint.model.stack.installs import (
    DevicePlugin,
    DraDriver,
    GpuOperator,
    Install,
    KueueConfiguration,
    Switch,
    switch_of,
)
from dralint.source.manifest import Manifest
from dralint.source.nodes import ABSENT, YamlNode, wrap
from dralint.source.parsing.parser import parse_inline
from dralint.source.placeholders import UNKNOWN

GATES_VARIABLE = "FEATURE_GATES"
ROOT_VARIABLE = "NVIDIA_DRIVER_ROOT"
OPERATOR_DRIVER_ROOT = "/run/nvidia/driver"
_KUEUE_CONFIGURATION_GROUP = "config.kueue.x-k8s.io"


def installs_of_object(manifest: Manifest) -> Iterator[Install]:
    place = manifest.name_node
    spec = KnownValues(manifest.node.get("spec"))
    if manifest.doubt.has_any(Doubt.UNSEEN_CHANGE):
        spec = KnownValues(ABSENT, is_complete=False)

    if manifest.kind == "ConfigMap":
        for text in manifest.node.get("data").children:
            yield from kueue_configurations_in(manifest, text)
    elif (manifest.group, manifest.kind) == (_KUEUE_CONFIGURATION_GROUP, "Configuration"):
        yield KueueConfiguration(manifest=manifest, place=place, settings=manifest.node)
    elif (manifest.group, manifest.kind) == ("nvidia.com", "GPUCluster"):
        yield driver_of_operator(manifest, place, spec.below("draDriver"))
    elif (manifest.group, manifest.kind) == ("nvidia.com", "ClusterPolicy"):
        yield gpu_operator(manifest, place, spec)
        yield plugin_of_operator(manifest, place, spec)


def gpu_operator(manifest: Manifest, place: YamlNode, settings: KnownValues) -> GpuOperator:
    """The operator's chart has the same settings as a ClusterPolicy."""
    return GpuOperator(
        manifest=manifest,
        place=place,
        installs_driver=switch_of(settings.at("driver.enabled", default=True)),
        driver_root=settings.at("hostPaths.driverInstallDir", default=OPERATOR_DRIVER_ROOT),
    )


def plugin_of_operator(manifest: Manifest, place: YamlNode, settings: KnownValues) -> DevicePlugin:
    enabled = switch_of(settings.at("devicePlugin.enabled", default=True))
    return DevicePlugin(manifest=manifest, place=place, enabled=enabled, node_labels=set(), is_run_by_operator=True)


def driver_of_operator(manifest: Manifest, place: YamlNode, settings: KnownValues) -> DraDriver:
    """The DRA driver that the GPU Operator runs for a GPUCluster."""
    return DraDriver(
        manifest=manifest,
        place=place,
        version=settings.at("version").written,
        parts={"gpus": Switch(True), "computeDomains": switch_of(settings.at("computeDomains.enabled", default=True))},
        gates=settings.below("featureGates"),
        driver_root=ABSENT,
        node_labels=set(),
        is_run_by_operator=True,
        tolerations=wrap(UNKNOWN),
    )


def kueue_configurations_in(manifest: Manifest, text: YamlNode) -> Iterator[KueueConfiguration]:
    """`text` is a string that may hold one."""
    if _KUEUE_CONFIGURATION_GROUP not in text.written:
        return
    roots = parse_inline(text)
    if roots is None or manifest.doubt.has_any(Doubt.UNSEEN_CHANGE):
        yield KueueConfiguration(manifest=manifest, place=text, settings=wrap(UNKNOWN))
        return
    for root in roots:
        if root.get("kind").value == "Configuration":
            yield KueueConfiguration(manifest=manifest, place=root.get("kind"), settings=root)
