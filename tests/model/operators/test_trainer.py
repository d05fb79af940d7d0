from tests.model.operators.helpers import CLAIMS, devices_asked_for, uses
from tests.support.findings import found, skip_reasons
from tests.support.objects import claim, template, thing

API = "trainer.kubeflow.org/v1alpha1"
TEMPLATE = template(namespace="ml")


def jobs(**pod):
    job = {"name": "node", "template": {"spec": {"template": {"spec": pod}}}}
    return {"template": {"spec": {"replicatedJobs": [job]}}}


def runtime(container=None, **pod):
    spec = jobs(containers=[{"name": "node", "image": "torch", **(container or {})}], **pod)
    return thing(API, "ClusterTrainingRuntime", "torch", spec={"mlPolicy": {"numNodes": 2}, **spec})


def job(patch=None, **trainer):
    patches = {"runtimePatches": [{"manager": "me", "trainingRuntimeSpec": jobs(**patch)}]} if patch else {}
    return thing(API, "TrainJob", "train", "ml", spec={"runtimeRef": {"name": "torch"}, "trainer": trainer, **patches})


def test_claims_in_resources_per_node_get_a_note(repo):
    objects = [TEMPLATE, runtime(resourceClaims=CLAIMS), job(resourcesPerNode=uses()["resources"])]
    assert found(repo, *objects) == []
    assert found(repo, *objects, notes=True) == [("unattached-claim", "claims")]


def test_resources_per_node_beside_the_runtimes_claim_gets_a_note(repo):
    objects = [TEMPLATE, runtime(uses(), resourceClaims=CLAIMS), job(resourcesPerNode={"limits": {"cpu": 4}})]
    assert found(repo, *objects) == []
    assert found(repo, *objects, notes=True) == [("unattached-claim", "resourcesPerNode")]


def test_claims_per_node_are_declared_and_attached(repo):
    train = job(resourceClaimsPerNode=CLAIMS, numNodes=3)
    assert found(repo, TEMPLATE, runtime(), train, notes=True) == []
    assert devices_asked_for(repo, TEMPLATE, runtime(), train) == 3
    assert found(repo, runtime(), train) == [("claim-not-found", "one-gpu")]


def test_no_fix_attaches_a_claim_through_resources_per_node(repo):
    repo.write({"app.yaml": [TEMPLATE, runtime(resourceClaims=CLAIMS), job(resourcesPerNode={"limits": {"cpu": 4}})]})
    assert repo.one()["fix"] is None


def test_a_patch_may_declare_what_the_runtime_uses(repo):
    assert found(repo, TEMPLATE, runtime(uses()), job({"resourceClaims": CLAIMS}), notes=True) == []


def test_the_template_must_be_in_the_jobs_namespace(repo):
    findings = found(repo, template(namespace="kubeflow"), runtime(uses(), resourceClaims=CLAIMS), job())
    assert findings == [("cross-namespace-claim", "one-gpu")]


def test_the_number_of_nodes_comes_from_the_job_or_else_the_runtime(repo):
    torch = runtime(uses(), resourceClaims=CLAIMS)
    assert devices_asked_for(repo, TEMPLATE, torch, job(numNodes=5)) == 5
    assert devices_asked_for(repo, TEMPLATE, torch, job()) == 2
    assert devices_asked_for(repo, TEMPLATE, torch) == 0


def test_the_jobs_limit_beside_the_runtimes_claim(repo):
    objects = [
        TEMPLATE,
        runtime(uses(), resourceClaims=CLAIMS),
        job(resourcesPerNode={"limits": {"nvidia.com/gpu": 8}}),
    ]
    assert found(repo, *objects) == [("double-request", "nvidia.com/gpu: 8")]


def test_a_named_claim_works_too(repo):
    named = [{"name": "gpu", "resourceClaimName": "team-gpu"}]
    assert found(repo, claim(namespace="ml"), runtime(uses(), resourceClaims=named), job(numNodes=1), notes=True) == []


def test_without_its_runtime_the_pod_is_unknown(repo):
    assert found(repo, TEMPLATE, job({"containers": [{"name": "node", **uses()}]}), notes=True) == []
    (reason,) = skip_reasons(repo)
    assert 'the ClusterTrainingRuntime "torch" is not in view' in reason
