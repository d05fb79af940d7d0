"""Works out the edits, and the new file, that turn one workload's legacy limits into claims."""

import os
import re
from typing import NamedTuple

from dralint.doubt import Doubt
from dralint.edits import Data, Edit, add_to_list, remove_limit
from dralint.fixes import claim_files
from dralint.fixes.new_claims import LegacyLimit, NewClaim, claims_for, legacy_limits
from dralint.fixes.new_names import FileNames, ObjectNames, SpareFiles, unused_name
from dralint.fixes.reasons import Declined, ReasonKind
from dralint.fixes.resource_lists import ResourceLists
from dralint.fixes.style import style_of
from dralint.fixes.workspace import Batch
from dralint.model.claims import ClaimKind
from dralint.model.containers import Container
from dralint.model.project import ProjectModel
from dralint.model.view import BundleView
from dralint.model.workloads import ListLocation, PodLayout, Workload
from dralint.source.nodes import YamlNode
from dralint.source.origin import PlacedBy

_LOCAL_NAME = "gpu"


class _NamedClaim(NamedTuple):
    """A new claim, with its two names."""

    claim: NewClaim
    local_name: str
    """Its name in the pod's `resourceClaims`."""
    object_name: str
    """The name of the ResourceClaim or ResourceClaimTemplate."""


class _ClaimFile(NamedTuple):
    """The file with a workload's new claims."""

    path: str
    claims: list[_NamedClaim]
    content: bytes | None
    """None if the file is there already."""


class Converter:
    """Adds conversions to a batch, and gives each new object a name that no other has."""

    def __init__(self, batch: Batch, model: ProjectModel, kind: ClaimKind) -> None:
        self._batch = batch
        self._kind = kind
        self._object_names = ObjectNames(model)
        self._file_names = FileNames()
        self._spare_files = SpareFiles(batch.files, model)
        self._used_paths: set[str] = set()
        self._resource_lists = ResourceLists(batch)

    def convert(self, view: BundleView, workload: Workload) -> None:
        """Add the conversion to the batch, or raise Declined and add nothing."""
        limits = legacy_limits(view, workload)
        new_claims = claims_for(view, workload)
        location = _claim_refs_location(workload)
        if any(_comes_from_patch(legacy.limit.node, workload) for legacy in limits):
            raise Declined(ReasonKind.LIMIT_FROM_PATCH)
        path = workload.manifest.node.source.path
        if self._is_in_several_folders(path):
            raise Declined(ReasonKind.LINKED_FROM_ELSEWHERE)

        # Names come from the object as it is written, because an overlay will rename the new objects in its turn.
        draft = self._batch.draft(path)
        owner = draft.object_around(workload.manifest.name_node if workload.release else location.parent)
        file = self._claim_file(view, workload, owner, self._name_claims(new_claims, workload, owner))

        refs = [{"name": named.local_name, self._kind.reference_field: named.object_name} for named in file.claims]
        edits = [add_to_list(location.parent, location.path, *refs)]
        for container in workload.containers:
            edits += _container_edits(container, file.claims, limits)
        self._resource_lists.apply_with(edits, self._resource_lists.entry_for(file.path, beside=workload.manifest))
        self._add(file, workload.namespace)

    def finish(self) -> None:
        """To be called after the last conversion."""
        self._resource_lists.finish()

    def _is_in_several_folders(self, path: str) -> bool:
        names = [self._batch.files.links.get(path, path), *self._batch.names_of(path)]
        return len(set(map(os.path.dirname, names))) > 1

    def _name_claims(self, claims: list[NewClaim], workload: Workload, owner: YamlNode) -> list[_NamedClaim]:
        prefix = _name_prefix(owner, workload.part)
        local_names = [ref.name for ref in workload.claim_refs]
        named_claims = []
        for claim in claims:
            local_name = unused_name(_LOCAL_NAME, lambda name: name in local_names)
            local_names.append(local_name)
            object_name = self._object_names.unused(workload.namespace, f"{prefix}-{local_name}")
            named_claims.append(_NamedClaim(claim, local_name, object_name))
        return named_claims

    def _claim_file(
        self, view: BundleView, workload: Workload, owner: YamlNode, claims: list[_NamedClaim]
    ) -> _ClaimFile:
        """A spare file is used if it holds the very same as a new one would, apart from numbers in the names."""
        folder = os.path.dirname(workload.manifest.node.source.path)
        first_name = claims[0].object_name
        for spare in self._spare_files.like(folder, first_name):
            if spare.path in self._used_paths or len(spare.object_names) != len(claims):
                continue
            renamed = [each._replace(object_name=name) for each, name in zip(claims, spare.object_names, strict=True)]
            if self._content(view, owner, renamed) == spare.content:
                return _ClaimFile(spare.path, renamed, content=None)
        new_path = self._file_names.unused_path(folder, first_name, self._kind)
        return _ClaimFile(new_path, claims, self._content(view, owner, claims))

    def _content(self, view: BundleView, owner: YamlNode, claims: list[_NamedClaim]) -> bytes:
        objects = [self._claim_object(view, named, owner) for named in claims]
        return claim_files.file_content(objects, style_of(owner, owner.source.newline))

    def _claim_object(self, view: BundleView, named: _NamedClaim, owner: YamlNode) -> Data:
        newest_version, *_ = view.cluster.release.versions_of(self._kind)
        metadata = claim_files.metadata_beside(owner, named.object_name)
        return claim_files.claim_object(named.claim, kind=self._kind, version=newest_version, metadata=metadata)

    def _add(self, file: _ClaimFile, namespace: str | None) -> None:
        if file.content is not None:
            self._batch.new_files[file.path] = file.content
        self._used_paths.add(file.path)
        self._file_names.take(file.path)
        for named in file.claims:
            self._object_names.take(namespace, named.object_name)


def _claim_refs_location(workload: Workload) -> ListLocation:
    """Where the pod's new claims go. Raises Declined if the pod cannot take any."""
    location = workload.claim_refs_location
    if workload.gap or (location is None and workload.layout is PodLayout.POD_SPEC and not workload.release):
        raise Declined(ReasonKind.BUILT_BY_OPERATOR)
    if location is None or workload.doubt.has_any(Doubt.UNKNOWN_USES) or workload.undeclared_uses:
        raise Declined(ReasonKind.POD_SPEC_IN_DOUBT)
    if workload.pod_field("nodeName").present:
        raise Declined(ReasonKind.SETS_NODE_NAME)
    return location


def _comes_from_patch(limit: YamlNode, workload: Workload) -> bool:
    """A limit in another file than its workload counts too, whether or not the build recorded a patch."""
    manifest = workload.manifest
    if manifest.origin_of(limit.span).passes_through(PlacedBy.PATCH):
        return True
    if workload.release and workload.claim_refs_location and limit.source.path in workload.release.values.paths:
        # Other releases may share a values file, so all that changes has to be in the same one.
        edited = [workload.claim_refs_location.parent, *(container.node for container in workload.containers)]
        return any(node.source.path != limit.source.path for node in edited)
    return limit.source.path != manifest.node.source.path


def _name_prefix(owner: YamlNode, part: str) -> str:
    """How the names of a workload's new objects begin. `part` tells apart the pod specs of one object."""
    name = owner.at("metadata", "name").written or owner.at("metadata", "generateName").written.rstrip("-")
    if not name:
        raise Declined(ReasonKind.NO_NAME)
    part = re.sub(r"[^a-z0-9]+", "-", part.lower()).strip("-")
    return f"{name}-{part}" if part else name


def _container_edits(container: Container, claims: list[_NamedClaim], limits: list[LegacyLimit]) -> list[Edit]:
    uses = [{"name": named.local_name} for named in claims if named.claim.is_used_by(container)]
    if not uses:
        return []
    resources = [legacy.limit.resource for legacy in limits if legacy.container is container]
    return [add_to_list(container.node, ("resources", "claims"), *uses), *remove_limit(container.node, *resources)]
