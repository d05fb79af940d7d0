"""Decides where one span of helm's output was written: in the values, or in a template."""

from bisect import bisect_right
from collections.abc import Sequence
from typing import NamedTuple

from dralint.bundles.helm.tracing.chart_sources import ChartSources
from dralint.bundles.helm.tracing.clues import gather_clues
from dralint.bundles.helm.tracing.matching import LineMatcher, Match, OutputLine, UsedAction
from dralint.bundles.helm.tracing.template import Body, TemplateLine, stripped_range
from dralint.bundles.helm.tracing.value_search import (
    Located,
    find_in_text_values,
    find_key,
    find_part,
    find_value,
    locate_root,
)
from dralint.source.document import TextRange
from dralint.source.nodes import YamlNode
from dralint.source.parsing.parser import parse_inline
from dralint.source.string_positions import character_ranges, span_inside
from dralint.source.text import Source, Span

_AROUND_A_VALUE = " \"'"
_MAX_RIVAL_LINES = 4
_KEYS_OF_VALUES_TEXT = ("values", ".yaml", ".yml")


class Trace(NamedTuple):
    """Where a span of output comes from."""

    in_template: Span | None
    """The literal text that it is a copy of, or the action that printed it. None if the template is not at hand."""
    in_values: Span | None = None
    value: YamlNode | None = None
    """The value that holds `in_values`, if the output has it unchanged and it can be edited."""
    has_own_key: bool = False
    """The value's key was printed from the values too."""


class SectionTracer:
    """Traces spans in the output of one template file."""

    def __init__(
        self,
        sources: ChartSources,
        template: Body,
        values: list[Located],
        lines: list[OutputLine],
        roots: list[YamlNode],
    ) -> None:
        self._sources = sources
        self._template = template
        self._values = values
        self._lines = lines
        self._roots = roots

    def trace(self, span: Span) -> Trace:
        wanted = max(bisect_right(self._lines, span.start, key=lambda line: line.range.start) - 1, 0)
        matcher = LineMatcher(self._lines, wanted, self._sources.defines)
        match = matcher.match(self._template)
        way = _way_to(span, self._roots)
        likeliest = self._trace_match(span, way, match, is_exact=matcher.is_exact(match), wanted=wanted)
        # A line with actions fits almost any output. If no value explains it, another line may have printed it.
        for _ in range(_MAX_RIVAL_LINES):
            if likeliest.in_values or not (matcher.is_exact(match) and match.line and match.line.actions):
                break
            matcher.rule_out(match.line)
            match = matcher.match(self._template)
            rival = self._trace_match(span, way, match, is_exact=matcher.is_exact(match), wanted=wanted)
            if rival.in_values:
                return rival
        return likeliest

    def _trace_match(self, span: Span, way: list[Located], match: Match, *, is_exact: bool, wanted: int) -> Trace:
        if is_exact:
            return self._trace_on_line(span, way, match)
        printed_from = _end_of_key(match.output, way) if match.output else 0
        trace = self._trace_to_values(span, way, printed_from, match.printers, match)
        return trace or self._trace_to_text_value(span, wanted, match) or Trace(_nearest_action(match))

    def _trace_on_line(self, span: Span, way: list[Located], match: Match) -> Trace:
        """The template has a line for the span's line. What is literal there is the template's own."""
        assert match.line and match.output
        output = match.output
        printed_parts = [
            TextRange(output.range.start + part.start, output.range.start + part.end)
            for part in match.line.align(output.text) or ()
        ]
        deciding = _deciding_part(span, way[-1].node) if way else TextRange(span.start, span.end)
        for printed, run in zip(printed_parts, match.line.action_runs(), strict=True):
            if _covers(printed, deciding, span.source):
                actions = [used for used in match.printers if run.start <= used.action.range.start < run.end]
                if trace := self._trace_to_values(span, way, printed.start, actions, match):
                    return trace
                if way and (trace := self._trace_to_part(span, way[-1], actions, match)):
                    return trace
        return Trace(_position_in_template(span, match.body.source, match.line, output, printed_parts))

    def _trace_to_values(
        self, span: Span, way: list[Located], printed_from: int, actions: Sequence[UsedAction], match: Match
    ) -> Trace | None:
        """`actions` printed the output from the offset `printed_from` on."""
        if not way:
            return None
        printed = way[-1]
        printed_keys = tuple(step.keys[-1] for step in way if step.node.key_start >= printed_from and step.keys)
        for candidates in [*([used] for used in actions), actions]:
            clues = gather_clues([*candidates, *match.callers], self._sources.defines)
            found = find_value(self._values, printed, printed_keys, clues)
            if found is None or not found.node.span.is_in_a_file:
                continue
            # If the template made the key, then only what lies after the key is the value's.
            if found.has_own_key or not printed_keys or span.end > printed.node.key_end:
                value = found.node
                can_be_edited = value.plain() == printed.node.plain() and self._sources.is_editable(value)
                return Trace(
                    in_template=_span_of(candidates[0]) if candidates else _nearest_action(match),
                    in_values=_same_part(span, printed.node, value),
                    value=value if can_be_edited else None,
                    has_own_key=found.has_own_key,
                )
        return None

    def _trace_to_part(self, span: Span, printed: Located, actions: Sequence[UsedAction], match: Match) -> Trace | None:
        """For a span inside a string that was put together from literal text and values."""
        inside = [
            index
            for index, character in enumerate(character_ranges(printed.node) or ())
            if span.start <= character.start < span.end and printed.node.written[index] not in _AROUND_A_VALUE
        ]
        if not inside:
            return None
        wanted = TextRange(inside[0], inside[-1] + 1)
        for action in actions:
            clues = gather_clues([action, *match.callers], self._sources.defines)
            entry = find_key(self._values, printed, wanted, clues) if action.action.uses_a_loop_key else None
            if entry is not None and entry.key_start >= 0:
                return Trace(_span_of(action), entry.key_span)
            part = find_part(self._values, printed, wanted, clues)
            if part is None or not part.node.span.is_in_a_file:
                continue
            if wanted == part.range:
                return Trace(_span_of(action), part.node.head_span)
            offset = part.range.start
            return Trace(_span_of(action), span_inside(part.node, wanted.start - offset, wanted.end - offset))
        return None

    def _trace_to_text_value(self, span: Span, wanted: int, match: Match) -> Trace | None:
        clues = gather_clues([*match.printers, *match.callers], self._sources.defines)
        found = find_in_text_values(self._values, [line.text for line in self._lines], wanted, clues)
        if found is None:
            return None
        line = self._lines[wanted]
        written = found.node.written[found.range.start : found.range.end]
        start = span.start - line.range.start
        end = min(span.end, line.range.end) - line.range.start
        # The two differ from the first action on, if `tpl` has filled in any.
        literal_length = len(written.partition("{{")[0])
        if end > literal_length:
            start, end = min(start, literal_length), len(written)
        in_values = span_inside(found.node, found.range.start + start, found.range.start + end)
        return Trace(_nearest_action(match), in_values._replace(key=-1))


def _way_to(span: Span, roots: list[YamlNode]) -> list[Located]:
    """The nodes from a document's top down to the one whose key or value the span starts in."""
    way: list[Located] = []
    choices = [locate_root(root) for root in roots]
    while True:
        holders = [choice for choice in choices if _holds(choice.node, span)]
        if not holders:
            return way
        way.append(holders[0])
        choices = list(holders[0].children()) or _values_in_text(holders[0])


def _values_in_text(text: Located) -> list[Located]:
    """A chart that declares other releases prints their values as YAML in a string."""
    if not text.keys or not text.keys[-1].endswith(_KEYS_OF_VALUES_TEXT) or "\n" not in text.node.written:
        return []
    return [child for root in parse_inline(text.node) or () for child in text._replace(node=root).children()]


def _holds(node: YamlNode, span: Span) -> bool:
    entry = node.entry_span
    return entry.start <= span.start and span.end <= entry.end


def _end_of_key(line: OutputLine, way: list[Located]) -> int:
    """The offset after a line's key. An action on the same line may have printed the rest."""
    for step in way:
        if line.range.start <= step.node.key_start < line.range.end:
            return step.node.key_end
    return line.range.end


def _deciding_part(span: Span, node: YamlNode) -> TextRange:
    """Of a span over a key and its value, the value says who is responsible."""
    if span.start == node.key_start and span.end > node.key_end and not node.children:
        return TextRange(node.start, node.end)
    return TextRange(span.start, span.end)


def _covers(printed: TextRange, part: TextRange, source: Source) -> bool:
    """Whether an action printed all of a part of the output, apart from the quotes around it."""
    text = source.text[part.start : part.end]
    start = part.start + len(text) - len(text.lstrip(_AROUND_A_VALUE))
    return printed.start <= start and start + len(text.strip(_AROUND_A_VALUE)) <= printed.end


def _same_part(span: Span, printed: YamlNode, value: YamlNode) -> Span:
    """The part of `value` that corresponds to a span of `printed`: its key, itself, both, or some characters."""
    if span.start == printed.key_start:
        return value.key_span if span.end == printed.key_end else value.entry_span
    characters = (
        character_ranges(printed) if printed.written and printed.written.strip() == value.written.strip() else None
    )
    if not characters or span.end - span.start == printed.end - printed.start:
        return value.head_span
    inside = [index for index, character in enumerate(characters) if span.start <= character.start < span.end]
    return span_inside(value, inside[0], inside[-1] + 1) if inside else value.head_span


def _position_in_template(
    span: Span, template: Source, line: TemplateLine, output: OutputLine, printed_parts: list[TextRange]
) -> Span:
    """Literal text maps character by character. A span that touches what an action printed covers that action."""
    start = line.range.start + span.start - output.range.start
    end = line.range.start + min(span.end, output.range.end) - output.range.start
    for printed, run in zip(printed_parts, line.action_runs(), strict=True):
        printed = stripped_range(span.source.text, printed)
        if span.start >= printed.start:
            start = run.start if span.start < printed.end else run.end + span.start - printed.end
        if span.end > printed.start:
            end = run.end + max(min(span.end, output.range.end) - printed.end, 0)
    start = min(max(start, line.range.start), line.range.end)
    return Span(template, start, min(max(end, start), line.range.end))


def _nearest_action(match: Match) -> Span | None:
    """For output whose value was not found: the action that most likely printed it."""
    if match.printers:
        return _span_of(match.printers[0])
    line = match.line or next(iter(match.body.lines), None)
    return Span(match.body.source, line.range.start, line.range.end) if line else None


def _span_of(used: UsedAction) -> Span:
    return Span(used.body.source, used.action.range.start, used.action.range.end)
