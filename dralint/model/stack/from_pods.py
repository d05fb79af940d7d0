"""Reads installations from their own pods: in plain manifests, in a rendered chart, or in an inventory."""

from collections.abc import Iterator

from dralint.bundles.helm.installed import KnownValues
from dralint.doubt import Doubt
from dralint.kube.json_data import Json, as_str, dicts_in, get_path
from dralint.lazy_regex import lazy_regex
from dralint.model.clusters.inventory import Inventory, as_manifest, has_ended
from dralint.model.stack.from_objects import GATES_VARIABLE, OPERATOR_DRIVER_ROOT, ROOT_VARIABLE
from dralint.model.stack.installs import (
    DevicePlugin,
    DraDriver,
    GpuOperator,
    Install,
    KaiScheduler,
    Kueue,
    Switch,
    boolean_of,
    narrowing_labels,
)
from dralint.source.manifest import Manifest
from dralint.source.nodes import ABSENT, YamlNode, wrap
from dralint.source.placeholders import UNKNOWN
from dralint.source.prefilter import mentions_stack
from dralint.source.string_positions import span_inside

_DRIVER_IMAGE = lazy_regex(r"(?:^|/)(?:k8s-dra-driver-gpu|dra-driver-nvidia-gpu|nvidia-dra-driver-gpu)(?:[:@]|$)")
_DEVICE_PLUGIN_IMAGE = lazy_regex(r"nvidia/k8s-device-plugin(?:[:@]|$)")
_KUEUE_IMAGE = lazy_regex(r"(?:^|/)kueue:")
_KAI_IMAGE = lazy_regex(r"kai-scheduler/scheduler:")
_TAG = lazy_regex(r":(?P<tag>[\w.-]+)(?:@.*)?$")
_GATE = lazy_regex(r"(?P<name>[^\s,=]+)\s*=\s*(?P<value>[^\s,]*)")
_PLUGIN_CONTAINERS = {"gpus": "gpus", "compute-domains": "computeDomains"}
"""The part of the driver that each container of its kubelet plugin serves."""
_GPU_DRIVER_CONTAINER = "nvidia-driver-ctr"


def installs_in_inventory(inventory: Inventory) -> list[Install]:
    """Of the pods of one DaemonSet, which are all alike, only one is read."""
    installs: list[Install] = []
    seen = set()
    for pod in inventory.of_kind("Pod"):
        containers = dicts_in(get_path(pod, "spec", "containers"))
        if not any(mentions_stack(as_str(container.get("image"))) for container in containers):
            continue
        settings = tuple(map(_settings_of, containers))
        if settings not in seen and not has_ended(pod):
            seen.add(settings)
            manifest = as_manifest(pod)
            installs += installs_of_pod(manifest, manifest.node.get("spec").without("affinity"))
    return installs


def _settings_of(container: Json) -> str:
    return repr([container.get(key) for key in ("name", "image", "env", "args")])


def installs_of_pod(manifest: Manifest, spec: YamlNode) -> Iterator[Install]:
    place = manifest.name_node
    plugins = {}
    for container in spec.get("containers").items:
        name = container.get("name").written
        image = container.get("image").written
        if _DRIVER_IMAGE.search(image) and name in _PLUGIN_CONTAINERS:
            plugins[_PLUGIN_CONTAINERS[name]] = container
        elif _DEVICE_PLUGIN_IMAGE.search(image) and "device-plugin" in name and "init" not in name:
            yield DevicePlugin(manifest=manifest, place=place, enabled=Switch(True), node_labels=_node_labels(spec))
        elif name == _GPU_DRIVER_CONTAINER:
            root = wrap(OPERATOR_DRIVER_ROOT)
            yield GpuOperator(manifest=manifest, place=place, installs_driver=Switch(True), driver_root=root)
        elif _KUEUE_IMAGE.search(image):
            yield Kueue(manifest=manifest, place=place, version=_tag_of(container), gates=_gates_in_args(container))
        elif _KAI_IMAGE.search(image):
            yield KaiScheduler(manifest=manifest, place=place, version=_tag_of(container), queue_label=ABSENT)
    if plugins:
        yield _dra_driver(manifest, spec, plugins)


def _dra_driver(manifest: Manifest, spec: YamlNode, plugins: dict[str, YamlNode]) -> DraDriver:
    container = plugins.get("gpus") or plugins["computeDomains"]
    parts = {}
    for part in _PLUGIN_CONTAINERS.values():
        parts[part] = Switch(part in plugins, plugins.get(part, ABSENT).get("name"))
    gates = _variable(container, GATES_VARIABLE)
    root = _variable(container, ROOT_VARIABLE)
    tolerations = spec.get("tolerations") if spec.get("tolerations").present else wrap([])
    if manifest.doubt.has_any(Doubt.UNSEEN_CHANGE):
        gates = root = tolerations = wrap(UNKNOWN)
    return DraDriver(
        manifest=manifest,
        place=manifest.name_node,
        version=_tag_of(container),
        parts=parts,
        gates=KnownValues(gates if gates.is_unknown else gates.with_value(_gates_in(gates))),
        driver_root=root,
        node_labels=_node_labels(spec),
        tolerations=tolerations,
    )


def _tag_of(container: YamlNode) -> str:
    match = _TAG.search(container.get("image").written)
    return match["tag"] if match else ""


def _variable(container: YamlNode, name: str) -> YamlNode:
    """The value of an environment variable. The last entry of that name counts."""
    for entry in reversed(container.get("env").items):
        if entry.get("name").value == name:
            return wrap(UNKNOWN) if entry.get("valueFrom").present else entry.get("value")
    if container.get("envFrom").value or container.get("env").is_unknown:
        return wrap(UNKNOWN)
    return ABSENT


def _gates_in(text: YamlNode, start: int = 0) -> dict[str, YamlNode]:
    """The gates in a string such as `A=true,B=false`, each at its own place."""
    gates = {}
    for match in _GATE.finditer(text.written, start):
        span = text.span
        if span.is_in_a_file:
            span = span_inside(text, match.start(), match.end())
        gates[match["name"]] = YamlNode(match["value"], span.source, span.start, span.end)
    return gates


def _gates_in_args(container: YamlNode) -> dict[str, Switch]:
    option = "--feature-gates="
    gates: dict[str, YamlNode] = {}
    for argument in container.get("args").items:
        if argument.written.startswith(option):
            gates |= _gates_in(argument, start=len(option))
    return {name: boolean_of(node) for name, node in gates.items()}


def _node_labels(spec: YamlNode) -> set[str]:
    return narrowing_labels(spec.get("nodeSelector"), spec.get("affinity"))
