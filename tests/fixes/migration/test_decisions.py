"""What `migrate` lists for the user to decide."""

import pytest

from tests.fixes.legacy import GPU, declined, legacy, to_decide
from tests.support import objects as o

PRODUCT = "nvidia.com/gpu.product"
KUEUE = "kueue.x-k8s.io/v1beta2"
QUEUED = legacy(kind="Job", labels={"kueue.x-k8s.io/queue-name": "team"})


def decisions(repo, files):
    """Each as the text of its line, and the rest of what is printed."""
    result = repo.write(files).run("migrate", "--write")
    assert result.code == 0
    found = []
    for line in to_decide(result):
        path, number, _, message = line.split(":", 3)
        found.append((repo.read(path).splitlines()[int(number) - 1].strip(), message))
    return found


def affinity(key):
    terms = [{"matchExpressions": [{"key": key, "operator": "Exists"}]}]
    return {"nodeAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": {"nodeSelectorTerms": terms}}}


@pytest.mark.parametrize(
    ("fields", "line"),
    [
        ({"nodeSelector": {"zone": "a", PRODUCT: "H100"}}, f"{PRODUCT}: H100"),
        ({"affinity": affinity("nvidia.com/gpu.memory")}, "- key: nvidia.com/gpu.memory"),
        ({"runtimeClassName": "nvidia"}, "runtimeClassName: nvidia"),
    ],
)
def test_each_is_listed_at_its_line(repo, fields, line):
    assert [text for text, _ in decisions(repo, {"app.yaml": [legacy(name="first"), legacy(**fields)]})] == [line]


def test_other_labels_and_other_pods_are_not_listed(repo):
    other = o.workload(name="web", template=None, nodeSelector={PRODUCT: "H100"}, runtimeClassName="nvidia")
    own = legacy(nodeSelector={"nvidia.com/gpu.present": "true"}, affinity=affinity("zone"))
    assert decisions(repo, {"app.yaml": [own, other]}) == []


def queues(*covered):
    flavor = {"name": "default", "resources": [{"name": name, "nominalQuota": 8} for name in covered]}
    group = {"coveredResources": list(covered), "flavors": [flavor]}
    local = o.thing(KUEUE, "LocalQueue", "team", "ml", spec={"clusterQueue": "shared"})
    return [local, o.thing(KUEUE, "ClusterQueue", "shared", spec={"resourceGroups": [group]})]


def configuration(name):
    mappings = [{"name": name, "deviceClassNames": [o.NVIDIA]}]
    return {"apiVersion": f"config.{KUEUE}", "kind": "Configuration", "resources": {"deviceClassMappings": mappings}}


@pytest.mark.parametrize(
    ("objects", "line", "advice"),
    [
        (queues("cpu", GPU), f"- {GPU}", f"map gpu.nvidia.com to {GPU}"),
        (queues(GPU)[1:], f"- {GPU}", f"map gpu.nvidia.com to {GPU}"),
        ([*queues(GPU), configuration("gpus")], f"- {GPU}", "Kueue counts the new claims as gpus"),
        ([], "kueue.x-k8s.io/queue-name: team", "maps gpu.nvidia.com to a name that its queue covers"),
    ],
)
def test_a_queue_that_covers_only_the_legacy_name(repo, objects, line, advice):
    ((text, message),) = decisions(repo, {"app.yaml": QUEUED, "queues.yaml": objects})
    assert text == line
    assert advice in message


@pytest.mark.parametrize("objects", [[*queues(GPU), configuration(GPU)], [*queues(GPU, "gpus"), configuration("gpus")]])
def test_a_queue_that_covers_the_class_is_not_listed(repo, objects):
    assert decisions(repo, {"app.yaml": QUEUED, "queues.yaml": objects}) == []


def test_a_queued_job_gets_no_shared_claim(repo):
    assert "convert it without --share" in declined(repo, {"app.yaml": QUEUED}, "--share")


def test_the_default_queue_of_a_namespace_and_the_labels_of_a_flavor(repo):
    local, cluster_queue = queues(GPU)
    local["metadata"]["name"] = "default"
    flavor = o.thing(KUEUE, "ResourceFlavor", "default", spec={"nodeLabels": {PRODUCT: "H100", "pool": "gpu"}})
    found = decisions(repo, {"app.yaml": legacy(kind="Job"), "queues.yaml": [local, cluster_queue, flavor]})
    assert [text for text, _ in found] == [f"- {GPU}", f"{PRODUCT}: H100"]
