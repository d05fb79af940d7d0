"""The edits that a quick fix can make in a Go template, whose text cannot be parsed as YAML."""

from typing import NamedTuple, TypeGuard

from dralint.edits import RenameField, RewriteString, SetValue
from dralint.engine.checking import run_checks
from dralint.engine.findings import Finding
from dralint.engine.linter import Linter
from dralint.engine.merging import origin_of_problem
from dralint.engine.scope import Scope
from dralint.lazy_regex import lazy_regex
from dralint.problems import Fix, Problem
from dralint.skips import Skip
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
    if linter.model is None:
        return None
    place = finding.problem.span
    path = place.source.path
    views = Scope([path]).views_in(linter.model)
    releases = [view for view in views if view.bundle.renders and path not in view.bundle.values_files]
    replacements: list[Replacement | None] = []
    for results in run_checks(linter.rules, releases).values():
        problems = [result for result in results if _is_same_mistake(result, finding)]
        if not problems:
            return None
        replacements += map(_replacement_of, problems)
    common = _common_replacement(replacements)
    return common if common and common.span.source.path == path else None


def _is_same_mistake(result: Problem | Skip, finding: Finding) -> TypeGuard[Problem]:
    if not isinstance(result, Problem) or result.rule.name != finding.rule:
        return False
    return origin_of_problem(result).span.identity == finding.problem.span.identity


def _common_replacement(replacements: list[Replacement | None]) -> Replacement | None:
    """None unless all of them make the same edit."""
    by_edit = {}
    for replacement in replacements:
        if replacement is None:
            return None
        by_edit[replacement.span.identity, replacement.text] = replacement
    if len(by_edit) != 1:
        return None
    (common,) = by_edit.values()
    return common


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
