"""`forbid: [legacy-limits]` sees a limit wherever it stands."""

import json

import pytest

from tests.support import objects as o
from tests.support.findings import skip_reasons
from tests.support.gpu_users import GPU, custom, legacy_spec, legacy_workload, limits, with_policy

ACME = "acme.example/v1"
LIMIT = "nvidia.com/gpu: 1"
JSON_PATCH = "- {op: add, path: /spec/template/spec/containers/0/resources/limits/nvidia.com~1gpu, value: 4}"


def reported(repo, *objects, files=None):
    with_policy(repo, *objects or [o.thing("v1", "Namespace", "ml")], forbid=["legacy-limits"]).write(files or {})
    return [repo.text_at(finding) for finding in repo.findings()]


def application(**helm):
    source = {"repoURL": "https://charts.example", "chart": "vllm", "helm": helm}
    return custom("argoproj.io/v1alpha1", "Application", source=source, destination={"namespace": "ml"})


def patching_what_is_not_in_view(patch):
    patches = [{"patch": patch, "target": {"kind": "Deployment"}}]
    return o.flux_kustomization("app", "./elsewhere", patches=patches)


def config_map(text):
    return o.thing("v1", "ConfigMap", "settings", data={"values.yaml": text})


@pytest.mark.parametrize(
    "holder",
    [
        custom("tekton.dev/v1", "Task", steps=[{"computeResources": limits()}]),
        custom("serving.knative.dev/v1", "Service", template={"spec": legacy_spec()}),
        custom(ACME, "Thing", resources={**limits(), "requests": {GPU: 1}}),
        custom(ACME, "Thing", resources={"requests": {GPU: 1}}),
        custom(ACME, "Thing", **limits()),
        custom(ACME, "Thing", extraResources={GPU: 1}),
        custom(ACME, "NodePool", resources=limits()),
        custom(ACME, "Thing", workerPool=limits()),
        custom(ACME, "Thing", template={"spec": legacy_spec()}),
        custom(
            "argoproj.io/v1alpha1", "Workflow", templates=[{"name": "a", "initContainers": [{"resources": limits()}]}]
        ),
        custom("kubevirt.io/v1", "VirtualMachineInstance", domain={"resources": limits()}),
        custom("v1", "LimitRange", limits=[{"type": "Container", "default": {GPU: 1}, "max": {GPU: 8}}]),
        o.helm_release({"resources": limits()}),
        o.helm_release({"singleuser": {"extraResource": limits()}}),
        o.helm_release({"extraObjects": [legacy_workload()]}),
        o.helm_release({"controllers": {"app": {"containers": {"app": {"resources": limits()}}}}}),
        application(valuesObject={"resources": limits()}),
        application(values=f"resources:\n  limits:\n    {LIMIT}\n"),
        custom("helm.cattle.io/v1", "HelmChart", valuesContent=f"resources:\n  limits:\n    {LIMIT}\n"),
        config_map(f"resources:\n  limits:\n    {LIMIT}\n"),
    ],
)
def test_each_limit_is_reported_once_at_its_line(repo, holder):
    assert reported(repo, holder) == [LIMIT]


def test_other_spellings_of_a_limit(repo):
    spark = custom("sparkoperator.k8s.io/v1beta2", "SparkApplication", executor={"gpu": {"name": GPU, "quantity": 2}})
    parameter = application(parameters=[{"name": r"resources.limits.nvidia\.com/gpu", "value": "3"}])
    patched = o.helm_release({}, postRenderers=[{"kustomize": {"patches": [{"patch": JSON_PATCH}]}}])
    assert [len(reported(repo, holder)) for holder in (spark, parameter, patched)] == [1, 1, 1]


def test_a_values_file_that_no_release_names(repo):
    assert reported(repo, files={"values.yaml": {"resources": limits()}}) == [LIMIT]


@pytest.mark.parametrize(
    "holder",
    [
        custom("v1", "ResourceQuota", hard={GPU: 4, f"requests.{GPU}": 4}),
        custom("v1", "LimitRange", limits=[{"type": "Container", "max": {GPU: 8}}]),
        custom("karpenter.sh/v1", "NodePool", **limits(8)),
        custom("karpenter.sh/v1alpha5", "Provisioner", limits={"resources": {GPU: 8}}),
        custom("scheduling.volcano.sh/v1beta1", "Queue", capability={GPU: 8}),
        custom("scheduling.volcano.sh/v1beta1", "PodGroup", minResources={GPU: 8}),
        custom("kueue.x-k8s.io/v1beta2", "ClusterQueue", resources=[{"name": GPU, "nominalQuota": 8}]),
        custom("kyverno.io/v1", "ClusterPolicy", pattern={"resources": limits()}),
        custom("constraints.gatekeeper.sh/v1beta1", "K8sContainerLimits", parameters=limits(4)),
        o.helm_release({"resourceQuota": {"resources": limits(8)}}),
        o.node("gpu-1", extra={GPU: "8"}),
        o.helm_release({"nodeSelector": {GPU: "1"}, "tolerations": [{"key": GPU}]}),
        o.helm_release({"nodePools": {"gpu": limits(8)}, "resourceQuota": limits(8)}),
        o.helm_release({"resources": limits(0), "other": {"resources": limits(None)}}),
        o.helm_release({"worker": {"enabled": False, "resources": limits()}}),
        o.helm_release({"sharing": {"resources": [{"name": GPU, "replicas": 4}]}}),
    ],
)
def test_a_budget_or_a_label_is_no_limit(repo, holder):
    assert (reported(repo, holder), skip_reasons(repo)) == ([], [])


def test_a_limit_that_a_later_layer_removes_is_not_reported(repo):
    layer = config_map(o.dump({"resources": limits()}))
    sources = [{"kind": "ConfigMap", "name": "settings"}]
    assert len(reported(repo, layer, o.helm_release({}, valuesFrom=sources))) == 1
    assert reported(repo, layer, o.helm_release({"resources": limits(0)}, valuesFrom=sources)) == []


def test_values_are_in_the_namespace_of_their_release(repo):
    holder = application(valuesObject={"resources": limits()})
    assert with_policy(repo, holder, forbid=["legacy-limits"], except_={"namespaces": ["ml"]}).rules() == []


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("prod.yaml", f"resources:\n  limits:\n    {LIMIT}\n"),
        ("broken.yaml", o.dump(legacy_workload()) + "  bad: [\n"),
        ("jinja.yaml", "{% if gpu %}\n" + o.dump(legacy_workload()) + "{% endif %}\n"),
        (
            "flux.yaml",
            o.dump(
                o.thing("v1", "Namespace", "ml"), patching_what_is_not_in_view(o.dump(legacy_workload(), flow=True))
            ),
        ),
        ("flux.yaml", o.dump(patching_what_is_not_in_view(JSON_PATCH))),
        ("flux.yaml", json.dumps(patching_what_is_not_in_view(o.dump(legacy_workload())))),
        ("gpu-patch.yaml", o.dump(legacy_workload()).replace("image:", "workingDir:")),
        ("chart/templates/pod.yaml", '{{ include "pod" . }}\nlimits: {nvidia.com/gpu: {{ .Values.gpus }} }\n'),
    ],
)
def test_a_limit_that_could_not_be_read_is_listed_if_a_policy_would_look_at_it(repo, path, text):
    repo.write({path: text, "chart/Chart.yaml": {"name": "chart", "version": "1.0.0"}})
    assert repo.report("--no-helm")["skipped"] == []
    reported(repo)
    assert [skip["path"] for skip in repo.report("--no-helm")["skipped"]] == [path]


def test_a_patch_that_applies_is_reported_and_not_listed(repo):
    files = {
        "flux.yaml": o.flux_kustomization("app", "./app", patches=[{"patch": JSON_PATCH, "target": {"name": "app"}}]),
        "app/app.yaml": legacy_workload(),
    }
    assert (len(reported(repo.commit(), files=files)), skip_reasons(repo)) == (1, [])
