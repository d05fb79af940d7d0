"""Whether NVIDIA's DRA driver, as it is installed, has the classes and the features that a claim asks for."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from dralint.analysis.stack.related import related_setting, where_installed
from dralint.catalog import Effect, Severity, load_rule
from dralint.model.claims import Claim, OpaqueConfig
from dralint.model.stack.installs import DraDriver
from dralint.model.stack.lookup import installs_in_cluster
from dralint.model.stack.nvidia_releases import RELEASES, DriverClass, gate_of, is_at_least, lacks_feature
from dralint.model.view import BundleView
from dralint.problems import Problem
from dralint.source.manifest import Manifest
from dralint.source.nodes import YamlNode
from dralint.words import closest, quote

_DRIVER_CONFIG = load_rule("driver-config")
_UNKNOWN_DEVICE_CLASS = load_rule("unknown-device-class")


class _GatedFeature(NamedTuple):
    """A value that works only with one of the driver's feature gates."""

    node: YamlNode
    gate: str


def gates_of_parameters(view: BundleView, manifest: Manifest, config: OpaqueConfig) -> Iterator[Problem]:
    for feature in _gated_parameters(config):
        yield from _check_gate(view, manifest, feature)


def gates_of_classes(view: BundleView, claim: Claim) -> Iterator[Problem]:
    """Without its gate, the driver publishes no device of such a class."""
    checked_gates = {feature.gate for config in claim.configs for feature in _gated_parameters(config)}
    for option in claim.options:
        driver_class = RELEASES.classes.get(option.class_name or "")
        gate = driver_class.gate if driver_class else None
        if gate and gate not in checked_gates and not switched_off_class(view, claim.manifest, option.class_node):
            for problem in _check_gate(view, claim.manifest, _GatedFeature(option.class_node, gate)):
                yield replace(problem, effect=Effect.PENDING, outcome=_UNKNOWN_DEVICE_CLASS.outcome)


def _gated_parameters(config: OpaqueConfig) -> Iterator[_GatedFeature]:
    for parameter in RELEASES.gated_parameters:
        for node in config.parameters.select(parameter.path):
            if node.value == parameter.value:
                yield _GatedFeature(node, parameter.gate)


def _check_gate(view: BundleView, manifest: Manifest, feature: _GatedFeature) -> Iterator[Problem]:
    node, gate = feature
    drivers = installs_in_cluster(view, DraDriver)
    if not drivers:
        yield Problem(
            _DRIVER_CONFIG,
            node.span,
            f"{node.written} needs the driver's feature gate {gate}, which is off by default",
            manifest=manifest,
            help=f"check that the driver is installed with featureGates.{gate}: true",
            severity=Severity.NOTE,
        )
        return
    # A driver that serves no GPU never gets these parameters.
    drivers = [driver for driver in drivers if driver.parts["gpus"].is_on is not False]
    if not drivers or not all(lacks_feature(driver, gate) and not _misspells(driver, gate) for driver in drivers):
        return
    driver = drivers[0]
    since = RELEASES.gates[gate].since
    help = f"set featureGates.{gate}: true in the driver's values"
    if not is_at_least(driver, since):
        help = f"use version {since} or a later one, and {help}"
    yield Problem(
        _DRIVER_CONFIG,
        node.span,
        f"{node.written} needs the feature gate {gate}, which is off in the DRA driver {where_installed(driver)}",
        manifest=manifest,
        help=help,
        related=related_setting(driver, gate_of(driver, gate).node, "the driver is installed without it"),
    )


def _misspells(driver: DraDriver, gate: str) -> bool:
    """Whether the driver's settings have a typo for the gate. driver-settings reports that."""
    unknown_names = driver.gates.root.fields.keys() - RELEASES.gates.keys()
    return not driver.is_from_inventory and any(closest(name, RELEASES.gates) == gate for name in unknown_names)


def _may_install(driver: DraDriver, driver_class: DriverClass) -> bool:
    return driver.parts[driver_class.part].is_on is not False and is_at_least(driver, driver_class.since)


def switched_off_class(view: BundleView, manifest: Manifest, class_node: YamlNode) -> Problem | None:
    """A finding if the name is that of a class which the driver would make with other settings."""
    name = class_node.written
    driver_class = RELEASES.classes.get(name)
    if driver_class is None or name in view.project.definitions.classes or view.project.unseen.may_define_class(name):
        return None
    part = driver_class.part
    drivers = installs_in_cluster(view, DraDriver)
    if not drivers or any(_may_install(each, driver_class) for each in drivers):
        return None
    driver = drivers[0]
    is_in_inventory = name in view.cluster.inventory.classes
    if is_in_inventory and driver.is_from_inventory:
        return None
    help = f"set resources.{part}.enabled: true in the driver's values"
    if driver.parts[part].is_on is not False:
        help = f"use version {driver_class.since} of the driver, or a later one"
    return Problem(
        _UNKNOWN_DEVICE_CLASS,
        class_node.span,
        f"the DRA driver {where_installed(driver)} makes no DeviceClass {quote(name)}",
        manifest=manifest,
        help=help,
        related=related_setting(driver, driver.parts[part].node, "the driver is installed without it"),
        severity=Severity.WARNING if is_in_inventory else None,
    )
