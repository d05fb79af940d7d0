"""Which devices of a cluster a class or a request could get, where the hardware is known."""

from collections.abc import Sequence

from dralint.analysis.hardware import resolve_option
from dralint.cel.selector import Program, compile_selector
from dralint.model.claims import RequestOption
from dralint.model.clusters.hardware import Device
from dralint.model.pods.node_requirements import NodeRequirements
from dralint.model.pods.workloads import Workload
from dralint.model.view import BundleView
from dralint.scheduler.allocation.selector_results import programs_of
from dralint.scheduler.described import DescribedSnapshot, described_snapshots
from dralint.scheduler.snapshot import ClusterSnapshot, snapshot_of

_PRODUCT_ATTRIBUTES = ("productName", "model")


def devices_of_class(view: BundleView, class_name: str | None) -> list[Device] | None:
    """None if the cluster's devices of this class are not known."""
    return _matching(view, class_name, ())


def products_for_request(view: BundleView, workload: Workload, option: RequestOption) -> list[str] | None:
    """The names of the products that could serve it, in order. None if they are not known."""
    snapshot = _snapshot_for(view, option.class_name)
    request = resolve_option(view, snapshot, option) if snapshot else None
    if request is None:
        return None
    devices = request.selector_results.passing
    if option.capacity:
        devices = list(filter(request.allocation_of, devices))
    is_guessed = isinstance(snapshot, DescribedSnapshot) and any(snapshot.undescribed_names(option))
    return _products(view, workload, devices, is_guessed=is_guessed)


def products_for_limit(view: BundleView, workload: Workload, class_name: str | None, resource: str) -> list[str] | None:
    legacy = view.project.drivers.legacy(resource)
    selectors = []
    if legacy and legacy.selector:
        selectors.append(compile_selector(legacy.selector, view.cluster.release))
    return _products(view, workload, _matching(view, class_name, selectors))


def _snapshot_for(view: BundleView, class_name: str | None) -> ClusterSnapshot | None:
    described = [item for item in described_snapshots(view.cluster) if item.described_class.name == class_name]
    return described[0] if described else snapshot_of(view.cluster)


def _matching(view: BundleView, class_name: str | None, selectors: Sequence[Program]) -> list[Device] | None:
    snapshot = _snapshot_for(view, class_name)
    if snapshot is None:
        return None
    device_class = snapshot.described_class or view.device_class(class_name)
    if device_class is None:
        return None
    programs = (*programs_of(device_class.selectors), *selectors)
    if any(program.tree is None for program in programs):
        return None
    return snapshot.run_selectors(programs).passing


def _products(
    view: BundleView, workload: Workload, devices: list[Device] | None, *, is_guessed: bool = False
) -> list[str] | None:
    """`is_guessed` says that some of the devices are only assumed to suit."""
    cluster = view.cluster
    if devices is None or (cluster.scales_from_zero and not cluster.hardware):
        return None
    names = {
        device.first_attribute(_PRODUCT_ATTRIBUTES) or "" for device in _on_selected_nodes(view, workload, devices)
    }
    # What `hardware` leaves out is unknown, not absent. That includes the labels of nodes.
    may_be_fewer = len(names) > 1 and (is_guessed or _selects_nodes(workload.requirements))
    if cluster.hardware and ("" in names or may_be_fewer):
        return None
    return sorted(names - {""})


def _selects_nodes(pod: NodeRequirements) -> bool:
    return bool(pod.node_name or pod.node_selector or pod.node_affinity)


def _on_selected_nodes(view: BundleView, workload: Workload, devices: list[Device]) -> list[Device]:
    """Taints are left aside, since they come and go."""
    snapshot = snapshot_of(view.cluster)
    pod = workload.known_requirements
    if snapshot is None or pod is None or not _selects_nodes(pod):
        return devices
    tolerant = NodeRequirements({**pod.spec, "tolerations": [{"operator": "Exists"}]}, pod.labels, pod.namespace)
    reachable = {device for node in snapshot.allowed_nodes(tolerant) for device in snapshot.hardware.devices_of(node)}
    return [device for device in devices if device in reachable]
