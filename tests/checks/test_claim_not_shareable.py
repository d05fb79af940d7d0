"""claim-not-shareable: the mistake, and the look-alikes that are correct."""

import pytest

from tests.checks.helpers import described, related_texts
from tests.support import objects as o


@pytest.mark.parametrize(
    ("users", "found"),
    [
        ([o.workload(replicas=2, claim="team-gpu", affinity=o.apart())], 1),
        ([o.workload(replicas=2, claim="team-gpu", affinity=o.apart("other"))], 0),
        ([o.workload("DaemonSet", claim="team-gpu", nodeSelector={o.HOSTNAME: "a"})], 0),
        ([o.pod(name, claim="team-gpu", nodeSelector={o.HOSTNAME: name}) for name in "ab"], 1),
    ],
)
def test_a_nodes_gpu_cannot_be_shared_across_nodes(repo, users, found):
    assert repo.rules_for(o.claim(), *users) == ["claim-not-shareable"] * found


def test_only_the_last_user_is_reported_and_names_the_others(repo):
    pods = [o.pod(name, claim="team-gpu", nodeSelector={o.HOSTNAME: name}) for name in "abc"]
    finding = repo.write({"app.yaml": [o.claim(), *pods]}).one()
    assert described(repo, finding) == ("claim-not-shareable", "error", "c", "team-gpu")
    assert "different nodes" in finding["message"]
    assert related_texts(repo, finding) == ["team-gpu", "team-gpu"]
    assert '"a"' in finding["related"][0]["message"]


def test_a_template_before_the_claim_hides_nothing(repo):
    refs = [{"name": "own", "resourceClaimTemplateName": "one-gpu"}, {"name": "gpu", "resourceClaimName": "team-gpu"}]
    agent = o.workload("DaemonSet", resourceClaims=refs, containers=[o.container(uses=["own", "gpu"])])
    assert "DaemonSet" in repo.write({"app.yaml": [o.template(), o.claim(), agent]}).one()["message"]


CPUS = o.request("cpus", "dra.cpu")


def uses(*requests):
    return [{"name": "gpu", "request": request} for request in requests]


@pytest.mark.parametrize(
    "users", [[o.workload(replicas=2, claim="team-gpu")], [o.pod(name, claim="team-gpu") for name in "ab"]]
)
def test_pods_cannot_share_a_claim_for_cpus(repo, users):
    finding = repo.write({"app.yaml": [o.claim(requests=[CPUS]), *users]}).one()
    assert (finding["rule"], finding["severity"]) == ("claim-not-shareable", "error")
    assert "one container only" in finding["message"]


@pytest.mark.parametrize(("requests", "is_reported"), [(["gpu"], False), (["gpu", "cpus"], True)])
def test_a_second_pod_may_use_the_other_requests_of_a_claim_for_cpus(repo, requests, is_reported):
    second = o.pod("b", claim="team-gpu", containers=[o.container(uses=uses(*requests))])
    rules = repo.rules_for(o.claim(requests=[o.request(), CPUS]), o.pod("a", claim="team-gpu"), second)
    assert rules == ["claim-not-shareable"] * is_reported


def test_replicas_may_have_cpus_from_a_template(repo):
    assert repo.rules_for(o.template(requests=[CPUS]), o.workload(replicas=2)) == []


@pytest.mark.parametrize(
    ("spec", "severity"),
    [
        ({"containers": [o.container("first"), o.container("second")]}, "error"),
        ({"containers": [o.container("first", uses("cpus")), o.container("second", uses("more"))]}, "error"),
        ({"initContainers": [o.container("first") | {"restartPolicy": "Always"}]}, "error"),
        ({"initContainers": [o.container("first")]}, "warning"),
    ],
)
def test_containers_cannot_share_a_claim_for_cpus(repo, spec, severity):
    template = o.template(requests=[CPUS, o.request("more", "dra.cpu")])
    finding = repo.write({"app.yaml": [template, o.pod(**spec)]}).one()
    assert described(repo, finding) == ("claim-not-shareable", severity, "app", "gpu")
    assert [place["message"] for place in finding["related"]] == ['container "first" uses it too']


CPUS_OR_GPU = {
    "name": "cpus",
    "firstAvailable": [{"name": "a", "deviceClassName": "dra.cpu"}, {"name": "b", "deviceClassName": o.NVIDIA}],
}


@pytest.mark.parametrize(
    ("requests", "first", "second"),
    [
        ([o.request()], ["gpu"], ["gpu"]),
        ([CPUS_OR_GPU], ["gpu"], ["gpu"]),
        ([o.request(), CPUS], ["gpu"], uses("gpu")),
        ([o.request(), CPUS], ["gpu"], uses("${REQUEST}")),
        ([CPUS], ["gpu"], ["${CLAIM}"]),
        ([CPUS, o.request("more", "dra.cpu")], uses("cpus", "more"), []),
    ],
)
def test_one_container_with_the_cpus_is_right(repo, requests, first, second):
    pod = o.pod(containers=[o.container("first", first), o.container("second", second)])
    assert repo.rules_for(o.template(requests=requests), pod) == []
