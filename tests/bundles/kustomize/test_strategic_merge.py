"""How a strategic merge patch combines lists and mappings."""

import pytest

from dralint.bundles.kustomize.patching.strategic_merge import merge
from dralint.source.nodes import wrap

APP = {"name": "app", "image": "app:1"}
LOG = {"name": "log", "image": "log:1"}


@pytest.mark.parametrize(
    ("patch", "expected"),
    [
        ([{"name": "log", "tty": True}], [{**LOG, "tty": True}, APP]),
        ([{"name": "new"}], [{"name": "new"}, APP, LOG]),
        ([{"name": "app", "$patch": "delete"}], [LOG]),
        ([{"name": "app", "$patch": "replace"}], [{"name": "app"}, LOG]),
        ([{"name": "app", "image": None}], [{"name": "app"}, LOG]),
        ([{"$patch": "replace"}, {"name": "new"}], [{"name": "new"}]),
    ],
)
def test_containers_are_merged_by_name(patch, expected):
    merged = merge(wrap({"containers": [APP, LOG]}), wrap({"containers": patch}), is_built_in_kind=True)
    assert merged.plain() == {"containers": expected}


def test_the_lists_of_a_custom_resource_are_replaced_whole():
    merged = merge(wrap({"containers": [APP]}), wrap({"containers": [LOG]}), is_built_in_kind=False)
    assert merged.plain() == {"containers": [LOG]}
