"""Turns a release into objects, or says why it cannot."""

import os
from dataclasses import replace

from dralint import limits
from dralint.bundles.builder import BundleBuilder
from dralint.bundles.helm.charts import CHART_FILE, default_values
from dralint.bundles.helm.failures import explain_failure
from dralint.bundles.helm.release import ChartRelease, ReleaseValues, Render
from dralint.bundles.helm.relevance import chart_flags
from dralint.bundles.helm.running.edit_renders import EditRenders
from dralint.bundles.helm.running.runner import FailureKind, RenderFailure, RenderRequest
from dralint.bundles.helm.snapshot import ChartSnapshot, MissingDependency
from dralint.bundles.helm.tracing.rendered import trace_release_output
from dralint.bundles.helm.values import merge_values
from dralint.bundles.kustomize.patching.patches import apply_patch, split_patches
from dralint.bundles.namespaces import set_default_namespace
from dralint.bundles.repository import Repository
from dralint.doubt import Doubt
from dralint.skips import SkipKind, skip_at, skip_file
from dralint.source.manifest import Manifest
from dralint.source.nodes import YamlNode
from dralint.source.parsing.parser import parse, parse_inline
from dralint.source.prefilter import FileFlags


def start_render(repository: Repository, release: ChartRelease) -> None:
    """Let helm work on a release in the background, before its objects are needed."""
    repository.helm.start(_request(repository, release))


def render_release(repository: Repository, builder: BundleBuilder, release: ChartRelease) -> list[Manifest]:
    """The objects of a release whose chart is in the project. A failure is reported to `builder`."""
    request = _request(repository, release)
    chart = request.chart
    builder.add_values(release.values)
    for report in release.values.reports:
        builder.report(report)
    missing_dependencies = _missing_dependencies(repository, release, chart)
    if missing_dependencies or chart.left_out or not release.values.is_complete:
        builder.doubt |= Doubt.UNSEEN_OBJECTS

    output = repository.helm.render(request)
    if isinstance(output, RenderFailure):
        builder.doubt |= Doubt.UNSEEN_OBJECTS
        builder.renders.append(Render(release, chart, output=None))
        if request.edit_renders is not None and output.kind is FailureKind.POSTPONED:
            request.edit_renders.postpone()
        else:
            builder.report(explain_failure(repository, release, chart, output))
        return []

    builder.renders.append(Render(release, chart, output))
    for path in chart.left_out[: limits.CHART_PARTS_LISTED]:
        builder.report(skip_file(SkipKind.CHART_PART_NOT_READ, path))
    builder.unrendered_releases += missing_dependencies
    source = trace_release_output(chart, release.values, output)
    nodes = builder.read_objects(parse(source), must_parse=True)

    chart_file = os.path.join(chart.folder, CHART_FILE)
    include_chain = (chart_file, *release.values.paths, *release.include_chain)
    doubt = Doubt.NONE if release.values.is_complete else Doubt.UNSEEN_CHANGE
    manifests = _post_render(builder, [Manifest(node, include_chain, doubt=doubt) for node in nodes], release)
    return [set_default_namespace(manifest, release.namespace) for manifest in manifests]


def _request(repository: Repository, release: ChartRelease) -> RenderRequest:
    assert release.chart_folder is not None
    edit_renders = EditRenders.if_started(repository.files.memo)
    # Without the output of a chart of applications, the charts that it installs would count as not installed.
    may_be_postponed = (
        edit_renders is not None and not chart_flags(repository, release.chart_folder) & FileFlags.APPLIER
    )
    return RenderRequest(
        chart=repository.chart_in(release.chart_folder),
        release_name=release.name,
        namespace=release.namespace.text or None,
        values=merge_values(release.values.layers).plain() or {},
        replaces_defaults=release.values.replaces_defaults,
        kubernetes=repository.release_for(release),
        label=release.label,
        edit_renders=edit_renders,
        may_be_postponed=may_be_postponed,
    )


def _missing_dependencies(repository: Repository, release: ChartRelease, chart: ChartSnapshot) -> list[ChartRelease]:
    """A dependency that is not in the project cannot be rendered, but the values for it can still be checked."""
    if not chart.missing_dependencies:
        return []
    layers = list(release.values.layers)
    if not release.values.replaces_defaults:
        layers.insert(0, default_values(repository.files, chart.folder))
    all_values = merge_values(layers)
    releases = []
    for dependency in chart.missing_dependencies:
        if _is_switched_on(dependency, all_values):
            keys = dependency.values_key.split(".")
            values = ReleaseValues(tuple(layer.at(*keys) for layer in layers), is_complete=release.values.is_complete)
            releases.append(release._replace(chart_folder=None, values=values, post_patches=()))
    return releases


def _is_switched_on(dependency: MissingDependency, values: YamlNode) -> bool:
    """The first path of its `condition` that holds true or false decides."""
    for path in dependency.condition.split(","):
        switch = values.at(*path.strip().split(".")).value
        if isinstance(switch, bool):
            return switch
    return True


def _post_render(builder: BundleBuilder, manifests: list[Manifest], release: ChartRelease) -> list[Manifest]:
    for entry in release.post_patches:
        roots = parse_inline(entry.get("patch"))
        if roots is None:
            builder.report(skip_at(SkipKind.PATCH_NOT_APPLIED, entry, bundle=release.label, cause="it does not parse"))
            manifests = [replace(manifest, doubt=manifest.doubt | Doubt.UNSEEN_CHANGE) for manifest in manifests]
            continue
        for patch in split_patches(roots):
            manifests, failures = apply_patch(manifests, patch, entry)
            for part, cause in failures:
                builder.report(skip_at(SkipKind.PATCH_NOT_APPLIED, part, bundle=release.label, cause=cause))
    return manifests
