"""Finds out which values a chart prints as a pod's claims and tolerations, by rendering it with a marker in them."""

import re
from collections.abc import Hashable, Iterator

from dralint.edits import AddBelow, Data, Route
from dralint.engine.projects.project import Project
from dralint.fixes.migration.discovery.values_parts import ChartRoutes, RenderedPod
from dralint.fixes.migration.pod_index import PodIndex
from dralint.fixes.reasons import Declined, ReasonKind
from dralint.fixes.routes import node_at
from dralint.fixes.workspace import Batch, Workspace
from dralint.lazy_regex import lazy_regex
from dralint.words import common_prefix_length

_MARKER = "dralint-probe"
_MARKED_ITEMS: dict[str, Data] = {
    "resourceClaims": {"name": _MARKER, "resourceClaimTemplateName": _MARKER},
    "tolerations": {"key": _MARKER, "operator": "Exists"},
}
_MAX_GUESSES = 8
_DOTTED_PATH = lazy_regex(r"(?:\.[A-Za-z_]\w*)+")
_KEY_OF_POD_FIELDS = lazy_regex(r"(?:extra|additional|custom)?Pod(?:Spec|Options)\w*", re.IGNORECASE)


class ChartProbe:
    """Each guess costs one run of helm, so the answer for a chart serves all its releases."""

    def __init__(self, project: Project, pods: PodIndex) -> None:
        self._project = project
        self._pods = pods
        self._answers: dict[Hashable, ChartRoutes] = {}

    def routes_for(self, pod: RenderedPod) -> ChartRoutes:
        """Raises Declined if no value reaches the pod's `resourceClaims`."""
        key = (pod.render.chart.folder, pod.resources)
        if key not in self._answers:
            claims_at = self._find(pod, "resourceClaims")
            self._answers[key] = ChartRoutes(claims_at, self._find(pod, "tolerations") if claims_at else None)
        if self._answers[key].claims_at is None:
            raise Declined(ReasonKind.CHART_TAKES_NO_CLAIMS)
        return self._answers[key]

    def _find(self, pod: RenderedPod, field: str) -> Route | None:
        guesses = list(dict.fromkeys(_guesses(pod, field)))
        guesses.sort(key=lambda route: (route[-1] != field, -common_prefix_length(route, pod.resources)))
        return next((route for route in guesses[:_MAX_GUESSES] if self._is_printed(pod, field, route)), None)

    def _is_printed(self, pod: RenderedPod, field: str, route: Route) -> bool:
        """The marker goes into every layer that has the list, since the strongest of them wins."""
        batch = Batch(self._project.files, edits_shared_text=True)
        layers = [layer for layer in pod.render.release.values.layers if node_at(layer, route).is_list]
        written_layers = [batch.written(layer) for layer in (pod.layer, *layers)]
        try:
            batch.apply(AddBelow(layer, route, [_MARKED_ITEMS[field]]) for layer in written_layers)
        except Declined:
            return False
        workspace = Workspace(self._project.files)
        workspace.put(batch)
        try:
            marked = PodIndex(self._project.model()).counterpart(self._pods.key_of(pod.workload, pod.view))
        finally:
            workspace.take_back()
        return marked is not None and _MARKER in repr(marked.workload.spec.get(field).plain())


def _guesses(pod: RenderedPod, field: str) -> Iterator[Route]:
    """A path in a template may start at the top of the values, or at any mapping above the `resources`."""
    starts = [pod.resources[:length] for length in reversed(range(len(pod.resources)))]
    for keys in _paths_near(pod, field):
        yield from ((*start, *keys) for start in starts)
    for start in starts:
        for key in node_at(pod.values, start).fields:
            if _KEY_OF_POD_FIELDS.fullmatch(key):
                yield (*start, key, field)


def _paths_near(pod: RenderedPod, field: str) -> Iterator[list[str]]:
    """The paths on the template lines that name the field, and on the lines above and below them."""
    for name, file in pod.render.chart.files.items():
        if "templates/" not in name:
            continue
        lines = file.data.decode(errors="replace").splitlines()
        for number, line in enumerate(lines):
            if field not in line:
                continue
            for path in _DOTTED_PATH.findall("\n".join(lines[max(number - 1, 0) : number + 2])):
                _, _, below_values = path.rpartition(".Values")
                if below_values.startswith("."):
                    yield below_values.split(".")[1:]
