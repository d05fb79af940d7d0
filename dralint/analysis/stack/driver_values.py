"""The settings with which NVIDIA's DRA driver is not installed, or does not start."""

from collections.abc import Iterator

from dralint.bundles.helm.installed import GPU_OVERRIDE, InstalledChart
from dralint.catalog import Effect, Severity, load_rule
from dralint.edits import rename
from dralint.model.stack.installs import DraDriver, Switch, boolean_of, switch_of
from dralint.model.stack.nvidia_releases import RELEASES, gate_of, has_gates, is_at_least, is_known_version
from dralint.problems import Fix, Problem, Related
from dralint.source.nodes import YamlNode
from dralint.words import closest, quote

_RULE = load_rule("driver-settings")
_REMOVED_VALUES = {
    "namespace": "set the release's namespace instead",
    "nvidiaCtkPath": "remove it; the driver no longer needs it",
}
_STOPS = "so the driver's kubelet plugin stops as it starts"


def refusals_of_chart(driver: DraDriver, chart: InstalledChart) -> Iterator[Problem]:
    """What the chart's own validation fails on."""
    values = chart.values

    def refusal(place: YamlNode, message: str, help: str) -> Problem:
        return Problem(
            _RULE,
            place.entry_span,
            message,
            manifest=driver.manifest,
            help=help,
            effect=Effect.REJECTED,
            outcome="the release will not be installed",
        )

    gpus = driver.parts["gpus"]
    override = switch_of(values.at(GPU_OVERRIDE))
    if gpus.is_on and override.is_on is False:
        yield refusal(
            driver.place_of(gpus.node, override.node),
            f"the driver's chart refuses to serve GPUs without {GPU_OVERRIDE}",
            help=f"switch off the device plugin and set {GPU_OVERRIDE}: true, or set resources.gpus.enabled: false",
        )
    for key, help in _REMOVED_VALUES.items():
        if switch_of(values.at(key)).is_on:
            yield refusal(values.at(key), f"the driver's chart refuses the value {key}", help)

    namespace = chart.release.namespace
    ways_out = [switch_of(values.at(key)) for key in ("namespaceOverride", "allowDefaultNamespace")]
    if namespace.value == "default" and all(switch.is_on is False for switch in ways_out):
        yield refusal(
            driver.place_of(namespace),
            'the driver\'s chart refuses to be installed in the namespace "default"',
            help="use another namespace, or set allowDefaultNamespace: true",
        )


def problems_with_gates(driver: DraDriver) -> Iterator[Problem]:
    if not has_gates(driver):
        return
    for name, setting in driver.gates.root.fields.items():
        if setting.present and not setting.with_value(name).is_unknown:
            yield from _check_gate(driver, name, setting)
    for rule in RELEASES.gate_rules:
        if is_at_least(driver, rule.since) and gate_of(driver, rule.gate).is_on:
            if rule.excludes:
                yield from _check_exclusion(driver, rule.gate, rule.excludes)
            elif rule.needs:
                yield from _check_need(driver, rule.gate, rule.needs)


def _check_gate(driver: DraDriver, name: str, setting: YamlNode) -> Iterator[Problem]:
    gate = RELEASES.gates.get(name)
    if gate is None:
        yield _unknown_gate(driver, name, setting)
    elif not is_at_least(driver, gate.since):
        yield Problem(
            _RULE,
            setting.key_span,
            f"this version of the driver has no feature gate {name}, {_STOPS}",
            manifest=driver.manifest,
            help=f"remove it, or use version {gate.since} or a later one",
        )
    elif not setting.is_unknown and boolean_of(setting).is_on is None:
        message = f"the feature gate {name} is neither true nor false, {_STOPS}"
        yield Problem(_RULE, setting.head_span, message, manifest=driver.manifest, help="write true or false")


def _unknown_gate(driver: DraDriver, name: str, setting: YamlNode) -> Problem:
    if intended := closest(name, RELEASES.gates):
        fix = None
        if setting.key_start >= 0 and intended not in driver.gates.root.fields:
            fix = Fix(f"rename it to {intended}", (rename(driver.gates.root, name, intended),))
        return Problem(
            _RULE,
            setting.key_span,
            f"the driver has no feature gate {quote(name)}, {_STOPS}",
            manifest=driver.manifest,
            help=f"did you mean {quote(intended)}?",
            fix=fix,
        )
    return Problem(
        _RULE,
        setting.key_span,
        f"dralint does not know the feature gate {quote(name)}, and the driver stops on one that it lacks",
        manifest=driver.manifest,
        help="remove it; if your version of the driver has it, suppress this finding",
        severity=Severity.WARNING if is_known_version(driver) else Severity.NOTE,
    )


def _check_exclusion(driver: DraDriver, name: str, other_name: str) -> Iterator[Problem]:
    other = gate_of(driver, other_name)
    if other.is_on:
        message = f"the feature gates {name} and {other_name} exclude each other, {_STOPS}"
        yield _clash(driver, [gate_of(driver, name), other], message, help="switch off one of them")


def _check_need(driver: DraDriver, name: str, needed_name: str) -> Iterator[Problem]:
    needed = gate_of(driver, needed_name)
    is_misspelt = closest(needed_name, driver.gates.root.fields.keys() - RELEASES.gates.keys())
    if needed.is_on is False and not is_misspelt:
        message = f"the feature gate {name} is on and needs {needed_name}, {_STOPS}"
        help = f"switch {needed_name} on, or {name} off"
        yield _clash(driver, [gate_of(driver, name), needed], message, help)


def _clash(driver: DraDriver, gates: list[Switch], message: str, help: str) -> Problem:
    """The finding is at the gate that is written last, which is most often the new one."""
    written = sorted((gate.node for gate in gates if gate.node.span.is_in_a_file), key=lambda node: -node.start)
    related = tuple(Related(node.entry_span, "the other gate") for node in written[1:])
    place = driver.place_of(*written)
    return Problem(_RULE, place.entry_span, message, manifest=driver.manifest, help=help, related=related)
