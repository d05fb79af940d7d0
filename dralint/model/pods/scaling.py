"""How many pods an object's own settings allow, where no description of its operator says so."""

from dralint.source.manifest import Manifest
from dralint.source.nodes import YamlNode

KEDA_DEFAULT_MAXIMUM = 100
KNATIVE_GROUP = "serving.knative.dev"
_KNATIVE_MAXIMUM = ("autoscaling.knative.dev/max-scale", "autoscaling.knative.dev/maxScale")
_DIGITS_OF_INT32 = 10
_REPLICA_KEYS = ("replicaCount", "replicas")


def most_pods_of_resource(manifest: Manifest, part: str) -> int | None:
    """For one pod spec of a custom resource. 0 if it has no autoscaler, and None if no bound is known."""
    spec = manifest.node.get("spec")
    if manifest.group == KNATIVE_GROUP:
        return _knative_maximum(spec.at("template", "metadata", "annotations"))
    if (manifest.group, manifest.kind) == ("keda.sh", "ScaledJob"):
        jobs = number_or(spec.get("maxReplicaCount"), KEDA_DEFAULT_MAXIMUM)
        pods_of_job = number_or(spec.at("jobTargetRef", "parallelism"), 1)
        return None if jobs is None or pods_of_job is None else jobs * pods_of_job
    if manifest.kind == "PyTorchJob":
        return number_or(spec.at("elasticPolicy", "maxReplicas"), 0) if part == "Worker" else 0
    return _autoscaler_maximum(spec)


def most_replicas_in(settings: YamlNode) -> int | None:
    """What a mapping says by the usual keys of charts and operators. 0 if it says nothing, and None if unknown."""
    counts = [_autoscaler_maximum(settings), *(number_or(settings.get(key), 0) for key in _REPLICA_KEYS)]
    return None if None in counts else max(count or 0 for count in counts)


def has_no_replicas(settings: YamlNode) -> bool:
    return any(settings.get(key).integer == 0 for key in _REPLICA_KEYS)


def number_or(node: YamlNode, default: int) -> int | None:
    """None for a value that is no whole number, such as a placeholder."""
    return node.integer if node.present else default


def _autoscaler_maximum(settings: YamlNode) -> int | None:
    autoscaling = settings.get("autoscaling")
    if autoscaling.get("enabled").value is False:
        return 0
    return number_or((autoscaling if autoscaling.is_map else settings).get("maxReplicas"), 0)


def _knative_maximum(annotations: YamlNode) -> int | None:
    """Without the annotation, or with 0, only the cluster's own settings bound it."""
    for key in _KNATIVE_MAXIMUM:
        maximum = str(annotations.get(key).value)
        if maximum.isdecimal() and len(maximum) <= _DIGITS_OF_INT32:
            return int(maximum) or None
    return None
