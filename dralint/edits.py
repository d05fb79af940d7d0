"""The changes to YAML data of which a fix is made.

An edit says what the data should become. The package `fixes` works out the text for it, or declines.
Checks make edits with the functions at the end of this module.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple, TypeAlias

from dralint.source.nodes import YamlNode

Data: TypeAlias = "str | int | bool | Sequence[Data] | Mapping[str, Data] | None"
"""A new value, as ordinary lists and dicts."""

Route = tuple[str | int, ...]
"""The keys and list indexes that lead from one node to another below it."""


class SetValue(NamedTuple):
    """An edit that replaces a scalar with a string."""

    node: YamlNode
    value: str


class RewriteString(NamedTuple):
    """An edit that replaces the characters from `start` up to `end` inside a string."""

    node: YamlNode
    start: int
    end: int
    text: str


class RenameField(NamedTuple):
    """An edit that gives a field another key. `node` is the field's value."""

    node: YamlNode
    key: str
    new_key: str


class RemoveField(NamedTuple):
    """An edit that removes a field. `node` is the field's value."""

    node: YamlNode
    key: str


class ReplaceField(NamedTuple):
    """An edit that puts another field in the place of one. `node` is the old field's value."""

    node: YamlNode
    key: str
    new_key: str
    value: Data


class InsertField(NamedTuple):
    """An edit that adds a field to the mapping `node`, or fills in one that is null."""

    node: YamlNode
    key: str
    value: Data


class AppendItems(NamedTuple):
    """An edit that adds items to the end of the list `node`."""

    node: YamlNode
    items: list[Data]


class RemoveItem(NamedTuple):
    """An edit that removes the item `node` from its list. Of several in one list, the last must be removed first."""

    node: YamlNode


class AddBelow(NamedTuple):
    """An edit that adds items to the list, or fields to the mapping, that `route` leads to from `node`.

    It creates what is missing on the way, and leaves out what is there already, also after an earlier edit.
    """

    node: YamlNode
    route: Route
    value: list[Data] | dict[str, Data]
    inherited: Sequence[Data] = ()
    """The items that come first if the list is new, because it then replaces the list that holds them."""


class ExpandAlias(NamedTuple):
    """An edit that replaces an alias, the value of a field, with a copy. It does nothing if that is done already."""

    node: YamlNode


class NestFields(NamedTuple):
    """An edit that moves some fields of the mapping `node` below a new, or empty, field."""

    node: YamlNode
    under: str
    fields: dict[str, YamlNode]


class LiftFields(NamedTuple):
    """An edit that replaces a field with the fields that it holds. `node` is the field's value."""

    node: YamlNode
    key: str


FieldEdit = RenameField | RemoveField | ReplaceField | LiftFields
"""The edits that take a key out of its mapping."""

Edit = (
    SetValue | RewriteString | InsertField | AppendItems | RemoveItem | AddBelow | ExpandAlias | NestFields | FieldEdit
)


def at_written_place(edit: Edit) -> Edit | None:
    """An edit of rendered text, moved to the values that the text was printed from. None if there are none."""
    changes_only_a_scalar = isinstance(edit, SetValue | RewriteString)
    node = edit.node.source.written_node(edit.node, with_key=not changes_only_a_scalar)
    if node is None:
        return None
    if isinstance(edit, NestFields):
        return NestFields(node, edit.under, {key: node.get(key) for key in edit.fields})
    return edit._replace(node=node)


def set_value(node: YamlNode, value: str) -> Edit:
    return SetValue(node, value)


def rewrite(node: YamlNode, start: int, end: int, text: str) -> Edit:
    return RewriteString(node, start, end, text)


def rename(parent: YamlNode, key: str, new: str) -> Edit:
    return RenameField(parent.get(key), key, new)


def remove(parent: YamlNode, key: str) -> Edit:
    return RemoveField(parent.get(key), key)


def replace_entry(parent: YamlNode, key: str, new: str, value: Data) -> Edit:
    return ReplaceField(parent.get(key), key, new, value)


def insert(parent: YamlNode, key: str, value: Data) -> Edit:
    return InsertField(parent, key, value)


def append(sequence: YamlNode, *items: Data) -> Edit:
    return AppendItems(sequence, list(items))


def nest(parent: YamlNode, keys: list[str], under: str) -> Edit:
    return NestFields(parent, under, {key: parent.get(key) for key in keys})


def lift(parent: YamlNode, key: str) -> Edit:
    return LiftFields(parent.get(key), key)


def add_to_list(parent: YamlNode, path: tuple[str, ...], *items: Data) -> Edit:
    """Append to the list at `path`, and create whatever part of the path is missing."""
    if not path:
        return append(parent, *items)
    key, *deeper_keys = path
    if parent.get(key).present:
        return add_to_list(parent.get(key), tuple(deeper_keys), *items)
    value: Data = list(items)
    for deeper_key in reversed(deeper_keys):
        value = {deeper_key: value}
    return insert(parent, key, value)


def remove_limit(container: YamlNode, *names: str) -> tuple[Edit, ...]:
    """Remove resources from `limits` and `requests`. A mapping that would be left empty is removed too."""
    return remove_amounts(container.get("resources"), *names)


def remove_amounts(resources: YamlNode, *names: str) -> tuple[Edit, ...]:
    """Like `remove_limit`, for the mapping that holds `limits` and `requests`."""
    edits = []
    for key in ("limits", "requests"):
        amounts = resources.get(key)
        removed = [name for name in amounts.fields if name in names]
        if removed and len(removed) == len(amounts.fields):
            edits.append(remove(resources, key))
        else:
            edits.extend(remove(amounts, name) for name in removed)
    return tuple(edits)
