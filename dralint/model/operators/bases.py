"""Completes the objects that are merged with others, which may be in any bundle of the same cluster."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence

from dralint.admission.result import AdmissionResult
from dralint.bundles.bundle import Bundle
from dralint.config.operators.description import BaseReference
from dralint.kube.release import Release
from dralint.model.cache import Cache
from dralint.model.contents import Contents, OperatorObject, add_operator_output
from dralint.model.operators.pods import FoundBase, OperatorOutput, make_pods
from dralint.model.operators.variables import Variables
from dralint.model.pods.workloads import Workload
from dralint.model.references.definitions import Definition, DefinitionIndex
from dralint.problems import Problem, crash
from dralint.source.manifest import Manifest, has_dra_keys
from dralint.source.nodes import YamlNode
from dralint.subsets import Groups, Subset, positions_in, subset_at

_Condition = Callable[[OperatorObject], bool]


def with_merged_pods(all_contents: Sequence[Contents]) -> list[Contents]:
    """The same contents, with the pods of such objects. A base loses the pods that one of them uses."""
    finder = BaseFinder(all_contents)
    used = _UsedPods()
    completed = [_complete(contents, finder, used) for contents in all_contents]
    return [_without_pods_of(used, contents) for contents in completed]


class _UsedPods:
    """The pods of bases that are a part of another object's pods."""

    def __init__(self) -> None:
        self._whole_bases: set[Manifest] = set()
        self._called_parts: defaultdict[Manifest, set[str]] = defaultdict(set)

    def add(self, found: FoundBase, pods_of_user: list[Workload]) -> None:
        if found.reference.only_called:
            for base in found.copies:
                self._called_parts[base].update(pod.part for pod in pods_of_user)
        elif not found.reference.lends_pods:
            self._whole_bases.update(found.copies)

    def __contains__(self, pod: Workload) -> bool:
        return pod.manifest in self._whole_bases or pod.part in self._called_parts.get(pod.manifest, ())


def _complete(contents: Contents, finder: "BaseFinder", used: _UsedPods) -> Contents:
    objects = [item for item in contents.operator_objects if item.operator.bases]
    if not objects:
        return contents
    contents = contents._replace(
        workloads=list(contents.workloads),
        claims=list(contents.claims),
        selectors=list(contents.selectors),
        admission_problems=list(contents.admission_problems),
    )
    used_bases = []
    for item in objects:
        try:
            bases = list(finder.bases_of(item, contents.bundle))
            output, problems = _make_pods(item, contents.cluster.release, bases)
        except Exception as error:
            contents.admission_problems.append(crash("merging with its base", error, item.manifest))
            continue
        add_operator_output(contents, output.workloads, output.claims)
        contents.admission_problems.extend(problems)
        for found in bases:
            used.add(found, output.workloads)
        used_bases += [found.base for found in bases if found.base]
    return contents._replace(bases=used_bases)


def _make_pods(item: OperatorObject, release: Release, bases: list[FoundBase]) -> tuple[OperatorOutput, list[Problem]]:
    """After an edit, the pods of an object are made again only if it or one of its bases has changed."""

    def make() -> tuple[OperatorOutput, list[Problem]]:
        result = AdmissionResult(item.manifest, release)
        return make_pods(result, item.operator, bases), result.problems

    return item.pods.get_latest(tuple(found.base for found in bases), make)


def _without_pods_of(used: _UsedPods, contents: Contents) -> Contents:
    if not contents.operator_objects:
        return contents
    return contents._replace(
        workloads=[workload for workload in contents.workloads if workload not in used],
        pods_of_bases=[workload for workload in contents.workloads if workload in used],
    )


class _Candidates(DefinitionIndex[OperatorObject]):
    """The objects of one kind, with one name or with any."""

    def __init__(self, definitions: Sequence[Definition[OperatorObject]]) -> None:
        super().__init__(definitions)
        self._by_namespace: Groups = self.grouped_by(_namespace_served)
        self._shared = self.where(lambda item: item.manifest.namespace == item.operator.shared_namespace)

    def usable_in(self, namespace: str | None) -> Iterator[Subset]:
        """In order of preference."""
        yield self.all if namespace is None else self._by_namespace.with_any((namespace, None))
        yield self._shared


def _namespace_served(item: OperatorObject) -> str | None:
    return item.manifest.namespace if item.operator.is_namespaced else None


class BaseFinder:
    """Looks up bases as the linker does claims: in the object's own bundle, and then in the nearest others."""

    def __init__(self, all_contents: Sequence[Contents]) -> None:
        self._definitions: defaultdict[tuple[str, str | None], list[Definition[OperatorObject]]] = defaultdict(list)
        self._indexes = Cache()
        for contents in all_contents:
            for item in contents.operator_objects:
                for name in (item.manifest.name, None):
                    self._definitions[item.manifest.kind, name].append(Definition(contents.bundle, item))

    def bases_of(self, item: OperatorObject, bundle: Bundle) -> Iterator[FoundBase]:
        variables = Variables({"object": item.manifest.node}, gaps=[])
        for reference in item.operator.bases:
            for entry in variables.each("ref", reference.each, reference.when):
                if found := self._resolve(item, bundle, reference, entry):
                    yield found

    def _resolve(
        self, item: OperatorObject, bundle: Bundle, reference: BaseReference, entry: Variables
    ) -> FoundBase | None:
        """Where one reference leads. None if the object's pods are complete without a base."""
        name = entry.first(reference.name)
        if not name.present and reference.where is None:
            return None
        matches = self._matches(item.manifest, bundle, reference, name, _condition_of(item, reference, entry))
        if not name.present:
            matches = _with_highest_priority(matches, reference, entry)
        base = _unambiguous(matches)
        if base is None and reference.is_optional and not any(has_dra_keys(match.node) for match in matches):
            return None
        return FoundBase(reference, entry["ref"], name, base, copies=matches if base else [])

    def _matches(
        self, user: Manifest, bundle: Bundle, reference: BaseReference, name: YamlNode, is_chosen: _Condition
    ) -> list[Manifest]:
        """The equally near objects that a reference could mean."""
        if name.present and not name.text:
            return []
        for kind in reference.kinds:
            candidates = self._candidates(kind, name.text)
            visible = candidates.bundles.visible_from(bundle)
            for subset in candidates.usable_in(user.namespace):
                fitting = subset & visible
                if fitting and not name.present:
                    fitting = subset_at(at for at in positions_in(fitting) if is_chosen(candidates.items[at]))
                nearest = candidates.members(candidates.bundles.nearest(bundle, fitting))
                if matches := [item.manifest for item in nearest if item.manifest is not user]:
                    return matches
        return []

    def _candidates(self, kind: str, name: str | None) -> _Candidates:
        return self._indexes.get((kind, name), lambda: _Candidates(self._definitions.get((kind, name), [])))


def _condition_of(item: OperatorObject, reference: BaseReference, variables: Variables) -> _Condition:
    """Many overlays may hold the same base, so each answer is kept, also from one edit to the next."""

    def holds_for(base: OperatorObject) -> bool:
        key = (id(reference), variables["ref"], base.fingerprint)
        return item.choices.get(key, lambda: variables.bind("base", base.manifest.node).holds(reference.where))

    return holds_for


def _with_highest_priority(bases: list[Manifest], reference: BaseReference, variables: Variables) -> list[Manifest]:
    if reference.priority is None or len(bases) < 2:
        return bases
    priorities = {}
    for base in bases:
        priority = variables.bind("base", base.node).compute(reference.priority)
        if not isinstance(priority, int):
            return bases
        priorities[base] = priority
    highest = max(priorities.values())
    return [base for base in bases if priorities[base] == highest]


def _unambiguous(matches: list[Manifest]) -> Manifest | None:
    """The first match, if all have the same spec."""
    if not matches:
        return None
    first, *others = matches
    if any(other.node.get("spec").plain() != first.node.get("spec").plain() for other in others):
        return None
    return first
