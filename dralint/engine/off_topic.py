"""Tells whether a broken file or build has anything to do with DRA. One that has not is only worth a note."""

import os
import re

from dralint.bundles.bundle import Bundle
from dralint.bundles.kustomize.gitops import files_below
from dralint.bundles.kustomize.kustomization import FILE_NAMES
from dralint.engine.projects.paths import STDIN_PATH
from dralint.engine.projects.project import Project
from dralint.lazy_regex import lazy_regex
from dralint.source.dra_text import find_markers
from dralint.source.files import Files
from dralint.source.prefilter import FileFlags
from dralint.source.text import Source

_DRA_WORD = lazy_regex(
    r"resource\.k8s\.io|resource_?claim|device_?class|ComputeDomain|(?<![\w-])claims\b", re.IGNORECASE
)


def mentions_dra(project: Project, bundle: Bundle) -> bool:
    """This goes by words alone, since a broken file shows no fields."""
    if bundle.path == STDIN_PATH:
        return _has_dra_word(Source.decode(STDIN_PATH, project.stdin or b"").text)
    files = project.files
    paths = {*bundle.documents, *bundle.input_paths}
    paths.update(path for manifest in bundle.manifests for path in manifest.include_chain)
    if any(_has_dra_text(files, path) for path in paths):
        return True
    return any(_unread_file_mentions_dra(project, source) for source in bundle.unread)


def _unread_file_mentions_dra(project: Project, source: Source) -> bool:
    files = project.files
    if _has_dra_text(files, source.path, is_broken=True):
        return True
    folder, name = os.path.split(source.path)
    if name not in FILE_NAMES:
        return False
    # It is not known which files a broken kustomization would list.
    if ".." in source.text:
        folder = project.root
    return files.memo.get(
        ("DRA text below", folder), lambda: any(_has_dra_text(files, path) for path in files_below(files, folder))
    )


def _has_dra_text(files: Files, path: str, *, is_broken: bool = False) -> bool:
    if FileFlags.CLAIMS not in files.flags(path):
        return False
    text = Source.decode(path, files.read(path) or b"").text
    return bool(find_markers(text)) or (is_broken and _has_dra_word(text))


def _has_dra_word(text: str) -> bool:
    """The test for a file that does not parse. Its mistake may be in the very field that is about DRA."""
    without_nulls = text.replace("\0", "")  # As in UTF-16 with no byte order mark.
    return _DRA_WORD.search(without_nulls) is not None
