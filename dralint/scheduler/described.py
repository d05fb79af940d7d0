"""Schedules on the devices that the setting `hardware` describes.

What the setting leaves out is assumed to suit the pod, so a pod that is Pending here is Pending on the real cluster.
"""

from collections.abc import Iterator
from dataclasses import replace

from dralint.cel.analysis import FULL_PATH_LENGTH, Path
from dralint.cel.selector import Program, value_at
from dralint.kube.release import Release
from dralint.model.claims import Claim, Constraint, DeviceClass, Request, RequestOption
from dralint.model.clusters.cluster import Cluster
from dralint.model.clusters.described_hardware import DescribedClass
from dralint.model.clusters.hardware import Device
from dralint.model.clusters.inventory import Inventory
from dralint.scheduler.allocation.selector_results import SelectorResult
from dralint.scheduler.planner import Placement
from dralint.scheduler.pod_sets import PodSet
from dralint.scheduler.snapshot import ClusterSnapshot, snapshot_of
from dralint.source.manifest import Manifest
from dralint.source.nodes import ABSENT


class DescribedSnapshot(ClusterSnapshot):
    """The nodes and devices of one class. Each class is scheduled on its own."""

    described_class: DeviceClass

    def __init__(self, described: DescribedClass, release: Release) -> None:
        super().__init__(Inventory([], release), slices=described.slices)
        self.described_class = DeviceClass(
            manifest=Manifest(ABSENT), name=described.name, selectors=[], configs=[], extended_resource=None
        )
        self.bugs = frozenset()
        self._has_known_driver = described.has_known_driver
        first_devices = [pool.devices[0] for pool in self.hardware.pools]
        self._samples = list({repr(device.cel_value): device for device in first_devices}.values())
        """One device of each sort."""
        for node in self.hardware.nodes:
            node.has_real_name = False

    def _run(self, programs: tuple[Program, ...], device: Device) -> SelectorResult:
        """A device fails only a clause that is false by what is described. An error may come from a guessed type."""
        for program in programs:
            for clause in program.clauses:
                is_decided = all(self._is_described(path, device) for path in clause.program.paths)
                if is_decided and clause.program.run(device.cel_value) is False:
                    return False
        return True

    def _is_described(self, path: Path, device: Device) -> bool:
        if path == ("driver",):
            return self._has_known_driver
        return len(path) == FULL_PATH_LENGTH and value_at(device.cel_value, path) is not None

    def undescribed_names(self, option: RequestOption) -> Iterator[str]:
        """The attributes and capacities that an option asks about, and that some of the devices do not give."""
        for path in (path for selector in option.selectors for path in selector.program.paths):
            if not all(self._is_described(path, device) for device in self._samples):
                yield path[-1] if path else "device"
        for name in option.capacity:
            if not all(name in device.capacity for device in self._samples):
                yield name

    def part_to_judge(self, claim: Claim) -> Claim:
        requests = list(filter(self._can_judge_request, claim.requests))
        constraints = [item for item in claim.constraints if self._can_judge_constraint(item, claim)]
        return replace(claim, requests=requests, constraints=constraints)

    def _can_judge_request(self, request: Request) -> bool:
        """With `allocationMode: All`, a device that is assumed to match could only do harm."""
        return all(
            option.class_name == self.described_class.name and (option.count or not any(self.undescribed_names(option)))
            for option in request.options
        )

    def _can_judge_constraint(self, constraint: Constraint, claim: Claim) -> bool:
        name = constraint.node.written
        if any(name in option.derived_attributes or not option.count for option in claim.options):
            return False
        return all(device.attribute_values(name) for device in self._samples)

    def pods_to_judge(self, pod_set: PodSet) -> PodSet | None:
        """The pods with only what they ask of this class. None if that is nothing."""
        claims = [pod_claim._replace(claim=self.part_to_judge(pod_claim.claim)) for pod_claim in pod_set.claims]
        claims = [pod_claim for pod_claim in claims if pod_claim.claim.requests]
        return pod_set._replace(claims=claims) if claims else None


def described_snapshots(cluster: Cluster) -> list[DescribedSnapshot]:
    return cluster.cache.get(
        "described", lambda: [DescribedSnapshot(described, cluster.release) for described in cluster.hardware]
    )


def all_snapshots(cluster: Cluster) -> list[ClusterSnapshot]:
    """That of the inventory, or else those of `hardware`."""
    snapshot = snapshot_of(cluster)
    return [snapshot] if snapshot else list(described_snapshots(cluster))


def without_unknown_nodes(placement: Placement) -> Placement:
    """Labels or taints may keep a DaemonSet off the nodes that do not suit it, so one node that does is enough."""
    if placement.pod_set.replicas is None and placement.placed:
        return placement._replace(pods=placement.placed, reason=None)
    return placement
