"""Lists the files with a legacy limit that no policy and no count has seen, such as a template or an unused patch."""

from collections.abc import Iterator, Sequence

from dralint.bundles.bundle import Bundle
from dralint.bundles.relevance import relevant_files
from dralint.engine.projects.project import Project
from dralint.engine.scope import Scope
from dralint.lazy_regex import lazy_regex
from dralint.model.view import BundleView
from dralint.skips import Skip, SkipKind
from dralint.source.prefilter import FileFlags
from dralint.source.text import Source, Span

_KEY_WITH_AMOUNT = lazy_regex(
    r"""(?:^|[{,]|\\n)[ \t]*["']?([\w.-]{1,253}/[\w.-]{1,63})["']?:[ \t]*["']?(?:[1-9]|\{\{|\$)"""
)
_PATH_OF_PATCH = lazy_regex(r"/(?:limits|requests)/([\w.-]{1,253}~1[\w.-]{1,63})")
_GROUPS_THAT_ONLY_DECLARE = {
    "Application": "argoproj.io",
    "ApplicationSet": "argoproj.io",
    "Kustomization": "kustomize.toolkit.fluxcd.io",
    "ResourceSet": "fluxcd.controlplane.io",
}
"""The text of these kinds is read only as values, as patches, or through the objects that they generate."""


def unread_limits(project: Project, scope: Scope, views: Sequence[BundleView]) -> Iterator[Skip]:
    paths = _files_with_legacy_names(project, scope)
    if not paths:
        return
    whole_files: set[str] = set()
    spans_by_path: dict[str, set[Span]] = {path: set() for path in paths}
    for view in views:
        if not view.bundle.is_tentative:
            whole_files |= _files_read_whole(view.bundle)
            for span in _read_spans(view.bundle):
                if span.source.path in spans_by_path:
                    spans_by_path[span.source.path].add(span)

    for path in paths:
        if path not in whole_files and (line := _first_unread_line(project, path, spans_by_path[path])):
            yield Skip(SkipKind.LIMIT_NOT_READ, path, line, details=(), is_binding=project.has_binding_policies)


def _files_with_legacy_names(project: Project, scope: Scope) -> list[str]:
    """The editor names single files, and must not pay for a look at every path."""
    relevant = relevant_files(project.files)
    candidates = relevant if scope.has_folders else sorted(scope.paths & relevant.keys())
    return [path for path in candidates if FileFlags.LEGACY in relevant[path] and path in scope]


def _first_unread_line(project: Project, path: str, read_spans: set[Span]) -> int | None:
    lines = set(_lines_with_limits(project, Source.decode(path, project.files.read(path) or b"")))
    for span in read_spans:
        last_line = span.source.position(max(span.end - 1, span.start)).line
        lines.difference_update(range(span.line, last_line + 1))
    return min(lines, default=None)


def _files_read_whole(bundle: Bundle) -> set[str]:
    has_failed = any(render.output is None for render in bundle.renders)
    declaring_files = {path for render in bundle.renders for path in render.release.include_chain}
    return set() if has_failed else bundle.input_paths - declaring_files


def _read_spans(bundle: Bundle) -> Iterator[Span]:
    for manifest in bundle.manifests:
        if _GROUPS_THAT_ONLY_DECLARE.get(manifest.kind) != manifest.group:
            yield manifest.node.span
            yield from (patch.text for patch in manifest.patches)
    if all(render.output is not None for render in bundle.renders):
        yield from (layer.span for values in bundle.values for layer in values.layers)


def _lines_with_limits(project: Project, source: Source) -> Iterator[int]:
    for number, line in enumerate(source.text.split("\n"), start=1):
        if "/" in line and not line.lstrip().startswith("#"):
            names = _KEY_WITH_AMOUNT.findall(line) + _PATH_OF_PATCH.findall(line)
            if any(project.drivers.legacy(name.replace("~1", "/")) for name in names):
                yield number
