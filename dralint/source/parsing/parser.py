"""Parses YAML and JSON text as kubectl does."""

from dralint.source.document import Document, TextRange
from dralint.source.filled import FilledString
from dralint.source.nodes import YamlNode
from dralint.source.parsing.quick.reader import read_quickly
from dralint.source.string_positions import character_ranges
from dralint.source.text import Source

_SMALL_FILE_CHARACTERS = 64 * 1024
"""A small file is parsed whole, so that a syntax error inside a CRD is found too."""


def parse(source: Source) -> Document:
    """Parse with the quick reader, or with the full parser if that one gives up."""
    if len(source.text) > _SMALL_FILE_CHARACTERS and "CustomResourceDefinition" in source.text:
        from dralint.source.parsing.install_bundles import parse_without_crd_specs

        if document := parse_without_crd_specs(source):
            return document

    if not source.encoding.startswith("utf-32") and (document := read_quickly(source)):
        return document
    from dralint.source.parsing.full_parser import parse_in_full

    return parse_in_full(source)


def holds_values(key: str) -> bool:
    """Whether a string under this key is likely to be a chart's values, as in an Application or a ConfigMap."""
    return key == "values" or key.endswith((".yaml", ".yml"))


def parse_inline(node: YamlNode) -> list[YamlNode] | None:
    """Parse YAML that is held in a string, such as an inline patch. None if it is not valid.

    The nodes that are returned have their positions in the outer file.
    """
    document = parse(Source(node.source.path, node.written))
    if document.error:
        return None
    if isinstance(node, FilledString):
        return node.place(document.roots)
    characters = character_ranges(node)
    return [_move_to_outer_file(root, node, characters) for root in document.roots]


def _move_to_outer_file(node: YamlNode, string: YamlNode, characters: list[TextRange] | None) -> YamlNode:
    """Copy a node that was parsed from `string`. `characters` says where each character of that string is."""

    def outer_range(start: int, end: int) -> TextRange:
        if start < 0:  # The node has no key.
            return TextRange(start, end)
        if not characters:
            return TextRange(string.start, string.end)
        first = characters[min(start, len(characters) - 1)]
        if end <= start:
            return TextRange(first.start, first.start)
        return TextRange(first.start, characters[end - 1].end)

    value = node.value
    if node.is_map:
        value = {key: _move_to_outer_file(child, string, characters) for key, child in node.fields.items()}
    elif node.is_list:
        value = [_move_to_outer_file(item, string, characters) for item in node.items]
    place = outer_range(node.start, node.end)
    key_place = outer_range(node.key_start, node.key_end)
    return YamlNode(value, string.source, place.start, place.end, key_place.start, key_place.end)
