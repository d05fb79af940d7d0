"""A pod as one build has it, and the parts of text that its limits are written in."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from dralint.bundles.helm.release import ChartRelease
from dralint.edits import Route
from dralint.fixes.migration.discovery.layouts import POD_SPEC, PartLayout
from dralint.fixes.migration.new_claims import LegacyLimit, legacy_limits
from dralint.fixes.reasons import Declined, Reason, ReasonKind
from dralint.fixes.routes import node_at, route_to
from dralint.fixes.workspace import Batch
from dralint.model.clusters.drivers import Drivers
from dralint.model.pods.containers import Container
from dralint.model.pods.workloads import Workload
from dralint.model.view import BundleView
from dralint.source.manifest import Manifest
from dralint.source.nodes import ABSENT, YamlNode
from dralint.source.origin import AppliedPatch


class ValuesLayer(NamedTuple):
    """Says that a part is a layer of a release's values."""

    release: ChartRelease
    merged: YamlNode
    """All layers together."""
    is_chart_default: bool
    app_template: Route | None
    """The route to the values of app-template, if the pod is one of its controllers."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Part:
    """A mapping that gives a pod its limits: a pod spec, a layer of values, or a piece of an operator's object."""

    layout: PartLayout
    built: YamlNode
    """The mapping after all patches."""
    manifest: Manifest
    """The object that holds it, which may be a base of the workload."""
    name: str
    """Tells it from the other pods of that object."""
    claims: YamlNode = ABSENT
    """The pod's list of claims, if a list in this part would replace it."""
    tolerations: YamlNode = ABSENT
    """The pod's list of tolerations, whichever layer supplies it."""
    stronger_layers: Sequence[YamlNode] = ()
    """The values or the object that is merged over it."""
    values: ValuesLayer | None = None

    written: YamlNode = ABSENT
    """The first text that gives it a limit. `locate` sets this and the fields below."""
    patch: AppliedPatch | None = None
    """The patch that `written` is in."""
    later_patches: Sequence[AppliedPatch] = ()
    is_in_json_patch: bool = False
    """Only a JSON patch gives it a limit. `written` is then that amount, and the patch is among the later ones too."""

    @property
    def identity(self) -> Hashable:
        """Equal in all builds that have the same text."""
        pod = self.built.span.identity if self.is_in_json_patch else None
        return self.written.span.identity, self.layout.claims_at, pod

    @property
    def containers(self) -> list[Container]:
        """With the limits that `written` gives them."""
        return self.layout.containers_in(self.built if self.is_in_json_patch else self.written)

    @property
    def merged(self) -> YamlNode:
        return self.values.merged if self.values else self.built

    def later_patch_with(self, node: YamlNode) -> AppliedPatch | None:
        return patch_with(node, self.later_patches)

    def is_overridden_by(self, node: YamlNode) -> bool:
        return node.present and any(route_to(node, layer) is not None for layer in self.stronger_layers)


@dataclass(frozen=True, eq=False)
class WorkloadBuild:
    """A workload as one overlay or release builds it."""

    view: BundleView
    workload: Workload
    limits: list[LegacyLimit]
    """Empty if a patch takes them away."""
    parts: Sequence[Part] = ()
    """From the weakest to the strongest."""
    hidden_parts: Sequence[Part] = ()
    """Parts of its bases with limits that its own replace. They would show again if they were left as they are."""
    obstacle: Reason | None = None
    """Why its parts cannot be edited."""


def patch_with(node: YamlNode, patches: Sequence[AppliedPatch]) -> AppliedPatch | None:
    """The last of the patches in whose text a node is."""
    for patch in reversed(patches):
        text = patch.text
        if text.source.path == node.source.path and text.start <= node.start and node.end <= text.end:
            return patch
    return None


def has_limits(layout: PartLayout, node: YamlNode, drivers: Drivers) -> bool:
    return bool(legacy_limits(drivers, layout.containers_in(node)))


def locate(part: Part, batch: Batch, drivers: Drivers) -> Part | None:
    """The part with its text. None if it has no limit, before or after its patches."""
    route = route_to(part.built, part.manifest.node)
    patches = [] if route is None else list(part.manifest.patches)
    own_patch = patch_with(part.built, patches)
    if own_patch:
        patches = patches[patches.index(own_patch) + 1 :]

    written = batch.written(part.built)
    if has_limits(part.layout, written, drivers):
        return replace(part, written=written, patch=own_patch, later_patches=patches)
    limits = legacy_limits(drivers, part.layout.containers_in(part.built))
    if not limits:
        return None
    for position, patch in enumerate(patches):
        layer = node_at(patch.merge.patch, route or ()) if patch.merge else ABSENT
        if has_limits(part.layout, layer, drivers):
            return replace(part, written=batch.written(layer), patch=patch, later_patches=patches[position + 1 :])
    return _locate_in_json_patch(part, limits[0].limit.node, patches)


def _locate_in_json_patch(part: Part, amount: YamlNode, patches: list[AppliedPatch]) -> Part:
    """For a limit that neither the part's own text nor a strategic merge patch has."""
    json_patch = patch_with(amount, patches)
    if json_patch is None or json_patch.merge or part.layout is not POD_SPEC:
        raise Declined(ReasonKind.LIMIT_FROM_PATCH if patches else ReasonKind.CHANGED_BY_BUILD)
    later_patches = patches[patches.index(json_patch) :]
    return replace(part, written=amount, patch=json_patch, later_patches=later_patches, is_in_json_patch=True)
