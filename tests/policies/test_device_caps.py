"""A cap counts the whole workload at its largest, and lists what it cannot count."""

import re

import pytest

from tests.support import charts
from tests.support import objects as o
from tests.support.findings import skip_reasons
from tests.support.gpu_users import autoscaler, custom, legacy_spec, legacy_workload, limits, ray_cluster, with_policy

POD = {"spec": o.pod_spec()}
KSERVE = "serving.kserve.io/v1beta1"
ARGO = "argoproj.io/v1alpha1"


def counted(repo, *objects, per="workload"):
    """The total that a cap of 0 reports."""
    with_policy(repo, o.template(), *objects, max_devices={per: 0})
    return sum(total_in(finding) for finding in repo.findings("--select=ours"))


def total_in(finding):
    return int(re.search(r"asks for (\d+)", finding["message"])[1])


def scaled_object(**spec):
    return custom("keda.sh/v1alpha1", "ScaledObject", **TARGET, **spec)


def scaled_object_for(kind):
    return custom("keda.sh/v1alpha1", "ScaledObject", scaleTargetRef={"name": "app", "kind": kind}, maxReplicaCount=5)


def knative(**annotations):
    template = {"metadata": {"annotations": {f"autoscaling.knative.dev/{k}": v for k, v in annotations.items()}}}
    return custom("serving.knative.dev/v1", "Service", template={**template, "spec": legacy_spec()})


def step(name, amount):
    return {"name": name, "container": {"image": "x", "resources": limits(amount)}}


def workflow(*groups):
    steps = [[{"name": name, "template": name} for name in group] for group in groups]
    return custom(ARGO, "Workflow", templates=[{"name": "main", "steps": steps}, step("a", 2), step("b", 3)])


def clique_set(group):
    clique = {"name": "w", "spec": {"replicas": 1, "autoScalingConfig": {"maxReplicas": 3}, "podSpec": o.pod_spec()}}
    template = {"cliques": [clique], "podCliqueScalingGroups": [{"name": "g", "cliqueNames": ["w"], **group}]}
    return custom("grove.io/v1alpha1", "PodCliqueSet", replicas=2, template=template)


TRAIN_JOB = custom(
    "trainer.kubeflow.org/v1alpha1",
    "TrainJob",
    runtimeRef={"name": "torch"},
    trainer={"numNodes": 4, "resourcesPerNode": limits(8)},
)
LEADER_WORKER_SET = custom(
    "leaderworkerset.x-k8s.io/v1",
    "LeaderWorkerSet",
    replicas=2,
    leaderWorkerTemplate={"size": 4, "workerTemplate": POD},
)
TARGET = {"scaleTargetRef": {"name": "app"}}
ROLLOUT = custom(ARGO, "Rollout", replicas=9, workloadRef={"kind": "Deployment", "name": "app"})
DYNAMO_SERVICE = {"replicas": 4, "resources": {"limits": {"gpu": "4"}}}
APP_TEMPLATE = {"controllers": {"app": {"containers": {"app": {"resources": limits(2)}}}}}


@pytest.mark.parametrize(
    ("objects", "total"),
    [
        ([o.workload(), autoscaler(64)], 64),
        ([o.workload(replicas=9), autoscaler(4)], 9),
        ([o.workload(replicas=0), autoscaler(4)], 0),
        ([o.workload(replicas="${REPLICAS}"), autoscaler(4)], 4),
        ([o.workload(), autoscaler(64, name="other")], 1),
        ([o.workload(), autoscaler(64, kind="StatefulSet")], 1),
        ([o.workload(namespace="ml"), autoscaler(64, namespace="web")], 1),
        ([o.claim(), o.workload(claim="team-gpu"), autoscaler(64)], 1),
        ([legacy_workload(2), autoscaler(5)], 10),
        ([o.workload(replicas=0), scaled_object(maxReplicaCount=7)], 7),
        ([o.workload(), scaled_object()], 100),
        ([LEADER_WORKER_SET, autoscaler(5, kind="LeaderWorkerSet")], 20),
        ([o.helm_release(APP_TEMPLATE), autoscaler(5)], 10),
        ([o.helm_release({"replicaCount": 3, "resources": limits(2)})], 6),
        ([o.helm_release({"replicaCount": 0, "resources": limits(2)})], 0),
        ([o.helm_release({"autoscaling": {"enabled": True, "maxReplicas": 5}, "resources": limits()})], 5),
        ([o.helm_release({"autoscaling": {"enabled": False, "maxReplicas": 5}, "resources": limits()})], 1),
        ([o.helm_release({"replicaCount": 3, "resourceClaims": o.pod_spec()["resourceClaims"]})], 3),
        ([ray_cluster({"replicas": 4}, {"replicas": 2, "numOfHosts": 2})], 8),
        ([ray_cluster({"replicas": 1, "maxReplicas": 9})], 1),
        ([ray_cluster({"replicas": 0, "maxReplicas": 9}, {"maxReplicas": 2}, enableInTreeAutoscaling=True)], 11),
        ([TRAIN_JOB], 32),
        ([custom(KSERVE, "InferenceService", predictor={"maxReplicas": 6, **o.pod_spec()})], 6),
        ([custom(KSERVE, "LLMInferenceService", scaling={"maxReplicas": 3}, template=legacy_spec(2))], 6),
        ([custom("apps.nvidia.com/v1alpha1", "NIMService", resources=limits(), replicas=2)], 2),
        (
            [
                custom(
                    "apps.nvidia.com/v1alpha1",
                    "NIMService",
                    resources=limits(),
                    scale={"enabled": True, "hpa": {"maxReplicas": 8}},
                )
            ],
            8,
        ),
        ([clique_set({"replicas": 2})], 12),
        ([clique_set({"scaleConfig": {"maxReplicas": 5}})], 30),
        ([knative(maxScale="7")], 7),
        ([o.workload(replicas=0), ROLLOUT], 9),
        ([o.workload(replicas=0), ROLLOUT, autoscaler(12, kind="Rollout")], 12),
        ([o.workload(), custom("http.keda.sh/v1alpha1", "HTTPScaledObject", **TARGET, replicas={"max": 8})], 8),
        ([custom("nvidia.com/v1alpha1", "DynamoGraphDeployment", services={"a": DYNAMO_SERVICE})], 16),
        (
            [
                custom(
                    "keda.sh/v1alpha1", "ScaledJob", maxReplicaCount=3, jobTargetRef={"parallelism": 2, "template": POD}
                )
            ],
            6,
        ),
        (
            [
                custom(
                    "kubeflow.org/v1",
                    "PyTorchJob",
                    elasticPolicy={"maxReplicas": 8},
                    pytorchReplicaSpecs={"Master": {"template": POD}, "Worker": {"replicas": 2, "template": POD}},
                )
            ],
            9,
        ),
        ([workflow("a", "b")], 3),
        ([legacy_workload(3, resource="deviceclass.resource.kubernetes.io/gpu.nvidia.com")], 3),
    ],
)
def test_a_workload_is_counted_whole_and_at_its_largest(repo, objects, total):
    assert counted(repo, *objects) == total


def test_the_groups_of_one_object_are_one_finding_but_separate_pods(repo):
    with_policy(repo, o.template(), ray_cluster(*[{"replicas": 4}] * 3), max_devices={"pod": 1, "workload": 4})
    assert repo.one()["message"] == 'RayCluster "ray" asks for 12 devices, and 4 per workload is the most allowed'


def test_the_controllers_of_one_release_are_separate_workloads(repo):
    controller = APP_TEMPLATE["controllers"]["app"]
    release = o.helm_release({"controllers": {"a": controller, "b": controller}})
    assert with_policy(repo, release, max_devices={"workload": 2}).rules() == []
    assert with_policy(repo, release, max_devices={"namespace": 3}).rules() == ["ours"]


def test_a_namespace_counts_autoscalers_values_and_objects_without_a_name(repo):
    job = o.workload("Job", namespace="ml")
    job["metadata"] = {"generateName": "train-", "namespace": "ml"}
    repo.write({"hpa.yaml": autoscaler(10, namespace="ml")})
    release = o.helm_release({"a": {"resources": limits(2)}, "b": {"resources": limits(3)}}, targetNamespace="ml")
    assert counted(repo, o.workload(namespace="ml"), job, job, release, per="namespace") == 17


def test_the_finding_shows_the_autoscaler(repo):
    with_policy(repo, o.template(), o.workload(), max_devices={"workload": 4}).write({"hpa.yaml": autoscaler(64)})
    finding = repo.one()
    assert "asks for 64 devices at its largest" in finding["message"]
    assert [repo.text_at(place) for place in finding["related"]] == ["ours", "maxReplicas: 64"]


def test_each_overlay_has_its_own_autoscaler(repo):
    patch = {"target": {"name": "app", "kind": "HorizontalPodAutoscaler"}}
    patch["patch"] = "- {op: replace, path: /spec/maxReplicas, value: 50}"
    files = {
        ".dralint.yaml": {"policies": [{"name": "ours", "max-devices": {"workload": 4}}]},
        "base/app.yaml": legacy_workload(),
        "base/hpa.yaml": autoscaler(2),
        "base/kustomization.yaml": o.kustomization("app.yaml", "hpa.yaml"),
        "dev/kustomization.yaml": o.kustomization("../base"),
        "prod/kustomization.yaml": o.kustomization("../base", namePrefix="prod-", patches=[patch]),
    }
    finding = repo.write(files).one()
    assert (total_in(finding), finding["overlays"]) == (50, ["overlay prod"])


@pytest.mark.helm
def test_a_chart_may_print_the_autoscaler(repo):
    files = {
        ".dralint.yaml": {"policies": [{"name": "ours", "max-devices": {"workload": 4}}]},
        "chart/Chart.yaml": charts.CHART_FILE,
        "chart/values.yaml": {"most": 12},
        "chart/templates/app.yaml": legacy_workload(),
        "chart/templates/hpa.yaml": o.dump(autoscaler("MOST")).replace("MOST", "{{ .Values.most }}"),
    }
    assert total_in(repo.write(files).one()) == 12


@pytest.mark.parametrize(
    ("objects", "cause"),
    [
        ([o.workload("DaemonSet")], "a pod on each node"),
        ([o.workload(replicas="${REPLICAS}")], "number of pods is not known"),
        ([o.workload(), autoscaler("${MOST}")], "no known maximum"),
        ([ray_cluster({"replicas": 1}, enableInTreeAutoscaling=True)], "no known maximum"),
        ([custom(KSERVE, "InferenceService", predictor=o.pod_spec())], "no known maximum"),
        ([knative()], "no known maximum"),
        ([knative(maxScale="9" * 5000)], "no known maximum"),
        ([custom("apps.kruise.io/v1alpha1", "DaemonSet", template=POD)], "a pod on each node"),
        ([custom("actions.github.com/v1alpha1", "AutoscalingRunnerSet", maxRunners=20, template=POD)], "how far"),
        ([custom("kubeflow.org/v1beta1", "Experiment", parallelTrialCount=6, trialTemplate=POD)], "how far"),
        ([custom("acme.example/v1", "Set", replicas=0, template=POD), scaled_object_for("Set")], "how far"),
        ([legacy_workload("${GPUS}")], "amount of a limit"),
        ([o.helm_release({"resources": limits()})], "only the chart shows"),
        ([custom("tekton.dev/v1", "Task", steps=[{"computeResources": limits()}])], "which pods get this limit"),
        ([workflow("ab")], "may run at the same time"),
        ([TRAIN_JOB], "a part of its pod"),
    ],
)
def test_what_cannot_be_counted_is_listed(repo, objects, cause):
    with_policy(repo, o.template(), *objects, max_devices={"workload": 99})
    (reason,) = skip_reasons(repo)
    assert cause in reason
    assert (repo.run("--select=ours").code, repo.run("--select=ours", "--fail-on-skip").code) == (0, 1)


@pytest.mark.parametrize(
    ("objects", "policy"),
    [
        ([o.workload("DaemonSet")], {"max_devices": {"pod": 1}}),
        ([o.workload("DaemonSet")], {"max_devices": {"workload": 1, "classes": ["mig.*"]}}),
        (
            [o.workload("DaemonSet", namespace="ops")],
            {"max_devices": {"workload": 1}, "except_": {"namespaces": ["ops"]}},
        ),
        ([o.workload(replicas="${REPLICAS}"), autoscaler(4)], {"max_devices": {"workload": 4}}),
        ([o.claim(), o.workload(replicas="${REPLICAS}", claim="team-gpu")], {"max_devices": {"workload": 1}}),
        ([workflow("a", "b")], {"max_devices": {"workload": 3}}),
    ],
)
def test_what_cannot_change_the_answer_is_not_listed(repo, objects, policy):
    assert skip_reasons(with_policy(repo, o.template(), *objects, **policy)) == []


def app_with_overlays(name, **prod):
    def overlay(replicas, **fields):
        return o.kustomization("../base", namespace="ml", replicas=[{"name": name, "count": replicas}], **fields)

    return {
        f"{name}/base/app.yaml": legacy_workload(name=name),
        f"{name}/base/kustomization.yaml": o.kustomization("app.yaml"),
        f"{name}/dev/kustomization.yaml": overlay(1),
        f"{name}/prod/kustomization.yaml": overlay(3, **prod),
    }


def namespace_cap(repo, cap, files, **config):
    return repo.write(
        {**files, ".dralint.yaml": {"policies": [{"name": "cap", "max-devices": {"namespace": cap}}], **config}}
    )


def test_a_namespace_counts_the_largest_overlay_of_each_app(repo):
    assert total_in(namespace_cap(repo, 4, app_with_overlays("llama") | app_with_overlays("qwen")).one()) == 6


def test_overlays_that_could_run_side_by_side_are_listed_if_that_would_matter(repo):
    files = app_with_overlays("llama", namePrefix="prod-")
    (reason,) = skip_reasons(namespace_cap(repo, 3, files))
    assert "if several overlays of its base were applied together" in reason
    assert repo.rules() == skip_reasons(namespace_cap(repo, 4, files)) == []


def test_a_namespace_has_a_cap_in_each_cluster(repo):
    files = {f"{folder}/app.yaml": legacy_workload(3, name=folder, namespace="ml") for folder in ("one", "two", "rest")}
    clusters = [{"name": name, "paths": [f"{name}/"]} for name in ("one", "two")]
    assert namespace_cap(repo, 4, files, clusters=clusters).rules() == []


def test_a_file_that_its_kustomization_leaves_out_is_not_added(repo):
    files = {f"app/{name}.yaml": legacy_workload(3, name=name, namespace="ml") for name in ("new", "old")}
    assert namespace_cap(repo, 4, {**files, "app/kustomization.yaml": o.kustomization("new.yaml")}).rules() == []


def test_an_excluded_file_counts_but_does_not_take_the_finding_with_it(repo):
    files = {f"{name}.yaml": legacy_workload(3, name=name, namespace="ml") for name in ("a", "b")}
    for excluded, reported in ("ab", "ba"):
        assert namespace_cap(repo, 4, files, exclude=[f"{excluded}.yaml"]).one()["path"] == f"{reported}.yaml"


def test_an_autoscaler_without_a_namespace_does_not_scale_another_folders_workload(repo):
    with_policy(repo, legacy_workload(namespace="ml"), max_devices={"workload": 4})
    assert repo.write({"web/hpa.yaml": autoscaler(9)}).rules() == []
    assert repo.write({"web/hpa.yaml": autoscaler(9, namespace="ml")}).rules() == ["ours"]


@pytest.mark.helm
def test_the_releases_of_one_chart_are_added(repo):
    template = o.dump(legacy_workload(3, name="NAME")).replace("NAME", "{{ .Release.Name }}")
    files = {"chart/Chart.yaml": charts.CHART_FILE, "chart/templates/app.yaml": template}
    releases = [{"chart": "chart", "release": name, "namespace": "ml"} for name in ("llama", "qwen")]
    assert total_in(namespace_cap(repo, 4, files, helm=releases).one()) == 6
