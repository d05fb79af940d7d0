"""Reads installations from the values of known charts."""

from collections.abc import Iterator

from dralint.bundles.helm.installed import InstalledChart, KnownValues, Product
from dralint.model.stack.from_objects import (
    GATES_VARIABLE,
    ROOT_VARIABLE,
    driver_of_operator,
    gpu_operator,
    kueue_configurations_in,
    plugin_of_operator,
)
from dralint.model.stack.installs import (
    DevicePlugin,
    DraDriver,
    Install,
    KaiScheduler,
    Kueue,
    KueueConfiguration,
    boolean_of,
    narrowing_labels,
    switch_of,
)
from dralint.source.manifest import Manifest
from dralint.source.nodes import ABSENT, wrap
from dralint.source.placeholders import UNKNOWN


def installs_of_chart(chart: InstalledChart, manifest: Manifest) -> Iterator[Install]:
    values = chart.values
    if chart.product is Product.DRA_DRIVER:
        yield _dra_driver(chart, manifest)
    elif chart.product is Product.GPU_OPERATOR:
        yield from _operator_and_its_parts(chart, manifest)
    elif chart.product is Product.DEVICE_PLUGIN:
        enabled = switch_of(values.at("devicePlugin.enabled", default=True))
        yield DevicePlugin(manifest=manifest, place=chart.named_at, enabled=enabled, node_labels=_node_labels(values))
    elif chart.product is Product.KUEUE:
        yield from _kueue(chart, manifest)
    else:
        label = values.at("podgrouper.queueLabelKey")
        yield KaiScheduler(manifest=manifest, place=chart.named_at, version=chart.version, queue_label=label)


def _dra_driver(chart: InstalledChart, manifest: Manifest) -> DraDriver:
    values = chart.values
    gates = values.below("featureGates")
    if _may_replace(chart, GATES_VARIABLE):
        gates = KnownValues(ABSENT, is_complete=False)
    root = values.at("nvidiaDriverRoot", default="/")
    if _may_replace(chart, ROOT_VARIABLE):
        root = wrap(UNKNOWN)
    tolerations = values.at("kubeletPlugin.tolerations")
    if _may_replace(chart, "tolerations"):
        tolerations = wrap(UNKNOWN)
    return DraDriver(
        manifest=manifest,
        place=chart.named_at,
        version=chart.version,
        parts={
            part: switch_of(values.at(f"resources.{part}.enabled", default=True)) for part in ("gpus", "computeDomains")
        },
        gates=gates,
        driver_root=root,
        node_labels=_node_labels(values.below("kubeletPlugin")),
        tolerations=tolerations,
        chart=chart,
    )


def _may_replace(chart: InstalledChart, word: str) -> bool:
    """Whether a patch, or the values of a single container, mention what the chart would print."""
    nodes = [*chart.release.post_patches, chart.values.root.at("kubeletPlugin", "containers")]
    return any(word in repr(node.plain()) for node in nodes)


def _node_labels(values: KnownValues) -> set[str]:
    return narrowing_labels(values.at("nodeSelector"), values.at("affinity"))


def _operator_and_its_parts(chart: InstalledChart, manifest: Manifest) -> Iterator[Install]:
    values = chart.values
    place = chart.named_at
    has_cluster_policy = values.root.at("clusterPolicy", "deployCR").value is not False
    has_gpu_cluster = values.root.at("gpuCluster", "deployCR").value is True
    if has_cluster_policy or has_gpu_cluster:  # Otherwise, an object elsewhere has the settings.
        yield gpu_operator(manifest, place, values)
    if has_gpu_cluster:
        yield driver_of_operator(manifest, place, values.below("draDriver"))
    elif has_cluster_policy:
        yield plugin_of_operator(manifest, place, values)


def _kueue(chart: InstalledChart, manifest: Manifest) -> Iterator[Install]:
    entries = chart.values.at("controllerManager.featureGates").items
    gates = {entry.get("name").written: boolean_of(entry.get("enabled")) for entry in entries}
    yield Kueue(manifest=manifest, place=chart.named_at, version=chart.version, gates=gates)

    text = chart.values.at("managerConfig.controllerManagerConfigYaml")
    configurations = list(kueue_configurations_in(manifest, text))
    yield from configurations
    if not configurations:
        settings = wrap(UNKNOWN if text.present else {})  # The chart's own maps no class.
        yield KueueConfiguration(manifest=manifest, place=chart.named_at, settings=settings)
