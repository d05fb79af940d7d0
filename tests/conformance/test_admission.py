"""Freshly mutated objects: dralint says `rejected` exactly when `kubectl apply` fails."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.conformance.conftest import SCALE
from tests.conformance.control_plane import minor_version, running
from tests.support import mutations
from tests.support.objects import dump

pytestmark = pytest.mark.conformance
GATES_SINCE = {
    32: ["DynamicResourceAllocation", "DRAAdminAccess"],
    33: ["DRAPrioritizedList", "DRAPartitionableDevices", "DRADeviceTaints"],
    34: ["DRAConsumableCapacity", "DRAExtendedResource", "DRADeviceBindingConditions"],
}


def without_newer_fields(value, minor):
    newer = {"distinctAttribute", "allowMultipleAllocations", "requestPolicy", "extendedResourceName", "bindsToNode"}
    newer |= {"bindingConditions", "bindingFailureConditions"} | ({"tolerations", "taints"} if minor < 33 else set())
    if isinstance(value, list):
        return [
            without_newer_fields(each, minor)
            for each in value
            if not isinstance(each, dict) or "distinctAttribute" not in each
        ]
    if not isinstance(value, dict):
        return value
    kept = {k: v for k, v in value.items() if k not in newer and not (k == "capacity" and "requests" in v)}
    return {key: without_newer_fields(child, minor) for key, child in kept.items()}


@pytest.mark.parametrize("gated", [True, False], ids=["all gates", "default gates"])
def test_mutations(repo, rng, tmp_path_factory, gated):
    minor = minor_version()
    names = [gate for since, gates in GATES_SINCE.items() if since <= minor for gate in gates]
    gates = ",".join(f"{gate}=true" for gate in (names if gated else names[:1]))
    versions = ["v1beta1", "v1beta2", "v1", "v1"][: {32: 1, 33: 2}.get(minor, 4)]
    seeds = [each for each in mutations.seeds() if (gated and minor > 32) or each["kind"] != "DeviceTaintRule"]
    seeds = seeds if minor >= 34 else without_newer_fields(seeds, minor)
    cases = [(mutations.in_version(seed, version), "unchanged") for seed in seeds for version in versions]
    weights = [len(list(mutations.routes(seed))) ** 2 for seed in seeds]
    for seed in rng.choices(seeds, weights, k=SCALE * (1200 if gated else 400)):
        cases.append(mutations.mutate(rng, mutations.in_version(seed, rng.choice(versions))))
    for number, (item, _) in enumerate(cases):
        item["metadata"]["name"] = f"case-{number}"
        repo.write({f"{number % 12}/{number}.yaml": dump(item)})
    served = [*dict.fromkeys(versions), "v1alpha3"]
    repo.write({".dralint.yaml": {"served-apis": served}})
    with running(tmp_path_factory.mktemp("plane"), gates, served) as plane, ThreadPoolExecutor(4) as pool:
        answers = list(
            pool.map(
                lambda n: plane.kubectl("apply", "--dry-run=server", "-o=name", "-f", repo.path / str(n)), range(12)
            )
        )
    accepted = {int(line.rpartition("-")[2]) for answer in answers for line in answer.stdout.split()}
    findings = repo.findings("--kubernetes-version", f"1.{minor}", "--feature-gates", gates)
    refused = {int(f["path"].split("/")[1][:-5]): f["message"] for f in findings if f["effect"] == "rejected"}
    wrong = [
        f"{item['apiVersion']} {change}: {'false alarm: ' + refused[number] if number in refused else 'missed'}"
        for number, (item, change) in enumerate(cases)
        if (number in refused) == (number in accepted)
    ]
    print(f"1.{minor}: {len(cases)} objects, {len(accepted)} accepted", *wrong, sep="\n")
    assert not wrong
    assert not gated or minor < 33 or accepted >= set(range(len(seeds) * len(versions)))
