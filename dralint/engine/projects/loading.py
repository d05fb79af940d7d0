"""Loads the configuration, and finds where the project ends."""

import os
import re
from collections.abc import Sequence

from dralint.config import settings
from dralint.config.reading import read_bytes
from dralint.engine.options import Options
from dralint.engine.projects.paths import absolute_path
from dralint.source import git
from dralint.source.boundary import Boundary, hiding_text_in_errors, is_inside, link_that_leaves, repository_around
from dralint.source.tree import DISK, Tree

_KEYS_THAT_REACH_INSIDE = re.compile(b"suppressible|policy-files|baseline")


def load_config(root: str | None, chosen_file: str | None, tree: Tree = DISK) -> settings.Config:
    """The file that `--config` names, or else the project's own, or else the defaults."""
    if chosen_file:
        return _load_file(chosen_file, tree.for_option(chosen_file))
    if root and tree.has_name(own_file := os.path.join(root, settings.FILE_NAME)):
        return _load_file(own_file, tree, _outer_configs(root, tree))
    return settings.Config()


def _outer_configs(root: str, tree: Tree) -> list[settings.Config]:
    """Those of the folders above, in the same git repository, that have something to say about a nested project."""
    top = git.root_of(root)
    folder = root
    while top and folder != top:
        folder = os.path.dirname(folder)
        path = os.path.join(folder, settings.FILE_NAME)
        # A mistake in a file without these keys is no reason to stop the nested project's run.
        if tree.has_name(path) and _KEYS_THAT_REACH_INSIDE.search(read_bytes(path, "configuration", tree=tree)):
            config = load_config(folder, None, tree)
            return [config, *config.outer]
    return []


def _load_file(named_path: str, tree: Tree, outer: Sequence[settings.Config] = ()) -> settings.Config:
    path = absolute_path(named_path, tree)
    is_linked_from_outside = link_that_leaves(named_path, tree=tree) is not None
    top = repository_around(os.path.dirname(path))

    def is_outside(other: str) -> bool:
        if is_linked_from_outside and other == path:
            return True
        return top is not None and not is_inside(other, top, tree)

    with hiding_text_in_errors(is_outside):
        config = settings.load(path, tree, [name for other in outer for name in other.binding_policies])
    config.outer = list(outer)
    config.outside = list(filter(is_outside, config.paths))
    return config


def load_boundary(root: str, paths: Sequence[str], config: settings.Config, options: Options) -> Boundary:
    """Outside a repository, `root` is the folder that holds the named `paths`."""
    top = repository_around(root)
    named = settings.chart_paths(config.charts)
    named += [path for path in settings.chart_paths(options.charts) if not link_that_leaves(path, tree=options.tree)]
    if top is None:
        named += paths
    return Boundary(
        top or root, is_repository=top is not None, named=set(named), unquoted=config.outside, tree=options.tree
    )
