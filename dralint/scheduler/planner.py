"""Places groups of pods one after another, each on the first node that takes it."""

from collections import Counter
from collections.abc import Hashable, Iterable
from typing import NamedTuple

from dralint import limits
from dralint.model.claims import DeviceClass
from dralint.model.hardware import Machine
from dralint.scheduler.attempt import Attempt, State
from dralint.scheduler.cluster import Cluster
from dralint.scheduler.demand import Group, Reason, Stuck
from dralint.scheduler.diagnosis import Diagnosis
from dralint.scheduler.ledger import Allocation, Pick
from dralint.scheduler.search import OutOfBudget

_MOST_USERS = 256
_BUDGET = f"the search for devices takes more than {limits.SEARCH_STEPS:,} steps"
Fit = tuple[Machine, list[list[Pick]]]


class Outcome(NamedTuple):
    group: Group
    pods: int
    nodes: Counter[str]
    reason: Reason | None
    """Why the first pod that is not placed is not."""

    @property
    def placed(self) -> int:
        return sum(self.nodes.values())


class Planner:
    def __init__(self, cluster: Cluster, classes: Iterable[DeviceClass] = ()) -> None:
        """`classes` are applied on top of the inventory's, and may serve extended resources."""
        self.cluster = cluster
        self.state = State(cluster, classes)
        self.diagnosis = Diagnosis(self.state)
        # Nothing is ever released, so a node that has refused a pod refuses its like from then on.
        self._first_worth_trying: Counter[Hashable] = Counter()
        self._risky: dict[Hashable, list[Machine]] = {}
        self._last: Attempt | None = None

    def place(self, group: Group) -> Outcome:
        daemon = group.count is None
        admitting = self.cluster.admitting(group.needs, daemon)
        pods = len(admitting) if group.count is None else group.count
        placed: Counter[str] = Counter()
        reason = group.blocked
        for number in range(0 if reason else min(pods, limits.PODS_PER_WORKLOAD)):
            found = self._attempt(group, [admitting[number]] if daemon else admitting, pods - number, daemon)
            if isinstance(found, Reason):
                reason = reason or found
                if not daemon:
                    break
            else:
                self._bind(*found, number)
                placed[found[1].name] += 1
        if reason is None and pods > limits.PODS_PER_WORKLOAD:
            reason = Reason("undecided", f"dralint places at most {limits.PODS_PER_WORKLOAD:,} pods of one workload")
        return Outcome(group, pods, placed, reason if pods else None)

    def try_one(self, group: Group) -> tuple[str, Reason | None]:
        """The node that one pod would get, or why it gets none. Nothing is placed."""
        found = group.blocked or self._attempt(group, self.cluster.admitting(group.needs), 1, daemon=False)
        return ("", found) if isinstance(found, Reason) else (found[1].name, None)

    def _attempt(
        self, group: Group, nodes: list[Machine], remaining: int, daemon: bool
    ) -> tuple[Attempt, Machine, list[list[Pick]]] | Reason:
        try:
            if self._last is None or self._last.group is not group or self._last.allocates_shared:
                self._last = Attempt(self.state, group)
            fit = self._find(self._last, nodes, remaining, daemon)
            return (self._last, *fit) if fit else self.diagnosis.explain(self._last, nodes, daemon)
        except Stuck as stuck:
            return stuck.reason
        except OutOfBudget:
            return Reason("undecided", _BUDGET)

    def _find(self, attempt: Attempt, nodes: list[Machine], remaining: int, daemon: bool) -> Fit | None:
        group = attempt.group
        if group.needs.node_name and attempt.claims:
            message = "nodeName bypasses the scheduler, so nothing allocates its claim"
            raise Stuck("pinned", message, attempt.claims[0].wanted.entry)
        for entry, allocation in attempt.allocated:
            if sum(allocation.users.values()) >= _MOST_USERS:
                raise Stuck(
                    "not-shareable", f"at most {_MOST_USERS} pods can share the claim {allocation.title}", entry
                )
        tied = next((allocation.node for _, allocation in attempt.allocated if allocation.node), None)
        if tied and not daemon:
            nodes = attempt.only(tied)
        whole_list = not daemon and not tied
        for node in self._risks(attempt, nodes) if whole_list else ():
            if attempt.reaches(node) and not attempt.refusal(node):
                attempt.search(node)  # for the error that it may raise
        keys = (attempt.device_key, attempt.key) if whole_list else (object(), object())
        progress = self._first_worth_trying if whole_list else Counter[Hashable]()
        best: tuple[float, Fit] | None = None
        out_of_budget = False
        for position in range(max(progress[key] for key in keys), len(nodes)):
            node = nodes[position]
            refused = not attempt.reaches(node) or attempt.refusal(node)
            try:
                picks = None if refused else attempt.search(node)
            except OutOfBudget:
                out_of_budget = True
                break
            if picks is None:
                if best is None:
                    progress[keys[1]] = position + 1
                progress[keys[0]] += not refused and progress[keys[0]] == position
                continue
            # The first pod ties a shared claim to its node, so that node should have room for the rest.
            room = attempt.room(node) if attempt.allocates_shared else remaining
            if room >= remaining:
                return node, picks
            if best is None or room > best[0]:
                best = room, (node, picks)
        if out_of_budget and best is None:
            raise OutOfBudget
        return best[1] if best else None

    def _risks(self, attempt: Attempt, nodes: list[Machine]) -> list[Machine]:
        """The nodes on which the search may end in an error, which keeps the pod off every other node too."""
        if attempt.device_key not in self._risky:
            asks = [ask for claim in attempt.claims for ask in claim.asks]
            suspects = {device.node for ask in asks for device in ask.verdicts.failing}
            risky = nodes if "" in suspects else [node for node in nodes if node.name in suspects] if suspects else []
            if self.cluster.has_bad_pools or any(ask.option.count is None for ask in asks):
                chosen = set(risky)
                risky = [node for node in nodes if node in chosen or attempt.errs_when_idle(node)]
            self._risky[attempt.device_key] = risky
        return self._risky[attempt.device_key]

    def _bind(self, attempt: Attempt, node: Machine, picks: list[list[Pick]], number: int) -> None:
        group, state = attempt.group, self.state
        state.occupancy.add(node, group.needs)
        for claim, own in zip(attempt.claims_on(node), picks, strict=True):
            tied = any(pick.device.node or pick.device.body.get("bindsToNode") for pick in own)
            pod = group.name if group.kind == "Pod" else f"{group.name}-{number}"
            identity = claim.wanted.shared or (group.needs.namespace, f"{pod}-{claim.wanted.entry}")
            allocation = Allocation(*identity, own, node.name if tied else "", users=Counter([group.title]))
            state.ledger.record(allocation)
            if claim.wanted.shared:
                state.shared[identity] = allocation
        for _, allocation in attempt.allocated:
            allocation.users[group.title] += 1
