"""Merges what the checks report, bundle by bundle, so that each mistake becomes one finding."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from dralint.bundles.bundle import Bundle
from dralint.edits import RewriteString, SetValue, at_written_place
from dralint.lazy_regex import lazy_regex
from dralint.model.project import ProjectModel
from dralint.problems import Fix, Problem, Related, Size
from dralint.source.filled import FilledValue
from dralint.source.origin import Origin, PlacedBy, as_written, origin_of
from dralint.source.string_positions import span_inside
from dralint.source.text import Span, SpanId
from dralint.words import join_words, printable, quote

_WORD_OR_SIGN = lazy_regex(r"[^\W_]+|.", re.DOTALL)


class _FixId(NamedTuple):
    """Equal for fixes that make the same change at the same places."""

    title: str
    places: tuple[SpanId, ...]


class MergedProblem:
    """One mistake, with the bundles in which it shows."""

    def __init__(self, problem: Problem, origin: Origin) -> None:
        self.problem = problem
        """The most severe form that the mistake takes, and of those the largest."""
        self.origin = origin
        self.bundles: dict[Bundle, _FixId | None] = {}
        """Each bundle, with the fix that would be right for it."""
        self.objects: set[SpanId] = set()
        """The objects in which it shows."""
        self.sizes: dict[str, Size] = {}

    @classmethod
    def outside_bundles(cls, problem: Problem) -> MergedProblem:
        return cls(problem, origin_of(problem.span))

    def add(self, problem: Problem, origin: Origin, bundle: Bundle) -> None:
        if _gravity(problem) > _gravity(self.problem):
            self.problem = problem
            self.origin = origin
        for size in problem.sizes:
            overlay = "" if size.is_shared else bundle.label
            name = printable(", ".join(filter(None, (size.name, overlay, bundle.cluster_name))))
            if name not in self.sizes or size.amount > self.sizes[name].amount:
                self.sizes[name] = size._replace(name=name)
        fix = _fix_id(problem.fix) if problem.fix else None
        self.bundles[bundle] = fix if self.bundles.get(bundle, fix) == fix else None
        if problem.manifest:
            self.objects.add(problem.manifest.node.span.identity)

    @property
    def overlays(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(bundle.label for bundle in self.bundles if bundle.label))

    @property
    def clusters(self) -> tuple[str, ...]:
        return tuple(sorted({bundle.cluster_name for bundle in self.bundles if bundle.cluster_name}))

    def where_it_shows(self) -> str:
        """The end of the message. A bundle is not named in a finding about a file of its own folder."""
        places = []
        folder = os.path.dirname(self.problem.span.source.path)
        if any(bundle.label and bundle.path != folder for bundle in self.bundles):
            places.append(f"in {join_words(self.overlays, most=3)}")
        if clusters := self.clusters:
            noun = "cluster" if len(clusters) == 1 else "clusters"
            places.append(f"on {noun} {join_words(map(quote, clusters), most=5)}")
        return f" ({'; '.join(places)})" if places else ""

    def is_fix_wanted_everywhere(self, model: ProjectModel) -> bool:
        """A shared file may be fixed only if every bundle that is built from it wants that very fix."""
        if self.problem.fix is None or set(self.bundles.values()) != {_fix_id(self.problem.fix)}:
            return False
        for edit in self.problem.fix.edits:
            if isinstance(edit.node, FilledValue):  # A set's parameter may fill other fields too.
                return False
            if self.origin.is_rendered:
                users = model.bundles_rendered_with(edit.node)
            elif model.is_shared_by_releases(edit.node.source.path):
                return False
            elif generated := model.bundles_generated_with(self.problem.manifest):
                users = generated
            else:
                users = model.bundles_built_from(edit.node.source.path)
            if not all(bundle in self.bundles for bundle in users):
                return False
        return True


def _gravity(problem: Problem) -> tuple[int, ...]:
    return problem.own_severity.rank, *(size.amount for size in problem.sizes)


def _fix_id(fix: Fix) -> _FixId:
    return _FixId(fix.title, tuple(edit.node.span.identity for edit in fix.edits))


class ProblemMerger:
    """Groups problems by rule and place."""

    def __init__(self) -> None:
        self._by_place: dict[tuple[str, SpanId], list[MergedProblem]] = {}

    def add(self, problem: Problem, origin: Origin, bundle: Bundle) -> None:
        at_place = self._by_place.setdefault((problem.rule.name, problem.span.identity), [])
        merged = _same_mistake(at_place, problem, bundle)
        if merged is None:
            merged = MergedProblem(problem, origin)
            at_place.append(merged)
        merged.add(problem, origin, bundle)

    def merged(self) -> Iterator[MergedProblem]:
        for at_place in self._by_place.values():
            yield from at_place


def _same_mistake(at_place: list[MergedProblem], problem: Problem, bundle: Bundle) -> MergedProblem | None:
    """In one bundle, different messages are different mistakes. Across bundles, they are one under other names."""
    for merged in at_place:
        if merged.problem.message == problem.message:
            return merged
    for merged in at_place:
        if bundle not in merged.bundles:
            return merged
    for merged in at_place:
        # A loop in a chart prints one line into many objects.
        if merged.origin.is_rendered and problem.manifest and problem.manifest.node.span.identity not in merged.objects:
            return merged
    return None


def origin_of_problem(problem: Problem) -> Origin:
    if problem.manifest is None:
        return origin_of(problem.span)
    if not problem.span.is_in_a_file:
        return problem.manifest.origin_of(problem.manifest.name_node.head_span)
    origin = problem.manifest.origin_of(problem.span)
    if origin.is_rendered and not origin.placements and (wrong_words := _words_that_the_fix_replaces(problem)):
        # The template has put a string together, and the part that is wrong may come from a value.
        origin_of_words = problem.manifest.origin_of(wrong_words)
        if origin_of_words.passes_through(PlacedBy.TEMPLATE):
            return origin_of_words
    return origin


def _words_that_the_fix_replaces(problem: Problem) -> Span | None:
    edit = problem.fix.edits[0] if problem.fix and len(problem.fix.edits) == 1 else None
    if isinstance(edit, SetValue):
        intended = edit.value
    elif isinstance(edit, RewriteString):
        intended = edit.node.written[: edit.start] + edit.text + edit.node.written[edit.end :]
    else:
        return None
    old_words = _WORD_OR_SIGN.findall(edit.node.written)
    new_words = _WORD_OR_SIGN.findall(intended)
    while old_words and new_words and old_words[-1] == new_words[-1]:
        del old_words[-1], new_words[-1]
    end = len("".join(old_words))
    start = 0
    for old_word, new_word in zip(old_words, new_words, strict=False):
        if old_word != new_word:
            break
        start += len(old_word)
    return span_inside(edit.node, start, end) if start < end else None


def moved_to(origin: Origin, problem: Problem) -> Problem:
    """The problem, pointing only at text that a person wrote."""
    related = [Related(as_written(span), message) for span, message in problem.related if span.is_in_a_file]
    for placement in origin.placements:
        if placement.by is PlacedBy.TEMPLATE:
            related.append(Related(placement.span, "the template prints the value here"))
    fix = _fix_at_written_places(problem.fix) if problem.fix else None
    return replace(problem, span=origin.span, related=tuple(related), fix=fix)


def _fix_at_written_places(fix: Fix) -> Fix | None:
    edits = []
    for edit in map(at_written_place, fix.edits):
        if edit is None:
            return None
        edits.append(edit)
    return fix._replace(edits=tuple(edits))
