"""The order of messages, the ones that are wrong, and the ways in which the server ends."""

import os
import subprocess
import sys

import pytest

from tests.editor.process import POD, frame
from tests.support import objects as o

PARSE_ERROR = -32700
INVALID_REQUEST = -32600
METHOD_NOT_FOUND = -32601
INVALID_PARAMS = -32602
NOT_INITIALIZED = -32002
CANCELLED = -32800
START = {"line": 0, "character": 0}

posix_only = pytest.mark.skipif(os.name != "posix", reason="processes are not watched on Windows")


def hover(server, request_id, name="a.yaml"):
    return {"id": request_id, "method": "textDocument/hover", "params": {**server.document(name), "position": START}}


@pytest.fixture
def editor_process():
    with subprocess.Popen([sys.executable, "-c", "import sys; sys.stdin.read()"], stdin=subprocess.PIPE) as process:
        yield process


def test_the_life_of_a_server(server):
    server.send(hover(server, "early"), server.typing("early.yaml", o.BROKEN_TEXT))
    assert server.answer_to("early")["error"]["code"] == NOT_INITIALIZED
    assert server.request("shutdown")["error"]["code"] == NOT_INITIALIZED
    assert "capabilities" in server.initialize()["result"]
    assert server.published() == []

    server.type("a.yaml", o.BROKEN_TEXT)
    assert server.initialize()["error"]["code"] == INVALID_REQUEST
    assert server.codes("a.yaml") == ["undeclared-claim"]

    assert server.request("shutdown", {})["result"] is None
    server.send(server.typing("a.yaml", POD), hover(server, "late"))
    assert server.next_message()["error"]["code"] == INVALID_REQUEST
    server.notify("exit")
    assert server.exit_code() == 0


@pytest.mark.parametrize("is_initialized", [False, True])
def test_exit_without_shutdown_is_a_failure(server, is_initialized):
    if is_initialized:
        server.initialize()
    server.notify("exit")
    assert server.exit_code() == 1


def test_what_came_before_the_end_of_input_is_handled(server):
    server.initialize()
    server.write(frame(server.typing("a.yaml", o.BROKEN_TEXT)) + frame(hover(server, 9))[:-5])
    server.process.stdin.close()
    assert server.next_message()["params"]["diagnostics"][0]["code"] == "undeclared-claim"
    assert server.exit_code() == 0


def test_an_editor_that_stops_reading_ends_it_quietly(repo):
    pipe = subprocess.PIPE
    with subprocess.Popen([sys.executable, "-m", "dralint", "lsp"], stdin=pipe, stdout=pipe, stderr=pipe) as process:
        process.stdout.close()
        process.stdin.write(frame({"id": 1, "method": "initialize", "params": {"capabilities": {}}}))
        process.stdin.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)


def test_wrong_messages_are_refused_and_it_goes_on(server):
    assert server.request("initialize", {"capabilities": 7})["error"]["code"] == INVALID_PARAMS
    server.initialize()
    wrong_messages = [
        (b"{not json", PARSE_ERROR),
        (b"\xff\xfe\xfd", PARSE_ERROR),
        (b"", PARSE_ERROR),
        (b"[" * 100_000, PARSE_ERROR),
        (b"[1]", INVALID_REQUEST),
        (b'{"id": 1, "method": "shutdown"}', INVALID_REQUEST),
        ({}, INVALID_REQUEST),
        ({"id": [], "method": "shutdown"}, INVALID_REQUEST),
        ({"id": 1, "method": ["shutdown"]}, INVALID_REQUEST),
        ({"id": 1, "method": "textDocument/rename"}, METHOD_NOT_FOUND),
        ({"id": 1, "method": "$/unknown", "params": [1]}, METHOD_NOT_FOUND),
        ({"id": 1, "method": "textDocument/didSave", "params": server.document("a.yaml")}, METHOD_NOT_FOUND),
        ({"id": 1, "method": "textDocument/hover"}, INVALID_PARAMS),
        ({"id": 1, "method": "textDocument/hover", "params": {"position": "here"}}, INVALID_PARAMS),
    ]
    for message, code in wrong_messages:
        server.send(message)
        assert server.next_message()["error"]["code"] == code, message

    change = {"textDocument": {"uri": server.uri("not-open.yaml"), "version": 1}, "contentChanges": [{"text": ""}]}
    server.send(
        {"method": "unknown/notification"},
        {"method": "shutdown"},
        {"method": "textDocument/didOpen", "params": {}},
        {"method": "textDocument/didChange", "params": change},
        {"method": "textDocument/didSave", "params": server.document("not-open.yaml")},
        {"method": "textDocument/didClose", "params": server.document("not-open.yaml")},
        {"method": "$/cancelRequest", "params": {"id": 1}},
        {"id": "never-asked", "result": None},
    )
    server.write(
        b"stray text\r\n\r\ncontent-type: any\r\n"
        + frame(server.typing("a.yaml", o.BROKEN_TEXT)).replace(b"Content-L", b"content-l")
    )
    assert [params["uri"] for params in server.published()] == [server.uri("a.yaml")]
    assert not any(message.get("method") == "window/showMessage" for message in server.received)


def test_a_cancelled_request_is_answered_and_causes_no_check(server):
    server.initialize()
    server.send(
        server.typing("a.yaml", POD),
        hover(server, "first"),
        {"method": "$/cancelRequest", "params": {"id": "first"}},
        server.typing("a.yaml", o.BROKEN_TEXT),
    )
    assert server.answer_to("first")["error"]["code"] == CANCELLED
    assert [params["version"] for params in server.published()] == [2]


def test_edits_that_wait_together_are_checked_once(server):
    server.initialize()
    server.send(*(server.typing("a.yaml", o.BROKEN_TEXT + "#" * length) for length in range(5)))
    assert [params["version"] for params in server.published()] == [5]


@posix_only
@pytest.mark.parametrize("arguments", ["--stdio --clientProcessId {}", "--clientProcessId={} --stdio", ""])
def test_it_ends_with_the_editors_process(start_server, editor_process, arguments):
    server = start_server(*arguments.format(editor_process.pid).split())
    server.initialize(processId=None if arguments else editor_process.pid)
    assert server.published() == []
    editor_process.communicate()
    assert server.exit_code() == 1


@posix_only
def test_a_process_that_it_never_saw_may_be_outside_its_container(start_server, editor_process):
    editor_process.communicate()
    server = start_server(f"--clientProcessId={editor_process.pid}", "--stdio")
    server.initialize(processId=editor_process.pid)
    server.type("a.yaml", o.BROKEN_TEXT)
    assert server.codes("a.yaml") == ["undeclared-claim"]


def test_documents_that_are_not_files_do_no_harm(server, repo):
    repo.write({"a.yaml": POD, "gpu.yaml": o.template()}).commit()
    server.initialize()
    server.type("a.yaml")
    path = (repo.path / "gpu.yaml").as_uri().removeprefix("file://")
    for uri in (f"git:{path}?ref=HEAD", "untitled:Untitled-1", f"vscode-vfs://host{path}", f"file://{path}%00"):
        server.type(uri, o.BROKEN_TEXT)
        server.type(uri, o.BROKEN_TEXT + "#")
        server.notify("textDocument/didSave", server.document(uri))
        assert [server.ask_at(method, uri, "gpus") for method in ("hover", "definition", "completion")] == [
            None,
            None,
            [],
        ]
        assert server.actions(uri) == server.actions(uri, only=["source"]) == []
        server.close(uri)
    assert {(params["uri"], len(params["diagnostics"])) for params in server.published()} == {(server.uri("a.yaml"), 0)}
