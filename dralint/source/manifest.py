"""One Kubernetes object as it would be applied."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from dralint.doubt import Doubt
from dralint.source.nodes import YamlNode
from dralint.source.origin import AppliedPatch, Origin, origin_of
from dralint.source.text import Span
from dralint.words import quote

DRA_GROUP = "resource.k8s.io"
_TYPE_KEYS = ("apiVersion", "kind")
_CLUSTER_SCOPED = frozenset(
    ["DeviceClass", "ResourceSlice", "DeviceTaintRule", "Namespace", "Node", "CustomResourceDefinition"]
)


class WrittenId(NamedTuple):
    """What an object was called at some point of a build."""

    kind: str
    namespace: str
    name: str


@dataclass(frozen=True, slots=True, eq=False)
class Manifest:
    """An object's YAML, with a record of what the build did to it."""

    node: YamlNode
    include_chain: tuple[str, ...] = ()
    """The files of the kustomizations and applications that brought the object here, innermost first."""
    previous_names: tuple[str, ...] = ()
    """Its names before prefixes and suffixes, oldest first."""
    previous_namespaces: tuple[str, ...] = ()
    patches: tuple[AppliedPatch, ...] = ()
    doubt: Doubt = Doubt.NONE
    embedded_in: Manifest | None = None
    """For an object in a chart's values, the HelmRelease, the Application or the values file that holds it.

    For an object that an ApplicationSet or a ResourceSet generates, that set.
    """
    previous_ids: tuple[WrittenId, ...] = ()
    """Kustomize finds the object under these too. The oldest is first."""

    # These are read very often, so they are looked up once.
    kind: str = field(init=False)
    api_version: str = field(init=False)
    name: str = field(init=False)
    group: str = field(init=False)
    version: str = field(init=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "kind", self.node.get("kind").written)
        object.__setattr__(self, "api_version", self.node.get("apiVersion").written)
        object.__setattr__(self, "name", self.node.at("metadata", "name").written)
        group, _, version = self.api_version.rpartition("/")
        object.__setattr__(self, "group", group)
        object.__setattr__(self, "version", version)

    def with_node(self, node: YamlNode) -> Manifest:
        """The same object with other content. If that renames it, the old name is remembered."""
        previous_names = self.previous_names
        if node.at("metadata", "name").written != self.name:
            previous_names += (self.name,)
        return Manifest(
            node,
            self.include_chain,
            previous_names,
            self.previous_namespaces,
            self.patches,
            self.doubt,
            self.embedded_in,
            self.previous_ids,
        )

    @property
    def ids_so_far(self) -> tuple[WrittenId, ...]:
        """`previous_ids`, and the one that it has now."""
        return (*self.previous_ids, WrittenId(self.kind, self.node.at("metadata", "namespace").written, self.name))

    @property
    def outermost(self) -> Manifest:
        """The object that a file holds: this one, or the one that it is embedded in."""
        return self.embedded_in.outermost if self.embedded_in else self

    @property
    def namespaced(self) -> bool:
        return self.kind not in _CLUSTER_SCOPED

    @property
    def namespace(self) -> str | None:
        """None while it is unknown: it is then set when the object is applied."""
        if not self.namespaced:
            return None
        return self.node.at("metadata", "namespace").text or None

    @property
    def name_node(self) -> YamlNode:
        """The place that stands for the whole object: its name, or else its kind."""
        name = self.node.at("metadata", "name")
        if name.present:
            return name
        if self.kind:
            return self.node.get("kind")
        return self.node

    @property
    def title(self) -> str:
        """How a message names the object. A chart's values have no kind."""
        if self.name:
            return f"{self.kind} {quote(self.name)}"
        return self.kind or "these values"

    def annotation(self, key: str) -> YamlNode:
        return self.node.at("metadata", "annotations", key)

    def label(self, key: str) -> YamlNode:
        return self.node.at("metadata", "labels", key)

    @property
    def labels(self) -> dict[str, str]:
        return self.node.at("metadata", "labels").written_fields

    @property
    def annotations(self) -> dict[str, str]:
        return self.node.at("metadata", "annotations").written_fields

    def origin_of(self, span: Span) -> Origin:
        """Where a part of this object comes from."""
        return origin_of(span, self.patches)


def has_dra_keys(node: YamlNode) -> bool:
    """Whether a pod's or a container's list of claims is anywhere in a value."""
    return any(part.get("resourceClaims").items or part.at("resources", "claims").items for part in node.descendants())


def miscased_type_keys(node: YamlNode) -> dict[str, str]:
    """Keys such as `Kind` that stand in place of `kind` or `apiVersion`, each with the right key."""
    missing = {key.lower(): key for key in _TYPE_KEYS if key not in node.fields}
    return {key: missing.pop(key.lower()) for key in node.fields if key.lower() in missing}


def objects_in(roots: Iterable[YamlNode]) -> Iterator[YamlNode]:
    """The mappings of a file, with each `List` replaced by its items."""
    for root in roots:
        if root.get("kind").written.endswith("List") and root.get("items").is_list:
            yield from _items_of_list(root)
        elif root.is_map:
            yield root


def _items_of_list(root: YamlNode) -> Iterator[YamlNode]:
    """In a typed list such as a PodList, the API server leaves out each item's kind and apiVersion."""
    list_kind = root.get("kind")
    item_kind = list_kind.written.removesuffix("List")
    for item in objects_in(root.get("items").items):
        if item_kind and not item.get("kind").present:
            item = item.with_field("kind", list_kind.with_value(item_kind))
            item = item.with_field("apiVersion", root.get("apiVersion"))
        yield item
