"""Parses only the parts that can matter of a large file with many objects, such as an operator's install bundle."""

from collections.abc import Iterator

from dralint.lazy_regex import lazy_regex
from dralint.source.crds import CrdSpec, find_crd_specs
from dralint.source.document import Document, ParseError, TextRange
from dralint.source.parsing.full_parser import parse_range
from dralint.source.placeholders import UNKNOWN
from dralint.source.prefilter import Prefilter
from dralint.source.searchable import with_escapes_undone
from dralint.source.text import Source

_SEPARATOR = lazy_regex(r"\n---(?!\S)")


def parse_without_crd_specs(source: Source) -> Document | None:
    """Each CRD keeps its name, so that a patch can find it, and its `spec` is an unknown value.

    None if the whole file has to be parsed: it has no such CRD, or it has an error to explain.
    """
    specs = _whole_crd_specs(source.text)
    if not specs:
        return None
    document = Document(source)
    start = 0
    try:
        for spec in specs:
            parse_range(document, TextRange(start, spec.start))
            if not _set_unknown_spec(document, spec):
                return None
            start = spec.end
        parse_range(document, TextRange(start, len(source.text)))
    except ParseError:
        return None
    return document


def parse_context(source: Source, prefilter: Prefilter) -> Document | None:
    """Only the YAML documents that may be context, such as Namespaces. None if one of them does not parse."""
    document = Document(source)
    try:
        for place in _documents_without_crd_specs(source.text):
            if prefilter.may_hold_context(with_escapes_undone(source.text[place.start : place.end])):
                parse_range(document, place)
    except ParseError:
        return None
    return document


def _documents_without_crd_specs(text: str) -> Iterator[TextRange]:
    start = 0
    for spec in _whole_crd_specs(text):
        yield from _documents_between(text, start, spec.start)
        start = spec.end
    yield from _documents_between(text, start, len(text))


def _documents_between(text: str, start: int, end: int) -> Iterator[TextRange]:
    for separator in _SEPARATOR.finditer(text, start, end):
        next_start = separator.start() + 1
        yield TextRange(start, next_start)
        start = next_start
    yield TextRange(start, end)


def _whole_crd_specs(text: str) -> list[CrdSpec]:
    return [spec for spec in find_crd_specs(text) if spec.ends_document]


def _set_unknown_spec(document: Document, spec: CrdSpec) -> bool:
    """False if the text only looked like a CRD."""
    if not document.roots:
        return False
    crd = document.roots[-1]
    node = crd.get("spec")
    if node.end != spec.start or crd.get("kind").value != "CustomResourceDefinition":
        return False
    node.replace_value(UNKNOWN)
    crd.end = node.end = spec.end
    return True
