"""Lists what may ask for devices and could not be counted."""

from collections.abc import Iterator, Sequence

from dralint.analysis.counting.demands import all_unknowns
from dralint.bundles.bundle import Bundle
from dralint.bundles.relevance import is_about_devices
from dralint.engine.outside_text import has_outside_input
from dralint.engine.projects.project import Project
from dralint.engine.scope import Scope
from dralint.engine.unchecked.skip_list import SkipList
from dralint.engine.usage.counts import is_counted
from dralint.model.project import ProjectModel
from dralint.model.view import WorkloadInView
from dralint.skips import Skip, SkipKind, skip_file
from dralint.source.dra_text import MARKDOWN_SUFFIXES
from dralint.source.origin import as_written


def gaps_of(project: Project, model: ProjectModel, scope: Scope, workloads: Sequence[WorkloadInView]) -> list[Skip]:
    views = scope.views_in(model)
    all_views = [*views, *scope.tentative_views_in(model)]
    skip_list = SkipList(project, model, scope, all_views, with_nested=project.has_binding_policies)
    for view in views:
        if is_counted(project, view):
            for skip in (*view.bundle.skips, *mistakes_in(project, view.bundle)):
                skip_list.add(skip, view)
        elif has_outside_input(view.bundle, project.boundary):
            skip_list.add(skip_file(SkipKind.OUTSIDE_NOT_COUNTED, project.config.files[0]), view)
    skips = skip_list.finish()
    for in_view in workloads:
        skips += all_unknowns(*in_view)
    return [skip for skip in skips if not skip.path.endswith(MARKDOWN_SUFFIXES)]  # An example asks for nothing.


def mistakes_in(project: Project, bundle: Bundle) -> Iterator[Skip]:
    """A file that does not parse, or a build that fails, may hide any number of devices."""
    if not bundle.problems:
        return
    paths = [*bundle.documents, *(source.path for source in bundle.unread)]
    if bundle.renders or any(is_about_devices(project.files, path) for path in paths):
        span = as_written(bundle.problems[0].span)
        yield Skip(SkipKind.MISTAKE_NOT_COUNTED, span.source.path, span.line, details=())
