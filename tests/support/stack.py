"""Builders for the releases of NVIDIA's programs, and for Kueue's objects."""

from tests.support.objects import NVIDIA, dump, thing

DRIVER_CHART = "dra-driver-nvidia-gpu"
OLD_DRIVER_CHART = "nvidia-dra-driver-gpu"
OVERRIDE = {"gpuResourcesEnabledOverride": True}
KUEUE_API = "kueue.x-k8s.io/v1beta2"
QUEUED = {"kueue.x-k8s.io/queue-name": "team"}


def release(chart, version, values, namespace="nvidia", **spec):
    source = {"chart": chart, "version": version, "sourceRef": {"kind": "HelmRepository", "name": "charts"}}
    spec = {"chart": {"spec": source}, "values": values, **spec}
    return thing("helm.toolkit.fluxcd.io/v2", "HelmRelease", chart, namespace, spec=spec)


def driver(version="0.4.1", gates=None, **values):
    chart = OLD_DRIVER_CHART if version.startswith("25") else DRIVER_CHART
    return release(chart, version, OVERRIDE | ({"featureGates": gates} if gates else {}) | values)


def gpu_operator(plugin=False, installs_driver=False, **values):
    """None leaves a setting at its default."""
    switches = {"devicePlugin": plugin, "driver": installs_driver}
    values |= {key: {"enabled": is_on} for key, is_on in switches.items() if is_on is not None}
    return release("gpu-operator", "v25.10.0", values)


def plugin_pod_spec(gates="", root="/", names=("gpus",), version="v0.4.1"):
    env = [{"name": "NVIDIA_DRIVER_ROOT", "value": root}, {"name": "FEATURE_GATES", "value": gates}]
    image = f"registry.example.com/nvidia/{DRIVER_CHART}:{version}"
    tolerations = [{"key": "nvidia.com/gpu", "operator": "Exists"}]
    return {"containers": [{"name": name, "image": image, "env": env} for name in names], "tolerations": tolerations}


def daemon_set(spec, name="kubelet-plugin"):
    return thing("apps/v1", "DaemonSet", name, "nvidia", spec={"template": {"spec": spec}})


def running_pod(spec, name="kubelet-plugin-x"):
    return thing("v1", "Pod", name, "nvidia", spec=spec, status={"phase": "Running"})


def kueue_configuration(classes=(NVIDIA,), gates=None, **resources):
    mappings = {"deviceClassMappings": [{"name": "gpus", "deviceClassNames": list(classes)}]} if classes else {}
    settings = {"resources": mappings | resources, **({"featureGates": gates} if gates else {})}
    return {"apiVersion": "config.kueue.x-k8s.io/v1beta2", "kind": "Configuration", **settings}


def kueue_config_map(**settings):
    data = {"controller_manager_config.yaml": dump(kueue_configuration(**settings))}
    return thing("v1", "ConfigMap", "kueue-manager-config", "kueue-system", data=data)


def cluster_queue(*quotas, name="main", resource="gpus", cohort=None, kind="ClusterQueue", **limits):
    """There is one flavor for each quota."""
    flavors = [
        {"name": f"flavor-{number}", "resources": [{"name": resource, "nominalQuota": quota, **limits}]}
        for number, quota in enumerate(quotas)
    ]
    spec = {"resourceGroups": [{"coveredResources": [resource], "flavors": flavors}]}
    return thing(KUEUE_API, kind, name, spec=spec | ({"cohortName": cohort} if cohort else {}))


def local_queue(name="team", namespace="ml"):
    return thing(KUEUE_API, "LocalQueue", name, namespace, spec={"clusterQueue": "main"})
