"""The replicas of a Deployment fit, but the extra pod of a rolling update never will."""

from collections.abc import Iterator

from dralint.analysis.hardware import missing_hardware_severity
from dralint.analysis.hardware.pending_workloads import is_explained_by_another_rule
from dralint.catalog import load_rule
from dralint.doubt import Doubt
from dralint.lazy_regex import lazy_regex
from dralint.model.pods.workloads import Workload
from dralint.model.view import BundleView
from dralint.problems import Problem
from dralint.scheduler.dry_run import dry_run
from dralint.scheduler.explanation.messages import describe
from dralint.scheduler.reasons import Cause
from dralint.source.nodes import YamlNode
from dralint.source.text import Span

RULE = load_rule("rollout-deadlock")
_PERCENTAGE = lazy_regex(r"(?P<percent>[0-9]{1,9})%")
_DEFAULT_PERCENT = 25
"""For both `maxSurge` and `maxUnavailable`."""


def check(view: BundleView) -> Iterator[Problem]:
    # A workload in doubt is safe to pass on: the scheduler gives it the cause UNDECIDED or REJECTED.
    for workload in view.workloads(despite=Doubt.ANY):
        if not _update_needs_an_extra_pod(workload):
            continue
        result = dry_run(view, workload)
        reason = result.extra_pod_reason if result else None
        if reason is None or reason.cause is Cause.UNDECIDED or is_explained_by_another_rule(view, workload):
            continue
        yield Problem(
            RULE,
            _span_to_change(workload),
            f"an update of {workload.title} starts a new pod before it stops an old one, and {describe(reason)}",
            help="set strategy.rollingUpdate to {maxSurge: 0, maxUnavailable: 1}, or use the strategy Recreate",
            manifest=workload.manifest,
            severity=missing_hardware_severity(view),
        )


def _update_needs_an_extra_pod(workload: Workload) -> bool:
    """Whether it is known that no old pod may stop before a new one runs."""
    is_deployment = workload.manifest.kind == "Deployment" and workload.controller.present
    if not is_deployment or not workload.pods:
        return False
    strategy = workload.controller.get("strategy")
    if strategy.holds_unknown() or strategy.get("type").value not in (None, "RollingUpdate"):
        return False
    surge = _as_pods(strategy.at("rollingUpdate", "maxSurge"), workload.pods)
    unavailable = _as_pods(strategy.at("rollingUpdate", "maxUnavailable"), workload.pods)
    # Kubernetes rounds maxSurge up and maxUnavailable down.
    return bool(surge) and unavailable is not None and unavailable < 1


def _as_pods(setting: YamlNode, replicas: int) -> float | None:
    """A number or a percentage, as a number of pods before rounding. None if it is neither."""
    if not setting.present:
        return replicas * _DEFAULT_PERCENT / 100
    if match := _PERCENTAGE.fullmatch(setting.written):
        return replicas * int(match["percent"]) / 100
    return setting.integer


def _span_to_change(workload: Workload) -> Span:
    for key in ("strategy", "replicas"):
        field = workload.controller.get(key)
        if field.present:
            return field.key_span
    return workload.manifest.name_node.span
