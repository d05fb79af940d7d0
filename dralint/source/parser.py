"""Turns YAML and JSON text into nodes, by way of the parser's event stream."""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from ruamel.yaml import YAML
from ruamel.yaml import events as ev
from ruamel.yaml.error import YAMLError

from dralint import limits
from dralint.source.lines import read_plain
from dralint.source.nodes import Node
from dralint.source.scalars import as_string, offsets, resolve
from dralint.source.text import Source, Span

try:
    from _ruamel_yaml import CParser
except ImportError:
    CParser = None

_PROPERTIES = re.compile(r"(?:[&!]\S*\s+(?:#.*\s+)*)+")
_SURROGATE = re.compile("[\ud800-\udfff]")
# The C parser refuses two things that kubectl takes: `{image: app:1}`, and an emoji escaped the JSON way.
# Both are hidden from it behind private characters, in text of the same length.
_COLON, _FILLER = "\U0010fff0", "\U0010fff1"
_INNER_COLON = re.compile(r"""(?<![\s"']):(?![\s,\[\]{}]|$)""")
_ESCAPED_PAIR = re.compile(r"(?<!\\)\\u[dD][89abAB][0-9a-fA-F]{2}\\u[dD][c-fC-F][0-9a-fA-F]{2}")
_UNMASK = {ord(_COLON): ":", ord(_FILLER): None}
_MERGE = "<<"


class ParseError(Exception):
    def __init__(self, message: str, offset: int) -> None:
        super().__init__(message)
        self.message = message
        self.offset = offset


class Repeat(NamedTuple):
    """A key written twice in one mapping."""

    key: str
    dropped: Node
    kept: Node


class Document:
    """A parsed file. One with an error has no roots."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self.roots: list[Node] = []
        self.error: ParseError | None = None
        self.repeats: list[Repeat] = []
        self.shared: list[tuple[int, int]] = []
        """Aliases and the values they repeat: an edit there would reach more than one place."""

    @property
    def error_span(self) -> Span:
        text = self.source.text
        start = min(self.error.offset if self.error else 0, max(len(text.rstrip()) - 1, 0))
        return Span(self.source, start, min(start + 1, len(text)))

    def failure(self) -> str:
        """The error as one line with its place."""
        return f"{self.error_span.where()}: {self.error}"


def parse(source: Source) -> Document:
    roots = None if source.encoding.startswith("utf-32") else read_plain(source)
    if roots is None:
        return parse_in_full(source)
    document = Document(source)
    document.roots = roots
    return document


def parse_in_full(source: Source) -> Document:
    document = Document(source)
    try:
        if source.encoding.startswith("utf-32") or "\0" in source.text[:4]:
            raise ParseError("the file is UTF-32, or UTF-16 without a byte order mark; save it as UTF-8", 0)
        for offset, part in _streams(source.text):
            _read(document, part, offset)
    except ParseError as error:
        document = Document(source)
        document.error = error
    return document


def parse_inline(node: Node) -> list[Node] | None:
    """Parse YAML held in a string, such as an inline patch, keeping positions in the outer file."""
    inner = parse(Source(node.source.path, node.written))
    if inner.error:
        return None
    places = offsets(node)

    def outer(start: int, end: int) -> tuple[int, int]:
        if start < 0:
            return -1, -1
        if not places:
            return node.start, node.end
        first = places[min(start, len(places) - 1)][0]
        return first, places[end - 1][1] if end > start else first

    def move(item: Node) -> Node:
        value = item.value
        if item.is_map:
            value = {key: move(child) for key, child in value.items()}
        elif item.is_list:
            value = [move(child) for child in value]
        return Node(value, node.source, *outer(item.start, item.end), *outer(item.key_start, item.key_end))

    return [move(root) for root in inner.roots]


def _streams(text: str) -> list[tuple[int, str]]:
    """The text, cut into its objects if it is several JSON values in a row, which is no YAML."""
    if not text.lstrip().startswith("{") or not re.search(r"\}\s*\{", text):
        return [(0, text)]
    parts, at, visible = [], 0, re.compile(r"\S")
    try:
        while match := visible.search(text, at):
            at = json.JSONDecoder().raw_decode(text, match.start())[1]
            parts.append((match.start(), text[match.start() : at]))
    except (ValueError, RecursionError):
        return [(0, text)]
    return parts


def _events(text: str) -> Iterator[Any]:
    if CParser is None:
        return YAML(typ="safe", pure=True).parse(text)  # type: ignore[no-any-return]
    next_event: Callable[[], Any] = CParser(text).get_event
    return iter(next_event, None)


def _read(document: Document, text: str, offset: int, masked: bool = False) -> None:
    if not text.isascii():
        text = _SURROGATE.sub("\ufffd", text)
    before = len(document.roots), len(document.repeats)
    try:
        _Builder(document, offset, masked).build(_events(text))
    except (YAMLError, ValueError, AssertionError) as error:  # the pure parser raises the last two
        hidden = _mask(text)
        if masked or hidden == text:
            raise _reword(error, text, offset) from None
        del document.roots[before[0] :], document.repeats[before[1] :]
        _read(document, hidden, offset, masked=True)


def _mask(text: str) -> str:
    def whole(match: re.Match[str]) -> str:
        character = json.loads(f'"{match.group()}"')
        return f"\\U{ord(character):08x}{_FILLER * 2}"

    return _INNER_COLON.sub(_COLON, _ESCAPED_PAIR.sub(whole, text))


def _reword(error: Exception, text: str, offset: int) -> ParseError:
    mark = getattr(error, "problem_mark", None)
    if mark is None:
        control = re.search("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x84\x86-\x9f\ufffe\uffff]", text)
        message = "control characters are not allowed" if control else str(error).split("\n")[0]
        return ParseError(message, offset + (control.start() if control else 0))
    problem, at, opened = str(getattr(error, "problem", error)), mark.index, getattr(error, "context_mark", None)
    nearby = "\n".join(text[max(at - 500, 0) : at + 1].splitlines()[-3:])
    if text[at : at + 1] == "\t":
        problem = "a tab is used for indentation; YAML needs spaces"
    elif text.startswith("```", at):
        problem = "this is a Markdown code fence; remove it"
    elif (space := text.rfind("\xa0", max(at - len(nearby), 0), at + 1)) >= 0:
        problem, at = "this is a no-break space, as web pages have; YAML needs an ordinary one", space
    elif slashes := re.search(r"^[ \t]*//", nearby, re.M):
        problem, at = "// starts no comment in YAML or JSON", text.rfind(slashes.group(), 0, at + 2)
    elif opened and ("expected ':'" in problem or at >= len(text.rstrip()) or "document indicator" in problem):
        at = opened.index  # the parser gives up far from what was left open
        problem = f"{problem} {getattr(error, 'context', '')}"
    return ParseError(problem, offset + at)


class _Builder:
    """Builds nodes from events with a stack of its own, so that depth costs no recursion."""

    def __init__(self, document: Document, offset: int, masked: bool) -> None:
        self.document = document
        self.offset = offset
        self.masked = masked
        self.anchors: dict[str, Node] = {}
        self.sizes: dict[int, tuple[int, int]] = {}
        self.aliased = 0
        self.merged: set[int] = set()

    def build(self, events: Iterator[Any]) -> None:
        # This loop runs for every event, hence its length and its local names.
        source, offset, masked = self.document.source, self.offset, self.masked
        scalar, map_start, list_start = ev.ScalarEvent, ev.MappingStartEvent, ev.SequenceStartEvent
        map_end, list_end = ev.MappingEndEvent, ev.SequenceEndEvent
        stack: list[tuple[Node, Any, str | None, int, int, Any]] = []
        parent: Any = None  # the list or dict being filled
        key: str | None = None
        key_start = key_end = last_end = -1
        for event in events:
            kind = type(event)
            if kind is scalar:
                value = event.value.translate(_UNMASK) if masked else event.value
                start, end = event.start_mark.index + offset, event.end_mark.index + offset
                if event.anchor or event.tag or event.style:
                    node = self.special_scalar(event, value, start, end)
                elif key is None and type(parent) is dict:
                    key = value if len(value) > 5 else as_string(resolve(value))
                    key_start, key_end = start, end
                    continue
                else:
                    node = Node(resolve(value), source, start, end)
            elif kind is map_start or kind is list_start:
                start = event.start_mark.index + offset
                node = Node({} if kind is map_start else [], source, start, start)
                if len(stack) >= limits.NESTING:
                    raise ParseError(f"values are nested more than {limits.NESTING} deep, dralint's limit", start)
                stack.append((node, parent, key, key_start, key_end, event))
                parent, key = node.value, None
                continue
            elif kind is map_end or kind is list_end:
                node, parent, key, key_start, key_end, opening = stack.pop()
                node.end = event.end_mark.index + offset if opening.flow_style else last_end
                if opening.anchor:
                    self.anchors[opening.anchor] = node
            elif kind is ev.AliasEvent:
                node = self.alias(event, len(stack))
            else:
                self.anchors.clear()
                continue
            last_end = node.end
            if type(parent) is list:
                parent.append(node)
            elif parent is None:
                if node.value is not None:
                    self.document.roots.append(node)
            elif key is None:
                if type(node.value) in (dict, list):
                    raise ParseError("a key must be a scalar, not a mapping or a list", node.start)
                key, key_start, key_end = as_string(node.value), node.start, node.end
            else:
                node.key_start, node.key_end = key_start, key_end
                if key in parent or key == _MERGE:
                    self.put_again(parent, key, node)
                else:
                    parent[key] = node
                key = None

    def special_scalar(self, event: Any, value: Any, start: int, end: int) -> Node:
        source = self.document.source
        if (event.anchor or event.tag) and (properties := _PROPERTIES.match(source.text, start, end)):
            start = properties.end()
        if event.style in ("|", ">"):
            end = start + len(source.text[start:end].rstrip())
        typed = str(event.tag).endswith((":int", ":bool", ":float", ":null"))
        node = Node(resolve(value) if typed or not (event.style or event.tag) else value, source, start, end)
        if event.anchor:
            self.anchors[event.anchor] = node
        return node

    def alias(self, event: Any, depth: int) -> Node:
        start, end = event.start_mark.index + self.offset, event.end_mark.index + self.offset
        target = self.anchors.get(event.anchor)
        if target is None:
            raise ParseError(f"the alias *{event.anchor} has no finished anchor before it in this document", start)
        size, height = self.measure(target)
        self.aliased += size
        if self.aliased > limits.ALIASED_VALUES:
            raise ParseError(f"aliases expand to more than {limits.ALIASED_VALUES:,} values, dralint's limit", start)
        if depth + height > limits.NESTING:
            raise ParseError(f"aliases nest values more than {limits.NESTING} deep, dralint's limit", start)
        self.document.shared += [(target.start, target.end), (start, end)]
        return Node(target.value, target.source, start, end)

    def measure(self, node: Node) -> tuple[int, int]:
        """How many values a node expands to, and how deep."""
        if type(node.value) not in (dict, list):
            return 1, 0
        if id(node.value) not in self.sizes:
            inner = [self.measure(child) for child in node.children]
            size, height = sum(size for size, _ in inner), max((height for _, height in inner), default=0)
            self.sizes[id(node.value)] = 1 + size, 1 + height
        return self.sizes[id(node.value)]

    def put_again(self, parent: dict[str, Node], key: str, node: Node) -> None:
        """A merge or a repeated key. In kubectl whichever comes later wins, even a merge."""
        if key != _MERGE:
            if id(parent[key]) not in self.merged:
                self.document.repeats.append(Repeat(key, parent[key], node))
            parent[key] = node
            return
        for merged in reversed(node.items if node.is_list else [node]):
            if not merged.is_map:
                raise ParseError("<< needs a mapping or a list of mappings", merged.start)
            self.merged.update(map(id, merged.fields.values()))
            parent.update(merged.fields)
