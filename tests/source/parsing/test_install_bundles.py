"""Large files of CRDs are not parsed, and the objects beside them are checked as usual."""

import json

import pytest

from dralint.source.parsing import full_parser
from dralint.source.parsing.parser import parse
from dralint.source.text import Source
from tests.support import objects as o

SCHEMA = "".join(f"    field{number}:\n      description: naïve resourceClaims\n" for number in range(2000))
CRD = f"""\
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: models.example.com
spec:
  versions:
{SCHEMA}"""
WRONG_POD = o.dump(o.thing("v1", "Pod", "app", spec={"containers": [o.container(uses=["gpus"])]}))


@pytest.fixture
def parsed_texts(monkeypatch):
    texts = []
    events = full_parser._events
    monkeypatch.setattr(full_parser, "_events", lambda text: texts.append(text) or events(text))
    return texts


@pytest.mark.parametrize("status", ["", "status:\n  conditions: []\n"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_mistake_between_two_crds_is_found_at_its_line(repo, parsed_texts, status, newline):
    text = f"{CRD}{status}---\n{WRONG_POD}---\n{CRD}".replace("\n", newline)
    report = repo.write({"install.yaml": text}).report()
    (finding,) = report["findings"]
    assert (finding["rule"], repo.text_at(finding)) == ("undeclared-claim", "gpus")
    assert report["skipped"] == []
    assert 0 < sum(map(len, parsed_texts)) < 1000


def test_a_crd_keeps_its_name_and_its_spec_is_unknown():
    (crd,) = parse(Source("a.yaml", CRD)).roots
    assert crd.at("metadata", "name").text == "models.example.com"
    assert crd.get("spec").is_unknown


def test_a_missing_separator_after_a_crd_hides_nothing(repo):
    assert "undeclared-claim" in repo.write({"install.yaml": CRD + WRONG_POD}).rules()


def test_a_syntax_error_beside_a_crd_is_at_its_line(repo):
    finding = repo.write({"install.yaml": f"{CRD}---\n{WRONG_POD}\tkey: 1\n"}).one()
    assert (finding["rule"], finding["line"]) == ("invalid-yaml", f"{CRD}---\n{WRONG_POD}".count("\n") + 1)


def test_a_fix_beside_a_crd_changes_nothing_else(repo):
    text = f"{CRD}---\n{o.dump(o.template())}".replace("deviceClassName", "deviceClassname")
    repo.write({"install.yaml": text}).run("check", "--fix", "--unsafe-fixes")
    assert repo.read("install.yaml") == text.replace("deviceClassname", "deviceClassName")


def test_only_the_namespace_of_an_install_bundle_is_parsed(repo, parsed_texts):
    services = [o.thing("v1", "Service", f"service-{number}") for number in range(50)]
    bundle = f"{CRD}---\n{o.dump(*services, o.thing('v1', 'Namespace', 'ops'), *services)}"
    claim = o.template(namespace="ops", requests=[o.request(adminAccess=True)])
    finding = repo.write({"install.yaml": bundle, "claim.yaml": claim}).one()
    assert finding["rule"] == "admin-access-label"
    assert [repo.text_at(place) for place in finding["related"]] == ["ops"]
    assert not any("Service" in text for text in parsed_texts)


def test_large_json_that_is_no_object_is_not_parsed(repo, parsed_texts):
    definitions = {f"Pod{number}": {"resourceClaims": {"type": "array"}} for number in range(500)}
    report = repo.write({"swagger.json": json.dumps({"definitions": definitions})}).report()
    assert (report["findings"], report["skipped"], parsed_texts) == ([], [], [])
