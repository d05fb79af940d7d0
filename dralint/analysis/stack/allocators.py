"""Which of NVIDIA's two allocators are installed: the device plugin, the DRA driver, both or neither."""

from collections.abc import Iterator

from dralint.analysis.stack.related import related_setting, where_installed
from dralint.bundles.helm.installed import GPU_OVERRIDE
from dralint.catalog import load_rule
from dralint.model.stack.installs import DevicePlugin, DraDriver, Install
from dralint.model.stack.lookup import installs_in_cluster, own_installs
from dralint.model.stack.nvidia_releases import serves_gpus, serves_legacy_limits
from dralint.model.view import BundleView
from dralint.problems import Problem, Related
from dralint.source.nodes import YamlNode

GPU_RESOURCE = "nvidia.com/gpu"
GPU_CLASS = "gpu.nvidia.com"
_MIXED_ALLOCATORS = load_rule("mixed-allocators")


def both_allocators(view: BundleView) -> Iterator[Problem]:
    """The finding is at the device plugin, unless only the inventory shows that."""
    drivers = installs_in_cluster(view, DraDriver)
    plugins = installs_in_cluster(view, DevicePlugin)
    if not drivers or not all(map(_serves_gpus_everywhere, drivers)):
        return
    driver = drivers[0]
    for plugin in filter(_runs_everywhere, own_installs(view, DevicePlugin)):
        if plugin.is_run_by_operator and any(each.is_run_by_operator for each in drivers):
            continue  # The operator runs only one of them.
        related = related_setting(driver, _gpu_setting(driver), "the DRA driver serves GPUs")
        yield _problem(plugin, plugin.enabled.node, f"the DRA driver {where_installed(driver)}", related)
    if plugins and plugins[0].is_from_inventory and any(map(_runs_everywhere, plugins)):
        for driver in own_installs(view, DraDriver):
            yield _problem(driver, _gpu_setting(driver), "the device plugin in the inventory", related=())


def _serves_gpus_everywhere(driver: DraDriver) -> bool:
    """A chart that lacks its override is not installed at all."""
    is_refused = driver.chart is not None and not driver.chart.values.at(GPU_OVERRIDE).value
    return serves_gpus(driver) and not is_refused and not driver.node_labels


def _runs_everywhere(plugin: DevicePlugin) -> bool:
    return plugin.enabled.is_on is True and not plugin.node_labels


def _gpu_setting(driver: DraDriver) -> YamlNode:
    override = [driver.chart.values.at(GPU_OVERRIDE)] if driver.chart else []
    return driver.place_of(driver.parts["gpus"].node, *override)


def _problem(install: Install, setting: YamlNode, rival: str, related: tuple[Related, ...]) -> Problem:
    own_name = "device plugin" if isinstance(install, DevicePlugin) else "DRA driver"
    return Problem(
        _MIXED_ALLOCATORS,
        install.place_of(setting).entry_span,
        f"this {own_name} hands out the same GPUs as {rival}, so two pods may get one device",
        manifest=install.manifest,
        help="set devicePlugin.enabled: false, or give each allocator its own nodes with kubeletPlugin.nodeSelector",
        related=related,
    )


def driver_serves_limits(view: BundleView) -> bool:
    """Whether the driver's own class has `extendedResourceName`, and no device plugin is known to take the limits."""
    drivers = installs_in_cluster(view, DraDriver)
    if not drivers or not all(map(serves_legacy_limits, drivers)):
        return False
    return all(plugin.enabled.is_on is False for plugin in installs_in_cluster(view, DevicePlugin))


def plugin_replaced_by_driver(view: BundleView) -> DevicePlugin | None:
    """The device plugin, if it is switched off and the DRA driver has all the GPUs.

    Without that driver, a cloud may well run a plugin of its own.
    """
    plugins = installs_in_cluster(view, DevicePlugin)
    drivers = installs_in_cluster(view, DraDriver)
    if not plugins or any(plugin.enabled.is_on is not False for plugin in plugins):
        return None
    return plugins[0] if drivers and all(map(_serves_gpus_everywhere, drivers)) else None
