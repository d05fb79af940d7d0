"""The anchors that the quick reader has met, and the aliases that repeat them."""

from itertools import islice

from dralint import limits
from dralint.source.document import Document, TextRange
from dralint.source.nodes import YamlNode
from dralint.source.parsing.quick.lines import NeedsFullParser


class Anchors:
    """An alias that could come near one of dralint's limits is left to the full parser, which measures exactly."""

    def __init__(self, document: Document) -> None:
        self._document = document
        self.by_name: dict[str, YamlNode] = {}
        self._values_from_aliases = 0

    def alias_at(self, start: int, end: int, depth: int) -> YamlNode:
        """The node for the text `*name`, inside `depth` collections."""
        source = self._document.source
        target = self.by_name.get(source.text[start + 1 : end])
        if target is None:
            raise NeedsFullParser
        # A value cannot be deeper than the number of its parts.
        size = len(list(islice(target.walk(), limits.NESTING))) if target.children else 1
        self._values_from_aliases += size
        if depth + size >= limits.NESTING or self._values_from_aliases > limits.ALIASED_VALUES:
            raise NeedsFullParser
        self._document.aliased_ranges += [TextRange(target.start, target.end), TextRange(start, end)]
        return YamlNode(target.value, source, start, end)
