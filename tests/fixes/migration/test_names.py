"""What the new claims of a workload are called."""

import pytest

from tests.fixes.legacy import GPU, built_pods, legacy, migrate
from tests.support import objects as o

NEURON = "aws.amazon.com/neuron"


def names(repo, object_name):
    """Those of the claim in the pod, of its template, and of the template's request."""
    ((_, pod, _),) = built_pods()
    (ref,) = pod.claim_refs
    (template,) = o.load(repo.read(f"{object_name}-template.yaml"))
    (request,) = template["spec"]["spec"]["devices"]["requests"]
    return ref.name, ref.target.written, request["name"]


@pytest.mark.parametrize(
    ("workload", "resource", "word", "object_name"),
    [
        ("llama", NEURON, "neuron", "llama-neuron"),
        ("llama-neuron", NEURON, "neuron", "llama-neuron"),
        # Version 0.1.0 wrote these.
        ("llama", GPU, "gpu", "llama-gpu"),
        ("llama-gpu", GPU, "gpu", "llama-gpu-gpu"),
        ("llama", "habana.ai/gaudi", "gpu", "llama-gpu"),
        ("llama", "intel.com/qat", "gpu", "llama-gpu"),
    ],
)
def test_a_claim_is_named_after_its_workload_and_its_device(repo, workload, resource, word, object_name):
    migrate(repo, {"app.yaml": legacy(resource, name=workload)})
    assert names(repo, object_name) == (word, object_name, word)


def test_a_profile_of_the_project_keeps_the_released_name(repo):
    profile = {"driver": "neuron.aws.com", "legacy": [{"name": NEURON, "class": "neuron.aws.com"}]}
    migrate(repo, {".dralint.yaml": {"drivers": [profile]}, "app.yaml": legacy(NEURON, name="llama")})
    assert names(repo, "llama-gpu") == ("gpu", "llama-gpu", "gpu")
