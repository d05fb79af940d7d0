"""A selector ends in an error on a device of the inventory."""

from collections.abc import Iterator
from typing import NamedTuple

from dralint.analysis.hardware import resolve_option
from dralint.analysis.selector_attributes import missing_name_advice, replace_name_advice
from dralint.analysis.selector_problems import selector_problem
from dralint.catalog import Severity, load_rule
from dralint.cel.advice import Advice, advise
from dralint.cel.analysis import Access
from dralint.cel.errors import CelError
from dralint.cel.selector import Program, value_at
from dralint.cel.tree import Expr
from dralint.cel.values import type_name
from dralint.doubt import Doubt
from dralint.model.claims import Claim, Selector
from dralint.model.clusters.hardware import Device
from dralint.model.view import BundleView
from dralint.problems import Problem
from dralint.scheduler.allocation.requests import ResolvedRequest
from dralint.scheduler.allocation.selector_results import SelectorResults, programs_of
from dralint.scheduler.snapshot import ClusterSnapshot, snapshot_of
from dralint.source.manifest import Manifest

RULE = load_rule("selector-fails")
_FULL_PATH_LENGTH = 3
"""`attributes` or `capacity`, then a domain, then a name."""


class _SelectorError(NamedTuple):
    """The first error of a selector, ready to report."""

    selector: Selector
    error: CelError
    message: str
    advice: Advice
    severity: Severity | None

    def as_problem(self, manifest: Manifest) -> Problem:
        return selector_problem(
            RULE, manifest, self.selector, self.error.at, self.message, self.advice, severity=self.severity
        )


def check(view: BundleView) -> Iterator[Problem]:
    """The error is in a selector that is in view, so no doubt about the rest of its object matters."""
    snapshot = snapshot_of(view.cluster)
    if snapshot is None:
        return
    for device_class in view.classes(despite=Doubt.ANY):
        results = snapshot.run_selectors(programs_of(device_class.selectors))
        if error := _first_error(device_class.selectors, results, list(results.failures)):
            yield error.as_problem(device_class.manifest)
    for claim in view.claims(despite=Doubt.ANY):
        for option in claim.options:
            request = resolve_option(view, snapshot, option)
            if request and request.selector_results.failures:
                yield from _check_request(view, snapshot, claim, request)
            elif request and option.derived_attributes:
                yield from _check_derived_attributes(claim, request)


def _check_derived_attributes(claim: Claim, request: ResolvedRequest) -> Iterator[Problem]:
    """Their expressions run only on the devices that pass the selectors."""
    devices = request.selector_results.passing
    for name, derived in request.option.derived_attributes.items():
        if derived.program.tree is None:
            continue
        values = {device: derived.program.derive(device.cel_value) for device in devices}
        errors = {device: value for device, value in values.items() if isinstance(value, CelError)}
        if errors:
            device, error = next(iter(errors.items()))
            message = f"the derived attribute {name} fails on {device.title}: {error.message}"
            severity = Severity.WARNING if len(errors) < len(devices) else None
            advice = _advice(derived.program, error, device)
            yield _SelectorError(derived, error, message, advice, severity).as_problem(claim.manifest)


def _check_request(
    view: BundleView, snapshot: ClusterSnapshot, claim: Claim, request: ResolvedRequest
) -> Iterator[Problem]:
    results = request.selector_results
    devices = _failing_devices_in_reach(view, snapshot, claim, results)
    if error := _first_error(request.option.selectors, results, devices):
        yield error.as_problem(claim.manifest)

    # A class from the inventory has no file to point into, so the request that names it gets the problem.
    device_class = request.device_class
    if device_class.is_from_inventory and (error := _first_error(device_class.selectors, results, devices)):
        yield Problem(
            RULE,
            request.option.class_node.span,
            f"in class {device_class.name}, {error.message}",
            help=error.advice.help,
            manifest=claim.manifest,
            severity=error.severity,
        )


def _failing_devices_in_reach(
    view: BundleView, snapshot: ClusterSnapshot, claim: Claim, results: SelectorResults
) -> list[Device]:
    """Those on the nodes where a pod with the claim is known to be allowed."""
    workloads = [user.workload for user in view.project.users_of(claim)]
    if not workloads:
        return list(results.failures)
    node_names: set[str] = set()
    for workload in workloads:
        if requirements := workload.known_requirements:
            node_names.update(node.name for node in snapshot.allowed_nodes(requirements, is_daemon=workload.per_node))
        elif not results.passing:
            return list(results.failures)  # Whichever nodes the pod selects, it gets no device.
    return [device for device in results.failures if device.node_name is None or device.node_name in node_names]


def _first_error(selectors: list[Selector], results: SelectorResults, devices: list[Device]) -> _SelectorError | None:
    """`devices` are some of the results' failures. Only an error in one of `selectors` counts."""
    for device in devices:
        program, error = results.failures[device]
        selector = next((selector for selector in selectors if selector.program is program), None)
        if selector is None or program.tree is None or not isinstance(error, CelError):
            continue
        others = f" and {len(devices) - 1} more" if len(devices) > 1 else ""
        message = f"the selector fails on {device.title}{others}: {error.message}"
        # If another device passes, the scheduler may take that one and never reach this.
        severity = Severity.WARNING if results.passing else None
        return _SelectorError(selector, error, message, _advice(program, error, device), severity)
    return None


def _advice(program: Program, error: CelError, device: Device) -> Advice:
    access = _access_at_fault(program, error)
    if access is None:
        return advise(error, program.text, "")
    value = value_at(device.cel_value, access.path)
    if value is not None:
        return advise(error, program.text, type_name(value))
    _, domain, _ = access.path
    if "/" in domain:
        return advise(error, program.text, "")
    return _advice_on_missing_name(program, access, device)


def _access_at_fault(program: Program, error: CelError) -> Access | None:
    """The attribute or capacity that is the failing expression, or one of its operands."""
    if not isinstance(error.at, Expr):
        return None
    expressions = [error.at, *error.at.args]
    for access in program.accesses:
        if access.expr in expressions and len(access.path) == _FULL_PATH_LENGTH:
            return access
    return None


def _advice_on_missing_name(program: Program, access: Access, device: Device) -> Advice:
    field, domain, name = access.path
    names_by_domain = device.cel_value[field]
    for other_domain, names in names_by_domain.items():
        if name in names:
            return replace_name_advice(
                program, access.expr, domain, other_domain, f"{name} is in the domain {other_domain}"
            )

    def is_in(other_field: str) -> bool:
        return value_at(device.cel_value, (other_field, domain, name)) is not None

    advice = missing_name_advice(program, access, list(names_by_domain.get(domain, ())), is_in)
    if advice.help:
        return advice
    return Advice(f"the device's driver is {device.pool.driver}; test device.driver first")
