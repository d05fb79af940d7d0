"""No device of the cluster passes a request's class, selectors, capacity and constraints."""

from collections.abc import Iterator

from dralint.analysis.driver_names import impossible_driver
from dralint.analysis.hardware import missing_hardware_severity, resolve_option
from dralint.analysis.selector_problems import predicted_faults, selector_problem
from dralint.catalog import load_rule
from dralint.cel.advice import Advice
from dralint.doubt import Doubt, all_but
from dralint.model.claims import Claim, Constraint, RequestOption
from dralint.model.pods.node_requirements import NodeRequirements
from dralint.model.view import BundleView
from dralint.problems import Problem
from dralint.scheduler.allocation.requests import ResolvedRequest
from dralint.scheduler.described import all_snapshots
from dralint.scheduler.explanation import exclusions
from dralint.scheduler.explanation.funnel import find_exclusion
from dralint.scheduler.explanation.messages import describe_exclusion
from dralint.scheduler.planner import Planner
from dralint.scheduler.pod_sets import PodClaim, PodSet
from dralint.scheduler.reasons import Cause, Reason
from dralint.scheduler.snapshot import ClusterSnapshot
from dralint.scheduler.state import ClusterState
from dralint.words import join_words

RULE = load_rule("no-matching-device")
_ResolvedOptions = dict[RequestOption, ResolvedRequest]


def check(view: BundleView) -> Iterator[Problem]:
    snapshots = all_snapshots(view.cluster)
    reported = set()
    if view.cluster.hardware:  # Without slices, the driver's profile is asked first.
        reported = {fault.manifest for fault in predicted_faults(view)}
    for claim in view.claims(despite=all_but(Doubt.UNKNOWN_REQUESTS)):
        if claim.manifest not in reported:
            for snapshot in snapshots:
                yield from _check_claim(view, snapshot, snapshot.part_to_judge(claim))


def _check_claim(view: BundleView, snapshot: ClusterSnapshot, claim: Claim) -> Iterator[Problem]:
    resolved = _resolve_options(view, snapshot, claim)
    if not resolved:
        return
    if problems := list(_unmatched_requests(view, snapshot, claim, resolved)):
        yield from problems
    elif constraint := _first_unmet_constraint(view, snapshot, claim):
        yield _constraint_problem(view, claim, constraint, resolved)


def _resolve_options(view: BundleView, snapshot: ClusterSnapshot, claim: Claim) -> _ResolvedOptions | None:
    """None if any option is unknown, or has a selector that ends in an error or that another check reports."""
    resolved = {}
    for option in claim.options:
        request = resolve_option(view, snapshot, option)
        if request is None or request.selector_results.failures or _names_impossible_driver(view, option):
            return None
        resolved[option] = request
    return resolved


def _names_impossible_driver(view: BundleView, option: RequestOption) -> bool:
    """That is reported at the selector, unless the selector is only in the inventory."""
    selectors = option.selectors
    device_class = view.device_class(option.class_name)
    if device_class and not device_class.is_from_inventory:
        selectors = [*selectors, *device_class.selectors]
    return any(impossible_driver(selector.program, view.project.drivers) for selector in selectors)


def _unmatched_requests(
    view: BundleView, snapshot: ClusterSnapshot, claim: Claim, resolved: _ResolvedOptions
) -> Iterator[Problem]:
    """A request of which no option has a device is reported at its last option."""
    for request in claim.requests:
        *preferred, last = request.options
        exclusion = _exclusion(snapshot, resolved[last])
        if exclusion and all(_exclusion(snapshot, resolved[option]) for option in preferred):
            yield _request_problem(view, claim, last, exclusion)


def _exclusion(snapshot: ClusterSnapshot, request: ResolvedRequest) -> exclusions.Exclusion | None:
    if request.selector_results.passing and not request.capacity.amounts:
        return None
    exclusion = find_exclusion(snapshot, request)
    if isinstance(exclusion, exclusions.DevicesTainted):
        return None  # The devices do match, and not-enough-devices reports their taints.
    return exclusion


def _request_problem(view: BundleView, claim: Claim, option: RequestOption, exclusion: exclusions.Exclusion) -> Problem:
    message = describe_exclusion(exclusion)
    severity = missing_hardware_severity(view)
    if isinstance(exclusion, exclusions.ClauseMatchesNothing):
        advice = Advice("change the selector to match what the devices publish")
        clause = exclusion.clause.written
        return selector_problem(RULE, claim.manifest, exclusion.selector, clause, message, advice, severity=severity)
    if isinstance(exclusion, exclusions.CapacityExclusion):
        span = option.capacity_nodes[exclusion.name].entry_span
        help = "ask for a capacity that the devices publish, under the same name"
    else:
        span = option.class_node.span
        help = "check that the driver runs, or name another class"
    return Problem(RULE, span, message, help=help, manifest=claim.manifest, severity=severity)


def _first_unmet_constraint(view: BundleView, snapshot: ClusterSnapshot, claim: Claim) -> Constraint | None:
    """Add the constraints one at a time, until a pod that may run anywhere finds no devices."""
    constraints: list[Constraint] = []
    for constraint in claim.constraints:
        constraints = [*constraints, constraint]
        pod = PodSet(
            kind="Pod",
            namespace=None,
            name=claim.name,
            requirements=NodeRequirements({"tolerations": [{"operator": "Exists"}]}, labels={}, namespace=None),
            claims=[PodClaim(claim.name, claim.with_constraints(constraints))],
            find_class=view.device_class,
        )
        result = Planner(ClusterState(snapshot)).try_one_pod(pod)
        if isinstance(result, Reason) and result.cause is Cause.NOTHING_MATCHES:
            return constraint
    return None


def _constraint_problem(view: BundleView, claim: Claim, constraint: Constraint, resolved: _ResolvedOptions) -> Problem:
    attribute = constraint.node.written
    values: set[str] = set()
    for option in filter(constraint.covers, claim.options):
        for device in resolved[option].selector_results.passing:
            own_values = resolved[option].attribute_values(device, attribute)
            if isinstance(own_values, frozenset):
                values.update(value.text for value in own_values)
    published = "no matching device publishes it"
    if values:
        published = f"the devices publish {join_words(sorted(values))}"
    verb = "differ" if constraint.distinct else "agree"
    return Problem(
        RULE,
        constraint.node.span,
        f"no node has devices that {verb} in {attribute}: {published}",
        help="remove the constraint, or ask for fewer devices",
        manifest=claim.manifest,
        severity=missing_hardware_severity(view),
    )
