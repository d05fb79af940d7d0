"""Finds the branches of a chart's template that none of its releases has printed."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence

from dralint.bundles.templates.pieces import Guard, Piece, PieceKind
from dralint.lazy_regex import lazy_regex

_SOURCE_COMMENT = lazy_regex(r"^# Source: (.+?)\r?$", re.MULTILINE)
_Branch = tuple[Guard, ...]
"""The conditions under which some text is printed, from the outermost to the innermost."""


def output_of(name: str, output: str) -> str:
    """The part of helm's output that a template may have printed. `name` is its path in its own chart."""
    if os.path.basename(name).startswith("_"):
        return output  # Other templates include what it defines.
    _, *parts = _SOURCE_COMMENT.split(output)
    sections = zip(parts[::2], parts[1::2], strict=True)
    return "".join(section for source, section in sections if source.endswith("/" + name))


def unprinted_pieces(text: str, pieces: Sequence[Piece], outputs: Iterable[str], *, in_any_order: bool) -> set[Piece]:
    """The pieces of a document that are in a branch whose literal text is not all in one of the outputs.

    `in_any_order` looks for each line by itself, since `toYaml` sorts the keys of what it prints.
    """
    literals = _literals_by_branch(text, pieces, by_line=in_any_order)
    unprinted = set(literals)
    for output in outputs:
        absent = set(_branches_absent_from(_words(output), literals))
        unprinted = {branch for branch in unprinted if not absent.isdisjoint(_enclosing(branch))}
        if not unprinted:
            break
    return {piece for piece in pieces if not unprinted.isdisjoint(_enclosing(piece.guards))}


def _literals_by_branch(text: str, pieces: Sequence[Piece], *, by_line: bool) -> dict[_Branch, list[str]]:
    literals: dict[_Branch, list[str]] = {}
    for piece in pieces:
        if piece.kind is PieceKind.TEXT:
            literal = text[piece.start : piece.end]
            parts = [line.lstrip(" -") for line in literal.splitlines()] if by_line else [literal]
            literals.setdefault(piece.guards, []).extend(map(_words, parts))
    return literals


def _branches_absent_from(printed: str, literals: dict[_Branch, list[str]]) -> Iterator[_Branch]:
    for branch, parts in literals.items():
        if not all(part in printed for part in parts):
            yield branch


def _enclosing(branch: _Branch) -> Iterator[_Branch]:
    """A branch, and those that it is in."""
    for length in range(len(branch) + 1):
        yield branch[:length]


def _words(text: str) -> str:
    """A text without its indentation, which `include` may change."""
    return " ".join(text.split())
