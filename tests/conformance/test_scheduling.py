"""Freshly generated scenarios: `plan` places as many pods as kube-scheduler does."""

from collections import Counter

import pytest

from tests.conformance.conftest import GATES, SCALE
from tests.conformance.control_plane import running
from tests.support import scenarios

pytestmark = pytest.mark.conformance


@pytest.mark.parametrize(
    ("families", "gates", "number"),
    [(scenarios.STABLE, "", 210), (scenarios.GATED, GATES, 120)],
    ids=["default gates", "all gates"],
)
def test_scenarios(repo, rng, tmp_path_factory, needs_v1, families, gates, number):
    cases = [scenarios.generate(rng, f"s{n}", families[n % len(families)]) for n in range(number * SCALE)]
    planned = {}
    for case in cases:
        repo.write({"cluster.yaml": case.inventory, "app.yaml": case.manifests})
        options = "--kubernetes-version=1.34", f"--feature-gates={gates}", "--inventory=cluster.yaml", "--format=json"
        workloads = repo.run("plan", "app.yaml", *options).json["workloads"]
        planned[case.name] = sum(each["pods"] for each in workloads), sum(each["placed"] for each in workloads)
    with running(tmp_path_factory.mktemp("plane"), gates, ["v1", "v1alpha3"]) as plane:
        plane.create(item for case in cases for item in case.inventory)
        plane.settled_pods(quiet=5)  # the scheduler learns of slices and taint rules a little after they are stored
        plane.create(item for case in cases for item in case.manifests)
        pods = plane.settled_pods(quiet=25, at_least=len(cases))
    owners = [(pod["metadata"]["namespace"].removesuffix("-b"), "nodeName" in pod["spec"]) for pod in pods]
    made, placed = Counter(name for name, _ in owners), Counter(name for name, bound in owners if bound)
    wrong = [
        f"{case.name} ({families[n % len(families)]}): planned {planned[case.name]}, "
        f"really {made[case.name], placed[case.name]}"
        for n, case in enumerate(cases)
        if planned[case.name] != (made[case.name], placed[case.name])
    ]
    print(f"{len(cases)} scenarios, {len(pods)} pods, {sum(placed.values())} placed", *wrong, sep="\n")
    assert not wrong
