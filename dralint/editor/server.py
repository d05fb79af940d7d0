"""What the editor has told the server, and the diagnostics that it is sent. pygls gives the messages their types."""

import os
from collections.abc import Iterable
from typing import Any

from lsprotocol import types
from pygls.lsp.server import LanguageServer
from pygls.uris import from_fs_path, to_fs_path

from dralint.catalog import Severity
from dralint.editor.positions import Positions
from dralint.editor.session import Session
from dralint.editor.settings.mistakes import Mistake
from dralint.engine.findings import Finding
from dralint.engine.options import Options
from dralint.engine.projects.paths import absolute_path
from dralint.source.listing import is_within
from dralint.source.text import Span
from dralint.version import __version__

_SEVERITIES = {
    Severity.ERROR: types.DiagnosticSeverity.Error,
    Severity.WARNING: types.DiagnosticSeverity.Warning,
    Severity.NOTE: types.DiagnosticSeverity.Information,
}
_START_OF_FILE = types.Position(line=0, character=0)
_FIRST_HELM_RUNS = 4
_HELM_RUNS_AT_A_TIME = 12
"""A message that arrives meanwhile waits for this many."""


def path_of(uri: str) -> str:
    """Empty for a document that is not a file, such as a new one that has no name yet, or a revision in git."""
    if not uri.startswith("file:"):
        return ""
    try:
        path = to_fs_path(uri)
        return absolute_path(path) if path and "\0" not in path else ""
    except (OSError, ValueError):
        return ""


def paths_of(uris: Iterable[str]) -> list[str]:
    """URIs that are not files are left out."""
    paths = [path_of(uri) for uri in uris]
    return [path for path in paths if path]


class Server(LanguageServer):
    """The language server's state. The editor speaks of URIs and positions, and the session of paths and offsets."""

    def __init__(self, options: Options) -> None:
        super().__init__("dralint", __version__, text_document_sync_kind=types.TextDocumentSyncKind.Full)
        self.session = Session(options)
        self.editor_watches_files = False
        """Whether the editor reports changes on disk. If not, the disk is read again on opening and saving."""
        self.needs_check = False
        """Whether anything has changed since the diagnostics were published."""
        self._is_unfinished = False
        """Whether the diagnostics that were published leave out some releases."""
        self._paths_by_uri: dict[str, str] = {}
        """The open files, with the one that was edited last at the end. Links can give a file several URIs."""
        self._folder_uris: list[str] = []

    @property
    def positions(self) -> Positions:
        return Positions(self.workspace.position_encoding)

    @property
    def has_work(self) -> bool:
        return self.needs_check or self._is_unfinished

    @property
    def next_check_may_run_helm(self) -> bool:
        return self.needs_check and any(map(self.session.is_rendered_by_helm, self._paths_by_uri.values()))

    def handle_notification(self, notification: Any) -> None:
        """pygls keeps a future for each notification for ever. It has no public way to drop the finished ones."""
        self.protocol.handle_message(notification)
        futures = getattr(self.protocol, "_request_futures", {})
        for key in [key for key, future in futures.items() if future.done()]:
            del futures[key]

    def open_path(self, uri: str) -> str | None:
        return self._paths_by_uri.get(uri)

    def uri_of(self, path: str) -> str:
        """Spelt as the editor spells it, which may be through a link to a workspace folder."""
        for uri, open_path in reversed(self._paths_by_uri.items()):
            if open_path == path:
                return uri
        for folder_uri in self._folder_uris:
            folder = path_of(folder_uri)
            if folder and is_within(path, folder):
                path = os.path.join(to_fs_path(folder_uri) or folder, os.path.relpath(path, folder))
                break
        return from_fs_path(path) or path

    def location(self, span: Span) -> types.Location:
        return types.Location(self.uri_of(span.source.path), self.positions.range(span))

    def offset(self, path: str, position: types.Position) -> int:
        return self.positions.offset(self.session.source(path), position)

    def findings_in(self, path: str, selection: types.Range) -> list[Finding]:
        """The findings that overlap or touch a range of an open file."""
        start = self.offset(path, selection.start)
        end = self.offset(path, selection.end)
        findings = self.session.findings.get(path, [])
        return [finding for finding in findings if _touches(finding.problem.span, start, end)]

    def diagnostic(self, finding: Finding) -> types.Diagnostic:
        related_information = [
            types.DiagnosticRelatedInformation(self.location(related.span), related.message)
            for related in finding.problem.related
        ]
        return types.Diagnostic(
            range=self.positions.range(finding.problem.span),
            message=_with_help(finding.message, finding.help),
            severity=_SEVERITIES[Severity(finding.severity)],
            code=finding.rule,
            source="dralint",
            related_information=related_information,
        )

    def document_opened(self, uri: str) -> None:
        if path := path_of(uri):
            self._paths_by_uri[uri] = path
            self.document_changed(uri)
            self._look_at_disk(path)

    def document_changed(self, uri: str) -> None:
        if path := self._paths_by_uri.pop(uri, None):
            self._paths_by_uri[uri] = path
            self.session.edit(path, self.workspace.get_text_document(uri).source)
            self.needs_check = True

    def document_saved(self, uri: str) -> None:
        if path := path_of(uri):
            self._look_at_disk(path)

    def document_closed(self, uri: str) -> None:
        path = self._paths_by_uri.pop(uri, None)
        if path is None:
            return
        self.session.close(path)
        for other_uri, other_path in list(self._paths_by_uri.items()):
            if other_path == path:
                self.document_changed(other_uri)
        self.text_document_publish_diagnostics(types.PublishDiagnosticsParams(uri, diagnostics=[]))
        self.needs_check = True

    def files_changed(self, uris: Iterable[str]) -> None:
        if paths := paths_of(uris):
            self.session.changed_on_disk(paths)
            self.needs_check = True

    def folders_changed(self, *, added: Iterable[str], removed: Iterable[str] = ()) -> None:
        removed_folders = paths_of(removed)
        self._folder_uris = [*(uri for uri in self._folder_uris if path_of(uri) not in removed_folders), *added]
        self.session.workspace_folders = paths_of(self._folder_uris)
        self.session.rescan_disk()  # The editor has not watched a folder before it was added.
        self.needs_check = True

    def check_changes(self) -> None:
        """If an edit affects many releases, this renders only a few, so that the user soon sees what it does."""
        if self.needs_check:
            self.needs_check = False
            self._check_and_publish(_FIRST_HELM_RUNS, resume=False)

    def check_next_part(self) -> None:
        if self.needs_check:
            self.check_changes()
        elif self._is_unfinished:
            self._check_and_publish(_HELM_RUNS_AT_A_TIME, resume=True)

    def log_error(self, message: str) -> None:
        self.window_log_message(types.LogMessageParams(types.MessageType.Error, f"dralint: {message}"))

    def report_server_error(self, error: Exception, source: Any) -> None:
        """pygls would interrupt the user with a dialog."""
        self.log_error(str(error))

    def _check_and_publish(self, most_helm_runs: int, *, resume: bool) -> None:
        """The file that was edited last is published first, and alone as long as some releases are left out."""
        self._is_unfinished = False
        try:
            self.session.lint(most_helm_runs, resume=resume)
            self._is_unfinished = not self.session.is_complete
            uris = list(reversed(self._paths_by_uri))
            for uri in uris[:1] if self._is_unfinished else uris:
                diagnostics = self._diagnostics(self._paths_by_uri[uri])
                version = self.workspace.get_text_document(uri).version
                self.text_document_publish_diagnostics(types.PublishDiagnosticsParams(uri, diagnostics, version))
        except Exception as error:  # The next edit may well succeed.
            if os.environ.get("DRALINT_DEBUG"):
                raise
            self.log_error(f"internal error, {type(error).__name__}: {error}")

    def _look_at_disk(self, path: str) -> None:
        self.session.changed_on_disk([path])
        is_watched = any(is_within(path, folder) for folder in self.session.workspace_folders)
        if not (self.editor_watches_files and is_watched):
            self.session.rescan_disk()
        self.needs_check = True

    def _diagnostics(self, path: str) -> list[types.Diagnostic]:
        diagnostics = [self.diagnostic(finding) for finding in self.session.findings[path]]
        diagnostics += map(self._failed_release_diagnostic, self.session.failed_releases.get(path, ()))
        if settings := self.session.settings.get(path):
            diagnostics += map(self._mistake_diagnostic, settings.mistakes)
        if failure := self.session.failures.get(path):
            message = f"dralint cannot run: {failure.message}"
            diagnostics.append(_error(types.Range(_START_OF_FILE, _START_OF_FILE), message))
        return diagnostics

    def _failed_release_diagnostic(self, finding: Finding) -> types.Diagnostic:
        diagnostic = self.diagnostic(finding)
        own_place = types.DiagnosticRelatedInformation(self.location(finding.problem.span), "it is reported here")
        diagnostic.range = types.Range(_START_OF_FILE, _START_OF_FILE)
        diagnostic.related_information = [own_place, *(diagnostic.related_information or ())]
        return diagnostic

    def _mistake_diagnostic(self, mistake: Mistake) -> types.Diagnostic:
        message = _with_help(mistake.message, mistake.help)
        return _error(self.positions.range(mistake.span), message, code=mistake.rule)


def _with_help(message: str, help: str) -> str:
    return f"{message}\n{help}" if help else message


def _touches(span: Span, start: int, end: int) -> bool:
    return span.start <= end and start <= span.end


def _error(place: types.Range, message: str, code: str | None = None) -> types.Diagnostic:
    return types.Diagnostic(place, message, severity=types.DiagnosticSeverity.Error, code=code, source="dralint")
