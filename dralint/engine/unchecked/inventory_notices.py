"""What a user should know about a cluster's release, inventory and hardware, because it limits what results mean."""

from collections.abc import Iterable, Iterator

from dralint.config.settings import Config
from dralint.errors import DralintError
from dralint.kube.json_data import as_str, dicts_in, get_path
from dralint.kube.release import Release, minor_in
from dralint.model.claims import ClaimKind
from dralint.model.clusters.described_hardware import DescribedClass
from dralint.model.clusters.drivers import Drivers
from dralint.model.clusters.inventory import SAVE_COMMAND, Inventory
from dralint.words import closest, join_words, quote

_PLURALS = {
    "Node": "nodes",
    "Pod": "pods",
    "DeviceClass": "deviceclasses",
    "ResourceSlice": "resourceslices",
    "ResourceClaim": "resourceclaims",
    "ResourceClaimTemplate": "resourceclaimtemplates",
}
_SAVE_COMMAND_FOR_PLAN = (
    "kubectl get nodes,pods,namespaces,resourcequotas,"
    "deviceclasses,resourceslices,resourceclaims,resourceclaimtemplates -A -o json"
)
"""Only `why` reads events, and it has no use for namespaces and quotas."""


def needs_inventory(command: str, config: Config) -> DralintError:
    if names := [cluster.name for cluster in config.clusters if cluster.inventory]:
        return DralintError(
            f"{command} needs --inventory, or --cluster with one that has an inventory: {', '.join(names)}"
        )
    if command == "plan":
        return DralintError(
            f"plan needs --inventory, or `hardware` in the configuration; save one with: {_SAVE_COMMAND_FOR_PLAN}"
        )
    return DralintError(f"{command} needs --inventory; save one with: {SAVE_COMMAND}")


def release_notices(release: Release, inventory: Inventory) -> Iterator[str]:
    if release.given_version != release.version:
        yield f"dralint does not know Kubernetes {release.given_version} yet, so it judges by {release.version}"

    reported = [as_str(get_path(node, "status", "nodeInfo", "kubeletVersion")) for node in inventory.of_kind("Node")]
    minors = sorted({minor for minor in map(minor_in, reported) if minor})
    if minors and minor_in(release.given_version) not in minors:
        versions = [f"1.{minor}" for minor in minors]
        yield (
            f"the inventory's nodes run Kubernetes {join_words(versions)}, and it is judged as {release.version}; "
            f"if the control plane runs {versions[-1]} too, pass --kubernetes-version {versions[-1]}"
        )


def inventory_notices(inventory: Inventory) -> Iterator[str]:
    if unsaved := [kind for kind in _PLURALS if not inventory.has(kind) and _others_refer_to(inventory, kind)]:
        command = f"kubectl get {','.join(_PLURALS[kind] for kind in unsaved)} -A -o json"
        kinds = join_words(unsaved, "or", most=len(unsaved))
        yield f"the inventory has no {kinds}, although its other objects need one; add the output of: {command}"
    if inventory.only_namespace:
        yield (
            f"the inventory covers only the namespace {quote(inventory.only_namespace)}, "
            "so devices that are in use elsewhere seem free; save it with -A"
        )


def hardware_notices(hardware: Iterable[DescribedClass], drivers: Drivers) -> Iterator[str]:
    """With a typo in its class, `hardware` would describe devices that nothing asks for."""
    for described in hardware:
        if not described.has_known_driver and (intended := closest(described.name, drivers.by_class)):
            question = f"did you mean {quote(intended)}?"
            yield f"`hardware` has the class {quote(described.name)}, but not its `driver`; {question}"


def _others_refer_to(inventory: Inventory, kind: str) -> bool:
    """Whether the saved objects show that the cluster has objects of this kind."""
    match kind:
        case "Node" | "DeviceClass":
            return inventory.has("ResourceSlice") or inventory.has_allocated_claims
        case "ResourceSlice":
            return inventory.has_allocated_claims
        case "Pod":
            return any(get_path(claim, "status", "reservedFor") for claim in inventory.of_kind(ClaimKind.CLAIM))
        case ClaimKind.CLAIM:
            return any(_has_generated_claim(pod) or _runs_with_claims(pod) for pod in inventory.of_kind("Pod"))
    return any(map(_has_generated_claim, inventory.of_kind("Pod")))


def _has_generated_claim(pod: object) -> bool:
    return any(status.get("resourceClaimName") for status in dicts_in(get_path(pod, "status", "resourceClaimStatuses")))


def _runs_with_claims(pod: object) -> bool:
    return get_path(pod, "status", "phase") == "Running" and bool(get_path(pod, "spec", "resourceClaims"))
