"""What Kueue's settings and queues say: which classes it counts, and how many devices a queue could ever give."""

from collections import defaultdict
from enum import Enum, auto
from typing import NamedTuple

from dralint.kube import quantity
from dralint.model.clusters.inventory import as_manifest
from dralint.model.stack.installs import Kueue, KueueConfiguration, boolean_of
from dralint.model.stack.lookup import installs_in_cluster, queue_object
from dralint.model.stack.versions import MinorVersion, minor_version
from dralint.model.view import BundleView
from dralint.source.manifest import Manifest
from dralint.source.nodes import YamlNode

DRA_GATE = "KueueDRAIntegration"
_EARLIER_DRA_GATE = "DynamicResourceAllocation"
_REFUSAL_GATE = "KueueDRARejectWorkloadsWhenDRADisabled"
_DRA_BY_DEFAULT_SINCE = MinorVersion(0, 18)


class ClaimHandling(Enum):
    """What Kueue does with a workload that has claims."""

    COUNTS = auto()
    REFUSES = auto()
    IGNORES = auto()
    """Or it is not known what it does."""


class ClassMapping(NamedTuple):
    """The name under which queues give a quota for a class."""

    name: YamlNode
    counts_devices: bool
    """False if it is charged in counters or capacity, which only the devices themselves show."""


class QueueLimit(NamedTuple):
    """The most that a ClusterQueue could give of one resource, in one flavor."""

    amount: quantity.Amount
    node: YamlNode
    rests_on_cohort: bool
    """It holds only if all members of the queue's cohort are in view."""


def claim_handling(view: BundleView) -> ClaimHandling:
    """With no release in view, it is taken to be a recent one."""
    states = _states_of_gates(view)
    dra_states = states[DRA_GATE] | states[_EARLIER_DRA_GATE]
    is_old = any(map(_is_off_by_default, installs_in_cluster(view, Kueue)))
    if not dra_states:
        return ClaimHandling.IGNORES if is_old else ClaimHandling.COUNTS
    if dra_states == {True}:
        return ClaimHandling.COUNTS

    is_switched_off = dra_states == {False} and bool(states[DRA_GATE])
    keeps_refusal_on = all(states[_REFUSAL_GATE])
    if is_switched_off and keeps_refusal_on and not is_old:
        return ClaimHandling.REFUSES
    return ClaimHandling.IGNORES


def _states_of_gates(view: BundleView) -> defaultdict[str, set[bool | None]]:
    """For each gate, every value that a command line or a configuration gives it. None is an unknown value."""
    states: defaultdict[str, set[bool | None]] = defaultdict(set)
    for controller in installs_in_cluster(view, Kueue):
        for name, switch in controller.gates.items():
            states[name].add(switch.is_on)
    for configuration in installs_in_cluster(view, KueueConfiguration):
        for name, node in configuration.settings.get("featureGates").fields.items():
            states[name].add(boolean_of(node).is_on)
    return states


def _is_off_by_default(controller: Kueue) -> bool:
    version = minor_version(controller.version)
    return version is not None and version < _DRA_BY_DEFAULT_SINCE


def known_configuration(view: BundleView) -> KueueConfiguration | None:
    """None unless the resources of all that could be in the cluster are known, and are the same."""
    configurations = installs_in_cluster(view, KueueConfiguration)
    resources = [configuration.settings.get_or_unknown("resources") for configuration in configurations]
    if not resources or any(node.holds_unknown() or node.plain() != resources[0].plain() for node in resources):
        return None
    return configurations[0]


def class_mappings(configuration: KueueConfiguration) -> dict[str, ClassMapping]:
    mappings = {}
    for entry in configuration.settings.select("resources.deviceClassMappings.*"):
        for class_name in entry.get("deviceClassNames").items:
            mappings[class_name.written] = ClassMapping(entry.get("name"), not entry.get("sources").value)
    return mappings


def is_held_to_quota(configuration: KueueConfiguration, resource: str) -> bool:
    """False if Kueue leaves the resource out, or turns it into others."""
    resources = configuration.settings.get("resources")
    if any(resource.startswith(prefix.written) for prefix in resources.get("excludeResourcePrefixes").items):
        return False
    return all(node.value != resource for node in resources.select("transformations.*.input"))


def ignores_uncovered_resources(configuration: KueueConfiguration) -> bool:
    return configuration.settings.at("resources", "quotaCheckStrategy").written == "IgnoreUndeclared"


def cluster_queue_of(view: BundleView, local_queue_name: str, namespace: str | None) -> Manifest | None:
    local_queue = queue_object(view, "LocalQueue", local_queue_name, namespace)
    name = local_queue.node.at("spec", "clusterQueue").text if local_queue else None
    queue = queue_object(view, "ClusterQueue", name) if name else None
    return None if queue is None or _has_unknown_names(queue) else queue


def _has_unknown_names(queue: Manifest) -> bool:
    groups = queue.node.get("spec").get_or_unknown("resourceGroups")
    if groups.is_unknown or groups.is_unknown_along("*.flavors.*.resources.*.name"):
        return True
    names = groups.select("*.coveredResources") + groups.select("*.flavors.*.resources.*.name")
    return any(node.holds_unknown() for node in names)


def covered_resources(queue: Manifest) -> list[str]:
    return [node.written for node in queue.node.select("spec.resourceGroups.*.coveredResources.*")]


def limits_of(view: BundleView, queue: Manifest, resource: str) -> list[QueueLimit] | None:
    """One for each flavor, with all that the queue could borrow. None if there is no known limit."""
    limits = []
    for flavor, quota in _quotas_in(queue, resource).items():
        limit = _limit_in_flavor(view, queue, flavor, quota)
        if limit is None:
            return None
        limits.append(limit)
    return limits or None


def _quotas_in(queue: Manifest, resource: str) -> dict[str, YamlNode]:
    """By the name of the flavor."""
    quotas = {}
    for flavor in queue.node.select("spec.resourceGroups.*.flavors.*"):
        for quota in flavor.get("resources").items:
            if quota.get("name").value == resource:
                quotas[flavor.get("name").written] = quota
    return quotas


def _limit_in_flavor(view: BundleView, queue: Manifest, flavor: str, quota: YamlNode) -> QueueLimit | None:
    node = quota.get("nominalQuota")
    nominal = quantity.from_value(node.value)
    if nominal is None:
        return None
    if not _cohort_of(queue):
        return QueueLimit(nominal, node, rests_on_cohort=False)
    may_borrow = quantity.from_value(quota.get("borrowingLimit").value)
    lent = _lent_by_cohort(view, queue, flavor, quota.get("name").written)
    if may_borrow is not None and (lent is None or may_borrow <= lent):
        return QueueLimit(nominal + may_borrow, node, rests_on_cohort=False)
    return None if lent is None else QueueLimit(nominal + lent, node, rests_on_cohort=True)


def _cohort_of(queue: Manifest) -> str:
    spec = queue.node.get("spec")
    return spec.get("cohortName").written or spec.get("cohort").written  # v1beta1 has the second.


def _lent_by_cohort(view: BundleView, queue: Manifest, flavor: str, resource: str) -> quantity.Amount | None:
    """What the rest of the queue's cohort could lend it. None if that is not known."""
    members = _rest_of_cohort(view, queue)
    if not members:
        return None
    lent: dict[tuple[str, str], quantity.Amount] = {}
    for member in members:
        if quota := _quotas_in(member, resource).get(flavor):
            key = (member.kind, member.name)  # Several overlays, and the inventory, may have the same member.
            lent[key] = max(lent.get(key, 0), _lendable(quota))
    return sum(lent.values())


def _rest_of_cohort(view: BundleView, queue: Manifest) -> list[Manifest]:
    """The other queues, and the Cohort itself. Empty if they are not known, or if it is in a tree of cohorts."""
    name = _cohort_of(queue)
    cohorts = _all_in_cluster(view, "Cohort")
    if any(_has_parent_or_child(name, cohort) for cohort in cohorts):
        return []
    other_queues = [other for other in _all_in_cluster(view, "ClusterQueue") if other.name != queue.name]
    own_cohorts = [cohort for cohort in cohorts if cohort.name == name]
    if any(other.node.get("spec").holds_unknown() for other in (*other_queues, *own_cohorts)):
        return []
    return [other for other in other_queues if _cohort_of(other) == name] + own_cohorts


def _has_parent_or_child(name: str, cohort: Manifest) -> bool:
    """Whether a Cohort object gives the cohort of that name a parent, or is its child."""
    parent = cohort.node.at("spec", "parentName").written
    return bool(parent) and name in (cohort.name, parent)


def _lendable(quota: YamlNode) -> quantity.Amount:
    node = quota.get("lendingLimit")
    if not node.present:
        node = quota.get("nominalQuota")
    return quantity.from_value(node.value) or 0


def _all_in_cluster(view: BundleView, kind: str) -> list[Manifest]:
    return [*view.objects_in_cluster(kind), *map(as_manifest, view.cluster.inventory.of_kind(kind))]
