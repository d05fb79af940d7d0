"""Finds the Helm releases that the objects of a bundle declare."""

from collections.abc import Sequence
from dataclasses import replace

from dralint.bundles.bundle import Bundle
from dralint.bundles.helm.charts import default_values
from dralint.bundles.helm.release import ChartRelease
from dralint.bundles.helm.relevance import has_dra_fields, is_worth_rendering, will_render
from dralint.bundles.relevance import is_about_devices
from dralint.bundles.repository import Repository
from dralint.bundles.tool import DeployTool
from dralint.skips import Skip


def with_releases(
    repository: Repository, tools: Sequence[DeployTool], bundle: Bundle, *, can_render: bool = True
) -> Bundle:
    """The bundle, with the releases of its HelmReleases and Applications."""
    releases: list[ChartRelease] = []
    for manifest in bundle.manifests:
        for tool in tools:
            releases += tool.releases_in(repository, manifest, bundle)
    if releases:
        bundle = add_releases(repository, bundle, releases, can_render=can_render)
    if bundle.unrendered_releases:
        bundle = _prepare_unrendered(repository, bundle)
    if bundle.unrendered_releases or bundle.renders:
        bundle = _with_installed_charts(repository, bundle)
    return bundle


def add_releases(
    repository: Repository, bundle: Bundle, releases: Sequence[ChartRelease], *, can_render: bool = True
) -> Bundle:
    """A release that will be rendered becomes its own bundle later. The values of any other are part of this one."""
    to_render = list(bundle.releases_to_render)
    unrendered = list(bundle.unrendered_releases)
    values = list(bundle.values)
    for release in releases:
        if can_render and will_render(repository, release):
            to_render.append(release)
        else:
            unrendered.append(release)
            values.append(release.values)
    return replace(
        bundle, releases_to_render=tuple(to_render), unrendered_releases=tuple(unrendered), values=tuple(values)
    )


def _prepare_unrendered(repository: Repository, bundle: Bundle) -> Bundle:
    """Complete the values that are checked by themselves, and report what is missing where devices are concerned."""
    problems = list(bundle.problems)
    skips = list(bundle.skips)
    unread = list(bundle.unread)
    for release in bundle.unrendered_releases:
        broken = [document.source for document in release.values.documents if document.error]
        broken = [source for source in broken if is_about_devices(repository.files, source.path)]
        unread += broken
        if not release.values.reports or not (broken or _mentions_claims(repository, release)):
            continue
        for report in release.values.reports:
            if isinstance(report, Skip):
                skips.append(report)
            else:
                problems.append(report)
    releases = tuple(_with_chart_defaults(repository, release) for release in bundle.unrendered_releases)
    return replace(
        bundle, unrendered_releases=releases, problems=tuple(problems), skips=tuple(skips), unread=tuple(unread)
    )


def _with_installed_charts(repository: Repository, bundle: Bundle) -> Bundle:
    from dralint.bundles.helm.installed import InstalledChart, charts_missing_from, charts_of_unrendered

    charts: list[InstalledChart] = []
    for release in bundle.unrendered_releases:
        charts += charts_of_unrendered(repository.files, release)
    for render in bundle.renders:
        charts += charts_missing_from(repository.files, render)
    return replace(bundle, installed_charts=tuple(charts)) if charts else bundle


def _mentions_claims(repository: Repository, release: ChartRelease) -> bool:
    return release.values.hides_claims or has_dra_fields(repository, release)


def _with_chart_defaults(repository: Repository, release: ChartRelease) -> ChartRelease:
    if release.chart_folder is None or release.values.replaces_defaults:
        return release
    if not is_worth_rendering(repository, release):
        return release
    layers = (default_values(repository.files, release.chart_folder), *release.values.layers)
    return release._replace(values=release.values._replace(layers=layers))
