"""Finds a workload again in the model of the edited project."""

from collections import Counter
from collections.abc import Hashable

from dralint.model.pods.workloads import Workload
from dralint.model.project import ProjectModel
from dralint.model.view import BundleView, WorkloadInView


class PodIndex:
    """All workloads of one model, by keys that an edit of their text does not change."""

    def __init__(self, model: ProjectModel) -> None:
        self.pods: dict[Hashable, WorkloadInView] = {}
        self._keys: dict[WorkloadInView, Hashable] = {}
        namesakes: Counter[Hashable] = Counter()
        for view in model.views:
            bundle = view.bundle
            for workload in (*view.contents.workloads, *view.contents.pods_of_bases):
                path = workload.manifest.node.source.path
                name = (bundle.path, bundle.label, bundle.cluster_name, path, workload.identity)
                namesakes[name] += 1
                pod = WorkloadInView(view, workload)
                self._keys[pod] = (name, namesakes[name])
                self.pods[self._keys[pod]] = pod

    def key_of(self, workload: Workload, view: BundleView) -> Hashable:
        return self._keys[WorkloadInView(view, workload)]

    def counterpart(self, key: Hashable) -> WorkloadInView | None:
        return self.pods.get(key)


def title_in_build(pod: WorkloadInView) -> str:
    """Tells a workload from its namesakes in other overlays and releases."""
    label = pod.view.bundle.label
    return f"{pod.workload.title} in {label}" if label else pod.workload.title
