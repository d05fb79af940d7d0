"""A kustomization's `helmCharts`: releases whose objects join its resources."""

import os

from dralint.bundles.helm.charts import CHART_FILE, default_values
from dralint.bundles.helm.release import DEFAULT_RELEASE_NAME, ChartRelease, ReleaseValues
from dralint.bundles.helm.relevance import is_worth_rendering, will_render
from dralint.bundles.helm.render import render_release, start_render
from dralint.bundles.helm.values_files import ValuesBuilder
from dralint.bundles.kustomize.context import BuildContext
from dralint.bundles.kustomize.kustomization import Kustomization
from dralint.bundles.paths import join_path
from dralint.bundles.repository import Repository
from dralint.skips import SkipKind
from dralint.source.manifest import Manifest
from dralint.source.nodes import ABSENT, YamlNode
from dralint.source.prefilter import FileFlags
from dralint.source.scalars import as_string
from dralint.words import quote

_DEFAULT_CHART_HOME = "charts"


def start_renders(repository: Repository) -> None:
    """Let helm work on the charts of all kustomizations at the same time, before any is built."""
    for folder, path in repository.layout.listed().items():
        if not repository.files.flags(path) & FileFlags.APPLIER:
            continue
        kustomization = repository.layout.kustomization_in(folder)
        if kustomization is None:
            continue
        for release in releases_of(repository, kustomization):
            if will_render(repository, release):
                start_render(repository, release)


def generate(
    context: BuildContext, release: ChartRelease, include_chain: tuple[str, ...], *, has_device_patches: bool
) -> list[Manifest]:
    """The objects of one entry. `has_device_patches` says that a patch may bring devices to any of them."""
    repository = context.repository
    context.has_inexact_objects = True
    release = release._replace(include_chain=include_chain, destination=context.builder.destination)
    if will_render(repository, release, is_patched=has_device_patches):
        return render_release(repository, context.builder, release)

    if release.chart_folder is None or has_device_patches or is_worth_rendering(repository, release):
        context.note_unseen_objects()
        context.skip(
            SkipKind.KUSTOMIZE_CHART_NOT_RENDERED, release.declared_at, name=quote(release.declared_at.written)
        )
    # An overlay may still move the objects to another namespace.
    context.builder.unrendered_releases.append(release._replace(namespace=ABSENT))
    context.builder.add_values(release.values)
    return []


def releases_of(repository: Repository, kustomization: Kustomization) -> list[ChartRelease]:
    releases = []
    for entry in kustomization.node.get("helmCharts").items:
        folder = _chart_folder(repository, kustomization, entry)
        namespace = entry.get("namespace")
        if not namespace.written:
            namespace = kustomization.node.get("namespace")
        release = ChartRelease(
            chart_folder=folder,
            label=f"chart {quote(entry.get('name').written)}",
            name=entry.get("releaseName").written or DEFAULT_RELEASE_NAME,
            namespace=namespace,
            values=_values(repository, kustomization, entry, folder),
            declared_at=entry.get("name") if entry.get("name").present else entry,
            chart_name="" if folder else entry.get("name").written,
            chart_version=entry.get("version").written,
        )
        releases.append(release)
    return releases


def _chart_folder(repository: Repository, kustomization: Kustomization, entry: YamlNode) -> str | None:
    """None unless the chart is in the project. Kustomize would download one that has a `repo`."""
    home = kustomization.node.at("helmGlobals", "chartHome").written or _DEFAULT_CHART_HOME
    name = entry.get("name").written
    path = f"{home}/{name}"
    if entry.get("repo").written and entry.get("version").present:
        path = f"{home}/{name}-{as_string(entry.get('version').value)}/{name}"
    folder = repository.layout.resolve(join_path(kustomization.folder, path))
    return folder if folder and repository.files.exists(os.path.join(folder, CHART_FILE)) else None


def _values(
    repository: Repository, kustomization: Kustomization, entry: YamlNode, chart_folder: str | None
) -> ReleaseValues:
    builder = ValuesBuilder(repository)
    values_file = entry.get("valuesFile")
    inline = entry.get("valuesInline")
    strategy = entry.get("valuesMerge").written if inline.present else ""

    if strategy == "merge":  # The file wins.
        builder.add_inline(inline)
    if strategy != "replace" and values_file.present:
        builder.add_file(join_path(kustomization.folder, values_file.written), values_file)
    elif strategy == "merge" and chart_folder:
        builder.add_inline(default_values(repository.files, chart_folder), name="the chart's values")
    if strategy != "merge":
        builder.add_inline(inline)

    for name in entry.get("additionalValuesFiles").items_or_unknown:
        builder.add_file(join_path(kustomization.folder, name.written), name)
    return builder.finish()
