"""Works out the splices that remove a field from a mapping, or an item from a list."""

from dralint.fixes.layout import (
    comments_in,
    dash_of,
    fields_in_order,
    is_first_on_line,
    line_end,
    line_start,
    next_line_start,
)
from dralint.fixes.splices import EditSite, Splice, deletion
from dralint.lazy_regex import lazy_regex
from dralint.source.nodes import YamlNode
from dralint.source.text import Span

_COMMA = lazy_regex(r"\s*,")
_COMMA_AND_SPACE = lazy_regex(r"\s*,\s*")
_SPACE = lazy_regex(r"\s*")


def remove_field(site: EditSite) -> list[Splice]:
    if site.is_in_flow:
        return _remove_from_brackets(site, fields_in_order(site.parent))
    return [_remove_from_block(site, site.node.entry_span)]


def remove_item(site: EditSite) -> list[Splice]:
    if site.is_in_flow:
        return _remove_from_brackets(site, site.parent.items)
    return [_remove_from_block(site, site.node.span._replace(start=dash_of(site.node)))]


def _remove_from_block(site: EditSite, field: Span) -> Splice:
    source = site.source
    end_of_line = line_end(source, field.end)

    lines_left = comments_in(site.node, end_of_line)
    if len(site.parent.children) == 1:
        lines_left.append("{}" if site.parent.is_map else "[]")  # Without this, it would become null.
    if lines_left:
        return Splice(field.start, end_of_line, site.new_line_under(field.start).join(lines_left))

    if not is_first_on_line(source, field.start):
        # It is the first field of a list's item. What follows moves up, to stand after the dash.
        space = _SPACE.match(source.text, field.end)
        return deletion(field.start, space.end() if space else field.end)

    start_of_line = line_start(source, field.start)
    if end_of_line == len(source.text):
        # The last line has no line break of its own, so the one before it goes.
        end_of_previous_line = len(source.text[:start_of_line].rstrip("\r\n"))
        return deletion(end_of_previous_line, end_of_line)
    return deletion(start_of_line, next_line_start(source, field.end))


def _remove_from_brackets(site: EditSite, siblings: list[YamlNode]) -> list[Splice]:
    """One comma goes with the field: the one after it if possible, or else the one before it."""
    text = site.source.text
    field = site.node.entry_span
    position = siblings.index(site.node)
    is_last = position == len(siblings) - 1

    if not is_last and (comma := _COMMA_AND_SPACE.match(text, field.end)):
        return [deletion(field.start, comma.end())]
    if position == 0:
        comma = _COMMA.match(text, field.end)
        return [deletion(field.start, comma.end() if comma else field.end)]

    previous = siblings[position - 1]
    gap = text[previous.end : field.start]
    if "#" not in gap:
        return [deletion(previous.end, field.end)]
    comma_before_comment = previous.end + gap.index(",")
    return [deletion(comma_before_comment, comma_before_comment + 1), deletion(field.start, field.end)]
