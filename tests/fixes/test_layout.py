"""Where the parts of a value are in its text."""

from dralint.fixes.layout import dash_of
from dralint.source.parsing.parser import parse
from dralint.source.text import Source


def test_the_dash_of_an_item_is_found_behind_comments_with_many_hashes():
    hashes = "# " * 60
    text = f"items:\n- {hashes}\n  name: a\n- {hashes}\n  name: b\n"
    (root,) = parse(Source("a.yaml", text)).roots
    assert [dash_of(item) for item in root.get("items").items] == [text.index("-"), text.rindex("-")]
