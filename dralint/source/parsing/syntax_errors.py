"""Turns the YAML library's errors into messages that name the likely cause, at the place to fix."""

import re

from dralint.lazy_regex import lazy_regex
from dralint.source.document import ParseError

_CONTROL_CHARACTER = lazy_regex("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x84\x86-\x9f\ufffe\uffff]")
_SLASH_COMMENT = lazy_regex(r"^[ \t]*//", re.M)
_NO_BREAK_SPACE = "\xa0"
_BYTE_ORDER_MARK = "\ufeff"
# How far back from an error its cause is looked for.
_NEARBY_LINES = 3
_NEARBY_CHARACTERS = 500


def explain_syntax_error(error: Exception, text: str) -> ParseError:
    """The offset in the result counts from the start of `text`."""
    problem_mark = getattr(error, "problem_mark", None)
    if problem_mark is None:
        if control := _CONTROL_CHARACTER.search(text):
            return ParseError("control characters are not allowed", control.start())
        first_line, _, _ = str(error).partition("\n")
        return ParseError(first_line, 0)

    offset = problem_mark.index
    if mistake := _find_common_mistake(text, offset):
        return mistake

    problem = str(getattr(error, "problem", error))
    context_mark = getattr(error, "context_mark", None)
    if context_mark and _is_left_open(problem, text, offset):
        # The parser stops far from what was left open, so point at where that began.
        return ParseError(f"{problem} {getattr(error, 'context', '')}", context_mark.index)
    return ParseError(problem, offset)


def _find_common_mistake(text: str, offset: int) -> ParseError | None:
    """Look for what often comes with text that was pasted from elsewhere."""
    if text.startswith("\t", offset):
        return ParseError("a tab is used for indentation; YAML needs spaces", offset)
    if text.startswith("```", offset):
        return ParseError("this is a Markdown code fence; remove it", offset)

    lines_before = text[max(offset - _NEARBY_CHARACTERS, 0) : offset + 1].splitlines()
    nearby = "\n".join(lines_before[-_NEARBY_LINES:])
    space = text.rfind(_NO_BREAK_SPACE, max(offset - len(nearby), 0), offset + 1)
    if space >= 0:
        return ParseError("this is a no-break space, often copied from a web page; YAML needs an ordinary one", space)
    mark = text.rfind(_BYTE_ORDER_MARK, max(offset - len(nearby), 0), offset + 1)
    if mark >= 0:
        return ParseError("this line has an invisible byte order mark, which becomes part of a key; remove it", mark)
    if comment := _SLASH_COMMENT.search(nearby):
        start = text.rfind(comment.group(), 0, offset + len("//"))
        return ParseError("// does not start a comment in YAML or JSON", start)
    return None


def _is_left_open(problem: str, text: str, offset: int) -> bool:
    """Whether a quote, a bracket or a key was never finished. The library tells its errors apart only by words."""
    at_end_of_file = offset >= len(text.rstrip())
    return at_end_of_file or "expected ':'" in problem or "document indicator" in problem
