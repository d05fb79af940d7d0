"""NVIDIA's DRA driver is installed with settings that cannot work."""

from collections.abc import Iterator

from dralint.analysis.legacy_limits import classes_serving
from dralint.catalog import Severity, load_rule
from dralint.doubt import Doubt
from dralint.model.view import BundleView
from dralint.problems import Problem

RULE = load_rule("driver-settings")


def check(view: BundleView) -> Iterator[Problem]:
    if view.contents.installs:
        yield from _check_drivers(view)
    # An inventory's nodes show what they offer, and not-enough-devices goes by that.
    if view.project.definitions.installs and not view.cluster.inventory.has("Node"):
        yield from _check_legacy_limits(view)


def _check_drivers(view: BundleView) -> Iterator[Problem]:
    from dralint.analysis.stack import driver_nodes, driver_values
    from dralint.model.stack.installs import DraDriver
    from dralint.model.stack.lookup import own_installs

    for driver in own_installs(view, DraDriver):
        if driver.chart:
            yield from driver_values.refusals_of_chart(driver, driver.chart)
        yield from driver_values.problems_with_gates(driver)
        yield from driver_nodes.wrong_driver_root(view, driver)
        yield from driver_nodes.untolerated_nodes(view, driver)


def _check_legacy_limits(view: BundleView) -> Iterator[Problem]:
    from dralint.analysis.stack.allocators import GPU_RESOURCE, plugin_replaced_by_driver
    from dralint.analysis.stack.related import related_setting

    for workload in view.workloads(despite=Doubt.ANY):
        for _, limit in workload.limits:
            if limit.resource != GPU_RESOURCE or not limit.amount or workload.claim_refs:
                continue  # Beside a claim, it is double-request.
            plugin = plugin_replaced_by_driver(view)
            if plugin and not classes_serving(view, GPU_RESOURCE):
                yield Problem(
                    RULE,
                    limit.node.entry_span,
                    f"nothing serves {GPU_RESOURCE}: the device plugin is switched off, and no class takes its place",
                    manifest=workload.manifest,
                    help="ask by claim (dralint migrate does it)",
                    related=related_setting(plugin, plugin.enabled.node, "the device plugin is off"),
                    severity=Severity.WARNING,
                )
