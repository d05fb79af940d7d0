"""`why`, on state that was saved from a real control plane."""

import json

import pytest

from tests.scheduler.helpers import CONSUMABLE_CAPACITY
from tests.support.pages import REPOSITORY

SAVED = REPOSITORY / "fixtures/why"
AS_SAVED = ("--kubernetes-version=1.34", CONSUMABLE_CAPACITY)


@pytest.mark.parametrize(
    ("pod", "cause", "text", "funnels"),
    [
        ("no-driver", "no-driver", "gpu.amd.com", [[5, 0, 0, 0]]),
        ("no-such-class", "no-such-class", "gpu.nvidia.co", []),
        ("nothing-matches", "nothing-matches", "16311Mi is less than 16Gi", [[5, 4, 0, 0, 0]]),
        ("constrained", "nothing-matches", "gpu.nvidia.com/root", [[5, 4, 4, 2, 2, 0]]),
        ("all-taken", "all-taken", "Pod default/holder", [[5, 4, 4, 1, 0]]),
        ("not-shareable", "not-shareable", "allowMultipleAllocations", [[5, 4, 4, 4, 1, 0]]),
        ("elsewhere", "not-shareable", "allocated on node gpu-c", []),
        ("nic-second", "not-shareable", "nic-first", []),
        ("node-too-small", "node-too-small", "devices are free, but node gpu-a has 8 cpu", [[5, 4, 4, 2, 2]]),
        ("selector-fails", "selector-fails", "no such key: index", [[5, 4, 0, 0, 0]]),
        ("pinned", "pinned", "nodeName", []),
        ("no-such-claim", "no-such-claim", '"gone"', []),
    ],
)
def test_each_cause(repo, pod, cause, text, funnels):
    state = (SAVED / "causes.json").read_bytes()
    result = repo.run("why", f"default/{pod}", "--inventory=-", "--format=json", *AS_SAVED, stdin=state)
    (explanation,) = result.json["pods"]
    assert result.code == 1
    assert explanation["cause"] == cause
    assert text in explanation["reason"]
    assert [devices_at_each_stage(funnel) for funnel in explanation["funnels"]] == funnels


def devices_at_each_stage(funnel):
    return [stage["devices"] for stage in funnel["stages"]]


def test_a_cluster_with_no_driver_at_all(repo):
    assert "no DRA driver runs" in repo.run("why", "--inventory", SAVED / "no-driver.json").out


def test_a_claim_whose_pod_is_gone_is_listed(repo):
    def is_the_pod(item):
        return item["kind"] == "Pod" and item["metadata"]["name"] == "sharer"

    state = json.loads((SAVED / "causes.json").read_text(encoding="utf-8"))
    state["items"] = [item for item in state["items"] if not is_the_pod(item)]
    output = repo.write({"state.json": json.dumps(state)}).run("why", "--inventory=state.json").out
    assert "claim default/team-gpu holds gpu-c/gpu-0, and no pod uses it" in output
    assert "node gpu-a" in output


def test_a_typo_in_the_name_of_the_pod_gets_a_suggestion(repo):
    assert 'did you mean "holder"' in repo.run("why", "holdr", "--inventory", SAVED / "causes.json").err


def explained(repo, pod, state):
    (explanation,) = repo.run("why", pod, "--inventory=-", "--format=json", *AS_SAVED, stdin=json.dumps(state)).json[
        "pods"
    ]
    return explanation


@pytest.mark.parametrize(
    ("pod", "cause", "text"),
    [
        ("gated", "scheduling-gate", "1 scheduling gate: kueue.x-k8s.io/admission"),
        ("waits-for-volcano", "other-scheduler", 'waits for the scheduler "volcano"'),
        ("bound-by-volcano", "other-scheduler", '"volcano" gave it a node without allocating the claim'),
        ("not-reserved", "not-reserved", '"team-gpu" is allocated but not reserved'),
        ("wrong-node", "node-repels", "node gpu-b has the taint reserved"),
        ("no-volume", "schedulable", 'the cluster says: 0/2 nodes are available: persistentvolumeclaim "models"'),
    ],
)
def test_the_evidence_in_a_dump(repo, pod, cause, text):
    explanation = explained(repo, pod, json.loads((SAVED / "evidence.json").read_text(encoding="utf-8")))
    assert explanation["cause"] == cause
    assert text in explanation["reason"]


def test_events_are_quoted_unless_they_are_about_an_earlier_pod_of_the_name(repo):
    state = json.loads((SAVED / "evidence.json").read_text(encoding="utf-8"))
    assert "exceeded quota: none" in explained(repo, "over-quota", state)["reason"]
    for item in state["items"]:
        if item["kind"] == "Pod":
            item["metadata"]["uid"] = "new"
    assert "quota" not in explained(repo, "over-quota", state)["reason"].replace("over-quota", "")
    assert explained(repo, "first", state)["cause"] == "not-reserved"
