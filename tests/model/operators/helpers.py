from tests.support.objects import NVIDIA, thing

CLAIMS = [{"name": "gpu", "resourceClaimTemplateName": "one-gpu"}]


def uses(name="gpu"):
    return {"resources": {"claims": [{"name": name}]}}


def quota(devices, namespace="ml"):
    hard = {f"{NVIDIA}.deviceclass.resource.k8s.io/devices": str(devices)}
    return thing("v1", "ResourceQuota", "gpus", namespace, spec={"hard": hard})


def devices_asked_for(repo, *objects):
    """How many GPUs the namespace "ml" is charged for."""
    repo.write({"app.yaml": [*objects, quota(0)]})
    findings = [finding for finding in repo.findings() if finding["rule"] == "quota-exceeded"]
    return int(findings[0]["message"].split()[-1]) if findings else 0
