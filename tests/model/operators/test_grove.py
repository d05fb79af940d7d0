import pytest

from tests.model.operators.helpers import devices_asked_for
from tests.support.findings import found
from tests.support.objects import pod_spec, request, template, thing

TEMPLATE = template(namespace="ml")


def clique_set(pod=None, sharing=(), **fields):
    clique = {"name": "worker", "spec": {"replicas": 3, "podSpec": pod or pod_spec(template=None)}}
    spec = {"replicas": 2, "template": {"cliques": [{**clique, "resourceSharing": list(sharing)}], **fields}}
    return thing("grove.io/v1alpha1", "PodCliqueSet", "llm", "ml", spec=spec)


def test_the_pods_of_a_scaling_group_multiply(repo):
    groups = [{"name": "group", "cliqueNames": ["worker"], "replicas": 4}]
    assert devices_asked_for(repo, TEMPLATE, clique_set(pod_spec(), podCliqueScalingGroups=groups)) == 24


def test_a_shared_template_makes_a_claim_for_each_scope(repo):
    assert found(repo, TEMPLATE, clique_set(sharing=[{"name": "one-gpu", "scope": "AllReplicas"}]), notes=True) == []
    assert devices_asked_for(repo, TEMPLATE, clique_set(sharing=[{"name": "one-gpu", "scope": "AllReplicas"}])) == 2
    assert devices_asked_for(repo, TEMPLATE, clique_set(sharing=[{"name": "one-gpu", "scope": "PerReplica"}])) == 6


def test_a_typo_in_the_name_of_a_shared_template(repo):
    sharing = [{"name": "one-gpus", "scope": "PerReplica"}]
    assert found(repo, TEMPLATE, clique_set(sharing=sharing)) == [("claim-not-found", "one-gpus")]


def test_a_shared_template_may_be_in_another_namespace(repo):
    sharing = [{"name": "one-gpu", "namespace": "shared", "scope": "PerReplica"}]
    assert found(repo, template(namespace="shared"), clique_set(sharing=sharing), notes=True) == []


def test_an_inner_template_is_checked(repo):
    inner = template(requests=[request(device_class="gpu.nvidia.con")])["spec"]
    llm = clique_set(
        sharing=[{"name": "inner", "scope": "PerReplica"}],
        resourceClaimTemplates=[{"name": "inner", "templateSpec": inner}],
    )
    assert found(repo, llm, notes=True) == [("unknown-device-class", "gpu.nvidia.con")]


@pytest.mark.parametrize("namespace", ["shared", ""])
def test_the_claims_of_a_shared_template_are_charged_to_the_sets_own_namespace(repo, namespace):
    llm = clique_set(sharing=[{"name": "one-gpu", "namespace": namespace, "scope": "AllReplicas"}])
    assert devices_asked_for(repo, template(namespace=namespace or "ml"), llm) == 2
