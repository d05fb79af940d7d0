import pytest

from tests.model.operators.helpers import devices_asked_for
from tests.support.findings import found
from tests.support.objects import claim, device, device_class, resource_slice, template, thing

TEMPLATE = template(namespace="ml")
BY_TEMPLATE = {"resourceClaimTemplateName": "one-gpu"}


def service(*dra_resources, **spec):
    spec = {"draResources": list(dra_resources), **spec}
    return thing("apps.nvidia.com/v1alpha1", "NIMService", "llama", "ml", spec=spec)


def created(**fields):
    return {"claimCreationSpec": {"devices": [{"name": "gpu", **fields}]}}


def test_a_named_template_is_used_once_for_each_replica(repo):
    assert found(repo, TEMPLATE, service(BY_TEMPLATE), notes=True) == []
    assert devices_asked_for(repo, TEMPLATE, service(BY_TEMPLATE, replicas=3)) == 3


@pytest.mark.parametrize(
    ("nim", "expected"),
    [
        (service({"resourceClaimTemplateName": "one-gpus"}), ("claim-not-found", "one-gpus")),
        (service({"resourceClaimName": "one-gpu"}), ("wrong-claim-kind", "one-gpu")),
        (service({**BY_TEMPLATE, "requests": ["gpus"]}), ("unknown-request", "gpus")),
        (service(BY_TEMPLATE, resources={"limits": {"nvidia.com/gpu": 1}}), ("double-request", "nvidia.com/gpu: 1")),
        (service(BY_TEMPLATE, resources={"claims": [{"name": "gpu"}]}), ("invalid-value", "claims")),
        (service(created(capacitySelectors=[{"key": "memory", "op": "Gt", "value": "1Gi"}])), ("invalid-value", "Gt")),
        (service(created(celExpressions=["true"], capacitySelectors=[])), ("invalid-value", "celExpressions")),
        (service(created(deviceClassName="gpu.nvidia.con")), ("unknown-device-class", "gpu.nvidia.con")),
    ],
)
def test_the_usual_rules_work(repo, nim, expected):
    assert found(repo, TEMPLATE, nim) == [expected]


def test_a_named_claim_cannot_have_replicas(repo):
    nim = service({"resourceClaimName": "team-gpu"}, replicas=2)
    assert found(repo, claim(namespace="ml"), nim) == [("claim-not-shareable", "team-gpu")]


def test_a_created_claim_is_counted(repo):
    assert devices_asked_for(repo, service(created(count=2), replicas=2)) == 4


@pytest.mark.parametrize(
    ("selectors", "rules"),
    [
        ({"attributeSelectors": [{"key": "productName", "value": {"stringValue": "H100"}}]}, []),
        ({"attributeSelectors": [{"key": "productName", "value": {"stringValue": "L4"}}]}, ["no-matching-device"]),
        ({"capacitySelectors": [{"key": "memory", "op": "GreaterThan", "value": "40Gi"}]}, []),
        ({"capacitySelectors": [{"key": "memory", "op": "GreaterThan", "value": "90Gi"}]}, ["no-matching-device"]),
    ],
)
def test_structured_selectors_are_run_on_the_inventory(repo, selectors, rules):
    inventory = [device_class(), resource_slice("a", [device("gpu-0", attributes={"productName": "H100"})])]
    repo.write({"cluster.yaml": inventory, "app.yaml": service(created(**selectors))})
    assert repo.rules("app.yaml", "--inventory=cluster.yaml") == rules


@pytest.mark.parametrize(("enabled", "rules"), [(True, ["claim-not-shareable"]), (False, [])])
def test_a_pipeline_runs_only_its_enabled_services(repo, enabled, rules):
    spec = service({"resourceClaimName": "team-gpu"}, replicas=2)["spec"]
    services = [{"name": "llama", "enabled": enabled, "spec": spec}]
    pipeline = thing("apps.nvidia.com/v1alpha1", "NIMPipeline", "rag", "ml", spec={"services": services})
    assert repo.rules_for(claim(namespace="ml"), pipeline) == rules
