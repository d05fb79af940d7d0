"""Finds a selector that insists on a name which no driver can have."""

from dralint.analysis.selector_attributes import SelectorFault, replace_name_advice
from dralint.cel.advice import Advice
from dralint.cel.selector import Program
from dralint.cel.tree import Expr
from dralint.kube import names
from dralint.lazy_regex import lazy_regex
from dralint.model.clusters.drivers import Drivers
from dralint.words import closest, quote

_TO_BE_REPLACED = lazy_regex(r"[$%@<>{}\[\]]|__|[A-Z]_[A-Z]")
"""What a script or a reader is meant to fill in, such as DRIVER_NAME or <driver>."""


def impossible_driver(program: Program, drivers: Drivers) -> SelectorFault | None:
    """The first clause `device.driver == "x"` whose name the API server refuses in a ResourceSlice."""
    name = program.driver
    if name is None or not names.driver_name_error(name) or _TO_BE_REPLACED.search(name):
        return None
    comparison = next(clause.written for clause in program.clauses if clause.program.driver == name)
    reason = "cannot hold a slash" if "/" in name else names.driver_name_error(name)
    message = f"no driver is named {quote(name)}, since a driver's name {reason}"
    return SelectorFault(comparison, message, _advice(program, comparison, name, drivers), fails=False, certain=True)


def _advice(program: Program, comparison: Expr, name: str, drivers: Drivers) -> Advice:
    if legacy := drivers.legacy(name):
        driver = legacy.profile.driver
        help = f"that is the device plugin's resource; the driver's name is {driver}"
        return replace_name_advice(program, comparison, name, driver, help)
    if intended := closest(name, drivers.by_name):
        return replace_name_advice(program, comparison, name, intended, f"did you mean {quote(intended)}?")
    return Advice("write the name that kubectl get resourceslices shows under DRIVER")
