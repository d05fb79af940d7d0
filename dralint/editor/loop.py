"""The server's main loop: which message is handled when, which is refused, and when the process ends.

pygls has a loop too, but it cannot look ahead, and it does not keep to the protocol's order of messages.
"""

import json
import logging
import os
import sys
from enum import Enum, auto
from typing import Any

from lsprotocol import types
from pygls.exceptions import JsonRpcException

from dralint.editor.editor_process import EditorProcesses
from dralint.editor.garbage import GarbageCollection
from dralint.editor.inbox import Inbox, Message, NoMessage
from dralint.editor.server import Server

_SECONDS_BETWEEN_LOOKS_AT_EDITOR = 1.0
_EXIT_CODE_WITHOUT_SHUTDOWN = 1


class _Stage(Enum):
    BEFORE_INITIALIZE = auto()
    RUNNING = auto()
    SHUT_DOWN = auto()


class _Refusal(Exception):
    """A message that is not handled. If it is a request, this is its answer."""

    def __init__(self, code: int, reason: str) -> None:
        super().__init__(reason)
        self.code = code


def serve(server: Server, editor_process_id: int | None) -> int:
    """Talk to the editor on standard input and output, and return the exit code."""
    if sys.stdin is None or sys.stdout is None:  # One of them was closed.
        return 0
    logging.getLogger("pygls").addHandler(logging.NullHandler())  # Otherwise it prints tracebacks.
    return _Loop(server, editor_process_id).run()


class _Output:
    """Standard output, without a buffer that Python would try to flush as it exits."""

    def __init__(self) -> None:
        self.is_closed = False

    def write(self, data: bytes) -> None:
        rest = memoryview(data)
        try:
            while rest and not self.is_closed:
                rest = rest[os.write(sys.stdout.fileno(), rest) :]
        except OSError:  # The editor no longer reads.
            self.close()

    def close(self) -> None:
        self.is_closed = True


class _Loop:
    """Notifications only note what has changed. The files are checked once no message waits, or for a request."""

    def __init__(self, server: Server, editor_process_id: int | None) -> None:
        self._server = server
        self._protocol = server.protocol
        self._stage = _Stage.BEFORE_INITIALIZE
        self._inbox = Inbox(sys.stdin.fileno())
        self._output = _Output()
        self._protocol.set_writer(self._output)
        self._garbage = GarbageCollection()
        self._editor_processes = EditorProcesses()
        self._editor_processes.watch(editor_process_id)

    def run(self) -> int:
        while not self._editor_processes.one_has_ended:
            has_work = self._stage is _Stage.RUNNING and self._server.has_work
            message = self._inbox.take(0 if has_work else _SECONDS_BETWEEN_LOOKS_AT_EDITOR)
            if message is NoMessage.END_OF_INPUT or self._output.is_closed:
                self._server.check_changes()
                return 0
            if message is NoMessage.NOT_YET:
                if has_work:
                    self._server.check_next_part()
            elif message is NoMessage.NOT_JSON:
                self._refuse(None, _Refusal(types.ErrorCodes.ParseError, "the message is not JSON"))
            elif message is NoMessage.NOT_AN_OBJECT:
                self._refuse(None, _Refusal(types.ErrorCodes.InvalidRequest, "the message is not a JSON object"))
            elif message.get("method") == types.EXIT:
                break
            else:
                self._handle(message)
            if has_work and not self._server.needs_check:
                self._garbage.after_check()
        return 0 if self._stage is _Stage.SHUT_DOWN else _EXIT_CODE_WITHOUT_SHUTDOWN

    def _handle(self, message: Message) -> None:
        request_id = message.get("id") if type(message.get("id")) in (int, str) else None
        if "method" not in message and ("result" in message or "error" in message):
            if "error" in message:  # The server's only request is that the editor watch the files.
                self._server.editor_watches_files = False
            return
        is_notification = "id" not in message and isinstance(message.get("method"), str)
        try:
            if is_notification:
                self._notification(message)
            else:
                self._request(message, request_id)
        except _Refusal as refusal:
            if not is_notification:
                self._refuse(request_id, refusal)
            elif refusal.code == types.ErrorCodes.InvalidParams:
                self._server.log_error(str(refusal))

    def _notification(self, message: Message) -> None:
        self._require_running()
        self._server.handle_notification(self._structured(message, is_request=False))

    def _request(self, message: Message, request_id: int | str | None) -> None:
        method = message.get("method")
        if request_id is None or not isinstance(method, str) or message.get("jsonrpc") != "2.0":
            raise _Refusal(types.ErrorCodes.InvalidRequest, 'a request needs an id, a method and "jsonrpc": "2.0"')
        if method == types.INITIALIZE:
            self._initialize(message)
            return
        self._require_running()
        request = self._structured(message, is_request=True)
        if self._is_waiting(types.CANCEL_REQUEST, "id", value=request_id):
            raise _Refusal(types.LSPErrorCodes.RequestCancelled, "the request was cancelled")
        if self._server.next_check_may_run_helm and self._is_about_replaced_text(message):
            self._answer(request_id, result=None)
            return
        self._server.check_changes()
        self._protocol.handle_message(request)
        if method == types.SHUTDOWN:
            self._stage = _Stage.SHUT_DOWN

    def _initialize(self, message: Message) -> None:
        if self._stage is not _Stage.BEFORE_INITIALIZE:
            raise _Refusal(types.ErrorCodes.InvalidRequest, "initialize may be sent only once")
        request = self._structured(message, is_request=True)
        self._editor_processes.watch(request.params.process_id)
        self._protocol.handle_message(request)
        self._stage = _Stage.RUNNING

    def _require_running(self) -> None:
        if self._stage is _Stage.BEFORE_INITIALIZE:
            raise _Refusal(types.ErrorCodes.ServerNotInitialized, "initialize must be sent first")
        if self._stage is _Stage.SHUT_DOWN:
            raise _Refusal(types.ErrorCodes.InvalidRequest, "only exit may follow shutdown")

    def _structured(self, message: Message, *, is_request: bool) -> Any:
        """The message as the protocol's own type."""
        method = message["method"]
        has_handler = method in self._protocol.fm.features or method in self._protocol.fm.builtin_features
        has_result = self._protocol.get_result_type(method) is not None
        if not has_handler or has_result != is_request:
            raise _Refusal(types.ErrorCodes.MethodNotFound, f"dralint does not handle {method}")
        if method == types.SHUTDOWN:  # It has no parameters, but some editors send empty ones.
            message = {**message, "params": None}
        try:
            return self._protocol.structure_message({**message, "jsonrpc": "2.0"})
        except JsonRpcException:
            raise _Refusal(types.ErrorCodes.InvalidParams, f"the parameters of {method} are not valid") from None

    def _is_about_replaced_text(self, request: Message) -> bool:
        """Some editors ask something after each key, and never cancel. Each answer would wait for helm."""
        uri = _parameter(request, "textDocument", "uri")
        return uri is not None and self._is_waiting(types.TEXT_DOCUMENT_DID_CHANGE, "textDocument", "uri", value=uri)

    def _is_waiting(self, method: str, *keys: str, value: object) -> bool:
        """Whether the inbox holds a message of this method with this value among its parameters."""
        return any(
            message.get("method") == method and _parameter(message, *keys) == value for message in self._inbox.waiting()
        )

    def _refuse(self, request_id: int | str | None, refusal: _Refusal) -> None:
        self._answer(request_id, error={"code": refusal.code, "message": str(refusal)})

    def _answer(self, request_id: int | str | None, **result_or_error: object) -> None:
        body = json.dumps({"jsonrpc": "2.0", "id": request_id, **result_or_error}).encode()
        self._output.write(b"Content-Length: %d\r\n\r\n%b" % (len(body), body))


def _parameter(message: Message, *keys: str) -> object:
    value = message.get("params")
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value
