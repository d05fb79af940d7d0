"""Seeded clusters and workloads. Each has names of its own, so that many can share a control plane.

The number of pods placed does not depend on which node the scheduler prefers: a scenario has pods of one shape.
"""

from typing import NamedTuple

from tests.support import objects as o

STABLE = [
    "count",
    "selector",
    "shared",
    "all",
    "first-available",
    "match",
    "node-fit",
    "pools",
    "network",
    "admin",
    "daemon",
    "apart",
    "two-claims",
    "failing",
]
GATED = ["distinct", "capacity", "counters", "taints", "taint-rule", "extended"]
ROOT = "resource.kubernetes.io/pcieRoot"


class Scenario(NamedTuple):
    name: str
    inventory: list
    manifests: list


def generate(rng, name, family):
    driver, label = f"{name}.example.com", {"scenario": name}
    nodes = [o.node(f"{name}-{n}", cpu="16", labels=label) for n in range(rng.randint(1, 3))]
    hosts = [each["metadata"]["name"] for each in nodes]

    def gpus(most=4, prefix="gpu"):
        return [
            o.device(
                f"{prefix}-{n}",
                rng.choice(["16Gi", "40Gi", "80Gi"]),
                {"model": rng.choice(["a100", "h100"]), ROOT: f"pci{rng.randint(0, 2)}"},
            )
            for n in range(rng.randint(1, most))
        ]

    def ask(request="gpu", **fields):
        return o.request(request, driver, **fields)

    slices = [o.resource_slice(host, gpus(), driver) for host in hosts]
    devices = [each for one in slices for each in one["spec"]["devices"]]
    classes, others = [o.device_class(driver)], []
    requests, claim, spec = [ask(count=rng.randint(1, 3))], {}, {"nodeSelector": dict(label)}
    kind, namespaces, model = (
        rng.choice(["Deployment", "ReplicaSet", "Job"]),
        [name],
        f"device.attributes['{driver}'].model",
    )
    big = f"device.capacity['{driver}'].memory.compareTo(quantity('40Gi')) >= 0"
    if family == "selector":
        requests = [
            ask(
                selector=rng.choice([f"{model} == 'h100'", big, f"{model} == 'a100' && {big}"]), count=rng.randint(1, 2)
            )
        ]
    elif family == "failing":
        rng.choice(slices)["spec"]["devices"][0]["attributes"].pop("model")
        requests = [ask(selector=rng.choice([f"{model} != 'x'", f"has({model}) && {model} != 'x'"]))]
    elif family in ("shared", "apart"):
        spec |= {"affinity": o.apart()} if family == "apart" else {"containers": [o.container(requests={"cpu": "5"})]}
    elif family == "all":
        requests = [ask(allocationMode="All", selector=rng.choice([None, big]))]
    elif family == "first-available":
        options = [
            {"name": "best", "selectors": o.cel(big), "count": rng.randint(1, 2)},
            {"name": "any", "count": rng.randint(1, 3)},
        ]
        requests = [{"name": "gpu", "firstAvailable": [{**each, "deviceClassName": driver} for each in options]}]
    elif family in ("match", "distinct"):
        requests = rng.choice([[ask("left"), ask("right")], [ask(count=2)]])
        claim = {"constraints": [{f"{family}Attribute": ROOT}]}
    elif family == "node-fit":
        requests = [ask()]
        spec |= {"containers": [o.container(requests={"cpu": str(rng.choice([3, 6, 9, 17]))})]}
        spec |= {
            "initContainers": [
                {**o.container("side", (), requests={"cpu": "2"}), **rng.choice([{}, {"restartPolicy": "Always"}])}
            ]
        }
        rng.choice(nodes)["spec"] |= rng.choice(
            [{}, {"unschedulable": True}, {"taints": [{"key": "gpu", "effect": "NoSchedule"}]}]
        )
        spec |= rng.choice([{}, {"tolerations": [{"key": "gpu", "operator": "Exists"}]}])
    elif family == "pools":
        slices[0]["spec"]["pool"] |= {"generation": 2, "resourceSliceCount": (count := rng.randint(1, 2))}
        second = {"generation": rng.randint(1, 2) if count == 2 else 1, "slices": count}
        slices.append(o.resource_slice(hosts[0], gpus(prefix="more"), driver, f"{name}-more", **second))
        requests = [rng.choice([ask(), ask(count=2), ask(allocationMode="All")])]
    elif family == "network":
        terms = [{"matchExpressions": [{"key": "scenario", "operator": "In", "values": [name]}]}]
        slices = [o.resource_slice(None, gpus(6), driver, pool=name, nodeSelector={"nodeSelectorTerms": terms})]
    elif family == "admin":
        requests = [ask(adminAccess=True, **rng.choice([{"allocationMode": "All"}, {"count": 2}]))]
    elif family == "daemon":
        kind = "DaemonSet"
    elif family == "two-claims":
        spec |= {"resourceClaims": [{"name": each, "resourceClaimTemplateName": "gpu"} for each in ("gpu", "more")]}
    elif family == "capacity":
        policies = [
            None,
            {"default": "4Gi", "validValues": ["4Gi", "8Gi", "16Gi"]},
            {"default": "2Gi", "validRange": {"min": "2Gi", "max": "14Gi", "step": "4Gi"}},
        ]
        for each in devices:
            each["allowMultipleAllocations"] = True
            each["capacity"]["memory"] |= {"requestPolicy": policy} if (policy := rng.choice(policies)) else {}
        requests = [
            ask(
                **rng.choice([{}, *({"capacity": {"requests": {"memory": m}}} for m in ("3Gi", "7Gi", "12Gi", "20Gi"))])
            )
        ]
        namespaces.append(f"{name}-b")
    elif family == "counters":
        for one in slices:
            one["spec"]["sharedCounters"] = [{"name": "card", "counters": {"memory": {"value": "80Gi"}}}]
        for each in devices:
            each["consumesCounters"] = [
                {"counterSet": "card", "counters": {"memory": dict(each["capacity"]["memory"])}}
            ]
        requests = [ask(count=rng.randint(1, 2))]
    elif family in ("taints", "taint-rule"):
        taint = {"key": "drain", "value": "soon", "effect": "NoSchedule"}
        for each in devices if family == "taints" else ():
            each |= rng.choice([{}, {"taints": [taint]}])
        chosen = {"driver": driver, **rng.choice([{}, {"pool": hosts[0]}, {"device": "gpu-0"}])}
        others = [
            o.thing(
                "resource.k8s.io/v1alpha3", "DeviceTaintRule", name, spec={"deviceSelector": chosen, "taint": taint}
            )
        ] * (family == "taint-rule")
        requests = [
            ask(tolerations=rng.choice([[], [{}], [{"operator": "Exists"}], [taint], [{**taint, "value": "late"}]]))
        ]
    elif family == "extended":
        classes[0]["spec"]["extendedResourceName"] = f"{driver}/gpu"
        spec |= {"template": None, "containers": [o.container(uses=(), limits={f"{driver}/gpu": rng.randint(1, 2)})]}
    shared = family == "shared" or (family in ("apart", "daemon", "network") and rng.random() < 0.5)
    manifests, replicas = [], rng.randint(1, 6)
    for namespace in namespaces:
        manifests.append((o.claim if shared else o.template)("gpu", namespace, requests, **claim))
        manifests.append(
            o.workload(kind, "app", namespace, replicas, **{"claim" if shared else "template": "gpu", **spec})
        )
    spaces = [
        o.thing("v1", "Namespace", each, labels={"resource.kubernetes.io/admin-access": "true"}) for each in namespaces
    ]
    return Scenario(name, [*spaces, *nodes, *classes, *others, *slices], manifests)
