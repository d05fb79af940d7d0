"""A spec that was found valid once is not checked again, and that hides nothing."""

from dralint.admission import valid_specs
from tests.support import objects as o


def test_the_metadata_of_a_copy_is_still_checked(repo):
    misspelt = o.template(name="third")
    misspelt["metadata"]["lables"] = {"team": "vision"}
    repo.write({"a.yaml": o.template(), "b.yaml": o.template(name="Second"), "c.yaml": misspelt})
    found = {(finding["path"], finding["rule"]) for finding in repo.report("--ignore", "unused-claim")["findings"]}
    assert found == {("b.yaml", "invalid-value"), ("c.yaml", "unknown-field")}


def test_a_mistake_is_reported_in_each_copy(repo):
    requests = [o.request(name="Not a name")]
    repo.write({f"{name}.yaml": o.template(name=name, requests=requests) for name in "ab"})
    assert repo.rules("--ignore", "unused-claim") == ["invalid-value", "invalid-value"]


def test_a_spec_that_suits_one_api_version_is_checked_for_another(repo):
    older = {**o.template(name="older"), "apiVersion": "resource.k8s.io/v1beta1"}
    repo.write({"a.yaml": o.template(), "b.yaml": older})
    assert "request-shape" in repo.rules("--kubernetes-version", "1.34")


def test_only_so_many_specs_are_kept():
    for number in range(1000):
        valid_specs.remember(number)
    assert valid_specs.is_known(999)
    assert not valid_specs.is_known(0)
