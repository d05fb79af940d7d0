"""The operators' objects: each is converted where that operator takes claims, or is declined with the reason."""

import os

import pytest

from tests.fixes.legacy import (
    GPU,
    built_pods,
    declined,
    gpu_container,
    legacy,
    migrate,
    to_decide,
    toleration,
    tolerations_of,
)
from tests.support import objects as o
from tests.support.overlays import overlay

KSERVE = "serving.kserve.io/v1beta1"
TRAINER = "trainer.kubeflow.org/v1alpha1"
ARGO = "argoproj.io/v1alpha1"
LLMKUBE = "inference.llmkube.dev/v1alpha1"
NEURON = "aws.amazon.com/neuron"
MIG = "nvidia.com/mig-1g.10gb"
SPOT = {"key": "spot", "operator": "Exists"}


def limits(count=2, resource=GPU):
    return {"limits": {resource: count}}


def pods():
    """The namespace, the number of devices and the tolerations of each pod that gets any device."""
    found = [(pod.namespace, sum(devices.values()), tolerations_of(pod)) for _, pod, devices in built_pods() if devices]
    return sorted(found, key=lambda pod: pod[:2])


def service(name="llm", namespace="ml", mode="Standard", predictor=None, **model):
    spec = {"predictor": {"model": {"modelFormat": {"name": "vllm"}, "runtime": "vllm", **model}, **(predictor or {})}}
    annotations = {"serving.kserve.io/deploymentMode": mode} if mode else None
    return o.thing(KSERVE, "InferenceService", name, namespace, annotations=annotations, spec=spec)


def serving_runtime(count=1, kind="ServingRuntime", namespace="ml", **spec):
    container = o.container("kserve-container", uses=(), **(limits(count) if count else {}))
    return o.thing(KSERVE, kind, "vllm", namespace, spec={"containers": [container], **spec})


def llm(kind="LLMInferenceService", name="llm", namespace="ml", count=2, **spec):
    template = {"template": {"containers": [{"name": "main", "resources": limits(count)}]}} if count else {}
    return o.thing(KSERVE, kind, name, namespace, spec={**template, **spec})


def train_job(name="job", namespace="ml", **trainer):
    return o.thing(TRAINER, "TrainJob", name, namespace, spec={"runtimeRef": {"name": "torch"}, "trainer": trainer})


def training_runtime(count=0, **pod):
    container = o.container("node", uses=(), **(limits(count) if count else {}))
    job = {"name": "node", "template": {"spec": {"template": {"spec": {"containers": [container], **pod}}}}}
    return o.thing(TRAINER, "ClusterTrainingRuntime", "torch", spec={"template": {"spec": {"replicatedJobs": [job]}}})


def workflow(key="container", kind="Workflow", namespace="ml", **spec):
    templates = [{"name": "prepare", "container": {"image": "a"}}, {"name": "train", key: gpu_container("main", 2)}]
    return o.thing(ARGO, kind, "flow", namespace, spec={"templates": templates, **spec})


def model(**gpu):
    return o.thing(LLMKUBE, "Model", "phi", "ml", spec={"hardware": {"gpu": {"enabled": True, **gpu}}})


def llmkube_service(name="phi", **spec):
    return o.thing(LLMKUBE, "InferenceService", name, "ml", spec={"modelRef": "phi", **spec})


def ray(*containers, **group):
    head = {"template": {"spec": o.pod_spec(template=None)}}
    pod = o.pod_spec(template=None, containers=list(containers) or [gpu_container(amount=2)])
    workers = [{"groupName": "work", "replicas": 1, "template": {"spec": pod}, **group}]
    spec = {"enableInTreeAutoscaling": True, "headGroupSpec": head, "workerGroupSpecs": workers}
    return o.thing("ray.io/v1", "RayCluster", "ray", "ml", spec=spec)


NIM = o.thing("apps.nvidia.com/v1alpha1", "NIMService", "nim", "ml", spec={"resources": limits(), "replicas": 1})
CLIQUE = {"name": "work", "spec": {"podSpec": o.pod_spec(template=None, containers=[gpu_container(amount=2)])}}
CONVERTED = {
    "service without its runtime": [service(resources=limits())],
    "service": [service(resources=limits()), serving_runtime(count=0)],
    "runtime": [service(), serving_runtime(2)],
    "service over its runtime": [service(resources=limits()), serving_runtime(1)],
    "llm": [llm()],
    "llm config": [llm(count=0, baseRefs=[{"name": "base"}]), llm("LLMInferenceServiceConfig", "base")],
    "llm shared config": [llm(count=0, baseRefs=[{"name": "b"}]), llm("LLMInferenceServiceConfig", "b", "kserve")],
    "job": [train_job(resourcesPerNode=limits()), training_runtime()],
    "training runtime": [train_job(), training_runtime(2)],
    "job over its runtime": [train_job(resourcesPerNode=limits()), training_runtime(1)],
    "workflow": [workflow()],
    "script": [workflow("script")],
    "cron workflow": [o.thing(ARGO, "CronWorkflow", "c", "ml", spec={"workflowSpec": workflow()["spec"]})],
    "cluster template": [
        workflow(kind="ClusterWorkflowTemplate", namespace=None),
        o.thing(ARGO, "Workflow", "run", "ml", spec={"workflowTemplateRef": {"name": "flow", "clusterScope": True}}),
    ],
    "nim": [NIM],
    "nim pipeline": [
        {**NIM, "kind": "NIMPipeline", "spec": {"services": [{"name": "a", "enabled": True, "spec": NIM["spec"]}]}}
    ],
    "model": [model(count=2), llmkube_service(resources={"gpu": 1})],
    "llmkube service": [model(), llmkube_service(resources={"gpu": 2})],
    "ray": [ray()],
    "grove": [o.thing("grove.io/v1alpha1", "PodCliqueSet", "set", "ml", spec={"template": {"cliques": [CLIQUE]}})],
}


@pytest.mark.parametrize("name", CONVERTED)
def test_the_pod_keeps_its_devices_and_gets_the_toleration(repo, name):
    result = repo.write({"app.yaml": CONVERTED[name]}).run("migrate", "--write")
    assert result.code == 0, result.err
    assert pods() == [("ml", 2, [toleration()])]
    assert not any(pod.limits for _, pod, _ in built_pods())
    assert repo.rules() == []


@pytest.mark.parametrize(
    "objects",
    [
        [service(resources=limits()), serving_runtime(count=0, tolerations=[SPOT])],
        [service(predictor={"tolerations": [SPOT]}), serving_runtime(2)],
        [train_job(resourcesPerNode=limits()), training_runtime(tolerations=[SPOT])],
        [workflow(tolerations=[SPOT])],
    ],
)
def test_the_tolerations_of_another_layer_are_kept(repo, objects):
    migrate(repo, {"app.yaml": objects})
    assert pods() == [("ml", 2, [SPOT, toleration()])]


def test_a_job_whose_runtime_is_not_in_view(repo):
    migrate(repo, {"app.yaml": train_job(resourcesPerNode=limits(), numNodes=2)})
    (job,) = o.load(repo.read("app.yaml"))
    claims = [{"name": "gpu", "resourceClaimTemplateName": "job-node-gpu"}]
    assert job["spec"]["trainer"] == {"numNodes": 2, "resourceClaimsPerNode": claims}
    assert [tolerations_of(pod) for _, pod, _ in built_pods()] == [[toleration()]]


def test_a_cluster_wide_runtime_gets_a_template_in_each_namespace_that_uses_it(repo):
    files = {"runtime.yaml": serving_runtime(2, "ClusterServingRuntime", namespace=None)}
    files |= {"a/app.yaml": [service(namespace="a"), service("second", "a")], "b/app.yaml": service(namespace=None)}
    result = migrate(repo, {**files, "b/kustomization.yaml": o.kustomization("app.yaml", namespace="b")})
    assert [pod[:2] for pod in pods()] == [("a", 2), ("a", 2), ("b", 2)]
    assert sorted(os.listdir("a")) == ["app.yaml", "vllm-gpu-template.yaml"]
    assert "vllm-gpu-template.yaml" in repo.read("b/kustomization.yaml")
    assert any("any other that uses it needs a copy" in line for line in to_decide(result))


def test_an_overlay_keeps_the_count_of_a_service(repo):
    files = {"base/app.yaml": service(resources=limits(1)), "base/kustomization.yaml": o.kustomization("app.yaml")}
    files |= {**overlay("dev"), **overlay("prod", patches=[{"path": "more.yaml"}])}
    migrate(repo, {**files, "prod/more.yaml": service(resources=limits(4))})
    assert [pod[:2] for pod in pods()] == [("dev", 1), ("prod", 4)]


KNATIVE = o.thing("serving.knative.dev/v1", "Service", "fn", spec={"template": legacy()["spec"]["template"]})
TEKTON = o.thing("tekton.dev/v1", "Task", "t", spec={"steps": [{"name": "a", "computeResources": limits()}]})
IN_A_STRING = o.dump({"containers": [{"name": "main", "resources": limits()}]})


@pytest.mark.parametrize(
    ("objects", "reason"),
    [
        ([service(mode="Serverless", resources=limits())], "on Knative, which refuses claims"),
        ([service(resources=limits(), predictor={"workerSpec": {}})], "adds a legacy limit to each pod"),
        ([serving_runtime(1, "ClusterServingRuntime", None)], "no object in view uses it"),
        ([service(resources=limits(0)), serving_runtime(1)], 'InferenceService "llm" (predictor) shares its text'),
        ([train_job(resourcesPerNode={"limits": {"cpu": 1}}), training_runtime(1)], "drops a runtime's claims"),
        ([workflow(podSpecPatch=IN_A_STRING)], "convert it by hand"),
        ([llmkube_service(resources={"gpu": 1})], "that is not in view"),
        ([model(), *(llmkube_service(f"s{n}", resources={"gpu": n}) for n in (1, 2))], "not get the same devices"),
        ([KNATIVE], "Knative refuses a pod with claims"),
        ([TEKTON], "Tekton's pod template has no resourceClaims"),
    ],
)
def test_what_would_not_work_is_declined(repo, objects, reason):
    assert reason in declined(repo, {"app.yaml": objects})


@pytest.mark.parametrize(
    ("objects", "advice"),
    [
        ([ray()], ['set num-gpus to "2"']),
        ([ray(rayStartParams={"num-gpus": "2"})], []),
        ([train_job(), training_runtime(2)], ["numProcPerNode to 2", "needs a copy"]),
        ([train_job(numProcPerNode=2, resourcesPerNode=limits())], ["check your version", "not in view"]),
        ([service(mode=None, resources=limits()), serving_runtime(0)], ["deploymentMode to Standard"]),
        ([service(runtime="kserve-huggingfaceserver", resources=limits())], ["choose their GPU image", "not in view"]),
        ([model(count=1)], ["no place for the toleration"]),
        ([model(count=2), llmkube_service()], ["splits a model"]),
    ],
)
def test_what_the_operator_took_from_the_limit_is_listed(repo, objects, advice):
    lines = to_decide(repo.write({"app.yaml": objects}).run("migrate"))
    assert len(lines) == len(advice)
    assert all(any(words in line for line in lines) for words in advice)


def advice_for(repo, *objects):
    result = repo.write({"app.yaml": list(objects)}).run("migrate")
    assert result.code == 0, result.err
    return "\n".join(to_decide(result))


@pytest.mark.parametrize(
    ("resource", "readers"),
    [
        (GPU, {"Ray", "Trainer", "KServe"}),
        (MIG, {"Ray", "KServe"}),
        ("amd.com/gpu", {"Ray", "Trainer"}),
        ("gpu.intel.com/i915", {"Trainer"}),
        (NEURON, set()),
        ("habana.ai/gaudi", set()),
    ],
)
def test_a_setting_is_listed_only_for_the_limits_that_its_operator_reads(repo, resource, readers):
    advice = advice_for(
        repo,
        ray(o.container(uses=(), limits={resource: 2})),
        train_job(resourcesPerNode=limits(2, resource)),
        service(runtime="kserve-huggingfaceserver", resources=limits(2, resource)),
    )
    settings = {"Ray": "num-gpus", "Trainer": "numProcPerNode", "KServe": "GPU image"}
    assert {operator for operator, setting in settings.items() if setting in advice} == readers


def test_ray_is_told_only_of_the_gpus_of_its_own_container(repo):
    own = o.container(uses=(), limits={NEURON: 12, GPU: 2})
    assert 'set num-gpus to "2"' in advice_for(repo, ray(own, gpu_container("sidecar", 1)))
    assert advice_for(repo, ray(o.container(uses=()), gpu_container("sidecar", 1))) == ""
