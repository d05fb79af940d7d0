"""The setting `hardware`."""

import random

import pytest

from tests.checks.helpers import legacy_pod
from tests.scheduler.helpers import findings_on
from tests.support import objects as o

NVIDIA = "device.attributes['gpu.nvidia.com']"
MEMORY = "device.capacity['gpu.nvidia.com'].memory"
CARD = {"devices": 1, "class": o.NVIDIA, "attributes": {"productName": "L4"}, "capacity": {"memory": "24Gi"}}
NICS = {"nodes": 2, "devices": 1, "class": "dra.net"}
RECREATE = {"strategy": {"type": "Recreate"}}


def on_hardware(repo, hardware, *objects):
    return repo.write({".dralint.yaml": {"hardware": hardware}, "app.yaml": list(objects)})


def test_replicas_of_a_template_on_one_card(repo):
    finding = on_hardware(repo, [CARD], o.template(), o.workload(replicas=3, top=RECREATE)).one()
    assert finding["message"].startswith('2 of 3 pods of Deployment "app" would get no device')
    assert finding["help"].startswith("all would fit if they shared one ResourceClaim")
    assert on_hardware(repo, [CARD], o.claim(), o.workload(replicas=3, claim="team-gpu")).rules() == []
    assert on_hardware(repo, [CARD], o.template(), o.workload()).rules() == ["rollout-deadlock"]


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"selector": f"{NVIDIA}.productName.contains('H100')"}, 'productName is "L4"'),
        ({"selector": f"{NVIDIA}.brand == 'x' && {MEMORY}.isGreaterThan(quantity('40Gi'))"}, "24Gi is less than 40Gi"),
        ({"capacity": {"requests": {"shares": 1, "memory": "40Gi"}}}, "24Gi is less than 40Gi"),
        ({"selector": f"{NVIDIA}.cudaComputeCapability.isGreaterThan(semver('9.0.0'))"}, "8.9.0 is less than 9.0.0"),
    ],
)
def test_what_is_described_can_rule_a_device_out(repo, fields, message):
    card = CARD | {"attributes": {"productName": "L4", "cudaComputeCapability": "8.9.0"}}
    finding = on_hardware(repo, [card], o.template(requests=[o.request(**fields)]), o.pod()).one()
    assert finding["rule"] == "no-matching-device"
    assert finding["message"].endswith(message)


@pytest.mark.parametrize(
    "selector",
    [
        f"{NVIDIA}.architecture == 'Hopper'",
        f"has({NVIDIA}.architecture)",
        f"{NVIDIA}.productName == 'H100' || {NVIDIA}.architecture == 'Hopper'",
        f"cel.bind(gpu, {NVIDIA}, gpu.architecture == 'Hopper')",
    ],
)
def test_an_attribute_that_is_left_out_is_unknown_and_listed(repo, selector):
    report = on_hardware(repo, [CARD], o.template(requests=[o.request(selector=selector)]), o.pod()).report()
    assert report["findings"] == []
    assert ["does not give architecture" in skip["reason"] for skip in report["skipped"]] == [True]


def test_cpu_labels_other_classes_and_legacy_limits_are_unknown(repo):
    greedy = o.pod(nodeSelector={o.HOSTNAME: "a", "pool": "b"}, containers=[o.container(requests={"cpu": 999})])
    other_class = [
        o.template("mig", requests=[o.request(device_class="mig.nvidia.com", count=7)]),
        o.pod("b", template="mig"),
    ]
    report = on_hardware(repo, [CARD], o.template(), greedy, *other_class, legacy_pod(amount=8)).report()
    assert report["findings"] == report["skipped"] == []
    plan = repo.run("plan", "--format=json").json
    assert [workload["nodes"] for workload in plan["workloads"]] == [{"node-1": 1}]
    of_class, of_limit = [skip["reason"] for skip in plan["skipped"]]
    assert of_class.startswith('Pod "b" is not placed, because `hardware` does not describe')
    assert of_limit.startswith('whether Pod "old" fits is undecided')


@pytest.mark.parametrize(
    ("resource", "advice"),
    [("nvidia.com/gpu", "pass --inventory, or run `dralint migrate`"), ("example.com/fuse", "pass --inventory")],
)
def test_a_plan_with_only_legacy_limits_says_what_would_place_them(repo, resource, advice):
    result = on_hardware(repo, [CARD], legacy_pod(resource=resource)).run("plan")
    assert result.code == 1
    assert result.out.startswith("No workload could be placed")
    assert result.out.endswith(f"`hardware` cannot describe a legacy limit such as {resource}; {advice}\n")


def test_a_plan_fails_for_what_is_not_described_only_if_nothing_else_is_placed(repo):
    other_class = [o.template("mig", requests=[o.request(device_class="mig.nvidia.com")]), o.pod("b", template="mig")]
    assert on_hardware(repo, [CARD], *other_class).run("plan").code == 1
    assert on_hardware(repo, [CARD], *other_class, o.template(), o.pod()).run("plan").code == 0
    assert on_hardware(repo, [CARD], other_class[0], o.workload(replicas=0, template="mig")).run("plan").code == 0


@pytest.mark.parametrize("workload", [o.workload(template=None), legacy_pod(amount=0)])
def test_a_plan_is_silent_about_workloads_that_ask_for_no_device(repo, workload):
    result = on_hardware(repo, [CARD], workload).write({"again.yaml": workload}).run("plan")
    assert result.code == 0
    assert result.out.startswith("No workload asks for a device\n")
    assert "skipped" not in result.out


@pytest.mark.parametrize("namesake", [o.pod(template=None), legacy_pod("app")])
def test_a_namesake_without_a_claim_does_not_take_the_place_of_a_workload(repo, namesake):
    on_hardware(repo, [CARD], namesake).write({"with-claim.yaml": [o.template(), o.pod()]})
    plan = repo.run("plan", "--format=json").json
    assert [workload["placed"] for workload in plan["workloads"]] == [1]
    assert not any("more than once" in skip["reason"] for skip in plan["skipped"])


def test_a_plan_shows_a_pod_that_uses_a_claim_and_declares_none(repo):
    on_hardware(repo, [CARD], o.pod(template=None, containers=[o.container()]))
    assert [workload["cause"] for workload in repo.run("plan", "--format=json").json["workloads"]] == ["rejected"]


def test_a_cluster_with_unknown_devices_lists_only_workloads_that_ask_for_some(repo):
    repo.write({".dralint.yaml": {"clusters": [{"name": "edge", "paths": ["edge/"], "hardware": [CARD]}]}})
    repo.write({"edge/app.yaml": [o.template(), o.pod()], "web.yaml": o.pod(template=None), "old.yaml": legacy_pod()})
    assert [skip["path"] for skip in repo.run("plan", "--format=json").json["skipped"]] == ["old.yaml"]


def test_a_request_for_capacity_gets_a_share(repo):
    template = o.template(requests=[o.request(capacity={"requests": {"memory": "8Gi"}})])
    assert on_hardware(repo, [CARD], template, o.workload("StatefulSet", replicas=3)).rules() == []
    assert on_hardware(repo, [CARD], template, o.workload("StatefulSet", replicas=4)).rules() == ["not-enough-devices"]


def test_the_description_can_say_whether_devices_are_shared(repo):
    replicas = o.workload("StatefulSet", replicas=2)
    for_a_part = o.template(requests=[o.request(capacity={"requests": {"memory": "1Gi"}})])
    assert on_hardware(repo, [CARD | {"shareable": True}], o.template(), replicas).rules() == []
    named_shared = [o.template("shared-gpu"), o.workload("StatefulSet", replicas=2, template="shared-gpu")]
    assert on_hardware(repo, [CARD | {"shareable": True}], *named_shared).rules() == []
    assert on_hardware(repo, [CARD | {"shareable": False}], for_a_part, replicas).rules() == ["not-enough-devices"]


@pytest.mark.parametrize(("replicas", "placed"), [(2, 2), (3, 2)])
def test_each_class_is_judged_on_its_own(repo, replicas, placed):
    template = o.template(requests=[o.request(), o.request("nic", "dra.net")])
    on_hardware(repo, [CARD | {"nodes": 4}, NICS], template, o.workload("StatefulSet", replicas=replicas))
    assert repo.rules() == ["not-enough-devices"] * (placed < replicas)
    assert [workload["placed"] for workload in repo.run("plan", "--format=json").json["workloads"]] == [placed]


def test_a_daemon_set_needs_only_one_node_that_suits_it(repo):
    objects = [o.template(requests=[o.request(count=2)]), o.workload("DaemonSet")]
    assert on_hardware(repo, [CARD, CARD | {"devices": 2}], *objects).rules() == []
    assert on_hardware(repo, [CARD], *objects).rules() == ["not-enough-devices"]


def test_a_class_without_a_profile_needs_its_driver_named(repo):
    selector = "device.driver == 'a.example' && device.attributes['a.example'].api == semver('2.0.0')"
    objects = [o.template(requests=[o.request(device_class="fast", selector=selector)]), o.pod()]
    fast = {"devices": 1, "class": "fast", "attributes": {"api": {"version": "1.0.0"}}}
    assert on_hardware(repo, [fast], *objects).rules() == []
    assert on_hardware(repo, [fast | {"driver": "a.example"}], *objects).rules() == ["no-matching-device"]


def test_a_typo_in_the_class_gets_a_notice(repo):
    (notice,) = on_hardware(repo, [CARD | {"class": "gpu.nvidia.co"}], o.template(), o.pod()).report()["notices"]
    assert notice.endswith('did you mean "gpu.nvidia.com"?')


def test_slices_of_an_inventory_take_its_place(repo):
    on_hardware(repo, [CARD])
    objects = [o.template(), o.workload("StatefulSet", replicas=2)]
    assert findings_on(repo, [o.device_class(), o.resource_slice("a", 2)], *objects) == []
    assert [finding["rule"] for finding in findings_on(repo, [o.device_class(), o.node("a")], *objects)] == [
        "not-enough-devices"
    ]


def test_a_cluster_with_hardware_does_not_inherit_the_inventory(repo):
    clusters = [{"name": "edge", "paths": ["edge/"], "hardware": [CARD]}]
    repo.write({".dralint.yaml": {"inventory": "big.yaml", "clusters": clusters}})
    repo.write({"big.yaml": [o.device_class(), o.resource_slice("a", 8)]})
    repo.write({"edge/app.yaml": [o.template(), o.workload("StatefulSet", replicas=2)]})
    assert repo.one()["clusters"] == ["edge"]


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"class": "nvidia.com/gpu"}, "class must be a DeviceClass"),
        ({"devices": 0}, "devices must be at least 1"),
        ({"nodes": 10**9}, "dralint's limit"),
        ({"capacity": {"memory": "24GB"}}, '"24GB" is not a quantity'),
        ({"attributes": {"cudaComputeCapability": 8.9}}, "cudaComputeCapability must be a version such as 9.0.0"),
        ({"attributes": {"gpuModuleID": "one"}}, "gpuModuleID must be a whole number"),
        ({"attributes": {"api": {}}}, "api must be a version"),
        ({"attributes": {"product-name": "L4"}}, 'the name "product-name" must end'),
    ],
)
def test_a_mistake_has_its_line(repo, fields, message):
    result = on_hardware(repo, [CARD | fields]).run()
    assert result.code == 2
    assert result.err.startswith("dralint: .dralint.yaml:")
    assert message in result.err


SELECTORS = [
    None,
    f"{NVIDIA}.productName == 'L4'",
    f"{NVIDIA}.productName != 'L4' && {NVIDIA}.brand == 'Tesla'",
    f"{NVIDIA}.brand == 'Tesla' || {MEMORY}.isGreaterThan(quantity('30Gi'))",
    f"!has({NVIDIA}.uuid)",
]


def random_workload(choose):
    def request(name):
        amount = choose([{}, {"count": 2}, {"allocationMode": "All"}, {"capacity": {"requests": {"memory": "12Gi"}}}])
        return o.request(name, selector=choose(SELECTORS), **amount)

    requests = [request("a"), *choose([[], [request("b")], [o.request("nic", "dra.net")]])]
    constraints = choose(
        [[], [], [{choose(["matchAttribute", "distinctAttribute"]): "gpu.nvidia.com/brand", "requests": ["a"]}]]
    )
    kind, claim = choose([("template", o.template), ("claim", o.claim)])
    spec = {kind: "x", **choose([{}, {}, {"affinity": o.apart()}, {"nodeSelector": {o.HOSTNAME: "n0"}}])}
    workload = o.workload(choose(["StatefulSet", "Deployment", "DaemonSet"]), replicas=choose([1, 1, 2, 3]), **spec)
    return [claim("x", requests=requests, constraints=constraints), workload]


@pytest.mark.parametrize("seed", range(60))
def test_a_description_finds_fault_only_where_the_real_cluster_does(repo, seed):
    choose = random.Random(seed).choice
    inventory = [o.device_class(), o.device_class("dra.net")]
    hardware = []
    for name in ["n0", "n1", "n2"][: choose([1, 2, 3])]:
        attributes = {"productName": choose(["L4", "H100"]), "brand": choose(["Tesla", "GeForce"])}
        memory, count, is_shareable = choose(["24Gi", "80Gi"]), choose([1, 2, 4]), choose([True, False])
        cards = [o.device(f"g{n}", memory, attributes, allowMultipleAllocations=is_shareable) for n in range(count)]
        inventory += [o.node(name), o.resource_slice(name, cards), o.resource_slice(name, 2, "dra.net")]
        given = {key: value for key, value in attributes.items() if choose([True, False])}
        hardware.append(
            {"devices": count, "class": o.NVIDIA, "attributes": given, "capacity": choose([{}, {"memory": memory}])}
        )
        hardware[-1] |= choose([{}, {"shareable": is_shareable}])
        hardware.append({"devices": 2, "class": "dra.net"})
    objects = random_workload(choose)
    assert findings_on(repo, inventory, *objects) or not on_hardware(repo, hardware, *objects).findings("app.yaml")
