"""Lists what else rested on a converted limit, where only the user can choose what takes its place."""

from collections.abc import Collection, Iterator

from dralint.fixes.migration.conversion.claim_locations import is_cluster_wide
from dralint.fixes.migration.conversion.pod_edits import missing_tolerations
from dralint.fixes.migration.discovery.parts import WorkloadBuild
from dralint.fixes.migration.notices import Notice, notice_at
from dralint.fixes.migration.operator_facts import facts_about, is_plugin_label
from dralint.fixes.migration.pod_index import PodIndex, title_in_build
from dralint.fixes.migration.remarks import remarks_that_hold
from dralint.fixes.reasons import Reason, ReasonKind, because
from dralint.model.pods.queue_labels import kueue_label
from dralint.model.pods.workloads import Workload
from dralint.model.project import ProjectModel
from dralint.model.stack import kueue
from dralint.model.stack.lookup import queue_object
from dralint.model.view import BundleView, WorkloadInView
from dralint.skips import SkipKind
from dralint.source.manifest import Manifest
from dralint.source.nodes import YamlNode
from dralint.source.text import Span

_DEFAULT_QUEUE = "default"
_NOT_PRINTED = (SkipKind.NOT_TURNED_ON, SkipKind.ONLY_LITERAL_TEXT)


def decisions_for(build: WorkloadBuild) -> Iterator[Notice]:
    if not build.limits:
        return
    for span, reason in (*_about_nodes(build.workload), *_about_operator(build)):
        yield notice_at(span, reason, subject=build.workload.title)
    yield from _about_queue(build)


def _about_nodes(workload: Workload) -> Iterator[tuple[Span, Reason]]:
    for key, node in workload.pod_field("nodeSelector").fields.items():
        if is_plugin_label(key):
            yield node.entry_span, because(ReasonKind.SELECTS_PLUGIN_LABEL, label=key)
    for node in workload.pod_field("affinity").get("nodeAffinity").descendants():
        if is_plugin_label(key := node.get("key").written):
            yield node.get("key").span, because(ReasonKind.SELECTS_PLUGIN_LABEL, label=key)
    runtime_class = workload.pod_field("runtimeClassName")
    if not runtime_class.present and facts_about(workload.manifest).pods:
        runtime_class = workload.manifest.node.at("spec", "runtimeClassName")
    if runtime_class.written:
        yield runtime_class.entry_span, because(ReasonKind.HAS_RUNTIME_CLASS, name=runtime_class.written)


def _about_operator(build: WorkloadBuild) -> Iterator[tuple[Span, Reason]]:
    workload = build.workload
    first_limit = build.limits[0].limit.node.entry_span
    for remark in remarks_that_hold(facts_about(workload.manifest).decisions, workload, build.limits):
        yield remark.node.entry_span, because(ReasonKind.FACT_OF_OPERATOR, message=remark.message)
    if workload.gap and workload.pods != 0:
        yield first_limit, because(ReasonKind.BASE_NOT_IN_VIEW)
    if any(part.manifest is workload.manifest and is_cluster_wide(part, build.view) for part in build.parts):
        yield first_limit, because(ReasonKind.OTHER_NAMESPACES)


def _about_queue(build: WorkloadBuild) -> Iterator[Notice]:
    """Kueue counts a claim under the name that its configuration gives to the class."""
    view = build.view
    label = _queue_name(build)
    if not label.present:
        return
    own_queue = kueue.cluster_queue_of(view, label.written, build.workload.namespace)
    queues = [own_queue] if own_queue else view.objects_in_cluster("ClusterQueue")
    for legacy in build.limits:
        class_name = legacy.replacement.class_name or ""
        mapped_name = _mapped_name(view, class_name)
        for queue in queues:
            yield from _changes_to_queue(queue, legacy.limit.resource, class_name, mapped_name)
        covers_limit = any(_entries_for(legacy.limit.resource, queue) for queue in queues)
        covers_class = own_queue is not None and mapped_name in kueue.covered_resources(own_queue)
        if not covers_limit and not covers_class:
            reason = because(ReasonKind.QUEUE_NOT_IN_VIEW, device_class=class_name)
            yield notice_at(label.entry_span, reason, subject=build.workload.title)


def _mapped_name(view: BundleView, class_name: str) -> str | None:
    """The name of a class in Kueue's `deviceClassMappings`."""
    configuration = kueue.known_configuration(view)
    if configuration is None:
        return None
    mapping = kueue.class_mappings(configuration).get(class_name)
    return mapping.name.written if mapping else None


def _changes_to_queue(queue: Manifest, resource: str, class_name: str, mapped_name: str | None) -> Iterator[Notice]:
    """What a queue that covers the legacy resource needs, to count its class as well."""
    if mapped_name is None:
        reason = because(ReasonKind.QUEUE_NEEDS_MAPPING, resource=resource, device_class=class_name)
    elif mapped_name not in kueue.covered_resources(queue):
        reason = because(ReasonKind.QUEUE_NEEDS_NAME, resource=resource, name=mapped_name)
    else:
        return
    for entry in _entries_for(resource, queue):
        yield notice_at(entry.span, reason, subject=queue.title)


def _queue_name(build: WorkloadBuild) -> YamlNode:
    """Kueue gives the label to every job of a namespace that has a LocalQueue with the default name."""
    label = kueue_label(build.workload)
    namespace = build.workload.namespace
    if label.present or namespace is None:
        return label
    default_queue = queue_object(build.view, "LocalQueue", _DEFAULT_QUEUE, namespace)
    return default_queue.name_node if default_queue else label


def _entries_for(resource: str, queue: Manifest) -> list[YamlNode]:
    return [node for node in queue.node.select("spec.resourceGroups.*.coveredResources.*") if node.value == resource]


def changes_in_tolerations(builds: list[WorkloadBuild], before: PodIndex, after: PodIndex) -> Iterator[Notice]:
    """The converted pods that had no place for the toleration, and the other pods that share its place."""
    converted = {WorkloadInView(build.view, build.workload): build for build in builds if build.limits}
    for key, pod in before.pods.items():
        now = after.counterpart(key)
        if now is None or now.workload is pod.workload or pod.workload in pod.view.contents.pods_of_bases:
            continue
        title = pod.workload.title
        if build := converted.get(pod):
            for legacy in build.limits:
                if missing_tolerations(now.workload, [legacy.limit.resource]):
                    reason = because(ReasonKind.NO_PLACE_FOR_TOLERATION, resource=legacy.limit.resource)
                    yield notice_at(legacy.limit.node.entry_span, reason, subject=title_in_build(pod))
        elif _count_tolerations(now.workload) > _count_tolerations(pod.workload) and not pod.workload.limits:
            yield notice_at(pod.workload.manifest.name_node.span, because(ReasonKind.SHARES_TOLERATION), subject=title)


def templates_not_printed(model: ProjectModel, new_paths: Collection[str]) -> Iterator[Notice]:
    """The new templates of charts that no release turns on. `model` is from after the conversions."""
    for path in {skip.path for skip in model.discovery.skips if skip.kind in _NOT_PRINTED}:
        if path in new_paths:
            yield Notice(because(ReasonKind.TEMPLATE_NOT_PRINTED), path)


def _count_tolerations(workload: Workload) -> int:
    return len(workload.pod_field("tolerations").items)
