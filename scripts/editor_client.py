"""A client of the language server, for the benchmark."""

import json
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from measuring import DRALINT

Json = dict[str, Any]

_WATCHES_FILES = {"workspace": {"didChangeWatchedFiles": {"dynamicRegistration": True}}}
_DELETED = 3


class EditorClient:
    """Just enough of the Language Server Protocol. It acts as an editor that reports changes on disk."""

    def __init__(self, process_id: int, to_server: IO[bytes], from_server: IO[bytes]) -> None:
        self._process_id = process_id
        self._to_server = to_server
        self._from_server = from_server
        self._versions: dict[Path, int] = {}

    def initialize(self, folder: Path) -> None:
        params = {"processId": None, "rootUri": folder.as_uri(), "capabilities": _WATCHES_FILES}
        self._send({"id": 1, "method": "initialize", "params": params})
        self._receive()
        self._notify("initialized", {})
        self._send({"id": self._receive()["id"], "result": None})

    def type(self, file: Path, text: str) -> None:
        """Open the file with this text, or change it. This does not wait for the server."""
        version = self._versions[file] = self._versions.get(file, 0) + 1
        document = {"uri": file.as_uri(), "version": version}
        if version == 1:
            self._notify("textDocument/didOpen", {"textDocument": {**document, "languageId": "yaml", "text": text}})
        else:
            self._notify("textDocument/didChange", {"textDocument": document, "contentChanges": [{"text": text}]})

    def save(self, file: Path, text: str) -> None:
        file.write_text(text)
        self._notify("textDocument/didSave", {"textDocument": {"uri": file.as_uri()}})

    def close(self, file: Path) -> None:
        del self._versions[file]
        self._notify("textDocument/didClose", {"textDocument": {"uri": file.as_uri()}})

    def report_deleted(self, files: list[Path]) -> None:
        changes = [{"uri": file.as_uri(), "type": _DELETED} for file in files]
        self._notify("workspace/didChangeWatchedFiles", {"changes": changes})

    def wait_for_diagnostics(self, file: Path) -> int:
        """Returns how many there are for the file's latest text."""
        while True:
            params = self._receive().get("params", {})
            if params.get("uri") == file.as_uri() and params.get("version") == self._versions[file]:
                return len(params["diagnostics"])

    def server_mebibytes(self) -> float:
        """The memory that the server holds now."""
        return int(subprocess.check_output(["ps", "-o", "rss=", "-p", str(self._process_id)])) / 1024

    def _notify(self, method: str, params: Json) -> None:
        self._send({"method": method, "params": params})

    def _send(self, message: Json) -> None:
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self._to_server.write(b"Content-Length: %d\r\n\r\n%b" % (len(body), body))
        self._to_server.flush()

    def _receive(self) -> Any:
        headers = {}
        while line := self._from_server.readline().strip():
            name, value = line.lower().split(b": ")
            headers[name] = value
        return json.loads(self._from_server.read(int(headers[b"content-length"])))


@contextmanager
def editor_in(folder: Path) -> Iterator[EditorClient]:
    """Starts a server, which ends with its input."""
    with subprocess.Popen([*DRALINT, "lsp"], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as server:
        assert server.stdin and server.stdout
        client = EditorClient(server.pid, server.stdin, server.stdout)
        client.initialize(folder)
        yield client
