import pytest

from tests.support import objects as o
from tests.support.findings import found, skip_reasons
from tests.support.stack import QUEUED, cluster_queue, kueue_config_map, kueue_configuration, local_queue, release

RULE = "queue-refuses-claim"
TEMPLATE = o.template(namespace="ml")
CLAIM = o.claim(namespace="ml")
MIG = "mig.nvidia.com"


def job(replicas=1, kind="Job", labels=QUEUED, **spec):
    return o.workload(kind, namespace="ml", replicas=replicas, labels=labels, **spec)


def template(*requests):
    return o.template(namespace="ml", requests=list(requests))


def test_a_named_claim(repo):
    assert found(repo, CLAIM, job(claim="team-gpu")) == [(RULE, "team-gpu")]
    assert found(repo, CLAIM, o.pod(namespace="ml", labels=QUEUED, claim="team-gpu")) == [(RULE, "team-gpu")]
    assert found(repo, CLAIM, job(claim="team-gpu", labels=None)) == []


def test_a_template_named_as_a_claim_is_one_finding(repo):
    assert found(repo, TEMPLATE, job(claim="one-gpu")) == [("wrong-claim-kind", "one-gpu")]


def test_a_cron_jobs_label_is_on_its_job_template(repo):
    cron_job = job(kind="CronJob", claim="team-gpu")
    assert found(repo, CLAIM, cron_job) == []
    cron_job["spec"]["jobTemplate"]["metadata"] = {"labels": QUEUED}
    assert found(repo, CLAIM, cron_job) == [(RULE, "team-gpu")]


def test_a_job_without_a_label_goes_to_the_default_queue(repo):
    unlabelled = job(claim="team-gpu", labels=None)
    assert found(repo, CLAIM, unlabelled, local_queue("default")) == [(RULE, "team-gpu")]
    assert found(repo, CLAIM, unlabelled, local_queue("default", "vision"), local_queue()) == []


def test_requests_that_kueue_cannot_count(repo):
    alternatives = {"name": "gpu", "firstAvailable": [{"name": "whole", "deviceClassName": o.NVIDIA}]}
    assert found(repo, template(alternatives), job(), job(kind="Deployment")) == [(RULE, "firstAvailable")]
    assert found(repo, template(o.request(allocationMode="All")), job()) == [(RULE, "All")]


def test_admin_access_is_free(repo):
    admin = template(o.request(allocationMode="All", adminAccess=True))
    assert found(repo, admin, job(), kueue_config_map(classes=[MIG])) == []


@pytest.mark.parametrize(
    "install",
    [
        kueue_config_map,
        kueue_configuration,
        lambda **settings: release(
            "kueue",
            "0.19.0",
            {"managerConfig": {"controllerManagerConfigYaml": o.dump(kueue_configuration(**settings))}},
        ),
    ],
    ids=["ConfigMap", "file", "values"],
)
def test_the_class_must_be_mapped(repo, install):
    repo.write({"kueue.yaml": install(classes=[MIG])})
    assert found(repo, TEMPLATE, job()) == [(RULE, o.NVIDIA)]
    repo.write({"kueue.yaml": install(classes=[MIG, o.NVIDIA])})
    assert found(repo, TEMPLATE, job(), notes=True) == []
    assert skip_reasons(repo) == []


def test_the_charts_default_configuration_maps_nothing(repo):
    assert found(repo, TEMPLATE, job(), release("kueue", "0.19.0", {})) == [(RULE, o.NVIDIA)]


def test_an_older_release_passes_over_claims(repo):
    assert found(repo, CLAIM, job(claim="team-gpu"), release("kueue", "0.17.2", {})) == []
    gates = {"controllerManager": {"featureGates": [{"name": "DynamicResourceAllocation", "enabled": True}]}}
    assert found(repo, CLAIM, job(claim="team-gpu"), release("kueue", "0.17.2", gates)) == [(RULE, "team-gpu")]


def test_the_gate_is_off(repo):
    off = {"KueueDRAIntegration": False}
    assert repo.rules_for(TEMPLATE, job(), kueue_config_map(gates=off)) == [RULE]
    lenient = off | {"KueueDRARejectWorkloadsWhenDRADisabled": False}
    assert repo.rules_for(CLAIM, job(claim="team-gpu"), kueue_config_map(gates=lenient)) == []


def test_a_typo_in_the_request_is_one_finding(repo):
    misspelt = template(o.request(device_class="gpu.nvidia.con"))
    assert repo.rules_for(misspelt, job(), kueue_config_map()) == ["unknown-device-class"]


def test_a_placeholder_in_the_mappings(repo):
    assert found(repo, TEMPLATE, job(), kueue_config_map(classes=["${CLASS}"])) == []


@pytest.mark.parametrize(
    ("settings", "rules"),
    [({}, [RULE]), ({"quotaCheckStrategy": "IgnoreUndeclared"}, []), ({"excludeResourcePrefixes": ["gp"]}, [])],
)
def test_the_queue_must_cover_the_mapped_name(repo, settings, rules):
    queues = [local_queue(), cluster_queue(8, resource="nvidia.com/gpu")]
    assert repo.rules_for(TEMPLATE, job(), kueue_config_map(**settings), *queues) == rules


@pytest.mark.parametrize(
    ("queues", "most", "severity"),
    [
        ([cluster_queue(8)], 8, "error"),
        ([cluster_queue("8", 4)], 8, "error"),
        ([cluster_queue(8, cohort="all", borrowingLimit=2)], 10, "error"),
        ([cluster_queue(8, cohort="all"), cluster_queue(4, name="other", cohort="all")], 12, "warning"),
        ([cluster_queue(8, cohort="all"), cluster_queue(4, name="other", cohort="all", lendingLimit=1)], 9, "warning"),
        ([cluster_queue(8, cohort="all"), cluster_queue(6, name="all", kind="Cohort")], 14, "warning"),
    ],
)
def test_the_most_that_a_queue_could_give(repo, queues, most, severity):
    repo.write({"kueue.yaml": [kueue_config_map(), local_queue(), *queues]})
    assert found(repo, TEMPLATE, job(most)) == []
    assert found(repo, TEMPLATE, job(most + 1)) == [(RULE, "one-gpu")]
    assert repo.one()["severity"] == severity


@pytest.mark.parametrize(
    "objects",
    [
        [job(9), cluster_queue(8, cohort="elsewhere")],
        [job(9), cluster_queue("${QUOTA}")],
        [job(9, "Deployment"), cluster_queue(8)],
        [job(9, annotations={"kueue.x-k8s.io/job-min-parallelism": "8"}), cluster_queue(8)],
        [job(8), job(8, name="second"), cluster_queue(8)],
        [job(9, labels={"kueue.x-k8s.io/queue-name": "${QUEUE}"}), cluster_queue(8)],
    ],
)
def test_work_that_may_be_admitted(repo, objects):
    assert found(repo, TEMPLATE, kueue_config_map(), local_queue(), *objects) == []


def test_the_groups_of_a_ray_cluster_are_one_workload(repo):
    def ray(workers):
        group = {"groupName": "workers", "replicas": workers, "template": {"spec": o.pod_spec()}}
        spec = {"headGroupSpec": {"template": {"spec": o.pod_spec()}}, "workerGroupSpecs": [group]}
        return o.thing("ray.io/v1", "RayCluster", "ray", "ml", QUEUED, spec=spec)

    repo.write({"kueue.yaml": [kueue_config_map(), local_queue(), cluster_queue(8)]})
    assert repo.rules_for(TEMPLATE, ray(7)) == []
    assert repo.rules_for(TEMPLATE, ray(8)) == [RULE]


def test_the_queues_may_be_in_the_inventory(repo):
    hardware = [o.device_class(), o.resource_slice("a", 16)]
    inventory = [*hardware, kueue_config_map(), local_queue(), cluster_queue(8)]
    repo.write({"app.yaml": [TEMPLATE, job(9)], "cluster.yaml": inventory})
    assert repo.rules("app.yaml", "--inventory=cluster.yaml") == [RULE]
