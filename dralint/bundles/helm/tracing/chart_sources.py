"""The templates and the values that one release was rendered from. They are read only when a finding needs them."""

from functools import cached_property, lru_cache

from dralint.bundles.helm.charts import VALUES_FILE
from dralint.bundles.helm.release import ReleaseValues
from dralint.bundles.helm.snapshot import ChartSnapshot
from dralint.bundles.helm.tracing.template import Body, Template, read_template
from dralint.bundles.helm.tracing.value_search import Located, all_values
from dralint.bundles.helm.values import merge_values
from dralint.lazy_regex import lazy_regex
from dralint.source.nodes import ABSENT, YamlNode
from dralint.source.parsing.parser import parse
from dralint.source.text import Source

_FILE_BY_NAME = lazy_regex(rb'\.(?P<source>Files\.Get|Template\.BasePath)\s+"(?P<name>[^"]+)"')


class ChartSources:
    """A chart with its subcharts, and the values of one release of it."""

    def __init__(self, chart: ChartSnapshot, values: ReleaseValues) -> None:
        self.chart = chart
        self._release_values = values

    def template(self, name: str) -> Template | None:
        """`name` is the path in a `# Source:` comment, without the chart's own name."""
        file = self.chart.printed_as(name)
        return read_template(file.path, file.data) if file else None

    @cached_property
    def defines(self) -> dict[str, Body]:
        """The named templates, and the files that templates print.

        A chart's own come last, because they replace a subchart's of the same name.
        """
        defines: dict[str, Body] = {}
        for name in sorted(self.chart.files, key=lambda name: name.count("/"), reverse=True):
            file = self.chart.files[name]
            if "templates/" in name and b"define" in file.data:
                defines |= read_template(file.path, file.data).defines
            if "templates/" in name:
                defines |= self._files_printed_by(name)
        return defines

    def _files_printed_by(self, template_name: str) -> dict[str, Body]:
        """By the strings that name them, as in `tpl (.Files.Get "files/pod.yaml") .`."""
        chart_folder, _, _ = template_name.rpartition("templates/")
        bodies = {}
        for match in _FILE_BY_NAME.finditer(self.chart.files[template_name].data):
            name = match["name"].decode(errors="replace")
            folder = chart_folder if match["source"] == b"Files.Get" else f"{chart_folder}templates"
            if file := self.chart.files.get(folder + name):
                bodies[name] = read_template(file.path, file.data).body
        return bodies

    @cached_property
    def values(self) -> list[Located]:
        """Every value that the templates can see, each at the layer that supplies it."""
        layers = self._subchart_defaults()
        if not self._release_values.replaces_defaults:
            layers.append(self._read(VALUES_FILE))
        return all_values(merge_values([*layers, *self._release_values.layers]))

    def values_seen_by(self, template_name: str) -> list[Located]:
        """A subchart's template sees only the values under the subchart's keys, and the global ones."""
        folder = max(filter(template_name.startswith, self.chart.subchart_folders), key=len, default="")
        keys = _keys_of_subchart(folder)
        return [value for value in self.values if value.keys[: len(keys)] == keys or "global" in value.keys]

    def is_editable(self, value: YamlNode) -> bool:
        """False for a default value of a packed subchart."""
        return not any(file.archive and file.path == value.source.path for file in self.chart.files.values())

    def _subchart_defaults(self) -> list[YamlNode]:
        """The defaults of each subchart under its keys. A chart's own override those of its subcharts."""
        layers = []
        for printed_folder in sorted(self.chart.subchart_folders, key=len, reverse=True):
            defaults = self._read(self.chart.subchart_folders[printed_folder] + VALUES_FILE)
            layers.append(defaults.with_value({}).with_path(_keys_of_subchart(printed_folder), defaults))
        return layers

    def _read(self, name: str) -> YamlNode:
        file = self.chart.files.get(name)
        return _parse_file(file.path, file.data) if file else ABSENT


def _keys_of_subchart(printed_folder: str) -> tuple[str, ...]:
    """The folder is charts/web/charts/cache/ for the keys web and cache."""
    return tuple(printed_folder.rstrip("/").split("/")[1::2])


@lru_cache(maxsize=256)
def _parse_file(path: str, data: bytes) -> YamlNode:
    roots = parse(Source.decode(path, data)).roots
    return roots[0] if roots else ABSENT
