"""Which pods Kueue admits together. All of them must fit into the queue at once."""

from typing import NamedTuple

from dralint.model.pods.queue_labels import KUEUE_LABEL, kueue_label_of_owner
from dralint.model.pods.workloads import Workload

_GROUPS_OF_GANGS = (
    "batch",
    "jobset.x-k8s.io",
    "ray.io",
    "kubeflow.org",
    "trainer.kubeflow.org",
    "workload.codeflare.dev",
)
_MIN_PARALLELISM = "kueue.x-k8s.io/job-min-parallelism"


class GangMember(NamedTuple):
    """The pods of one spec in a gang."""

    workload: Workload
    pods: int


def gangs_in(workloads: list[Workload]) -> list[list[GangMember]]:
    """`workloads` are those of one object. Of a Deployment or an unknown kind, each pod is admitted by itself."""
    first = workloads[0]
    is_admitted_whole = first.manifest.group in _GROUPS_OF_GANGS or first.kind in ("StatefulSet", "LeaderWorkerSet")
    has_own_label = kueue_label_of_owner(first).present
    if is_admitted_whole and (has_own_label or not first.labels.get(KUEUE_LABEL).present):
        return [[GangMember(workload, _fewest_pods(workload)) for workload in workloads]]
    return [[GangMember(workload, min(workload.min_pods, 1))] for workload in workloads]


def _fewest_pods(workload: Workload) -> int:
    manifest = workload.manifest
    if manifest.kind == "LeaderWorkerSet":  # Each of its replicas is a gang.
        return workload.min_pods // max(manifest.node.at("spec", "replicas").integer or 1, 1)
    owner = manifest.node
    if manifest.kind == "CronJob":
        owner = owner.at("spec", "jobTemplate")
    fewest = owner.at("metadata", "annotations", _MIN_PARALLELISM)
    if fewest.present:
        return min(workload.min_pods, int(fewest.written) if fewest.written.isdecimal() else 1)
    return workload.min_pods
