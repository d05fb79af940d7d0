"""One set of objects that reaches a cluster together."""

from __future__ import annotations

import os
from collections.abc import Mapping
from typing import TYPE_CHECKING

from dralint.bundles.destination import Destination
from dralint.bundles.flux.variables import Variables
from dralint.bundles.helm.charts import CHART_FILE, VALUES_FILE
from dralint.bundles.helm.release import ChartRelease, ReleaseValues, Render
from dralint.bundles.ordering import Ordering
from dralint.bundles.tool import DeployTool
from dralint.doubt import Doubt
from dralint.problems import Problem
from dralint.records import record
from dralint.skips import Skip
from dralint.source.document import Document
from dralint.source.manifest import Manifest
from dralint.source.text import Source

if TYPE_CHECKING:
    from dralint.bundles.helm.installed import InstalledChart


@record
class Bundle:
    """The result of one build, such as a loose file, an overlay or a rendered chart. A `BundleBuilder` makes it."""

    tool: DeployTool
    """The tool that applies it."""
    path: str
    label: str
    """How a finding names the bundle. It is empty for a loose file."""
    destination: Destination | None
    """The cluster that it goes to, if the repository says."""
    cluster_name: str = ""
    """The cluster of the configuration that it goes to. Empty if it matches none."""
    owner: Manifest | None
    """The Flux Kustomization, the Application or the HelmRelease that has it applied."""
    ordering: Ordering
    manifests: tuple[Manifest, ...]
    doubt: Doubt

    documents: Mapping[str, Document]
    """The files that were parsed for it, by path."""
    template: Document | None
    """For what a set generates, the set's file. That file belongs to the bundle that holds the set."""
    unread: tuple[Source, ...]
    """The files that it needs and that do not parse."""
    folders: frozenset[str]
    """The kustomizations and plain folders that it is built from."""
    components: frozenset[str]
    """The folders of the Kustomize components that it includes."""
    left_out: frozenset[str]
    """The files in its folder that Flux or Argo CD passes over when the folder has no kustomization."""
    enclosing_kustomization: str | None
    """For a loose file, the folder of the nearest kustomization above it. That kustomization leaves the file out."""

    is_rendered: bool
    """A program makes its text from all the files in its folder."""
    is_tentative: bool
    """Its text is not applied as it stands: it is a template, an example, or a component that nothing includes.

    It sees the objects of other bundles, but they do not see its objects.
    """
    recreates: bool
    """The tool deletes and creates again an object that cannot be changed in place."""
    keeps_last_duplicate: bool
    """If it defines an object twice, the tool only warns, and applies the last definition."""
    variables: Variables | None
    """What Flux has substituted in its objects."""

    declared_in: Bundle | None
    """For a release without a destination of its own, the bundle that declares it. Both go to one cluster."""
    release: ChartRelease | None
    """The release, if the whole bundle is one."""
    renders: tuple[Render, ...]
    """The runs of helm that its objects come from."""
    releases_to_render: tuple[ChartRelease, ...]
    """The releases that it declares, each of which becomes another bundle."""
    unrendered_releases: tuple[ChartRelease, ...]
    """The releases that it declares and that are not rendered. Their values are checked as a part of this bundle."""
    values: tuple[ReleaseValues, ...]
    """The values of its renders and of its unrendered releases."""
    installed_charts: tuple[InstalledChart, ...] = ()
    """The drivers and queues that its releases install, where helm has not printed their objects."""

    problems: tuple[Problem, ...]
    skips: tuple[Skip, ...]

    @property
    def lacks_a_dependency(self) -> bool:
        """Whether it is a release that was rendered with all its values, but without a chart that it depends on."""
        renders = [render for render in self.renders if render.chart.missing_dependencies]
        return self.doubt.has_any(Doubt.UNSEEN_OBJECTS) and any(render.release.values.is_complete for render in renders)

    @property
    def is_loose_file(self) -> bool:
        return self.tool.applies_single_files

    @property
    def is_declared_elsewhere(self) -> bool:
        """A file outside its folder, which is in each manifest's `include_chain`, says how it is built."""
        return self.tool.is_declared_elsewhere

    @property
    def refuses_duplicates(self) -> bool:
        """The build fails if it defines an object twice."""
        return self.tool.refuses_duplicates

    @property
    def folder(self) -> str:
        """Where it is in the project, which decides what is near to it."""
        if self.declared_in:
            return self.declared_in.folder
        return os.path.dirname(self.path) if self.is_loose_file else self.path

    @property
    def values_files(self) -> set[str]:
        """The files that hold nothing but values for it."""
        return {document.source.path for values in self.values for document in values.documents}

    @property
    def input_paths(self) -> set[str]:
        """Every file that supplies values or templates to it, apart from `documents`."""
        paths = {path for values in self.values for path in values.paths}
        for render in self.renders:
            paths.update(render.release.include_chain)
            paths.update(file.path for file in render.chart.files.values())
        for chart in self.installed_charts:
            if folder := chart.release.chart_folder:
                paths.update(os.path.join(folder, name) for name in (CHART_FILE, VALUES_FILE))
        return paths

    @property
    def files_without_objects(self) -> set[str]:
        """The files of a Kustomize build that give it no object: its patches, and the objects that they delete."""
        if not self.folders or self.is_rendered:
            return set()
        paths = set(self.documents)
        paths.difference_update(manifest.node.source.path for manifest in self.manifests)
        paths.difference_update(node.source.path for values in self.values for node in values.layers)
        return paths

    def could_join(self, other: Bundle) -> bool:
        """Whether both could be applied to one cluster."""
        if self.declared_in:
            return other is self.declared_in or self.declared_in.could_join(other)
        if other.declared_in:
            return self is other.declared_in or self.could_join(other.declared_in)
        if self.cluster_name and other.cluster_name:
            if self.cluster_name != other.cluster_name:
                return False
            if self.destination and other.destination:  # One cluster may have several addresses.
                return True
        if self.destination and other.destination and self.destination.kind is other.destination.kind:
            return self.destination == other.destination
        return self._builds_could_join(other)

    def _builds_could_join(self, other: Bundle) -> bool:
        """For bundles whose clusters do not tell."""
        if other.enclosing_kustomization and not self.is_loose_file:
            # A file that lies beside a kustomization, or below one of this bundle's, was left out of the build.
            return other.enclosing_kustomization not in self.folders and other.enclosing_kustomization != other.folder
        # Overlays of one base are alternatives.
        return self.folders.isdisjoint(other.folders)
