"""Reads the values of the app-template chart, whose layout is known."""

from collections.abc import Iterator

from dralint.admission.result import AdmissionResult
from dralint.bundles.helm.values import merge_values
from dralint.doubt import Doubt
from dralint.model.pods.containers import Container, read_container
from dralint.model.pods.pod_admission import admit_pod
from dralint.model.pods.workloads import ListLocation, PodLayout, Workload
from dralint.source.nodes import ABSENT, YamlNode

_KIND_OF_TYPE = {kind.lower(): kind for kind in ("Deployment", "DaemonSet", "StatefulSet", "Job", "CronJob")}


def is_app_template(values: YamlNode) -> bool:
    return bool(values.select("controllers.*.containers"))


def read_app_template(result: AdmissionResult, values: YamlNode) -> Iterator[Workload]:
    """A workload for each controller."""
    controllers = values.get("controllers").fields
    for name, controller in controllers.items():
        if _is_enabled(controller):
            yield _read_controller(result, values, controller, part=name if len(controllers) > 1 else "")


def _is_enabled(node: YamlNode) -> bool:
    return node.is_map and node.get("enabled").value is not False


def _read_controller(result: AdmissionResult, values: YamlNode, controller: YamlNode, part: str) -> Workload:
    defaults = values.get("defaultPodOptions")
    options = controller.get("pod")
    position = options if options.is_map else controller
    merges_defaults = values.get("defaultPodOptionsStrategy").value == "merge"
    spec = position.with_value(_pod_options(defaults, options, merges_mappings=merges_defaults))
    containers = [*_read_containers(controller, is_init=True), *_read_containers(controller, is_init=False)]
    pod = admit_pod(result, spec.get("resourceClaims"), containers, pod_spec=spec)

    doubt = pod.doubt
    if defaults.is_unknown or options.is_unknown:
        doubt |= Doubt.UNKNOWN_CLAIM_REFS | Doubt.UNKNOWN_CONTAINERS | Doubt.UNKNOWN_PLACEMENT
    if not containers or _hides_containers(controller):
        doubt |= Doubt.UNKNOWN_CONTAINERS

    # A list of the controller's own would replace the default one, so nothing can be added beside a default.
    has_own_refs = bool(options.get("resourceClaims").value)
    can_add_refs = has_own_refs or not pod.claim_refs
    per_node = controller.get("type").written == "daemonset"
    return Workload(
        manifest=result.manifest,
        namespace=result.manifest.namespace,
        spec=spec,
        layout=PodLayout.POD_SPEC,
        claim_refs=pod.claim_refs,
        containers=containers,
        doubt=doubt,
        is_refused=pod.is_refused,
        part=part,
        pods=None if per_node else _replicas(controller),
        per_node=per_node,
        labels=spec.get("labels"),
        claim_refs_location=ListLocation(controller, ("pod", "resourceClaims")) if can_add_refs else None,
        printed_kind=_KIND_OF_TYPE.get(controller.get("type").written or "deployment", ""),
        inherits_refs_from=None if has_own_refs else values,
    )


def _pod_options(defaults: YamlNode, options: YamlNode, *, merges_mappings: bool) -> dict[str, YamlNode]:
    """To the chart, an empty list or string is not set. An empty mapping and `false` are."""
    fields = dict(defaults.fields)
    for key, option in options.fields.items():
        if option.is_map and merges_mappings:
            fields[key] = merge_values([defaults.get(key), option])
        elif option.value or option.is_map or option.value is False or key not in fields:
            fields[key] = option
    return fields


def _replicas(controller: YamlNode) -> int | None:
    replicas = controller.get("replicas")
    return replicas.integer if replicas.present else 1


def _hides_containers(controller: YamlNode) -> bool:
    paths = ("containers.*.resources", "initContainers.*.resources", "defaultContainerOptions.resources.claims")
    return any(controller.is_unknown_along(path) for path in paths)


def _read_containers(controller: YamlNode, *, is_init: bool) -> Iterator[Container]:
    default_resources = controller.at("defaultContainerOptions", "resources")
    if is_init and controller.get("applyDefaultContainerOptionsToInitContainers").value is False:
        default_resources = ABSENT
    merges_defaults = controller.get("defaultContainerOptionsStrategy").value == "merge"

    for name, node in controller.get("initContainers" if is_init else "containers").fields.items():
        if not _is_enabled(node):
            continue
        resources = node.get("resources")
        if default_resources.is_map and (merges_defaults or not resources.value):
            position = resources if resources.is_map else default_resources
            own_fields = {key: child for key, child in resources.fields.items() if child.value}
            node = node.with_field("resources", position.with_value(default_resources.fields | own_fields))
        yield read_container(node, name=name, is_init=is_init)
