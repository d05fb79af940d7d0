"""Kustomize as a deploy tool: an overlay that nothing includes is applied with `kubectl apply -k`."""

from collections.abc import Sequence
from functools import partial

from dralint.bundles.builder import BundleBuilder
from dralint.bundles.bundle import Bundle
from dralint.bundles.helm.charts import chart_folders
from dralint.bundles.kustomize.build import build_kustomization
from dralint.bundles.kustomize.roots import find_roots, inner_overlays
from dralint.bundles.repository import Repository
from dralint.bundles.tool import Build, DeployTool, Leftovers, Scan
from dralint.skips import SkipKind, skip_file


class Kustomize(DeployTool):
    """Makes a bundle of each kustomization at the top."""

    is_declared_elsewhere = False
    refuses_duplicates = True

    def scan(self, repository: Repository, paths: list[str]) -> Scan:
        if chart_folders(repository.files):
            from dralint.bundles.kustomize.helm_charts import start_renders

            start_renders(repository)
        roots = find_roots(repository.layout)
        folders = roots.folders
        if repository.builds_inner_overlays:
            folders = list(dict.fromkeys([*folders, *inner_overlays(repository.layout, roots)]))
        builds = [Build(("overlay", folder), partial(self._build, repository, folder)) for folder in folders]
        own_paths = [path for path in paths if path in roots.used_paths]
        return Scan(builds, own_paths, to_parse=own_paths)

    def leftovers(self, repository: Repository, scan: Scan, bundles: Sequence[Bundle]) -> Leftovers:
        component_files = find_roots(repository.layout).component_files
        if not component_files:
            return Leftovers()
        built_files: set[str] = set()
        for bundle in bundles:
            built_files.update(bundle.documents)
            built_files.update(source.path for source in bundle.unread)

        skips = []
        documents = []
        for path in component_files:
            if path not in built_files:
                skips.append(skip_file(SkipKind.UNUSED_COMPONENT, path))
            if document := repository.files.document(path):
                documents.append(document)
        unbuilt_files = set(component_files) - built_files
        return Leftovers(skips=skips, unapplied=documents, bundles=self._read_components(repository, unbuilt_files))

    def _read_components(self, repository: Repository, unbuilt_files: set[str]) -> list[Bundle]:
        """The whole objects of the components that nothing includes."""
        bundles: list[Bundle] = []
        for component in find_roots(repository.layout).components:
            paths = tuple(path for path in component.included_paths if path in unbuilt_files)
            if paths:
                from dralint.bundles.templates.components import read_component

                read = partial(read_component, repository, self, component.folder, paths)
                bundles += repository.files.memo.get(("component", component.folder, paths), read).bundles
        return bundles

    def _build(self, repository: Repository, folder: str) -> Bundle:
        builder = BundleBuilder(self, folder, label=f"overlay {repository.relative_name(folder)}")
        kustomization = repository.layout.kustomization_in(folder)
        if kustomization is None:
            return builder.finish()
        return builder.finish(build_kustomization(repository, builder, kustomization))
