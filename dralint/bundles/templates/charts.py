"""Reads the templates of a chart literally, where helm has not rendered them or has left a branch out."""

import os
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from dralint.bundles.builder import BundleBuilder
from dralint.bundles.helm.charts import default_values
from dralint.bundles.repository import Repository
from dralint.bundles.templates.actions import TemplateError
from dralint.bundles.templates.files import read_source
from dralint.bundles.templates.pieces import Piece, split_documents
from dralint.bundles.templates.printed import output_of, unprinted_pieces
from dralint.bundles.templates.reader import LiteralReader
from dralint.bundles.templates.variants import pieces_about_devices
from dralint.bundles.tool import DeployTool, Leftovers
from dralint.doubt import Doubt
from dralint.lazy_regex import lazy_regex
from dralint.skips import Skip, SkipKind, skip_file
from dralint.source.document import TextRange
from dralint.source.manifest import Manifest
from dralint.source.text import Source

_DEFINE = lazy_regex(r"\{\{-?\s*define\b")
_TURN_BRANCH_ON = "no release turns on all its DRA fields, so list values that do under `helm`"


class _Template(NamedTuple):
    """A file under templates/, cut into pieces."""

    source: Source
    documents: list[list[Piece]] | None
    """None if its actions do not fit together."""


class _Unprinted(NamedTuple):
    """What the releases of a chart have left out of one template."""

    path: str
    pieces: frozenset[Piece]
    has_dra_fields: bool


def read_unrendered_chart(
    repository: Repository, tool: DeployTool, folder: str, paths: Sequence[str], *, advice: str
) -> Leftovers:
    """`paths` are the templates with DRA text. `advice` says how to get the chart rendered."""
    builder = BundleBuilder(tool, folder)
    builder.is_tentative = True
    if _may_print_other_objects(repository, folder):
        builder.doubt |= Doubt.UNSEEN_OBJECTS
    manifests = []
    skips = []
    sources = [read_source(repository, path) for path in paths]
    for source in sources:
        document = None if "{{" in source.text else repository.files.document(source.path)
        if document:
            nodes = builder.read_objects(document, must_parse=True)
            manifests += [Manifest(node) for node in nodes if node.get("kind").present]
            continue
        reader = _reader(repository, folder, source)
        reader.read_file()
        manifests += reader.add_to(builder, doubt=_doubt_about(repository, folder, source))
        skips.append(_skip(reader, advice))
    return Leftovers(skips=skips, unread=sources, bundles=[builder.finish(manifests)])


def read_unprinted_branches(
    repository: Repository, tool: DeployTool, folder: str, paths: Sequence[str], outputs: Sequence[str]
) -> Leftovers:
    """The DRA fields that are in none of `outputs`, which are those of the chart's releases."""
    unprinted = tuple(_find_unprinted(repository, folder, path, outputs) for path in paths)
    if not any(template.has_dra_fields for template in unprinted):
        return Leftovers()
    read = partial(_read_branches, repository, tool, folder, unprinted)
    return repository.files.memo.get(("unprinted branches", folder, unprinted), read)


def _find_unprinted(repository: Repository, folder: str, path: str, outputs: Sequence[str]) -> _Unprinted:
    source, documents = _template(repository, path)
    name = os.path.relpath(path, folder).replace(os.sep, "/")
    if documents is None:
        return _Unprinted(path, frozenset(), has_dra_fields=not any(output_of(name, output) for output in outputs))

    reader = _reader(repository, folder, source)
    own_outputs = dict.fromkeys(output_of(name, output) for output in outputs)
    unprinted: set[Piece] = set()
    has_dra_fields = False
    for pieces in documents:
        if reader.mentions_claims(source.text[pieces[0].start : pieces[-1].end]):
            unprinted |= unprinted_pieces(
                source.text, pieces, own_outputs, in_any_order=_merges_text(repository, folder)
            )
            has_dra_fields |= _lacks_dra_fields(pieces_about_devices(source.text, pieces), unprinted)
    return _Unprinted(path, frozenset(unprinted), has_dra_fields)


def _lacks_dra_fields(about_devices: Sequence[Piece], unprinted: set[Piece]) -> bool:
    """In a printed object, a branch for another version of Kubernetes does not count. No values could turn it on."""
    missing = [piece for piece in about_devices if piece in unprinted]
    if len(missing) < len(about_devices):
        return not all(map(_depends_on_capabilities, missing))
    return bool(missing)


def _depends_on_capabilities(piece: Piece) -> bool:
    return any(".Capabilities." in guard.condition for guard in piece.guards)


def _read_branches(repository: Repository, tool: DeployTool, folder: str, unprinted: Sequence[_Unprinted]) -> Leftovers:
    """What was printed is read too, since a branch may refer to it, but only its releases get findings for it."""
    builder = BundleBuilder(tool, folder)
    builder.doubt |= Doubt.UNSEEN_OBJECTS
    manifests = []
    skips = []
    unread = []
    for template in unprinted:
        source, documents = _template(repository, template.path)
        reader = _reader(repository, folder, source)
        for pieces in documents or []:
            printed = [TextRange(piece.start, piece.end) for piece in pieces if piece not in template.pieces]
            reader.read_document(source.text, pieces, unjudged=printed)
        manifests += reader.add_to(builder, doubt=_doubt_about(repository, folder, source))
        if not template.has_dra_fields:
            continue
        unread.append(source)
        if reader.objects:
            skips.append(_skip(reader, _TURN_BRANCH_ON))
        else:
            skips.append(skip_file(SkipKind.NOT_TURNED_ON, source.path))
    return Leftovers(skips=skips, unread=unread, bundles=[builder.finish(manifests)])


def _doubt_about(repository: Repository, folder: str, template: Source) -> Doubt:
    """An object in a `define` may be only one half of what the chart prints."""
    if _DEFINE.search(template.text) and _merges_text(repository, folder):
        return Doubt.UNSEEN_CHANGE | Doubt.UNKNOWN_CLAIM_REFS | Doubt.UNKNOWN_CONTAINERS
    return Doubt.NONE


def _merges_text(repository: Repository, folder: str) -> bool:
    """Whether the chart parses what its own templates print, as it must to merge two of them."""

    def search() -> bool:
        files = repository.chart_in(folder).files
        return any("templates/" in name and b"fromYaml" in file.data for name, file in files.items())

    return repository.files.memo.get(("merges text", folder), search)


def _reader(repository: Repository, folder: str, source: Source) -> LiteralReader:
    files = repository.files
    return LiteralReader(source, files.prefilter, default_values=default_values(files, folder))


def _template(repository: Repository, path: str) -> _Template:
    def split() -> _Template:
        source = read_source(repository, path)
        try:
            return _Template(source, split_documents(source.text, TextRange(0, len(source.text))))
        except TemplateError:
            return _Template(source, documents=None)

    return repository.files.memo.get(("pieces", path), split)


def _skip(reader: LiteralReader, advice: str) -> Skip:
    kind = SkipKind.ONLY_LITERAL_TEXT if reader.objects else SkipKind.CHART_FILE_NOT_RENDERED
    return skip_file(kind, reader.source.path, advice=advice)


def _may_print_other_objects(repository: Repository, folder: str) -> bool:
    """Whether the chart has dependencies, or a template whose objects come from values or from a helper."""
    chart = repository.chart_in(folder)
    if chart.missing_dependencies:
        return True
    for name, file in chart.files.items():
        is_template = name.startswith("templates/") and name.endswith((".yaml", ".yml"))
        if name.startswith("charts/") or (is_template and b"{{" in file.data and b"kind:" not in file.data):
            return True
    return False
