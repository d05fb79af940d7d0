"""Finds all the installations in one bundle."""

from collections.abc import Iterator

from dralint.bundles.helm.installed import InstalledChart, chart_from_registry
from dralint.bundles.helm.set_values import layer_that_sets, parse_name
from dralint.bundles.helm.values import merge_values
from dralint.model.contents import Contents
from dralint.model.stack.from_charts import installs_of_chart
from dralint.model.stack.from_objects import installs_of_object
from dralint.model.stack.from_pods import installs_of_pod
from dralint.model.stack.installs import Install
from dralint.model.values.chart_values import release_of_values
from dralint.source.manifest import Manifest


def read_installs(contents: Contents) -> Iterator[Install]:
    bundle = contents.bundle
    if bundle.is_tentative or (bundle.release and not bundle.release.is_installed):
        return
    for chart in bundle.installed_charts:
        yield from installs_of_chart(chart, _manifest_of(chart))
    for manifest in contents.manifests:
        if (manifest.group, manifest.kind) == ("helm.cattle.io", "HelmChart"):
            for chart in _charts_of_k3s(manifest):
                yield from installs_of_chart(chart, manifest)
        else:
            yield from installs_of_object(manifest)
    for workload in contents.workloads:
        if workload.kind in ("DaemonSet", "Deployment"):
            yield from installs_of_pod(workload.manifest, workload.spec)


def _manifest_of(chart: InstalledChart) -> Manifest:
    """helmfile and Kustomize declare a release without an object."""
    release = chart.release
    include_chain = (*release.include_chain, *release.values.paths)
    return Manifest(release.owner.node if release.owner else chart.named_at.with_value({}), include_chain)


def _charts_of_k3s(manifest: Manifest) -> Iterator[InstalledChart]:
    spec = manifest.node.get("spec")
    release = release_of_values(manifest, spec.get("valuesContent"))
    layers = [*release.values.layers, spec.get("values")]
    is_complete = not spec.get("valuesSecrets").value and bool(release.values.layers)
    for path, value in spec.get("set").fields.items():
        if steps := parse_name(path):
            as_helm_reads_it = value.with_value({"true": True, "false": False}.get(value.written, value.value))
            layers.append(layer_that_sets(merge_values(layers), steps, as_helm_reads_it))
    values = release.values._replace(layers=tuple(layers), final_layers=tuple(layers), is_complete=is_complete)
    chart = spec.get("chart")
    return chart_from_registry(
        release._replace(
            values=values, declared_at=chart, chart_name=chart.written, chart_version=spec.get("version").written
        )
    )
