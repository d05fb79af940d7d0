"""Reading inventory files."""

import json
import re

import pytest

from dralint.model.clusters.inventory_reader import read_objects
from tests.scheduler.helpers import ONE_NODE
from tests.support import objects as o


@pytest.mark.parametrize(
    ("right", "wrong", "message"),
    [
        ("80Gi", "80GB", "is not a quantity"),
        ("128Gi", "128GB", "is not a quantity"),
        ("kind: Node", "kind: node", "did you mean"),
        ("attributes: {}", "attributes: {type: gpu}", "with its type"),
    ],
)
def test_a_mistake_in_a_hand_written_inventory_has_a_position(repo, right, wrong, message):
    repo.write({"cluster.yaml": o.dump(*ONE_NODE).replace(right, wrong)})
    result = repo.run("why", "--inventory=cluster.yaml")
    assert result.code == 2
    assert re.match(rf"dralint: cluster.yaml:\d+:\d+: .*{message}", result.err)


def test_the_items_of_a_typed_list_get_its_kind(tmp_path):
    path = tmp_path / "nodes.json"
    path.write_text(json.dumps({"kind": "NodeList", "items": [{"metadata": {"name": "a"}}]}))
    assert read_objects(str(path)) == [{"kind": "Node", "metadata": {"name": "a"}}]
