"""Lists what may ask for devices and could not be counted."""

from collections.abc import Iterator, Sequence

from dralint.analysis.counting.demands import every_class, not_counted, unknown_amounts, unknown_pods
from dralint.analysis.counting.pod_counts import Uncounted
from dralint.bundles.bundle import Bundle
from dralint.bundles.relevance import is_about_devices
from dralint.doubt import Doubt
from dralint.engine.outside_text import has_outside_input
from dralint.engine.project import Project
from dralint.engine.scope import Scope
from dralint.engine.skip_list import SkipList
from dralint.engine.usage.tally import is_counted
from dralint.model.project import ProjectModel
from dralint.model.view import BundleView, WorkloadInView
from dralint.model.workloads import Workload
from dralint.skips import Skip, SkipKind, skip_file
from dralint.source.dra_text import MARKDOWN_SUFFIXES
from dralint.source.origin import as_written


def gaps_of(project: Project, model: ProjectModel, scope: Scope, tenants: Sequence[WorkloadInView]) -> list[Skip]:
    views = scope.views_in(model)
    skip_list = SkipList(project, model, scope, [*views, *scope.tentative_views_in(model)])
    for view in views:
        if is_counted(project, view):
            for skip in (*view.bundle.skips, *mistakes_in(project, view.bundle)):
                skip_list.add(skip, view)
        elif project.boundary.unquoted and has_outside_input(view.bundle, project.boundary):
            skip_list.add(skip_file(SkipKind.OUTSIDE_NOT_COUNTED, project.config.files[0]), view)
    skips = skip_list.finish()
    for tenant in tenants:
        skips += _gaps_of_workload(tenant)
    return [skip for skip in skips if not skip.path.endswith(MARKDOWN_SUFFIXES)]  # An example asks for nothing.


def mistakes_in(project: Project, bundle: Bundle) -> Iterator[Skip]:
    """A file that does not parse, or a build that fails, may hide any number of devices."""
    if not bundle.problems:
        return
    paths = [*bundle.documents, *(source.path for source in bundle.unread)]
    if bundle.renders or any(is_about_devices(project.files, path) for path in paths):
        span = as_written(bundle.problems[0].span)
        yield Skip(SkipKind.MISTAKE_NOT_COUNTED, span.source.path, span.line, details=())


def _gaps_of_workload(tenant: WorkloadInView) -> Iterator[Skip]:
    view, workload = tenant
    yield from unknown_amounts(view, workload, every_class)
    yield from unknown_pods(view, workload, every_class)
    if workload.pods != 0 or workload.max_pods != 0:
        yield from _unknown_claims(view, workload)


def _unknown_claims(view: BundleView, workload: Workload) -> Iterator[Skip]:
    for link in view.links_of(workload):
        if link.claim is None or link.claim.doubt.has_any(Doubt.UNKNOWN_SPEC | Doubt.UNKNOWN_VALUE):
            yield not_counted(workload, link.ref.node, Uncounted.UNKNOWN_CLAIM)
    if workload.doubt.has_any(Doubt.UNKNOWN_CLAIM_REFS) and workload.uses:
        yield not_counted(workload, workload.manifest.name_node, Uncounted.UNKNOWN_CLAIM)
