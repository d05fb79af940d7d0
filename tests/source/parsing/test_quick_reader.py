"""The quick reader gives what the full parser gives, or it gives up. DRALINT_SCALE=100 tries more texts."""

import os
import random

import pytest

from dralint import limits
from dralint.source.parsing.full_parser import parse_in_full
from dralint.source.parsing.quick.reader import read_quickly
from dralint.source.text import Source
from tests.support import mutations
from tests.support import objects as o

TRIES = 3000 * int(os.environ.get("DRALINT_SCALE", 1))
CHARACTERS = " \n\r\t:-#'\"{}[]&*!|>%@?,+2y~가\x85\u2028\xa0"
INSERTIONS = [
    *CHARACTERS,
    *["  ", "\n  ", "- ", ": ", " #", "\n---\n", "\n...\n", "{}", "[]", "''", "$X", ", "],
    *["&app ", " &new", "*app", "*labels", "|\n", ">-\n", "\n\n", "\n      \n", "\n# note\n"],
]
AS_PEOPLE_WRITE = [
    """\
metadata:
  name: &app web  # the name
  labels: &labels {app: *app, tier: "1", on: yes}
  owners: &owners
  - *app
  - [a, 'b', [], {}, [0x1F, -1.5, --fast], ../base, https://example.com, two words]
selector: *labels
again: {all: *owners, claims: [{name: gpu}, { name: nic }]}  # two
---
name: &app other
copy: *app
""",
    """\
args:
  - |
    set -e

      indented # no comment
    key: value

  - &text >-
    one
    two
  # a comment
  - script: |-  # the script
      run
    folded: >
      one
      two

    last: *text
data:
- |
 text
nested: &nested
  key: |
    가
copy: *nested
""",
]


def values_and_positions(document):
    rows = [document.aliased_ranges, document.duplicate_keys]
    for root in document.roots:
        for key, node in root.walk():
            value = repr(len(node.children) or node.value)
            rows.append((key, value, node.start, node.end, node.key_start, node.key_end))
            rows.append((node.text, node.written, node.present, node.is_unknown, len(node.fields), len(node.items)))
    return rows


def is_read_alike(text):
    """False if the quick reader gives up."""
    source = Source("a.yaml", text)
    document = read_quickly(source)
    if document is None:
        return False
    expected = parse_in_full(source)
    assert expected.error is None, text
    assert values_and_positions(document) == values_and_positions(expected), text
    return True


def damage(rng, text):
    """Cut the text short, and make up to two small edits."""
    lines = text.splitlines(keepends=True)
    text = "".join(lines[: rng.randint(1, len(lines))])
    for _ in range(rng.randint(0, 2)):
        start = rng.randrange(len(text) + 1)
        end = start + rng.choice([0, 0, 1, 4])
        text = text[:start] + rng.choice([*INSERTIONS, ""]) + text[end:]
    return text


def plain_manifests():
    texts = []
    for first in (1, 5, 7):
        objects = mutations.seeds()[first : first + 2]
        texts += [o.dump(*objects), o.dump(*objects, indent=(2, 2, 0))]
    return texts


@pytest.mark.parametrize("text", AS_PEOPLE_WRITE)
def test_it_reads_flow_collections_anchors_and_blocks_of_text(text):
    assert is_read_alike(text)


@pytest.mark.parametrize("texts", [plain_manifests(), AS_PEOPLE_WRITE], ids=["plain", "as people write"])
def test_damaged_text_is_read_alike_or_given_up(texts):
    rng = random.Random(1)
    read = sum(is_read_alike(damage(rng, rng.choice(texts))) for _ in range(TRIES))
    assert read > TRIES / 3


@pytest.mark.parametrize("innermost", ["a: 1", "a: {}", "- []", "- a: []", "a: [[{b: c}]]", "a: *deep"])
@pytest.mark.parametrize("depth", range(limits.NESTING - 6, limits.NESTING + 1))
def test_the_limit_on_nesting_is_never_passed(depth, innermost):
    lines = [" " * indent + "a:" for indent in range(depth)]
    source = Source("a.yaml", "\n".join(["deep: &deep [[[]]]", *lines, " " * depth + innermost]))
    assert read_quickly(source) is None or parse_in_full(source).error is None


def test_the_limit_on_aliases_is_never_passed():
    text = f"many: &many [{', '.join('a' * 9)}]\nlist:\n" + "- *many\n" * (limits.ALIASED_VALUES // 10 + 1)
    assert read_quickly(Source("a.yaml", text)) is None


def test_equal_lines_do_not_share_an_empty_collection():
    first, second = read_quickly(Source("a.yaml", "a: []\n---\na: []\n")).roots
    assert first.get("a").value is not second.get("a").value


@pytest.mark.parametrize(
    "text",
    [
        *["a: 1\na: 2", "a: {b: 1, b: 2}", "a: [1,\n  2]", "a: [b: c]", "a: {{ b }}", "a: [1}", "a: [1] b"],
        *["a: *b", "a: &b [*b]", "a: &b 1\n---\nc: *b", "a: &b {}\n<<: *b", "a: !!str 1"],
        *["a: |+\n  b\n", "a: |\n  b", "a: >\n  b\n\n  c\n", "a: |\r\n  b\r\n", "a:\n  b: |\n  c\n"],
        *["a: b\n  c", "- a", "a:\n    b: 1\n  c: 2"],
    ],
)
def test_it_gives_up_on_mistakes_and_on_rare_forms(text):
    assert not is_read_alike(text)


@pytest.mark.parametrize("key", ["0x1F2E3D", "1_000_000", "007654321", "1.500000", "1e100000", "2026-12-25"])
def test_a_key_that_looks_like_a_number_is_read_alike(key):
    assert is_read_alike(f"{key}: a\nflow: {{{key}: a}}\n")


def test_a_line_with_a_name_is_read_alike_or_given_up():
    keys = ["a:", "- a:", "  -  a.b/c:", "a: ", "a :", "-:", ".a:", "on:", "# a:", "- - a:", "a:b:"]
    values = ["b-1", "b-1:", "b/c:1.0", "b1: c", "b1 # c", "b-1\r", "e3", "null", "b-__X__", "b1 "]
    assert sum(is_read_alike(f"list:\n{key} {value}\n") for key in keys for value in values) > 40
