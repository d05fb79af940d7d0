"""What the rules' pages say of their examples, and what `--fix` and `migrate` make, on a real cluster."""

import subprocess

import pytest

from dralint import catalog
from tests.support import objects as o
from tests.support.pages import TOUR_CLUSTER, pages

pytestmark = pytest.mark.conformance
PAGES = {page.rule: page for page in pages() if "app.yaml" in page.bad and "kustomization.yaml" not in page.bad}
del PAGES["driver-settings"]  # Its example is for Flux and the driver, and neither runs here.
# These fail by the order of a sync, at the next rollout, for want of a driver, in a queue, or once the devices run out.
SCHEDULED_AT_FIRST = {
    "claim-applied-too-late",
    "rollout-deadlock",
    "no-driver",
    "queue-refuses-claim",
    "template-not-shared",
}
FIXABLE = [
    *(
        "undeclared-claim",
        "unattached-claim",
        "claim-not-found",
        "wrong-claim-kind",
        "unknown-device-class",
        "double-request",
    ),
    *("node-name-pinning", "template-spec-nesting", "request-shape", "unknown-field", "api-version", "unknown-request"),
    *("invalid-selector", "selector-fails", "driver-config"),
]


def apply(plane, text):
    return plane.kubectl("apply", "-f", "-", stdin=text)


def devices_by_container(plane, at_least=1):
    """For each pod, how many devices each container gets; None for a pod that cannot start."""
    pods = plane.settled_pods(at_least=at_least)
    claims = {
        (c["metadata"]["namespace"], c["metadata"]["name"]): c["status"] for c in plane.items(o.V1, "ResourceClaim")
    }
    found = []
    for pod in pods:
        named = {e["name"]: e.get("resourceClaimName") for e in pod["spec"].get("resourceClaims", [])}
        named |= {each["name"]: each["resourceClaimName"] for each in pod["status"].get("resourceClaimStatuses", [])}
        held = {
            entry: claims.get((pod["metadata"]["namespace"], name), {}).get("allocation")
            for entry, name in named.items()
        }
        containers = pod["spec"].get("initContainers", []) + pod["spec"]["containers"]
        starts = "nodeName" in pod["spec"] and all(held.values())
        found.append(
            {
                c["name"]: sum(len(held[use["name"]]["devices"]["results"]) for use in c["resources"].get("claims", []))
                for c in containers
            }
            if starts
            else None
        )
    return found


def settle_quota(plane, text):
    """A quota counts only once its controller has seen it."""
    for item in o.load(text) if "ResourceQuota" in text else ():
        if item["kind"] == "ResourceQuota":
            plane.create([item])
            plane.until(lambda: plane.items("v1", "ResourceQuota")[0]["status"].get("used"), "the quota")


@pytest.mark.parametrize("rule", PAGES)
def test_the_bad_example_has_the_effect_on_its_page(tour, rule):
    page, effect = PAGES[rule], catalog.load_rule(rule).effect
    if "--since" in page.args:
        assert apply(tour, page.before["app.yaml"]).returncode == 0
    settle_quota(tour, page.bad["app.yaml"])
    answer = apply(tour, page.bad["app.yaml"])
    if rule == "duplicate-definition":
        assert "immutable" in answer.stderr
        return
    assert (answer.returncode != 0) == (effect == "rejected"), answer.stderr
    if effect == "pending":
        assert (None in devices_by_container(tour)) != (rule in SCHEDULED_AT_FIRST)
    elif rule in ("unattached-claim", "duplicate-key"):
        assert devices_by_container(tour) == [{"app": 0}]


@pytest.mark.parametrize("rule", PAGES)
def test_the_good_example_is_accepted_and_scheduled(tour, rule):
    text = PAGES[rule].good["app.yaml"]
    settle_quota(tour, text)
    answer = apply(tour, text)
    assert answer.returncode == 0, answer.stderr
    if "containers:" in text:
        assert all(pod and pod["app"] for pod in devices_by_container(tour))


def test_kustomize_agrees_with_the_page_on_kustomizations(repo):
    page = next(page for page in pages() if page.rule == "invalid-kustomization")
    codes = [
        subprocess.run(["kustomize", "build", repo.write(files).path], capture_output=True).returncode
        for files in (page.bad, page.good)
    ]
    assert codes == [1, 0]


@pytest.fixture(scope="module")
def network_cards(tour_plane):
    slices = [o.resource_slice(node, [o.device("nic-0")], driver="dra.net") for node in ("gpu-a", "gpu-b")]
    tour_plane.create([o.device_class("dra.net"), *slices])


@pytest.mark.parametrize(("example", "devices"), [("bad", 1), ("good", 2)])
def test_a_patch_drops_a_claim_as_its_page_says(tour, network_cards, repo, example, devices):
    page = next(page for page in pages() if page.rule == "patch-drops-claim")
    answer = tour.kubectl("apply", "-k", repo.write(getattr(page, example)).path)
    assert answer.returncode == 0, answer.stderr
    assert devices_by_container(tour) == [{"app": devices}]


@pytest.mark.parametrize("rule", FIXABLE)
def test_a_fixed_example_is_accepted_and_scheduled(tour, repo, rule):
    repo.write(PAGES[rule].bad)
    assert repo.run("--fix", "--unsafe-fixes", "--kubernetes-version=1.34", "--inventory", TOUR_CLUSTER).code == 0
    assert apply(tour, repo.read("app.yaml")).returncode == 0
    assert devices_by_container(tour) == [{"app": 1}]


@pytest.mark.parametrize(
    ("counts", "replicas", "flags"),
    [
        ({"app": 1}, 3, []),
        ({"app": 2, "side": 0}, 1, []),
        ({"app": 1, "side": 1}, 1, []),
        ({"init": 2, "app": 2}, 1, []),
        ({"app": 2}, 4, ["--share"]),
    ],
)
def test_a_migrated_workload_keeps_its_devices_per_container(tour, repo, counts, replicas, flags):
    containers = [
        o.container(name, (), limits={"memory": "1Gi", **({"nvidia.com/gpu": n} if n else {})})
        for name, n in counts.items()
    ]
    lists = {
        "initContainers": [c for c in containers if c["name"] == "init"],
        "containers": [c for c in containers if c["name"] != "init"],
    }
    repo.write(
        {
            "app.yaml": o.workload(replicas=replicas, template=None, **lists),
            "kustomization.yaml": o.kustomization("app.yaml", namespace="vision"),
        }
    )
    assert repo.run("migrate", "--write", *flags).code == 0
    assert tour.kubectl("apply", "-k", repo.path).returncode == 0
    assert devices_by_container(tour, replicas) == [counts] * replicas
