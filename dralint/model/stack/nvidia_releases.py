"""What each release of NVIDIA's DRA driver has, from schemas/nvidia-releases.json."""

from typing import Any, NamedTuple

from dralint import data
from dralint.model.stack.installs import DraDriver, Switch, boolean_of
from dralint.model.stack.versions import MinorVersion, minor_version

DRIVER_NAME = "gpu.nvidia.com"
FACTS: dict[str, Any] = data.load_json("nvidia-releases")

_YEAR_OF_OLD_NUMBERS = 25
_FIRST_AFTER_RENAMING = MinorVersion(0, 4)


class _Age(NamedTuple):
    """Sorts versions by time. They were numbered by year, as in 25.12, and then began again at 0.4."""

    is_after_renaming: bool
    version: MinorVersion


def _age_of(version: MinorVersion) -> _Age:
    return _Age(version.major != _YEAR_OF_OLD_NUMBERS, version)


def _age_in_facts(text: str) -> _Age:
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
    return _age_in_facts(FACTS["last-of-chart"].get(chart_name, FACTS["newest"]))


def is_at_least(driver: DraDriver, version: str) -> bool:
    return _age_of_driver(driver) >= _age_in_facts(version)


def is_known_version(driver: DraDriver) -> bool:
    """Whether dralint knows all that this version has."""
    return _version_of(driver) is not None and _age_of_driver(driver) <= _age_in_facts(FACTS["newest"])


def has_gates(driver: DraDriver) -> bool:
    return is_at_least(driver, FACTS["has-gates-since"])


def gate_of(driver: DraDriver, name: str) -> Switch:
    """A gate that the version lacks is off. AllAlpha and AllBeta set the gates that are not named."""
    gate = FACTS["gates"][name]
    if not is_at_least(driver, gate["since"]):
        return Switch(False)
    for setting in (driver.gates.at(name), driver.gates.at(f"All{gate['stage']}")):
        if setting.present:
            return boolean_of(setting)
    return Switch(gate["default"])


def lacks_feature(driver: DraDriver, gate: str) -> bool:
    """Whether it is known to refuse what is behind a gate. What got the first gates had worked without them before."""
    if not has_gates(driver) and FACTS["gates"][gate]["since"] == FACTS["has-gates-since"]:
        return False
    return gate_of(driver, gate).is_on is False


def serves_gpus(driver: DraDriver) -> bool:
    return driver.parts["gpus"].is_on is True


def serves_legacy_limits(driver: DraDriver) -> bool:
    """Whether its class has `extendedResourceName: nvidia.com/gpu`."""
    return serves_gpus(driver) and is_at_least(driver, FACTS["serves-legacy-limits-since"])
