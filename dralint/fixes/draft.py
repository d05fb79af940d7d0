"""A file that is being edited. Each edit is spliced in, parsed again, and kept only if the data is what was meant."""

from typing import NamedTuple

from dralint import edits
from dralint.edits import Edit, FieldEdit, Route
from dralint.fixes.additions import next_addition
from dralint.fixes.data_edits import data_after
from dralint.fixes.layout import is_flow, line_start, next_line_start
from dralint.fixes.reasons import Declined, ReasonKind
from dralint.fixes.routes import node_at
from dralint.fixes.splices import EditSite, Splice, apply_splices
from dralint.fixes.style import style_of
from dralint.fixes.text_edits import splices_for
from dralint.source.document import Document, TextRange
from dralint.source.nodes import ABSENT, YamlNode
from dralint.source.parsing.parser import holds_values, parse, parse_inline
from dralint.source.text import Source, Span

_UNDECODABLE = "\ufffd"
_KEYS_OF_INLINE_PATCHES = ("patch", "patchesStrategicMerge")


class _NodeId(NamedTuple):
    """Equal for a node of the file and for the copies that a build makes of it."""

    start: int
    end: int
    value_type: type


def _id_of(node: YamlNode) -> _NodeId:
    return _NodeId(node.start, node.end, type(node.value))


class _Block(NamedTuple):
    """A string that holds YAML, and one of the documents in it."""

    root: YamlNode
    route: Route
    document_index: int


class _WrittenNode(NamedTuple):
    """A node as the file has it, before any patch, variable or edit."""

    node: YamlNode
    root: YamlNode
    route: Route
    block: _Block | None
    """Where `root` is, if it is inside a string."""


class Draft:
    """The text of one file, with the edits that were made so far.

    Each YAML document in the file is edited by itself, so an edit costs no more in a long file than in a short one.
    """

    def __init__(self, document: Document, *, edits_shared_text: bool = False) -> None:
        """With `edits_shared_text` it edits inline patches, and values that aliases repeat.

        Such an edit may change several objects, so the caller has to look at all of them.
        """
        self.document = document
        self.source = document.source
        # Only in UTF-8 can bytes that do not decode be written back as they were.
        if self.source.encoding != "utf-8" and _UNDECODABLE in self.source.text:
            raise Declined(ReasonKind.DAMAGED_ENCODING)
        self.new_texts: dict[TextRange, str] = {}
        """The new text of each YAML document that has been edited, by the range of its old text."""
        self._edits_shared_text = edits_shared_text
        self._written_nodes: dict[_NodeId, _WrittenNode] = {}
        self._by_range: dict[TextRange, _WrittenNode] = {}
        for root in document.roots:
            self._index(_WrittenNode(root, root, route=(), block=None))

    @property
    def text(self) -> str:
        splices = [Splice(old.start, old.end, text) for old, text in self.new_texts.items()]
        return apply_splices(self.source.text, splices)

    def way_to(self, span: Span) -> list[YamlNode]:
        """The written nodes from the top of a document down to the one that has this span."""
        written = self._by_range.get(TextRange(span.start, span.end))
        if written is None or span.source.text != self.source.text:
            raise Declined(ReasonKind.NOT_WRITTEN_IN_FILE)
        return [node_at(written.root, written.route[:length]) for length in range(len(written.route) + 1)]

    def object_around(self, node: YamlNode) -> YamlNode:
        """The Kubernetes object that holds a node, as this file has it. It may be an item of a `List`."""
        written = self._find(node)
        holder = written.root
        route = written.route
        while True:
            match route:
                case ("items", int(index), *rest) if rest:
                    holder = holder.get("items").items[index]
                    route = tuple(rest)
                case _:
                    return holder

    def apply(self, edit: Edit) -> None:
        """Make the edit, or raise Declined and change nothing."""
        written = self._find(edit.node)
        if _was_changed_by_build(edit, written):
            raise Declined(ReasonKind.CHANGED_BY_BUILD)
        if not _has_right_type(edit, written.node):
            raise Declined(ReasonKind.WRONG_TYPE)

        lines = _lines_of(written.block.root if written.block else written.root)
        text = self.new_texts.get(lines) or self.source.text[lines.start : lines.end]
        start, end = self._lines_in_block(text, written.block) if written.block else (0, len(text))
        self.new_texts[lines] = text[:start] + self._edited(text[start:end], edit, written) + text[end:]

    def _lines_in_block(self, text: str, block: _Block) -> TextRange:
        """Such a block is YAML with more indentation, so its lines can be edited like a document of their own."""
        roots = parse_inline(node_at(self._only_root(text), block.route)) or []
        if block.document_index >= len(roots):
            raise Declined(ReasonKind.CHANGED_BY_OTHER_EDIT)
        return _lines_of(roots[block.document_index])

    def _edited(self, text: str, edit: Edit, written: _WrittenNode) -> str:
        root = self._only_root(text)
        if _was_changed_by_other_edit(edit, written.node, node_at(root, written.route)):
            raise Declined(ReasonKind.CHANGED_BY_OTHER_EDIT)
        if not isinstance(edit, edits.AddBelow | edits.ExpandAlias):
            return self._spliced(text, root, edit, written.route)
        while step := next_addition(edit, root, written.route):
            text = self._spliced(text, root, step.edit, step.route)
            root = self._only_root(text)
        return text

    def _spliced(self, text: str, root: YamlNode, edit: Edit, route: Route) -> str:
        new_text = apply_splices(text, splices_for(edit, self._site_at(root, route)))
        new_data = [new_root.plain() for new_root in self._parse(new_text)]
        if new_data != [data_after(edit, root, route)]:
            raise Declined(ReasonKind.UNUSUAL_LAYOUT)
        return new_text

    def _index(self, written: _WrittenNode, *, holds_yaml: bool = False) -> None:
        node, root, route, block = written
        self._written_nodes.setdefault(_id_of(node), written)
        self._by_range.setdefault(TextRange(node.start, node.end), written)
        for key, child in node.fields.items():
            is_yaml = holds_values(key) or (self._edits_shared_text and key in _KEYS_OF_INLINE_PATCHES)
            self._index(_WrittenNode(child, root, (*route, key), block), holds_yaml=is_yaml)
        for index, item in enumerate(node.items):
            is_yaml = holds_yaml and self._edits_shared_text
            self._index(_WrittenNode(item, root, (*route, index), block), holds_yaml=is_yaml)
        if holds_yaml and block is None and node.written and node.span.text.startswith("|"):
            for index, inner_root in enumerate(parse_inline(node) or ()):
                self._index(_WrittenNode(inner_root, inner_root, route=(), block=_Block(root, route, index)))

    def _find(self, node: YamlNode) -> _WrittenNode:
        """The written node from which a build made this one."""
        shared_ranges = [] if self._edits_shared_text else self.document.aliased_ranges
        if any(shared.start <= node.start and node.end <= shared.end for shared in shared_ranges):
            raise Declined(ReasonKind.SHARED_BY_ALIAS)
        written = self._written_nodes.get(_id_of(node))
        if written is None or node.source.text != self.source.text:
            raise Declined(ReasonKind.NOT_WRITTEN_IN_FILE)
        return written

    def _parse(self, text: str) -> list[YamlNode]:
        return parse(Source(self.source.path, text)).roots

    def _only_root(self, text: str) -> YamlNode:
        roots = self._parse(text)
        if len(roots) != 1:
            raise Declined(ReasonKind.CHANGED_BY_OTHER_EDIT)
        return roots[0]

    def _site_at(self, root: YamlNode, route: Route) -> EditSite:
        ancestors = [node_at(root, route[:length]) for length in range(len(route))]
        parent = ancestors[-1] if ancestors else ABSENT
        style = style_of(root, self.source.newline)
        return EditSite(node_at(root, route), parent, style, is_in_flow=any(map(is_flow, ancestors)))


def _lines_of(root: YamlNode) -> TextRange:
    """A document that ends with a block of text has its last line break already."""
    source = root.source
    ends_with_line_break = root.span.text.endswith(("\n", "\r"))
    end = root.end if ends_with_line_break else next_line_start(source, root.end)
    return TextRange(line_start(source, root.start), end)


def _was_changed_by_build(edit: Edit, written: _WrittenNode) -> bool:
    """Whether a patch or a variable made the part that the edit is about differ from what the file says."""
    if isinstance(edit, FieldEdit) and written.route[-1:] != (edit.key,):
        return True
    if isinstance(edit, edits.NestFields):
        return any(written.node.get(key).span.identity != field.span.identity for key, field in edit.fields.items())
    if isinstance(edit, edits.InsertField | edits.AddBelow | edits.LiftFields):
        return False  # These are right whatever the node's fields hold.
    return bool(written.node.plain() != edit.node.plain())


def _has_right_type(edit: Edit, node: YamlNode) -> bool:
    if isinstance(edit, edits.InsertField):
        return node.is_map
    if isinstance(edit, edits.AppendItems):
        return node.is_list
    return True


def _was_changed_by_other_edit(edit: Edit, original: YamlNode, current: YamlNode) -> bool:
    if type(current.value) is not type(original.value):
        return True
    if isinstance(edit, edits.SetValue | edits.RewriteString):
        return bool(current.value != original.value)
    if isinstance(edit, edits.RemoveItem):
        return bool(current.plain() != original.plain())
    if isinstance(edit, edits.NestFields):
        return any(key not in current.fields for key in edit.fields)
    return False
