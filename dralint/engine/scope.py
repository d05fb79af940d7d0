"""Which files a run reports on."""

from collections.abc import Iterable

from dralint.bundles.bundle import Bundle
from dralint.engine.folders import Folders
from dralint.model.project import ProjectModel
from dralint.model.view import BundleView
from dralint.source.manifest import Manifest
from dralint.source.origin import as_written
from dralint.source.tree import DISK, Tree


class Scope:
    """The files and folders that were named. The rest of the project is only context."""

    def __init__(self, paths: Iterable[str], tree: Tree = DISK, *, is_for_binding_policies: bool = False) -> None:
        self.paths = set(paths)
        self.is_for_binding_policies = is_for_binding_policies
        """The paths are those of a nested project, so only the policies that cannot be suppressed are reported."""
        self._folders = Folders(path for path in self.paths if tree.is_folder(path))

    def __contains__(self, path: str) -> bool:
        return path in self.paths or self._folders.hold(path)

    @property
    def has_folders(self) -> bool:
        return bool(self._folders.outermost)

    def contains_any(self, paths: Iterable[str]) -> bool:
        return any(path in self for path in paths)

    def covers(self, path: str, bundle: Bundle, manifest: Manifest | None) -> bool:
        """Whether a file was named itself, or through an overlay or an application that brings its object in."""
        if path in self or bundle.path in self:
            return True
        return manifest is not None and self.contains_any(manifest.include_chain)

    def views_in(self, model: ProjectModel) -> list[BundleView]:
        """The views of the bundles that a named file is a part of."""
        return [view for view in model.views if self._touches(view.bundle) or self._has_base_of(view)]

    def tentative_views_in(self, model: ProjectModel) -> list[BundleView]:
        return [view for view in model.tentative_views if self._touches(view.bundle)]

    def _has_base_of(self, view: BundleView) -> bool:
        """A mistake in a runtime shows in the pods of the jobs that use it."""
        for base in view.contents.bases:
            written = as_written(base.name_node.span).source.path
            if written in self or self.contains_any(patch.text.source.path for patch in base.patches):
                return True
        return False

    def _touches(self, bundle: Bundle) -> bool:
        if bundle.path in self or self.contains_any(bundle.documents):
            return True
        if self.contains_any(source.path for source in bundle.unread):
            return True
        if bundle.values and self.contains_any(bundle.input_paths):
            return True
        if bundle.is_declared_elsewhere:
            return any(self.contains_any(manifest.include_chain) for manifest in bundle.manifests)
        return False
