"""The projects below a project: the folders that have a configuration of their own."""

import os
from collections.abc import Callable, Sequence

from dralint.config import settings
from dralint.engine.folders import Folders
from dralint.engine.projects.loading import load_config
from dralint.source.files import Files
from dralint.source.listing import is_within
from dralint.source.tree import Tree


class NestedProjects:
    """It follows the files as they change."""

    def __init__(self, files: Files, root: str, is_excluded: Callable[[str], bool]) -> None:
        """A configuration that `is_excluded` makes no project."""
        self._files = files
        self._root = root
        self._is_excluded = is_excluded

    @property
    def outermost(self) -> list[str]:
        return self._folders().outermost

    def hold(self, path: str) -> bool:
        folders = self._folders()
        return bool(folders.outermost) and folders.hold(path + os.sep)

    def charts_near(self, paths: Sequence[str], tree: Tree) -> list[settings.Chart]:
        """What those that hold one of the paths, or lie in one, list under `helm`."""
        charts = []
        for folder in sorted(self._at_any_depth()):
            if any(is_within(folder, path) or is_within(path, folder) for path in paths):
                charts += load_config(folder, None, tree).charts
        return charts

    def _folders(self) -> Folders:
        return self._files.memo.get("nested projects", lambda: Folders(self._at_any_depth()))

    def _at_any_depth(self) -> set[str]:
        suffix = os.sep + settings.FILE_NAME
        config_files = [path for path in self._files.paths() if path.endswith(suffix)]
        return {os.path.dirname(path) for path in config_files if not self._is_excluded(path)} - {self._root}
