"""Finds the mistakes in the unsaved text of a configuration, or of a file that it includes."""

import os
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

from dralint import catalog, data, schema_validation
from dralint.config.reading import read_bytes
from dralint.config.settings import FILE_NAME, Config
from dralint.engine.projects.loading import load_config
from dralint.errors import DralintError
from dralint.model.clusters.described_hardware import describe_classes
from dralint.model.clusters.drivers import Drivers
from dralint.policies.rulebook import Rulebook
from dralint.source.boundary import link_that_leaves
from dralint.source.document import Document
from dralint.source.error_in_file import ErrorInFile
from dralint.source.parsing.parser import parse
from dralint.source.text import Position, Source, Span
from dralint.source.tree import DISK, Tree


class FileKind(NamedTuple):
    """One kind of file with settings."""

    definition: str
    """Its name in schemas/config.json."""
    title: str


_CONFIGURATION = FileKind("config", "the configuration")
_KIND_BY_KEY = {
    "policy-files": FileKind("policy-file", "the policy file"),
    "driver-files": FileKind("driver", "the driver profile"),
}


class Mistake(NamedTuple):
    """A mistake in a file with settings."""

    span: Span
    message: str
    help: str = ""
    rule: str | None = None
    """Only a policy that does not compile has a rule. Any other mistake stops a run."""


class SettingsCheck(NamedTuple):
    """What was found in one open file with settings."""

    kind: FileKind
    mistakes: list[Mistake]
    rule_summaries: dict[str, str]
    """The rules and policies that the file can name, each with its summary."""


class _TreeWithBuffers(Tree):
    """The disk, with the unsaved text of the open files."""

    def __init__(self, buffers: Mapping[str, bytes]) -> None:
        self._buffers = buffers

    def exists(self, path: str) -> bool:
        return path in self._buffers or super().exists(path)

    def locate(self, path: str) -> str | bytes | None:
        return self._buffers.get(path, path)


def check_settings(path: str, config_path: str, buffers: Mapping[str, bytes]) -> SettingsCheck | None:
    """None if the open file at `path` is neither the configuration at `config_path` nor included by it."""
    tree = _TreeWithBuffers(buffers)
    kind = _CONFIGURATION if path == config_path else _included_files(config_path, tree).get(path)
    if kind is None:
        return None
    document = parse(Source.decode(path, buffers[path]))
    mistakes = _schema_mistakes(document, kind)
    summaries = {name: catalog.load_rule(name).summary for name in catalog.names()}
    for root in document.roots:
        for policy in root.get("policies").items:
            summaries.setdefault(policy.get("name").written, policy.get("description").written)
    try:
        config = _load(config_path, tree)
        rulebook = Rulebook(config, config.folder, lambda path, *, is_binding: False)
        summaries |= {rule.name: rule.summary for rule in rulebook.rules}
        for problem in rulebook.errors:
            if problem.span.source.path == path:
                mistakes.append(Mistake(problem.span, problem.message, problem.help, problem.rule.name))
        for cluster in (config.cluster, *config.clusters):
            describe_classes(cluster.hardware, Drivers(config.drivers))
    except ErrorInFile as error:
        if error.path == path:
            mistakes += _unless_known(Mistake(_span_at(error.position, document), error.reason), mistakes)
    except DralintError:
        pass  # It has no place in this file. The project reports it, once the file is saved.
    summaries.pop("", None)
    return SettingsCheck(kind, mistakes, summaries)


def _load(config_path: str, tree: Tree) -> Config:
    folder, name = os.path.split(config_path)
    return load_config(folder, None if name == FILE_NAME else config_path, tree)


def _included_files(config_path: str, tree: Tree) -> dict[str, FileKind]:
    """These are known even while the configuration does not load."""
    if not tree.exists(config_path) or link_that_leaves(config_path, tree=DISK):
        return {}
    try:
        return _files_named_in(config_path, read_bytes(config_path, "configuration", tree=tree))
    except DralintError:
        return {}


@lru_cache(maxsize=8)  # This is asked for each open file after each edit.
def _files_named_in(config_path: str, content: bytes) -> dict[str, FileKind]:
    kinds = {}
    for root in parse(Source.decode(config_path, content)).roots:
        for key, kind in _KIND_BY_KEY.items():
            for item in root.get(key).items:
                kinds[os.path.normpath(os.path.join(os.path.dirname(config_path), item.written))] = kind
    return kinds


def _schema_mistakes(document: Document, kind: FileKind) -> list[Mistake]:
    """All of them, whereas loading the file stops at the first."""
    if document.error:
        return [Mistake(document.error_span, document.error.message)]
    if not document.roots:
        return []
    schemas = data.load_json("config")
    schema = schemas["$defs"][kind.definition]
    errors = schema_validation.schema_errors(document.roots[0], schema, root=schemas, title=kind.title)
    return [Mistake(error.span, error.message, error.help) for error in errors]


def _unless_known(mistake: Mistake, known: list[Mistake]) -> list[Mistake]:
    return [] if any(other.span.start == mistake.span.start for other in known) else [mistake]


def _span_at(position: Position | None, document: Document) -> Span:
    """The key or value that begins there, or else the rest of the line."""
    source = document.source
    if position is None or position.line > len(source.line_starts):
        return Span(source, 0, 0)
    line_start = source.line_starts[position.line - 1]
    start = line_start + position.column - 1
    for root in document.roots:
        for node in root.descendants():
            for span in (node.key_span, node.head_span):
                if span.start == start:
                    return span
    line_end = line_start + len(source.line(position.line))
    return Span(source, start, max(start, line_end))
