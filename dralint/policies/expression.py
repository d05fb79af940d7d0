"""Compiles and runs a policy that is written in CEL."""

from collections.abc import Iterator
from typing import NamedTuple

from dralint.analysis.counting.demands import (
    asks_for_devices,
    device_limits,
    every_class,
    grouped_by_owner,
    unknown_amounts,
    unknown_pods,
)
from dralint.analysis.counting.stray_limits import all_workloads
from dralint.catalog import load_rule
from dralint.cel import syntax
from dralint.cel.checker import Environment, check
from dralint.cel.errors import CelError, ErrorCode, Undecided
from dralint.cel.evaluator import evaluate, not_boolean
from dralint.cel.tree import Expr, Select, extent
from dralint.cel.types import BOOL, DYN, Type, parse_type
from dralint.enums import TextEnum
from dralint.kube.json_data import Json
from dralint.model.pods.workloads import Workload
from dralint.model.view import BundleView
from dralint.policies.cel_view import FIELDS, WHY_UNKNOWN, ProjectFacts, workload_value
from dralint.policies.policy import Policy
from dralint.policies.targets import workload_target
from dralint.problems import Problem, Related, Size
from dralint.skips import Skip, SkipKind, skip_at
from dralint.source.manifest import Manifest
from dralint.source.string_positions import span_inside
from dralint.source.text import Span

POLICY_ERROR = load_rule("policy-error")
_ANY_FUTURE_MINOR = 99
"""A policy runs in dralint and not in a cluster, so it may use the CEL functions of every release."""
_FIELDS_AT_LARGEST = ("maxPods", "maxDevices")
_FIELDS_AS_APPLIED = ("pods", "devices")
_FIELDS_WITH_COUNTS = (*_FIELDS_AT_LARGEST, *_FIELDS_AS_APPLIED, "devicesPerPod", "count", "legacyLimits")


class _Each(TextEnum):
    """The values of `each`: what the expression is run once for."""

    OBJECT = "object"
    WORKLOAD = "workload"
    CLAIM = "claim"
    REQUEST = "request"


_VARIABLE_TYPES = {
    _Each.OBJECT: {"workload": "Workload"},
    _Each.WORKLOAD: {"workload": "Workload"},
    _Each.CLAIM: {"workload": "Workload", "claim": "Claim"},
    _Each.REQUEST: {"workload": "Workload", "claim": "Claim", "request": "Request"},
}


class _Case(NamedTuple):
    """One run of the expression, and the place to report if it gives false."""

    variables: Json
    workload: Workload
    span: Span
    title: str


class PolicyExpression:
    """A policy's `expression`. It gives true for what is allowed."""

    def __init__(self, policy: Policy, facts: ProjectFacts) -> None:
        self._policy = policy
        self._facts = facts
        self._node = policy.node.get("expression")
        self._each = _Each(policy.node.get("each").written or _Each.WORKLOAD)
        self._tree: Expr | None = None
        self.compile_error: Problem | None = None
        try:
            self._tree = self._compile()
        except (CelError, Undecided) as error:
            self.compile_error = self._policy_error(error, "does not compile")
        nodes = self._tree.walk() if self._tree else ()
        self._fields_read = {node.field for node in nodes if isinstance(node, Select)}

    def _compile(self) -> Expr:
        structs = {}
        for struct, fields in FIELDS.items():
            structs[struct] = {field: parse_type(type_name) for field, type_name in fields.items()}
        variables = {name: Type(struct) for name, struct in _VARIABLE_TYPES[self._each].items()}
        tree = syntax.parse(self._node.written)
        result_type = check(tree, Environment(variables, structs, _ANY_FUTURE_MINOR))
        if result_type not in (BOOL, DYN):
            raise CelError(f"it gives a {result_type}, where true or false is needed", tree)
        return tree

    def check(self, view: BundleView) -> Iterator[Problem | Skip]:
        if self._tree is None:
            return
        askers = [workload for workload in all_workloads(view) if asks_for_devices(view, workload)]
        covered = [workload for workload in askers if self._policy.applies_to(workload_target(workload))]
        for pod_sets in self._groups(covered):
            for case in self._cases(view, pod_sets):
                yield from self._run(self._tree, case)
        for workload in filter(self._depends_on_pods_of, covered):
            yield from unknown_amounts(view, workload, every_class)
            yield from unknown_pods(view, workload, every_class)

    def _depends_on_pods_of(self, workload: Workload) -> bool:
        """`pods` is defined as 1 for a DaemonSet, and takes no account of autoscalers."""
        if not self._fields_read.isdisjoint(_FIELDS_AT_LARGEST):
            return True
        return workload.pods is None and not workload.per_node and not self._fields_read.isdisjoint(_FIELDS_AS_APPLIED)

    def _cases(self, view: BundleView, pod_sets: list[Workload]) -> Iterator[_Case]:
        workload = pod_sets[0]
        value = view.project.cache.get(("CEL view", *pod_sets), lambda: workload_value(view, pod_sets, self._facts))
        if self._each in (_Each.OBJECT, _Each.WORKLOAD):
            title = workload.title if len(pod_sets) == 1 else workload.manifest.title
            yield _Case({"workload": value}, workload, _first_demand(view, workload), title)
            return
        for ref, claim in zip(workload.claim_refs, value["claims"], strict=True):
            case = _Case({"workload": value, "claim": claim}, workload, ref.target.head_span, workload.title)
            if self._each is _Each.CLAIM:
                yield case
                continue
            for request in claim["requests"]:
                yield case._replace(variables={**case.variables, "request": request})

    def _run(self, tree: Expr, case: _Case) -> Iterator[Problem | Skip]:
        manifest = case.workload.manifest
        try:
            is_allowed = evaluate(tree, case.variables)
            if type(is_allowed) is not bool:
                raise not_boolean(is_allowed, tree)
        except (CelError, Undecided) as error:
            if cause := _why_unknown(error):
                details = {"policy": self._policy.name, "workload": case.title, "cause": cause}
                yield skip_at(SkipKind.POLICY_LACKS_FACT, manifest.name_node, **details)
            else:
                related = (Related(case.span, "while checking this"),)
                yield self._policy_error(error, f"fails on {case.title}", manifest, related)
            return
        if not is_allowed:
            detail = "" if self._policy.message else f"{case.title} breaks the policy"
            yield self._policy.problem(case.span, manifest, detail=detail, sizes=self._sizes(case))

    def _groups(self, workloads: list[Workload]) -> list[list[Workload]]:
        """The pod sets that the expression sees at one time."""
        if self._each is _Each.OBJECT:
            return grouped_by_owner(workloads)
        return [[workload] for workload in workloads]

    def _sizes(self, case: _Case) -> tuple[Size, ...]:
        """More replicas make a finding worse only if the expression counts."""
        if self._fields_read.isdisjoint(_FIELDS_WITH_COUNTS):
            return ()
        devices = 0
        for options in case.variables["workload"]["choices"]:
            devices += max(option["maxDevices"] for option in options)
        return (Size("workload", devices),)

    def _policy_error(
        self,
        error: CelError | Undecided,
        what: str,
        manifest: Manifest | None = None,
        related: tuple[Related, ...] = (),
    ) -> Problem:
        at = error.at if isinstance(error, CelError) else None
        return Problem(
            POLICY_ERROR,
            span_inside(self._node, *extent(at, self._node.written)),
            f"the policy {self._policy.name} {what}: {error}",
            manifest=manifest,
            help="fix the expression",
            related=related,
        )


def _why_unknown(error: CelError | Undecided) -> str | None:
    """None unless the error is that the view has left a field out."""
    if not isinstance(error, CelError) or error.code is not ErrorCode.NO_SUCH_KEY:
        return None
    if isinstance(error.at, Select) and error.at.operand.type.name in FIELDS:
        return WHY_UNKNOWN.get(error.at.field)
    return None


def _first_demand(view: BundleView, workload: Workload) -> Span:
    """For a workload that asks for devices."""
    if workload.claim_refs:
        return workload.claim_refs[0].target.head_span
    resources = {asked.limit.resource for asked in device_limits(view, workload)}
    return next(limit.node.entry_span for _, limit in workload.limits if limit.resource in resources)
