"""What the checks in checks/hardware/ have in common. Importing any of it loads the scheduler."""

from dralint.catalog import Severity
from dralint.model.claims import RequestOption
from dralint.model.view import BundleView
from dralint.scheduler.allocation.requests import ResolvedRequest
from dralint.scheduler.snapshot import ClusterSnapshot


def missing_hardware_severity(view: BundleView, *, is_certain: bool = True) -> Severity | None:
    """None for the rule's own severity. Where nodes are added on demand, missing hardware is only worth a note."""
    if view.cluster.scales_from_zero:
        return Severity.NOTE
    return None if is_certain else Severity.WARNING


def resolve_option(view: BundleView, snapshot: ClusterSnapshot, option: RequestOption) -> ResolvedRequest | None:
    """None if the option's class or a selector is unknown, or has a mistake that another rule reports."""
    device_class = snapshot.described_class or view.device_class(option.class_name)
    if device_class is None:
        return None
    if any(selector.program.tree is None for selector in device_class.selectors + option.selectors):
        return None
    return ResolvedRequest(snapshot, option, device_class)
