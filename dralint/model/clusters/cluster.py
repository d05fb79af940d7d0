"""The cluster that a bundle is judged for."""

from dataclasses import dataclass, field

from dralint.kube.release import Release
from dralint.model.cache import Cache
from dralint.model.clusters.described_hardware import DescribedClass
from dralint.model.clusters.inventory import Inventory


@dataclass(frozen=True, eq=False)
class Cluster:
    """A Kubernetes release with its feature gates, and what is known to be in the cluster already."""

    release: Release
    inventory: Inventory
    name: str = ""
    """Empty for the cluster that the options and the top of the configuration describe."""
    scales_from_zero: bool = False
    """Nodes are added on demand, so hardware that the inventory lacks may still appear."""
    hardware: tuple[DescribedClass, ...] = ()
    """The devices that the configuration describes. Empty if the inventory shows the real ones."""
    inventory_files: tuple[str, ...] = ()
    notices: tuple[str, ...] = ()
    """What the user should know about how it is judged. They are printed with the results, and fail nothing."""
    cache: Cache = field(default_factory=Cache)
    """For results that depend on the cluster alone, and so stay valid when a file is edited."""

    @property
    def has_inventory_or_hardware(self) -> bool:
        return self.inventory.is_given or bool(self.hardware)

    @property
    def classes_described_as_shareable(self) -> list[str]:
        return [described.name for described in self.hardware if described.has_shareable_devices]
