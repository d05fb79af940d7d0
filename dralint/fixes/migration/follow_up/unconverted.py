"""The legacy limits that `migrate` leaves as they are."""

from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from dralint.analysis.counting.stray_limits import all_workloads, is_budget
from dralint.bundles.helm.values import merge_values
from dralint.engine.outside_text import has_outside_input
from dralint.engine.projects.project import Project
from dralint.engine.scope import Scope
from dralint.fixes.migration.discovery.candidates import Candidate
from dralint.fixes.migration.discovery.parts import WorkloadBuild
from dralint.fixes.migration.new_claims import LegacyLimit, legacy_limits
from dralint.fixes.migration.notices import Notice, notice_at
from dralint.fixes.migration.operator_facts import facts_about
from dralint.fixes.migration.remarks import remarks_that_hold
from dralint.fixes.reasons import Reason, ReasonKind, because
from dralint.fixes.routes import node_at, route_to
from dralint.model.pods.workloads import PodLayout
from dralint.model.project import ProjectModel
from dralint.source.document import Document
from dralint.source.manifest import Manifest
from dralint.source.nodes import YamlNode
from dralint.source.origin import as_written
from dralint.source.prefilter import FileFlags
from dralint.source.text import Source, SpanId

NO_DEVICES = (0, "0", None)


class _Place(NamedTuple):
    """A value, the innermost object that it is in, and the keys that lead from that object to it."""

    node: YamlNode
    owner: Manifest
    keys: tuple[str, ...]


def declined_workloads(candidate: Candidate, reason: Reason, project: Project) -> list[Notice]:
    """A line for each written pod, at its first limit."""
    notices: dict[object, Notice] = {}
    for build in candidate.builds:
        nodes = [legacy.limit.node for legacy in _first_limits(build)]
        if not nodes:
            continue
        notice = notice_at(nodes[0].entry_span, reason, subject=build.workload.title)
        if has_outside_input(build.view.bundle, project.boundary):  # Its name and the reason could quote them.
            notice = notice_at(nodes[0].entry_span, because(ReasonKind.BUILT_FROM_OUTSIDE))
        notices.setdefault((project.files.links.get(notice.path, notice.path), notice.position), notice)
    return list(notices.values())


def _first_limits(build: WorkloadBuild) -> list[LegacyLimit]:
    """Those of the text below the patches, so that all overlays of one pod share a line."""
    if not build.parts or build.parts[-1].layout.count_at:
        return build.limits
    part = build.parts[-1]
    return legacy_limits(build.view.project.drivers, part.containers)


def limits_outside_workloads(
    project: Project, model: ProjectModel, scope: Scope, in_workloads: Collection[SpanId]
) -> list[Notice]:
    """The limits that stand where dralint sees no pod: in a template, or in a layout that it does not know."""

    def is_asked_for(path: str) -> bool:
        return path in scope and not project.is_excluded(path)

    def real_place(node: YamlNode) -> SpanId:
        place = as_written(node.span).identity
        return place._replace(path=project.files.links.get(place.path, place.path))

    notices: dict[object, Notice] = {}
    for source in model.discovery.unread:
        if is_asked_for(source.path) and (kind := _why_unread(source, project)):
            notices[source.path] = Notice(because(kind), source.path)
    for node, reason in (*_stray_limits(model), *_limits_in_values(model), *_limits_in_files(model)):
        if is_asked_for(as_written(node.span).source.path) and real_place(node) not in in_workloads:
            notices.setdefault(real_place(node), notice_at(node.entry_span, reason))
    # The line about the value that holds is also about those that it overrides.
    for weaker, stronger in _overridden_amounts(model):
        if real_place(stronger) in in_workloads or real_place(stronger) in notices:
            notice = notices.get(real_place(weaker))
            if notice and notice.reason.kind is ReasonKind.VALUES_NOT_IN_POD:
                del notices[real_place(weaker)]
    return list(notices.values())


def _why_unread(source: Source, project: Project) -> ReasonKind | None:
    """None if the file has no legacy name."""
    files = project.files
    if source.path in files.links_out:
        has_legacy_name = files.prefilter.flags_of(source.encode(source.text)) & FileFlags.LEGACY
        return ReasonKind.LEADS_OUTSIDE if has_legacy_name else None
    return ReasonKind.UNREAD_FILE if files.flags(source.path) & FileFlags.LEGACY else None


def _stray_limits(model: ProjectModel) -> Iterator[tuple[YamlNode, Reason]]:
    for view in model.views:
        for workload in all_workloads(view):
            if workload.layout is not PodLayout.LIMITS_ONLY:
                continue
            limits = legacy_limits(model.drivers, workload.containers)
            remark = next(remarks_that_hold(facts_about(workload.manifest).refusals, workload, limits), None)
            for legacy in limits:
                reason = because(ReasonKind.NOT_IN_POD_SPEC, resource=legacy.limit.resource)
                if workload.release:
                    reason = because(ReasonKind.CHART_NOT_RENDERED)
                if remark:
                    reason = because(ReasonKind.FACT_OF_OPERATOR, message=remark.message)
                yield legacy.limit.node, reason


def _limits_in_values(model: ProjectModel) -> Iterator[tuple[YamlNode, Reason]]:
    for view in model.views:
        for values in view.bundle.values:
            for layer in values.layers:
                for resource, amount in _legacy_amounts(layer, model):
                    yield amount, because(ReasonKind.VALUES_NOT_IN_POD, resource=resource)


def _overridden_amounts(model: ProjectModel) -> Iterator[tuple[YamlNode, YamlNode]]:
    """Each amount in a layer of a release's values, with the one of a stronger layer that takes its place."""
    for view in model.views:
        for values in view.bundle.values:
            for layer in values.layers[:-1]:
                for _, amount in _legacy_amounts(layer, model):
                    final = node_at(merge_values(values.layers), route_to(amount, layer) or ())
                    if final.present and final.span.identity != amount.span.identity:
                        yield amount, final


def _legacy_amounts(root: YamlNode, model: ProjectModel) -> Iterator[tuple[str, YamlNode]]:
    for resource, amount in amounts_under_limits(root):
        if amount.value not in NO_DEVICES and model.drivers.legacy(resource):
            yield resource, amount


def _limits_in_files(model: ProjectModel) -> Iterator[tuple[YamlNode, Reason]]:
    """Each legacy resource that a mapping called `limits` asks for, also where no build shows it."""
    for document in _all_documents(model):
        for root in document.roots:
            for resource, amount in _legacy_amounts(root, model):
                yield amount, because(ReasonKind.NOT_IN_POD_SPEC, resource=resource)


def _all_documents(model: ProjectModel) -> Iterable[Document]:
    """The files of all bundles and of their releases' values, each once."""
    documents: dict[str, Document] = {}
    for view in model.views:
        documents.update(view.bundle.documents)
        for values in view.bundle.values:
            documents.update({document.source.path: document for document in values.documents})
    return documents.values()


def amounts_under_limits(root: YamlNode) -> Iterator[tuple[str, YamlNode]]:
    """The resources and their amounts in every mapping called `limits`, unless that is a budget for many pods."""
    pending = [_Place(root, Manifest(root), keys=())]
    while pending:
        node, owner, keys = pending.pop()
        if node.get("kind").written and node.get("apiVersion").written:  # An object in a List, or in values.
            owner = Manifest(node)
            keys = ()
        if node.get("limits").is_map and not is_budget(owner, (*keys, "limits")):
            yield from node.get("limits").fields.items()
        pending += [_Place(child, owner, (*keys, key)) for key, child in reversed(node.fields.items())]
        pending += [_Place(item, owner, keys) for item in reversed(node.items)]
