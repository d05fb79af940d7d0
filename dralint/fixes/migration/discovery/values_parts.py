"""Finds the parts of a pod in the layers of a release's values."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from dralint.bundles.helm.charts import default_values
from dralint.bundles.helm.release import ChartRelease, Render
from dralint.bundles.helm.values import merge_values
from dralint.edits import Route
from dralint.fixes.migration.discovery.layouts import PartLayout, chart_layout, controller_layout
from dralint.fixes.migration.discovery.parts import Part, ValuesLayer
from dralint.fixes.migration.new_claims import LegacyLimit
from dralint.fixes.reasons import Declined, ReasonKind
from dralint.fixes.routes import node_at, route_to
from dralint.model.pods.containers import Container
from dralint.model.pods.workloads import Workload
from dralint.model.values.app_template import is_app_template
from dralint.model.view import BundleView
from dralint.source.files import Files
from dralint.source.nodes import ABSENT, YamlNode


class ChartRoutes(NamedTuple):
    """The values that a chart prints as one pod's lists. None where it has none."""

    claims_at: Route | None
    tolerations_at: Route | None


class RenderedPod(NamedTuple):
    """A pod whose `resources` a chart prints from its values."""

    view: BundleView
    workload: Workload
    render: Render
    values: YamlNode
    """All layers together."""
    layer: YamlNode
    """The layer with the first limit."""
    resources: Route
    """The route to the mapping with that limit's `limits`."""


class _Controller(NamedTuple):
    """One controller of app-template."""

    app_template: Route
    name: str

    @property
    def route(self) -> Route:
        return (*self.app_template, "controllers", self.name)


class _Layers:
    """The values of one release, with the chart's own at the bottom."""

    def __init__(self, files: Files, workload: Workload, release: ChartRelease, *, adds_defaults: bool) -> None:
        self._workload = workload
        self._release = release
        self._defaults = default_values(files, release.chart_folder) if release.chart_folder else ABSENT
        self.all = list(release.values.layers)
        if adds_defaults:
            self.all.insert(0, self._defaults)
        self.merged = merge_values(self.all)

    def first_with(self, node: YamlNode) -> YamlNode:
        return next(layer for layer in self.all if route_to(node, layer) is not None)

    def controllers(self) -> Iterator[_Controller]:
        """app-template may be a dependency of the chart, with its values one level down."""
        routes: list[Route] = [(), *((key,) for key in self.merged.fields)]
        for route in routes:
            values = node_at(self.merged, route)
            if is_app_template(values):
                yield from (_Controller(route, name) for name in values.get("controllers").fields)

    def controller_around(self, route: Route) -> _Controller | None:
        for controller in self.controllers():
            if route[: len(controller.route)] == controller.route:
                return controller
        return None

    def parts_of_controller(self, controller: _Controller) -> list[Part]:
        values = node_at(self.merged, controller.app_template)

        def option(key: str) -> YamlNode:
            own = node_at(self.merged, controller.route).at("pod", key)
            return own if own.value else values.at("defaultPodOptions", key)

        name = controller.name if len(values.get("controllers").fields) > 1 else ""
        layout = controller_layout(controller.route)
        return self._parts(layout, name, option("resourceClaims"), option("tolerations"), controller.app_template)

    def parts_of_chart(self, resources: dict[Route, Container], routes: ChartRoutes) -> list[Part]:
        first_route, *_ = resources
        name = "-".join(step for step in first_route[:-1] if isinstance(step, str))
        claims, tolerations = (node_at(self.merged, route) if route else ABSENT for route in routes)
        parts = self._parts(chart_layout(resources, *routes), name, claims, tolerations, app_template=None)
        if all(isinstance(step, str) for step in first_route):
            return parts
        return [part for part in parts if node_at(part.built, first_route).present][-1:]  # A list is replaced whole.

    def _parts(
        self, layout: PartLayout, name: str, claims: YamlNode, tolerations: YamlNode, app_template: Route | None
    ) -> list[Part]:
        parts = []
        for position, layer in enumerate(self.all):
            if not any(container.resources.present for container in layout.containers_in(layer)):
                continue
            is_default = layer.span.identity == self._defaults.span.identity
            part = Part(
                layout=layout,
                built=layer,
                manifest=self._release.owner or self._workload.manifest,
                name=name,
                claims=claims,
                tolerations=tolerations,
                stronger_layers=self.all[position + 1 :],
                values=ValuesLayer(self._release, self.merged, is_default, app_template),
            )
            parts.append(part)
        return parts


def parts_of_app_template(files: Files, workload: Workload, release: ChartRelease) -> list[Part]:
    """For a release that is not rendered."""
    layers = _Layers(files, workload, release, adds_defaults=False)
    places = {container.node.span.identity for container in workload.containers}
    controllers = []
    for controller in layers.controllers():
        containers = controller_layout(controller.route).containers_in(layers.merged)
        if any(container.node.span.identity in places for container in containers):
            controllers.append(controller)
    if not controllers:
        raise Declined(ReasonKind.CHART_NOT_RENDERED)
    # Controllers that are aliases of each other have their containers in the same place.
    named = [controller for controller in controllers if controller.name == workload.part]
    return layers.parts_of_controller((named or controllers)[0])


def parts_of_rendered_pod(
    files: Files,
    view: BundleView,
    workload: Workload,
    limits: list[LegacyLimit],
    find_routes: Callable[[RenderedPod], ChartRoutes],
) -> list[Part]:
    amounts = [legacy.limit.node.source.written_node(legacy.limit.node, with_key=True) or ABSENT for legacy in limits]
    for render in view.bundle.renders:
        release = render.release
        layers = _Layers(files, workload, release, adds_defaults=not release.values.replaces_defaults)
        routes = [_route_to_resources(amount, layers.merged) for amount in amounts]
        if not all(routes):
            continue  # Another release has printed the limits, or a template has.
        if any(amount.key_start < 0 for amount in amounts):
            raise Declined(ReasonKind.LIMIT_IN_PARAMETER)
        first_route = routes[0]
        if controller := layers.controller_around(first_route):
            return layers.parts_of_controller(controller)
        resources = {route: legacy.container for route, legacy in zip(routes, limits, strict=True)}
        pod = RenderedPod(view, workload, render, layers.merged, layers.first_with(amounts[0]), first_route)
        return layers.parts_of_chart(resources, find_routes(pod))
    raise Declined(ReasonKind.LIMIT_FROM_TEMPLATE)


def _route_to_resources(amount: YamlNode, values: YamlNode) -> Route:
    """Empty if the amount is not in the `limits` or the `requests` of a mapping below the top of the values."""
    if not amount.present:
        return ()
    match route_to(amount, values):
        case (*resources, "limits" | "requests", _):
            return tuple(resources)
    return ()
