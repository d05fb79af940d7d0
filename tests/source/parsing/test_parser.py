"""Parsing YAML and JSON as kubectl does, however the file was saved."""

import codecs
import json

import pytest

from dralint.source.parsing import full_parser, parser
from dralint.source.text import Source, Span
from tests.support import objects as o

OBJECTS = [o.template(), o.broken_pod(annotations={"설명": "그래픽 카드 🎮"})]
TEXT = o.dump(*OBJECTS)
LIST = {"apiVersion": "v1", "kind": "List", "items": OBJECTS}
SAVED = {
    "plain": TEXT.encode(),
    "bom": codecs.BOM_UTF8 + TEXT.encode(),
    "crlf": TEXT.replace("\n", "\r\n").encode(),
    "cr": TEXT.replace("\n", "\r").encode(),
    "utf-16-le": codecs.BOM_UTF16_LE + TEXT.encode("utf-16-le"),
    "utf-16-be": codecs.BOM_UTF16_BE + TEXT.encode("utf-16-be"),
    "cp949": ("# 그래픽\n".encode("cp949") + TEXT.encode()),
    "flow": o.dump(*OBJECTS, flow=True).encode(),
    "indented": o.dump(*OBJECTS, indent=(4, 6, 4)).encode(),
    "list": o.dump(LIST).encode(),
    "json": json.dumps(LIST).encode(),
    "json with tabs, sorted": json.dumps(LIST, indent="\t", sort_keys=True, ensure_ascii=False).encode(),
    "json stream": "\n".join(map(json.dumps, OBJECTS)).encode(),
    "comments": ("---\n# one\n---\n" + TEXT.replace("\n", "  # 주석\n") + "...\n").encode(),
}


@pytest.mark.parametrize("form", SAVED)
def test_the_same_finding_however_the_file_is_saved(repo, form):
    finding = repo.write({"배포/앱.yaml": SAVED[form]}).one()
    line = Source.decode("", SAVED[form]).line(finding["line"])
    assert (finding["rule"], finding["path"]) == ("undeclared-claim", "배포/앱.yaml")
    assert line[finding["column"] - 1 : finding["end_column"] - 1].strip('"') == "gpus"


@pytest.mark.parametrize("form", SAVED)
def test_standard_input_reads_the_same(repo, form):
    assert repo.one("-", stdin=SAVED[form])["path"] == "<stdin>"


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-32"])
def test_an_encoding_that_kubectl_cannot_read_is_named(repo, encoding):
    assert "save it as UTF-8" in repo.write({"a.yaml": TEXT.encode(encoding)}).one()["message"]


def test_the_pure_python_parser_gives_the_same_finding(repo, monkeypatch):
    with_c_parser = repo.write({"a.yaml": SAVED["flow"]}).findings()
    monkeypatch.setattr(full_parser, "CParser", None)
    assert repo.findings() == with_c_parser


def test_what_only_kubectl_accepts_is_read_once_and_keeps_its_position():
    source = Source("a.yaml", 'first: {a: 1, a: 2}\n---\n{image: app:1, icon: "\\ud83c\\udfae", last: here}')
    document = parser.parse(source)
    first, second = document.roots
    assert first.plain() == {"first": {"a": 2}}
    assert second.plain() == {"image": "app:1", "icon": "🎮", "last": "here"}
    assert second.get("last").span.text == "here"
    assert len(document.duplicate_keys) == 1


@pytest.mark.parametrize("text", ["patch: |\n  spec:\n    name: gpu\n", 'patch: "spec:\\n  name: gpu"\n'])
def test_yaml_inside_a_string_has_its_positions_in_the_outer_file(text):
    source = Source("a.yaml", text)
    (root,) = parser.parse(source).roots
    (patch,) = parser.parse_inline(root.get("patch"))
    name = patch.at("spec", "name")
    assert name.span == Span(source, text.index("gpu"), text.index("gpu") + len("gpu"), key=text.index("name"))
    assert name.key_span.text == "name"


def test_a_string_that_is_not_valid_yaml_gives_none():
    (root,) = parser.parse(Source("a.yaml", "patch: 'a: ['")).roots
    assert parser.parse_inline(root.get("patch")) is None


@pytest.mark.parametrize("separator", ["---\n", "--- # next\r\n"])
def test_a_document_after_a_separator_may_begin_with_a_byte_order_mark(separator):
    document = parser.parse(Source("a.yaml", f"a: 1\n{separator}\ufeffb: 2\nc: 3\n{separator}\ufeff---\nd: 4\n"))
    assert [root.plain() for root in document.roots] == [{"a": 1}, {"b": 2, "c": 3}, {"d": 4}]
    assert document.roots[1].get("b").entry_span.text == "b: 2"


@pytest.mark.parametrize("before", ["---\n", "a: 1\n---\n\n"])
def test_a_byte_order_mark_that_kubectl_takes_for_part_of_a_key_is_named(before):
    error = parser.parse(Source("a.yaml", f"{before}\ufeffb: 2\nc: 3\n")).error
    assert "byte order mark" in error.message
    assert error.offset == len(before)
