"""Reads the editor's messages as they arrive, so that the server can see which of them are already out of date."""

import json
import os
import queue
import threading
from collections import deque
from collections.abc import Iterator
from enum import Enum, auto
from typing import Any

from dralint.lazy_regex import lazy_regex

Message = dict[str, Any]

# It need not start a line: after a wrong length, it follows the rest of the message before.
_HEADER = lazy_regex(rb"(?i)content-length:[ \t]*(\d{1,10})[ \t]*\r?\n(?:[^\r\n]+\r?\n)*\r?\n")
_BYTES_AT_A_TIME = 1 << 16


class NoMessage(Enum):
    """What the inbox gives when it has no message to give."""

    NOT_YET = auto()
    NOT_JSON = auto()
    NOT_AN_OBJECT = auto()
    END_OF_INPUT = auto()


class Inbox:
    """The messages that have arrived and are not handled yet, in order."""

    def __init__(self, descriptor: int) -> None:
        self._arrived: queue.SimpleQueue[list[Message | NoMessage]] = queue.SimpleQueue()
        self._waiting: deque[Message | NoMessage] = deque()
        threading.Thread(target=self._read, args=(descriptor,), name="inbox", daemon=True).start()

    def take(self, wait_seconds: float) -> Message | NoMessage:
        if not self._waiting:
            try:
                self._waiting += self._arrived.get(timeout=wait_seconds)
            except queue.Empty:
                return NoMessage.NOT_YET
        return self._waiting.popleft()

    def waiting(self) -> list[Message]:
        """A look ahead. The messages stay in the inbox."""
        while not self._arrived.empty():
            self._waiting += self._arrived.get()
        return [message for message in self._waiting if isinstance(message, dict)]

    def _read(self, descriptor: int) -> None:
        """Python cannot exit while a thread reads from `sys.stdin`, so this reads the descriptor itself."""
        received = bytearray()
        try:
            while chunk := os.read(descriptor, _BYTES_AT_A_TIME):
                received += chunk
                if messages := [_decode(body) for body in _take_bodies(received)]:
                    self._arrived.put(messages)
        except OSError:
            pass
        finally:
            self._arrived.put([NoMessage.END_OF_INPUT])


def _take_bodies(received: bytearray) -> Iterator[bytearray]:
    """Remove each whole message from the start of `received`."""
    while header := _HEADER.search(received):
        start = header.end()
        end = start + int(header[1])
        if len(received) < end:
            return
        yield received[start:end]
        del received[:end]


def _decode(body: bytearray) -> Message | NoMessage:
    try:
        message = json.loads(body)
    except (ValueError, RecursionError):
        return NoMessage.NOT_JSON
    return message if isinstance(message, dict) else NoMessage.NOT_AN_OBJECT
