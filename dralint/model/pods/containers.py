"""A container, with the claims that it uses and the extended resources that it asks for."""

from typing import NamedTuple

from dralint.kube import quantity
from dralint.source.nodes import ABSENT, YamlNode
from dralint.words import quote


class ContainerClaim(NamedTuple):
    """An item of a container's `resources.claims`."""

    name: YamlNode
    request: YamlNode


class ExtendedResource(NamedTuple):
    """A container's limit on a resource such as nvidia.com/gpu."""

    resource: str
    node: YamlNode
    amount: int | None
    """None if it is not a known quantity."""


class Container(NamedTuple):
    """A container of a pod, or the part of a custom resource that becomes one."""

    name: str
    node: YamlNode
    claims: list[ContainerClaim]
    limits: list[ExtendedResource]
    is_init: bool = False

    @property
    def title(self) -> str:
        return f"container {quote(self.name)}" if self.name else "a container"

    @property
    def image(self) -> str:
        return self.node.get("image").written

    @property
    def resources(self) -> YamlNode:
        return self.node.get("resources")

    @property
    def stops_before_the_next(self) -> bool:
        """An init container does, unless it is a sidecar. It then hands its devices on."""
        return self.is_init and self.node.get("restartPolicy").value != "Always"

    @property
    def hides_claims(self) -> bool:
        """Whether a placeholder, or a value of the wrong type, stands where its list of claims could be."""
        return not self.node.is_map or self.resources.is_unknown or self.resources.get("claims").is_unknown


def read_container(node: YamlNode, *, name: str = "", is_init: bool = False) -> Container:
    """`name` is for a container that is the value of a mapping, and has no `name` field."""
    name = name or node.get("name").written
    resources = node.get("resources")
    return Container(name, node, _read_claims(resources), _read_limits(resources), is_init)


def containers_of_pod_spec(spec: YamlNode) -> list[Container]:
    """The init containers come first."""
    containers = [read_container(node, is_init=True) for node in spec.get("initContainers").items]
    return containers + [read_container(node) for node in spec.get("containers").items]


def _read_claims(resources: YamlNode) -> list[ContainerClaim]:
    claims = []
    for item in resources.get("claims").items:
        if item.is_unknown:
            claims.append(ContainerClaim(name=item, request=ABSENT))
        else:
            claims.append(ContainerClaim(item.get("name"), item.get("request")))
    return claims


def _read_limits(resources: YamlNode) -> list[ExtendedResource]:
    """Only an extended resource has a slash in its name. Its request and its limit must be equal."""
    limits = []
    for resource, node in (resources.get("requests").fields | resources.get("limits").fields).items():
        if "/" not in resource or not node.present:
            continue
        amount = quantity.from_value(node.value)
        if amount is None:
            limits.append(ExtendedResource(resource, node, amount=None))
        elif amount != 0:
            limits.append(ExtendedResource(resource, node, int(amount)))
    return limits
