"""The values of scalars."""

import pytest

from dralint.source.parsing.parser import parse
from dralint.source.text import Source


def value_of(text):
    (root,) = parse(Source("a.yaml", f"a: {text}")).roots
    return root.get("a").value


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("0o17", 15),
        ("017", 15),
        ("09", 9),
        ("0x1F", 31),
        ("0b11", 3),
        ("+1", 1),
        ("1_000", 1000),
        ("1e3", 1000),
        ("1.0", 1),
        (".5", 0.5),
        ("1e21", 1e21),
        ("y", True),
        ("N", False),
        ("off", False),
        ("~", None),
    ],
)
def test_a_scalar_has_the_value_that_kubectl_gives_it(text, expected):
    value = value_of(text)
    assert value == expected
    assert type(value) is type(expected)


@pytest.mark.parametrize("text", ["1:30", "2001-01-01", "=", "a:b", "1e999", "1.2.3"])
def test_what_only_looks_like_a_number_or_a_date_is_a_string(text):
    assert value_of(text) == text
