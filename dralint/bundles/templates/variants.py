"""Lists the ways in which the conditions of one YAML document of a template can go."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Sequence

from dralint import limits
from dralint.bundles.templates.actions import TemplateError
from dralint.bundles.templates.pieces import Guard, Piece, PieceKind
from dralint.lazy_regex import lazy_regex

_LINE = lazy_regex(r"^(?P<indent> *)(?P<content>\S.*)", re.MULTILINE)
_DRA_KEY = lazy_regex(
    r"""(?:^|^- |[{,}]) *["']?(?:\w*claims|resourceclaim\w*|claim|devices|deviceclass\w*)["']?:""", re.I
)
_LABELS_KEY = lazy_regex(r"^(?:labels|annotations):")
_COMBINATION = lazy_regex(r"(?P<operator>and|or)(?P<operands>(?: [$.][\w.]+)+)")
_TYPE_KEY = lazy_regex(r"apiVersion:|kind:")
_DRA_KIND = lazy_regex(r"""^ *kind: *["']?(?:ResourceClaim|ResourceSlice|Device|ComputeDomain)""", re.MULTILINE)
_VISIBLE_TEXT = lazy_regex(r"\S.*")
_NOT_YAML = ("#", "{{", "{%", "%{", "$")


def pieces_about_devices(text: str, pieces: Sequence[Piece]) -> list[Piece]:
    """The pieces of a document that are a part of a DRA field. In an object of a DRA kind, nearly all are."""
    start = text.rfind("\n", 0, pieces[0].start) + 1
    end = pieces[-1].end
    is_dra_object = _DRA_KIND.search(text, start, end) is not None
    lines = list(_LINE.finditer(text, start, end))
    line_starts = [line.start() for line in lines]
    if is_dra_object:
        in_dra_field = [not is_inside for is_inside in _which_are_under(_LABELS_KEY, lines)]
    else:
        in_dra_field = _which_are_under(_DRA_KEY, lines)

    def counts(offset: int) -> bool:
        return in_dra_field[bisect_right(line_starts, offset) - 1]

    def is_about_devices(piece: Piece) -> bool:
        parts = _VISIBLE_TEXT.finditer(text, piece.start, piece.end)
        return any(counts(part.start()) for part in parts if not part.group().startswith("#"))

    return [piece for piece in pieces if is_about_devices(piece)]


def _which_are_under(key: re.Pattern[str], lines: Iterable[re.Match[str]]) -> list[bool]:
    """For each line, whether it has such a key, or is a part of its value."""
    answers = []
    field_column: int | None = None
    for line in lines:
        content = line["content"]
        column = len(line["indent"])
        if field_column is not None and not content.startswith(_NOT_YAML):
            is_inside = column > field_column or (column == field_column and content.startswith("-"))
            if not is_inside:
                field_column = None
        if field_column is None and not content.startswith("#") and key.search(content):
            field_column = column
        answers.append(field_column is not None)
    return answers


def list_variants(text: str, pieces: Sequence[Piece]) -> list[list[Piece]]:
    """The pieces that are printed, for each outcome of the conditions that decide about DRA fields or the kind.

    Any other condition, such as the one around `tolerations`, always takes its first branch.
    """
    chains = _deciding_guards(text, pieces)
    usual_outcomes = {guard.condition: guard.outcome for piece in reversed(pieces) for guard in piece.guards}

    variants = []
    pending: list[dict[str, bool]] = [{}]
    while pending:
        outcomes = pending.pop()
        condition = _first_undecided(chains, outcomes)
        if not _is_possible(outcomes):
            continue
        if condition is None:
            outcomes = usual_outcomes | outcomes
            variants.append([piece for piece in pieces if _all_hold(piece.guards, outcomes)])
        else:
            pending += [outcomes | {condition: False}, outcomes | {condition: True}]
        if len(variants) + len(pending) > limits.TEMPLATE_VARIANTS:
            raise TemplateError
    return variants


def _deciding_guards(text: str, pieces: Sequence[Piece]) -> list[tuple[Guard, ...]]:
    """The guards of each piece with a DRA field, a kind or an apiVersion."""
    deciding = pieces_about_devices(text, pieces)
    for piece in pieces:
        if piece.kind is PieceKind.TEXT and _TYPE_KEY.search(text, piece.start, piece.end):
            deciding.append(piece)
    return list(dict.fromkeys(piece.guards for piece in deciding))


def _first_undecided(chains: Iterable[tuple[Guard, ...]], outcomes: dict[str, bool]) -> str | None:
    """A condition inside a branch that is not taken needs no outcome."""
    for guards in chains:
        for guard in guards:
            if guard.condition not in outcomes:
                return guard.condition
            if outcomes[guard.condition] != guard.outcome:
                break
    return None


def _is_possible(outcomes: dict[str, bool]) -> bool:
    """False if `and .a .b`, or the like, goes against the outcomes of `.a` and `.b`."""
    for condition, outcome in outcomes.items():
        combination = _COMBINATION.fullmatch(condition)
        if combination is None:
            continue
        operands = {outcomes.get(operand) for operand in combination["operands"].split()}
        decisive = combination["operator"] == "or"  # One operand with this outcome decides the whole.
        if decisive in operands and outcome != decisive:
            return False
        if operands == {not decisive} and outcome == decisive:
            return False
    return True


def _all_hold(guards: Iterable[Guard], outcomes: dict[str, bool]) -> bool:
    return all(outcomes[guard.condition] == guard.outcome for guard in guards)
