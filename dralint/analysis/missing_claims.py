"""Finds the likely reason why a pod's reference leads nowhere."""

import os
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from dralint.doubt import Doubt
from dralint.edits import set_value
from dralint.model.cache import Cache
from dralint.model.claims import Claim, ClaimKind
from dralint.model.project import ProjectModel
from dralint.model.references.links import Link
from dralint.model.references.patterns import Patterns
from dralint.model.view import BundleView
from dralint.problems import Fix, Related
from dralint.source.manifest import objects_in
from dralint.source.nodes import YamlNode
from dralint.spelling import Spelling
from dralint.subsets import Numbered
from dralint.words import closest, quote, shown_path


class Explanation(NamedTuple):
    """The likely reason why a name leads nowhere."""

    help: str
    related: tuple[Related, ...] = ()
    fix: Fix | None = None


class Explainer:
    """Explains the missing claims and templates of one bundle."""

    def __init__(self, view: BundleView) -> None:
        self._view = view
        self._project = view.project
        self._own_claims = {kind: _OwnClaims(view, kind) for kind in ClaimKind}

    def explain(self, link: Link) -> Explanation | None:
        kind = link.ref.kind
        name = link.ref.target.written
        if kind is None:
            return None
        return (
            self._renamed_by_kustomize(kind, name)
            or self._applied_elsewhere(kind, name)
            or self._in_unused_component(kind, name)
            or self._misspelt(kind, link)
        )

    def _renamed_by_kustomize(self, kind: ClaimKind, name: str) -> Explanation | None:
        claim = self._own_claims[kind].by_previous_name.get(name)
        if claim is None:
            return None
        return Explanation(
            f"Kustomize renames it to {quote(claim.name)}, but namePrefix and nameSuffix do not rewrite claim "
            f"references; add a nameReference configuration for {claim.kind.reference_field}",
            related=(Related(claim.name_node.span, f"this becomes {quote(claim.name)}"),),
        )

    def _applied_elsewhere(self, kind: ClaimKind, name: str) -> Explanation | None:
        namesakes = self._project.definitions.namesakes(name)
        elsewhere = namesakes.of_kind(kind) & ~namesakes.bundles.visible_from(self._view.bundle)
        claim = namesakes.first(elsewhere)
        bundle = namesakes.bundles.first(elsewhere)
        if claim is None or bundle is None:
            return None
        if bundle.is_loose_file:
            help = f"add {shown_path(claim.name_node.source.path)} to a kustomization's resources"
        else:
            help = f"only {bundle.label} has it; include it here too"
        return Explanation(help, (Related(claim.name_node.span, "defined here, but not applied together with it"),))

    def _in_unused_component(self, kind: ClaimKind, name: str) -> Explanation | None:
        in_components = self._project.cache.get(("in components", kind), lambda: _InComponents(self._project, kind))
        for name_node in in_components.that_could_become(name):
            folder = os.path.dirname(name_node.source.path)
            if folder not in self._view.bundle.components:
                return Explanation(
                    f"the component {shown_path(folder)} could define it, but is not included here",
                    related=(Related(name_node.span, "in a component that is not included"),),
                )
        return None

    def _misspelt(self, kind: ClaimKind, link: Link) -> Explanation | None:
        target = link.ref.target
        intended = self._similar_in_bundle(kind, target.written) or self._similar_in_cluster(kind, link)
        if intended is None:
            return None
        name = quote(intended.name)
        return Explanation(
            f"did you mean {name}?",
            related=(Related(intended.name_node.span, f"this is named {name}"),),
            fix=Fix(f"name {name}", (set_value(target, intended.name),)),
        )

    def _similar_in_bundle(self, kind: ClaimKind, name: str) -> Claim | None:
        own = self._own_claims[kind]
        if similar := own.most_similar(name):
            return similar
        # A build that has one such object, which nothing uses, can only mean that one.
        if len(own.claims) == 1 and not self._view.bundle.is_loose_file and not self._project.users_of(own.claims[0]):
            return own.claims[0]
        return None

    def _similar_in_cluster(self, kind: ClaimKind, link: Link) -> Claim | None:
        view = self._view
        names = self._project.cache.get(("claim names", view.cluster, kind), lambda: _AllNames(view, kind))
        similar_name = names.closest(link.ref.target.written, link.workload.namespace)
        if similar_name is None:
            return None
        defined = self._project.definitions.namesakes(similar_name)
        saved = view.cluster.inventory.namesakes(similar_name)
        return defined.first(defined.bundles.visible_from(view.bundle)) or saved.first(saved.all)


class _OwnClaims:
    """The claims, or the templates, of one bundle. Of several with one name, the first counts."""

    def __init__(self, view: BundleView, kind: ClaimKind) -> None:
        self.claims = [claim for claim in view.claims(despite=Doubt.ANY) if claim.kind is kind]
        last_first = self.claims[::-1]
        self.by_previous_name = {name: claim for claim in last_first for name in claim.manifest.previous_names}
        self._by_name = {claim.name: claim for claim in last_first}
        self._spelling = Spelling(self._by_name)

    def most_similar(self, name: str) -> Claim | None:
        similar_name = self._spelling.closest(name)
        return None if similar_name is None else self._by_name[similar_name]


class _InComponents:
    """The names of the claims, or the templates, in all Kustomize components."""

    def __init__(self, project: ProjectModel, kind: ClaimKind) -> None:
        objects = [node for document in project.discovery.unapplied for node in objects_in(document.roots)]
        self._nodes = Numbered([node.at("metadata", "name") for node in objects if node.get("kind").value == kind])
        self._by_name = self._nodes.grouped_by(lambda node: node.written)
        self._names = Patterns(node.written for node in self._nodes.items)

    def that_could_become(self, name: str) -> Iterator[YamlNode]:
        return self._nodes.members(self._by_name.with_any(self._names.that_could_become(name)))


class _AllNames:
    """The names of the claims, or the templates, in the whole project and in a cluster's inventory."""

    def __init__(self, view: BundleView, kind: ClaimKind) -> None:
        claims = [item.object for namesakes in view.project.definitions.claims.values() for item in namesakes]
        self._by_namespace: dict[str | None, list[str]] = {}
        for claim in claims + view.cluster.inventory.claims:
            if claim.kind is kind:
                self._by_namespace.setdefault(claim.namespace, []).append(claim.name)
        self._spellings = Cache()

    def closest(self, name: str, namespace: str | None) -> str | None:
        """An unknown namespace could be any."""
        if namespace is None:
            return self._in_any_namespace.closest(name)
        best_of_each = [self._written_with(namespace).closest(name), self._written_with(None).closest(name)]
        return closest(name, [best for best in best_of_each if best is not None])

    def _written_with(self, namespace: str | None) -> Spelling:
        return self._spellings.get(namespace, lambda: Spelling(self._by_namespace.get(namespace, ())))

    @cached_property
    def _in_any_namespace(self) -> Spelling:
        return Spelling(name for names in self._by_namespace.values() for name in names)
