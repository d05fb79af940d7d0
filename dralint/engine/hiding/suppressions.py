"""Applies suppressions to problems, and finds those that suppress nothing."""

from collections.abc import Iterator
from dataclasses import replace

from dralint.catalog import Rule, load_rule
from dralint.engine.hiding.suppression_reader import (
    REASON_ANNOTATION,
    Suppression,
    read_annotation,
    read_comments,
    read_html_comments,
)
from dralint.engine.rule_set import RuleSet
from dralint.problems import Problem
from dralint.source.document import Document
from dralint.source.excerpt import Excerpt
from dralint.source.files import Files
from dralint.source.manifest import Manifest, objects_in
from dralint.source.origin import as_written
from dralint.source.text import Source, SpanId
from dralint.words import quote, suggest

UNUSED_SUPPRESSION = load_rule("unused-suppression")


class Suppressor:
    """Applies the suppressions of one run, and remembers which of them matched."""

    def __init__(self, files: Files, *, require_reason: bool) -> None:
        self._files = files
        self._require_reason = require_reason
        self._comments: dict[Source, list[Suppression]] = {}
        self._comments_by_line: dict[Source, dict[int, list[Suppression]]] = {}
        self._matched: set[SpanId] = set()

    def filter(self, problem: Problem) -> Problem | None:
        """None if the problem is suppressed. If a suppression matches but is not allowed, the help says why."""
        nearby = self._suppressions_at(problem)
        matching = [suppression for suppression in nearby if suppression.rule_name == problem.rule.name]
        if not matching:
            return problem
        self._matched.update(as_written(suppression.span).identity for suppression in matching)
        refusal = self._refusal(problem.rule, matching)
        if refusal is None:
            return None
        return replace(problem, help=f"{refusal}; {problem.help}" if problem.help else refusal)

    def malformed(self, document: Document, rules: RuleSet) -> Iterator[Problem]:
        """The suppressions of a file that name no rule, or one that does not exist."""
        for suppression in self._suppressions_in(document):
            name = suppression.rule_name
            if not name:
                yield _unused(suppression, "this suppression names no rule", "write # dralint: ignore[rule]")
            elif name not in rules.by_name:
                yield _unused(suppression, f"there is no rule {quote(name)}", suggest(name, rules.by_name, "remove it"))

    def unused(self, document: Document, rules: RuleSet) -> Iterator[Problem]:
        """The suppressions of a file that matched nothing, though their rule had its chance."""
        for suppression in self._suppressions_in(document):
            rule = rules.by_name.get(suppression.rule_name)
            if rule and rules.could_fire(rule) and suppression.span.identity not in self._matched:
                yield _unused(suppression, f"this suppresses nothing: {rule.name} is not reported here", "remove it")

    def _suppressions_in(self, document: Document) -> Iterator[Suppression]:
        yield from self._comments_in(document.source)
        for node in objects_in(document.roots):
            yield from read_annotation(Manifest(node))

    def _suppressions_at(self, problem: Problem) -> list[Suppression]:
        span = problem.span
        suppressions = []
        if comments := self._comments_by_line_in(span.source):
            lines = {span.line}
            if span.key >= 0:
                lines.add(span.source.position(span.key).line)
            suppressions += [comment for line in lines for comment in comments.get(line, ())]
        manifest = problem.manifest
        while manifest:
            suppressions += read_annotation(manifest)
            manifest = manifest.embedded_in
        return suppressions

    def _comments_by_line_in(self, source: Source) -> dict[int, list[Suppression]]:
        file = source.file if isinstance(source, Excerpt) else source
        if file not in self._comments_by_line:
            by_line = self._comments_by_line[file] = {}
            for comment in self._comments_in(source):
                for line in comment.lines:
                    by_line.setdefault(line, []).append(comment)
        return self._comments_by_line[file]

    def _comments_in(self, source: Source) -> list[Suppression]:
        is_excerpt = isinstance(source, Excerpt)
        if isinstance(source, Excerpt):
            source = source.file
        if source not in self._comments:
            comments = []
            if is_excerpt and "dralint" in source.text:
                comments = [*read_comments(source, None), *read_html_comments(source)]
            elif "dralint" in source.text:
                comments = read_comments(source, self._files.document(source.path))
            self._comments[source] = comments
        return self._comments[source]

    def _refusal(self, rule: Rule, matching: list[Suppression]) -> str | None:
        if not rule.suppressible:
            return "this cannot be suppressed"
        if not self._require_reason or any(suppression.reason for suppression in matching):
            return None
        if any(suppression.line for suppression in matching):
            return "its suppression needs a reason, after the brackets"
        return f"its suppression needs a reason, in {REASON_ANNOTATION}"


def _unused(suppression: Suppression, message: str, help: str) -> Problem:
    return Problem(UNUSED_SUPPRESSION, suppression.span, message, manifest=None, help=help)
