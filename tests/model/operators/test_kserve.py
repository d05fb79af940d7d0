import pytest

from tests.model.operators.helpers import CLAIMS, devices_asked_for, uses
from tests.support.findings import found, skip_reasons
from tests.support.objects import claim, template, thing

TEMPLATE = template(namespace="ml")
ANNOTATION = "serving.kserve.io/exp-dra-"


def runtime(kind="ClusterServingRuntime", namespace=None, container=None, **spec):
    containers = [{"name": "kserve-container", "image": "server", **(container or {})}]
    formats = [{"name": "vllm", "autoSelect": True}]
    spec = {"supportedModelFormats": formats, "containers": containers, **spec}
    return thing("serving.kserve.io/v1alpha1", kind, "vllm", namespace, spec=spec)


def service(model=None, runtime="vllm", **predictor):
    model = {"modelFormat": {"name": "vllm"}, **({"runtime": runtime} if runtime else {}), **(model or {})}
    spec = {"predictor": {"model": model, **predictor}}
    return thing("serving.kserve.io/v1beta1", "InferenceService", "chat", "ml", spec=spec)


def llm_service(annotations=None, **spec):
    annotations = {ANNOTATION + key: value for key, value in (annotations or {}).items()}
    return thing("serving.kserve.io/v1alpha1", "LLMInferenceService", "chat", "ml", annotations=annotations, spec=spec)


def llm_config(namespace="ml", **spec):
    return thing("serving.kserve.io/v1alpha1", "LLMInferenceServiceConfig", "gpu", namespace, spec=spec)


@pytest.mark.parametrize("named", ["vllm", None])
def test_the_service_may_declare_what_the_runtime_uses(repo, named):
    objects = [TEMPLATE, runtime(container=uses()), service(runtime=named, resourceClaims=CLAIMS)]
    assert found(repo, *objects, notes=True) == []


def test_a_typo_in_the_runtime_is_reported_there(repo):
    repo.write(
        {"runtime.yaml": runtime(container=uses("gpus")), "app.yaml": [TEMPLATE, service(resourceClaims=CLAIMS)]}
    )
    repo.write({".dralint.yaml": ""})
    for named_files in ([], ["runtime.yaml"]):
        finding = repo.one(*named_files)
        assert (finding["rule"], finding["path"], repo.text_at(finding)) == ("undeclared-claim", "runtime.yaml", "gpus")


def test_a_claim_that_neither_half_attaches(repo):
    assert found(repo, TEMPLATE, runtime(), service(resourceClaims=CLAIMS)) == [("unattached-claim", "gpu")]


def test_the_runtimes_limit_beside_the_services_claim(repo):
    with_limit = runtime(container={"resources": {"limits": {"nvidia.com/gpu": 1}}})
    findings = found(repo, TEMPLATE, with_limit, service(uses(), resourceClaims=CLAIMS))
    assert findings == [("double-request", "nvidia.com/gpu: 1")]
    assert repo.one()["fix"] is None  # Other services may need the runtime's limit.


def test_the_namespaces_runtime_wins_over_the_clusters(repo):
    own = runtime("ServingRuntime", "ml", container=uses())
    assert found(repo, TEMPLATE, runtime(), own, service(resourceClaims=CLAIMS)) == []


def test_the_runtime_of_another_namespace_is_not_used(repo):
    other = runtime("ServingRuntime", "vision", container=uses())
    assert found(repo, TEMPLATE, runtime(), other, service(resourceClaims=CLAIMS)) == [("unattached-claim", "gpu")]


def test_without_its_runtime_the_pod_is_unknown(repo):
    assert found(repo, TEMPLATE, service(resourceClaims=CLAIMS), notes=True) == []
    (reason,) = skip_reasons(repo)
    assert 'the ServingRuntime or ClusterServingRuntime "vllm" is not in view' in reason


def test_a_runtime_alone_may_be_completed(repo):
    assert found(repo, runtime(container=uses())) == []


def test_min_replicas_is_the_number_of_pods(repo):
    assert devices_asked_for(repo, TEMPLATE, runtime(), service(uses(), resourceClaims=CLAIMS, minReplicas=3)) == 3


@pytest.mark.parametrize("namespace", ["ml", "kserve"])
def test_a_config_is_merged_below_the_service(repo, namespace):
    config = llm_config(namespace, template={"resourceClaims": CLAIMS}, replicas=2)
    chat = llm_service(baseRefs=[{"name": "gpu"}], template={"containers": [{"name": "main", **uses()}]})
    assert found(repo, TEMPLATE, config, chat, notes=True) == []
    assert devices_asked_for(repo, TEMPLATE, config, chat) == 2


def test_workers_are_counted(repo):
    pod = {"resourceClaims": CLAIMS, "containers": [{"name": "main", **uses()}]}
    chat = llm_service(template=pod, worker=pod, replicas=2, parallelism={"pipeline": 3})
    assert devices_asked_for(repo, TEMPLATE, chat) == 6


def test_annotations_make_a_template(repo):
    chat = llm_service({"device-class": "gpu.nvidia.com", "device-count": "4"}, replicas=2)
    assert found(repo, chat, notes=True) == []
    assert devices_asked_for(repo, chat) == 8


@pytest.mark.parametrize(
    ("annotations", "expected"),
    [
        ({"device-class": "gpu.nvidia.con"}, ("unknown-device-class", "gpu.nvidia.con")),
        ({"device-class": "gpu.nvidia.com", "device-count": "0"}, ("invalid-value", "'0'")),
        ({"device-class": "gpu.nvidia.com", "container-name": "mian"}, ("unattached-claim", "mian")),
        ({"device-class": "gpu.nvidia.com", "device-count": "two"}, ("invalid-value", "two")),
        ({"deviceclass": "gpu.nvidia.com"}, ("unattached-claim", "annotations")),
        ({"device-count": "2"}, ("invalid-value", "'2'")),
    ],
)
def test_mistakes_in_the_annotations(repo, annotations, expected):
    assert found(repo, llm_service(annotations)) == [expected]


def test_each_line_of_the_annotation_is_a_selector(repo):
    repo.write(
        {
            "app.yaml": f"""\
apiVersion: serving.kserve.io/v1alpha1
kind: LLMInferenceService
metadata:
  name: chat
  annotations:
    {ANNOTATION}device-class: gpu.nvidia.com
    {ANNOTATION}cel-selector: |
      device.driver == 'gpu.nvidia.com'
      device.atributes['gpu.nvidia.com'].type == 'gpu'
spec: {{}}
"""
        }
    )
    finding = repo.one()
    assert (finding["rule"], finding["line"]) == ("invalid-selector", 9)


LIMIT = {"resources": {"limits": {"nvidia.com/gpu": 1}}}


def other_runtime(format=None, **spec):
    formats = [{"name": "vllm", "autoSelect": True, **(format or {})}]
    made = runtime(container=LIMIT, **spec)
    return made | {"metadata": {"name": "other"}, "spec": made["spec"] | {"supportedModelFormats": formats}}


@pytest.mark.parametrize(
    ("other", "rules"),
    [
        (other_runtime({"priority": 2}), ["double-request"]),
        (other_runtime({"autoSelect": False}), []),
        (other_runtime({"priority": 2}, protocolVersions=["v2"]), []),
    ],
)
def test_a_runtime_is_chosen_by_protocol_and_priority(repo, other, rules):
    assert repo.rules_for(TEMPLATE, runtime(), other, service(uses(), runtime=None, resourceClaims=CLAIMS)) == rules
    assert skip_reasons(repo) == []


def test_a_finding_in_a_runtime_shows_the_service(repo):
    repo.write({"app.yaml": [TEMPLATE, runtime(container=LIMIT), service(uses(), resourceClaims=CLAIMS)]})
    assert "chat" in map(repo.text_at, repo.one()["related"])


def test_a_missing_runtime_is_listed_if_another_has_claims(repo):
    assert found(repo, TEMPLATE, runtime(container=uses(), resourceClaims=CLAIMS), service(runtime="vlm")) == []
    (reason,) = skip_reasons(repo)
    assert '"vlm" is not in view' in reason


@pytest.mark.parametrize(("canary_runtime", "is_checked"), [("vllm", True), ("other", False)])
def test_a_canary_uses_its_template(repo, canary_runtime, is_checked):
    chat = service()
    predictor = service(uses(), runtime=canary_runtime, resourceClaims=CLAIMS)["spec"]["predictor"]
    chat["spec"]["canary"] = [{"predictor": {"name": "next", **predictor}}]
    assert found(repo, TEMPLATE, runtime(), chat, notes=True) == []
    assert (skip_reasons(repo) == []) == is_checked
    assert (devices_asked_for(repo, TEMPLATE, runtime(), chat) == 1) == is_checked


def test_several_nodes_always_get_a_limit(repo):
    chat = service(uses(), resourceClaims=CLAIMS, workerSpec={"pipelineParallelSize": 2})
    assert found(repo, TEMPLATE, runtime(), chat) == [("double-request", "workerSpec")]


def test_the_projects_copy_of_a_preset_is_merged(repo):
    preset = llm_config(template={"resourceClaims": CLAIMS}) | {"metadata": {"name": "kserve-config-llm-template"}}
    chat = llm_service(template={"containers": [{"name": "main", **uses()}]})
    assert found(repo, TEMPLATE, preset, chat, notes=True) == []
    assert found(repo, chat) == [("undeclared-claim", "gpu")]


def test_anti_affinity_by_kserves_own_label(repo):
    selector = {"matchLabels": {"serving.kserve.io/inferenceservice": "chat"}}
    term = {"topologyKey": "kubernetes.io/hostname", "labelSelector": selector}
    affinity = {"podAntiAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": [term]}}
    named = [{"name": "gpu", "resourceClaimName": "team-gpu"}]
    chat = service(uses(), resourceClaims=named, minReplicas=3, affinity=affinity)
    assert repo.rules_for(claim(namespace="ml"), runtime(), chat) == ["claim-not-shareable"]


def test_the_annotations_do_nothing_on_an_inference_service(repo):
    chat = service()
    chat["metadata"]["annotations"] = {f"{ANNOTATION}device-class": "gpu.nvidia.com"}
    assert found(repo, runtime(), chat) == [("unattached-claim", "gpu.nvidia.com")]
