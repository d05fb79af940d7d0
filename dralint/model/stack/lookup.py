"""Finds what is installed in the cluster of a bundle."""

from collections.abc import Iterator
from typing import TypeVar

from dralint.doubt import Doubt
from dralint.model.definitions import Definition, DefinitionIndex
from dralint.model.inventory import as_manifest
from dralint.model.stack.from_objects import installs_of_object
from dralint.model.stack.from_pods import installs_in_inventory
from dralint.model.stack.installs import Install
from dralint.model.view import BundleView
from dralint.source.manifest import Manifest

Kind = TypeVar("Kind", bound=Install)


def installs_in_cluster(view: BundleView, kind: type[Kind]) -> list[Kind]:
    """The bundle's own; or else all that could be in its cluster; or else the inventory's.

    Any of them may be the one that serves a pod, so a fact holds only if it holds for all.
    """
    index = view.project.cache.get(("installs", kind.__name__), lambda: _index_of(view, kind))
    chosen = index.bundles.equal_to(view.bundle) or index.bundles.visible_from(view.bundle)
    if chosen:
        return list(index.members(chosen))
    saved = view.cluster.cache.get("installs", lambda: list(_saved_installs(view)))
    return [install for install in saved if isinstance(install, kind)]


def own_installs(view: BundleView, kind: type[Kind]) -> list[Kind]:
    return [install for install in view.contents.installs if isinstance(install, kind)]


def _index_of(view: BundleView, kind: type[Kind]) -> DefinitionIndex[Kind]:
    installs = view.project.definitions.installs
    return DefinitionIndex([Definition(item.bundle, item.object) for item in installs if isinstance(item.object, kind)])


def _saved_installs(view: BundleView) -> Iterator[Install]:
    inventory = view.cluster.inventory
    yield from installs_in_inventory(inventory)
    for item in inventory.of_kind("ConfigMap") + inventory.of_kind("ClusterPolicy"):
        yield from installs_of_object(as_manifest(item))


def queue_object(view: BundleView, kind: str, name: str, namespace: str | None = None) -> Manifest | None:
    """A queue or a cohort, chosen like an installation. None unless it is in view, and its spec is certain."""
    objects = view.project.definitions.others(kind)
    fitting = objects.that_could_be_named(name)
    if namespace:
        fitting &= objects.in_namespace(namespace) | objects.in_namespace(None)
    chosen = fitting & objects.bundles.equal_to(view.bundle) or fitting & objects.bundles.visible_from(view.bundle)
    if not chosen:
        saved = view.cluster.inventory.get(kind, namespace or "", name)
        return as_manifest(saved) if saved else None
    first, *others = manifests = list(objects.members(chosen))
    if any(manifest.doubt.has_any(Doubt.UNSEEN_CHANGE) or manifest.name != name for manifest in manifests):
        return None
    spec = first.node.get("spec").plain()
    return first if all(other.node.get("spec").plain() == spec for other in others) else None
