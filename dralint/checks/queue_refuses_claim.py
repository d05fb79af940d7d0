"""Kueue or KAI will never admit a workload, because of its claims."""

from collections.abc import Iterator

from dralint.catalog import load_rule
from dralint.doubt import Doubt, all_but
from dralint.model.pods.queue_labels import kueue_label, uses_kai
from dralint.model.pods.workloads import Workload
from dralint.model.view import BundleView
from dralint.problems import Problem
from dralint.source.manifest import Manifest

RULE = load_rule("queue-refuses-claim")

_TOLERATED = all_but(Doubt.UNSEEN_CHANGE)
_DEFAULT_QUEUE = "default"
"""Kueue gives a job without a label the LocalQueue of this name, if its namespace has one."""
_KINDS_WITH_DEFAULT_QUEUE = ("Job", "JobSet", "MPIJob", "RayCluster", "RayJob", "TrainJob")


def check(view: BundleView) -> Iterator[Problem]:
    queued: dict[tuple[Manifest, str | None], list[Workload]] = {}
    for workload in view.workloads(despite=_TOLERATED):
        if not workload.claim_refs:
            continue
        label = kueue_label(workload)
        if label.present:
            queued.setdefault((workload.manifest, label.text), []).append(workload)
        elif workload.kind in _KINDS_WITH_DEFAULT_QUEUE and _has_default_queue(view, workload.namespace):
            queued.setdefault((workload.manifest, _DEFAULT_QUEUE), []).append(workload)
        if uses_kai(workload):
            from dralint.analysis.stack import kai_refusals

            yield from kai_refusals.refusals(view, workload)

    for (_, queue_name), workloads in queued.items():
        from dralint.analysis.stack import kueue_refusals

        yield from kueue_refusals.refusals(view, workloads, queue_name)


def _has_default_queue(view: BundleView, namespace: str | None) -> bool:
    if namespace is None:
        return False
    if view.cluster.inventory.get("LocalQueue", namespace, _DEFAULT_QUEUE):
        return True
    if not view.project.definitions.others("LocalQueue").items:
        return False
    return any(queue.name == _DEFAULT_QUEUE for queue in view.objects_in_cluster("LocalQueue", namespace))
