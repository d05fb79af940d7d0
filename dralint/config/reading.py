"""Reads the files that dralint cannot run without. A mistake in one stops the run, with its position."""

import os
import stat
import sys

from dralint import data, limits, schema_validation
from dralint.errors import DralintError
from dralint.source.error_in_file import ErrorInFile
from dralint.source.nodes import YamlNode
from dralint.source.parsing.parser import parse
from dralint.source.text import Source, Span
from dralint.source.tree import DISK, Tree
from dralint.words import shown_path

STDIN = "-"
_FREE_TEXT_KEYS = ("expression", "message", "help", "description", "pattern", "selector")
"""The keys whose text may look like a placeholder without being one."""


def error_at(span: Span, message: str, help: str = "") -> DralintError:
    """An error that begins with its position, for the caller to raise."""
    if help:
        message = f"{message}; {help}"
    return ErrorInFile(span.source.path, span.source.position(span.start), message)


def read_bytes(path: str, what: str, most: int = limits.FILE_BYTES, tree: Tree = DISK) -> bytes:
    """Read a file or standard input, of at most `most` bytes. Errors call the file `what`, such as "inventory"."""
    name = "standard input" if path == STDIN else shown_path(path)
    try:
        content = _read_stdin(most) if path == STDIN else _read_in(tree, path, most)
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", None) or error
        raise DralintError(f"cannot read the {what} {name}: {reason}") from None
    if content is None or len(content) > most:
        raise DralintError(f"the {what} {name} is larger than {most // limits.MIB} MiB, dralint's limit")
    return content


def _read_stdin(max_bytes: int) -> bytes:
    if not sys.stdin:  # It was closed.
        return b""
    return sys.stdin.buffer.read(max_bytes + 1)


def _read_in(tree: Tree, path: str, max_bytes: int) -> bytes | None:
    place = tree.locate(path)
    if place is None:
        raise OSError("it is not staged")
    return _read_file(place, max_bytes) if isinstance(place, str) else place


def _read_file(path: str, max_bytes: int) -> bytes | None:
    """None for a file that is known to be too large without reading it."""
    with open(path, "rb", opener=_open_without_blocking) as file:
        status = os.fstat(file.fileno())
        if stat.S_ISREG(status.st_mode):
            return file.read() if status.st_size <= max_bytes else None
        if sys.platform != "win32":
            os.set_blocking(file.fileno(), True)  # Wait for all that a pipe such as `<(command)` has to give.
        return file.read(max_bytes + 1)


def _open_without_blocking(path: str, flags: int) -> int:
    """With this, a FIFO that nobody writes to reads as empty. A plain `open` would wait for ever."""
    return os.open(path, flags | getattr(os, "O_NONBLOCK", 0))


def read_validated(path: str, what: str, definition: str, tree: Tree = DISK) -> YamlNode:
    """Read a YAML or JSON file of one document, which must match a definition in schemas/config.json."""
    root = _read_single_document(path, what, tree)
    # A baseline quotes manifests, and those may have placeholders.
    _reject_what_validation_skips(root, what, allow_placeholders=definition == "baseline")
    schemas = data.load_json("config")
    errors = schema_validation.schema_errors(root, schemas["$defs"][definition], root=schemas, title=f"the {what}")
    if errors:
        first = errors[0]
        raise error_at(first.span, first.message, help=first.help)
    return root


def _read_single_document(path: str, what: str, tree: Tree) -> YamlNode:
    document = parse(Source.decode(path, read_bytes(path, what, tree=tree)))
    if document.error:
        raise error_at(document.error_span, document.error.message)
    if not document.roots:
        return YamlNode({}, document.source, 0, 0)
    root, *extra_roots = document.roots
    if extra_roots:
        raise error_at(extra_roots[0].key_span, f"the {what} must be one YAML document")
    if document.duplicate_keys:
        duplicate = document.duplicate_keys[0]
        raise error_at(duplicate.kept.key_span, f"{duplicate.key} is set twice, so the first value would be lost")
    return root


def _reject_what_validation_skips(root: YamlNode, what: str, *, allow_placeholders: bool) -> None:
    """Schema validation lets null and placeholders pass, which is right only for manifests."""
    for key, node in root.walk():
        if not key and not node.present:
            raise error_at(node.span, "a list item is empty")
        if node.is_unknown and not allow_placeholders and key not in _FREE_TEXT_KEYS:
            raise error_at(node.span, f"the {what} must not contain placeholders")
