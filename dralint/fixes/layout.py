"""Questions about how YAML text is laid out: its lines, brackets, dashes and comments."""

from dralint.lazy_regex import lazy_regex
from dralint.source.nodes import YamlNode
from dralint.source.text import Source, Span

_REST_OF_LINE = lazy_regex(r"[^\r\n]*")
_LINE_BREAK = lazy_regex(r"\r\n|\r|\n")
_COMMENT = lazy_regex(r"#[^\r\n]*")
# An anchor (&) or a tag (!) may stand before a value.
_OPENING_BRACKET = lazy_regex(r"(?:[&!]\S*\s+)*[\[{]")
_DASH_BEFORE_ITEM = lazy_regex(r"-\s+(?:#[^\r\n]*[\r\n]\s*)*(?:[&!]\S*\s+)*\Z")
_MAX_DASH_DISTANCE = 400


def column(source: Source, offset: int) -> int:
    """How many characters come before `offset` on its line."""
    return source.position(offset).column - 1


def line_start(source: Source, offset: int) -> int:
    return offset - column(source, offset)


def line_end(source: Source, offset: int) -> int:
    """Where the line ends, before its line break."""
    rest = _REST_OF_LINE.match(source.text, offset)
    return rest.end() if rest else offset


def last_line_end(node: YamlNode) -> int:
    """Where the last line of a value ends. The range of a block of text goes on over the line breaks after it."""
    return line_end(node.source, node.start + len(node.span.text.rstrip()))


def next_line_start(source: Source, offset: int) -> int:
    """Where the next line begins, or the end of the text if there is none."""
    line_break = _LINE_BREAK.search(source.text, offset)
    return line_break.end() if line_break else len(source.text)


def text_before(source: Source, offset: int) -> str:
    """The part of the line that comes before `offset`."""
    return source.text[line_start(source, offset) : offset]


def is_first_on_line(source: Source, offset: int) -> bool:
    return not text_before(source, offset).strip()


def is_flow(node: YamlNode) -> bool:
    """Whether a mapping or a list is written in brackets, as in JSON. YAML calls that flow style."""
    text = node.span.text
    return _OPENING_BRACKET.match(text) is not None and text.endswith(("]", "}"))


def dash_of(item: YamlNode) -> int:
    """Where the `-` of an item of a block list is."""
    before = item.source.text[max(item.start - _MAX_DASH_DISTANCE, 0) : item.start]
    dash = _DASH_BEFORE_ITEM.search(before)
    return item.start - len(dash.group()) if dash else item.start


def fields_in_order(mapping: YamlNode) -> list[YamlNode]:
    """The values of a mapping, in the order of the text."""
    return sorted(mapping.children, key=lambda child: child.key_start)


def comments_in(field: YamlNode, end: int) -> list[str]:
    """The comments from a field's key up to `end`."""
    text = field.source.text
    comments = []
    position = field.entry_span.start
    # A # inside a key or a scalar starts no comment, so only the gaps between them are searched.
    for span in _keys_and_scalars(field):
        comments += _COMMENT.findall(text[position : span.start])
        position = max(position, span.end)
    return comments + _COMMENT.findall(text[position:end])


def _keys_and_scalars(field: YamlNode) -> list[Span]:
    spans = []
    for node in field.descendants():
        if not node.children:
            spans += [node.key_span, node.span]
        elif node.key_span != node.span:  # A list without a key gives its whole text as the key.
            spans.append(node.key_span)
    return sorted(spans, key=lambda span: span.start)
