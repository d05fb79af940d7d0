"""The model of a whole project: all its bundles, and the indexes that lead from one to another."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cache, cached_property
from typing import TYPE_CHECKING, NamedTuple

from dralint.bundles.bundle import Bundle
from dralint.bundles.discovery import Discovery
from dralint.bundles.helm.tracing.rendered import is_given
from dralint.model.cache import Cache
from dralint.model.claims import Claim
from dralint.model.clusters.drivers import Drivers
from dralint.model.contents import Contents
from dralint.model.references.definitions import Definitions
from dralint.model.references.links import Linker, LinkStatus, ResolvedRef
from dralint.model.references.unseen import Unseen
from dralint.model.view import BundleView, WorkloadInView
from dralint.source.manifest import Manifest
from dralint.source.nodes import YamlNode
from dralint.source.text import SpanId

if TYPE_CHECKING:
    from dralint.model.operators.parts import OperatorParts


class _Tie(NamedTuple):
    """Definitions that are equally near, and the positions of the references that lead to all of them."""

    claims: Sequence[Claim]
    positions: list[int]


class ProjectModel:
    """The project as it is at one moment. An edit makes a new model, which reuses the unchanged `Contents`."""

    def __init__(
        self,
        all_contents: Sequence[Contents],
        discovery: Discovery,
        drivers: Drivers,
        *,
        external: Mapping[str, list[str]],
        earlier: ProjectModel | None = None,
        with_tentative: bool = False,
    ) -> None:
        """Tentative bundles are left out unless `with_tentative` is set, so that they change nothing for the others."""
        self._all_contents = all_contents
        self._external = external
        if not with_tentative:
            all_contents = [contents for contents in all_contents if not contents.bundle.is_tentative]
        self.operator_parts: OperatorParts | None = None
        """None in a project without the objects of an operator that has a description."""
        if any(contents.operator_objects for contents in all_contents):
            from dralint.model.operators.bases import with_merged_pods
            from dralint.model.operators.parts import OperatorParts

            all_contents = with_merged_pods(all_contents)
            self.operator_parts = OperatorParts(all_contents)
        self.discovery = discovery
        self.drivers = drivers
        self.earlier = earlier
        """The project at the revision that `--since` names."""
        self.definitions = Definitions(all_contents)
        self.unseen = Unseen(all_contents, self.definitions, discovery.unread, external)
        self.linker = Linker(self.definitions, self.unseen)
        self.views = [BundleView(self, contents) for contents in all_contents]
        self.cache = Cache()
        """For results that several checks or bundles need."""

    @cached_property
    def tentative_views(self) -> list[BundleView]:
        """The views of templates, examples and unused components, in a model that has them and all other bundles."""
        bundles = [contents.bundle for contents in self._all_contents if contents.bundle.is_tentative]
        if not bundles:
            return []
        read_paths = {path for bundle in bundles for path in bundle.documents}
        read_paths.difference_update(source.path for bundle in bundles for source in bundle.unread)
        unread = [source for source in self.discovery.unread if source.path not in read_paths]
        discovery = self.discovery._replace(unread=unread)
        model = ProjectModel(self._all_contents, discovery, self.drivers, external=self._external, with_tentative=True)
        return [view for view in model.views if view.bundle.is_tentative]

    @cached_property
    def workloads_by_referenced_name(self) -> dict[str, list[WorkloadInView]]:
        """For each name by which a pod refers to a claim or a template, the workloads that use it."""
        index: dict[str, list[WorkloadInView]] = {}
        for view in self.views:
            for workload in view.contents.workloads:
                for name in dict.fromkeys(ref.target.written for ref in workload.claim_refs):
                    index.setdefault(name, []).append(WorkloadInView(view, workload))
        return index

    def users_of(self, claim: Claim) -> list[ResolvedRef]:
        """The references that lead to a claim, from any bundle."""
        users_by_claim = self.cache.get(("users", claim.name), lambda: self._users_by_claim(claim.name))
        return users_by_claim.get(claim, [])

    def _users_by_claim(self, name: str) -> dict[Claim, list[ResolvedRef]]:
        """Claims that are always found together share one list, in which each reference has the first of them."""
        users: list[ResolvedRef] = []
        ties: dict[int, _Tie] = {}
        for view, workload in self.workloads_by_referenced_name.get(name, ()):
            for link in view.links_of(workload):
                if link.status is LinkStatus.FOUND and link.ref.target.written == name:
                    ties.setdefault(id(link.candidates), _Tie(link.candidates, [])).positions.append(len(users))
                    users.append(ResolvedRef(view.bundle, workload, link.ref, link.candidates[0]))

        ties_by_claim: dict[Claim, list[int]] = {}
        for key, tie in ties.items():
            for claim in tie.claims:
                ties_by_claim.setdefault(claim, []).append(key)

        @cache
        def users_in(keys: tuple[int, ...]) -> list[ResolvedRef]:
            return [users[position] for position in sorted(at for key in keys for at in ties[key].positions)]

        return {claim: users_in(tuple(keys)) for claim, keys in ties_by_claim.items()}

    def bundles_built_from(self, path: str) -> list[Bundle]:
        return self._bundles_by_file.get(path, [])

    def is_shared_by_releases(self, path: str) -> bool:
        """Whether one bundle has several unrendered releases that take values from a file."""
        return path in self._files_shared_by_releases

    def bundles_rendered_with(self, value: YamlNode) -> list[Bundle]:
        """The bundles whose charts are given a value. One that a stronger layer replaces does not count."""
        bundles = self._bundles_by_chart_input.get(value.source.path, [])
        return [bundle for bundle in bundles if any(is_given(render, value) for render in bundle.renders)]

    def bundles_generated_with(self, manifest: Manifest | None) -> list[Bundle]:
        """If a set generates an object, all the bundles with an object from the same template."""
        while manifest and manifest.embedded_in:
            if bundles := self._bundles_by_template.get(manifest.node.span.identity):
                return bundles
            manifest = manifest.embedded_in
        return []

    @cached_property
    def _files_shared_by_releases(self) -> set[str]:
        shared: set[str] = set()
        for view in self.views:
            releases = view.bundle.unrendered_releases
            if len(releases) < 2:
                continue
            counts = Counter(path for release in releases for path in set(release.values.paths))
            shared.update(path for path, count in counts.items() if count > 1)
        return shared

    @cached_property
    def _bundles_by_template(self) -> dict[SpanId, list[Bundle]]:
        index: dict[SpanId, list[Bundle]] = {}
        for view in self.views:
            for manifest in view.bundle.manifests:
                if manifest.embedded_in:
                    index.setdefault(manifest.node.span.identity, []).append(view.bundle)
        return index

    @cached_property
    def _bundles_by_chart_input(self) -> dict[str, list[Bundle]]:
        index: dict[str, list[Bundle]] = {}
        for view in self.views:
            if view.bundle.renders:
                for path in view.bundle.input_paths:
                    index.setdefault(path, []).append(view.bundle)
        return index

    @cached_property
    def _bundles_by_file(self) -> dict[str, list[Bundle]]:
        index: dict[str, list[Bundle]] = {}
        for view in self.views:
            values_paths = [path for release in view.bundle.unrendered_releases for path in release.values.paths]
            for path in dict.fromkeys([*view.bundle.documents, *values_paths]):
                index.setdefault(path, []).append(view.bundle)
        return index
