"""What each release of NVIDIA's DRA driver has, from schemas/nvidia-releases.json."""

from typing import NamedTuple

from dralint import data
from dralint.model.stack.installs import DraDriver, Switch, boolean_of
from dralint.model.stack.versions import MinorVersion, minor_version

DRIVER_NAME = "gpu.nvidia.com"

_YEAR_OF_OLD_NUMBERS = 25
_FIRST_AFTER_RENAMING = MinorVersion(0, 4)


class DriverClass(NamedTuple):
    """A DeviceClass that the driver installs."""

    part: str
    """The key under `resources` in the driver's values that switches it on."""
    since: str
    gate: str | None = None
    """Without this feature gate, the class has no devices."""


class Gate(NamedTuple):
    """A feature gate of the driver."""

    since: str
    stage: str
    default: bool


class GateRule(NamedTuple):
    """While `gate` is on, the driver starts only with the gate `excludes` off, or with the gate `needs` on."""

    gate: str
    since: str
    excludes: str | None = None
    needs: str | None = None


class GatedParameter(NamedTuple):
    """A value in a claim's opaque parameters that works only with a feature gate."""

    path: str
    value: str
    gate: str


class Releases(NamedTuple):
    """The content of the file. Each version in it is a text such as "25.12"."""

    newest: str
    last_of_chart: dict[str, str]
    """The last version of each chart that has since been renamed."""
    classes: dict[str, DriverClass]
    serves_legacy_limits_since: str
    tolerates_gpu_taint_since: str
    has_gates_since: str
    gates: dict[str, Gate]
    gate_rules: list[GateRule]
    gated_parameters: list[GatedParameter]


def _read_releases() -> Releases:
    content = data.load_json("nvidia-releases")
    return Releases(
        newest=content["newest"],
        last_of_chart=content["last-of-chart"],
        classes={name: DriverClass(**fields) for name, fields in content["classes"].items()},
        serves_legacy_limits_since=content["serves-legacy-limits-since"],
        tolerates_gpu_taint_since=content["tolerates-gpu-taint-since"],
        has_gates_since=content["has-gates-since"],
        gates={name: Gate(**fields) for name, fields in content["gates"].items()},
        gate_rules=[GateRule(**fields) for fields in content["gate-rules"]],
        gated_parameters=[GatedParameter(**fields) for fields in content["parameters-behind-gates"]],
    )


RELEASES = _read_releases()


class _Age(NamedTuple):
    """Sorts versions by time. They were numbered by year, as in 25.12, and then began again at 0.4."""

    is_after_renaming: bool
    version: MinorVersion


def _age_of(version: MinorVersion) -> _Age:
    return _Age(version.major != _YEAR_OF_OLD_NUMBERS, version)


def _age_of_release(text: str) -> _Age:
    version = minor_version(text)
    assert version is not None
    return _age_of(version)


def _version_of(driver: DraDriver) -> MinorVersion | None:
    """Any other number is that of a build for development, or of someone else's copy of the chart."""
    version = minor_version(driver.version)
    is_release = version is not None and version >= _FIRST_AFTER_RENAMING and version.major <= _YEAR_OF_OLD_NUMBERS
    return version if is_release else None


def _age_of_driver(driver: DraDriver) -> _Age:
    """Without an exact version, helm installs the newest of the chart."""
    if version := _version_of(driver):
        return _age_of(version)
    chart_name = driver.chart.name if driver.chart else ""
    return _age_of_release(RELEASES.last_of_chart.get(chart_name, RELEASES.newest))


def is_at_least(driver: DraDriver, version: str) -> bool:
    return _age_of_driver(driver) >= _age_of_release(version)


def is_known_version(driver: DraDriver) -> bool:
    """Whether dralint knows all that this version has."""
    return _version_of(driver) is not None and _age_of_driver(driver) <= _age_of_release(RELEASES.newest)


def has_gates(driver: DraDriver) -> bool:
    return is_at_least(driver, RELEASES.has_gates_since)


def gate_of(driver: DraDriver, name: str) -> Switch:
    """A gate that the version lacks is off. AllAlpha and AllBeta set the gates that are not named."""
    gate = RELEASES.gates[name]
    if not is_at_least(driver, gate.since):
        return Switch(False)
    for setting in (driver.gates.at(name), driver.gates.at(f"All{gate.stage}")):
        if setting.present:
            return boolean_of(setting)
    return Switch(gate.default)


def lacks_feature(driver: DraDriver, gate: str) -> bool:
    """Whether it is known to refuse what is behind a gate. What got the first gates had worked without them before."""
    if not has_gates(driver) and RELEASES.gates[gate].since == RELEASES.has_gates_since:
        return False
    return gate_of(driver, gate).is_on is False


def serves_gpus(driver: DraDriver) -> bool:
    return driver.parts["gpus"].is_on is True


def serves_legacy_limits(driver: DraDriver) -> bool:
    """Whether its class has `extendedResourceName: nvidia.com/gpu`."""
    return serves_gpus(driver) and is_at_least(driver, RELEASES.serves_legacy_limits_since)
