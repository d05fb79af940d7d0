"""Reading a dump in pieces gives what parsing it as a whole would give."""

import json
import tracemalloc

import pytest

from dralint import limits
from dralint.errors import DralintError
from dralint.model.clusters.dumps.dump import Dump
from dralint.model.clusters.dumps.json_dump import read_json
from dralint.model.clusters.dumps.yaml_dump import read_yaml
from dralint.model.clusters.inventory_reader import read_objects
from dralint.source.parsing.parser import parse
from dralint.source.text import Source
from tests.support import objects as o

ITEMS = """\
- kind: Node
  metadata:
    annotations:
      note: |+
        - not an item
        ---

    labels: {}
# A comment.
-
  kind: Pod
  message: 'two lines,
    - and no item 🙂'
"""
INDENTED_ITEMS = "".join(f"  {line}" for line in ITEMS.splitlines(keepends=True))
LIST = f"apiVersion: v1\nitems:\n{ITEMS}kind: List\n"
NODE = '{"kind": "Node", "metadata": {"name": "né🙂"}}'


def whole(data):
    return [root.plain() for root in parse(Source.decode("dump", data)).roots]


@pytest.fixture
def every_dump_is_large(monkeypatch):
    monkeypatch.setattr(limits, "SMALL_INVENTORY_BYTES", 0)
    monkeypatch.setattr(limits, "FILE_BYTES", 0)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    "text",
    [
        LIST,
        f"kind: List\nitems:\n\n# First.\n{INDENTED_ITEMS}",
        f"kind: List\nitems:\n{ITEMS.rstrip()}",
        f"---\n{LIST}--- # Next.\n{LIST}...\n---\n---\nkind: Node\n",
    ],
)
def test_yaml_is_read_item_by_item(text, newline, encoding):
    data = text.replace("\n", newline).encode(encoding)
    dump = Dump("dump", data)
    documents, pieces = read_yaml(dump)
    assert documents == whole(data)
    assert not any("Node" in dump.text_of(piece) and "Pod" in dump.text_of(piece) for piece in pieces)


@pytest.mark.parametrize(
    "text",
    [
        "kind: List\nitems:\n- &node\n  kind: Node\n- *node\n",
        "label: &a b\nitems:\n- name: *a\n",
        "%YAML 1.1\n---\nkind: Node\n",
        "note: 'this is\nitems:\n- in a string\nto the end'\nitems: []\n",
    ],
)
def test_yaml_whose_pieces_depend_on_each_other_is_read_as_a_whole(text, every_dump_is_large):
    assert read_yaml(Dump("dump", text.encode())).documents == whole(text.encode()) != []


@pytest.mark.parametrize("text", [NODE, f"{NODE}\n{NODE}", f'{{"items": [{NODE} , {NODE}], "kind": "List"}}\n'])
def test_json_is_read_as_the_parser_reads_it(text):
    assert read_json(Dump("dump", text.encode())).documents == whole(text.encode())


@pytest.mark.parametrize("text", ["{kind: Node}", '{"kind": Node}', f"{NODE}\n---\n{NODE}", '{"items": [{},]}'])
def test_yaml_that_begins_like_json_is_left_to_the_yaml_reader(text):
    assert read_json(Dump("dump", text.encode())) is None


BAD_NODE = '{"metadata": {"name": "é"}, "status": {"allocatable": {"cpu": "many"}}}'


@pytest.mark.parametrize(
    ("text", "error"),
    [
        (LIST.replace("kind: Pod", "kind: Pod: x"), "13:12: mapping values"),
        (LIST.replace("apiVersion: v1", "a: b: c"), "1:5: mapping values"),
        (f"{LIST}---\n{LIST}a: b: c\n".replace("\n", "\r\n"), "34:5: mapping values"),
        (f"kind: NodeList\nitems:\n- {NODE}\n- {BAD_NODE}\n", '4:58: "many" is not a quantity'),
        (f'{{"kind": "NodeList",\n"items": [{NODE},\n  {BAD_NODE}]}}', '3:58: "many" is not a quantity'),
        (f'{{"items": [{NODE},\n {{"é": tru', "2:8: this is not valid JSON"),
        (f'{{"items": [{NODE},\n {"[" * 99}{"]" * 99}]}}', "2:2: this is not valid JSON: values are nested"),
    ],
)
def test_an_error_in_a_large_dump_has_its_position(repo, every_dump_is_large, text, error):
    repo.write({"dump": text})
    with pytest.raises(DralintError, match=f"^dump:{error}"):
        read_objects("dump")


@pytest.mark.parametrize("form", ["list", "documents", "json"])
def test_reading_needs_little_more_memory_than_the_file_takes(repo, form):
    item = o.resource_slice("NODE", [o.device(f"gpu-{number}") for number in range(8)])
    texts = {
        "list": ("kind: List\nitems:\n", o.dump({"items": [item]}).removeprefix("items:\n"), ""),
        "documents": ("", f"---\n{o.dump(item)}", ""),
        "json": ('{"kind": "List", "items": [', f"{json.dumps(item)},", "{}]}"),
    }
    start, repeated, end = texts[form]
    text = start + "".join(repeated.replace("NODE", f"node-{number}") for number in range(200)) + end
    repo.write({"dump": text})
    read_objects("dump")  # The first call loads modules.
    tracemalloc.start()
    try:
        assert len(read_objects("dump")) == 200
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak < 8 * len(text)


def test_a_lack_of_memory_is_a_clear_error(repo, monkeypatch):
    def fail(dump):
        raise MemoryError

    monkeypatch.setattr("dralint.model.clusters.inventory_reader.read_yaml", fail)
    result = repo.write({"dump": LIST}).run("--inventory=dump")
    assert result.code == 2
    assert "not enough memory to read the inventory dump" in result.err
