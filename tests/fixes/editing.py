"""Helpers that edit a text directly, without a project or a linter."""

import pytest

from dralint.fixes.draft import Draft
from dralint.fixes.reasons import Declined
from dralint.source.parsing.parser import parse
from dralint.source.text import Source


def open_draft(text):
    """A draft of the text, and the root of its last document."""
    document = parse(Source("/project/a.yaml", text))
    return Draft(document), document.roots[-1]


def edited(text, make_edit):
    """The text after the edit that `make_edit` makes from its root."""
    draft, root = open_draft(text)
    draft.apply(make_edit(root))
    return draft.text


def refusal(draft, edit):
    """Why the draft declines the edit, which must leave the text as it was."""
    before = draft.text
    with pytest.raises(Declined) as declined:
        draft.apply(edit)
    assert draft.text == before
    return declined.value.reason.kind
