"""A project: its configuration, its files, and the model of them, kept up to date as they change."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence
from functools import cached_property, partial
from typing import TYPE_CHECKING

from dralint.bundles.bundle import Bundle
from dralint.bundles.cluster_assignment import ClusterAssignment
from dralint.bundles.cluster_map import UNNAMED, ClusterMap
from dralint.bundles.discovery import Discovery, discover
from dralint.bundles.helm.release import ChartRelease
from dralint.bundles.helm.running.runner import HelmRunner
from dralint.bundles.repository import Repository
from dralint.config import settings
from dralint.engine.options import Options
from dralint.engine.projects.clusters import inventory_paths, load_clusters
from dralint.engine.projects.loading import load_boundary, load_config
from dralint.engine.projects.nested import NestedProjects
from dralint.engine.projects.paths import STDIN_PATH, folder_of
from dralint.kube.release import Release
from dralint.model.claims import IMPLICIT_RESOURCE_PREFIX
from dralint.model.clusters.cluster import Cluster
from dralint.model.clusters.drivers import Drivers
from dralint.model.contents import AUTOSCALER_GROUPS, Contents, read_contents
from dralint.model.custom_resources import CustomResources
from dralint.model.project import ProjectModel
from dralint.source import git, listing, signals
from dralint.source.boundary import hiding_text_in_errors
from dralint.source.files import Files
from dralint.source.gitignore import gitignore_matcher
from dralint.source.nodes import YamlNode
from dralint.source.prefilter import Prefilter
from dralint.source.text import Source
from dralint.source.tree import TrackedTree

if TYPE_CHECKING:
    from dralint.engine.hiding.baseline import Baseline


class Project:
    """The files that one configuration governs."""

    def __init__(self, root: str | None, paths: Sequence[str], options: Options) -> None:
        """Without a `root`, the project is `paths` and whatever their kustomizations reach."""
        self.root = root or _common_folder(paths)
        self.options = options
        self.config = load_config(root, options.config, options.tree)
        self.clusters = load_clusters(self.config, options)
        """By name, with the one that the top of the configuration describes."""
        self.drivers = Drivers(self.config.drivers)
        self.boundary = load_boundary(self.root, paths, self.config, options)
        self.settings_files = [*self.config.files, *inventory_paths(options), *self.config.inventory]
        """The files that describe the project or its cluster. None of them is a manifest."""
        self.stdin: bytes | None = None
        """Manifests from standard input, which are checked as a part of this project."""

        self._baselines: dict[str, Baseline] = {}
        self._replaced_by_stdin: dict[str, bytes] = {}
        self._custom_resources = CustomResources(self.config.custom_resources, self.config.operators)
        self._helm = HelmRunner(use_cache=options.use_cache, progress=options.progress)
        self._matches_exclude = gitignore_matcher(self.pattern_root, self.config.exclude)
        self._matches_include = gitignore_matcher(self.pattern_root, self.config.include)
        self._named_paths = paths
        self._named_files = {path for path in paths if not options.tree.is_folder(path)}
        self._cluster_map = ClusterMap(self.config.clusters, self.pattern_root)
        self._assignment = ClusterAssignment(
            self._cluster_map, chosen=self.cluster.name, named_files={*self._named_files, STDIN_PATH}
        )
        self._boundary: str | None = None
        """The folder that no kustomization may leave."""
        self._searched_paths = list(paths)
        if root:
            self._boundary = git.root_of(root) or root
            self._searched_paths = [root, *(path for path in paths if path != root)]
        self._contents: dict[Bundle, Contents] = {}
        """From the last model. A bundle that no edit has touched is the same object, and is not read again."""
        self._tree = options.tree
        if options.tracked_only and not options.tree.is_staged:
            self._tree = TrackedTree(self.root, also_shown=options.files_to_fix or ())
        self.files = self._open_files()
        self._nested = None if options.config else NestedProjects(self.files, self.root, self._matches_exclude)
        """None under `--config`, whose file holds for all folders."""

    def replace_with_stdin(self, path: str, data: bytes) -> None:
        self._replaced_by_stdin[path] = data
        self.files.replace(path, data)

    def take_piped_input_of(self, other: Project) -> None:
        if other.stdin is not None:
            self.stdin = other.stdin
        for path, data in other._replaced_by_stdin.items():
            self.replace_with_stdin(path, data)

    @property
    def cluster(self) -> Cluster:
        """The cluster that `--cluster` names, or else the one at the top."""
        return self.clusters.get(self.options.cluster or UNNAMED, self.clusters[UNNAMED])

    @property
    def pattern_root(self) -> str:
        """The folder that the configuration's path patterns count from."""
        if self.config.folder and listing.is_within(self.root, self.config.folder):
            return self.config.folder
        return self.root

    @property
    def nested_projects(self) -> list[str]:
        """The folders below with a configuration of their own, by which their files are judged."""
        return sorted(self._nested.outermost) if self._nested else []

    @cached_property
    def _charts_of_nested_projects(self) -> list[settings.Chart]:
        """The releases that they list under `helm`, which the binding policies have to see too."""
        if self._nested is None or not self.has_binding_policies:
            return []
        charts = self._nested.charts_near(self._named_paths, self.options.tree)
        return [chart for chart in charts if all(map(self.boundary.may_quote, settings.chart_paths([chart])))]

    def is_excluded(self, path: str, *, is_binding: bool = False) -> bool:
        """Whether a file is only context, and gets no findings. A binding policy reaches nested projects too."""
        if self._matches_exclude(path):
            return True
        return not is_binding and self._nested is not None and self._nested.hold(path)

    def is_included(self, path: str) -> bool:
        """Whether the user asks for this very file, by naming it or with `include`."""
        return path in self._named_files or self._matches_include(path)

    @property
    def fails_on_skip(self) -> bool:
        return self.options.fail_on_skip or self.config.fail_on_skip

    @property
    def counts_devices(self) -> bool:
        """Whether autoscalers matter, and legacy limits wherever they stand."""
        return self.options.counts_devices or any(map(_looks_at_limits, self.config.policies))

    @property
    def has_binding_policies(self) -> bool:
        return bool(self.config.binding_policies)

    @cached_property
    def configs_by_baseline(self) -> dict[str, settings.Config]:
        """The paths that its own configuration and the outer ones give as `baseline`, from the inside out."""
        if self.options.names_baseline:
            return {}
        return {config.baseline: config for config in (self.config, *self.config.outer) if config.baseline}

    def baseline_at(self, path: str) -> Baseline:
        """One of those. It is read once, however often an editor has the project checked."""
        from dralint.engine.hiding.baseline import configured_baseline

        if path not in self._baselines:
            self._baselines[path] = configured_baseline(path, self.configs_by_baseline[path], self.boundary.top)
        return self._baselines[path]

    def model(self) -> ProjectModel:
        """The model of the files as they are now."""
        self.options.progress("reading the files")
        piped = None if self.stdin is None else Source.decode(STDIN_PATH, self.stdin)
        discovery = self._discover(self.files, piped=piped)
        self._contents = {bundle: self._contents.get(bundle) or self._read(bundle) for bundle in discovery.bundles}
        contents = list(self._contents.values())
        earlier = self._earlier_model
        return ProjectModel(contents, discovery, self.drivers, external=self.config.external, earlier=earlier)

    @cached_property
    def _earlier_model(self) -> ProjectModel | None:
        """The model at the revision of `--since`."""
        revision = self.options.since
        if not revision:
            return None
        from dralint.engine.projects.revision import read_old_files

        self.options.progress(f"reading {revision}")
        used_files = (path for bundle in self._contents for path in bundle.documents)
        reaches_out = any(not listing.is_within(path, self.root) for path in used_files)
        old_files = read_old_files(self.root, revision, self.options.tree, reaches_out=reaches_out)
        files = self._open_files(unlisted=old_files.others)
        for path, data in (old_files.manifests | old_files.others).items():
            files.replace(path, data)
        discovery = self._discover(files, is_earlier_revision=True)
        contents = [self._read(bundle) for bundle in discovery.bundles]
        return ProjectModel(contents, discovery, self.drivers, external=self.config.external)

    def _read(self, bundle: Bundle) -> Contents:
        return read_contents(bundle, self.clusters[bundle.cluster_name], self._custom_resources)

    def _kubernetes_release_for(self, release: ChartRelease) -> Release:
        """A release that goes to several clusters is rendered once, for the first of them."""
        name, *_ = self._cluster_map.of_release(release) or [UNNAMED]
        return self.clusters[name].release

    def _discover(self, files: Files, *, piped: Source | None = None, is_earlier_revision: bool = False) -> Discovery:
        repository = Repository(
            files,
            root=self.root,
            boundary=self._boundary,
            charts=[*self.config.charts, *self.options.charts, *self._charts_of_nested_projects],
            release_for=self._kubernetes_release_for,
            clusters=self._cluster_map,
            helm=self._helm,
            is_earlier_revision=is_earlier_revision,
            renders_charts=self.options.render_charts and self.config.render_charts,
            is_included=self.is_included,
            builds_inner_overlays=self.options.is_for_migration,
        )
        with hiding_text_in_errors(lambda path: not self.boundary.may_quote(path)):
            discovery = signals.run_with_clean_up(partial(discover, repository, piped=piped), self._helm.finish)
        discovery.unread.extend(files.behind_links_out())
        if self.config.clusters:
            return discovery._replace(bundles=self._assignment.assign(discovery.bundles))
        return discovery

    def _open_files(self, *, unlisted: Iterable[str] = ()) -> Files:
        context_groups = list(self._custom_resources.operator_groups)
        if self.counts_devices:
            context_groups += AUTOSCALER_GROUPS.values()
        if self.options.is_for_migration:
            context_groups.append("source.toolkit.fluxcd.io")
        prefilter = Prefilter(
            self._custom_resources.kinds_to_look_for(), self._workload_words(), context_groups=context_groups
        )
        return Files(
            self._searched_paths,
            prefilter,
            [*self.settings_files, *unlisted],
            self._tree,
            is_included=self._matches_include,
            boundary=self.boundary,
        )

    def _workload_words(self) -> list[str]:
        """The words that make a file worth parsing, though it says nothing of claims."""
        words = self.drivers.legacy_name_prefixes()
        if self.options.all_workloads:
            return [*words, "containers"]
        if self.counts_devices:
            words.append(IMPLICIT_RESOURCE_PREFIX)
        for cluster in self.clusters.values():
            classes = cluster.inventory.classes.values()
            words += [device_class.extended_resource for device_class in classes if device_class.extended_resource]
        return words


def _looks_at_limits(policy: YamlNode) -> bool:
    forbids_them = any(item.value == "legacy-limits" for item in policy.get("forbid").items)
    return forbids_them or policy.get("max-devices").present or policy.get("expression").present


def _common_folder(paths: Sequence[str]) -> str:
    if not paths:
        return os.getcwd()
    return os.path.commonpath([folder_of(path) for path in paths])
