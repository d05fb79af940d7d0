"""The ResourceQuotas of a namespace, and which devices each of their keys counts."""

from dralint.analysis.legacy_limits import classes_serving
from dralint.model.claims import IMPLICIT_RESOURCE_PREFIX
from dralint.model.clusters.inventory import as_manifest
from dralint.model.view import BundleView
from dralint.source.manifest import Manifest

DEVICES_SUFFIX = ".deviceclass.resource.k8s.io/devices"
REQUESTS_PREFIX = "requests."
"""A quota counts an extended resource only under this prefix. `limits.` and the bare name count nothing."""
CLAIM_COUNT = "count/resourceclaims.resource.k8s.io"
_CLAIMS_COUNT_AS_EXTENDED_RESOURCES_SINCE_MINOR = 35


def classes_counted(view: BundleView, key: str) -> frozenset[str]:
    """The classes whose claims count against one key of a quota."""
    if key.endswith(DEVICES_SUFFIX):
        return frozenset([key.removesuffix(DEVICES_SUFFIX)])
    release = view.cluster.release
    if release.minor < _CLAIMS_COUNT_AS_EXTENDED_RESOURCES_SINCE_MINOR or not release.has_gate("DRAExtendedResource"):
        return frozenset()
    if not key.startswith(REQUESTS_PREFIX):
        return frozenset()
    resource = key.removeprefix(REQUESTS_PREFIX)
    if resource.startswith(IMPLICIT_RESOURCE_PREFIX):
        return frozenset([resource.removeprefix(IMPLICIT_RESOURCE_PREFIX)])
    return frozenset(classes_serving(view, resource))


def quotas_of(view: BundleView, namespace: str | None) -> list[Manifest]:
    """The quotas that cover the whole namespace. Of two with one name, the bundle's own counts, then the project's."""
    quotas: list[Manifest] = []
    # Without a known namespace, only a quota that is applied together with the workload is known to hold.
    if namespace:
        quotas += map(as_manifest, view.cluster.inventory.in_namespace("ResourceQuota", namespace))
        quotas += view.objects_in_cluster("ResourceQuota", namespace)
    quotas += view.project.cache.get(("own quotas", view), lambda: _own_by_namespace(view)).get(namespace, [])
    by_name = {quota.name: quota for quota in quotas if quota.namespace == namespace}
    return [quota for quota in by_name.values() if not has_scope(quota)]


def _own_by_namespace(view: BundleView) -> dict[str | None, list[Manifest]]:
    quotas: dict[str | None, list[Manifest]] = {}
    for quota in view.contents.others.get("ResourceQuota", []):
        quotas.setdefault(quota.namespace, []).append(quota)
    return quotas


def has_scope(quota: Manifest) -> bool:
    spec = quota.node.get("spec")
    return bool(spec.get("scopes").value) or spec.get("scopeSelector").present
