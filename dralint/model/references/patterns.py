"""Matches names against names with placeholders, where there are many of both."""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cached_property

from dralint.source.placeholders import PLACEHOLDER, could_become, has_placeholder
from dralint.subsets import Groups, Numbered

_PIECE_LENGTH = 3
_NO_PIECE = ""


class Patterns:
    """Names that may have placeholders. Each is filed under its rarest piece, which a matching name must have too."""

    def __init__(self, patterns: Iterable[str]) -> None:
        self._patterns = dict.fromkeys(patterns)

    def that_could_become(self, name: str) -> Iterator[str]:
        if name in self._patterns and not has_placeholder(name):
            yield name
        if not self._by_piece:
            return
        for piece in (*_pieces_of(name), _NO_PIECE):
            for pattern in self._by_piece.get(piece, ()):
                if could_become(pattern, name):
                    yield pattern

    def any_could_become(self, name: str) -> bool:
        return next(self.that_could_become(name), None) is not None

    @cached_property
    def _by_piece(self) -> dict[str, list[str]]:
        pieces_by_pattern = {
            pattern: _literal_pieces(pattern) for pattern in self._patterns if has_placeholder(pattern)
        }
        counts = Counter(piece for pieces in pieces_by_pattern.values() for piece in pieces)
        by_piece: dict[str, list[str]] = {}
        for pattern, pieces in pieces_by_pattern.items():
            rarest = min(pieces, key=counts.__getitem__, default=_NO_PIECE)
            by_piece.setdefault(rarest, []).append(pattern)
        return by_piece


class KnownNames:
    """Names without placeholders."""

    def __init__(self, names: Iterable[str]) -> None:
        self._names = Numbered(list(names))

    def has_match_for(self, pattern: str) -> bool:
        """Whether filling in the placeholders of `pattern` could give one of the names."""
        candidates = self._names.all
        for piece in _literal_pieces(pattern):
            candidates &= self._by_piece[piece]
        return any(could_become(pattern, name) for name in self._names.members(candidates))

    @cached_property
    def _by_piece(self) -> Groups:
        return self._names.grouped_by_each(_pieces_of)


def _pieces_of(text: str) -> set[str]:
    return {text[start : start + _PIECE_LENGTH] for start in range(len(text) - _PIECE_LENGTH + 1)}


def _literal_pieces(pattern: str) -> set[str]:
    return {piece for literal in PLACEHOLDER.split(pattern) for piece in _pieces_of(literal)}
