"""How many pods a workload has."""

from tests.support import objects as o

ONE_GPU = [o.device_class(), o.resource_slice("gpu-a", 1)]


def test_an_unknown_number_of_completions_could_limit_a_job_to_one_pod(repo):
    job = o.workload("Job", replicas=5, top={"completions": "${COMPLETIONS}"})
    repo.write({"cluster.yaml": ONE_GPU, "app.yaml": [o.template(), job]})
    assert repo.rules("--inventory=cluster.yaml") == []
