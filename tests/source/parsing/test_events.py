"""Building nodes from the full parser's events: anchors, merges, keys and limits."""

import pytest

from dralint import limits
from dralint.source.parsing.full_parser import parse_in_full
from dralint.source.text import Source


def parse(text):
    return parse_in_full(Source("a.yaml", text))


def root_of(text):
    (root,) = parse(text).roots
    return root


def test_whichever_of_a_key_and_a_merge_comes_later_wins():
    root = root_of("a: &a {k: 1}\nb: {<<: *a, k: 2}\nc: {k: 2, <<: *a}\nd: {k: 1, k: 2}")
    assert root.plain() == {"a": {"k": 1}, "b": {"k": 2}, "c": {"k": 1}, "d": {"k": 2}}


def test_the_first_mapping_in_a_list_of_merges_wins():
    assert root_of("<<: [{k: 1}, {k: 2, other: 3}]").plain() == {"k": 1, "other": 3}


def test_a_key_that_overrides_a_merge_is_not_a_duplicate():
    (duplicate,) = parse("a: {<<: {k: 1}, k: 2}\nb: {k: 3, k: 4}").duplicate_keys
    assert (duplicate.key, duplicate.dropped.value, duplicate.kept.value) == ("k", 3, 4)


def test_a_reused_anchor_and_an_alias_as_a_key():
    assert root_of("a: &app x\n*app: 1\nb: &app z\nc: *app").plain() == {"a": "x", "x": 1, "b": "z", "c": "z"}


def test_quotes_and_tags_decide_the_type():
    assert root_of("['1', !!str 1, !!int '1', &anchor 1]").plain() == ["1", "1", 1, 1]


def test_a_key_is_always_a_string():
    assert list(root_of("{on: a, 'on': b, 0x10: c, ~: d}").fields) == ["true", "on", "16", "null"]


@pytest.mark.parametrize(
    ("value", "written"),
    [
        ("&anchor !!str text", "text"),
        ("[1, 2 ]", "[1, 2 ]"),
        ("\n  - 1\n  - 2  # comment\n", "- 1\n  - 2"),
        ("|\n  text\n\n", "|\n  text"),
    ],
)
def test_a_span_covers_the_value_and_nothing_around_it(value, written):
    assert root_of(f"a: {value}\nb: 1").get("a").span.text == written


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a: &a 1\n---\nb: *a", "no finished anchor"),
        ("a: &a [*a]", "no finished anchor"),
        ("[a]: 1", "a key must be a scalar"),
        ("<<: 1", "<< needs a mapping"),
    ],
)
def test_a_document_with_an_error_has_no_roots(text, message):
    document = parse(text)
    assert message in document.error.message
    assert document.roots == []


def test_nesting_is_allowed_up_to_the_limit():
    deepest = "[" * limits.NESTING + "]" * limits.NESTING
    assert parse(deepest).error is None
    assert "nested more than" in parse(f"[{deepest}]").error.message


def test_an_alias_counts_with_the_depth_of_its_value():
    deep = "[" * (limits.NESTING - 1) + "]" * (limits.NESTING - 1)
    assert parse(f"a: &a {deep}\nb: *a").error is None
    assert "aliases nest" in parse(f"a: &a {deep}\nb: [*a]").error.message
