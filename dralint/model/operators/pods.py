"""Makes the pods of one object, once its bases have been looked up."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from dralint.admission.result import AdmissionResult
from dralint.bundles.helm.values import merge_values
from dralint.cel.tree import Expr
from dralint.config.operators.description import BaseReference, Operator, PodSetDescription
from dralint.config.operators.syntax import EVERY
from dralint.doubt import Doubt
from dralint.model.claims import Claim
from dralint.model.operators.attachments import attach
from dralint.model.operators.calls import without_uncalled_items
from dralint.model.operators.layers import MergedValue, Merger
from dralint.model.operators.templates import OwnTemplates
from dralint.model.operators.variables import Variables
from dralint.model.pods import pod_specs
from dralint.model.pods.pod_admission import references_only
from dralint.model.pods.workloads import ListLocation, PodLayout, Workload
from dralint.problems import Problem
from dralint.skips import Skip, SkipKind, skip_at
from dralint.source.manifest import Manifest
from dralint.source.nodes import ABSENT, YamlNode, wrap
from dralint.words import join_words, quote

_UNKNOWN_POD = Doubt.PART_OF_POD | Doubt.UNKNOWN_CONTAINERS | Doubt.UNKNOWN_PLACEMENT


class FoundBase(NamedTuple):
    """One of an object's references to a base, and where it leads."""

    reference: BaseReference
    node: YamlNode
    """The value of the variable `ref`."""
    name: YamlNode
    base: Manifest | None
    """None if it is not in view."""
    copies: list[Manifest]
    """The base, and the equally near objects with the same spec."""


class OperatorOutput(NamedTuple):
    """What an operator makes of one object."""

    workloads: list[Workload]
    claims: list[Claim]


def make_pods(result: AdmissionResult, operator: Operator, bases: Sequence[FoundBase] = ()) -> OperatorOutput:
    """What the API server or the operator would refuse is added to `result`."""
    return _PodMaker(result, operator, bases).make()


class _PodMaker:
    """Merges an object with its bases, and then builds each of its pods from the result."""

    def __init__(self, result: AdmissionResult, operator: Operator, bases: Sequence[FoundBase]) -> None:
        self._result = result
        self._manifest = result.manifest
        self._operator = operator
        self._bases = bases
        self._merger = Merger(operator.merged_lists)
        self._templates = OwnTemplates(result)

    def make(self) -> OperatorOutput:
        operator = self._operator
        variables = self._merge_object()
        self._result.problems.extend(self._run_checks(variables))
        if operator.inner_templates:
            self._templates.add_inner(operator.inner_templates, variables)

        workloads = []
        holders = []
        for description in operator.pod_sets:
            # Two steps may borrow the same pod.
            pods = {pod["pod"]: pod for pod in variables.each("pod", description.each, description.when)}
            for pod in pods.values():
                holders.append(pod["pod"])
                workloads.append(self._make_pod(description, pod.bind("pod", pod["pod"], gaps=list(variables.gaps))))
        described = [*holders, *(value.node for value in self._merger.taken)]
        workloads += pod_specs.find_other_pod_specs(self._result, described)

        is_suspended = operator.suspended is not None and variables.compute(operator.suspended) is True
        workloads = [self._in_its_role(workload, is_suspended=is_suspended) for workload in workloads]
        return OperatorOutput(_mark_shared_claims(workloads), self._templates.claims)

    def _merge_object(self) -> Variables:
        """From the weakest to the strongest: the bases, the object, its patches."""
        variables = Variables({"object": self._manifest.node}, gaps=[])
        merged = ABSENT
        for found in self._bases:
            if found.base is None and not found.reference.lends_pods:
                variables.gaps.append(self._missing_base(found))
            base = found.base.node if found.base else wrap(found.reference.stand_in.plain())
            if found.reference.layers:
                with_base = variables.bind("ref", found.node).bind("base", base)
                merged = self._merger.apply(merged, found.reference.layers, with_base)
            else:
                merged = self._merger.merge(merged, ABSENT.with_value({"spec": base.get("spec")}))
        merged = self._merger.merge(merged, self._manifest.node)
        merged = self._merger.apply(merged, self._operator.patches, variables.bind("object", merged))
        for found in self._bases:
            if found.base and found.reference.only_called:
                merged = without_uncalled_items(merged, found.base.node, found.reference.only_called)
        return variables.bind("object", merged)

    def _missing_base(self, found: FoundBase) -> Skip:
        base = join_words(found.reference.kinds, "or")
        if not found.name.written:
            return skip_at(SkipKind.BASE_NOT_IN_VIEW, self._manifest.name_node, base=f"its {base}")
        return skip_at(SkipKind.BASE_NOT_IN_VIEW, found.name, base=f"the {base} {quote(found.name.written)}")

    def _run_checks(self, variables: Variables) -> Iterator[Problem]:
        for check in self._operator.checks:
            for entry in variables.each("item", check.each):
                places = [node for node in entry.select_all(check.places) if not node.is_unknown]
                if not places or (check.when is not None and entry.compute(check.when) is not True):
                    continue
                for place in places:
                    yield Problem(
                        check.rule,
                        place.head_span,
                        check.message,
                        manifest=self._manifest,
                        help=check.help,
                        severity=check.severity,
                    )

    def _make_pod(self, description: PodSetDescription, variables: Variables) -> Workload:
        workload = self._read_layers(description, variables)
        for attachment in description.attachments:
            workload = attach(workload, attachment, variables, self._templates)

        doubt = workload.doubt
        for found in self._bases:
            if found.base and found.base.doubt:
                doubt |= found.base.doubt | _UNKNOWN_POD
        if variables.gaps:
            doubt |= _UNKNOWN_POD
        labels = variables.select_all(description.labels)
        if description.name_label:
            labels.append(wrap({description.name_label: self._manifest.name}))
        return replace(
            workload,
            part=_part_name(description, variables["pod"]),
            pods=_count(variables, description.pod_count, default=1),
            max_pods=_count(variables, description.max_pod_count, default=0),
            labels=merge_values(labels),
            doubt=doubt,
            gap=next(iter(variables.gaps), None),
        )

    def _read_layers(self, description: PodSetDescription, variables: Variables) -> Workload:
        holder = variables["pod"]
        if not description.layers:  # It stands for claims that the operator makes and then shares among pods.
            workload = references_only(self._manifest, holder, [], PodLayout.CUSTOM)
            return replace(workload, doubt=workload.doubt | Doubt.UNKNOWN_PLACEMENT)
        earlier_values = len(self._merger.taken)
        spec = self._merger.apply(holder.with_value({}), description.layers, variables)
        workload = pod_specs.read_pod_spec(self._result, spec)
        return replace(workload, claim_refs_location=_place_for_claims(workload, self._merger.taken[earlier_values:]))

    def _in_its_role(self, workload: Workload, *, is_suspended: bool) -> Workload:
        operator = self._operator
        workload = replace(workload, suspended=workload.suspended or is_suspended, runs_in_turn=operator.runs_in_turn)
        if not operator.is_namespaced or workload.namespace == operator.shared_namespace:
            workload = replace(workload, namespace=None)  # Its pods run in the namespace of whatever uses it.
        if operator.makes_pods:
            return workload
        workload = replace(workload, pods=0, max_pods=0, doubt=workload.doubt | Doubt.PART_OF_POD)
        if {ref.name for ref in workload.claim_refs} == {use.claim.name.written for use in workload.uses}:
            return workload
        gap = skip_at(SkipKind.NO_USER_IN_VIEW, self._manifest.name_node, name=self._manifest.title)
        return replace(workload, gap=workload.gap or gap)


def _count(variables: Variables, expression: Expr | None, *, default: int) -> int | None:
    """None if the expression gives no number."""
    count = default if expression is None else variables.compute(expression)
    return max(count, 0) if type(count) is int else None


def _part_name(description: PodSetDescription, holder: YamlNode) -> str:
    """An item of a list is told from the others by its own name."""
    if any(step.name == EVERY for path in description.each for step in path.steps):
        return holder.get("name").written or holder.get("groupName").written or description.name
    return description.name


def _place_for_claims(workload: Workload, values: list[MergedValue]) -> ListLocation | None:
    """The layer that is an ordinary pod spec, and holds all that the pod says about devices."""
    in_use = {container.resources for container in workload.containers if container.limits}
    for layer, node in values:
        if layer.into or layer.is_yaml_text or not node.span.is_in_a_file:
            continue
        own_resources = node.select("containers.*.resources") + node.select("initContainers.*.resources")
        if in_use.issubset(own_resources) and node.get("resourceClaims") is workload.spec.get("resourceClaims"):
            return ListLocation(node, ("resourceClaims",))
    return None


def _mark_shared_claims(workloads: list[Workload]) -> list[Workload]:
    """One list of claims may be the default for several pods of an object."""
    users = Counter(workload.spec.get("resourceClaims") for workload in workloads if workload.claim_refs)
    marked = []
    for workload in workloads:
        claims = workload.spec.get("resourceClaims")
        is_shared = claims.is_list and users[claims] > 1
        marked.append(replace(workload, inherits_refs_from=claims) if is_shared else workload)
    return marked
