"""The workloads that use one claim or template together."""

from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import islice

from dralint.kube.json_data import Json, as_dict, as_list, dicts_in
from dralint.model.cache import Cache
from dralint.model.pods.node_requirements import NodeRequirements
from dralint.model.pods.workloads import WorkloadId
from dralint.model.references.bundle_index import BundleIndex
from dralint.model.references.links import ResolvedRef
from dralint.model.view import BundleView
from dralint.subsets import EMPTY, Groups, Numbered, Subset, only, positions_in, subset_at

Condition = Callable[[ResolvedRef], bool]
"""It is the key under which its answers are cached, so it must not be a lambda."""


class _UserIndex(Numbered[ResolvedRef]):
    """All references to one claim from one namespace, in the order of their text. Each answer is worked out once."""

    def __init__(self, users: list[ResolvedRef]) -> None:
        super().__init__(sorted(users, key=lambda user: user.ref.target.span.identity))
        self._cache = Cache()
        self._bundles = BundleIndex([user.bundle for user in self.items])
        self._position_of = {(user.workload, user.ref): position for position, user in enumerate(self.items)}
        self._variants: dict[WorkloadId, list[int]] = {}
        """The positions of the references of each workload, in all its overlays. The one that counts comes first."""
        for user in users:
            self._variants.setdefault(user.workload.identity, []).append(self._position_of[user.workload, user.ref])
        self._first_variants = subset_at(positions[0] for positions in self._variants.values())
        self._with_more_variants = subset_at(positions[0] for positions in self._variants.values() if positions[1:])
        self._by_identity = self.grouped_by(lambda user: user.workload.identity)

    def together_with(self, user: ResolvedRef) -> Subset:
        """One reference for each workload in the user's cluster. For its own workload, that is the user."""
        visible = self._bundles.visible_from(user.bundle)
        others = self._cache.get(("one of each", visible), lambda: self._one_of_each_workload(visible))
        return (others & ~self._by_identity[user.workload.identity]) | only(self._position_of[user.workload, user.ref])

    def _one_of_each_workload(self, visible: Subset) -> Subset:
        chosen = self._first_variants & visible
        if visible.bit_count() < (self._with_more_variants & ~visible).bit_count():
            undecided = visible & ~chosen
        else:
            undecided = self._with_more_variants & ~visible
        for user in self.members(undecided):
            chosen |= self._first_visible_variant(user.workload.identity, visible)
        return chosen

    def _first_visible_variant(self, identity: WorkloadId, visible: Subset) -> Subset:
        variants = visible & self._by_identity[identity]
        if variants.bit_count() <= 1:
            return variants
        return next(only(position) for position in self._variants[identity] if variants & only(position))

    def meeting(self, condition: Condition) -> Subset:
        return self._cache.get(condition, lambda: self.where(condition))

    @cached_property
    def by_pods(self) -> dict[int, Subset]:
        groups = self.grouped_by(lambda user: user.workload.pods)
        pod_counts = {user.workload.pods for user in self.items}
        return {pods: groups[pods] for pods in pod_counts if pods}

    @cached_property
    def by_host(self) -> Groups:
        return self.grouped_by(_known_host)

    @cached_property
    def avoided_by(self) -> dict[int, Subset]:
        """By position, the users that a user's pods keep away from. That is itself only if it has several pods."""
        avoided_by = {}
        for position, user in enumerate(self.items):
            avoided = self._avoided_by(user.workload.requirements)
            if (user.workload.pods or 0) <= 1:
                avoided &= ~only(position)
            if avoided:
                avoided_by[position] = avoided
        return avoided_by

    @cached_property
    def avoiding_any(self) -> Subset:
        return subset_at(self.avoided_by)

    def _avoided_by(self, requirements: NodeRequirements) -> Subset:
        avoided = EMPTY
        for term in requirements.host_anti_affinity:
            avoided |= self._selected_by(term, requirements)
        return avoided

    def _selected_by(self, term: Json, owner: NodeRequirements) -> Subset:
        def select() -> Subset:
            candidates = positions_in(self._with_labels_of(as_dict(term.get("labelSelector"))))
            return subset_at(at for at in candidates if owner.term_selects(term, self.items[at].workload.requirements))

        return self._cache.get(repr(term), select)

    def _with_labels_of(self, selector: Json) -> Subset:
        """The users that have the labels which a selector asks for by value. It can match no others."""
        wanted = [(key, [value]) for key, value in as_dict(selector.get("matchLabels")).items()]
        for expression in dicts_in(selector.get("matchExpressions")):
            if expression.get("operator") == "In":
                wanted.append((str(expression.get("key")), as_list(expression.get("values"))))
        candidates = self.all
        for key, values in wanted:
            if all(type(value) is str for value in values):
                candidates &= self._by_label.with_any((key, value) for value in values)
        return candidates

    @cached_property
    def _by_label(self) -> Groups:
        return self.grouped_by_each(lambda user: user.workload.labels.written_fields.items())


def _known_host(user: ResolvedRef) -> str:
    requirements = user.workload.known_requirements
    return requirements.host if requirements else ""


class ClaimUsers:
    """The references to the user's claim from its cluster and namespace: one for each workload, with the user's own."""

    def __init__(self, view: BundleView, user: ResolvedRef) -> None:
        self._user = user
        self._index = _users_in_namespace(view, user)
        self._together = self._index.together_with(user)

    def any(self, condition: Condition) -> bool:
        return bool(self._together & self._index.meeting(condition))

    def count_pods(self, condition: Condition | None = None) -> int:
        """A workload with an unknown number of pods counts for nothing."""
        counted = self._together & self._index.meeting(condition) if condition else self._together
        return sum(pods * (counted & users).bit_count() for pods, users in self._index.by_pods.items())

    @property
    def name_different_nodes(self) -> bool:
        with_host = self._together & ~self._index.by_host[""]
        first = self._index.first(with_host)
        return first is not None and bool(with_host & ~self._index.by_host[_known_host(first)])

    @property
    def have_anti_affinity(self) -> bool:
        """Whether any two of the pods keep away from each other, be they of one workload or of two."""
        avoiding = positions_in(self._together & self._index.avoiding_any)
        return any(self._index.avoided_by[position] & self._together for position in avoiding)

    @property
    def user_is_last(self) -> bool:
        """Whether no other reference is written after the user's."""
        last = self._index.items[self._together.bit_length() - 1]
        return last.ref.target.span.identity == self._user.ref.target.span.identity

    def others(self, most: int) -> Iterator[ResolvedRef]:
        """The first of them but the user, in the order of their text."""
        users = self._index.members(self._together)
        return islice((other for other in users if other.workload is not self._user.workload), most)


def _users_in_namespace(view: BundleView, user: ResolvedRef) -> _UserIndex:
    users = view.project.users_of(user.claim)

    def by_namespace() -> dict[str | None, _UserIndex]:
        groups: dict[str | None, list[ResolvedRef]] = {}
        for other in users:
            groups.setdefault(other.workload.namespace, []).append(other)
        return {namespace: _UserIndex(group) for namespace, group in groups.items()}

    return view.project.cache.get(("users by namespace", id(users)), by_namespace)[user.workload.namespace]
