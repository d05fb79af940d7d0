"""The layouts in which a pod is written: where each has its containers, its claims and its tolerations."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from dralint.edits import Route
from dralint.fixes.migration.operator_facts import PodFacts
from dralint.fixes.routes import node_at
from dralint.model.operators.variables import Variables
from dralint.model.pods.containers import Container, ExtendedResource, containers_of_pod_spec, read_container
from dralint.source.nodes import ABSENT, YamlNode


class PartLayout(NamedTuple):
    """One layout. Its routes start at the mapping that holds the pod, and are None where the layout has no place."""

    containers_in: Callable[[YamlNode], list[Container]]
    claims_at: Route | None
    tolerations_at: Route | None
    tolerations_item: YamlNode = ABSENT
    """If `tolerations_at` leads to a list of patches, the pattern for the item that holds the tolerations."""
    count_at: Route | None = None
    """A plain number that stands for the limit."""
    attaches_claims: bool = False
    """The operator gives the pod's claims to the container."""
    names_claims: bool = True


POD_SPEC = PartLayout(containers_of_pod_spec, ("resourceClaims",), ("tolerations",))


def controller_layout(controller: Route) -> PartLayout:
    """For the values of a release of app-template."""

    def containers_in(values: YamlNode) -> list[Container]:
        node = node_at(values, controller)
        containers = [read_container(node.get("defaultContainerOptions"), name="defaultContainerOptions")]
        for key in ("initContainers", "containers"):
            for name, container in node.get(key).fields.items():
                if container.get("enabled").value is not False:
                    containers.append(read_container(container, name=name, is_init=key == "initContainers"))
        return containers

    return PartLayout(containers_in, (*controller, "pod", "resourceClaims"), (*controller, "pod", "tolerations"))


def chart_layout(
    resources: dict[Route, Container], claims_at: Route | None, tolerations_at: Route | None
) -> PartLayout:
    """For the values of another chart. `resources` leads to the value that each rendered container prints."""

    def containers_in(values: YamlNode) -> list[Container]:
        return [_with_resources(container, node_at(values, route)) for route, container in resources.items()]

    return PartLayout(containers_in, claims_at, tolerations_at)


def operator_layout(facts: PodFacts, first_limit: ExtendedResource) -> PartLayout:
    containers_in: Callable[[YamlNode], list[Container]] = partial(_described_containers, facts)
    if facts.count_at:
        containers_in = partial(_container_for_count, facts.count_at, first_limit)
    return PartLayout(
        containers_in,
        claims_at=facts.claims_at,
        tolerations_at=facts.tolerations_at,
        tolerations_item=facts.tolerations_item,
        count_at=facts.count_at,
        attaches_claims=facts.attaches_claims,
        names_claims=facts.names_claims,
    )


def _described_containers(facts: PodFacts, pod: YamlNode) -> list[Container]:
    containers = [read_container(node, is_init=True) for node in pod.get("initContainers").items]
    for node in Variables({"pod": pod}, gaps=[]).select_all(facts.containers):
        if node.is_map:
            name = node.get("name").written or next((key for key, child in pod.fields.items() if child is node), "")
            containers.append(_with_resources(read_container(node, name=name), node.get(facts.resources_key)))
    return containers


def _container_for_count(route: Route, limit: ExtendedResource, pod: YamlNode) -> list[Container]:
    """Where this layer has no count, the one that another layer gives the pod holds."""
    count = node_at(pod, route)
    amount = count if count.value else limit.node
    return [read_container(ABSENT.with_value({}).with_path(("resources", "limits", limit.resource), amount))]


def _with_resources(container: Container, resources: YamlNode) -> Container:
    node = container.node.with_field("resources", resources)
    return read_container(node, name=container.name, is_init=container.is_init)
