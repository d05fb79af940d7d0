"""Objects that ask for devices in all the ways that caps and `dralint usage` count."""

from tests.support import objects as o

GPU = "nvidia.com/gpu"


def limits(amount=1, resource=GPU):
    return {"limits": {resource: amount}}


def legacy_spec(amount=1, resource=GPU):
    return o.pod_spec(template=None, containers=[o.container(uses=(), **limits(amount, resource))])


def legacy_workload(amount=1, resource=GPU, **more):
    return o.workload(template=None, containers=[o.container(uses=(), **limits(amount, resource))], **more)


def autoscaler(most, name="app", kind="Deployment", namespace=None, **spec):
    target = {"apiVersion": "apps/v1", "kind": kind, "name": name}
    spec = {"scaleTargetRef": target, "maxReplicas": most, **spec}
    return o.thing("autoscaling/v2", "HorizontalPodAutoscaler", name, namespace, spec=spec)


def ray_cluster(*groups, namespace=None, **spec):
    """Each group is the fields beside its pod template."""
    workers = [
        {"groupName": f"group-{number}", **group, "template": {"spec": o.pod_spec()}}
        for number, group in enumerate(groups)
    ]
    return o.thing("ray.io/v1", "RayCluster", "ray", namespace, spec={**spec, "workerGroupSpecs": workers})


def custom(api_version, kind, annotations=None, **spec):
    return o.thing(api_version, kind, "app", annotations=annotations, spec=spec)


def with_policy(repo, *objects, config=None, **policy):
    policy = {"name": "ours", **{key.strip("_").replace("_", "-"): value for key, value in policy.items()}}
    return repo.write({".dralint.yaml": {"policies": [policy], **(config or {})}, "a.yaml": list(objects)})
