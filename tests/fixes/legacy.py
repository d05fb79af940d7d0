"""Workloads that ask for devices with legacy limits."""

import os

from dralint.doubt import Doubt
from dralint.engine import run
from dralint.engine.options import Options
from tests.support import objects as o

GPU = "nvidia.com/gpu"


def gpu_container(name="app", amount=1, **fields):
    return {**o.container(name, uses=(), limits={GPU: amount}), **fields}


def legacy(resource=GPU, amount=1, namespace="ml", **more):
    """A Deployment that asks for a device with a limit."""
    container = o.container(uses=(), limits={"memory": "4Gi", resource: amount}, requests={resource: amount})
    return o.workload(namespace=namespace, template=None, **{"containers": [container], **more})


def toleration(resource=GPU):
    return {"key": resource, "operator": "Exists", "effect": "NoSchedule"}


def has_limit(text):
    return f"{GPU}:" in text


def lines_of(result, prefix):
    return [line.removeprefix(prefix) for line in result.err.splitlines() if line.startswith(prefix)]


def listed(result):
    """What `migrate` has not converted."""
    return lines_of(result, "not converted: ")


def to_decide(result):
    return lines_of(result, "to decide: ")


def migrate(repo, files, *args):
    """Convert all of these files. The result must have no finding and no legacy limit."""
    result = repo.write(files).run("migrate", "--write", *args)
    assert (result.code, listed(result)) == (0, [])
    assert repo.findings() == []
    assert repo.run("migrate").err == "No legacy limits found\n"
    return result


def declined(repo, files, *args):
    """The lines that say why `migrate` changes none of these files."""
    result = repo.write(files).run("migrate", *args)
    assert (result.code, result.out) == (1, "")
    return "\n".join(listed(result))


def views(**options):
    """The bundles of the working folder, as dralint builds them."""
    ((linter, _),) = run.prepare(["."], Options(all_workloads=True, **options))
    return linter.project.model().views


def built_pods(**options):
    """For each pod of each bundle: the name of its file or folder, the workload, and the devices of each container."""
    for view in views(**options):
        for workload in view.contents.workloads:
            devices = {}
            for user in view.resolved_refs(workload, despite=Doubt.ANY):
                for container in workload.containers_using(user.ref):
                    devices[container.name] = sum(option.count for option in user.claim.options)
            yield os.path.basename(view.bundle.path), workload, devices


def device_counts():
    return sorted((label, sum(devices.values())) for label, _, devices in built_pods())


def tolerations_of(workload):
    return workload.pod_field("tolerations").plain() or []
