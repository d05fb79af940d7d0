"""A project that stays loaded, and follows the editor's buffers and the changes on disk."""

import os
from collections.abc import Collection, Mapping
from copy import copy

from dralint.editor.seen_tree import SeenTree
from dralint.engine.linter import Linter
from dralint.engine.options import Options
from dralint.engine.paths import find_project_root
from dralint.engine.project import Project
from dralint.engine.scope import Scope
from dralint.fixes import fixer
from dralint.fixes.workspace import Batch
from dralint.source.listing import SUFFIXES, is_within

_MOST_FILES_READ_ONE_BY_ONE = 20
"""For more changes than this, one look at all files is quicker."""


class OpenProject:
    """It keeps its linter, so that an edit redoes only the work that depends on the edited file."""

    def __init__(self, root: str, options: Options) -> None:
        self._root = root
        self._marked_root = find_project_root(root)
        """None if neither git nor a configuration marks the project."""
        self._tree = SeenTree()
        options = copy(options)
        options.tree = self._tree
        self.linter = Linter(Project(self._marked_root, [root], options))
        self._tree.is_reading_settings = False
        self._files = self.linter.project.files
        self._buffers: dict[str, bytes] = {}
        """The buffers that `_files` has been given."""

    def has_old_settings(self) -> bool:
        """Whether the configuration, or a file that it names, has changed on disk. Any result may then differ."""
        return self._tree.have_settings_changed() or find_project_root(self._root) != self._marked_root

    def use_buffers(self, buffers: Mapping[str, bytes]) -> None:
        """`buffers` has the content of every file that is open in the editor."""
        wanted = {path: data for path, data in buffers.items() if is_within(path, self._root)}
        for path in self._buffers.keys() - wanted.keys():
            self._files.reload(path)
        for path, data in wanted.items():
            if self._buffers.get(path) != data:
                self._files.replace(path, data)
        self._buffers = wanted

    def follow_changes(self, paths: Collection[str]) -> None:
        """These files or folders were made, changed or deleted on disk."""
        paths = [path for path in paths if path not in self._buffers and self._may_depend_on(path)]
        if len(paths) > _MOST_FILES_READ_ONE_BY_ONE or not all(map(self._is_one_file, paths)):
            self.find_changes()
            return
        for path in paths:
            self._files.reload(path)
        # A link shows the change under its own name.
        for link, target in list(self._files.links.items()):
            if target in paths and link not in self._buffers:
                self._files.reload(link)

    def find_changes(self) -> None:
        """Compare all that the project has read with the disk. Raises an error if git fails."""
        self._files.refresh()
        # That covers the manifests, but not a file that git ignores and that was missing when it was asked for.
        changed = self._tree.take_changed_files(leave_out=self._files.paths())
        for path in changed:
            if path not in self._buffers:
                self._files.reload(path)

    def with_safe_fixes(self, path: str) -> bytes | None:
        """What `--fix` would make of an open file. None if it would change nothing."""
        names = Batch(self._files).names_of(path)
        model = self.linter.model
        try:
            changes = fixer.fix(self.linter, Scope([path]), unsafe=False).changes
        finally:  # The fixer leaves its edits in the files, under each name that links give them.
            self.linter.model = model
            for name in names:
                if name in self._buffers:
                    self._files.replace(name, self._buffers[name])
                else:
                    self._files.reload(name)
        change = changes.get(self._files.links.get(path, path))
        return change.new if change else None

    def _may_depend_on(self, path: str) -> bool:
        """False for most of what a build or a package manager writes."""
        if self._tree.has_seen(path) or self._tree.has_seen_inside(path):
            return True
        if _is_gitignore(path):
            return is_within(path, self._root) or self._tree.has_seen_inside(os.path.dirname(path))
        if not is_within(path, self._root):
            return self._tree.has_seen_inside(os.path.dirname(path))  # A chart may be outside.
        if path.endswith(SUFFIXES) or self.linter.project.is_included(path) or os.path.isdir(path):
            return True
        return self._tree.has_seen_inside(os.path.dirname(path))

    def _is_one_file(self, path: str) -> bool:
        """A folder or a .gitignore can add or remove any number of files."""
        return not (_is_gitignore(path) or os.path.isdir(path) or self._tree.has_seen_inside(path))


def _is_gitignore(path: str) -> bool:
    return os.path.basename(path) == ".gitignore"
