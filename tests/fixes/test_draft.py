"""A draft keeps an edit only if the data is then exactly what was meant."""

import codecs

import pytest

from dralint.edits import (
    AddBelow,
    ExpandAlias,
    RemoveItem,
    append,
    insert,
    lift,
    nest,
    remove,
    rename,
    replace_entry,
    rewrite,
    set_value,
)
from dralint.fixes.draft import Draft
from dralint.fixes.reasons import Declined, ReasonKind
from dralint.source.nodes import YamlNode
from dralint.source.parsing.parser import parse, parse_inline
from dralint.source.text import Source
from tests.fixes.editing import edited, open_draft, refusal


def test_edits_to_several_documents_add_up():
    draft, last = open_draft("# one\na: x\nb: x\n---\nc: x\n--- # two\nd: x")
    first = draft.document.roots[0]
    draft.apply(set_value(last.get("d"), "last"))
    draft.apply(set_value(first.get("a"), "longer"))
    draft.apply(set_value(first.get("b"), "moved"))
    assert draft.text == "# one\na: longer\nb: moved\n---\nc: x\n--- # two\nd: last"


@pytest.mark.parametrize("key", ["a", "b"])
def test_an_anchor_and_its_alias_are_not_edited(key):
    draft, root = open_draft("before: x\na: &n x\nb: *n\nafter: x\n")
    assert refusal(draft, set_value(root.get(key), "new")) is ReasonKind.SHARED_BY_ALIAS
    draft.apply(set_value(root.get("before"), "new"))
    draft.apply(set_value(root.get("after"), "new"))
    assert draft.text == "before: new\na: &n x\nb: *n\nafter: new\n"


def test_a_node_that_the_file_does_not_hold_is_not_edited():
    draft, root = open_draft("a: x\n")
    _, other_root = open_draft("a: z\n")
    made_up = YamlNode("x", root.source, root.get("a").start, len(draft.text))
    assert refusal(draft, set_value(other_root.get("a"), "new")) is ReasonKind.NOT_WRITTEN_IN_FILE
    assert refusal(draft, set_value(made_up, "new")) is ReasonKind.NOT_WRITTEN_IN_FILE


def test_what_a_build_changed_is_not_edited():
    draft, root = open_draft("a: x\nb: z\n")
    substituted = root.get("a").with_value("substituted")
    moved = root.with_field("b", root.get("a"))
    assert refusal(draft, set_value(substituted, "new")) is ReasonKind.CHANGED_BY_BUILD
    assert refusal(draft, remove(moved, "b")) is ReasonKind.CHANGED_BY_BUILD
    assert refusal(draft, nest(moved, ["b"], "new")) is ReasonKind.CHANGED_BY_BUILD


def test_a_field_is_added_to_a_mapping_that_a_build_changed():
    draft, root = open_draft("a: x\nb: z\n")
    draft.apply(insert(root.without("a"), "c", 1))
    assert draft.text == "a: x\nb: z\nc: 1\n"


def test_nothing_is_added_to_a_value_of_the_wrong_type():
    draft, root = open_draft("list: [1]\nmap: {a: 1}\n")
    assert refusal(draft, insert(root.get("list"), "b", 1)) is ReasonKind.WRONG_TYPE
    assert refusal(draft, append(root.get("map"), 1)) is ReasonKind.WRONG_TYPE


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (lambda root: set_value(root.get("a"), "one"), lambda root: set_value(root.get("a"), "two")),
        (lambda root: set_value(root.get("a"), "one"), lambda root: rewrite(root.get("a"), 0, 1, "two")),
        (lambda root: remove(root, "a"), lambda root: rename(root, "a", "c")),
        (lambda root: remove(root, "a"), lambda root: nest(root, ["a", "b"], "c")),
        (lambda root: insert(root, "c", 1), lambda root: insert(root, "c", 2)),
    ],
)
def test_an_edit_does_not_overwrite_an_earlier_one(first, second):
    draft, root = open_draft("a: x\nb: z\n")
    draft.apply(first(root))
    assert refusal(draft, second(root)) is ReasonKind.CHANGED_BY_OTHER_EDIT


def test_an_edit_does_not_overwrite_a_field():
    draft, root = open_draft("a: {b: 1}\nb: 2\n")
    assert refusal(draft, rename(root, "a", "b")) is ReasonKind.FIELD_EXISTS
    assert refusal(draft, replace_entry(root, "a", "b", 3)) is ReasonKind.FIELD_EXISTS
    assert refusal(draft, lift(root, "a")) is ReasonKind.FIELD_EXISTS


def test_text_that_would_mean_something_else_is_not_kept():
    draft, root = open_draft("a: x z\n")
    assert refusal(draft, rewrite(root.get("a"), 2, 3, "# a comment")) is ReasonKind.UNUSUAL_LAYOUT


def test_a_file_that_cannot_be_written_back_as_it_was_is_not_edited():
    half_a_character = b"\x00\xd8"
    data = codecs.BOM_UTF16_LE + "a: x # ".encode("utf-16-le") + half_a_character + "\n".encode("utf-16-le")
    with pytest.raises(Declined, match="encoding is damaged"):
        Draft(parse(Source.decode("/project/a.yaml", data)))


def test_a_replacement_character_in_utf_8_is_no_damage():
    assert edited("a: x # \ufffd\n", lambda root: set_value(root.get("a"), "z")) == "a: z # \ufffd\n"


def test_the_object_around_a_node_may_be_an_item_of_a_list():
    draft, root = open_draft("items:\n- {kind: A}\n- items:\n  - {kind: B, spec: {a: 1}}\nspec: {a: 1}\n")
    (inner,) = root.select("items.*.items.*")
    assert draft.object_around(inner.get("spec")) is inner
    assert draft.object_around(root.get("spec")) is root


def shared_draft(text):
    document = parse(Source("/project/a.yaml", text))
    return Draft(document, edits_shared_text=True), document.roots[0]


def test_adding_below_a_route_creates_what_is_missing_and_repeats_nothing():
    draft, root = open_draft("a: 1\n")
    for edit in (
        AddBelow(root, ("pod", "list"), ["x"], inherited=["old"]),
        AddBelow(root, ("pod", "list"), ["x", "z"], inherited=["old"]),
        AddBelow(root, ("pod",), {"b": 2}),
        AddBelow(root, ("pod",), {"b": 2}),
    ):
        draft.apply(edit)
    assert draft.text == "a: 1\npod:\n  list:\n    - old\n    - x\n    - z\n  b: 2\n"
    assert refusal(draft, AddBelow(root, ("pod",), {"b": 3})) is ReasonKind.FIELD_EXISTS
    assert refusal(draft, AddBelow(root, ("a", "list"), ["x"])) is ReasonKind.WRONG_TYPE


@pytest.mark.parametrize(
    ("text", "index", "after"),
    [
        ("- a: 1\n  b: 2  # why\n- c\n", 0, "# why\n- c\n"),
        ("- a\r\n- b\r\n- c", 2, "- a\r\n- b"),
        ("[a, {b: 1}, c]\n", 1, "[a, c]\n"),
        ("- a\n", 0, "[]\n"),
    ],
)
def test_an_item_is_removed(text, index, after):
    assert edited(text, lambda root: RemoveItem(root.items[index])) == after


def test_a_block_and_the_document_around_it_can_both_be_edited():
    draft, root = shared_draft("patches:\n- patch: |\n    a: 1\n    b: 2\n\n---\nother: 1\n")
    (inner,) = parse_inline(root.get("patches").items[0].get("patch"))
    draft.apply(append(root.get("patches"), {"patch": "c: 3\nd: 4"}))
    draft.apply(remove(inner, "b"))
    assert draft.text == "patches:\n- patch: |\n    a: 1\n- patch: |-\n    c: 3\n    d: 4\n\n---\nother: 1\n"


def test_an_alias_that_was_expanded_does_not_follow_its_anchor():
    draft, root = shared_draft("a: &l [x]\nb: *l\nc: *l\nd: *l\n")
    for edit in (AddBelow(root, ("b",), ["w"]), ExpandAlias(root.get("b")), ExpandAlias(root.get("c"))):
        draft.apply(edit)
    draft.apply(AddBelow(root, ("a",), ["z"]))
    assert draft.text == "a: &l [x, z]\nb:\n  - x\n  - w\nc:\n  - x\nd: *l\n"
