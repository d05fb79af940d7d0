"""A project that stays loaded, and follows the editor's buffers and the changes on disk."""

import os
from collections.abc import Collection, Iterable, Mapping
from copy import copy

from dralint.bundles.helm.running.edit_renders import EditRenders
from dralint.editor.seen_tree import SeenTree
from dralint.engine.linter import Linter
from dralint.engine.options import Options
from dralint.engine.projects.paths import find_project_root
from dralint.engine.projects.project import Project
from dralint.engine.scope import Scope
from dralint.fixes import fixer
from dralint.fixes.workspace import Batch
from dralint.scheduler.described import all_snapshots
from dralint.source.listing import SUFFIXES, is_within

ROOM_TO_GROW = 2000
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
        self._edit_renders: EditRenders | None = None
        """None until the first check, which renders every release and fills the cache on disk."""
        self._size_after_first_check = 0

    @property
    def has_postponed_releases(self) -> bool:
        return self._edit_renders is not None and self._edit_renders.has_postponed

    @property
    def is_overgrown(self) -> bool:
        """Each name that is typed for a file or a release leaves a few bytes behind. Loading it again frees them."""
        return self._size() > 2 * self._size_after_first_check + ROOM_TO_GROW

    def limit_helm(self, most_runs: int | None, *, resume: bool) -> None:
        """The next check leaves out the releases over the limit. With `resume`, it takes up those left out before."""
        if self._edit_renders is not None:
            self._edit_renders.runs_left = most_runs
            if resume:
                self._edit_renders.resume()

    def finish_check(self) -> None:
        if self._edit_renders is None:
            self._edit_renders = EditRenders.start(self._files.memo)
            self._size_after_first_check = self._size()

    def forget_selector_results(self) -> None:
        for cluster in self.linter.project.clusters.values():
            for snapshot in all_snapshots(cluster):
                snapshot.forget_answers()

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
        links = [link for link, target in self._files.links.items() if target in paths]
        self._reload([*paths, *links])

    def find_changes(self) -> None:
        """Compare all that the project has read with the disk. Raises an error if git fails."""
        old_other_paths = set(self._files.other_paths())
        self._files.refresh()
        # That covers the manifests. It misses a new template of another suffix, and a new file that git ignores.
        changed = set(self._tree.take_changed_files(leave_out=self._files.paths()))
        changed |= old_other_paths.symmetric_difference(self._files.other_paths())
        self._reload(changed)

    def with_safe_fixes(self, path: str) -> bytes | None:
        """What `--fix` would make of an open file. None if it would change nothing."""
        names = Batch(self._files).names_of(path)
        model = self.linter.model
        self.limit_helm(None, resume=False)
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

    def _reload(self, paths: Iterable[str]) -> None:
        for path in paths:
            if path not in self._buffers:
                self._files.reload(path)

    def _size(self) -> int:
        return self._tree.files_seen + self._files.memo.size() + len(self._edit_renders or ())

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
