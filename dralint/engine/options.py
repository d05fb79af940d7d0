"""What a run is asked to do."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from dralint.config.reading import STDIN
from dralint.config.settings import Chart
from dralint.kube.json_data import Json
from dralint.source.tree import DISK, Tree


@dataclass(eq=False, kw_only=True)
class Options:
    """The options of the command line or of the Python interface. They override the configuration."""

    config: str | None = None
    cluster: str | None = None
    """The name of the only cluster to report on."""
    inventory: Sequence[str] = ()
    kubernetes_version: str | None = None
    feature_gates: dict[str, bool] = field(default_factory=dict)
    select: Sequence[str] = ()
    ignore: Sequence[str] = ()
    tracked_only: bool = False
    files_to_fix: set[str] | None = None
    """The absolute paths of the only files that may be fixed. `tracked_only` does not hide them."""
    tree: Tree = DISK
    """Where the files are read from. With `--staged`, that is git's index."""
    since: str | None = None
    charts: Sequence[Chart] = ()
    render_charts: bool = True
    """If false, only the charts that are named are rendered."""
    use_cache: bool = True
    """Whether rendered charts are read from, and written to, the user's cache folder."""
    fail_on_skip: bool = False
    names_baseline: bool = False
    """The command line names a baseline, which takes the place of those in the configuration."""
    all_workloads: bool = False
    """Read the workloads that ask for no device too, since they take up room on a node."""
    counts_devices: bool = False
    """Read all that decides how many devices are asked for, such as autoscalers, even if no policy needs it."""
    is_for_migration: bool = False
    """Also read Flux's sources, for the versions of charts, and build the overlays that others build on."""
    progress: Callable[[str], None] = lambda stage: None
    """Is told which stage the run has reached."""
    _piped_inventories: dict[str, list[Json]] = field(default_factory=dict, init=False)

    def covers_cluster(self, name: str) -> bool:
        return self.cluster is None or name == self.cluster

    def read_inventory(self, path: str) -> list[Json]:
        """An inventory's objects. A pipe can be read only once, so it is kept for the next project."""
        from dralint.model.clusters.inventory_reader import read_objects  # Most runs have no inventory.

        if self.is_regular_file(path):
            return read_objects(path, self.tree.for_option(path))
        if path not in self._piped_inventories:
            self._piped_inventories[path] = read_objects(path)
        return self._piped_inventories[path]

    def is_regular_file(self, path: str) -> bool:
        """False for standard input and for a pipe."""
        return path != STDIN and self.tree.for_option(path).is_file(path)
