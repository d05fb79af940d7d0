"""Turns an `AddBelow` or an `ExpandAlias` into the simpler edits that suit a document as it is by now."""

from typing import NamedTuple

from dralint.edits import AddBelow, AppendItems, Data, Edit, ExpandAlias, InsertField, ReplaceField, Route
from dralint.fixes.reasons import Declined, ReasonKind
from dralint.fixes.routes import existing_part, node_at
from dralint.source.nodes import YamlNode


class Addition(NamedTuple):
    """A simple edit, and the route from the document's root to its node."""

    edit: Edit
    route: Route


def next_addition(edit: AddBelow | ExpandAlias, root: YamlNode, start: Route) -> Addition | None:
    """None once all is there. `start` leads to the edit's node."""
    if isinstance(edit, ExpandAlias):
        alias = node_at(root, start)
        return Addition(_copy_in_place_of(alias, start), start) if _is_alias(alias) else None
    full_route = (*start, *edit.route)
    route = existing_part(root, full_route)
    node = node_at(root, route)
    if missing_keys := full_route[len(route) :]:
        return Addition(_create(node, missing_keys, edit), route)
    if isinstance(edit.value, dict):
        step = _add_field(node, edit.value)
    else:
        step = _add_items(node, route, edit.value if node.items else [*edit.inherited, *edit.value])
    return Addition(step, route) if step else None


def _create(parent: YamlNode, keys: Route, edit: AddBelow) -> Edit:
    if not parent.is_map or not all(isinstance(key, str) for key in keys):
        raise Declined(ReasonKind.WRONG_TYPE)
    value: Data = edit.value if isinstance(edit.value, dict) else [*edit.inherited, *edit.value]
    first_key, *deeper_keys = map(str, keys)
    for key in reversed(deeper_keys):
        value = {key: value}
    return InsertField(parent, first_key, value)


def _add_field(mapping: YamlNode, fields: dict[str, Data]) -> Edit | None:
    if not mapping.is_map:
        raise Declined(ReasonKind.WRONG_TYPE)
    for key, value in fields.items():
        if key not in mapping.fields:
            return InsertField(mapping, key, value)
        if mapping.get(key).plain() != value:
            raise Declined(ReasonKind.FIELD_EXISTS)
    return None


def _add_items(sequence: YamlNode, route: Route, items: list[Data]) -> Edit | None:
    """An alias becomes a copy, so that the list which it repeats stays as it is."""
    if not sequence.is_list:
        raise Declined(ReasonKind.WRONG_TYPE)
    present = sequence.plain()
    missing = [item for item in items if item not in present]
    if not missing:
        return None
    if _is_alias(sequence):
        return _copy_in_place_of(sequence, route)
    return AppendItems(sequence, missing)


def _is_alias(node: YamlNode) -> bool:
    return node.span.text.startswith("*")


def _copy_in_place_of(alias: YamlNode, route: Route) -> Edit:
    key = route[-1]
    if not isinstance(key, str):
        raise Declined(ReasonKind.SHARED_BY_ALIAS)
    return ReplaceField(alias, key, key, alias.plain())
