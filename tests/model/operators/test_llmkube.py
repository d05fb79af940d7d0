from tests.model.operators.helpers import CLAIMS, devices_asked_for
from tests.support.findings import found
from tests.support.objects import template, thing

API = "inference.llmkube.dev/v1alpha1"
TEMPLATE = template(namespace="ml")


def model(**gpu):
    return thing(API, "Model", "llama", "ml", spec={"hardware": {"gpu": {"resourceClaims": CLAIMS, **gpu}}})


def service(**spec):
    return thing(API, "InferenceService", "chat", "ml", spec={"modelRef": "llama", **spec})


def test_a_count_beside_a_claim_is_a_second_request(repo):
    assert found(repo, TEMPLATE, model(count=1)) == [("double-request", "count: 1")]
    assert found(repo, TEMPLATE, model(), service(resources={"gpu": 1})) == [("double-request", "gpu: 1")]
    assert found(repo, TEMPLATE, model(count=0), service(), notes=True) == []


def test_only_the_service_makes_pods(repo):
    assert devices_asked_for(repo, TEMPLATE, model()) == 0
    assert devices_asked_for(repo, TEMPLATE, model(), service(replicas=3)) == 3


def test_the_help_is_about_the_count_and_not_about_a_limit_that_nobody_wrote(repo):
    finding = repo.write({"app.yaml": [TEMPLATE, model(count=1), service()]}).one()
    assert finding["help"].startswith("remove this value")
    assert finding["fix"] is None


def test_only_an_exclusive_gpu_adds_the_usual_limit(repo):
    for mode, rules in {"exclusive": ["double-request"], "shared": []}.items():
        assert repo.rules_for(TEMPLATE, model(), service(resources={"gpu": 1, "gpuSharing": {"mode": mode}})) == rules


def test_a_resource_name_beside_claims_is_refused(repo):
    assert found(repo, TEMPLATE, model(resourceName="acme.example/gpu")) == [("invalid-value", "acme.example/gpu")]
