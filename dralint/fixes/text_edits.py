"""Works out the splices for an edit.

The functions here handle the usual layouts. For an unusual one they may give wrong text, which `Draft` then refuses.
"""

from dralint import edits
from dralint.edits import Data, Edit
from dralint.fixes.layout import column, dash_of, fields_in_order, is_first_on_line, last_line_end
from dralint.fixes.nesting import lift_fields, nest_fields
from dralint.fixes.reasons import Declined, ReasonKind
from dralint.fixes.removal import remove_field, remove_item
from dralint.fixes.splices import EditSite, Splice, insertion
from dralint.fixes.style import escaped_for, quoted_like
from dralint.source.nodes import YamlNode
from dralint.source.string_positions import character_ranges


def splices_for(edit: Edit, site: EditSite) -> list[Splice]:
    """`site.node` is the edit's node in the current text, where earlier edits may have moved it."""
    match edit:
        case edits.SetValue():
            return [_set_value(site.node, edit.value)]
        case edits.RewriteString():
            return [_rewrite_string(site.node, edit)]
        case edits.RenameField():
            return [_rename_field(site.node, edit.new_key)]
        case edits.ReplaceField():
            return [_replace_field(site, edit.new_key, edit.value)]
        case edits.InsertField():
            return [_insert_field(site, edit.key, edit.value)]
        case edits.AppendItems():
            return [_append_items(site, edit.items)]
        case edits.RemoveField():
            return remove_field(site)
        case edits.RemoveItem():
            return remove_item(site)
        case edits.AddBelow() | edits.ExpandAlias():
            raise AssertionError("a draft turns it into simpler edits")
        case edits.NestFields():
            return nest_fields(site, edit.fields.keys(), edit.under)
        case edits.LiftFields():
            return lift_fields(site)


def _set_value(node: YamlNode, value: str) -> Splice:
    old_text = node.span.text
    if not old_text or old_text.startswith(("|", ">")):
        raise Declined(ReasonKind.BLOCK_SCALAR)
    return Splice(node.start, node.end, quoted_like(old_text, value))


def _rewrite_string(node: YamlNode, edit: edits.RewriteString) -> Splice:
    characters = character_ranges(node)
    if not characters:
        raise Declined(ReasonKind.STRING_NOT_WRITTEN_HERE)
    first = characters[edit.start]
    last = characters[edit.end - 1]
    return Splice(first.start, last.end, escaped_for(node.source.text[node.start], edit.text))


def _rename_field(node: YamlNode, new_key: str) -> Splice:
    return Splice(node.key_start, node.key_end, quoted_like(node.key_span.text, new_key))


def _replace_field(site: EditSite, key: str, value: Data) -> Splice:
    old = site.node.entry_span
    if site.is_in_flow:
        text = site.style.flow_fields({key: value})
    else:
        text = site.style.block({key: value}, indent=column(site.source, old.start))
    return Splice(old.start, old.end, text)


def _insert_field(site: EditSite, key: str, value: Data) -> Splice:
    if key in site.node.fields:  # Its value is null.
        return _replace_field(site.field(key), key, value)
    if not site.node.fields:
        return _add_to_empty_brackets(site.node, site.style.flow_fields({key: value}))
    last = fields_in_order(site.node)[-1]
    if site.has_flow_children:
        return _add_after_comma(site, last.key_start, last.end, site.style.flow_fields({key: value}))
    return _add_lines(site, {key: value}, aligned_with=last.key_start)


def _append_items(site: EditSite, items: list[Data]) -> Splice:
    if not site.node.items:
        return _add_to_empty_brackets(site.node, site.style.flow_items(items))
    last = site.node.items[-1]
    if site.has_flow_children:
        return _add_after_comma(site, last.start, last.end, *map(site.style.flow, items))
    return _add_lines(site, items, aligned_with=dash_of(last))


def _add_to_empty_brackets(node: YamlNode, text: str) -> Splice:
    closing_bracket = node.end - 1
    return insertion(closing_bracket, text)


def _add_after_comma(site: EditSite, last_start: int, last_end: int, *texts: str) -> Splice:
    """Each new text gets a line of its own if the last field or item has one."""
    gap = site.new_line_under(last_start) if is_first_on_line(site.source, last_start) else " "
    return insertion(last_end, "".join("," + gap + text for text in texts))


def _add_lines(site: EditSite, value: Data, *, aligned_with: int) -> Splice:
    """Add below the node's last line, so that a comment on that line stays where it is."""
    lines = site.style.block(value, indent=column(site.source, aligned_with))
    return insertion(last_line_end(site.node), site.new_line_under(aligned_with) + lines)
