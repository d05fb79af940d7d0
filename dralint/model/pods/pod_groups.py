"""Claims that a PodGroup or a Job makes once for all its pods. A pod gets one by repeating the group's entry."""

from dralint.model.pods.workloads import PodClaimRef, Workload
from dralint.model.project import ProjectModel
from dralint.model.view import BundleView, WorkloadInView


def group_sharing(view: BundleView, workload: Workload, ref: PodClaimRef) -> Workload | None:
    """The Job or the PodGroup whose one claim the reference stands for. None if it means what it usually does."""
    if any(map(ref.repeats, workload.group_claim_refs)):
        return workload
    group = pod_group_of(view, workload)
    return group if group and any(map(ref.repeats, group.claim_refs)) else None


def pod_group_of(view: BundleView, workload: Workload) -> Workload | None:
    """None for a workload in no PodGroup, or in one that is not in view."""
    name = workload.pod_field("schedulingGroup").get("podGroupName").text
    if not name:
        return None
    groups_by_name = view.project.cache.get("pod groups", lambda: _groups_by_name(view.project))
    groups = groups_by_name.get((workload.namespace, name), [])
    own_first = sorted(groups, key=lambda group: group.view is not view)
    return next((group.workload for group in own_first if view.could_join(group.view.bundle)), None)


def is_in_unknown_group(view: BundleView, workload: Workload) -> bool:
    """Whether it is unknown which of its templates give one claim to all pods of its group."""
    if not workload.in_pod_group:
        return workload.group_claims.holds_unknown()
    group = pod_group_of(view, workload)
    return group is None or group.spec.get_or_unknown("resourceClaims").holds_unknown()


def _groups_by_name(project: ProjectModel) -> dict[tuple[str | None, str], list[WorkloadInView]]:
    groups: dict[tuple[str | None, str], list[WorkloadInView]] = {}
    for view in project.views:
        for workload in view.contents.workloads:
            if workload.is_pod_group:
                key = (workload.namespace, workload.manifest.name)
                groups.setdefault(key, []).append(WorkloadInView(view, workload))
    return groups
