"""helmfile: a state file lists Helm releases. dralint reads the plain ones, and never runs helmfile itself."""

import os
from collections.abc import Iterator
from fnmatch import fnmatchcase
from functools import partial

from dralint import limits
from dralint.bundles.builder import BundleBuilder
from dralint.bundles.bundle import Bundle
from dralint.bundles.declared_releases import add_releases
from dralint.bundles.helm.charts import CHART_FILE
from dralint.bundles.helm.release import DEFAULT_RELEASE_NAME, ChartRelease, ReleaseValues
from dralint.bundles.helm.set_values import parse_value
from dralint.bundles.helm.values_files import ValuesBuilder
from dralint.bundles.ordering import HelmHooks
from dralint.bundles.paths import join_path
from dralint.bundles.repository import Repository
from dralint.bundles.tool import Build, DeployTool, Scan
from dralint.errors import DralintError
from dralint.lazy_regex import lazy_regex
from dralint.source.nodes import YamlNode
from dralint.words import quote, shown_path

_STATE_FILE = lazy_regex(r"[/\\](?:helmfile[^/\\]*|helmfile(?:\.d|s)[/\\].*)\.ya?ml$")
_LATER_CHANGES = ("strategicMergePatches", "jsonPatches", "transformers")
"""Fields that change a release in ways that dralint does not follow."""
_MAX_INHERITANCE = 10


class Helmfile(DeployTool):
    """Makes a bundle of each state file. It has no objects, only releases."""

    is_declared_elsewhere = False
    refuses_duplicates = False
    applies_single_files = True
    ordering = HelmHooks(waits=False)

    def scan(self, repository: Repository, paths: list[str]) -> Scan:
        states = _find_state_files(repository)
        return Scan([Build(("helmfile", path), partial(self._build, repository, path)) for path in states], states)

    def _build(self, repository: Repository, path: str) -> Bundle:
        builder = BundleBuilder(self, path)
        roots = _roots_of(repository, path)
        with_bases = [*_roots_of_bases(repository, path, roots), *roots]
        if document := repository.files.document(path):
            builder.add_document(document)
        templates = {name: node for root in with_bases for name, node in root.get("templates").fields.items()}
        entries = [_with_inherited_fields(entry, templates) for root in roots for entry in root.get("releases").items]
        installed = [entry for entry in entries if entry.is_map and entry.get("installed").value is not False]
        releases = _releases_in_all_environments(repository, path, with_bases, installed)
        return add_releases(repository, builder.finish(), releases)


def _releases_in_all_environments(
    repository: Repository, state_file: str, roots: list[YamlNode], entries: list[YamlNode]
) -> list[ChartRelease]:
    """A release that is the same in every environment is given once."""
    # Most projects have no helmfile, and need not load the template engine.
    from dralint.bundles.helmfile_environments import ReleaseFiller, read_environments

    if not entries:
        return []
    environments = read_environments(repository, state_file, roots)
    if len(environments) * len(entries) > limits.APPLICATIONS:
        raise DralintError(f"{shown_path(state_file)} declares over {limits.APPLICATIONS:,} releases, dralint's limit")
    filler = ReleaseFiller(roots[-1])
    releases = []
    for entry in entries:
        forms = filler.distinct_forms(entry, environments)
        for environment, form in forms:
            release = _read_release(repository, state_file, form)
            values = release.values._replace(embedded_in=environment.documents)
            label = f"{release.label} of environment {quote(environment.name)}" if len(forms) > 1 else release.label
            releases.append(release._replace(values=values, label=label, ordering=_ordering(form, roots)))
    return releases


def _ordering(entry: YamlNode, roots: list[YamlNode]) -> HelmHooks:
    settings: dict[str, YamlNode] = {}
    for root in roots:
        settings |= root.get("helmDefaults").fields
    merged = entry.with_value(settings | entry.fields)
    return HelmHooks(waits=merged.get("wait").value is True, waits_for_jobs=merged.get("waitForJobs").value is True)


def _roots_of_bases(repository: Repository, path: str, roots: list[YamlNode]) -> Iterator[YamlNode]:
    for root in roots:
        for entry in root.get("bases").items:
            for base in _matching_files(repository, join_path(os.path.dirname(path), entry.written)):
                yield from _roots_of(repository, base)


def _roots_of(repository: Repository, path: str) -> list[YamlNode]:
    document = repository.files.document(path)
    return document.roots if document else []


def _find_state_files(repository: Repository) -> list[str]:
    """The files with a usual name, and those that they list. One that is a template does not parse, and is left."""
    pending = [path for path in repository.files.paths() if "helmfile" in path and _STATE_FILE.search(path)]
    seen = set(pending)
    states = []
    while pending:
        path = pending.pop()
        roots = _roots_of(repository, path)
        if any(root.get("releases").is_list for root in roots):
            states.append(path)
        for nested in _nested_state_files(repository, path, roots):
            if nested not in seen:
                seen.add(nested)
                pending.append(nested)
    return sorted(states)


def _nested_state_files(repository: Repository, path: str, roots: list[YamlNode]) -> Iterator[str]:
    for root in roots:
        for entry in root.get("helmfiles").items + root.get("bases").items:
            pattern = entry.written or entry.get("path").written
            yield from _matching_files(repository, join_path(os.path.dirname(path), pattern))


def _matching_files(repository: Repository, pattern: str) -> list[str]:
    """A `*` stops at a slash."""
    if "*" not in pattern:
        return [pattern] if pattern in repository.files.paths() else []
    depth = pattern.count(os.sep)
    return [path for path in repository.files.paths() if path.count(os.sep) == depth and fnmatchcase(path, pattern)]


def _with_inherited_fields(entry: YamlNode, templates: dict[str, YamlNode], depth: int = 0) -> YamlNode:
    """A release's own field wins over that of a template, except that lists of values are joined."""
    if depth >= _MAX_INHERITANCE:
        return entry
    for parent in entry.get("inherit").items:
        template = templates.get(parent.get("template").written)
        if template is None:
            continue
        left_out = [key.written for key in parent.get("except").items]
        inherited = _with_inherited_fields(template, templates, depth + 1).without(*left_out)
        for key, node in inherited.fields.items():
            own = entry.get(key)
            if not own.present:
                entry = entry.with_field(key, node)
            elif key in ("values", "valuesTemplate", "set", "setTemplate", "secrets"):
                entry = entry.with_field(key, own.with_value(node.items + own.items))
    return entry


def _read_release(repository: Repository, state_file: str, entry: YamlNode) -> ChartRelease:
    name = entry.get("name").written or DEFAULT_RELEASE_NAME
    chart = entry.get("chart")
    chart_folder = _chart_folder(repository, os.path.dirname(state_file), chart)
    return ChartRelease(
        chart_folder=chart_folder,
        label=f"helmfile release {quote(name)}",
        name=name,
        namespace=entry.get("namespace"),
        values=_read_values(repository, os.path.dirname(state_file), entry),
        declared_at=chart if chart.present else entry,
        include_chain=(state_file,),
        chart_name="" if chart_folder else chart.text or "",
        chart_version=entry.get("version").written,
    )


def _chart_folder(repository: Repository, folder: str, chart: YamlNode) -> str | None:
    """`stable/nginx` is a chart in a registry, unless the project has that folder."""
    path = repository.layout.resolve(join_path(folder, chart.written)) if chart.text else None
    return path if path and repository.files.exists(os.path.join(path, CHART_FILE)) else None


def _read_values(repository: Repository, folder: str, entry: YamlNode) -> ReleaseValues:
    builder = ValuesBuilder(repository)
    ignores_missing_files = entry.get("missingFileHandler").written in ("Warn", "Info", "Debug")
    for item in [*entry.get("valuesTemplate").items_or_unknown, *entry.get("values").items_or_unknown]:
        if item.is_map:
            builder.add_inline(item)
            continue
        path = join_path(folder, item.written)
        if path.endswith(".gotmpl"):  # Such a file can run commands.
            builder.add_unknown(item, quote(item.written))
        elif "*" in path:
            for match in _matching_files(repository, path):
                builder.add_file(match, item)
        else:
            builder.add_file(path, item, is_optional=ignores_missing_files)
    for secret in entry.get("secrets").items_or_unknown:
        builder.add_unknown(secret, quote(secret.written))
    for setting in [*entry.get("setTemplate").items_or_unknown, *entry.get("set").items_or_unknown]:
        _add_setting(builder, setting)
    for key in _LATER_CHANGES:
        if entry.get(key).items:
            builder.add_unknown(entry.get(key), key)
    return builder.finish()


def _add_setting(builder: ValuesBuilder, setting: YamlNode) -> None:
    """An item of `set`, which becomes a `--set` option of helm."""
    name = setting.get_or_unknown("name")
    if setting.get("file").present:
        builder.add_unknown(setting.get("file"), quote(setting.get("file").written))
    elif setting.get("values").is_list:
        builder.add_parameter(name, setting.get("values"))
    else:
        builder.add_parameter(name, parse_value(setting.get("value")))
