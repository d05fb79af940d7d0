"""The operations of a JSON patch."""

import pytest

from dralint.bundles.kustomize.patching.json_patch import PatchError, apply_operation
from dralint.source.nodes import wrap


def apply(operation):
    return apply_operation(wrap({"list": ["a", "b"], "a/b": 1}), wrap(operation)).plain()


@pytest.mark.parametrize(
    ("operation", "expected"),
    [
        ({"op": "add", "path": "/list/-", "value": "c"}, ["a", "b", "c"]),
        ({"op": "add", "path": "/list/2", "value": "c"}, ["a", "b", "c"]),
        ({"op": "add", "path": "/list/0", "value": "c"}, ["c", "a", "b"]),
        ({"op": "replace", "path": "/list/-1", "value": "c"}, ["a", "c"]),
        ({"op": "add", "path": "/list/-1", "value": "c"}, ["a", "b", "c"]),
        ({"op": "test", "path": "/missing", "value": None}, ["a", "b"]),
        ({"op": "remove", "path": "/list/0"}, ["b"]),
        ({"op": "move", "from": "/list/0", "path": "/list/-"}, ["b", "a"]),
        ({"op": "copy", "from": "/a~1b", "path": "/list/1"}, ["a", 1, "b"]),
        ({"op": "test", "path": "/list/0", "value": "a"}, ["a", "b"]),
    ],
)
def test_an_operation_on_a_list(operation, expected):
    assert apply(operation) == {"list": expected, "a/b": 1}


@pytest.mark.parametrize(
    ("operation", "cause"),
    [
        ({"op": "add", "path": "/list/3", "value": "c"}, "no item 3"),
        ({"op": "replace", "path": "/list/2", "value": "c"}, "no item 2"),
        ({"op": "add", "path": "/missing/key", "value": "c"}, "no field missing"),
        ({"op": "add", "path": "list", "value": "c"}, "not a JSON pointer"),
        ({"op": "remove", "path": "/missing"}, "no field missing"),
        ({"op": "move", "from": "", "path": "/copy"}, "whole object"),
        ({"op": "test", "path": "/list/0", "value": "b"}, "test fails"),
        ({"op": "append", "path": "/list"}, 'no operation "append"'),
    ],
)
def test_an_operation_that_cannot_apply_says_why(operation, cause):
    with pytest.raises(PatchError, match=cause):
        apply(operation)
