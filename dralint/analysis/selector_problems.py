"""Turns a fault in a CEL selector into a problem that points inside the expression."""

from collections.abc import Iterator
from typing import NamedTuple

from dralint.analysis.driver_names import impossible_driver
from dralint.analysis.selector_attributes import SelectorFault, find_fault
from dralint.catalog import Rule, Severity
from dralint.cel.advice import Advice
from dralint.cel.tree import Location, extent
from dralint.doubt import Doubt
from dralint.edits import rewrite
from dralint.model.claims import Selector
from dralint.model.clusters.drivers import Profile
from dralint.model.view import BundleView
from dralint.problems import Fix, Problem
from dralint.source.manifest import Manifest
from dralint.source.string_positions import span_inside
from dralint.source.text import Span


def selector_problem(
    rule: Rule,
    manifest: Manifest,
    selector: Selector,
    at: Location,
    message: str,
    advice: Advice,
    *,
    severity: Severity | None = None,
) -> Problem:
    """`at` is the part of the expression to underline."""
    fix = None
    if advice.replacement:
        start, end, text = advice.replacement
        fix = Fix(f"write {text}", (rewrite(selector.node, start, end, text),))
    span = span_in_selector(selector, at)
    return Problem(rule, span, message, manifest=manifest, help=advice.help, fix=fix, severity=severity)


def span_in_selector(selector: Selector, at: Location) -> Span:
    return span_inside(selector.node, *extent(at, selector.program.text))


class PredictedFault(NamedTuple):
    """A fault that shows without a device to run the selector on: in its literals, or by its driver's profile."""

    manifest: Manifest
    selector: Selector
    fault: SelectorFault

    def as_problem(self, rule: Rule, message: str) -> Problem:
        fault = self.fault
        severity = Severity.ERROR if fault.certain else Severity.WARNING
        return selector_problem(rule, self.manifest, self.selector, fault.at, message, fault.advice, severity=severity)


class _SelectorInContext(NamedTuple):
    """A selector, with the driver and the class of the devices that it will see."""

    manifest: Manifest
    selector: Selector
    profile: Profile | None
    class_name: str | None


def predicted_faults(view: BundleView) -> list[PredictedFault]:
    return view.project.cache.get(("predicted faults", view), lambda: list(_find_faults(view)))


def _find_faults(view: BundleView) -> Iterator[PredictedFault]:
    has_devices = view.cluster.inventory.has("ResourceSlice")
    for manifest, selector, profile, class_name in _selectors_in_context(view):
        if selector.program.tree is None:
            continue
        if fault := impossible_driver(selector.program, view.project.drivers):
            yield PredictedFault(manifest, selector, fault)
            continue
        if has_devices:
            if class_name is None or view.device_class(class_name):
                continue  # The checks in hardware/ run it on the real devices.
            profile = None  # The inventory outranks the profile.
        if fault := find_fault(selector.program, profile, class_name):
            yield PredictedFault(manifest, selector, fault)


def _selectors_in_context(view: BundleView) -> Iterator[_SelectorInContext]:
    if not view.contents.selectors:
        return
    for claim in view.claims(despite=Doubt.ANY):
        for option in claim.options:
            for selector in option.selectors:
                yield _SelectorInContext(claim.manifest, selector, view.profile(option), option.class_name)
    for device_class in view.classes(despite=Doubt.ANY):
        profile = view.project.drivers.by_name.get(device_class.driver or "")
        for selector in device_class.selectors:
            yield _SelectorInContext(device_class.manifest, selector, profile, class_name=None)
