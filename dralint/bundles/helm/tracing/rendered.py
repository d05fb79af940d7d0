"""Helm's output, as text that knows where its parts were written."""

from __future__ import annotations

import os
import re
from bisect import bisect_right
from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from dralint.bundles.helm.charts import CHART_FILE, find_chart
from dralint.bundles.helm.release import ReleaseValues, Render
from dralint.bundles.helm.snapshot import ChartSnapshot, is_in_archive
from dralint.bundles.repository import Repository
from dralint.lazy_regex import lazy_regex
from dralint.source.document import TextRange
from dralint.source.nodes import YamlNode
from dralint.source.parsing.parser import parse
from dralint.source.text import Source, Span

if TYPE_CHECKING:
    from dralint.bundles.helm.tracing.chart_sources import ChartSources
    from dralint.bundles.helm.tracing.tracer import Trace

_SOURCE_COMMENT = lazy_regex(r"^# Source: (?P<chart>[^/\r\n]+)/(?P<template>.+?)\r?$", re.MULTILINE)


class _Inputs(NamedTuple):
    """What a release was rendered from."""

    chart: ChartSnapshot
    values: ReleaseValues


class Rendered(Source):
    """The text that helm printed. It is a series of sections, each below a comment that names its template."""

    def __init__(self, path: str, text: str, inputs_for: Callable[[str], _Inputs | None]) -> None:
        """`inputs_for` is given the chart's name in a comment, and gives None if the project has no such chart."""
        super().__init__(path, text)
        self._inputs_for = inputs_for
        self._sources: dict[str, ChartSources | None] = {}
        self._traces: dict[Span, Trace] = {}

    def trace(self, span: Span) -> list[Span]:
        trace = self._trace(span)
        if trace is None:
            return []
        places = []
        if trace.in_values:  # Another chart may have printed the values, as in an app of apps.
            places += trace.in_values.source.trace(trace.in_values) or [trace.in_values]
        if trace.in_template:
            places.append(trace.in_template)
        return places

    def written_node(self, node: YamlNode, *, with_key: bool) -> YamlNode | None:
        trace = self._trace(node.head_span)
        if trace is None or (with_key and not trace.has_own_key):
            return None
        if trace.value is None or is_in_archive(trace.value.source.path):
            return None
        return trace.value.source.written_node(trace.value, with_key=with_key)

    @cached_property
    def _comments(self) -> list[re.Match[str]]:
        return list(_SOURCE_COMMENT.finditer(self.text))

    @cached_property
    def _roots(self) -> list[YamlNode]:
        return parse(self).roots

    def _trace(self, span: Span) -> Trace | None:
        """None for text above the first comment."""
        comments_before = bisect_right(self._comments, span.start, key=lambda comment: comment.start())
        if comments_before == 0:
            return None
        if span not in self._traces:
            comment = self._comments[comments_before - 1]
            end = len(self.text)
            if comments_before < len(self._comments):
                end = self._comments[comments_before].start()
            self._traces[span] = self._trace_in_section(span, comment, TextRange(comment.end(), end))
        return self._traces[span]

    def _trace_in_section(self, span: Span, comment: re.Match[str], section: TextRange) -> Trace:
        # Most runs have no finding in a chart, and need not load the tracer.
        from dralint.bundles.helm.tracing.matching import read_output_lines
        from dralint.bundles.helm.tracing.tracer import SectionTracer, Trace

        sources = self._sources_of(comment["chart"])
        template = sources.template(comment["template"]) if sources else None
        lines = read_output_lines(self, section)
        if sources and template and lines:
            roots = [root for root in self._roots if section.start <= root.start < section.end]
            values = sources.values_seen_by(comment["template"])
            trace = SectionTracer(sources, template.body, values, lines, roots).trace(span)
            if trace.in_values or trace.in_template:
                return trace

        # Without the template's text, the place is the one in the section, under the template's name.
        folder = sources.chart.folder if sources else comment["chart"]
        start = section.start + len("\n")
        text = Source(os.path.join(folder, *comment["template"].split("/")), self.text[start : section.end])
        return Trace(Span(text, max(span.start - start, 0), min(max(span.end - start, 0), len(text.text))))

    def _sources_of(self, chart_name: str) -> ChartSources | None:
        from dralint.bundles.helm.tracing.chart_sources import ChartSources

        if chart_name not in self._sources:
            inputs = self._inputs_for(chart_name)
            self._sources[chart_name] = ChartSources(inputs.chart, inputs.values) if inputs else None
        return self._sources[chart_name]


def trace_release_output(chart: ChartSnapshot, values: ReleaseValues, output: str) -> Source:
    """The output of one release, traceable to the values and templates that it comes from."""
    return Rendered(os.path.join(chart.folder, CHART_FILE), output, lambda _name: _Inputs(chart, values))


def trace_piped_output(repository: Repository, source: Source) -> Source:
    """If a text is helm's output, make it traceable to the templates of the project's charts."""
    if not _SOURCE_COMMENT.search(source.text):
        return source

    def inputs_for(chart_name: str) -> _Inputs | None:
        folder = find_chart(repository.files, chart_name)
        # Nothing says which values it was rendered with, so not even the chart's own are blamed.
        return _Inputs(repository.chart_in(folder), ReleaseValues(replaces_defaults=True)) if folder else None

    return Rendered(source.path, source.text, inputs_for)


def is_given(render: Render, value: YamlNode) -> bool:
    """Whether a value is among those that the templates of a release see."""
    from dralint.bundles.helm.tracing.chart_sources import ChartSources

    seen = ChartSources(render.chart, render.release.values).values
    return any(located.node.span.identity == value.span.identity for located in seen)
