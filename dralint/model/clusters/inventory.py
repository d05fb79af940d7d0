"""The objects that are in a cluster already, as saved by `kubectl get`."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from dralint.errors import DralintError
from dralint.kube.json_data import Json, as_dict, as_str, dicts_in, get_path
from dralint.kube.release import Release
from dralint.model.claim_index import ClaimIndex
from dralint.model.claim_reader import read_claim, read_class
from dralint.model.claims import Claim, ClaimKind, DeviceClass
from dralint.source.manifest import Manifest
from dralint.source.nodes import wrap
from dralint.words import shown_path

SAVE_COMMAND = (
    "kubectl get nodes,pods,events,deviceclasses,resourceslices,resourceclaims,resourceclaimtemplates -A -o json"
)


class NoObjectsError(DralintError):
    """A file is valid YAML or JSON, but it is no dump."""

    def __init__(self, path: str) -> None:
        super().__init__(f"the inventory {shown_path(path)} holds no Kubernetes objects; save it with: {SAVE_COMMAND}")


class NamespacedName(NamedTuple):
    """Identifies an object among those of its kind. The namespace is empty for a cluster-wide kind."""

    namespace: str
    name: str


class _PublishedDevice(NamedTuple):
    """The little that the checks without a scheduler need to know about a device."""

    driver: str
    is_shareable: bool
    is_on_network: bool


def name_of(item: Json) -> str:
    return as_str(get_path(item, "metadata", "name"))


def namespaced_name(item: Json) -> NamespacedName:
    return NamespacedName(as_str(get_path(item, "metadata", "namespace")), name_of(item))


def has_ended(pod: Json) -> bool:
    return get_path(pod, "status", "phase") in ("Succeeded", "Failed")


def device_fields(device: Json) -> Json:
    """The fields of a ResourceSlice's device. Before v1beta2, they are inside `basic`."""
    return as_dict(device.get("basic")) or device


def as_manifest(item: Json) -> Manifest:
    """The object without its status, as if it were in a file."""
    return Manifest(wrap({key: value for key, value in item.items() if key != "status"}))


class Inventory:
    """A cluster's saved objects. They stay plain data, since no finding points into them and there may be very many."""

    def __init__(self, dumps: Sequence[list[Json]], release: Release) -> None:
        """Of two objects with the same kind and name, the later one wins."""
        self.is_given = bool(dumps)
        self.release = release
        self._objects: dict[str, dict[NamespacedName, Json]] = {}
        for dump in dumps:
            for item in dump:
                self._objects.setdefault(item["kind"], {})[namespaced_name(item)] = item
        self._claims_by_item_id: dict[int, Claim] = {}
        self._by_kind_and_namespace: dict[str, dict[str, list[Json]]] = {}
        self._namesakes: dict[str, ClaimIndex] = {}

    def of_kind(self, kind: str) -> list[Json]:
        return list(self._objects.get(kind, {}).values())

    def get(self, kind: str, namespace: str, name: str) -> Json | None:
        return self._objects.get(kind, {}).get(NamespacedName(namespace, name))

    def in_namespace(self, kind: str, namespace: str) -> list[Json]:
        if kind not in self._by_kind_and_namespace:
            by_namespace = self._by_kind_and_namespace[kind] = {}
            for key, item in self._objects.get(kind, {}).items():
                by_namespace.setdefault(key.namespace, []).append(item)
        return self._by_kind_and_namespace[kind].get(namespace, [])

    def has(self, *kinds: str) -> bool:
        """Whether it has an object of any of these kinds."""
        return not self._objects.keys().isdisjoint(kinds)

    @cached_property
    def has_allocated_claims(self) -> bool:
        return any(get_path(claim, "status", "allocation") for claim in self.of_kind(ClaimKind.CLAIM))

    @cached_property
    def only_namespace(self) -> str | None:
        """The one namespace that was saved, if the pods show that. A whole cluster has pods in several."""
        if not self.has("Pod"):
            return None
        namespaces = {name.namespace for objects in self._objects.values() for name in objects} - {""}
        return namespaces.pop() if len(namespaces) == 1 else None

    def shows_claims_of(self, namespace: str | None) -> bool:
        """Whether a claim or template that it lacks is known not to be in the cluster."""
        return self.has(*ClaimKind) and self.only_namespace in (None, namespace)

    @cached_property
    def drivers_with_shareable_devices(self) -> set[str]:
        """The drivers that publish a device with `allowMultipleAllocations`."""
        return {device.driver for device in self._published_devices() if device.is_shareable}

    @cached_property
    def _drivers_with_network_devices(self) -> set[str]:
        return {device.driver for device in self._published_devices() if device.is_on_network}

    def has_network_devices(self, drivers: set[str]) -> bool:
        """Whether any of the drivers publishes a device that is not tied to one node."""
        return not self._drivers_with_network_devices.isdisjoint(drivers)

    def _published_devices(self) -> Iterator[_PublishedDevice]:
        for resource_slice in self.of_kind("ResourceSlice"):
            spec = as_dict(resource_slice.get("spec"))
            for fields in map(device_fields, dicts_in(spec.get("devices"))):
                yield _PublishedDevice(
                    driver=as_str(spec.get("driver")),
                    is_shareable=bool(fields.get("allowMultipleAllocations")),
                    is_on_network=not spec.get("nodeName") and not fields.get("nodeName"),
                )

    @cached_property
    def classes(self) -> dict[str, DeviceClass]:
        """By name, oldest first."""
        items = sorted(
            self.of_kind("DeviceClass"), key=lambda item: as_str(get_path(item, "metadata", "creationTimestamp"))
        )
        manifests = map(as_manifest, items)
        return {manifest.name: read_class(manifest, manifest.node, self.release) for manifest in manifests}

    @property
    def claims(self) -> list[Claim]:
        """The claims and templates, without those that were made for one pod."""
        return [
            self.as_claim(item) for item in self._claim_items() if not get_path(item, "metadata", "ownerReferences")
        ]

    def namesakes(self, name: str) -> ClaimIndex:
        """The claims and templates of this name, in any namespace."""
        if name not in self._namesakes:
            self._namesakes[name] = ClaimIndex(
                [self.as_claim(item) for item in self._claim_items_by_name.get(name, ())]
            )
        return self._namesakes[name]

    def as_claim(self, item: Json) -> Claim:
        """One of the inventory's claims or templates. The same item always gives the same Claim."""
        if id(item) not in self._claims_by_item_id:
            manifest = as_manifest(item)
            claim = read_claim(manifest, manifest.node, ClaimKind(manifest.kind), self.release)
            self._claims_by_item_id[id(item)] = claim
        return self._claims_by_item_id[id(item)]

    def _claim_items(self) -> list[Json]:
        return self.of_kind(ClaimKind.CLAIM) + self.of_kind(ClaimKind.TEMPLATE)

    @cached_property
    def _claim_items_by_name(self) -> dict[str, list[Json]]:
        by_name: dict[str, list[Json]] = {}
        for item in self._claim_items():
            by_name.setdefault(name_of(item), []).append(item)
        return by_name
