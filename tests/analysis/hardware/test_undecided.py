"""What the scheduler cannot answer is listed as skipped."""

from tests.scheduler.helpers import ONE_NODE
from tests.support import objects as o


def reasons(repo, *objects):
    report = repo.write({"cluster.yaml": ONE_NODE, "app.yaml": list(objects)}).report("--inventory=cluster.yaml")
    return [skip["reason"] for skip in report["skipped"]]


def test_a_workload_with_an_unknown_count(repo):
    (reason,) = reasons(repo, o.template(requests=[o.request(count="${COUNT}")]), o.pod())
    assert 'whether Pod "app" fits is undecided' in reason
    assert "is not known" in reason


def test_a_selector_that_dralint_cannot_evaluate(repo):
    requests = [
        o.request("other", "fpga.acme.example"),
        o.request(selector="'%s'.format([{1: 1, true: 1}]) == device.driver", count="${COUNT}"),
    ]
    (reason,) = reasons(repo, o.claim(requests=requests))
    assert "a selector is not evaluated: dralint does not evaluate a map" in reason


def test_a_selector_that_fails_is_a_finding_and_no_skip(repo):
    assert reasons(repo, o.claim(requests=[o.request(selector="device.attributes['a'].b")])) == []
