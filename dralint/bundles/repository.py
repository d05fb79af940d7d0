"""The files and settings that bundles are built from."""

import os
from collections.abc import Callable, Sequence
from functools import partial

from dralint.bundles.cluster_map import ClusterMap
from dralint.bundles.helm.release import ChartRelease
from dralint.bundles.helm.running.runner import HelmRunner
from dralint.bundles.helm.snapshot import ChartSnapshot, snapshot_chart
from dralint.bundles.kustomize.layout import Layout
from dralint.bundles.paths import folders_above, join_path
from dralint.config.settings import Chart
from dralint.kube.release import Release
from dralint.source.files import Files
from dralint.source.listing import is_within
from dralint.source.manifest import Manifest
from dralint.source.nodes import YamlNode
from dralint.words import shown_path


class Repository:
    """A project as the deploy tools see it.

    Bundles are remembered in `files.memo`, so one `Files` must always come with the same settings.
    """

    def __init__(
        self,
        files: Files,
        *,
        root: str,
        boundary: str | None,
        charts: Sequence[Chart],
        release_for: Callable[[ChartRelease], Release],
        helm: HelmRunner,
        clusters: ClusterMap | None = None,
        renders_charts: bool = True,
        is_earlier_revision: bool = False,
        builds_inner_overlays: bool = False,
        is_included: Callable[[str], bool] = lambda path: False,
    ) -> None:
        self.files = files
        self.root = root
        self.boundary = boundary
        """The folder that no build may leave, if there is one."""
        self.charts = charts
        """The charts that the user asked to render."""
        self.release_for = release_for
        """Gives the Kubernetes release of the cluster that a chart is installed in."""
        self.clusters = clusters or ClusterMap()
        self.helm = helm
        self.renders_charts = renders_charts
        """If false, only the charts in `charts` are rendered."""
        self.is_included = is_included
        """Whether the user asks for this very file, by naming it or with `include`."""
        self.is_earlier_revision = is_earlier_revision
        """The files are those of `--since`, so a named chart may be missing or broken without stopping the run."""
        self.builds_inner_overlays = builds_inner_overlays
        """An overlay with patches is built by itself too, though another includes it. It may be applied as well."""
        self.layout = Layout(files, boundary)

    def chart_in(self, folder: str) -> ChartSnapshot:
        """A chart that the user names may be outside the project. Its own folder is then the boundary."""
        boundary = self.boundary or self.root
        if not is_within(folder, boundary):
            boundary = folder
        return self.files.memo.get(("chart", folder), partial(snapshot_chart, self.files, folder, boundary=boundary))

    def relative_name(self, path: str) -> str:
        """How the label of a bundle names a path: from the top of the repository, also in a nested project."""
        top = self.boundary or self.root
        if path == top and is_within(path, os.getcwd()):  # To the user, "." would mean the working folder.
            return shown_path(path)
        prefix = top + os.sep
        if os.sep == "/" and path.startswith(prefix):  # The usual case, for which `relpath` is slow.
            return path.removeprefix(prefix)
        return os.path.relpath(path, top).replace(os.sep, "/")

    def find_folder(self, owner: Manifest, path: YamlNode) -> str | None:
        """The folder that the `path` field of a Flux or Argo CD object names. None if it is not in this project.

        Such a path counts from the top of a git repository, which may be this one or a folder inside it.
        """
        # Every repository has a top folder, so that path does not show that this repository is meant.
        if path.is_unknown or names_top_folder(path):
            return None
        tops = [self.boundary or self.root]
        for folder in folders_above(owner.node.source.path):
            if self.boundary is None or is_within(folder, self.boundary):
                tops.append(folder)
        for top in tops:
            candidate = self.layout.resolve(join_path(top, _normalize(path)))
            if candidate and self.files.tree.is_folder(candidate):
                return candidate
        return None


def names_top_folder(path: YamlNode) -> bool:
    """Whether the `path` field of a Flux or Argo CD object means the top of its repository."""
    return not path.is_unknown and _normalize(path) == "."


def _normalize(path: YamlNode) -> str:
    return os.path.normpath(path.written.lstrip("/") or ".")
