"""The output of `plan` and `why`, as text and as JSON."""

import json
from collections.abc import Iterable, Iterator, Sequence

from dralint.engine.pending_pods import PendingReport
from dralint.engine.planning import Plan
from dralint.kube.json_data import Json
from dralint.report import ci_commands
from dralint.report.colour import Painter
from dralint.report.columns import table
from dralint.report.devices import claim_data, device_data, device_map
from dralint.scheduler.allocation.allocations import Allocation
from dralint.scheduler.explanation.messages import claim_title, describe, describe_stage
from dralint.scheduler.explanation.pending import ClaimProgress, Funnel, PodExplanation
from dralint.scheduler.planner import Placement
from dralint.scheduler.reasons import Cause
from dralint.words import join_words, printable, quote


def plan_text(plans: list[Plan], paint: Painter, *, verbose: bool) -> str:
    if _is_one_unnamed_cluster(plans):
        return _cluster_text(plans[0], paint, verbose=verbose)
    sections = []
    for plan in plans:
        heading = paint(printable(_heading(plan)), bold=True)
        sections.append(f"{heading}\n\n{_cluster_text(plan, paint, verbose=verbose)}")
    return "\n".join(sections)


def _is_one_unnamed_cluster(plans: list[Plan]) -> bool:
    return len(plans) == 1 and not plans[0].cluster


def _heading(plan: Plan) -> str:
    if plan.cluster:
        return f"Cluster {plan.cluster}"
    return f"Inventory {plan.inventory}" if plan.inventory else "Cluster with no name"


def _cluster_text(plan: Plan, paint: Painter, *, verbose: bool) -> str:
    lines = _workload_table(plan.placements, paint) if plan.placements else [_without_placements(plan)]
    lines.append("")
    if pending_lines := list(_pending_lines(plan.placements, paint)):
        lines += [*pending_lines, ""]
    for state in plan.states:
        lines += device_map(state, paint, verbose=verbose)
    skips = [f"skipped {skip.path}: {skip.reason}" for skip in plan.skipped]
    return _as_text(lines + _note_lines(plan.notes + skips))


def _without_placements(plan: Plan) -> str:
    if plan.skipped:
        return "No workload could be placed; the notes say what was skipped"
    return "No workloads found" if plan.inventory else "No workload asks for a device"


def _workload_table(placements: list[Placement], paint: Painter) -> list[str]:
    rows = [["WORKLOAD", "PLACED", "PENDING", "NODES"]]
    for placement in placements:
        placed = f"{placement.placed}/{placement.pods}"
        pending = "?" if _is_undecided(placement) else str(placement.pending)
        nodes = [name if pods == 1 else f"{name} ({pods})" for name, pods in placement.pods_by_node.items()]
        rows.append([placement.pod_set.title, placed, pending, join_words(nodes, most=4)])
    heading, *body = table(rows)
    return [paint(heading, bold=True), *body]


def _pending_lines(placements: list[Placement], paint: Painter) -> Iterator[str]:
    for placement in placements:
        if placement.reason:
            label = paint("undecided" if _is_undecided(placement) else "Pending", "yellow", bold=True)
            yield f"{label} {printable(placement.pod_set.title)}: {printable(describe(placement.reason))}"


def _is_undecided(placement: Placement) -> bool:
    return placement.reason is not None and placement.reason.cause is Cause.UNDECIDED


def plan_json(plans: list[Plan]) -> str:
    workloads: list[Json] = []
    claims: list[Json] = []
    devices: list[Json] = []
    notes: list[str] = []
    skipped: list[Json] = []
    for plan in plans:
        origin: Json = {}
        if not _is_one_unnamed_cluster(plans):
            origin = {"cluster": plan.cluster or None, "inventory": plan.inventory or None}
        workloads += [_workload_data(placement) | origin for placement in plan.placements]
        for state in plan.states:
            claims += [claim_data(allocation) | origin for allocation in state.device_usage.allocations]
            devices += [device | origin for device in device_data(state)]
        notes += plan.notes
        skipped += [skip._asdict() for skip in plan.skipped]
    distinct_notes = list(dict.fromkeys(notes))
    return _as_json(workloads=workloads, claims=claims, devices=devices, notes=distinct_notes, skipped=skipped)


def _workload_data(placement: Placement) -> Json:
    reason = placement.reason
    message = describe(reason) if reason else None
    return {
        "kind": placement.pod_set.kind,
        "namespace": placement.pod_set.namespace,
        "name": placement.pod_set.name,
        "pods": placement.pods,
        "placed": placement.placed,
        "reason": f"undecided: {message}" if _is_undecided(placement) else message,
        "cause": reason.cause if reason else None,
        "nodes": placement.pods_by_node,
    }


def why_text(report: PendingReport, paint: Painter, *, overview: bool, verbose: bool) -> str:
    """With `overview`, the cluster's devices follow the pods."""
    paragraphs = [list(_pod_lines(explanation, paint)) for explanation in report.pods]
    if not paragraphs:
        paragraphs.append(["No pod is Pending"])
    if overview:
        device_lines = device_map(report.state, paint, verbose=verbose)
        paragraphs.append([*device_lines, *map(_unused_claim_line, report.unused_claims)])
    return "\n".join(map(_as_text, paragraphs)) + _as_text(_note_lines(report.notes))


def _pod_lines(explanation: PodExplanation, paint: Painter) -> Iterator[str]:
    pod = explanation.pod
    title = paint(printable(f"Pod {pod.namespace}/{pod.name}"), bold=True)
    yield title + printable(f" is {explanation.phase}: {describe(explanation.reason)}")
    yield from table([_claim_row(claim) for claim in explanation.claims], indent="  ")
    yield f"  node: {printable(pod.requirements.node_name) or 'none'}"
    if pod.requirements.other_scheduler:
        yield f"  scheduler: {printable(pod.requirements.other_scheduler)}"
    if explanation.reason.cluster_says:
        for statement in explanation.statements[1:]:
            yield printable(f"  the cluster also says: {statement.message}")
    for funnel in explanation.funnels:
        yield from _funnel_lines(funnel, paint)


def _claim_row(claim: ClaimProgress) -> list[str]:
    return [
        claim.ref.name,
        f"claim {claim.ref.claim_name}" if claim.exists else "no claim yet",
        f"allocated {_device_titles(claim.allocation)}" if claim.allocation else "not allocated",
        "reserved for the pod" if claim.is_reserved else "not reserved",
    ]


def _funnel_lines(funnel: Funnel, paint: Painter) -> Iterator[str]:
    """The stages up to the first that no device passes."""
    yield printable(f"  devices for request {quote(funnel.request.option.name)} of {claim_title(funnel.pod_claim)}")
    digits = max(len(str(len(stage.devices))) for stage in funnel.stages)
    for stage in funnel.stages:
        line = f"    {len(stage.devices):>{digits}}  {printable(describe_stage(stage, funnel.request))}"
        if not stage.devices:
            yield paint(line, "red")
            return
        yield line


def _funnel_title(funnel: Funnel) -> str:
    """In JSON this identifies the funnel, so its form is part of the released contract."""
    return f"request {quote(funnel.request.option.name)} of {quote(funnel.pod_claim)}"


def _unused_claim_line(allocation: Allocation) -> str:
    return printable(f"claim {allocation.title} holds {_device_titles(allocation)}, and no pod uses it")


def _device_titles(allocation: Allocation) -> str:
    return join_words(allocated.device.title for allocated in allocation.devices)


def why_json(report: PendingReport) -> str:
    return _as_json(
        pods=[_pod_data(explanation) for explanation in report.pods],
        claims=[claim_data(allocation) for allocation in report.state.device_usage.allocations],
        unused_claims=[claim_data(allocation) for allocation in report.unused_claims],
        devices=device_data(report.state),
        notes=report.notes,
    )


def _pod_data(explanation: PodExplanation) -> Json:
    pod = explanation.pod
    return {
        "namespace": pod.namespace,
        "name": pod.name,
        "phase": explanation.phase,
        "cause": explanation.reason.cause,
        "reason": describe(explanation.reason),
        "node": pod.requirements.node_name or None,
        "claims": [_claim_progress_data(claim) for claim in explanation.claims],
        "statements": [statement._asdict() for statement in explanation.statements],
        "funnels": [_funnel_data(funnel) for funnel in explanation.funnels],
    }


def _claim_progress_data(claim: ClaimProgress) -> Json:
    return {
        "name": claim.ref.name,
        "claim": claim.ref.claim_name or None,
        "exists": claim.exists,
        "allocated": claim.allocation is not None,
        "reserved": claim.is_reserved,
    }


def _funnel_data(funnel: Funnel) -> Json:
    stages = [
        {"test": stage.kind, "label": describe_stage(stage, funnel.request), "devices": len(stage.devices)}
        for stage in funnel.stages
    ]
    return {"request": _funnel_title(funnel), "stages": stages}


def _note_lines(notes: list[str]) -> list[str]:
    if not notes:
        return []
    return ["", *(f"note: {printable(note)}" for note in notes)]


def _as_text(lines: Iterable[str]) -> str:
    return "".join(f"{line}\n" for line in lines)


def _as_json(**lists: Sequence[object]) -> str:
    """Each item is on one line. That is readable, and far quicker to write than fully indented JSON."""
    fields = ['  "version": 1']
    for key, items in lists.items():
        lines = ",\n".join(f"    {json.dumps(item)}" for item in items)
        fields.append(f'  "{key}": [\n{lines}\n  ]' if items else f'  "{key}": []')
    return ci_commands.escape_in_json("{\n" + ",\n".join(fields) + "\n}\n")
