"""Makes an edit to plain data, which tells what the edited text must mean."""

from typing import Any

from dralint import edits
from dralint.edits import Edit, FieldEdit, Route
from dralint.fixes.reasons import Declined, ReasonKind
from dralint.source.nodes import YamlNode


def data_after(edit: Edit, root: YamlNode, route: Route) -> object:
    """The document's data, once the edit is made to the node at `route`."""
    # The list gives the root a parent, as every other node has.
    documents = [_with_sharing(root, {})]
    *steps_to_parent, last_step = (0, *route)
    parent: Any = documents
    for step in steps_to_parent:
        parent = parent[step]
    _edit_in_place(edit, parent, last_step)
    (document,) = documents
    return document


def _with_sharing(node: YamlNode, copies: dict[int, object]) -> object:
    """Plain data in which an alias is the same object as its anchor, so that an edit shows in both."""
    if not node.is_map and not node.is_list:
        return node.value
    if id(node.value) not in copies:
        fields = {key: _with_sharing(child, copies) for key, child in node.fields.items()}
        copies[id(node.value)] = fields if node.is_map else [_with_sharing(item, copies) for item in node.items]
    return copies[id(node.value)]


def _edit_in_place(edit: Edit, parent: Any, step: str | int) -> None:
    value = parent[step]
    match edit:
        case edits.SetValue():
            parent[step] = edit.value
        case edits.RewriteString():
            parent[step] = value[: edit.start] + edit.text + value[edit.end :]
        case edits.AppendItems():
            value.extend(edit.items)
        case edits.InsertField():
            if value.get(edit.key) is not None:
                raise Declined(ReasonKind.CHANGED_BY_OTHER_EDIT)
            value[edit.key] = edit.value
        case edits.NestFields():
            value[edit.under] = {key: value.pop(key) for key in edit.fields}
        case edits.RemoveItem():
            del parent[step]
        case edits.RenameField() | edits.RemoveField() | edits.ReplaceField() | edits.LiftFields():
            del parent[step]
            new_fields = _fields_in_place_of(edit, value)
            if new_fields.keys() & parent.keys():
                raise Declined(ReasonKind.FIELD_EXISTS)
            parent.update(new_fields)


def _fields_in_place_of(edit: FieldEdit, old_value: Any) -> dict[str, object]:
    match edit:
        case edits.RenameField():
            return {edit.new_key: old_value}
        case edits.ReplaceField():
            return {edit.new_key: edit.value}
        case edits.LiftFields():
            return old_value or {}
        case edits.RemoveField():
            return {}
