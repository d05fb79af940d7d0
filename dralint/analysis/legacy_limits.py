"""Relates a pod's legacy limits, such as nvidia.com/gpu, to its claims."""

from dralint.doubt import Doubt
from dralint.model.claims import Claim
from dralint.model.clusters.drivers import Profile
from dralint.model.pods.workloads import Workload
from dralint.model.references.links import ResolvedRef
from dralint.model.view import BundleView


def profiles_taking_devices(view: BundleView, claim: Claim) -> list[Profile]:
    """The drivers whose devices a claim takes for itself. Admin access only looks at a device."""
    profiles = [view.profile(option) for option in claim.options if not option.admin_access]
    return [profile for profile in profiles if profile]


def claim_for_same_driver(view: BundleView, workload: Workload, resource: str) -> ResolvedRef | None:
    """The pod's claim that takes devices from the driver which a legacy resource belongs to."""
    legacy = view.project.drivers.legacy(resource)
    if legacy is None:
        return None
    for resolved in view.resolved_refs(workload, despite=Doubt.ANY):
        if legacy.profile in profiles_taking_devices(view, resolved.claim):
            return resolved
    return None


def classes_serving(view: BundleView, resource: str) -> list[str]:
    """The classes whose `extendedResourceName` turns a limit into a claim, so that no device plugin is needed."""
    if not view.cluster.release.has_gate("DRAExtendedResource"):
        return []
    key = ("serving classes", view.cluster, resource)
    names = view.project.cache.get(key, lambda: _serving_in_any_definition(view, resource))
    classes = filter(None, map(view.device_class, names))
    serving = [device_class.name for device_class in classes if device_class.extended_resource == resource]
    return serving or _classes_of_installed_driver(view, resource)


def _classes_of_installed_driver(view: BundleView, resource: str) -> list[str]:
    """A chart that is not rendered makes a class too. An inventory with classes would show it."""
    if not view.project.definitions.installs or view.cluster.inventory.has("DeviceClass"):
        return []
    from dralint.analysis.stack.allocators import GPU_CLASS, GPU_RESOURCE, driver_serves_limits

    is_served = resource == GPU_RESOURCE and view.device_class(GPU_CLASS) is None and driver_serves_limits(view)
    return [GPU_CLASS] if is_served else []


def _serving_in_any_definition(view: BundleView, resource: str) -> set[str]:
    classes = [item.object for namesakes in view.project.definitions.classes.values() for item in namesakes]
    classes += view.cluster.inventory.classes.values()
    return {device_class.name for device_class in classes if device_class.extended_resource == resource}
