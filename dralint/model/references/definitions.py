"""An index of the claims and classes that a project defines, and the choice among definitions of one name."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Generic, TypeVar

from dralint.bundles.bundle import Bundle
from dralint.doubt import Doubt
from dralint.model.cache import Cache
from dralint.model.claim_index import ClaimIndex
from dralint.model.claims import Claim, DeviceClass
from dralint.model.contents import Contents
from dralint.model.references.bundle_index import BundleIndex
from dralint.model.references.patterns import KnownNames, Patterns
from dralint.source.manifest import Manifest
from dralint.source.placeholders import has_literal_part
from dralint.subsets import Groups, Numbered, Subset, positions_in

if TYPE_CHECKING:
    from dralint.model.stack.installs import Install

Object = TypeVar("Object")


@dataclass(eq=False, slots=True)
class Definition(Generic[Object]):
    """An object, and the bundle that defines it."""

    bundle: Bundle
    object: Object


class DefinitionIndex(Numbered[Object]):
    """Some objects, and their bundles."""

    def __init__(self, definitions: Sequence[Definition[Object]]) -> None:
        super().__init__([definition.object for definition in definitions])
        self.bundles = BundleIndex([definition.bundle for definition in definitions])


class Namesakes(ClaimIndex):
    """The claims and templates of one name, and their bundles."""

    def __init__(self, definitions: Sequence[Definition[Claim]]) -> None:
        super().__init__([definition.object for definition in definitions])
        self.bundles = BundleIndex([definition.bundle for definition in definitions])


class OtherObjects(DefinitionIndex[Manifest]):
    """The namespaces, the quotas, the queues or autoscalers of one kind, the slices or the taint rules."""

    def in_namespace(self, namespace: str | None) -> Subset:
        return self._by_namespace[namespace]

    def that_could_be_named(self, name: str) -> Subset:
        return self._by_name.with_any(self._names.that_could_become(name))

    @cached_property
    def _by_namespace(self) -> Groups:
        return self.grouped_by(lambda manifest: manifest.namespace)

    @cached_property
    def _by_name(self) -> Groups:
        return self.grouped_by(lambda manifest: manifest.name)

    @cached_property
    def _names(self) -> Patterns:
        return Patterns(manifest.name for manifest in self.items)


class Definitions:
    """The objects of all bundles by name, whichever cluster each goes to."""

    def __init__(self, all_contents: Sequence[Contents]) -> None:
        self.claims: dict[str, list[Definition[Claim]]] = {}
        """The claims and templates whose names are known."""
        self.claims_with_unknown_names: dict[str, list[Definition[Claim]]] = {}
        self.classes: dict[str, list[Definition[DeviceClass]]] = {}
        self.installs: list[Definition[Install]] = []
        self._others: defaultdict[str, list[Definition[Manifest]]] = defaultdict(list)
        self._claims_by_bundle: dict[tuple[Bundle, str], list[Definition[Claim]]] = {}
        self._indexes = Cache()
        for contents in all_contents:
            self._add(contents)

    def _add(self, contents: Contents) -> None:
        bundle = contents.bundle
        for claim in contents.claims:
            if claim.is_private:
                continue
            definition = Definition(bundle, claim)
            self._claims_by_bundle.setdefault((bundle, claim.name), []).append(definition)
            if claim.doubt.has_any(Doubt.UNKNOWN_NAME):
                self.claims_with_unknown_names.setdefault(claim.name, []).append(definition)
            else:
                self.claims.setdefault(claim.name, []).append(definition)
        for device_class in contents.classes:
            self.classes.setdefault(device_class.name, []).append(Definition(bundle, device_class))
        for install in contents.installs:
            self.installs.append(Definition(bundle, install))
        for kind, manifests in contents.others.items():
            self._others[kind] += [Definition(bundle, manifest) for manifest in manifests]

    def claims_named(self, name: str) -> list[Definition[Claim]]:
        return self.claims.get(name, [])

    def claims_in(self, bundle: Bundle, name: str) -> list[Definition[Claim]]:
        return self._claims_by_bundle.get((bundle, name), [])

    def is_in_release(self, bundle: Bundle, pattern: str) -> bool:
        """Whether helm printed a claim with this same name, which has a placeholder in it.

        A chart that puts a random word into a claim's name puts the same word into the references to it.
        """
        return bool(bundle.renders) and has_literal_part(pattern) and bool(self.claims_in(bundle, pattern))

    def namesakes(self, name: str) -> Namesakes:
        return self._indexes.get(("claims", name), lambda: Namesakes(self.claims_named(name)))

    def claims_visible_from(self, bundle: Bundle, name: str) -> Iterator[Definition[Claim]]:
        definitions = self.claims_named(name)
        return (definitions[position] for position in positions_in(self.namesakes(name).bundles.visible_from(bundle)))

    def namesakes_in(self, bundle: Bundle, name: str) -> Namesakes:
        return self._indexes.get((bundle, name), lambda: Namesakes(self.claims_in(bundle, name)))

    def namesakes_with_placeholder(self, pattern: str) -> Namesakes:
        return self._indexes.get(("pattern", pattern), lambda: Namesakes(self.claims_with_unknown_names[pattern]))

    def classes_named(self, name: str) -> DefinitionIndex[DeviceClass]:
        return self._indexes.get(("classes", name), lambda: DefinitionIndex(self.classes.get(name, [])))

    def others(self, kind: str) -> OtherObjects:
        """The namespaces, quotas, queues, autoscalers, slices or taint rules."""
        return self._indexes.get(kind, lambda: OtherObjects(self._others[kind]))

    @cached_property
    def known_claim_names(self) -> KnownNames:
        return KnownNames(self.claims)

    @cached_property
    def claim_patterns(self) -> Patterns:
        """The names of claims that have both a placeholder and some text."""
        return Patterns(filter(has_literal_part, self.claims_with_unknown_names))

    @cached_property
    def class_names(self) -> Patterns:
        return Patterns(self.classes)


def same_namespace(first: str | None, second: str | None) -> bool:
    """An unknown namespace could be any."""
    return first is None or second is None or first == second
