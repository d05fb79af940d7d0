"""The queue that a workload asks for by its labels."""

from dralint.model.pods.workloads import Workload
from dralint.source.nodes import ABSENT, YamlNode

KUEUE_LABEL = "kueue.x-k8s.io/queue-name"
KAI_LABEL = "kai.scheduler/queue"
_KAI_SCHEDULER = "kai-scheduler"
_KINDS_THAT_KUEUE_PASSES_OVER = ("DaemonSet", "ReplicaSet", "ReplicationController", "PodTemplate")


def kueue_label(workload: Workload) -> YamlNode:
    """The name of its LocalQueue. It is absent if Kueue does not manage the workload."""
    label = kueue_label_of_owner(workload)
    if not label.present:
        label = workload.labels.get(KUEUE_LABEL)
    return label if label.written else ABSENT


def kueue_label_of_owner(workload: Workload) -> YamlNode:
    """The label on the object that makes the pods. On a CronJob or a workflow, it has no effect."""
    manifest = workload.manifest
    if manifest.kind == "CronJob":
        return manifest.node.at("spec", "jobTemplate", "metadata", "labels", KUEUE_LABEL)
    if workload.release or workload.runs_in_turn or manifest.kind in _KINDS_THAT_KUEUE_PASSES_OVER:
        return ABSENT
    return manifest.label(KUEUE_LABEL)


def uses_kai(workload: Workload) -> bool:
    return workload.pod_field("schedulerName").written == _KAI_SCHEDULER


def kai_label(workload: Workload) -> YamlNode:
    """The name of its Queue. The owner's label wins over that of the pods."""
    label = ABSENT if workload.release else workload.manifest.label(KAI_LABEL)
    return label if label.present else workload.labels.get(KAI_LABEL)


def waits_for_its_turn(workload: Workload) -> bool:
    """Whether its pods are made only when others have ended. KAI's queues hold back pods that exist already."""
    return workload.runs_in_turn or kueue_label(workload).present
