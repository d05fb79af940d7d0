"""Works out the edits and the new files that turn a candidate's legacy limits into claims."""

import os
from typing import NamedTuple

from dralint.analysis.legacy_limits import claim_for_same_driver
from dralint.doubt import Doubt
from dralint.edits import Data
from dralint.engine.projects.project import Project
from dralint.engine.scope import Scope
from dralint.fixes.migration.conversion import app_template, chart_templates, claim_files
from dralint.fixes.migration.conversion.chart_templates import ChartTemplates
from dralint.fixes.migration.conversion.claim_locations import (
    ClaimLocation,
    NewFile,
    claim_locations,
    is_cluster_wide,
)
from dralint.fixes.migration.conversion.claim_names import object_name_for, request_name_for
from dralint.fixes.migration.conversion.name_references import name_references
from dralint.fixes.migration.conversion.new_names import FileNames, ObjectNames, SpareFiles, preferred_path, unused_name
from dralint.fixes.migration.conversion.overlays import Overlays
from dralint.fixes.migration.conversion.pod_edits import PodEdits
from dralint.fixes.migration.conversion.resource_lists import NewEntry, ResourceLists
from dralint.fixes.migration.discovery.candidates import Candidate, PartUse
from dralint.fixes.migration.discovery.parts import Part, WorkloadBuild
from dralint.fixes.migration.new_claims import NamedClaim, NewClaim, claims_for, legacy_limits
from dralint.fixes.migration.operator_facts import facts_about
from dralint.fixes.reasons import Declined, ReasonKind
from dralint.fixes.style import style_of
from dralint.fixes.workspace import Batch
from dralint.model.claims import ClaimKind
from dralint.model.pods.queue_labels import kueue_label
from dralint.model.project import ProjectModel
from dralint.source.placeholders import has_placeholder
from dralint.words import shown_path


class _PlannedFile(NamedTuple):
    """A new file."""

    location: NewFile
    path: str
    content: bytes | None
    """None if the file is there already."""


class Converter:
    """Adds conversions to a batch, and gives each new object a name that no other has."""

    def __init__(self, project: Project, scope: Scope, batch: Batch, model: ProjectModel, kind: ClaimKind) -> None:
        self.project = project
        self.scope = scope
        self.batch = batch
        self.model = model
        self.kind = kind
        self.object_names = ObjectNames(model)
        self.file_names = FileNames()
        self.spare_files = SpareFiles(batch.files, model)
        self.used_paths: set[str] = set()
        self.new_names: set[str] = set()
        """Of all new objects, and of the pods' references to them."""
        self.resource_lists = ResourceLists(batch)

    def convert(self, candidate: Candidate) -> None:
        """Add the conversion to the batch, or raise Declined and add nothing."""
        for build in candidate.builds:
            self._require_convertible(build)
        _Conversion(self, candidate).run()

    def finish(self) -> None:
        """To be called after the last conversion."""
        self.resource_lists.finish()

    def _require_convertible(self, build: WorkloadBuild) -> None:
        workload = build.workload
        claims_for(build.limits)  # It declines a limit for which no claim can stand.
        if build.obstacle:
            raise Declined(build.obstacle.kind, **dict(build.obstacle.details))
        if any(claim_for_same_driver(build.view, workload, legacy.limit.resource) for legacy in build.limits):
            raise Declined(ReasonKind.HAS_CLAIM_ALREADY)
        if _is_in_doubt(build):
            raise Declined(ReasonKind.POD_SPEC_IN_DOUBT)
        if build.limits and workload.pod_field("nodeName").present:
            raise Declined(ReasonKind.SETS_NODE_NAME)
        if self.kind is ClaimKind.CLAIM and kueue_label(workload).present:
            raise Declined(ReasonKind.QUEUE_REFUSES_SHARED_CLAIM)
        for part in build.parts:
            self._require_in_scope(part)
            if part.values and part.values.app_template is not None:
                app_template.require_claims(app_template.version_of(part.values, build.view, self.batch.files))

    def _require_in_scope(self, part: Part) -> None:
        paths = self.batch.names_of(part.written.source.path)
        if not self.scope.contains_any(paths):
            raise Declined(ReasonKind.OUTSIDE_SCOPE, path=shown_path(part.written.source.path))


def _is_in_doubt(build: WorkloadBuild) -> bool:
    """An operator's pod may lack a base. An undeclared claim beside a limit may be a conversion that is half done."""
    workload = build.workload
    if workload.doubt.has_any(Doubt.UNKNOWN_CONTAINERS) and not facts_about(workload.manifest).pods:
        return True
    return any(use.container is legacy.container for use in workload.undeclared_uses for legacy in build.limits)


class _Conversion:
    """The conversion of one candidate. It changes nothing until all is worked out."""

    def __init__(self, converter: Converter, candidate: Candidate) -> None:
        self._converter = converter
        self._candidate = candidate
        self._batch = converter.batch
        self._kind = converter.kind
        self._version, *_ = candidate.builds[0].view.cluster.release.versions_of(self._kind)
        self._overlays = Overlays(self._batch, converter.model, self._kind, self._version)
        self._edits = PodEdits(self._batch, self._overlays, self._kind)
        self._files: list[_PlannedFile] = []
        self._chart_templates = ChartTemplates(candidate.uses_by_part)
        self._claims: list[tuple[str | None, NamedClaim]] = []
        """Each with its namespace."""

    def run(self) -> None:
        for uses in self._candidate.uses_by_part:
            self._convert_part(uses)
        for template in self._chart_templates.all():
            self._files.append(self._file_in(template.location, template.claims))
        converter = self._converter
        edits = self._edits.in_order()
        for path in (*(edit.node.source.path for edit in edits), *(file.path for file in self._files)):
            if converter.project.is_excluded(path) or not self._batch.files.may_write(path):
                raise Declined(ReasonKind.NEEDS_OTHER_FILE, path=shown_path(path))
        converter.resource_lists.apply_with(edits, self._entries())

        for file in self._files:
            if file.content is not None:
                self._batch.new_files[file.path] = file.content
            converter.used_paths.add(file.path)
            converter.file_names.take(file.path)
        for namespace, named in self._claims:
            converter.object_names.take(namespace, named.object_name)
            converter.new_names.update((named.object_name, named.local_name))

    def _entries(self) -> list[NewEntry]:
        lists = self._converter.resource_lists
        entries = [lists.entry_for(file.path, file.location.listing) for file in self._files if file.location.listing]
        return [entry for entry in entries if entry]

    def _convert_part(self, uses: list[PartUse]) -> None:
        part = uses[0].part
        limits = legacy_limits(self._converter.model.drivers, part.containers)
        new_claims = claims_for(limits)
        if _shares_resources(new_claims):
            raise Declined(ReasonKind.SHARED_BY_ALIAS)
        claims: list[NamedClaim] = []
        namespace = ""
        if part.layout.claims_at:
            locations = claim_locations(uses, self._candidate.builds, self._batch)
            claims = self._names_of_equal_layer(new_claims, locations, uses) or self._name(new_claims, uses)
            claims = self._place(claims, locations, uses)
            namespace = _written_namespace(locations[0])
        for use in uses:
            self._edits.convert(use, claims)
            if use.part.later_patches and not part.layout.count_at and not part.is_in_json_patch:
                self._overlays.keep_counts(use.part, claims, namespace)
            elif not use.build.limits:
                raise Declined(ReasonKind.OVERLAYS_DISAGREE)

    def _names_of_equal_layer(
        self, claims: list[NewClaim], locations: list[ClaimLocation], uses: list[PartUse]
    ) -> list[NamedClaim]:
        """A layer that asks for the same devices as one that it overrides uses that layer's template."""
        if not all(isinstance(location, NewFile) and location.is_chart_template for location in locations):
            return []
        equal = self._chart_templates.equal_claims(uses[0].part, claims)
        is_taken = self._converter.object_names.is_taken
        if any(is_taken(namespace, named.object_name) for namespace in _namespaces_of(uses) for named in equal):
            return []
        return equal

    def _name(self, claims: list[NewClaim], uses: list[PartUse]) -> list[NamedClaim]:
        local_names = self._local_names_in_use()
        object_names = self._object_names_in_use() | chart_templates.words_in_values(uses)
        namespaces = _namespaces_of(uses)

        def is_taken(name: str) -> bool:
            return name in object_names or any(self._converter.object_names.is_taken(each, name) for each in namespaces)

        own_uses = [use for use in uses if use.part.manifest is use.build.workload.manifest]
        first_use, *_ = own_uses or uses
        named_claims = []
        for claim in claims:
            request_name = request_name_for(claim, self._converter.project)
            local_name = unused_name(request_name, local_names.__contains__)
            object_name = unused_name(object_name_for(first_use.part, local_name, self._batch), is_taken)
            named = NamedClaim(claim, request_name, local_name, object_name)
            local_names.add(named.local_name)
            object_names.add(named.object_name)
            named_claims.append(named)
        return named_claims

    def _local_names_in_use(self) -> set[str]:
        """The names that the candidate's pods declare in `resourceClaims`, or that their containers use."""
        names: set[str] = set()
        for build in self._candidate.builds:
            names.update(ref.name for ref in build.workload.claim_refs)
            names.update(use.claim.name.written for use in build.workload.uses)
        return names

    def _object_names_in_use(self) -> set[str]:
        """The claims and templates that the candidate's pods name, and those that this conversion adds."""
        names = {named.object_name for _, named in self._claims}
        for build in self._candidate.builds:
            names.update(ref.target.written for ref in build.workload.claim_refs)
        return names

    def _place(self, claims: list[NamedClaim], locations: list[ClaimLocation], uses: list[PartUse]) -> list[NamedClaim]:
        """Returns the claims with their final names."""
        first_location, *other_locations = locations
        if isinstance(first_location, NewFile):
            claims = self._renamed_like_spare_file(first_location, claims)
        for location in (first_location, *other_locations):
            if isinstance(location, NewFile):
                if location.is_chart_template:
                    self._chart_templates.add(uses, location, claims)
                else:
                    self._files.append(self._file_in(location, claims))
                self._follow_renaming(uses, location)
                continue
            build, part = location.use
            assert part.values
            version = app_template.version_of(part.values, build.view, self._batch.files)
            objects = {named.object_name: self._object(named, metadata={}) for named in claims}
            self._edits.add(app_template.add_raw_resources(part, version, objects))
        self._claims += [(namespace, named) for namespace in _namespaces_of(uses) for named in claims]
        return claims

    def _follow_renaming(self, uses: list[PartUse], location: NewFile) -> None:
        if references := name_references(uses, location, self._kind, self._batch):
            content = None if os.path.exists(references.path) else references.content
            self._files.append(_PlannedFile(location._replace(listing=None), references.path, content))
            self._edits.add(references.edit)

    def _renamed_like_spare_file(self, location: NewFile, claims: list[NamedClaim]) -> list[NamedClaim]:
        """A spare file is used if it holds the very same as a new one would, apart from numbers in the names."""
        for spare in self._converter.spare_files.like(location.folder, claims[0].object_name):
            if self._is_free(spare.path) and len(spare.object_names) == len(claims):
                names = spare.object_names
                renamed = [named._replace(object_name=name) for named, name in zip(claims, names, strict=True)]
                if self._content(location, renamed) == spare.content:
                    return renamed
        return claims

    def _file_in(self, location: NewFile, claims: list[NamedClaim]) -> _PlannedFile:
        name = claims[0].object_name
        content = self._content(location, claims)
        for spare in self._converter.spare_files.like(location.folder, name):
            if self._is_free(spare.path) and spare.content == content:
                return _PlannedFile(location, spare.path, content=None)
        if location.is_chart_template:  # One that a stopped run has left prints nothing yet, so it is no spare file.
            path = preferred_path(location.folder, name, self._kind)
            if self._is_free(path) and self._batch.files.exists(path) and self._batch.files.read(path) == content:
                return _PlannedFile(location, path, content=None)
        planned = [file.path for file in self._files]
        return _PlannedFile(
            location, self._converter.file_names.unused_path(location.folder, name, self._kind, planned), content
        )

    def _is_free(self, path: str) -> bool:
        return path not in self._converter.used_paths and all(file.path != path for file in self._files)

    def _content(self, location: NewFile, claims: list[NamedClaim]) -> bytes:
        def text_of(named: NamedClaim) -> str:
            metadata = claim_files.metadata_beside(location.owner, named.object_name)
            return claim_files.document_text(self._object(named, metadata), style)

        style = style_of(location.owner, location.owner.source.newline)
        if location.is_chart_template:
            return chart_templates.template_text(claims, text_of, style.newline).encode()
        return f"---{style.newline}".join(map(text_of, claims)).encode()

    def _object(self, named: NamedClaim, metadata: Data) -> dict[str, Data]:
        return claim_files.claim_object(named, kind=self._kind, version=self._version, metadata=metadata)


def _shares_resources(claims: list[NewClaim]) -> bool:
    """Whether an alias gives the same `resources` to containers that need different claims."""
    owners = [claim.containers[0] for claim in claims]
    return len({id(container.resources.value) for container in owners}) < len(set(map(id, owners)))


def _namespaces_of(uses: list[PartUse]) -> set[str | None]:
    """A cluster-wide base may come to be used in any."""
    if is_cluster_wide(uses[0].part, uses[0].build.view):
        return {None}
    return {use.build.workload.namespace for use in uses}


def _written_namespace(location: ClaimLocation) -> str:
    if not isinstance(location, NewFile):
        return ""
    namespace = claim_files.namespace_beside(location.owner)
    return "" if has_placeholder(namespace) else namespace
