"""Lists the files with a legacy limit that no policy and no count has seen, such as a template or an unused patch."""

import re
from collections.abc import Iterator, Sequence

from dralint.bundles.bundle import Bundle
from dralint.bundles.relevance import relevant_files
from dralint.engine.project import Project
from dralint.engine.scope import Scope
from dralint.lazy_regex import lazy_regex
from dralint.model.view import BundleView
from dralint.skips import Skip, SkipKind
from dralint.source.prefilter import FileFlags
from dralint.source.text import Source

_AMOUNT_OF_RESOURCE = lazy_regex(
    r"""^ [ \t]* ["']? (?P<name> [\w.-]{1,253} / [\w.-]{1,63} ) ["']? : [ \t]* ["']? (?: [1-9] | \{\{ | \$ )
      | [{,] [ \t]* ["']? (?P<flow_name> [\w.-]{1,253} / [\w.-]{1,63} ) ["']? : [ \t]* ["']? (?: [1-9] | \{\{ | \$ )
    """,
    re.VERBOSE,
)
_KINDS_OF_TEMPLATES = ("ApplicationSet", "ResourceSet")
"""Their text is read only through the objects that they generate."""


def unread_limits(project: Project, scope: Scope, views: Sequence[BundleView]) -> Iterator[Skip]:
    read_paths = {path for view in views if not view.bundle.is_tentative for path in _read_paths(view.bundle)}
    for path, flags in relevant_files(project.files).items():
        if FileFlags.LEGACY in flags and path in scope and path not in read_paths:
            line = _first_limit(project, Source.decode(path, project.files.read(path) or b""))
            if line:
                yield Skip(SkipKind.LIMIT_NOT_READ, path, line, details=(), is_binding=project.has_binding_policies)


def _read_paths(bundle: Bundle) -> set[str]:
    """A file that does not parse has a finding, so it need not be listed too."""
    paths = {source.path for source in bundle.unread}
    if all(render.output is not None for render in bundle.renders):
        paths |= bundle.input_paths
    for manifest in bundle.manifests:
        if manifest.kind not in _KINDS_OF_TEMPLATES:
            paths.add(manifest.node.source.path)
            paths.update(patch.text.source.path for patch in manifest.patches)
    return paths


def _first_limit(project: Project, source: Source) -> int | None:
    for number, line in enumerate(source.text.split("\n"), start=1):
        if "/" in line and not line.lstrip().startswith("#"):
            names = [match["name"] or match["flow_name"] for match in _AMOUNT_OF_RESOURCE.finditer(line)]
            if any(map(project.drivers.legacy, names)):
                return number
    return None
