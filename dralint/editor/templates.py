"""The edits that a quick fix can make in a Go template, whose text cannot be parsed as YAML."""

from typing import NamedTuple

from dralint.edits import RenameField, RewriteString, SetValue
from dralint.engine.checking import run_checks
from dralint.engine.findings import Finding
from dralint.engine.linter import Linter
from dralint.engine.merging import origin_of_problem
from dralint.engine.scope import Scope
from dralint.lazy_regex import lazy_regex
from dralint.problems import Fix, Problem
from dralint.source.origin import as_written
from dralint.source.scalars import scalar_value
from dralint.source.string_positions import span_inside
from dralint.source.text import Source, Span

_SIMPLE_WORD = lazy_regex(r"[A-Za-z][\w./-]*")
_OPENS_A_BLOCK_OF_TEXT = lazy_regex(r"[:-]\s+[|>][-+\d]*\s*(?:#.*)?$")
_JOINS_THE_LINE_ABOVE = lazy_regex(r"\s*\{\{-(?!.*\bnindent\b)")


class Replacement(NamedTuple):
    """New text for a word that a template prints as it is written."""

    span: Span
    text: str
    fix: Fix


def replacement_for(linter: Linter, finding: Finding) -> Replacement | None:
    """A finding in a template has lost its fix, so the checks run again. Every release must want the same edit."""
    place = finding.problem.span
    if linter.model is None:
        return None
    views = Scope([place.source.path]).views_in(linter.model)
    views = [view for view in views if view.bundle.renders and place.source.path not in view.bundle.values_files]
    wanted = []
    for results in run_checks(linter.rules, views).values():
        problems = [result for result in results if isinstance(result, Problem) and result.rule.name == finding.rule]
        at_place = [problem for problem in problems if origin_of_problem(problem).span.identity == place.identity]
        wanted += [_replacement_of(problem) for problem in at_place] or [None]
    if len({(each.span.identity, each.text) if each else None for each in wanted}) != 1:
        return None
    return wanted[0] if wanted[0] and wanted[0].span.source.path == place.source.path else None


def _replacement_of(problem: Problem) -> Replacement | None:
    if problem.fix is None or len(problem.fix.edits) != 1 or origin_of_problem(problem).placements:
        return None
    (edit,) = problem.fix.edits
    if isinstance(edit, RenameField):
        rendered, old, new = edit.node.key_span, edit.key, edit.new_key
    elif isinstance(edit, SetValue):
        rendered, old, new = span_inside(edit.node, 0, len(edit.node.written)), edit.node.written, edit.value
    elif isinstance(edit, RewriteString):
        rendered = span_inside(edit.node, edit.start, edit.end)
        old, new = edit.node.written[edit.start : edit.end], edit.text
    else:
        return None
    written = as_written(rendered)
    needs_no_quotes = _SIMPLE_WORD.fullmatch(new) and scalar_value(new) == new
    if written is rendered or not old or written.text != old or not needs_no_quotes:
        return None
    return Replacement(written, new, problem.fix)


def has_room_for_comment(source: Source, line_number: int) -> bool:
    """Whether a YAML comment above a line leaves the output as it is. That is always so in a file without actions."""
    if "{{" not in source.text:
        return True
    above = source.text[: source.line_starts[line_number - 1]]
    is_inside_action = above.rfind("{{") > above.rfind("}}")
    if is_inside_action or above.rstrip().endswith("-}}") or _JOINS_THE_LINE_ABOVE.match(source.line(line_number)):
        return False
    return not _is_in_block_of_text(source, line_number)


def _is_in_block_of_text(source: Source, line_number: int) -> bool:
    indent = _indent_of(source.line(line_number))
    for number in range(line_number - 1, 0, -1):
        line = source.line(number)
        if line.strip() and not line.lstrip().startswith("{{") and _indent_of(line) < indent:
            if _OPENS_A_BLOCK_OF_TEXT.search(line):
                return True
            indent = _indent_of(line)
    return False


def _indent_of(line: str) -> int:
    return len(line) - len(line.lstrip())
