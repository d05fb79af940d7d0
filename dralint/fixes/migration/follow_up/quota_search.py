"""Finds the quotas that may hold a workload. One too many only costs a key, and one too few lifts a cap."""

from dralint.bundles.bundle import Bundle
from dralint.engine.projects.project import Project
from dralint.model.pods.workloads import Workload
from dralint.model.project import ProjectModel
from dralint.model.view import BundleView
from dralint.source import git
from dralint.source.listing import is_within
from dralint.source.manifest import Manifest

QUOTA = "ResourceQuota"


def quotas_over(view: BundleView, workload: Workload) -> list[Manifest]:
    """A namespace that is not known could be any. A cluster-wide base has no pods of its own."""
    namespace = workload.namespace
    if namespace is None:
        is_base = workload.is_part_of_pod and workload.pods == 0
        return [] if is_base else view.objects_in_cluster(QUOTA)
    index = view.project.definitions.others(QUOTA)
    without_namespace = index.members(index.in_namespace(None) & index.bundles.visible_from(view.bundle))
    in_namespace = view.project.cache.get("quotas by namespace", lambda: _by_namespace(view.project)).get(namespace, [])
    return [*(quota for bundle, quota in in_namespace if not _is_elsewhere(bundle, view.bundle)), *without_namespace]


def _by_namespace(model: ProjectModel) -> dict[str | None, list[tuple[Bundle, Manifest]]]:
    quotas: dict[str | None, list[tuple[Bundle, Manifest]]] = {}
    for view in model.views:
        for quota in view.contents.others.get(QUOTA, ()):
            quotas.setdefault(quota.namespace, []).append((view.bundle, quota))
    return quotas


def _is_elsewhere(first: Bundle, second: Bundle) -> bool:
    """Whether two bundles are known to go to different clusters."""
    first = first.declared_in or first
    second = second.declared_in or second
    names_clusters = bool(first.cluster_name and second.cluster_name) or bool(first.destination and second.destination)
    return names_clusters and not first.could_join(second)


class OuterQuotas:
    """The quotas of the repository around a nested project. One run reads that repository once."""

    def __init__(self) -> None:
        self._models: dict[str, ProjectModel] = {}

    def around(self, project: Project, namespace: str | None) -> list[Manifest]:
        outer_configs = project.config.outer
        root = git.root_of(project.root) or (outer_configs[-1].folder if outer_configs else None)
        if not root or root == project.root or namespace is None:
            return []
        if root not in self._models:
            self._models[root] = Project(root, [root], project.options).model()
        index = self._models[root].definitions.others(QUOTA)
        quotas = index.members(index.in_namespace(namespace))
        return [quota for quota in quotas if not is_within(quota.node.source.path, project.root)]
