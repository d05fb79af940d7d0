"""Chooses the files that Argo CD applies from a folder without a kustomization."""

import os
from fnmatch import fnmatchcase
from typing import NamedTuple

from dralint.bundles.kustomize.gitops import files_below
from dralint.bundles.kustomize.kustomization import FILE_NAMES
from dralint.lazy_regex import lazy_regex
from dralint.source.files import Files
from dralint.source.nodes import YamlNode

_SUFFIXES = (".yaml", ".yml", ".json")
_SKIP_MARKER = b"+argocd:skip-file-rendering"
_INNERMOST_BRACES = lazy_regex(r"\{(?P<choices>[^{}]*)\}")
_MOST_ALTERNATIVES = 1_000


class Directory(NamedTuple):
    """The files of a folder that may matter for devices."""

    applied: list[str]
    left_out: list[str]


def read_directory(files: Files, folder: str, settings: YamlNode) -> Directory | None:
    """`settings` is a source's `directory`. None if its patterns are not known.

    Argo CD takes each file as it is. A kustomization in a subfolder is not built.
    """
    includes = _globs_of(settings.get("include"))
    excludes = _globs_of(settings.get("exclude"))
    if includes is None or excludes is None:
        return None
    recurses = settings.get("recurse").value is True
    directory = Directory(applied=[], left_out=[])
    for path in files_below(files, folder):
        name = path.removeprefix(os.path.join(folder, "")).replace(os.sep, "/")
        if ("/" in name and not recurses) or os.path.basename(path) in FILE_NAMES or not files.flags(path):
            continue
        is_chosen = name.endswith(_SUFFIXES) and _matches(name, includes or ["*"]) and not _matches(name, excludes)
        if is_chosen and not _has_skip_marker(files, path):
            directory.applied.append(path)
        else:
            directory.left_out.append(path)
    return directory


def _has_skip_marker(files: Files, path: str) -> bool:
    """Without its zero bytes, UTF-16 reads like ASCII."""
    return _SKIP_MARKER in (files.read(path) or b"").replace(b"\0", b"")


def _matches(name: str, globs: list[str]) -> bool:
    """A `*` also matches a slash."""
    return any(fnmatchcase(name, glob) for glob in globs)


def _globs_of(pattern: YamlNode) -> list[str] | None:
    """A glob for each choice among the `{a,b}` of a pattern. None if it is unknown, or has too many."""
    if pattern.is_unknown:
        return None
    pending = [pattern.written] if pattern.written else []
    globs: list[str] = []
    for _ in range(_MOST_ALTERNATIVES):
        if not pending:
            return globs
        glob = pending.pop()
        if braces := _INNERMOST_BRACES.search(glob):
            before = glob[: braces.start()]
            after = glob[braces.end() :]
            pending += [before + choice + after for choice in braces["choices"].split(",")]
        else:
            globs.append(glob)
    return None
