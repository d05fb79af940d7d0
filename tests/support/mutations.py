"""Valid objects that use every DRA field, and seeded mutations of them."""

import copy

from tests.support import objects as o

TAINT = {"key": "example.com/drain", "value": "soon", "effect": "NoSchedule"}
TOLERATION = {**TAINT, "operator": "Equal", "effect": "NoExecute", "tolerationSeconds": 60}
OPAQUE = {"driver": "dev.example.com", "parameters": {"mode": "fast"}}
NODE_SELECTOR = {
    "nodeSelectorTerms": [
        {
            "matchExpressions": [
                {"key": "rack", "operator": "In", "values": ["r1"]},
                {"key": "gpu", "operator": "Exists"},
            ],
            "matchFields": [{"key": "metadata.name", "operator": "NotIn", "values": ["gpu-z"]}],
        }
    ]
}
VALUES = [
    *(None, "", [], {}, True, False, 0, 1, -1, 3, 33, 1.5, 2**63, [None], [{}], ["x"], {"x": "y"}),
    *("x", "X", "a_b", "a.b", "a/b", "a.com/b", "a.com/b/c", "-a", "a b", "a" * 33, "a" * 64, "a" * 254, "한글"),
    *(
        "1",
        "1Gi",
        "80GB",
        "100Gi",
        "0",
        "1.2.3",
        "1.2",
        "All",
        "Exists",
        "NoExecute",
        "None",
        "In",
        "Gt",
        "gpu",
        "spare/big",
    ),
]


def seeds():
    requests = [
        o.request(
            selector="device.driver == 'a'",
            allocationMode="ExactCount",
            count=2,
            tolerations=[TOLERATION],
            capacity={"requests": {"memory": "4Gi"}},
        ),
        {
            "name": "spare",
            "firstAvailable": [
                {"name": "big", "deviceClassName": "a", "allocationMode": "All"},
                {"name": "small", "deviceClassName": "b", "count": 1, "selectors": o.cel("true")},
            ],
        },
    ]
    constraints = [
        {"requests": ["gpu", "spare/big"], "matchAttribute": "a.com/root"},
        {"distinctAttribute": "a.com/id"},
    ]
    claim = o.claim(
        "x",
        "default",
        requests,
        {"a.com/note": "text"},
        constraints=constraints,
        config=[{"requests": ["gpu"], "opaque": OPAQUE}],
    )
    template = o.template("x", "default")
    template["spec"]["metadata"] = {"labels": {"team": "a"}, "annotations": {"note": "b"}}
    ranged = {"default": "4Gi", "validRange": {"min": "2Gi", "max": "12Gi", "step": "2Gi"}}
    shared = o.device(
        "gpu-0", attributes={"type": "gpu", "index": 1, "a.com/ok": True}, allowMultipleAllocations=True, taints=[TAINT]
    )
    shared["attributes"]["driver"] = {"version": "1.2.3"}
    shared["capacity"] = {
        "memory": {"value": "16Gi", "requestPolicy": ranged},
        "lanes": {"value": 8, "requestPolicy": {"default": 2, "validValues": [1, 2, 4]}},
    }
    counters = {"memory": {"value": "40Gi"}}
    part = o.device("mig-0", consumesCounters=[{"counterSet": "gpu-0", "counters": counters}], nodeName="gpu-a")
    bound = o.device(
        "far-0",
        nodeSelector=NODE_SELECTOR,
        bindsToNode=True,
        bindingConditions=["Ready"],
        bindingFailureConditions=["Failed"],
    )
    entries = [{"name": "gpu", "resourceClaimName": "a"}, {"name": "nic", "resourceClaimTemplateName": "b"}]
    pods = {
        "resourceClaims": entries,
        "containers": [o.container(uses=[{"name": "gpu", "request": "first"}, "nic"])],
        "initContainers": [o.container("warm")],
    }
    found = [
        claim,
        template,
        o.device_class("x", config=[{"opaque": OPAQUE}], extendedResourceName="example.com/gpu"),
        o.resource_slice("gpu-a", [shared, o.device("gpu-1")], name="x"),
        o.resource_slice(
            None,
            [part, bound],
            name="x",
            pool="p",
            perDeviceNodeSelection=True,
            sharedCounters=[{"name": "gpu-0", "counters": counters}],
        ),
        o.resource_slice(None, 1, name="x", pool="rack/one", nodeSelector=NODE_SELECTOR),
        o.resource_slice(None, 1, name="x", pool="p", allNodes=True),
        o.thing(
            "resource.k8s.io/v1alpha3",
            "DeviceTaintRule",
            "x",
            spec={
                "deviceSelector": {
                    "driver": "a.com",
                    "pool": "p",
                    "device": "d",
                    "deviceClassName": "c",
                    "selectors": o.cel("true"),
                },
                "taint": TAINT,
            },
        ),
        o.pod("x", "default", **pods),
        o.workload("CronJob", "x", "default", **pods),
    ]
    return [o.load(o.dump(each))[0] for each in found]  # so that no two places are one object


def in_version(item, version):
    """A v1 object in another version's layout."""
    item = copy.deepcopy(item)
    if item["apiVersion"] != o.V1:
        return item
    item["apiVersion"], spec = f"resource.k8s.io/{version}", item["spec"]
    if version == "v1beta1" and item["kind"] == "ResourceSlice":
        spec["devices"] = [{"name": each.pop("name"), "basic": each} for each in spec["devices"]]
    elif version == "v1beta1":
        for request in spec.get("spec", spec).get("devices", {}).get("requests", []):
            request.update(request.pop("exactly", {}))
    return item


def routes(value, route=()):
    children = value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    for step, child in children:
        yield (*route, step)
        yield from routes(child, (*route, step))


def about_devices(item, route):
    """Whether dralint answers for the field. The name is left alone, since it tells the cases apart."""
    if item["apiVersion"].startswith("resource.k8s.io"):
        return route[0] == "spec" or route[:2] == ("metadata", "annotations")
    return "resourceClaims" in route or "claims" in route


def mutate(rng, item, allowed=about_devices):
    """A copy with one change, and what the change was."""
    item = copy.deepcopy(item)
    *above, step = route = rng.choice([each for each in routes(item) if allowed(item, each)])
    parent = item
    for each in above:
        parent = parent[each]
    how = rng.choice(["remove", "misspell", "repeat", *["replace"] * 7])
    if how == "remove":
        del parent[step]
    elif how == "misspell" and isinstance(step, str):
        how = rng.choice([step + "s", step[:-1], step.lower(), step[0].upper() + step[1:]])
        parent[how] = parent.pop(step)
    elif how == "repeat" and isinstance(parent, list):
        parent.extend([copy.deepcopy(parent[step])] * rng.choice([1, 8, 32]))
    else:
        how = parent[step] = copy.deepcopy(rng.choice(VALUES))
    return item, f"{item.get('kind')} {'.'.join(map(str, route))}: {how!r:.40}"
