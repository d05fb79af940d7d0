"""The clusters of a project, as the configuration and the options describe them."""

from dralint.bundles.cluster_map import UNNAMED
from dralint.config.clusters import ClusterSettings
from dralint.config.inventory_files import inventory_files
from dralint.config.reading import STDIN
from dralint.config.settings import Config
from dralint.engine.options import Options
from dralint.engine.projects.paths import absolute_path
from dralint.engine.unchecked.inventory_notices import hardware_notices, inventory_notices, release_notices
from dralint.errors import DralintError
from dralint.kube.json_data import Json
from dralint.kube.release import Release, parse_version
from dralint.model.clusters.cluster import Cluster
from dralint.model.clusters.described_hardware import DescribedClass, describe_classes
from dralint.model.clusters.drivers import Drivers
from dralint.model.clusters.inventory import Inventory, NoObjectsError
from dralint.source.boundary import hiding_text_in_errors, link_that_leaves
from dralint.words import join_words, quote, suggest


def load_clusters(config: Config, options: Options) -> dict[str, Cluster]:
    """By name. The first is the one that the top of the configuration describes."""
    options.progress("reading the inventory")
    loader = _Loader(config, options)
    return {settings.name: loader.load(settings) for settings in (config.cluster, *config.clusters)}


def load_chosen_cluster(config: Config, options: Options) -> Cluster:
    """The cluster that `--cluster` names, or else the one at the top."""
    check_cluster_name(options.cluster, [config])
    by_name = {settings.name: settings for settings in (config.cluster, *config.clusters)}
    return _Loader(config, options).load(by_name[options.cluster or UNNAMED])


def check_cluster_name(name: str | None, configs: list[Config]) -> None:
    names = list(dict.fromkeys(cluster.name for config in configs for cluster in config.clusters))
    if name is None or name in names:
        return
    otherwise = f"the configuration has {join_words(names, most=6)}" if names else "name it under `clusters`"
    raise DralintError(f"there is no cluster {quote(name)}; {suggest(name, names, otherwise)}")


def inventory_paths(options: Options) -> list[str]:
    """The files that `--inventory` names. Standard input and pipes keep their names."""
    return [file for path in options.inventory for file in _files_of(path, options)]


def _files_of(path: str, options: Options) -> list[str]:
    files = [path] if path == STDIN else inventory_files(path, options.tree.for_option(path))
    return [absolute_path(file) if options.is_regular_file(file) else file for file in files]


class _Loader:
    """Reads each inventory only once, however many clusters inherit it."""

    def __init__(self, config: Config, options: Options) -> None:
        self._options = options
        self._config = config
        files = [file for path in options.inventory for file in inventory_files(path, options.tree.for_option(path))]
        linked = [file for file in files if link_that_leaves(file, tree=options.tree.for_option(file))]
        self._outside = {*config.outside, *map(absolute_path, linked)}
        self._dumps: dict[str, list[Json]] = {}

    def load(self, settings: ClusterSettings) -> Cluster:
        release = self._release_of(settings)
        paths = self._options.inventory if self._gets_inventory_option(settings) else settings.inventory
        files = [file for path in paths for file in _files_of(path, self._options)]
        inventory = Inventory([self._read_all(path) for path in paths], release)
        notices = [*release_notices(release, inventory), *inventory_notices(inventory)]
        hardware: tuple[DescribedClass, ...] = ()
        if settings.hardware and not inventory.has("ResourceSlice"):
            drivers = Drivers(self._config.drivers)
            with hiding_text_in_errors(lambda failing_path: failing_path in self._outside):
                hardware = describe_classes(settings.hardware, drivers)
            notices += hardware_notices(hardware, drivers)
        if settings.name:
            notices = [f"cluster {quote(settings.name)}: {notice}" for notice in notices]
        return Cluster(
            release,
            inventory,
            settings.name,
            scales_from_zero=settings.scale_from_zero,
            hardware=hardware,
            inventory_files=tuple(files),
            notices=tuple(notices),
        )

    def _release_of(self, settings: ClusterSettings) -> Release:
        version = settings.kubernetes_version
        if self._options.kubernetes_version:
            version = parse_version(self._options.kubernetes_version)
        try:
            return Release(version, settings.feature_gates | self._options.feature_gates, settings.served_apis)
        except DralintError as error:
            if not settings.name:
                raise
            raise DralintError(f"cluster {quote(settings.name)}: {error}") from None

    def _gets_inventory_option(self, settings: ClusterSettings) -> bool:
        """`--inventory` is about the chosen cluster. If none is chosen, it takes the place of the top's setting."""
        if not self._options.inventory:
            return False
        if self._options.cluster:
            return settings.name == self._options.cluster
        return settings.name == UNNAMED or not settings.has_own_devices

    def _read_all(self, path: str) -> list[Json]:
        """A folder may hold other files too, as one from must-gather does."""
        is_folder = path != STDIN and self._options.tree.for_option(path).is_folder(path)
        objects = []
        for file in _files_of(path, self._options):
            try:
                objects += self._read(file)
            except NoObjectsError:
                if not is_folder:
                    raise
        if is_folder and not objects:
            raise NoObjectsError(path)
        return objects

    def _read(self, path: str) -> list[Json]:
        if path not in self._dumps:
            with hiding_text_in_errors(lambda failing_path: failing_path in self._outside):
                self._dumps[path] = self._options.read_inventory(path)
        return self._dumps[path]
