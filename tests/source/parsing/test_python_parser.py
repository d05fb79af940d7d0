"""Without its C parser, ruamel.yaml has to read a manifest the same way."""

import pytest

from dralint.source.parsing import full_parser
from dralint.source.text import Source


@pytest.fixture(autouse=True)
def without_the_c_parser(monkeypatch):
    monkeypatch.setattr(full_parser, "CParser", None)


def root_of(text):
    (root,) = full_parser.parse_in_full(Source("a.yaml", text)).roots
    return root


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("a: &app x\n*app: 1", {"a": "x", "x": 1}),
        ('{"icon": "\\ud83c\\udfae"}', {"icon": "🎮"}),
        ("a:\tone\ttwo\t# comment\nb: 'x'\t\n", {"a": "one\ttwo", "b": "x"}),
        ("a: one\t\n  two\n", {"a": "one two"}),
        ('{\n\t"a": [\n\t\t1\n\t]\n}', {"a": [1]}),
    ],
)
def test_it_reads_what_kubectl_reads(text, value):
    assert root_of(text).plain() == value


def test_a_tab_still_cannot_indent():
    assert "a tab" in full_parser.parse_in_full(Source("a.yaml", "a:\n\tb: 1\n")).error.message


def test_an_empty_value_is_right_after_its_colon():
    assert root_of("a:\n\n# comment\nb: 1\n").get("a").entry_span.text == "a:"


def test_a_byte_order_mark_at_the_start_of_a_line_is_named():
    error = full_parser.parse_in_full(Source("a.yaml", "---\n\ufeffb: 2\nc: 3\n")).error
    assert ("byte order mark" in error.message, error.offset) == (True, 4)
