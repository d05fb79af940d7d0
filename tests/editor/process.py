"""The real server, driven message by message. Unlike a client library, this can send what the protocol forbids."""

import json
import queue
import subprocess
import sys
import threading

from tests.support import objects as o

POD = o.dump(o.pod())
MARKDOWN = {"textDocument": {"hover": {"contentFormat": ["markdown", "plaintext"]}}}
WATCHING = {"workspace": {"didChangeWatchedFiles": {"dynamicRegistration": True}}}
PATIENCE_SECONDS = 120


def frame(message):
    body = message if isinstance(message, bytes) else json.dumps({"jsonrpc": "2.0", **message}).encode()
    return b"Content-Length: %d\r\n\r\n%b" % (len(body), body)


class ServerProcess:
    def __init__(self, repo, arguments):
        self.repo = repo
        pipe = subprocess.PIPE
        command = [sys.executable, "-m", "dralint", "lsp", *arguments]
        self.process = subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=pipe)
        self.received = []
        self.texts = {}
        self._version = 0
        self._last_id = 0
        self._messages = queue.Queue()
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()

    def _read(self):
        while header := self.process.stdout.readline():
            while self.process.stdout.readline().strip():
                pass
            self._messages.put(json.loads(self.process.stdout.read(int(header.split(b":")[1]))))
        self._messages.put(None)

    def stop(self):
        """Returns what it has printed on standard error."""
        self.process.kill()
        self._reader.join()
        with self.process:
            return self.process.stderr.read().decode()

    def exit_code(self):
        return self.process.wait(PATIENCE_SECONDS)

    def write(self, data):
        self.process.stdin.write(data)
        self.process.stdin.flush()

    def send(self, *messages):
        """In one write, so that they arrive together."""
        self.write(b"".join(map(frame, messages)))

    def notify(self, method, params=None):
        self.send({"method": method, "params": params})

    def next_message(self):
        message = self._messages.get(timeout=PATIENCE_SECONDS)
        assert message, self.process.stderr.read().decode()
        self.received.append(message)
        return message

    def answer_to(self, request_id):
        while True:
            message = self.next_message()
            if "method" not in message and message["id"] == request_id:
                return message

    def request(self, method, params=None):
        self._last_id += 1
        self.send({"id": self._last_id, "method": method, "params": params})
        return self.answer_to(self._last_id)

    def initialize(self, capabilities=None, **params):
        params = {"processId": None, "rootUri": self.repo.path.as_uri(), "capabilities": capabilities or {}, **params}
        answer = self.request("initialize", params)
        self.notify("initialized", {})
        return answer

    def uri(self, name):
        return name if ":" in name else (self.repo.path / name).as_uri()

    def document(self, name):
        return {"textDocument": {"uri": self.uri(name)}}

    def typing(self, name, text):
        """The message that opens a file with this text, or changes it."""
        self._version += 1
        document = {"uri": self.uri(name), "version": self._version}
        was_open = name in self.texts
        self.texts[name] = text
        if was_open:
            params = {"textDocument": document, "contentChanges": [{"text": text}]}
            return {"method": "textDocument/didChange", "params": params}
        document |= {"languageId": "yaml", "text": text}
        return {"method": "textDocument/didOpen", "params": {"textDocument": document}}

    def type(self, name, text=None):
        self.send(self.typing(name, self.repo.read(name) if text is None else text))

    def save(self, name):
        self.repo.write({name: self.texts[name]})
        self.notify("textDocument/didSave", self.document(name))

    def close(self, name):
        del self.texts[name]
        self.notify("textDocument/didClose", self.document(name))

    def published(self):
        """The server answers in order, so its answer to a request follows everything that it publishes."""
        self.request("textDocument/hover", {**self.document("none.yaml"), "position": {"line": 0, "character": 0}})
        method = "textDocument/publishDiagnostics"
        return [message["params"] for message in self.received if message.get("method") == method]

    def diagnostics(self, name):
        return [params for params in self.published() if params["uri"] == self.uri(name)][-1]["diagnostics"]

    def codes(self, name):
        return [diagnostic.get("code") for diagnostic in self.diagnostics(name)]

    def ask_at(self, method, name, word):
        """A request about the end of the last `word` in a file."""
        text = self.texts[name]
        *earlier_lines, last_line = text[: text.rindex(word) + len(word)].split("\n")
        position = {"line": len(earlier_lines), "character": len(last_line)}
        return self.request(f"textDocument/{method}", {**self.document(name), "position": position})["result"]

    def actions(self, name, only=None):
        everything = {"start": {"line": 0, "character": 0}, "end": {"line": 10**6, "character": 0}}
        context = {"diagnostics": [], "only": only} if only else {"diagnostics": []}
        params = {**self.document(name), "range": everything, "context": context}
        return self.request("textDocument/codeAction", params)["result"]

    def applied(self, name, action):
        """The text of a file after an action, which must change no other."""
        ((uri, (edit,)),) = action["edit"]["changes"].items()
        assert uri == self.uri(name)
        return self.edited(name, edit)

    def edited(self, name, edit):
        text = self.texts[name]
        lines = text.splitlines(keepends=True)
        start, end = (
            len("".join(lines[: at["line"]])) + at["character"] for at in map(edit["range"].get, ("start", "end"))
        )
        return text[:start] + edit["newText"] + text[end:]

    def text_of(self, name, place):
        """The text in the range of a diagnostic or a location, which must be on one line."""
        start, end = place["range"]["start"], place["range"]["end"]
        assert start["line"] == end["line"]
        text = self.texts[name] if name in self.texts else self.repo.read(name)
        return text.splitlines()[start["line"]][start["character"] : end["character"]]
