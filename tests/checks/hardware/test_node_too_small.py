"""The rule node-too-small."""

import pytest

from tests.checks.helpers import described
from tests.scheduler.helpers import ONE_NODE, findings_on
from tests.support import objects as o


@pytest.mark.parametrize(
    ("served", "rules"), [("example.com/nic", []), ("example.com/disk", ["node-too-small"]), ("${X}", [])]
)
def test_a_limit_that_no_node_lists_needs_a_class_that_may_serve_it(repo, served, rules):
    cluster = [*ONE_NODE, o.resource_slice("a", 1, driver="nic.example.com")]
    nic_class = o.device_class("nic.example.com", extendedResourceName=served)
    pod = o.pod(containers=[o.container(limits={"example.com/nic": 1})])
    assert [finding["rule"] for finding in findings_on(repo, cluster, nic_class, o.template(), pod)] == rules


@pytest.mark.parametrize(
    ("spec", "text", "help"),
    [
        ({"containers": [o.container(requests={"cpu": 9}, limits={"cpu": 10})]}, "cpu: 9", "ask for less cpu"),
        (
            {"containers": [o.container(), o.container("big", (), limits={"memory": "9Ti"})]},
            "memory: 9Ti",
            "less memory",
        ),
        ({"nodeSelector": {"pool": "x"}}, "nodeSelector", "let the pod run"),
    ],
)
def test_it_points_at_what_the_node_cannot_give(repo, spec, text, help):
    (finding,) = findings_on(repo, ONE_NODE, o.template(), o.pod(**spec))
    assert described(repo, finding) == ("node-too-small", "error", "app", text)
    assert finding["message"].startswith('Pod "app" would get no node')
    assert help in finding["help"]


def test_a_missing_toleration_is_shown_at_the_claim(repo):
    cluster = [o.device_class(), o.node("a", taints=[{"key": "gpu", "effect": "NoSchedule"}]), o.resource_slice("a", 1)]
    (finding,) = findings_on(repo, cluster, o.template(), o.pod())
    assert described(repo, finding) == ("node-too-small", "error", "app", "one-gpu")


@pytest.mark.parametrize(
    ("kind", "cpu", "severity"),
    [("Job", 5, "warning"), ("CronJob", 5, "warning"), ("Job", 9, "error"), ("StatefulSet", 5, "error")],
)
def test_the_pods_of_a_job_take_turns_if_one_fits(repo, kind, cpu, severity):
    workload = o.workload(kind, replicas=2, containers=[o.container(requests={"cpu": cpu})])
    (finding,) = findings_on(repo, ONE_NODE, o.template(), workload)
    assert (finding["rule"], finding["severity"]) == ("node-too-small", severity)


@pytest.mark.parametrize(
    ("devices_on_b", "words"),
    [
        (1, "the devices exist, but node b has the taint gpu, which is not tolerated"),
        (0, "the pod selects node b, but the devices are elsewhere, as on node a"),
    ],
)
def test_it_blames_the_node_that_the_pod_selects(repo, devices_on_b, words):
    nodes = [o.node("a"), o.node("b", taints=[{"key": "gpu", "effect": "NoSchedule"}])]
    cluster = [o.device_class(), *nodes, o.resource_slice("a", 1), o.resource_slice("b", devices_on_b)]
    (finding,) = findings_on(repo, cluster, o.template(), o.pod(nodeSelector={o.HOSTNAME: "b"}))
    assert finding["message"].endswith(words)
