"""The configuration file, as typed values."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import TYPE_CHECKING, NamedTuple

from dralint import catalog
from dralint.config.clusters import ClusterSettings, read_named_clusters, read_top_cluster
from dralint.config.inventory_files import inventory_files, is_pattern
from dralint.config.reading import error_at, read_validated
from dralint.kube.json_data import Json
from dralint.source.boundary import CONFIGURATION_FILE
from dralint.source.nodes import YamlNode
from dralint.source.tree import DISK, Tree
from dralint.words import quote, suggest

if TYPE_CHECKING:
    from dralint.config.operators.description import Operator

FILE_NAME = CONFIGURATION_FILE
_KEYS_BESIDE_POD_SETS = (
    "bases",
    "patches",
    "merged-lists",
    "templates",
    "reports",
    "suspended",
    "makes-pods",
    "runs-in-turn",
    "namespaced",
    "shared-namespace",
)


class Chart(NamedTuple):
    """A Helm chart that the user asks to have rendered."""

    folder: str
    values: tuple[str, ...] = ()
    """The paths of its values files."""
    release: str = ""
    namespace: str = ""


@dataclass(eq=False)
class Config:
    """The settings in one .dralint.yaml. docs/configuration.md describes each of them."""

    folder: str = ""
    """The folder of the file. The paths written in the file are relative to it."""
    tree: Tree = DISK
    """Where those paths are looked up."""
    files: list[str] = field(default_factory=list)
    """The configuration file and those that it includes. None of them is a manifest."""
    exclude: list[str] = field(default_factory=list)
    include: list[str] = field(default_factory=list)
    severities: dict[str, str] = field(default_factory=dict)
    """A severity or "off" for each rule that is listed under `rules`."""
    cluster: ClusterSettings = field(default_factory=ClusterSettings)
    """What the top says of the cluster. It holds for the bundles that go to none of `clusters`."""
    clusters: list[ClusterSettings] = field(default_factory=list)
    external: dict[str, list[str]] = field(default_factory=dict)
    """The names of objects that exist outside the repository, by their key under `external`."""
    drivers: list[Json] = field(default_factory=list)
    """Driver profiles, like those in schemas/drivers/."""
    custom_resources: list[Json] = field(default_factory=list)
    """Descriptions of custom resources, like those in schemas/custom-resources.json."""
    operators: list[Operator] = field(default_factory=list)
    """The descriptions that have `pod-sets`, like those in schemas/operators/."""
    charts: list[Chart] = field(default_factory=list)
    policies: list[YamlNode] = field(default_factory=list)
    baseline: str | None = None
    """The path of a baseline. It need not exist until a run reads it."""
    require_reason: bool = False
    """Whether a suppression must give a reason."""
    fail_on_skip: bool = False
    render_charts: bool = True
    outside: list[str] = field(default_factory=list)
    """Those of `paths` that lead out of the configuration's repository. Their text is never shown."""
    outer: list[Config] = field(default_factory=list)
    """Those of the projects around this one that may have a baseline or a binding policy, the nearest first."""

    @cached_property
    def inventory(self) -> list[str]:
        """The files of the inventories of all clusters."""
        paths = dict.fromkeys(path for cluster in (self.cluster, *self.clusters) for path in cluster.inventory)
        return [file for path in paths for file in inventory_files(path, self.tree)]

    @property
    def binding_policies(self) -> list[str]:
        """The names of the policies that cannot be suppressed. They hold in nested projects too."""
        policies = [policy for policy in self.policies if policy.get("suppressible").value is False]
        return [policy.get("name").written for policy in policies]

    @property
    def outer_with_binding_policies(self) -> list[Config]:
        return [config for config in self.outer if config.binding_policies]

    @property
    def paths(self) -> list[str]:
        """Its own file, and every file and folder that it names."""
        return [*self.files, *self.inventory, *chart_paths(self.charts)]


def chart_paths(charts: Iterable[Chart]) -> list[str]:
    return [path for chart in charts for path in (chart.folder, *chart.values)]


def load(path: str, tree: Tree = DISK, outer_policies: Sequence[str] = ()) -> Config:
    """Read a configuration file and the files that it includes. The first mistake raises a DralintError.

    `rules` may name one of the `outer_policies`, though that has no effect on it.
    """
    root = read_validated(path, "configuration", "config", tree)
    config = Config(folder=os.path.dirname(path), files=[path], tree=tree)
    config.exclude = _strings(root.get("exclude"))
    config.include = _strings(root.get("include"))
    read_path = partial(_inventory_path, config=config)
    config.cluster = read_top_cluster(root, read_path)
    config.clusters = read_named_clusters(root.get("clusters"), config.cluster, read_path)
    config.external = {kind: _strings(names) for kind, names in root.get("external").fields.items()}
    config.drivers = _read_drivers(root, config)
    _read_custom_resources(root.get("custom-resources"), config)
    config.charts = [_read_chart(node, config) for node in root.get("helm").items]
    config.policies = _read_policies(root, config)
    config.severities = _read_severities(root.get("rules"), [*_rule_names(config.policies), *outer_policies])
    if baseline := root.get("baseline").written:
        config.baseline = os.path.normpath(os.path.join(config.folder, baseline))
        config.files.append(config.baseline)
    config.require_reason = root.at("suppressions", "require-reason").value is True
    config.fail_on_skip = root.get("fail-on-skip").value is True
    config.render_charts = root.get("render-charts").value is not False
    return config


def _read_custom_resources(descriptions: YamlNode, config: Config) -> None:
    for node in descriptions.items:
        if node.get("pod-sets").present:
            from dralint.config.operators.reader import read_operator

            config.operators.append(read_operator(node))
        else:
            for key in _KEYS_BESIDE_POD_SETS:
                if node.get(key).present:
                    raise error_at(node.get(key).key_span, f"{key} works only together with pod-sets")
            config.custom_resources.append(_non_null_fields(node))


def _read_chart(chart: YamlNode, config: Config) -> Chart:
    for key in ("release", "namespace"):
        if "\0" in chart.get(key).written:
            raise error_at(chart.get(key).span, f"{key} must not contain a null character")
    return Chart(
        folder=_existing_path(chart.get("chart"), config),
        values=tuple(_existing_path(node, config) for node in chart.get("values").items),
        release=chart.get("release").written,
        namespace=chart.get("namespace").written,
    )


def _read_drivers(root: YamlNode, config: Config) -> list[Json]:
    profiles = [_include(node, config, "driver profile", "driver") for node in root.get("driver-files").items]
    profiles += root.get("drivers").items
    for profile in profiles:
        for schema in profile.get("parameters").children:
            _check_parameters_schema(schema)
    return [_non_null_fields(profile) for profile in profiles]


def _check_parameters_schema(schema: YamlNode) -> None:
    from jsonschema import Draft202012Validator, SchemaError

    try:
        Draft202012Validator.check_schema(schema.plain())
    except SchemaError as error:
        raise error_at(schema.key_span, f"this is not a valid JSON Schema: {error.message}") from None
    local_references = [f"#/$defs/{name}" for name in schema.get("$defs").fields]
    for key, node in schema.walk():
        if key in ("$ref", "$dynamicRef") and node.written not in local_references:
            raise error_at(node.span, "a reference must name one of this schema's own $defs; dralint fetches nothing")


def _read_policies(root: YamlNode, config: Config) -> list[YamlNode]:
    policies = list(root.get("policies").items)
    for node in root.get("policy-files").items:
        policies += _include(node, config, "policy file", "policy-file").get("policies").items
    return policies


def _rule_names(policies: list[YamlNode]) -> list[str]:
    """The names of the built-in rules and of the policies, which must all differ."""
    names = list(catalog.names())
    for policy in policies:
        name = policy.get("name")
        if name.written in names:
            raise error_at(name.span, f"a rule or a policy named {quote(name.written)} already exists")
        names.append(name.written)
    return names


def _read_severities(rules: YamlNode, rule_names: list[str]) -> dict[str, str]:
    severities = {}
    for name, node in rules.fields.items():
        if name not in rule_names:
            raise error_at(node.key_span, f"there is no rule {quote(name)}", help=suggest(name, rule_names))
        if node.present:
            severities[name] = node.written or "off"  # YAML 1.1 reads `off` without quotes as false.
    return severities


def _include(path_node: YamlNode, config: Config, what: str, definition: str) -> YamlNode:
    """Read a file that the configuration names, and add it to `config.files`."""
    path = _existing_path(path_node, config)
    config.files.append(path)
    return read_validated(path, what, definition, config.tree)


def _inventory_path(node: YamlNode, config: Config) -> str:
    path = os.path.normpath(os.path.join(config.folder, node.written))
    return path if is_pattern(path, config.tree) else _existing_path(node, config)


def _existing_path(node: YamlNode, config: Config) -> str:
    path = os.path.normpath(os.path.join(config.folder, node.written))
    if config.tree.exists(path):
        return path
    if os.path.exists(path):
        raise error_at(node.span, f"{quote(node.written)} is not staged", help="add it with git add")
    raise error_at(node.span, f"{quote(node.written)} does not exist")


def _strings(node: YamlNode) -> list[str]:
    return [item.written for item in node.items]


def _non_null_fields(node: YamlNode) -> Json:
    return {key: child.plain() for key, child in node.fields.items() if child.present}
