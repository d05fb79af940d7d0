"""Works out the edits to one part of a pod: its claims and tolerations come, and its limits go."""

from collections.abc import Iterable
from contextlib import suppress

from dralint.edits import (
    AddBelow,
    Data,
    Edit,
    ExpandAlias,
    RemoveField,
    RemoveItem,
    ReplaceField,
    Route,
    remove_amounts,
)
from dralint.fixes.migration.conversion.overlays import Overlays
from dralint.fixes.migration.discovery.candidates import PartUse
from dralint.fixes.migration.discovery.parts import Part, WorkloadBuild
from dralint.fixes.migration.new_claims import NamedClaim
from dralint.fixes.reasons import Declined
from dralint.fixes.routes import existing_part, node_at
from dralint.fixes.workspace import Batch
from dralint.kube.json_data import dicts_in
from dralint.lazy_regex import lazy_regex
from dralint.model.claims import ClaimKind
from dralint.model.pods.containers import Container
from dralint.model.pods.node_requirements import toleration_for
from dralint.model.pods.workloads import Workload
from dralint.scheduler.taints import tolerates
from dralint.source.nodes import ABSENT, YamlNode

_PATH_TO_PLAIN_RESOURCE = lazy_regex(r"/resources/(limits|requests)/(?:cpu|memory|ephemeral-storage|hugepages)")


def missing_tolerations(workload: Workload, resources: Iterable[str]) -> list[Data]:
    """Those that the limits bring, unless the pod has one that covers the taint whatever its value is."""
    own = [each for each in dicts_in(workload.pod_field("tolerations").plain()) if each.get("operator") == "Exists"]
    missing: list[Data] = []
    for resource in dict.fromkeys(resources):
        wanted = toleration_for(resource)
        if not any(tolerates(each, wanted) for each in own):
            missing.append(wanted)
    return missing


class PodEdits:
    """The edits of one conversion. Several builds may ask for the same edit."""

    def __init__(self, batch: Batch, overlays: Overlays, kind: ClaimKind) -> None:
        self._batch = batch
        self._overlays = overlays
        self._kind = kind
        self._edits: list[Edit] = []
        self._copied_aliases: list[Edit] = []

    def add(self, edit: Edit) -> None:
        self._edits.append(edit)

    def convert(self, use: PartUse, claims: list[NamedClaim]) -> None:
        part = use.part
        layout = part.layout
        refs = [self._reference(named, has_name=layout.names_claims) for named in claims]
        if part.is_in_json_patch:
            self._convert_by_patch(use, claims, refs)
            return
        if layout.claims_at:
            self._extend(use, part.written, part.built, layout.claims_at, refs, current=part.claims)
        self._add_tolerations(use)
        if layout.count_at:
            self._set_to_zero(use.part.written, layout.count_at)
            return
        for container in part.containers:
            self._convert_container(use, container, claims)

    def in_order(self) -> list[Edit]:
        """Nothing is removed until all is added, so that no mapping is empty in between."""
        edits = [*self._edits, *self._overlays.edits()]
        additions = [edit for edit in edits if isinstance(edit, AddBelow)]
        additions.sort(key=lambda edit: not edit.inherited)
        others = {edit.node.span.identity: edit for edit in edits if not isinstance(edit, AddBelow)}
        # An alias goes before its anchor, and an item before those above it.
        removals = sorted(others.values(), key=lambda edit: (isinstance(edit, RemoveItem), -edit.node.start))
        return [*self._copied_aliases, *additions, *removals]

    def _reference(self, named: NamedClaim, *, has_name: bool) -> Data:
        target = {self._kind.reference_field: named.object_name}
        return {"name": named.local_name, **target} if has_name else target

    def _convert_by_patch(self, use: PartUse, claims: list[NamedClaim], refs: list[Data]) -> None:
        """The text below the patch has no limit, and stays as it is."""
        part = use.part
        assert part.patch
        self._overlays.remove_limits_in(part.patch)
        self._overlays.add_by_new_patch(part, part.patch, part.built, ("resourceClaims",), refs)
        for container in part.containers:
            if uses := _uses_by(container, claims):
                self._overlays.add_by_new_patch(part, part.patch, container.resources, ("claims",), uses)
        if tolerations := _tolerations_for(use.build):
            self._overlays.add_by_new_patch(part, part.patch, part.built, ("tolerations",), tolerations)

    def _convert_container(self, use: PartUse, container: Container, claims: list[NamedClaim]) -> None:
        part = use.part
        own_claims = [named for named in claims if named.claim.is_used_by(container)]
        if not own_claims:
            return
        resources = container.resources
        removals = remove_amounts(resources, *(named.claim.resource for named in own_claims))
        if not part.layout.attaches_claims:
            built = _resources_of(container, part, part.built)
            current = _resources_of(container, part, part.merged).get("claims")
            uses = _uses_by(container, claims)
            self._extend(use, resources, built if use.build.limits else ABSENT, ("claims",), uses, current=current)
        elif {edit.node for edit in removals} == set(resources.children):
            removals = (RemoveField(resources, resources.key_span.text.strip("\"'")),)
        self._edits += [_emptied_if_patched(edit, part) for edit in removals]

    def _set_to_zero(self, pod: YamlNode, route: Route) -> None:
        count = node_at(pod, route)
        if count.value:
            self._edits.append(ReplaceField(count, str(route[-1]), str(route[-1]), 0))

    def _add_tolerations(self, use: PartUse) -> None:
        part = use.part
        route = part.layout.tolerations_at
        tolerations = _tolerations_for(use.build)
        if not tolerations or route is None:
            return
        current = part.tolerations
        if not part.layout.tolerations_item.present:
            self._keep_other_users_of(current, part)
            self._extend(use, part.written, part.built, route, tolerations, current=current)
        elif part.is_overridden_by(current):
            self._edits.append(AddBelow(self._batch.written(current), (), tolerations))
        else:
            values: dict[str, Data] = {
                "$part": part.name,
                "$tolerations": [*self._copy_of(current.items), *tolerations],
            }
            self._edits.append(AddBelow(part.written, route, [_filled(part.layout.tolerations_item, values)]))

    def _keep_other_users_of(self, tolerations: YamlNode, part: Part) -> None:
        """Each alias of a list that is about to grow becomes a copy of the list as it is."""
        own = node_at(part.written, part.layout.tolerations_at or ())
        if not own.is_list or not own.span.text.startswith("&") or own.span.identity != tolerations.span.identity:
            return
        root, *_ = self._batch.way_to(own.span)
        for key, node in root.walk():
            if key and node is not own and node.value is own.value:
                self._copied_aliases.append(ExpandAlias(node))

    def _extend(
        self, use: PartUse, written: YamlNode, built: YamlNode, route: Route, items: list[Data], *, current: YamlNode
    ) -> None:
        """Add to the list at `route`, and to the list that replaces it in this build. The pod has `current` now."""
        part = use.part
        existing = existing_part(built, route)
        nearest = node_at(built, existing)
        patch = part.later_patch_with(nearest)
        is_overridden = part.is_overridden_by(current)
        if patch and use.build.limits:
            self._overlays.add_items(part, patch, nearest, route[len(existing) :], items)
        elif is_overridden and part is use.build.parts[-1]:
            self._edits.append(AddBelow(self._batch.written(current), (), items))
        inherited = []
        if not is_overridden:
            inherited = [item for item in current.items if not part.later_patch_with(item)]
        self._edits.append(AddBelow(written, route, items, self._copy_of(inherited)))

    def _copy_of(self, items: list[YamlNode]) -> list[Data]:
        """The items with their variables, and without those that an operator adds by itself."""
        copies = []
        for item in items:
            if item.span.is_in_a_file:
                with suppress(Declined):
                    item = self._batch.written(item)
                copies.append(item.plain())
        return copies


def _emptied_if_patched(removal: Edit, part: Part) -> Edit:
    """A JSON patch that adds to `limits` or `requests` needs the mapping to stay, even if it is empty."""
    if not isinstance(removal, RemoveField) or not removal.node.is_map:
        return removal
    json_patches = "\n".join(patch.text.text for patch in part.later_patches if not patch.merge)
    if removal.key in _PATH_TO_PLAIN_RESOURCE.findall(json_patches):
        return ReplaceField(removal.node, removal.key, removal.key, {})
    return removal


def _uses_by(container: Container, claims: list[NamedClaim]) -> list[Data]:
    return [{"name": named.local_name} for named in claims if named.claim.is_used_by(container)]


def _tolerations_for(build: WorkloadBuild) -> list[Data]:
    return missing_tolerations(build.workload, (legacy.limit.resource for legacy in build.limits))


def _resources_of(container: Container, part: Part, pod: YamlNode) -> YamlNode:
    """The `resources` of the same container in another state of the part."""
    namesakes = [other for other in part.layout.containers_in(pod) if other.name == container.name]
    return namesakes[0].resources if namesakes else ABSENT


def _filled(pattern: YamlNode, values: dict[str, Data]) -> Data:
    if pattern.is_map:
        return {key: _filled(child, values) for key, child in pattern.fields.items()}
    if pattern.is_list:
        return [_filled(item, values) for item in pattern.items]
    if pattern.written in values:
        return values[pattern.written]
    return pattern.written.replace("$part", str(values["$part"]))
