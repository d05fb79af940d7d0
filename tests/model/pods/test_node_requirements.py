"""What a pod takes of its node, and which other pods it keeps away from."""

import pytest

from dralint.model.pods.node_requirements import NodeRequirements
from tests.support import objects as o


def with_cpu(cpu):
    return o.container(uses=(), requests={"cpu": cpu})


def sidecar(cpu):
    return {**with_cpu(cpu), "restartPolicy": "Always"}


def cpu_of(**spec):
    return NodeRequirements(spec, labels={}, namespace=None).resources["cpu"]


@pytest.mark.parametrize(
    ("init_containers", "total"),
    [
        pytest.param([], 3, id="containers add up"),
        pytest.param([sidecar(1), sidecar(2)], 6, id="sidecars run beside them"),
        pytest.param([with_cpu(2)], 3, id="a small init container has ended by then"),
        pytest.param([with_cpu(7), with_cpu(5)], 7, id="the largest init container counts"),
        pytest.param([sidecar(1), with_cpu(7)], 8, id="an earlier sidecar runs beside it"),
        pytest.param([with_cpu(7), sidecar(1)], 7, id="a later sidecar does not"),
    ],
)
def test_the_requests_of_containers(init_containers, total):
    assert cpu_of(initContainers=init_containers, containers=[with_cpu(1), with_cpu(2)]) == total


def test_a_request_defaults_to_its_limit():
    assert cpu_of(containers=[o.container(limits={"cpu": 4})]) == 4
    assert cpu_of(containers=[o.container(limits={"cpu": 4}, requests={"cpu": 1})]) == 1


def test_the_resources_of_the_pod_itself():
    assert cpu_of(containers=[with_cpu(1)], resources={"requests": {"cpu": 5}}) == 5
    assert cpu_of(containers=[with_cpu(1)], resources={"limits": {"cpu": 5}}) == 1
    assert cpu_of(containers=[o.container()], resources={"limits": {"cpu": 5}}) == 5
    assert cpu_of(containers=[with_cpu(1)], overhead={"cpu": 2}) == 3


@pytest.mark.parametrize(
    ("app", "namespace", "is_kept_off"), [("web", "ml", True), ("db", "ml", False), ("web", "other", False)]
)
def test_anti_affinity_works_both_ways_within_a_namespace(app, namespace, is_kept_off):
    avoiding = NodeRequirements({"affinity": o.apart("web")}, labels={}, namespace="ml")
    other = NodeRequirements({}, labels={"app": app}, namespace=namespace)
    assert avoiding.has_anti_affinity_with(other) is is_kept_off
    assert other.has_anti_affinity_with(avoiding) is is_kept_off
