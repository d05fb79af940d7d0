"""Finds the ordinary pod specs in an object: by its kind if that is built in, and otherwise by their shape."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from dralint.admission import pods
from dralint.admission.result import AdmissionResult
from dralint.doubt import Doubt
from dralint.model.pods.containers import containers_of_pod_spec
from dralint.model.pods.pod_admission import admit_pod, references_only
from dralint.model.pods.scaling import most_pods_of_resource
from dralint.model.pods.workloads import ListLocation, PodLayout, Workload
from dralint.source.manifest import Manifest
from dralint.source.nodes import ABSENT, YamlNode

_IN_TEMPLATE = ("spec", "template", "spec")
_POD_SPEC_PATHS = {
    ("", "Pod"): ("spec",),
    ("", "PodTemplate"): ("template", "spec"),
    ("", "ReplicationController"): _IN_TEMPLATE,
    ("apps", "Deployment"): _IN_TEMPLATE,
    ("apps", "ReplicaSet"): _IN_TEMPLATE,
    ("apps", "StatefulSet"): _IN_TEMPLATE,
    ("apps", "DaemonSet"): _IN_TEMPLATE,
    ("batch", "Job"): _IN_TEMPLATE,
    ("batch", "CronJob"): ("spec", "jobTemplate", *_IN_TEMPLATE),
}
"""The keys that lead to the pod spec, by group and kind."""
_MULTIPLIERS = ("replicas", "parallelism", "numOfHosts")
_COUNT_FIELDS = (*_MULTIPLIERS, "completions", "size")


class Ancestor(NamedTuple):
    """A mapping above a pod spec, and its key that leads toward the pod spec."""

    node: YamlNode
    key: str


def is_built_in_workload(manifest: Manifest) -> bool:
    return (manifest.group, manifest.kind) in _POD_SPEC_PATHS


def read_built_in_workloads(result: AdmissionResult) -> list[Workload]:
    manifest = result.manifest
    node = manifest.node
    ancestors = []
    for key in _POD_SPEC_PATHS[manifest.group, manifest.kind]:
        pods.refuse_strays(result, node)
        ancestors.append(Ancestor(node, key))
        node = node.get_or_unknown(key)
    workload = read_pod_spec(result, node, ancestors, controller=manifest.node.get("spec"))
    if manifest.group != "batch":
        return [workload]
    *_, job_spec, _pod_template = ancestors
    return _with_group_claims(result, workload, job_spec.node.get("scheduling"))


def _with_group_claims(result: AdmissionResult, job: Workload, scheduling: YamlNode) -> list[Workload]:
    """A claim of the Job that its pods do not repeat gets a workload of its own, so that its name is checked too."""
    group_claims = scheduling.get_or_unknown("resourceClaims")
    if not group_claims.present:
        return [job]
    pods.check_group_claims(result, group_claims)
    job = replace(job, group_claims=group_claims)
    unrepeated = [ref.node for ref in job.group_claim_refs if not any(map(ref.repeats, job.claim_refs))]
    if not unrepeated:
        return [job]
    return [job, replace(references_only(job.manifest, scheduling, unrepeated, PodLayout.CUSTOM), part="scheduling")]


def find_pods_by_shape(result: AdmissionResult) -> Iterator[Workload]:
    """The pods of a kind that dralint does not know."""
    return _search(result, result.manifest.node, ancestors=(), part="")


def find_pod_specs_with_claims(result: AdmissionResult, values: YamlNode) -> list[Workload]:
    """The parts of a chart's values that have both the containers and the claims of a pod."""
    workloads = _search(result, values, ancestors=(), part="")
    return [workload for workload in workloads if workload.layout is PodLayout.POD_SPEC and workload.claim_refs]


def find_other_pod_specs(result: AdmissionResult, described: Iterable[YamlNode]) -> list[Workload]:
    """The pod specs in an object, apart from those in the parts that its description has read."""
    places = {node.span.identity for node in described}

    def without_described(node: YamlNode) -> YamlNode:
        if node.span.identity in places:
            return ABSENT
        if node.is_list:
            return node.with_value([without_described(item) for item in node.items])
        if not node.is_map or node.get("containers").is_list:
            return node
        fields = node.without("resourceClaims").fields  # The search would stop at it.
        return node.with_value({key: without_described(child) for key, child in fields.items()})

    return list(_search(result, without_described(result.manifest.node), ancestors=(), part=""))


def _search(result: AdmissionResult, node: YamlNode, ancestors: tuple[Ancestor, ...], part: str) -> Iterator[Workload]:
    """Any mapping with a list of containers is a pod spec. `resourceClaims` without containers gives references."""
    if any(item.is_map for item in node.get("containers").items):
        workload = read_pod_spec(result, node, ancestors)
        doubt = workload.doubt
        if _is_only_an_override(workload):
            doubt |= Doubt.UNKNOWN_CONTAINERS
        yield replace(workload, part=part, doubt=doubt, max_pods=most_pods_of_resource(result.manifest, part))
    elif claim_items := node.get("resourceClaims").items:
        yield replace(references_only(result.manifest, node, claim_items, PodLayout.CUSTOM), part=part)
    else:
        yield from _search_fields(result, node, ancestors, part)


def _search_fields(
    result: AdmissionResult, node: YamlNode, ancestors: tuple[Ancestor, ...], part: str
) -> Iterator[Workload]:
    """A pod spec is named after the nearest list item with a name, or else the nearest telling key."""
    for key, child in node.fields.items():
        if not ancestors and key in ("metadata", "status"):
            continue
        path = (*ancestors, Ancestor(node, key))
        child_part = part if key in ("spec", "template") else key
        if child.is_map:
            yield from _search(result, child, path, child_part)
        for item in child.items:
            item_name = item.get("name").written or item.get("groupName").written
            yield from _search(result, item, path, item_name or child_part)


def _is_only_an_override(workload: Workload) -> bool:
    """Without an image, it changes parts of a pod that is defined elsewhere, unless it has both ends of a claim."""
    has_image = bool(workload.spec.select("containers.*.image"))
    return not has_image and not (workload.claim_refs and workload.uses)


def read_pod_spec(
    result: AdmissionResult, spec: YamlNode, ancestors: Sequence[Ancestor] = (), *, controller: YamlNode = ABSENT
) -> Workload:
    manifest = result.manifest
    containers = containers_of_pod_spec(spec)
    pod = admit_pod(result, spec.get_or_unknown("resourceClaims"), containers, pod_spec=spec)
    doubt = pod.doubt
    if not containers or spec.get("containers").is_unknown or spec.get("initContainers").is_unknown:
        doubt |= Doubt.UNKNOWN_CONTAINERS

    built_in_kind = manifest.kind if is_built_in_workload(manifest) else None
    pod_count = count_pods(ancestors)
    if built_in_kind == "DaemonSet":
        pod_count = None
    elif built_in_kind == "PodTemplate":
        pod_count = 0
    pod_template = ancestors[-1].node if ancestors else ABSENT
    return Workload(
        manifest=manifest,
        namespace=manifest.namespace,
        spec=spec,
        layout=PodLayout.POD_SPEC,
        claim_refs=pod.claim_refs,
        containers=containers,
        doubt=doubt,
        is_refused=pod.is_refused,
        pods=pod_count,
        per_node=built_in_kind == "DaemonSet",
        suspended=any(ancestor.node.get("suspend").value is True for ancestor in ancestors),
        controller=controller,
        labels=pod_template.at("metadata", "labels"),
        claim_refs_location=ListLocation(spec, ("resourceClaims",)),
    )


def count_pods(ancestors: Sequence[Ancestor]) -> int | None:
    """Counts multiply on the way down, as a JobSet's replicas do with its Jobs' parallelism. None if one is unknown."""
    total = 1
    for ancestor in ancestors:
        node = ancestor.node
        if node.fields.keys().isdisjoint(_COUNT_FIELDS):
            continue
        for multiplier in map(node.get, _MULTIPLIERS):
            if multiplier.present and multiplier.integer is None:
                return None
        if node.get("completions").is_unknown:
            return None
        for factor in _factors(ancestor):
            if factor is not None:
                total *= max(factor, 0)
    return total


def _factors(ancestor: Ancestor) -> list[int | None]:
    node = ancestor.node
    parallelism = node.get("parallelism").integer
    completions = node.get("completions").integer
    if completions is not None:
        parallelism = min(1 if parallelism is None else parallelism, completions)
    factors = [node.get("replicas").integer, parallelism, node.get("numOfHosts").integer]

    # The `size` of a LeaderWorkerSet's group includes its leader.
    group_size = node.get("size").integer
    if ancestor.key == "workerTemplate" and group_size:
        leaders = 1 if node.get("leaderTemplate").present else 0
        factors.append(group_size - leaders)
    return factors
