"""Makes a run's list of what was not checked. It has every file with unchecked DRA text, and nothing else."""

import os
from collections.abc import Iterator, Sequence
from functools import cached_property, partial
from typing import NamedTuple

from dralint.analysis.coverage import Coverage
from dralint.analysis.unchecked import doubt_may_hide_findings, has_dra_fields
from dralint.bundles.relevance import relevant_files
from dralint.engine.projects.paths import STDIN_PATH
from dralint.engine.projects.project import Project
from dralint.engine.scope import Scope
from dralint.engine.unchecked.unreached import UnreachedText
from dralint.model.project import ProjectModel
from dralint.model.view import BundleView
from dralint.skips import Skip, SkipKind, skip_file
from dralint.source import dra_text
from dralint.source.document import Document
from dralint.source.dra_text import Marker
from dralint.source.files import Files
from dralint.source.prefilter import FileFlags
from dralint.source.text import Source, Span

_ABOUT_A_FILE = frozenset(
    [
        SkipKind.GO_TEMPLATE,
        SkipKind.ONLY_LITERAL_TEXT,
        SkipKind.EMBEDDED_YAML_NOT_READ,
        SkipKind.NO_HEREDOC,
        SkipKind.CHART_FILE_NOT_RENDERED,
        SkipKind.NOT_TURNED_ON,
        SkipKind.UNUSED_COMPONENT,
        SkipKind.UNUSED_PATCH,
    ]
)
"""These are listed if their file has DRA text."""
_ABOUT_ANOTHER_REPOSITORY = frozenset([SkipKind.PATH_NOT_IN_PROJECT])
"""These are listed if their file has DRA text that no check sees, such as a patch for that repository's objects."""
ABOUT_A_BUILD = frozenset(
    [
        SkipKind.REMOTE_BASE,
        SkipKind.PLUGIN_NOT_RUN,
        SkipKind.SET_BY_REPLACEMENT,
        SkipKind.KUSTOMIZE_CHART_NOT_RENDERED,
    ]
)
"""These are listed if they keep a check from judging a claim or a pod of their bundle."""
_ABOUT_AN_INPUT = frozenset(
    [
        SkipKind.RELEASE_NOT_RENDERED,
        SkipKind.VALUES_NOT_READ,
        SkipKind.VALUES_MISSING,
        SkipKind.CHART_PART_NOT_READ,
        SkipKind.OUTSIDE_PROJECT,
    ]
)
"""These are listed if their bundle has DRA fields, or its chart or values have DRA text."""


class _DraText(NamedTuple):
    """A file with DRA text, and the places of that text."""

    source: Source
    markers: list[Marker]


class SkipList:
    """Chooses among the skips that the tools and the checks report, and adds those that nothing has reported."""

    def __init__(
        self,
        project: Project,
        model: ProjectModel,
        scope: Scope,
        views: Sequence[BundleView],
        *,
        with_nested: bool = False,
    ) -> None:
        """`views` are those that the run checks. `with_nested` lists the files of nested projects too."""
        self._with_nested = with_nested
        self._project = project
        self._files = project.files
        self._model = model
        self._scope = scope
        self._views = views
        self._read_literally = {skip.path for skip in model.discovery.skips if skip.kind is SkipKind.ONLY_LITERAL_TEXT}
        self._skips: list[Skip] = []

    def add(self, skip: Skip, view: BundleView) -> None:
        if skip.kind is SkipKind.GO_TEMPLATE and skip.path in self._read_literally:
            return
        bundle = view.bundle
        if skip.path in self._scope or bundle.path in self._scope or bundle.is_rendered:
            self._add(skip, view)

    def finish(self) -> list[Skip]:
        for skip in self._model.discovery.skips:
            if skip.path in self._scope:
                self._add(skip, view=None)
        self._add_unreadable_files()
        if not self._scope.is_for_binding_policies:
            self._add_unreached_files()
        if self._project.counts_devices:
            self._add_unread_limits()
        return self._skips

    def _add(self, skip: Skip, view: BundleView | None) -> None:
        if self._scope.is_for_binding_policies and not skip.is_binding:
            return
        is_excluded = self._project.is_excluded(skip.path, is_binding=skip.is_binding or self._with_nested)
        if not is_excluded and self._is_about_devices(skip, view):
            self._skips.append(skip)

    def _is_about_devices(self, skip: Skip, view: BundleView | None) -> bool:
        if skip.kind in _ABOUT_A_FILE:
            return self._dra_text(skip.path) is not None
        if skip.kind in _ABOUT_ANOTHER_REPOSITORY:
            return self._first_unreached(skip.path) is not None
        if view and skip.kind in ABOUT_A_BUILD:
            return doubt_may_hide_findings(view)
        if view and skip.kind in _ABOUT_AN_INPUT:
            return has_dra_fields(view) or any(map(self._dra_text, (skip.path, *view.bundle.input_paths)))
        return True

    def _add_unreadable_files(self) -> None:
        """Nothing shows what a manifest or a folder holds if it cannot be read, so that is always listed."""
        for path, cause in self._files.unreadable.items():
            if path in self._scope and self._could_hold_manifests(path):
                self._add(skip_file(SkipKind.UNREADABLE_FILE, path, cause=cause), view=None)

    def _could_hold_manifests(self, path: str) -> bool:
        if self._files.tree.is_file(path):
            return path in self._files.paths() or (dra_text.is_worth_searching(path) and path not in self._files.links)
        # A FIFO or a loop of links holds none. A path in a closed folder, or outside a sparse checkout, may.
        return self._files.tree.is_folder(path) or not os.path.lexists(path)

    def _add_unreached_files(self) -> None:
        explained = {skip.path for skip in self._skips if skip.line is None or skip.kind in _ABOUT_A_FILE}
        # A file that does not parse has a finding, which says that nothing in it is checked.
        for view in self._views:
            if not view.bundle.is_tentative:
                explained.update(source.path for source in view.bundle.unread)
        for path in self._candidates():
            place = None if path in explained else self._first_unreached(path)
            if not place or self._is_never_applied(path):
                continue
            if not self._project.is_excluded(path, is_binding=self._with_nested):
                self._skips.append(self._unreached_text.explain(place.source, place.start))

    def _add_unread_limits(self) -> None:
        from dralint.engine.unchecked.unread_limits import unread_limits

        listed = {skip.path for skip in self._skips if skip.kind in (*_ABOUT_A_FILE, SkipKind.MISTAKE_NOT_COUNTED)}
        for skip in unread_limits(self._project, self._scope, self._views):
            if skip.path not in listed and not self._is_never_applied(skip.path):
                self._add(skip, view=None)

    def _candidates(self) -> Iterator[str]:
        """The files of the run that could have DRA text."""
        if not self._scope.has_folders:  # The editor and the hook must not pay for a look at every path.
            yield from self._scope.paths
            return
        if STDIN_PATH in self._scope:
            yield STDIN_PATH
        for path, flags in relevant_files(self._files).items():
            if FileFlags.CLAIMS in flags and path in self._scope:
                yield path
        for path in self._files.other_paths():
            if dra_text.is_worth_searching(path) and path in self._scope and not self._is_never_applied(path):
                yield path

    def _is_never_applied(self, path: str) -> bool:
        relative_path = path.removeprefix(self._project.root)
        return dra_text.is_never_applied(relative_path) and not self._project.is_included(path)

    @cached_property
    def _coverage(self) -> Coverage:
        return Coverage(view.contents for view in self._views)

    @cached_property
    def _unreached_text(self) -> UnreachedText:
        return UnreachedText(self._files, self._views)

    def _first_unreached(self, path: str) -> Span | None:
        document = _document_if_parsed(self._files, path)
        if document and self._coverage.covers_all_of(document):
            return None
        text = self._dra_text(path)
        if text is None:
            return None
        marker = self._coverage.first_unreached(path, text.source.text, text.markers)
        return Span(text.source, marker.offset, marker.offset) if marker else None

    def _dra_text(self, path: str) -> _DraText | None:
        if path == STDIN_PATH:
            return _search(Source.decode(path, self._project.stdin or b""))
        if path in self._files.paths() and FileFlags.CLAIMS not in self._files.flags(path):
            return None
        return self._files.memo.get(("DRA text", path), partial(_search_file, self._files, path))


def _document_if_parsed(files: Files, path: str) -> Document | None:
    return files.document(path) if files.memo.has(path) else None


def _search_file(files: Files, path: str) -> _DraText | None:
    document = _document_if_parsed(files, path)
    if document and not document.error:  # This saves a second read.
        return _search(document.source)
    data = files.read(path)
    return _search(Source.decode(path, data)) if data and dra_text.may_be_in(data) else None


def _search(source: Source) -> _DraText | None:
    markers = dra_text.find_markers(source.text, is_markdown=source.path.endswith(dra_text.MARKDOWN_SUFFIXES))
    return _DraText(source, markers) if markers else None
