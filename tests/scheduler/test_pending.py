"""`why`, on state that was saved from a real control plane and on small clusters."""

import json

import pytest

from tests.scheduler.helpers import CONSUMABLE_CAPACITY, ONE_NODE, running_pod
from tests.support import objects as o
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


QUOTA_REFUSAL = "PodResourceClaim gpu: exceeded quota: gpus"
BOTH_GPUS_HELD = [*running_pod("one", "gpu-0"), *running_pod("two", "gpu-1")]


def event(name="event", reason="FailedResourceClaimCreation", message=QUOTA_REFUSAL, time="2026-01-01T00:00:00Z"):
    pod = {"kind": "Pod", "namespace": "ml", "name": "app"}
    fields = {"type": "Warning", "reason": reason, "message": message, "lastTimestamp": time}
    return o.thing("v1", "Event", name, "ml", involvedObject=pod, **fields)


def why_app(repo, *objects, args=("--format=json",)):
    return repo.write({"cluster.yaml": [*ONE_NODE, *objects]}).run("why", "app", "--inventory=cluster.yaml", *args)


@pytest.mark.parametrize(
    ("others", "spec"),
    [
        ([], {}),
        (BOTH_GPUS_HELD, {}),
        ([], {"schedulingGates": [{"name": "queue"}]}),
        ([event(f"e{n}", f"Other{n}", f"other {n}", "2026-01-02T00:00:00Z") for n in range(3)], {}),
    ],
)
def test_a_claim_that_could_not_be_made_comes_first(repo, others, spec):
    (pod,) = why_app(repo, o.template(namespace="ml"), o.pod("app", "ml", **spec), event(), *others).json["pods"]
    assert (pod["cause"], pod["reason"]) == (
        "rejected",
        f'no claim could be made for it from the template "one-gpu"; the cluster says: {QUOTA_REFUSAL}',
    )


@pytest.mark.parametrize(("others", "cause"), [([], "schedulable"), (BOTH_GPUS_HELD, "all-taken")])
def test_the_failure_to_make_a_claim_is_over_once_it_is_made(repo, others, cause):
    status = {"resourceClaimStatuses": [{"name": "gpu", "resourceClaimName": "app-gpu"}]}
    pending = o.pod("app", "ml") | {"status": status}
    (pod,) = why_app(repo, o.claim("app-gpu", "ml"), pending, event(), *others).json["pods"]
    assert (pod["cause"], pod["statements"]) == (cause, [])


@pytest.mark.parametrize(("templates", "is_quoted"), [([], True), ([o.template("other", "ml")], False)])
def test_the_event_is_quoted_for_a_missing_template_only_if_none_was_saved(repo, templates, is_quoted):
    (pod,) = why_app(repo, *templates, o.pod("app", "ml"), event()).json["pods"]
    assert (pod["cause"], QUOTA_REFUSAL in pod["reason"]) == ("no-such-claim", is_quoted)


def test_it_asks_for_events_if_a_claim_was_not_made(repo):
    objects = [o.template(namespace="ml"), o.pod("app", "ml")]
    note = "no claim has been made for app yet; only events can say why, so save them too"
    assert note in why_app(repo, *objects).json["notes"]
    assert note not in why_app(repo, *objects, event()).json["notes"]


@pytest.mark.parametrize(
    ("driver", "uses", "words"),
    [
        (o.NVIDIA, ["gpu"], "it does not wait for a node or a device"),
        (o.NVIDIA, [], 'no container uses claim "gpu", so none gets its device'),
        ("dra.net", [], "it does not wait for a node or a device"),
    ],
)
def test_a_running_pod_is_told_if_no_container_gets_its_device(repo, driver, uses, words):
    pod, claim = running_pod("app", "gpu-0")
    pod["spec"] = o.pod_spec(claim="app-gpu", containers=[o.container(uses=uses)], nodeName="a")
    claim["status"]["allocation"]["devices"]["results"][0]["driver"] = driver
    result = why_app(repo, o.resource_slice("a", 1, "dra.net"), pod, claim, args=())
    assert result.code == 0
    assert result.out.startswith(f"Pod ml/app is Running: {words}")


def test_the_funnel_tells_claims_from_requests_and_the_taints_of_devices_from_those_of_nodes(repo):
    cluster = [o.device_class(), o.node("a", taints=[{"key": "gpu", "effect": "NoSchedule"}]), o.resource_slice("a", 1)]
    repo.write({"cluster.yaml": [*cluster, o.template(requests=[o.request("card")]), o.pod()]})
    assert repo.run("why", "app", "--inventory=cluster.yaml").out.splitlines()[3:8] == [
        '  devices for request "card" of claim "gpu"',
        "    1  devices in the cluster",
        "    1  in class gpu.nvidia.com",
        "    1  without a device taint that is not tolerated",
        "    0  on a node where the pod may run",
    ]
    (pod,) = repo.run("why", "--inventory=cluster.yaml", "--format=json").json["pods"]
    assert pod["funnels"][0]["request"] == 'request "card" of "gpu"'
