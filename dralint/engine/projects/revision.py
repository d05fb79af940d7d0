"""Finds what a project's files held at the revision of `--since`."""

import os
from functools import cache
from typing import NamedTuple

from dralint.bundles.helm.charts import CHART_FILE
from dralint.bundles.paths import folders_above
from dralint.source import listing
from dralint.source.git_changes import changed_since
from dralint.source.tree import Tree


class OldFiles(NamedTuple):
    """The files that have changed, each with its old contents, or None if it did not exist."""

    manifests: dict[str, bytes | None]
    others: dict[str, bytes | None]
    """The other files that a build may read, such as `_helpers.tpl` or a base beside the project."""


def read_old_files(root: str, revision: str, tree: Tree, *, reaches_out: bool) -> OldFiles:
    """No other file is read, so a partial clone needs to have only these.

    `reaches_out` says that the project builds on manifests outside `root`.
    """
    changes = changed_since(root, revision, staged=tree.is_staged)

    @cache
    def is_or_was_chart(folder: str) -> bool:
        chart_file = os.path.join(folder, CHART_FILE)
        return chart_file in changes or tree.is_file(chart_file)

    def is_chart_part(path: str) -> bool:
        return path.endswith(".tpl") or any(map(is_or_was_chart, folders_above(path)))  # A chart may link to helpers.

    old_files = OldFiles(manifests={}, others={})
    for path, old_file in changes.items():
        if old_file.stored.is_link:  # git holds only the name of its target.
            continue
        is_manifest = path.endswith(listing.SUFFIXES)
        if is_manifest and listing.is_within(path, root):
            old_files.manifests[path] = old_file.contents()
        elif (is_manifest and reaches_out) or is_chart_part(path):
            old_files.others[path] = old_file.contents()
    return old_files
