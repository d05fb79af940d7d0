"""The paths that the user names, and the project that each belongs to."""

import os
from collections.abc import Sequence

from dralint.config import settings
from dralint.errors import DralintError
from dralint.source import git
from dralint.source.boundary import refuse_link_that_leaves
from dralint.source.tree import DISK, Tree

STDIN_PATH = "<stdin>"
"""The path that findings in standard input have."""


def tree_for(paths: Sequence[str], *, staged: bool) -> Tree:
    if not staged:
        return DISK
    from dralint.source.staged_tree import staged_tree

    return staged_tree(paths)


def absolute_path(path: str, tree: Tree = DISK) -> str:
    """The path with the symlinks in its folders resolved. A symlink to a file keeps its own name."""
    if tree.is_folder(path):
        return tree.real_path(path)
    folder, name = os.path.split(os.path.abspath(path))
    return os.path.join(tree.real_path(folder), name)


def readable_paths(paths: Sequence[str], tree: Tree = DISK) -> list[str]:
    """The paths made absolute, without repeats. Raises an error for one that cannot be read."""
    for path in paths:
        _require_readable(path, tree)
        # A link to a file keeps its name, and is listed as skipped if it leads outside.
        refuse_link_that_leaves(folder_of(path, tree), tree=tree)
    return list(dict.fromkeys(absolute_path(path, tree) for path in paths))


def _require_readable(path: str, tree: Tree) -> None:
    if not tree.exists(path):
        if os.path.exists(path):
            raise DralintError(f"{path} is not staged; add it with git add")
        raise DralintError(f"{path} does not exist")
    if not tree.is_folder(path) and not tree.is_file(path):
        raise DralintError(
            f"{path} is not a regular file or a folder; to read a pipe, give - and send it to standard input"
        )
    if os.path.exists(path) and not os.access(path, os.R_OK):
        raise DralintError(f"{path} cannot be read: permission denied")


def folder_of(path: str, tree: Tree = DISK) -> str:
    """A folder itself, or the folder that a file is in."""
    return path if tree.is_folder(path) else os.path.dirname(path)


def find_project_root(path: str, tree: Tree = DISK) -> str | None:
    """The nearest folder with .dralint.yaml, or else the top of the git repository."""
    folder = folder_of(path, tree)
    return git.nearest_folder_with(folder, settings.FILE_NAME, tree.has_name) or git.root_of(folder)
