"""The quick reader gives what the full parser gives, or it gives up."""

import random

import pytest

from dralint import limits
from dralint.source.full_parser import parse_in_full
from dralint.source.lines import read_plain
from dralint.source.text import Source
from tests.support import mutations
from tests.support import objects as o

CHARACTERS = " \n\r\t:-#'\"{[&*!|>%@?,y~가\x85"
INSERTIONS = [*CHARACTERS, "  ", "\n  ", "- ", ": ", " #", "\n---\n", "\n...\n", "{}", "[]", "''", "$X"]


def values_and_positions(roots):
    rows = []
    for root in roots:
        for key, node in root.walk():
            value = repr(len(node.children) or node.value)
            rows.append((key, value, node.start, node.end, node.key_start, node.key_end))
            rows.append((node.text, node.written, node.present, node.is_unknown, len(node.fields), len(node.items)))
    return rows


def assert_same_as_full_parser(source, roots):
    document = parse_in_full(source)
    assert document.error is None, source.text
    assert values_and_positions(roots) == values_and_positions(document.roots), source.text


def damage(rng, text):
    """Cut the text short, and make up to two small edits."""
    lines = text.splitlines(keepends=True)
    text = "".join(lines[: rng.randrange(1, len(lines))])
    for _ in range(rng.randint(0, 2)):
        start = rng.randrange(len(text) + 1)
        end = start + rng.choice([0, 0, 1, 4])
        text = text[:start] + rng.choice(INSERTIONS) + text[end:]
    return text


def test_damaged_manifests_are_read_alike_or_given_up():
    rng = random.Random(1)
    texts = []
    for first in (1, 5, 7):
        objects = mutations.seeds()[first : first + 2]
        texts += [o.dump(*objects), o.dump(*objects, indent=(2, 2, 0))]
    read = 0
    for _ in range(3000):
        source = Source("a.yaml", damage(rng, rng.choice(texts)))
        roots = read_plain(source)
        if roots is not None:
            read += 1
            assert_same_as_full_parser(source, roots)
    assert read > 1000


@pytest.mark.parametrize("innermost", ["a: 1", "a: {}", "- []", "- a: []"])
@pytest.mark.parametrize("depth", range(limits.NESTING - 3, limits.NESTING + 1))
def test_the_limit_on_nesting_is_never_passed(depth, innermost):
    lines = [" " * indent + "a:" for indent in range(depth)]
    source = Source("a.yaml", "\n".join([*lines, " " * depth + innermost]))
    assert read_plain(source) is None or parse_in_full(source).error is None


def test_equal_lines_do_not_share_an_empty_collection():
    first, second = read_plain(Source("a.yaml", "a: []\n---\na: []\n"))
    assert first.get("a").value is not second.get("a").value


@pytest.mark.parametrize(
    "text", ["a: 1\na: 2", "a: [1]", "a: &x 1", "a: |\n  b", "a: b\n  c", "- a", "a:\n    b: 1\n  c: 2"]
)
def test_it_gives_up_on_anything_but_the_plainest_yaml(text):
    assert read_plain(Source("a.yaml", text)) is None


@pytest.mark.parametrize("key", ["0x1F2E3D", "1_000_000", "007654321", "1.500000", "1e100000", "2026-12-25"])
def test_a_key_that_looks_like_a_number_is_read_alike(key):
    source = Source("a.yaml", f"{key}: a\n")
    assert_same_as_full_parser(source, read_plain(source))


@pytest.mark.parametrize(
    "key", ["a:", "- a:", "  -  a.b/c:", "a: ", "a :", "-:", ".a:", "on:", "# a:", "- - a:", "a:b:"]
)
@pytest.mark.parametrize(
    "value", ["b-1", "b-1:", "b/c:1.0", "b1: c", "b1 # c", "b-1\r", "e3", "null", "b-__X__", "b1 "]
)
def test_a_line_with_a_name_is_read_alike_or_given_up(key, value):
    source = Source("a.yaml", f"list:\n{key} {value}\n")
    roots = read_plain(source)
    if roots is not None:
        assert_same_as_full_parser(source, roots)
    assert roots is not None or (key, value) != ("a:", "b-1")
