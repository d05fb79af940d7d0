"""One bundle, seen together with the rest of its project. This is what a check is given."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from dralint.bundles.bundle import Bundle
from dralint.doubt import Doubt
from dralint.model.claims import Claim, DeviceClass, RequestOption, required_driver
from dralint.model.class_names import ClassMention
from dralint.model.clusters.drivers import Profile
from dralint.model.clusters.inventory import as_manifest
from dralint.model.contents import Contents
from dralint.model.pods.workloads import Workload
from dralint.model.references.links import Link, LinkStatus, ResolvedRef
from dralint.source.manifest import Manifest

if TYPE_CHECKING:
    from dralint.model.project import ProjectModel


class BundleView:
    """What is known about one bundle.

    The methods that list objects leave out those in doubt, so a check can trust what it gets, and can take
    a missing field to be really missing. A check that needs less than that says so with `despite`.
    """

    def __init__(self, project: ProjectModel, contents: Contents) -> None:
        self.project = project
        self.contents = contents
        """Everything in the bundle, in doubt or not."""
        self.bundle = contents.bundle
        self.cluster = contents.cluster
        self._links: dict[Workload, list[Link]] = {}
        self._links_by_status: dict[LinkStatus, list[Link]] | None = None
        self._resolved_refs: dict[Workload, list[ResolvedRef]] = {}
        objects: list[Claim | DeviceClass | Workload] = [*contents.claims, *contents.classes, *contents.workloads]
        self._is_certain = all(item.doubt is Doubt.NONE for item in objects)
        """Nothing is in doubt. That is the usual case, and it saves each check a pass over the objects."""

    def claims(self, despite: Doubt = Doubt.NONE) -> Sequence[Claim]:
        """The bundle's claims and templates."""
        claims = self.contents.claims
        return claims if self._is_certain else [claim for claim in claims if claim.doubt.is_within(despite)]

    def classes(self, despite: Doubt = Doubt.NONE) -> Sequence[DeviceClass]:
        classes = self.contents.classes
        return classes if self._is_certain else [item for item in classes if item.doubt.is_within(despite)]

    def class_mentions(self) -> list[ClassMention]:
        """The names of classes in the values of charts that are not rendered."""
        return self.contents.class_mentions

    def workloads(self, despite: Doubt = Doubt.NONE) -> Sequence[Workload]:
        workloads = self.contents.workloads
        return workloads if self._is_certain else [item for item in workloads if item.doubt.is_within(despite)]

    def resolved_refs(self, workload: Workload, despite: Doubt = Doubt.NONE) -> Sequence[ResolvedRef]:
        """The workload's references that lead to a claim or a template. `despite` is about that claim."""
        if workload not in self._resolved_refs:
            links = self.links_of(workload)
            self._resolved_refs[workload] = [
                ResolvedRef(self.bundle, workload, link.ref, link.claim) for link in links if link.claim
            ]
        resolved = self._resolved_refs[workload]
        if despite is Doubt.ANY:
            return resolved
        return [ref for ref in resolved if ref.claim.doubt.is_within(despite)]

    def links(self, status: LinkStatus) -> list[Link]:
        """The bundle's references with this status. One that is in any doubt has the status UNKNOWN."""
        if self._links_by_status is None:
            links_by_status: dict[LinkStatus, list[Link]] = {}
            for workload in self.contents.workloads:
                for link in self.links_of(workload):
                    links_by_status.setdefault(link.status, []).append(link)
            self._links_by_status = links_by_status
        return self._links_by_status.get(status, [])

    def links_of(self, workload: Workload) -> list[Link]:
        """One link for each item of the workload's `resourceClaims`, whatever it leads to."""
        if workload not in self._links:
            linker = self.project.linker
            self._links[workload] = [linker.link(self.contents, workload, ref) for ref in workload.claim_refs]
        return self._links[workload]

    @property
    def is_complete(self) -> bool:
        """Whether dralint sees every object that the bundle applies."""
        return not self.bundle.doubt.has_any(Doubt.UNSEEN_OBJECTS)

    @property
    def may_show_installs(self) -> bool:
        """Whether the project or the inventory may show how a driver or a queue is installed."""
        return bool(self.project.definitions.installs) or self.cluster.inventory.is_given

    def could_join(self, bundle: Bundle) -> bool:
        """Whether the objects of another bundle could be in the same cluster as these."""
        return bundle is self.bundle or self.bundle.could_join(bundle)

    def device_class(self, name: str | None) -> DeviceClass | None:
        """The class that a request gets: the bundle's own, else the inventory's, else the nearest in the project."""
        name = name or ""
        from_inventory = self.cluster.inventory.classes.get(name)
        if name not in self.project.definitions.classes:
            return from_inventory
        classes = self.project.definitions.classes_named(name)
        own = classes.first(classes.bundles.equal_to(self.bundle))
        if own or from_inventory:
            return own or from_inventory
        return classes.first(classes.bundles.nearest(self.bundle, classes.bundles.visible_from(self.bundle)))

    def profile(self, option: RequestOption) -> Profile | None:
        """The profile of the driver that an option's class, or else its own selector, leads to."""
        drivers = self.project.drivers
        device_class = self.device_class(option.class_name)
        if device_class and device_class.driver:
            return drivers.by_name.get(device_class.driver)
        if option.class_name in drivers.by_class:
            return drivers.by_class[option.class_name]
        return drivers.by_name.get(required_driver(option.selectors) or "")

    def objects_in_cluster(self, kind: str, namespace: str | None = None) -> list[Manifest]:
        """The project's quotas, slices or taint rules that could be in the same cluster, in any namespace or in one."""
        objects = self.project.definitions.others(kind)
        wanted = objects.all if namespace is None else objects.in_namespace(namespace)
        return list(objects.members(wanted & objects.bundles.visible_from(self.bundle)))

    def namespaces(self, name: str) -> list[Namespace]:
        """The nearest definitions of a namespace, and the inventory's."""
        defined = self.project.definitions.others("Namespace")
        named = defined.that_could_be_named(name) & defined.bundles.visible_from(self.bundle)
        manifests = list(defined.members(defined.bundles.nearest(self.bundle, named)))
        if saved := self.cluster.inventory.get("Namespace", "", name):
            manifests.append(as_manifest(saved))
        return [Namespace(manifest) for manifest in manifests]


class WorkloadInView(NamedTuple):
    """A workload, with the view from which its references are followed."""

    view: BundleView
    workload: Workload


class Namespace(NamedTuple):
    """One definition of a namespace."""

    manifest: Manifest

    def lacks_label(self, key: str, value: str) -> bool:
        """True only if the namespace is known not to have this label."""
        manifest = self.manifest
        if manifest.doubt.has_any(Doubt.UNSEEN_CHANGE) or manifest.name_node.is_unknown:
            return False
        if manifest.node.at("metadata", "labels").is_unknown or manifest.label(key).is_unknown:
            return False
        return bool(manifest.label(key).value != value)
