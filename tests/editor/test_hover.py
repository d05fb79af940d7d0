"""Hover is in the format that the editor asks for, and users' text in it stays text."""

import json

import pytest
from markdown_it import MarkdownIt

from tests.editor.process import MARKDOWN, POD
from tests.support import objects as o

MARKUP = "[a](command:b) ![c](http://x.example) <img src=d> **e** `f` <https://x.example>\n\n# g\n```\n[h](i)\n[j]: k"
PLAIN_FIRST = {"textDocument": {"hover": {"contentFormat": ["plaintext", "markdown"]}}}


def kinds_of_markup(markdown):
    blocks = MarkdownIt().parse(markdown)
    return {child.type for block in blocks for child in block.children or ()} | {block.type for block in blocks}


@pytest.mark.parametrize("capabilities", [{}, PLAIN_FIRST])
def test_an_editor_that_does_not_ask_for_markdown_gets_none(server, capabilities):
    server.initialize(capabilities)
    server.type("a.yaml", o.BROKEN_TEXT)
    contents = server.ask_at("hover", "a.yaml", "gpus")["contents"]
    assert contents["kind"] == "plaintext"
    assert contents["value"].startswith("undeclared-claim\n")
    assert "\n    kind: Pod\n" in contents["value"]
    assert not any(markup in contents["value"] for markup in ("`", "\n#", "]("))


def test_a_policy_is_not_live_markdown(server, repo):
    policy = {"name": "ours", "claims": "shared", "description": MARKUP, "help": MARKUP, "message": MARKUP}
    file_name = "[a](b) `c`.yaml"
    repo.write({file_name: {"policies": [policy]}, "gpu.yaml": o.template()})
    repo.write({".dralint.yaml": f"policy-files: [{json.dumps(file_name)}]\nrules:\n  ours: note\n"})
    server.initialize(MARKDOWN)
    server.type("a.yaml", POD)
    server.type(".dralint.yaml")
    for name, word in [("a.yaml", "one-gpu"), (".dralint.yaml", "ours")]:
        markdown = server.ask_at("hover", name, word)["contents"]["value"]
        assert "command" in markdown
        assert kinds_of_markup(markdown).isdisjoint(["link_open", "image", "html_inline", "strong_open", "code_inline"])
