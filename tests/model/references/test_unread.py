"""What is concluded from the text of files that do not parse."""

import pytest

from dralint.model.references.unread import UnreadFiles
from dralint.source.text import Source


def unread(text):
    return UnreadFiles([Source("chart/other.yaml", "kind: Service"), Source("chart/gpu.yaml", text)])


@pytest.mark.parametrize(
    ("name", "is_mentioned"),
    [("one-gpu", True), ("gpu", False), ("{{ .a }}-gpu", True), ("{{ .b }}-gpu", False), ("-gpu {{", False)],
)
def test_a_name_is_mentioned_only_as_a_whole(name, is_mentioned):
    assert unread("uses: [one-gpu, {{ .a }}-gpu, .b]").mention(name) == is_mentioned


def test_a_name_must_be_in_the_document_that_defines_a_claim():
    files = unread("kind: ResourceClaim\nname: first\n---\nkind: Pod\nname: second\n")
    assert files.may_define_claim("first", "apps")
    assert not files.may_define_claim("first", "apps", only_in="apps")
    assert not files.may_define_claim("second", "apps")
    assert files.mention_beside_a_claim("second")
    assert not files.mention_beside_a_class("second")


def test_a_name_that_is_only_a_placeholder_counts_in_its_own_folder():
    assert unread("kind: ResourceClaim\nname: {{ .a }}-gpu\n").may_define_claim("one-gpu", "apps")
    assert unread("kind: ResourceClaim\nname: {{ .a }}\n").may_define_claim("one-gpu", "chart")
    assert not unread("kind: ResourceClaim\nname: {{ .a }}\n").may_define_claim("one-gpu", "apps")
