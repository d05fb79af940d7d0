"""Puts a chart together with its dependencies, as `helm dependency build` would if it had no network."""

import json
import os
from itertools import product
from typing import NamedTuple

from dralint import limits
from dralint.bundles.helm.chart_layout import is_packed_subchart, is_safe_name, is_template
from dralint.bundles.helm.chart_reader import ChartFiles, ChartReader
from dralint.bundles.helm.charts import CHART_FILE
from dralint.bundles.helm.snapshot import ChartFile, ChartSnapshot, MissingDependency
from dralint.source.files import Files
from dralint.source.nodes import ABSENT, YamlNode
from dralint.source.parsing.parser import parse
from dralint.source.text import Source

_REQUIREMENTS_FILE = "requirements.yaml"
_LOCAL_SCHEME = "file://"


class _Chart(NamedTuple):
    """A chart, or a subchart, with all that is below it."""

    files: ChartFiles
    folder: str | None
    """Where it is in the project. None if it is packed."""
    metadata: YamlNode

    @property
    def name(self) -> str:
        return self.metadata.get("name").written


class _Place(NamedTuple):
    """Where a subchart is in the top chart."""

    prefix: str = ""
    """Its folder in the snapshot, with a slash at the end."""
    routes: tuple[tuple[str, ...], ...] = ((),)
    """The names or aliases that lead to it. A chart with two aliases has two routes."""
    parents: tuple[str | None, ...] = ()
    """The folders in the project of the charts above it."""


def assemble_chart(files: Files, folder: str, boundary: str) -> ChartSnapshot:
    reader = ChartReader(files, boundary)
    real_folder = reader.resolve(folder)
    if real_folder is None:
        return ChartSnapshot(folder, {}, left_out=(folder,))
    assembler = _Assembler(reader)
    assembler.add(_chart_of(reader.read_folder(real_folder), real_folder), _Place())
    left_out = reader.left_out
    if reader.extras_left_out and any(
        b".Files" in file.data for name, file in assembler.files.items() if is_template(name)
    ):
        left_out += reader.extras_left_out
    return ChartSnapshot(
        folder,
        assembler.files,
        missing_dependencies=tuple(assembler.missing),
        left_out=tuple(left_out),
        rewritten=assembler.rewritten,
        subchart_folders=assembler.subchart_folders,
    )


class _Assembler:
    """Collects the parts of a snapshot, one chart at a time."""

    def __init__(self, reader: ChartReader) -> None:
        self._reader = reader
        self.files: ChartFiles = {}
        self.missing: list[MissingDependency] = []
        self.rewritten: dict[str, bytes] = {}
        self.subchart_folders: dict[str, str] = {}

    def add(self, chart: _Chart, place: _Place) -> None:
        if len(place.parents) > limits.CHART_NESTING:
            self._reader.left_out += [file.path for file in chart.files.values()]
            return
        own_files, subcharts = _split(chart)
        archives = [own_files.pop(name) for name in list(own_files) if is_packed_subchart(name)]
        self.files.update({place.prefix + name: file for name, file in own_files.items()})

        list_name, listing = _dependency_list(chart)
        dependencies = listing.get("dependencies").items
        parents = (*place.parents, chart.folder)
        local_names = self._add_local(subcharts, dependencies, parents)
        self._add_packed(subcharts, archives, local_names)
        self._drop_missing(listing, {subchart.name for subchart in subcharts.values()}, list_name, place)
        for folder_name, subchart in subcharts.items():
            prefix = f"{place.prefix}charts/{folder_name}/"
            routes = _routes_to(subchart, dependencies, place)
            for route in routes:
                self.subchart_folders.setdefault("".join(f"charts/{key}/" for key in route), prefix)
            self.add(subchart, _Place(prefix, routes, parents))

    def _add_packed(self, subcharts: dict[str, _Chart], archives: list[ChartFile], local_names: set[str]) -> None:
        """The archive of a local dependency is passed over, since it is only an older copy of that folder."""
        for archive in archives:
            packed = _chart_of(self._reader.read_archive(archive), folder=None)
            if packed.files and packed.name not in local_names:
                subcharts[_free_name(packed.name, subcharts)] = packed

    def _add_local(
        self, subcharts: dict[str, _Chart], dependencies: list[YamlNode], parents: tuple[str | None, ...]
    ) -> set[str]:
        """Add the `file://` dependencies of the last of `parents` to its subcharts, and return their names."""
        chart_folder = parents[-1]
        local_names = set()
        present = {subchart.name for subchart in subcharts.values()}
        for dependency in dependencies:
            name = dependency.get("name").written
            repository = dependency.get("repository").written
            if chart_folder is None or name in present or not repository.startswith(_LOCAL_SCHEME):
                continue
            folder = self._reader.resolve(os.path.join(chart_folder, repository.removeprefix(_LOCAL_SCHEME)))
            if folder is None or folder in parents:
                continue
            local = _chart_of(self._reader.read_folder(folder), folder)
            if local.name and local.name == name:
                subcharts[_free_name(name, subcharts)] = local
                present.add(name)
                local_names.add(name)
        return local_names

    def _drop_missing(self, listing: YamlNode, present: set[str], list_name: str, place: _Place) -> None:
        """helm refuses a chart that lacks a dependency, even one that is switched off."""
        dependencies = listing.get("dependencies").items
        kept = []
        for dependency in dependencies:
            name = dependency.get("name").written
            if name in present:
                kept.append(dependency.plain())
                continue
            for route in place.routes:
                values_key = ".".join((*route, _values_key(dependency)))
                self.missing.append(MissingDependency(name, values_key, dependency.get("condition").written))
        if len(kept) < len(dependencies):
            text = json.dumps({**listing.plain(), "dependencies": kept}, ensure_ascii=False)
            self.rewritten[place.prefix + list_name] = text.encode(errors="replace")


def _chart_of(files: ChartFiles, folder: str | None) -> _Chart:
    return _Chart(files, folder, _first_document(files.get(CHART_FILE)))


def _first_document(file: ChartFile | None) -> YamlNode:
    roots = parse(Source.decode(file.path, file.data)).roots if file else []
    return roots[0] if roots else ABSENT


def _split(chart: _Chart) -> tuple[ChartFiles, dict[str, _Chart]]:
    """A chart's own files, and its subcharts by the names of their folders."""
    own_files: ChartFiles = {}
    files_by_folder: dict[str, ChartFiles] = {}
    for name, file in chart.files.items():
        folder_name, _, inner_name = name.removeprefix("charts/").partition("/")
        if name.startswith(("charts/_", "charts/.")):  # helm passes over these.
            continue
        if name.startswith("charts/") and inner_name:
            files_by_folder.setdefault(folder_name, {})[inner_name] = file
        else:
            own_files[name] = file

    subcharts = {}
    for folder_name, files in files_by_folder.items():
        if chart_file := files.get(CHART_FILE):
            folder = None if chart_file.archive else os.path.dirname(chart_file.path)
            subcharts[folder_name] = _chart_of(files, folder)
    return own_files, subcharts


def _dependency_list(chart: _Chart) -> tuple[str, YamlNode]:
    """The name and the content of the file that lists a chart's dependencies."""
    requirements = _first_document(chart.files.get(_REQUIREMENTS_FILE))
    if requirements.get("dependencies").present:
        return _REQUIREMENTS_FILE, requirements
    return CHART_FILE, chart.metadata


def _routes_to(subchart: _Chart, dependencies: list[YamlNode], parent: _Place) -> tuple[tuple[str, ...], ...]:
    keys = [_values_key(item) for item in dependencies if item.get("name").written == subchart.name]
    routes = [(*route, key) for route, key in product(parent.routes, keys or [subchart.name])]
    return tuple(routes[: limits.CHART_ALIASES])


def _values_key(dependency: YamlNode) -> str:
    return dependency.get("alias").written or dependency.get("name").written


def _free_name(chart_name: str, subcharts: dict[str, _Chart]) -> str:
    """A name for a subchart's folder. helm takes the chart's name from Chart.yaml, so any will do."""
    is_usable = is_safe_name(chart_name) and chart_name.replace("-", "").isalnum()
    if is_usable and chart_name not in subcharts:
        return chart_name
    number = len(subcharts)
    while f"subchart-{number}" in subcharts:
        number += 1
    return f"subchart-{number}"
