"""Finds the legacy limits that stand outside every pod that dralint knows: in any custom resource, and in values."""

import re
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from dralint.doubt import Doubt
from dralint.kube import quantity
from dralint.lazy_regex import lazy_regex
from dralint.model.clusters.drivers import Drivers
from dralint.model.pods.containers import read_container
from dralint.model.pods.scaling import has_no_replicas, most_replicas_in
from dralint.model.pods.workloads import PodLayout, Workload
from dralint.model.project import ProjectModel
from dralint.model.values.chart_values import UnrenderedValues
from dralint.model.view import BundleView
from dralint.source.manifest import Manifest
from dralint.source.nodes import ABSENT, YamlNode
from dralint.source.parsing.parser import parse_inline
from dralint.source.text import SpanId

_KEY_OF_AMOUNTS = lazy_regex(r"(?:limits?|requests?|guarantees|resources)$", re.IGNORECASE)
_KEY_OF_CONTAINER_RESOURCES = lazy_regex(r"resources(?:PerNode)?$", re.IGNORECASE)
_BOUND_FOR_MANY_PODS = lazy_regex(
    r"quota|queue|nodepool|provisioner|tenant|flavor|minResources|capacity", re.IGNORECASE
)
"""Below such a key, or in such a kind, an amount is a budget and not what a pod asks for."""
_KEY_OF_QUOTAS = lazy_regex(r"(?:resource)?quotas?", re.IGNORECASE)
_GROUP_OF_CONSTRAINTS = "constraints.gatekeeper.sh"
_OWN_WORDS = {"DynamoGraphDeployment": {"gpu": "nvidia.com/gpu"}}
"""By kind, the keys that its operator turns into a legacy name."""


def all_workloads(view: BundleView) -> Sequence[Workload]:
    """The bundle's workloads, and one more for each place with stray limits."""
    return view.project.cache.get(("all workloads", view), lambda: [*view.contents.workloads, *_Search(view).run()])


class _Mapping(NamedTuple):
    """A mapping, and the way to it."""

    node: YamlNode
    keys: tuple[str, ...] = ()
    parents: tuple[YamlNode, ...] = ()
    """The mapping that has each of the keys."""

    def below(self, key: str, node: YamlNode) -> "_Mapping":
        return _Mapping(node, (*self.keys, key), (*self.parents, self.node))

    @property
    def is_in_container_resources(self) -> bool:
        """Whether it is the `limits` or the `requests` of something like `resources`."""
        return _leads_into_container_resources(self.keys)

    @property
    def container(self) -> Hashable:
        """Equal for `limits` and `requests` that stand side by side."""
        is_list_item = self.parents[-1].get(self.keys[-1]) is not self.node
        return self if is_list_item else (self.keys[:-1], self.parents)

    @property
    def settings(self) -> YamlNode:
        """The mapping that has `resources`. By custom, the number of replicas stands there too."""
        return self.parents[-2] if self.is_in_container_resources else self.parents[-1]


class _Search:
    """Looks through one bundle."""

    def __init__(self, view: BundleView) -> None:
        self._view = view
        self._drivers = view.project.drivers
        self._seen: set[SpanId] = set()
        """The limits and requests of known pods."""
        for pod in (*view.contents.workloads, *view.contents.pods_of_bases):
            for container in pod.containers:
                if container.limits:
                    self._seen.update(node.entry_span.identity for node in container.resources.descendants())

    def run(self) -> Iterator[Workload]:
        contents = self._view.contents
        with_operator = {item.manifest for item in contents.operator_objects}
        in_own_layout = [pod.manifest for pod in contents.workloads if pod.layout is PodLayout.CUSTOM]
        for manifest in dict.fromkeys([*contents.unknown_objects, *in_own_layout]):
            if manifest not in with_operator:
                yield from self._in_object(manifest)
        for manifest in self._objects_without_further_pods():
            for workload in self._in_object(manifest):
                yield replace(workload, pods=0, max_pods=0)
        for values in contents.values:
            yield from self._in_values(values)

    def _objects_without_further_pods(self) -> list[Manifest]:
        """An operator's objects, and ConfigMaps. A limit in them is a default, or is a part of a known pod."""
        project = self._view.project
        contents = self._view.contents
        with_values = project.cache.get("files with values", lambda: _files_with_values(project))
        config_maps = [manifest for manifest in contents.manifests if manifest.kind == "ConfigMap"]
        config_maps = [manifest for manifest in config_maps if manifest.node.source.path not in with_values]
        return [item.manifest for item in contents.operator_objects] + config_maps

    def _in_object(self, manifest: Manifest) -> Iterator[Workload]:
        if manifest.kind == "LimitRange":  # It gives its default to every container that sets no limit.
            defaults = manifest.node.select("spec.limits.*.default")
            yield from self._search(manifest, ABSENT.with_value({"limits": ABSENT.with_value(defaults)}))
        else:
            yield from self._search(manifest, manifest.node.without("metadata", "status"))

    def _in_values(self, values: UnrenderedValues) -> Iterator[Workload]:
        namespace = values.release.namespace.text or None
        for root in values.roots:
            for workload in self._search(values.manifest, root):
                yield replace(workload, namespace=namespace, release=values.release)

    def _search(self, manifest: Manifest, root: YamlNode) -> Iterator[Workload]:
        by_container: dict[Hashable, list[_Mapping]] = {}
        for mapping in _mappings(_Mapping(root)):
            if mapping.keys and self._new_amounts(manifest, mapping) and not is_budget(manifest, mapping.keys):
                by_container.setdefault(mapping.container, []).append(mapping)
        for mappings in by_container.values():
            amounts: dict[str, YamlNode] = {}
            for mapping in sorted(mappings, key=lambda mapping: "limit" in mapping.keys[-1].lower()):  # A limit wins.
                amounts |= self._new_amounts(manifest, mapping)
            yield _workload(manifest, mappings[0], amounts)

    def _new_amounts(self, manifest: Manifest, mapping: _Mapping) -> dict[str, YamlNode]:
        amounts = _amounts(mapping, self._drivers, _OWN_WORDS.get(manifest.kind, {}))
        return {name: node for name, node in amounts.items() if node.entry_span.identity not in self._seen}


def _files_with_values(project: ProjectModel) -> set[str]:
    """A ConfigMap in such a file is read as a part of its release, where a later layer may replace the limit."""
    all_values = [values for view in project.views for values in view.bundle.values]
    return {document.source.path for values in all_values for document in values.embedded_in}


def _mappings(start: _Mapping) -> Iterator[_Mapping]:
    """All mappings that are not switched off, with those in YAML that is written inside a string."""
    pending = [start]
    while pending:
        mapping = pending.pop()
        node = mapping.node
        if node.is_map and node.get("enabled").value is not False:
            yield mapping
            pending += [mapping.below(key, child) for key, child in reversed(node.fields.items())]
        elif node.is_list:
            pending += [mapping._replace(node=item) for item in reversed(node.items)]
        else:
            pending += [mapping._replace(node=root) for root in _yaml_in_string(node)]


def _yaml_in_string(node: YamlNode) -> list[YamlNode]:
    """Only a string that could hold a legacy limit is parsed."""
    text = node.written
    if "/" not in text or not ("limits" in text or "requests" in text):
        return []
    return [root for root in parse_inline(node) or [] if root.is_map or root.is_list]


def _amounts(mapping: _Mapping, drivers: Drivers, own_words: dict[str, str]) -> dict[str, YamlNode]:
    """What a mapping asks for, by legacy name. Spark's operator has the name and the amount as two values."""
    node = mapping.node
    if node.get("quantity").present:
        fields = {node.get("name").written: node.get("quantity")}
    elif _KEY_OF_AMOUNTS.search(mapping.keys[-1]):
        fields = {own_words.get(key, key): amount for key, amount in node.fields.items()}
    else:
        return {}
    return {name: amount for name, amount in fields.items() if drivers.legacy(name) and _may_be_positive(amount)}


def _may_be_positive(amount: YamlNode) -> bool:
    return amount.is_unknown or (quantity.from_value(amount.value) or 0) > 0


def is_budget(manifest: Manifest, keys: Sequence[str]) -> bool:
    """Whether the amounts below these keys of an object are a bound for many pods, such as a NodePool's `limits`."""
    if manifest.group == _GROUP_OF_CONSTRAINTS:
        return True
    if _leads_into_container_resources(keys):
        return any(map(_KEY_OF_QUOTAS.fullmatch, keys))
    return any(_BOUND_FOR_MANY_PODS.search(word) for word in (manifest.kind, *keys))


def _leads_into_container_resources(keys: Sequence[str]) -> bool:
    return len(keys) > 1 and bool(_KEY_OF_CONTAINER_RESOURCES.search(keys[-2]))


def _workload(manifest: Manifest, mapping: _Mapping, amounts: dict[str, YamlNode]) -> Workload:
    container = mapping.node.with_value({}).with_path(("resources", "limits"), mapping.node.with_value(amounts))
    return Workload(
        manifest=manifest,
        namespace=manifest.namespace,
        spec=mapping.node,
        layout=PodLayout.LIMITS_ONLY,
        claim_refs=[],
        containers=[read_container(container)],
        doubt=manifest.doubt | Doubt.UNKNOWN_CONTAINERS | Doubt.UNKNOWN_PLACEMENT,
        pods=0 if has_no_replicas(mapping.settings) else None,
        max_pods=most_replicas_in(mapping.settings),
    )
