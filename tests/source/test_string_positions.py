"""Positions inside strings."""

import pytest

from dralint.source.parsing.parser import parse
from dralint.source.string_positions import span_inside
from dralint.source.text import Source


@pytest.mark.parametrize(
    ("text", "written"),
    [
        ("a: one word two", "word"),
        ("a: one\n  word", "word"),
        ("a: 'it''s a word'", "word"),
        ('a: "\\n\\u00e9 w\\x6frd"', "w\\x6frd"),
        ('a: "one \\\n  word"', "word"),
        ("a: |  # word\n  one\n    word\n", "word"),
        ("a: >-\n  one\n\n  word\n", "word"),
    ],
)
def test_a_part_of_a_string_is_found_in_the_file(text, written):
    (root,) = parse(Source("a.yaml", text)).roots
    node = root.get("a")
    start = node.value.index("word")
    span = span_inside(node, start, start + len("word"))
    assert (span.start, span.text) == (text.rindex(written), written)


def test_a_part_of_an_aliased_string_points_at_the_alias():
    (root,) = parse(Source("a.yaml", "b: &b one two\na: *b")).roots
    assert span_inside(root.get("a"), 0, 3).text == "*b"
