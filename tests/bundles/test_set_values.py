"""Helm's --set syntax."""

import json
import subprocess

import pytest

from dralint.bundles.helm.set_values import layer_that_sets, parse_name, parse_value
from dralint.bundles.helm.values import merge_values
from dralint.source.nodes import wrap
from tests.support.helm import needs_helm

EARLIER = {"list": [{"a": 1, "b": 2}, {"a": 3}], "map": {"a": 1}}
SETTINGS = [
    ("map.b", "text", {"map": {"a": 1, "b": "text"}}),
    (r"nvidia\.com/gpu", "1", {"nvidia.com/gpu": 1}),
    ("list[0].b", "TRUE", {"list": [{"a": 1, "b": True}, {"a": 3}]}),
    ("new[1]", "007", {"new": [None, "007"]}),
    ("new[0][0]", "1.5", {"new": [["1.5"]]}),
    ("new", r"{a,0,b\,c}", {"new": ["a", 0, "b,c"]}),
    ("new", "-3", {"new": -3}),
    ("new", "", {"new": ""}),
]


@pytest.mark.parametrize(("name", "text", "changes"), SETTINGS)
def test_a_setting_is_put_on_top_of_earlier_values(name, text, changes):
    layer = layer_that_sets(wrap(EARLIER), parse_name(name), parse_value(wrap(text)))
    assert merge_values([wrap(EARLIER), layer]).plain() == EARLIER | changes


@needs_helm
@pytest.mark.parametrize(("name", "text", "changes"), SETTINGS)
def test_helm_agrees(repo, name, text, changes):
    repo.write({"c/Chart.yaml": {"apiVersion": "v2", "name": "c", "version": "1.0.0"}, "earlier.yaml": EARLIER})
    repo.write({"c/templates/values.yaml": "{{ toJson .Values }}"})
    command = ["helm", "template", "./c", "--values", "earlier.yaml", "--set", f"{name}={text}"]
    output = subprocess.run(command, capture_output=True, encoding="utf-8", check=True).stdout
    assert json.loads(output[output.index("{") :]) == EARLIER | changes


@pytest.mark.parametrize(
    "name", ["", "a.", "a..b", "a[x]", "a[-1]", "a[99999]", "[0]", "a=b", "${KEY}", "a." * 200 + "a"]
)
def test_a_name_that_is_not_valid_has_no_steps(name):
    assert parse_name(name) is None


def test_a_placeholder_is_no_list():
    assert parse_value(wrap("{{gpu}}")).is_unknown
