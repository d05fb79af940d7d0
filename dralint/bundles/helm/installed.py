"""Finds the releases of the charts whose settings decide what a claim gets: drivers, device plugins and queues."""

from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple

from dralint.bundles.helm.charts import chart_metadata, default_values
from dralint.bundles.helm.release import ChartRelease, Render
from dralint.bundles.helm.values import merge_values
from dralint.source.files import Files
from dralint.source.nodes import ABSENT, YamlNode, wrap
from dralint.source.placeholders import UNKNOWN


class Product(Enum):
    """What a chart installs."""

    DRA_DRIVER = auto()
    GPU_OPERATOR = auto()
    DEVICE_PLUGIN = auto()
    KUEUE = auto()
    KAI = auto()


_PRODUCTS = {
    "nvidia-dra-driver-gpu": Product.DRA_DRIVER,
    "dra-driver-nvidia-gpu": Product.DRA_DRIVER,
    "k8s-dra-driver-gpu": Product.DRA_DRIVER,
    "gpu-operator": Product.GPU_OPERATOR,
    "nvidia-device-plugin": Product.DEVICE_PLUGIN,
    "kueue": Product.KUEUE,
    "kai-scheduler": Product.KAI,
}
GPU_OVERRIDE = "gpuResourcesEnabledOverride"
"""The value without which the DRA driver's chart refuses to serve GPUs."""


class KnownValues(NamedTuple):
    """The values of a release that no unread layer can change."""

    root: YamlNode
    is_complete: bool = True

    def at(self, path: str, default: object = None) -> YamlNode:
        """The value at a dotted path. One that is not written is the default, or a placeholder if it is unknown."""
        node = self.root
        for key in path.split("."):
            node = node.get_or_unknown(key)
        if node is not ABSENT:  # A null removes the default.
            return node
        return wrap(default if self.is_complete else UNKNOWN)

    def below(self, path: str) -> "KnownValues":
        return KnownValues(self.at(path), self.is_complete)


class InstalledChart(NamedTuple):
    """A known chart that is not rendered, so that only its values show what it does."""

    product: Product
    name: str
    version: str
    """It may be a range, or empty."""
    named_at: YamlNode
    values: KnownValues
    release: ChartRelease
    """Its own release, or that of the chart which depends on it."""


def charts_of_unrendered(files: Files, release: ChartRelease) -> Iterator[InstalledChart]:
    if release.chart_folder is None:
        yield from chart_from_registry(release)
        return
    metadata = chart_metadata(files, release.chart_folder)
    name = metadata.get("name").written
    if product := _PRODUCTS.get(name):
        values = _values_in_project(files, release, release.chart_folder)
        yield InstalledChart(product, name, metadata.get("version").written, release.declared_at, values, release)
    yield from _dependencies(files, release, release.chart_folder)


def chart_from_registry(release: ChartRelease) -> Iterator[InstalledChart]:
    """Without the chart's name, as when its source is not in view, the name of that source has to do."""
    _, _, name = (release.chart_name or release.declared_at.written).rstrip("/").rpartition("/")
    product = _PRODUCTS.get(name)
    if not product and not release.chart_name:
        has_its_value = any(layer.get(GPU_OVERRIDE).present for layer in release.values.layers)
        product = Product.DRA_DRIVER if has_its_value else None
    if product:
        values = KnownValues(merge_values(release.values.final_layers), release.values.is_complete)
        yield InstalledChart(product, name, release.chart_version, release.declared_at, values, release)


def charts_missing_from(files: Files, render: Render) -> Iterator[InstalledChart]:
    """The dependencies that helm has not printed, because they are not in the project."""
    release = render.release
    missing_names = {dependency.name for dependency in render.chart.missing_dependencies}
    if missing_names and release.is_installed:
        dependencies = _dependencies(files, release, render.chart.folder)
        yield from (chart for chart in dependencies if chart.name in missing_names)


def _dependencies(files: Files, release: ChartRelease, folder: str) -> Iterator[InstalledChart]:
    for entry in chart_metadata(files, folder).get("dependencies").items:
        name = entry.get("name")
        product = _PRODUCTS.get(name.written)
        if product is None:
            continue
        values = _values_in_project(files, release, folder)
        if _is_enabled(entry, values):
            own_values = values.below(entry.get("alias").written or name.written)
            yield InstalledChart(product, name.written, entry.get("version").written, name, own_values, release)


def _values_in_project(files: Files, release: ChartRelease, folder: str) -> KnownValues:
    values = release.values
    layers = values.final_layers
    if values.is_complete and not values.replaces_defaults:
        layers = (default_values(files, folder), *layers)
    return KnownValues(merge_values(layers), values.is_complete)


def _is_enabled(dependency: YamlNode, values: KnownValues) -> bool:
    """As in helm, the first condition with a value decides, and then the tags. What is unknown counts as off."""
    for path in dependency.get("condition").written.split(","):
        if path.strip() and (switch := values.at(path.strip())).present:
            return switch.value is True
    tags = [values.at("tags").get_or_unknown(tag.written) for tag in dependency.get("tags").items]
    switches = [tag.value for tag in tags if tag.present]
    return not switches or True in switches
