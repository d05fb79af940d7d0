"""`why`: the reasons why the pods of a saved cluster do not run."""

import os
from typing import NamedTuple

from dralint.engine.options import Options
from dralint.engine.projects.clusters import load_chosen_cluster
from dralint.engine.projects.loading import load_config
from dralint.engine.projects.paths import find_project_root
from dralint.engine.unchecked.inventory_notices import needs_inventory
from dralint.errors import DralintError
from dralint.kube.json_data import Json
from dralint.model.clusters.drivers import Drivers
from dralint.model.clusters.inventory import SAVE_COMMAND, name_of, namespaced_name
from dralint.scheduler.allocation.allocations import Allocation
from dralint.scheduler.explanation.notes import assumptions, not_modelled_in_why, unsaved_events
from dralint.scheduler.explanation.pending import PodExplainer, PodExplanation, is_pending, unused_claims
from dralint.scheduler.running import load_running
from dralint.scheduler.snapshot import ClusterSnapshot
from dralint.scheduler.state import ClusterState
from dralint.words import count, quote, suggest


class PendingReport(NamedTuple):
    """The result of `why`: an explanation for each pod, and the cluster as it was saved."""

    pods: list[PodExplanation]
    state: ClusterState
    unused_claims: list[Allocation]
    notes: list[str]


def why(pod: str | None, namespace: str | None, options: Options) -> PendingReport:
    """Explain one pod of the inventory, or else all that are Pending."""
    config = load_config(find_project_root(os.getcwd()), options.config)
    cluster = load_chosen_cluster(config, options)
    inventory = cluster.inventory
    if not inventory.is_given:
        raise needs_inventory("why", config)
    state = ClusterState(ClusterSnapshot(inventory))
    load_running(state)

    pods = [item for item in inventory.of_kind("Pod") if namespace in (None, namespaced_name(item).namespace)]
    chosen = _pods_named(pod, pods) if pod else filter(is_pending, pods)
    explainer = PodExplainer(state, Drivers(config.drivers))
    explanations = [explainer.explain(item) for item in sorted(chosen, key=namespaced_name)]

    if inventory.has("Pod"):
        notes = assumptions(state.snapshot) + not_modelled_in_why(explanations)
        notes += unsaved_events(state.snapshot, explanations)
    else:
        notes = [f"the inventory has no pods; save them too, with: {SAVE_COMMAND}"]
    return PendingReport(explanations, state, unused_claims(state), [*notes, *cluster.notices])


def _pods_named(argument: str, pods: list[Json]) -> list[Json]:
    """`argument` is `NAME` or `NAMESPACE/NAME`, and may start with `pod/` as in kubectl's output."""
    namespace, _, name = argument.removeprefix("pod/").removeprefix("pods/").rpartition("/")
    named = [pod for pod in pods if name_of(pod) == name and namespace in ("", namespaced_name(pod).namespace)]
    if not named:
        hint = suggest(name, map(name_of, pods), otherwise=f"it has {count(len(pods), 'pod')}")
        raise DralintError(f"the inventory has no pod {quote(argument)}; {hint}")
    return named
