"""Lists the text that still speaks of a converted legacy name, and that no build shows as a pod's limit."""

from collections.abc import Collection, Iterator, Sequence

from dralint.analysis.quotas import DEVICES_SUFFIX, REQUESTS_PREFIX
from dralint.bundles.helm.release import Render
from dralint.fixes.migration.discovery.parts import WorkloadBuild
from dralint.fixes.migration.follow_up.quota_search import QUOTA
from dralint.fixes.migration.follow_up.unconverted import NO_DEVICES, amounts_under_limits
from dralint.fixes.migration.notices import Notice, notice_at
from dralint.fixes.migration.operator_facts import is_plugin_label
from dralint.fixes.reasons import ReasonKind, because
from dralint.model.project import ProjectModel
from dralint.source.manifest import objects_in
from dralint.source.nodes import YamlNode
from dralint.source.origin import as_written
from dralint.source.text import Source, Span


def remaining_uses(model: ProjectModel, builds: Sequence[WorkloadBuild]) -> Iterator[Notice]:
    """`builds` are those that are converted."""
    classes = {item.limit.resource: item.replacement.class_name or "" for build in builds for item in build.limits}
    if not classes:
        return
    yield from _other_quotas(model, classes)
    yield from _flavors(model)
    renders = {render.chart.folder: render for build in builds for render in _renders_of(build)}
    for render in renders.values():
        yield from _templates_that_read(render, classes)
    if any(part.values and part.values.is_chart_default for build in builds for part in build.parts):
        yield from _unused_values_without_devices(model, classes)


def _other_quotas(model: ProjectModel, classes: dict[str, str]) -> Iterator[Notice]:
    """An operator or a chart may make a quota of what a Profile, a Tenant or a release's values say."""
    quotas = model.definitions.others(QUOTA).items
    known = {as_written(node.span).identity for quota in quotas for node in quota.node.at("spec", "hard").children}
    for root in _roots_of_all_files(model):
        if root.get("kind").written == QUOTA:
            continue
        for mapping in root.descendants():
            for resource, class_name in classes.items():
                old_key = REQUESTS_PREFIX + resource
                new_key = class_name + DEVICES_SUFFIX
                amount = mapping.get(old_key)
                if amount.present and new_key not in mapping.fields and amount.span.identity not in known:
                    yield notice_at(amount.entry_span, because(ReasonKind.QUOTA_NOT_EDITED, old=old_key, new=new_key))


def _roots_of_all_files(model: ProjectModel) -> Iterator[YamlNode]:
    """With the values of all releases, which may be written inside strings."""
    documents = {path: document for view in model.views for path, document in view.bundle.documents.items()}
    for document in documents.values():
        yield from objects_in(document.roots)
    all_values = [values for view in model.views for values in view.bundle.values]
    yield from dict.fromkeys(layer for values in all_values for layer in values.layers)


def _flavors(model: ProjectModel) -> Iterator[Notice]:
    """Kueue gives a flavor's labels to the pods that it admits, as a selector."""
    for view in model.views:
        for manifest in view.contents.unknown_objects:
            if manifest.kind != "ResourceFlavor":
                continue
            labels = manifest.node.at("spec", "nodeLabels").fields
            for key in filter(is_plugin_label, labels):
                reason = because(ReasonKind.SELECTS_PLUGIN_LABEL, label=key)
                yield notice_at(labels[key].entry_span, reason, subject=manifest.title)


def _renders_of(build: WorkloadBuild) -> Sequence[Render]:
    return build.view.bundle.renders if any(part.values for part in build.parts) else ()


def _templates_that_read(render: Render, resources: Collection[str]) -> Iterator[Notice]:
    """A template may work out a setting from the limit, also for an object that is no pod."""
    for name, file in render.chart.files.items():
        if "templates/" not in name:
            continue
        source = Source.decode(file.path, file.data)
        for resource in resources:
            start = source.text.find(f'"{resource}"')
            if start >= 0:
                yield notice_at(Span(source, start, start), because(ReasonKind.TEMPLATE_READS_LIMIT, resource=resource))


def _unused_values_without_devices(model: ProjectModel, resources: Collection[str]) -> Iterator[Notice]:
    """Setting the limit to 0 no longer takes the device away, once the chart's own values have a claim."""
    for root in _roots_without_a_kind(model):
        for resource, amount in amounts_under_limits(root):
            if resource in resources and amount.value in NO_DEVICES:
                yield notice_at(amount.entry_span, because(ReasonKind.VALUES_SWITCH_LIMIT_OFF))


def _roots_without_a_kind(model: ProjectModel) -> Iterator[YamlNode]:
    """Those of the loose files. A values file that a release uses is no loose file."""
    for view in model.views:
        if view.bundle.is_loose_file:
            for document in view.bundle.documents.values():
                yield from (root for root in document.roots if not root.get("kind").present)
