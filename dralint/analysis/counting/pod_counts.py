"""The most pods that a workload can have at one time."""

import re
from typing import NamedTuple

from dralint.analysis.counting.autoscalers import Autoscaler, autoscalers_of
from dralint.enums import TextEnum
from dralint.lazy_regex import lazy_regex
from dralint.model.pods.workloads import PodLayout, Workload
from dralint.model.view import BundleView

_KEYS_THAT_REPEAT_A_STEP = ("withItems", "withParam", "withSequence")
_SETTING_FOR_MORE_PODS = lazy_regex(
    r"(?:max|num|parallel)\w*(?:replica|runner|worker|instance|trial|executor)s?(?:count)?|instances", re.IGNORECASE
)


class Uncounted(TextEnum):
    """Why a workload may ask for more than is counted. The value ends the sentence of a skip."""

    PER_NODE = "it has a pod on each node, and one is counted"
    UNKNOWN_PODS = "its number of pods is not known, and one is counted"
    NO_MAXIMUM = "it scales to no known maximum; set one"
    UNRENDERED_CHART = "only the chart shows how many pods it makes; pipe `helm template` to dralint"
    UNKNOWN_LAYOUT = "dralint does not know which pods get this limit; describe the kind under `custom-resources`"
    UNKNOWN_SCALING = "dralint does not know how far this kind scales; describe it under `custom-resources`"
    PARALLEL_STEPS = "its steps may run at the same time, and only the largest is counted"
    UNKNOWN_AMOUNT = "the amount of a limit is not known"
    UNKNOWN_CLAIM = "what one of its claims asks for is not known"
    INCOMPLETE_POD = "a part of its pod is not in view"


class PodCount(NamedTuple):
    """The largest number of pods that is known."""

    most: int
    gap: Uncounted | None = None
    """Why there may be more."""
    autoscaler: Autoscaler | None = None
    """The other object that allows so many."""


def most_pods(view: BundleView, workload: Workload) -> PodCount:
    return view.project.cache.get(("most pods", workload), lambda: _count(view, workload))


def _count(view: BundleView, workload: Workload) -> PodCount:
    count = PodCount(max(workload.min_pods, workload.max_pods or 0), _gap(view, workload))
    for autoscaler in autoscalers_of(view, workload):
        if workload.pods == 0 and not autoscaler.starts_from_zero:
            continue
        if autoscaler.max_replicas is None:
            count = count._replace(gap=Uncounted.NO_MAXIMUM)
            continue
        if count.gap is Uncounted.UNKNOWN_PODS and workload.controller.present:
            count = count._replace(gap=None)  # Whatever `replicas` says, the autoscaler replaces it.
        if workload.pods == 0 and not workload.controller.present and not workload.release:
            count = count._replace(gap=Uncounted.UNKNOWN_SCALING)  # A replica may be a group of pods.
        pods = autoscaler.max_replicas * _pods_of_one_replica(workload)
        if pods > count.most:
            count = count._replace(most=pods, autoscaler=autoscaler)
    return count


def _pods_of_one_replica(workload: Workload) -> int:
    """A replica of a LeaderWorkerSet, for example, is a group of pods."""
    if workload.release or not workload.pods:
        return 1
    replicas = workload.manifest.node.at("spec", "replicas").integer or 1
    return max(workload.pods // replicas, 1)


def _gap(view: BundleView, workload: Workload) -> Uncounted | None:
    if workload.layout is PodLayout.CHART_VALUES:
        return Uncounted.UNRENDERED_CHART
    if workload.layout is PodLayout.LIMITS_ONLY:
        return Uncounted.UNRENDERED_CHART if workload.release else Uncounted.UNKNOWN_LAYOUT
    if workload.per_node or workload.manifest.kind.endswith("DaemonSet"):
        return Uncounted.PER_NODE
    if workload.pods is None:
        return Uncounted.UNKNOWN_PODS
    if workload.max_pods is None:
        return Uncounted.NO_MAXIMUM
    if workload.runs_in_turn and workload.pods and _may_run_steps_together(workload):
        return Uncounted.PARALLEL_STEPS
    if not workload.max_pods and _has_unknown_scaling(view, workload):
        return Uncounted.UNKNOWN_SCALING
    return None


def _has_unknown_scaling(view: BundleView, workload: Workload) -> bool:
    """Whether an object of a kind without a description has a setting that looks like a larger number of pods."""
    manifest = workload.manifest
    unknown_objects = view.project.cache.get(("unknown objects", view), lambda: set(view.contents.unknown_objects))
    if manifest not in unknown_objects or manifest.kind == "PyTorchJob":  # Its `maxReplicas` is that of the workers.
        return False
    return any(_SETTING_FOR_MORE_PODS.fullmatch(key) and node.present for key, node in manifest.node.walk())


def _may_run_steps_together(workload: Workload) -> bool:
    """Whether a workflow has a loop, a DAG of several tasks, or several steps in one group."""
    for key, node in workload.manifest.node.walk():
        if key in _KEYS_THAT_REPEAT_A_STEP or key.lower() == "workflowtemplateref":
            return True
        if key == "tasks" and len(node.items) > 1:
            return True
        if key == "steps" and any(len(group.items) > 1 for group in node.items):
            return True
    return False
