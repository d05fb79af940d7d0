"""Explains the Pending pods of an inventory, from its saved state alone."""

from collections.abc import Hashable
from typing import NamedTuple

from dralint.kube.json_data import Json, as_str, dicts_in, get_path
from dralint.model.claims import ClaimKind
from dralint.model.clusters.cluster_node import ClusterNode
from dralint.model.clusters.drivers import Drivers
from dralint.model.clusters.hardware import Device
from dralint.model.clusters.inventory import NamespacedName, has_ended, namespaced_name
from dralint.scheduler import reasons
from dralint.scheduler.allocation.allocations import Allocation
from dralint.scheduler.allocation.allocator import can_allocate
from dralint.scheduler.allocation.requests import ResolvedClaim, ResolvedRequest
from dralint.scheduler.explanation import pod_status
from dralint.scheduler.explanation.evidence import CLAIM_CREATION_FAILURE, Evidence, Statement
from dralint.scheduler.explanation.funnel import Stage, StageKind, request_stages
from dralint.scheduler.incoming_pod import IncomingPod
from dralint.scheduler.planner import Fit, Planner
from dralint.scheduler.pod_sets import PodClaim, PodSet
from dralint.scheduler.reasons import Cause, Reason, Unschedulable
from dralint.scheduler.running import requirements_of
from dralint.scheduler.state import ClusterState

_NO_CAUSE_FOUND = (Cause.SCHEDULABLE, Cause.SCHEDULED, Cause.OTHER_SCHEDULER, Cause.UNDECIDED)


class SavedClaimRef(NamedTuple):
    """An item of a saved pod's `resourceClaims`."""

    name: str
    claim_name: str
    """The ResourceClaim that it names, or that was made from its template. Empty if none was made yet."""
    template_name: str

    @property
    def waits_for_template(self) -> bool:
        return bool(self.template_name) and not self.claim_name


class ClaimProgress(NamedTuple):
    """How far one of a pod's claims has got."""

    ref: SavedClaimRef
    exists: bool
    allocation: Allocation | None
    is_reserved: bool


class Funnel(NamedTuple):
    """How many devices pass each test of one request."""

    pod_claim: str
    request: ResolvedRequest
    stages: list[Stage]


class PodExplanation(NamedTuple):
    """What `why` says about one pod."""

    pod: PodSet
    phase: str
    reason: Reason
    claims: list[ClaimProgress]
    funnels: list[Funnel]
    statements: list[Statement]


def is_pending(pod: Json) -> bool:
    return get_path(pod, "status", "phase") in (None, "Pending")


def unused_claims(state: ClusterState) -> list[Allocation]:
    """The claims that hold a device although no live pod uses them."""
    inventory = state.snapshot.inventory

    def is_live(namespace: str, pod_title: str) -> bool:
        _, _, name = pod_title.rpartition("/")
        if pod := inventory.get("Pod", namespace, name):
            return not has_ended(pod)
        return not inventory.has("Pod")  # If no pods were saved, any of them may be running.

    def is_used(allocation: Allocation) -> bool:
        return any(is_live(allocation.namespace, title) for title in allocation.consumers)

    return [
        allocation for allocation in state.device_usage.allocations if allocation.devices and not is_used(allocation)
    ]


class PodExplainer:
    """Explains saved pods, each as if it were the next to be scheduled."""

    def __init__(self, state: ClusterState, drivers: Drivers) -> None:
        self._state = state
        self._inventory = state.snapshot.inventory
        self._drivers = drivers
        self._planner = Planner(state)
        self._evidence = Evidence(self._inventory)
        self._funnels: dict[Hashable, list[Funnel]] = {}

    def explain(self, saved_pod: Json) -> PodExplanation:
        refs = _claim_refs(saved_pod)
        pod = self._as_pod_set(saved_pod, refs)
        claims = [self._progress(ref, saved_pod) for ref in refs]
        phase = as_str(get_path(saved_pod, "status", "phase")) or "Pending"
        if not is_pending(saved_pod):
            reason = Reason(Cause.NOT_PENDING, self._status_of_started_pod(pod, phase, claims))
            return PodExplanation(pod, phase, reason, claims, funnels=[], statements=[])
        if pod.requirements.node_name and not pod.blocked_by:
            reason, funnels = self._explain_bound_pod(pod, claims), []
        else:
            reason, funnels = self._explain_waiting_pod(pod), self._funnels_of(pod)

        templates = [ref.template_name for ref in refs if ref.waits_for_template]
        statements = self._evidence.about(saved_pod, waits_for_claim=bool(templates))
        if statements and statements[0].reason == CLAIM_CREATION_FAILURE:
            reason = _with_creation_failure(reason, templates, statements[0])
        elif statements and reason.cause in _NO_CAUSE_FOUND:
            reason = reason._replace(cluster_says=statements[0])
        return PodExplanation(pod, phase, reason, claims, funnels, statements)

    def _status_of_started_pod(self, pod: PodSet, phase: str, claims: list[ClaimProgress]) -> pod_status.PodStatus:
        used = _claims_of_containers(pod.requirements.spec)
        unused = [claim.ref.name for claim in claims if claim.ref.name not in used and self._needs_container(claim)]
        if phase == "Running" and unused:
            return pod_status.RunsWithoutDevice(unused)
        return pod_status.OtherPhase(phase)

    def _needs_container(self, claim: ClaimProgress) -> bool:
        """A network device, for one, serves the whole pod."""
        if claim.allocation is None:
            return False
        profiles = [self._drivers.by_name.get(allocated.device.pool.driver) for allocated in claim.allocation.devices]
        return any(profile and profile.needs_container for profile in profiles)

    def _explain_waiting_pod(self, pod: PodSet) -> Reason:
        if gates := [as_str(gate.get("name")) for gate in dicts_in(pod.requirements.spec.get("schedulingGates"))]:
            return Reason(Cause.SCHEDULING_GATE, pod_status.HeldByGates(gates))
        result = self._planner.try_one_pod(pod)
        if not isinstance(result, Fit):
            return result
        if scheduler := pod.requirements.other_scheduler:
            return Reason(Cause.OTHER_SCHEDULER, pod_status.WaitsForScheduler(scheduler, result.node.name))
        return Reason(Cause.SCHEDULABLE, pod_status.FitsOnNode(result.node.name))

    def _as_pod_set(self, saved_pod: Json, refs: list[SavedClaimRef]) -> PodSet:
        namespace, name = namespaced_name(saved_pod)
        claims = []
        blocked_by = None
        for ref in refs:
            if pod_claim := self._find_claim(ref, namespace):
                claims.append(pod_claim)
            elif blocked_by is None:
                blocked_by = self._missing_claim(ref, namespace)
        return PodSet(
            kind="Pod",
            namespace=namespace,
            name=name,
            requirements=requirements_of(saved_pod),
            claims=claims,
            find_class=self._inventory.classes.get,
            blocked_by=blocked_by,
        )

    def _find_claim(self, ref: SavedClaimRef, namespace: str) -> PodClaim | None:
        inventory = self._inventory
        if claim := inventory.get(ClaimKind.CLAIM, namespace, ref.claim_name):
            return PodClaim(ref.name, inventory.as_claim(claim), shared_as=NamespacedName(namespace, ref.claim_name))
        if template := inventory.get(ClaimKind.TEMPLATE, namespace, ref.template_name):
            return PodClaim(ref.name, inventory.as_claim(template))
        return None

    def _missing_claim(self, ref: SavedClaimRef, namespace: str) -> Reason:
        kind = ClaimKind.CLAIM if ref.claim_name else ClaimKind.TEMPLATE
        name = ref.claim_name or ref.template_name
        missing = reasons.MissingClaim(kind, name, namespace=namespace, is_kind_saved=self._inventory.has(kind))
        return Reason(Cause.NO_SUCH_CLAIM, missing, ref.name)

    def _progress(self, ref: SavedClaimRef, saved_pod: Json) -> ClaimProgress:
        claim_name = NamespacedName(namespaced_name(saved_pod).namespace, ref.claim_name)
        claim = self._inventory.get(ClaimKind.CLAIM, *claim_name)
        consumers = dicts_in(get_path(claim, "status", "reservedFor"))
        return ClaimProgress(
            ref=ref,
            exists=claim is not None,
            allocation=self._state.shared_claims.get(claim_name),
            is_reserved=any(_is_consumer(saved_pod, consumer) for consumer in consumers),
        )

    def _explain_bound_pod(self, pod: PodSet, claims: list[ClaimProgress]) -> Reason:
        node_name = pod.requirements.node_name
        own_title = f"Pod {pod.namespace}/{pod.name}"
        for claim in claims:
            allocation = claim.allocation
            if allocation is None:
                scheduler = pod.requirements.other_scheduler
                cause = Cause.OTHER_SCHEDULER if scheduler else Cause.PINNED
                return Reason(
                    cause, pod_status.BoundWithoutAllocation(claim.ref.claim_name or claim.ref.name, scheduler)
                )
            if allocation.node_name not in (None, node_name):
                return Reason(Cause.PINNED, pod_status.BoundAwayFromClaim(node_name, allocation))
            if not claim.is_reserved:
                return Reason(Cause.NOT_RESERVED, pod_status.BoundWithoutReservation(claim.ref.claim_name))
            others = [title for title in allocation.consumers if title != own_title]
            if others and any(self._is_exclusive(allocated.device) for allocated in allocation.devices):
                return Reason(Cause.NOT_SHAREABLE, reasons.ExclusiveDeviceInUse(allocation, others))
        return Reason(Cause.SCHEDULED, pod_status.BoundWithDevices(node_name))

    def _is_exclusive(self, device: Device) -> bool:
        profile = self._drivers.by_name.get(device.pool.driver)
        return profile is not None and not profile.shareable

    def _funnels_of(self, pod_set: PodSet) -> list[Funnel]:
        try:
            pod = IncomingPod(self._state, pod_set)
        except Unschedulable:
            return []
        key = (pod.device_key, tuple(claim.name for claim in pod.possible_claims))
        if key not in self._funnels:
            nodes = self._state.snapshot.allowed_nodes(pod.requirements)
            self._funnels[key] = [
                self._funnel(claim, request, nodes) for claim in pod.possible_claims for request in claim.options
            ]
        return self._funnels[key]

    def _funnel(self, claim: ResolvedClaim, request: ResolvedRequest, nodes: list[ClusterNode]) -> Funnel:
        """The request's own stages, and then those that depend on the pod and on what is allocated."""
        snapshot = self._state.snapshot
        stages = request_stages(snapshot, request)
        matching = stages[-1].devices

        reachable = _devices_on(nodes, matching)
        if len(reachable) < len(matching):
            stages.append(Stage(StageKind.NODES, reachable))

        free = [device for device in reachable if self._is_free(device, request)]
        stages.append(Stage(StageKind.FREE, free))

        attributes = [constraint.node.written for constraint in claim.constraints if constraint.covers(request.option)]
        if attributes:
            fitting = [node for node in nodes if can_allocate(snapshot, self._state.device_usage, node, [claim])]
            stages.append(Stage(StageKind.CONSTRAINT, _devices_on(fitting, free), attributes=attributes))
        return Funnel(claim.name, request, stages)

    def _is_free(self, device: Device, request: ResolvedRequest) -> bool:
        allocated = request.allocation_of(device)
        if allocated is None:
            return False
        usage = self._state.device_usage
        if request.admin_access:
            return usage.can_give_to_admin(allocated)
        return usage.can_give(device, allocated.consumed_capacity)


def _with_creation_failure(reason: Reason, templates: list[str], failure: Statement) -> Reason:
    """The scheduler does nothing for a pod until its claims exist, so this comes before what it would find."""
    if not isinstance(reason.detail, reasons.MissingClaim):
        return Reason(Cause.REJECTED, pod_status.ClaimNotCreated(templates), cluster_says=failure)
    if reason.detail.is_kind_saved:
        return reason
    # The template may only be missing from the inventory, so the cluster knows better.
    return reason._replace(cluster_says=failure)


def _claims_of_containers(spec: Json) -> set[str]:
    containers = dicts_in(spec.get("initContainers")) + dicts_in(spec.get("containers"))
    uses = [use for container in containers for use in dicts_in(get_path(container, "resources", "claims"))]
    return {as_str(use.get("name")) for use in uses}


def _is_consumer(pod: Json, consumer: Json) -> bool:
    """Whether an item of a claim's `reservedFor` is the pod or its group, and not an earlier pod of the same name."""
    if consumer.get("resource") == "podgroups":
        return bool(consumer.get("name") == get_path(pod, "spec", "schedulingGroup", "podGroupName"))
    uids = {as_str(consumer.get("uid")), as_str(get_path(pod, "metadata", "uid"))} - {""}
    return consumer.get("name") == namespaced_name(pod).name and len(uids) <= 1


def _claim_refs(pod: Json) -> list[SavedClaimRef]:
    generated_claims = {}
    for status in dicts_in(get_path(pod, "status", "resourceClaimStatuses")):
        if name := as_str(status.get("name")):
            generated_claims[name] = status.get("resourceClaimName")
    refs = []
    for item in dicts_in(get_path(pod, "spec", "resourceClaims")):
        name = as_str(item.get("name"))
        claim_name = as_str(item.get("resourceClaimName") or generated_claims.get(name))
        refs.append(SavedClaimRef(name, claim_name, as_str(item.get("resourceClaimTemplateName"))))
    return refs


def _devices_on(nodes: list[ClusterNode], devices: list[Device]) -> list[Device]:
    """A device on the network counts as being on any node."""
    if not nodes:
        return []
    node_names = {node.name for node in nodes}
    return [device for device in devices if device.node_name is None or device.node_name in node_names]
