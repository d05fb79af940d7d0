"""Claims, templates and device classes, the same for every API version."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import replace
from typing import Any, NamedTuple

from dralint.cel.selector import Program
from dralint.doubt import Doubt
from dralint.enums import TextEnum
from dralint.kube import quantity
from dralint.records import derived, record
from dralint.source.manifest import Manifest
from dralint.source.nodes import YamlNode
from dralint.words import quote

MAX_DEVICES_PER_CLAIM = 32
"""Kubernetes' AllocationResultsMaxSize."""
IMPLICIT_RESOURCE_PREFIX = "deviceclass.resource.kubernetes.io/"
"""With the name of a class after it, this is an extended resource that asks for the class's devices."""
_SHARING_STRATEGIES = ("TimeSlicing", "MPS")


class ClaimKind(TextEnum):
    """The two kinds of object that a pod can name in `resourceClaims`."""

    CLAIM = "ResourceClaim"
    TEMPLATE = "ResourceClaimTemplate"

    @property
    def reference_field(self) -> str:
        """The field with which a pod names an object of this kind."""
        return "resourceClaimName" if self is ClaimKind.CLAIM else "resourceClaimTemplateName"


class Selector(NamedTuple):
    """A CEL expression that picks devices, and its compiled form."""

    node: YamlNode
    program: Program


class OpaqueConfig(NamedTuple):
    """An item of `config`: parameters that only the driver understands."""

    driver: YamlNode
    parameters: YamlNode
    requests: list[YamlNode]
    """The names of the requests that it applies to. Empty means all."""


@record
class RequestOption:
    """One way to satisfy a request: its `exactly`, or an item of its `firstAvailable`."""

    request: str
    name: str
    """`request`, or `request/option` for an item of `firstAvailable`."""
    node: YamlNode
    class_node: YamlNode
    selectors: list[Selector]
    count: int | None
    """None for `allocationMode: All`."""
    derived_attributes: dict[str, Selector]
    """By name, the expressions that compute an attribute for the claim's constraints."""

    @property
    def class_name(self) -> str | None:
        return self.class_node.text

    @property
    def expressions(self) -> list[Selector]:
        """All the CEL in it."""
        return [*self.selectors, *self.derived_attributes.values()]

    @property
    def max_devices(self) -> int:
        """As quotas count it: `allocationMode: All` may take as many as a claim can hold."""
        return self.count or MAX_DEVICES_PER_CLAIM

    @property
    def admin_node(self) -> YamlNode:
        return self.node.get("adminAccess")

    @property
    def admin_access(self) -> bool:
        return self.admin_node.value is True

    @property
    def mode_node(self) -> YamlNode:
        return self.node.get("allocationMode")

    @property
    def capacity_nodes(self) -> dict[str, YamlNode]:
        return self.node.at("capacity", "requests").fields

    @property
    def capacity(self) -> dict[str, quantity.Amount]:
        return {
            name: quantity.from_value(node.value) or 0 for name, node in self.capacity_nodes.items() if node.present
        }

    @property
    def tolerations(self) -> list[Any]:
        return [item.plain() for item in self.node.get("tolerations").items]

    def is_among(self, request_names: Collection[str]) -> bool:
        """Whether the `requests` list of a constraint or a config covers it. An empty list covers every request."""
        return not request_names or self.request in request_names or self.name in request_names


class Request(NamedTuple):
    """An item of a claim's `devices.requests`."""

    name: str
    node: YamlNode
    options: list[RequestOption]
    """In order of preference. There is at least one."""


class Constraint(NamedTuple):
    """A `matchAttribute` or a `distinctAttribute`."""

    node: YamlNode
    """The attribute's name."""
    distinct: bool
    requests: tuple[str, ...]

    def covers(self, option: RequestOption) -> bool:
        return option.is_among(self.requests)


@record
class Claim:
    """A ResourceClaim or a ResourceClaimTemplate."""

    manifest: Manifest
    kind: ClaimKind
    name_node: YamlNode
    namespace: str | None
    spec: YamlNode
    """For a template, the inner spec."""
    requests: list[Request]
    constraints: list[Constraint]
    configs: list[OpaqueConfig]
    doubt: Doubt
    is_refused: bool
    """The API server will not store it."""
    is_generated: bool
    """An operator makes it from the custom resource in `manifest`."""
    is_private: bool = False
    """It is generated from fields that a person wrote, for the pods of that object alone. No other can name it."""

    @property
    def name(self) -> str:
        return self.name_node.written

    @property
    def title(self) -> str:
        """How a message names it."""
        noun = "template" if self.kind is ClaimKind.TEMPLATE else "claim"
        return f"{noun} {quote(self.name)}"

    @property
    def is_from_inventory(self) -> bool:
        return not self.name_node.span.is_in_a_file

    @derived
    def options(self) -> list[RequestOption]:
        """The options of all its requests."""
        return [option for request in self.requests for option in request.options]

    @derived
    def fingerprint(self) -> str:
        """Equal for claims with the same spec."""
        return repr(self.spec.plain())

    @property
    def has_known_configs(self) -> bool:
        return not self.doubt.has_any(Doubt.UNKNOWN_SPEC) and not self.spec.at("devices", "config").holds_unknown()

    @property
    def sharing_strategy(self) -> YamlNode | None:
        """The place where TimeSlicing or MPS is set."""
        for config in self.configs:
            strategy = config.parameters.at("sharing", "strategy")
            if strategy.value in _SHARING_STRATEGIES:
                return strategy
        return None

    def with_constraints(self, constraints: list[Constraint]) -> Claim:
        return replace(self, constraints=constraints)


@record
class DeviceClass:
    """A DeviceClass, from a file or from the inventory."""

    manifest: Manifest
    name: str
    selectors: list[Selector]
    configs: list[OpaqueConfig]
    extended_resource: str | None
    """The resource name, such as nvidia.com/gpu, whose limits this class serves."""

    @property
    def doubt(self) -> Doubt:
        return self.manifest.doubt

    @property
    def has_known_configs(self) -> bool:
        return (
            not self.doubt.has_any(Doubt.UNKNOWN_SPEC) and not self.manifest.node.at("spec", "config").holds_unknown()
        )

    @property
    def may_serve_any_resource(self) -> bool:
        """A placeholder hides its `extendedResourceName`."""
        return self.manifest.node.get("spec").get_or_unknown("extendedResourceName").is_unknown

    @property
    def driver(self) -> str | None:
        return required_driver(self.selectors)

    @property
    def is_from_inventory(self) -> bool:
        return not self.manifest.node.span.is_in_a_file


def required_driver(selectors: list[Selector]) -> str | None:
    """The driver that a device must have to pass the selectors, if they name one."""
    for selector in selectors:
        if selector.program.driver:
            return selector.program.driver
    return None
