"""Adds to a pod the claims that its operator declares and attaches by itself."""

from dataclasses import replace

from dralint.config.operators.description import Attachment
from dralint.doubt import Doubt
from dralint.model.claims import Claim, ClaimKind
from dralint.model.operators.templates import OwnTemplates
from dralint.model.operators.variables import Variables
from dralint.model.pods.containers import Container, ContainerClaim
from dralint.model.pods.workloads import PodClaimRef, Workload, read_claim_ref
from dralint.source.nodes import ABSENT, YamlNode


def attach(workload: Workload, attachment: Attachment, variables: Variables, templates: OwnTemplates) -> Workload:
    """A claim that the pod declares already, under the same name, is only attached."""
    declared = {ref.name for ref in workload.claim_refs}
    for entry in variables.each("item", attachment.each, attachment.when):
        if entry["item"].is_unknown and not attachment.creates:
            workload = replace(workload, doubt=workload.doubt | Doubt.UNKNOWN_CLAIM_REFS | Doubt.UNKNOWN_CONTAINERS)
            continue
        ref, own_template = _reference(attachment, entry, templates)
        if ref.kind is None:
            continue
        if ref.name not in declared:
            workload = replace(workload, claim_refs=[*workload.claim_refs, ref])
            if own_template:
                earlier_templates = workload.own_templates or {}
                workload = replace(workload, own_templates={**earlier_templates, ref: own_template})
        namespace = entry.first(attachment.namespace)
        if namespace.written:
            workload = replace(workload, namespace=namespace.text, copies_foreign_template=True)
        workload = _with_use(workload, ref, entry.select(attachment.requests), entry.first(attachment.container))
    return workload


def _reference(attachment: Attachment, entry: Variables, templates: OwnTemplates) -> tuple[PodClaimRef, Claim | None]:
    """The pod's new entry, and its template if that belongs to the object."""
    item = entry["item"]
    own_template = None
    if attachment.creates:
        own_template = templates.create(attachment.creates, entry)
        ref = PodClaimRef(item, ABSENT, ClaimKind.TEMPLATE, own_template.name_node)
    elif attachment.template:
        ref = PodClaimRef(item, ABSENT, ClaimKind.TEMPLATE, entry.first(attachment.template))
        if not entry.first(attachment.namespace).written:
            own_template = templates.named(ref.target.written)
    else:
        ref = read_claim_ref(item)
    if ref.name_node.present:
        return ref, own_template

    # A finding about a claim that no container gets points at its name, and the container's name is at fault.
    container = entry.first(attachment.container)
    place = container if container.present else ref.target
    return ref._replace(name_node=place.with_value(attachment.name or ref.target.written)), own_template


def _with_use(workload: Workload, ref: PodClaimRef, requests: list[YamlNode], container_name: YamlNode) -> Workload:
    """The claim goes to the container of that name, or else to the first."""
    if container_name.is_unknown:
        return replace(workload, doubt=workload.doubt | Doubt.UNKNOWN_CONTAINERS)
    candidates = [container for container in workload.containers if not container.is_init]
    if container_name.written:
        candidates = [container for container in candidates if container.name == container_name.written]
    if not candidates:
        return workload
    chosen, *_ = candidates
    uses = [ContainerClaim(ref.name_node, request) for request in requests or [ABSENT]]

    def with_uses(container: Container) -> Container:
        if container is not chosen:
            return container
        return container._replace(claims=[*container.claims, *uses])

    return replace(workload, containers=[with_uses(container) for container in workload.containers])
