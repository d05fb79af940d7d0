"""Finds what is installed in the cluster of a bundle."""

from collections.abc import Iterator
from typing import TypeVar

from dralint.bundles.bundle import Bundle
from dralint.doubt import Doubt
from dralint.model.clusters.inventory import as_manifest
from dralint.model.project import ProjectModel
from dralint.model.references.definitions import Definition, DefinitionIndex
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
    project = view.project
    left_out_of = _left_out_of(project, view.bundle)
    index = project.cache.get(("installs", kind.__name__, left_out_of), lambda: _index_of(project, kind, left_out_of))
    chosen = index.bundles.equal_to(view.bundle) or index.bundles.visible_from(view.bundle)
    if chosen:
        return list(index.members(chosen))
    saved = view.cluster.cache.get("installs", lambda: list(_saved_installs(view)))
    return [install for install in saved if isinstance(install, kind)]


def own_installs(view: BundleView, kind: type[Kind]) -> list[Kind]:
    return [install for install in view.contents.installs if isinstance(install, kind)]


def _index_of(project: ProjectModel, kind: type[Kind], left_out_of: str | None) -> DefinitionIndex[Kind]:
    definitions = []
    for item in project.definitions.installs:
        # Kueue's configuration may be a file that only a generator lists.
        is_seen = item.object.manifest.kind == "Configuration" or _left_out_of(project, item.bundle) == left_out_of
        if is_seen and isinstance(item.object, kind):
            definitions.append(Definition(item.bundle, item.object))
    return DefinitionIndex(definitions)


def _left_out_of(project: ProjectModel, bundle: Bundle) -> str | None:
    """The kustomization that does not list the bundle, or the file that has it applied.

    People switch off a release by turning its line into a comment. It then says nothing about what is still applied.
    """
    if bundle.declared_in:
        return _left_out_of(project, bundle.declared_in)
    if bundle.owner is None:
        return bundle.enclosing_kustomization
    loose_files = project.cache.get("loose files", lambda: _loose_files(project))
    for path in (bundle.owner.node.source.path, *bundle.owner.include_chain):
        if path in loose_files:
            return loose_files[path].enclosing_kustomization
    return None


def _loose_files(project: ProjectModel) -> dict[str, Bundle]:
    return {view.bundle.path: view.bundle for view in project.views if view.bundle.is_loose_file}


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
    manifests = list(objects.members(chosen))
    if any(manifest.doubt.has_any(Doubt.UNSEEN_CHANGE) or manifest.name != name for manifest in manifests):
        return None
    first, *others = manifests
    spec = first.node.get("spec").plain()
    return first if all(other.node.get("spec").plain() == spec for other in others) else None
