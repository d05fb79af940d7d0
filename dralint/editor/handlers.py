"""A function for each message of the Language Server Protocol that dralint handles.

pygls passes the server to a handler whose first parameter is annotated with the server's class.
"""

from collections.abc import Sequence

from lsprotocol import types

from dralint.editor import hover as hover_texts
from dralint.editor.actions import NewText, quick_fixes
from dralint.editor.completion import complete
from dralint.editor.definitions import find_definitions
from dralint.editor.server import Server
from dralint.editor.settings.cursor import find_cursor
from dralint.editor.settings.mistakes import SettingsCheck
from dralint.editor.settings.schema import choices_at
from dralint.engine.options import Options
from dralint.source.text import Source, Span

FIX_ALL = "source.fixAll.dralint"


def create_server(options: Options) -> Server:
    any_file = types.FileOperationRegistrationOptions([types.FileOperationFilter(types.FileOperationPattern("**/*"))])
    action_kinds = types.CodeActionOptions([types.CodeActionKind.QuickFix, FIX_ALL])
    after_a_space = types.CompletionOptions(trigger_characters=[" "])

    server = Server(options)
    server.feature(types.INITIALIZE)(initialize)
    server.feature(types.INITIALIZED)(initialized)
    server.feature(types.TEXT_DOCUMENT_DID_OPEN)(did_open)
    server.feature(types.TEXT_DOCUMENT_DID_CHANGE)(did_change)
    server.feature(types.TEXT_DOCUMENT_DID_SAVE)(did_save)
    server.feature(types.TEXT_DOCUMENT_DID_CLOSE)(did_close)
    server.feature(types.WORKSPACE_DID_CHANGE_WORKSPACE_FOLDERS)(did_change_workspace_folders)
    server.feature(types.WORKSPACE_DID_CHANGE_WATCHED_FILES)(did_change_watched_files)
    server.feature(types.WORKSPACE_DID_CREATE_FILES, any_file)(did_create_or_delete_files)
    server.feature(types.WORKSPACE_DID_DELETE_FILES, any_file)(did_create_or_delete_files)
    server.feature(types.WORKSPACE_DID_RENAME_FILES, any_file)(did_rename_files)
    server.feature(types.TEXT_DOCUMENT_CODE_ACTION, action_kinds)(code_action)
    server.feature(types.TEXT_DOCUMENT_HOVER)(hover)
    server.feature(types.TEXT_DOCUMENT_DEFINITION)(definition)
    server.feature(types.TEXT_DOCUMENT_COMPLETION, after_a_space)(completion)
    return server


def initialize(server: Server, params: types.InitializeParams) -> None:
    """An editor without workspace folders names one root."""
    folders = [folder.uri for folder in params.workspace_folders or ()]
    if not folders and server.workspace.root_uri:
        folders = [server.workspace.root_uri]
    server.folders_changed(added=folders)


def initialized(server: Server, params: types.InitializedParams) -> None:
    """Ask the editor to report changes on disk, if it can. A chart or a generator may read a file of any name."""
    workspace = server.client_capabilities.workspace
    if workspace is None or workspace.did_change_watched_files is None or server.editor_watches_files:
        return
    if not workspace.did_change_watched_files.dynamic_registration:
        return
    registration = types.Registration(
        id="dralint-files",
        method=types.WORKSPACE_DID_CHANGE_WATCHED_FILES,
        register_options=types.DidChangeWatchedFilesRegistrationOptions([types.FileSystemWatcher("**/*")]),
    )
    server.client_register_capability(types.RegistrationParams([registration]))
    server.editor_watches_files = True


def did_open(server: Server, params: types.DidOpenTextDocumentParams) -> None:
    server.document_opened(params.text_document.uri)


def did_change(server: Server, params: types.DidChangeTextDocumentParams) -> None:
    server.document_changed(params.text_document.uri)


def did_save(server: Server, params: types.DidSaveTextDocumentParams) -> None:
    server.document_saved(params.text_document.uri)


def did_close(server: Server, params: types.DidCloseTextDocumentParams) -> None:
    server.document_closed(params.text_document.uri)


def did_change_workspace_folders(server: Server, params: types.DidChangeWorkspaceFoldersParams) -> None:
    event = params.event
    server.folders_changed(
        added=[folder.uri for folder in event.added], removed=[folder.uri for folder in event.removed]
    )


def did_change_watched_files(server: Server, params: types.DidChangeWatchedFilesParams) -> None:
    server.files_changed(change.uri for change in params.changes if "/.git/" not in change.uri)


def did_create_or_delete_files(server: Server, params: types.CreateFilesParams | types.DeleteFilesParams) -> None:
    server.files_changed(file.uri for file in params.files)


def did_rename_files(server: Server, params: types.RenameFilesParams) -> None:
    uris = []
    for file in params.files:
        uris += [file.old_uri, file.new_uri]
    server.files_changed(uris)


def code_action(server: Server, params: types.CodeActionParams) -> list[types.CodeAction]:
    """Editors ask after each move of the cursor, so all fixes together are worked out only if their kind is named."""
    path = server.open_path(params.text_document.uri)
    if path is None:
        return []
    kinds = params.context.only
    actions = []
    if not kinds or _includes(kinds, types.CodeActionKind.QuickFix.value):
        actions += _quick_fix_actions(server, path, params.range)
    if kinds and _includes(kinds, FIX_ALL) and (text := server.session.with_safe_fixes(path)) is not None:
        edit = _workspace_edit(server, [NewText(server.session.source(path), text)])
        actions.append(types.CodeAction("Apply dralint's safe fixes to this file", kind=FIX_ALL, edit=edit))
    return actions


def _includes(kinds: Sequence[str], kind: str) -> bool:
    """A kind such as `source` includes all that begin with it."""
    return any(not wanted or kind == wanted or kind.startswith(wanted + ".") for wanted in kinds)


def _quick_fix_actions(server: Server, path: str, selection: types.Range) -> list[types.CodeAction]:
    linter = server.session.linter(path)
    if linter is None:
        return []
    actions = []
    for finding in server.findings_in(path, selection):
        for quick_fix in quick_fixes(linter, finding):
            action = types.CodeAction(
                title=quick_fix.title,
                kind=types.CodeActionKind.QuickFix,
                diagnostics=[server.diagnostic(finding)],
                is_preferred=quick_fix.is_preferred,
                edit=_workspace_edit(server, quick_fix.new_texts),
            )
            actions.append(action)
    return actions


def _workspace_edit(server: Server, new_texts: list[NewText]) -> types.WorkspaceEdit:
    return types.WorkspaceEdit(
        {server.uri_of(source.path): [server.positions.text_edit(source, text)] for source, text in new_texts}
    )


def hover(server: Server, params: types.HoverParams) -> types.Hover | None:
    path = server.open_path(params.text_document.uri)
    if path is None:
        return None
    if settings := server.session.settings.get(path):
        text = hover_texts.about_setting(server.session.source(path), server.offset(path, params.position), settings)
    else:
        text = hover_texts.about_findings(server.findings_in(path, types.Range(params.position, params.position)))
    if text is None:
        return None
    if _hover_shows_markdown(server.client_capabilities):
        content = types.MarkupContent(types.MarkupKind.Markdown, text.markdown)
    else:
        content = types.MarkupContent(types.MarkupKind.PlainText, text.plain)
    return types.Hover(content, range=server.positions.range(text.span))


def _hover_shows_markdown(capabilities: types.ClientCapabilities) -> bool:
    """The editor lists the formats that it knows, with the one that it prefers first."""
    hover = capabilities.text_document.hover if capabilities.text_document else None
    return bool(hover and hover.content_format and hover.content_format[0] == types.MarkupKind.Markdown)


def definition(server: Server, params: types.DefinitionParams) -> list[types.Location] | None:
    path = server.open_path(params.text_document.uri)
    model = server.session.model(path) if path else None
    if path is None or model is None:
        return None
    spans = find_definitions(model, path, server.offset(path, params.position))
    return [server.location(span) for span in spans] or None


def completion(server: Server, params: types.CompletionParams) -> list[types.CompletionItem]:
    """Descriptions are plain text, which every editor can show."""
    path = server.open_path(params.text_document.uri)
    if path is None:
        return []
    source = server.session.source(path)
    offset = server.positions.offset(source, params.position)
    if settings := server.session.settings.get(path):
        return _complete_setting(server, source, offset, settings)
    linter = server.session.linter(path)
    model = server.session.model(path)
    if linter is None or model is None:
        return []
    completions = complete(model, linter.project.cluster, source, offset)
    return [
        types.CompletionItem(
            label=name,
            kind=types.CompletionItemKind.Reference,
            detail=description,
            text_edit=_replacement(server, Span(source, completions.start, offset), name),
        )
        for name, description in completions.names.items()
    ]


def _complete_setting(
    server: Server, source: Source, offset: int, settings: SettingsCheck
) -> list[types.CompletionItem]:
    cursor = find_cursor(source, offset)
    if cursor is None:
        return []
    items = []
    for choice in choices_at(cursor, settings):
        description = types.MarkupContent(types.MarkupKind.PlainText, choice.description)
        item = types.CompletionItem(
            label=choice.name,
            kind=types.CompletionItemKind.Property if choice.is_key else types.CompletionItemKind.EnumMember,
            documentation=description if choice.description else None,
            text_edit=_replacement(server, cursor.word, choice.text),
        )
        items.append(item)
    return items


def _replacement(server: Server, span: Span, text: str) -> types.TextEdit:
    # YAML needs a space between a colon and its value.
    space = " " if span.source.text.endswith(":", 0, span.start) else ""
    return types.TextEdit(server.positions.range(span), space + text)
