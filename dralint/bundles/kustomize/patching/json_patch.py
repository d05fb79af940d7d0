"""JSON patches (RFC 6902). They are applied to nodes, so that each value keeps the place that supplied it."""

from enum import Enum

from dralint.kube.json_pointer import steps_of
from dralint.source.nodes import ABSENT, YamlNode
from dralint.words import quote, suggest

_END_OF_LIST = "-"
_MAX_INDEX_LENGTH = 9
"""No list is long enough for a longer index, and `int` refuses a very long text."""
_OPERATIONS = ("add", "replace", "remove", "move", "copy", "test")


class PatchError(Exception):
    """An operation cannot be applied. The text says why."""

    def __init__(self, cause: str, help: str, *, field: str = "path", is_certain: bool = True) -> None:
        super().__init__(cause)
        self.help = help
        self.field = field
        """The field of the operation that has to change."""
        self.is_certain = is_certain
        """False if it may apply once a placeholder is filled in."""


class _Change(Enum):
    """The operations that change one place. `move` and `copy` are made of these."""

    ADD = "add"
    REPLACE = "replace"
    REMOVE = "remove"


def apply_operation(root: YamlNode, operation: YamlNode) -> YamlNode:
    """An object after one operation of a patch."""
    try:
        return _apply(root, operation)
    except PatchError as error:
        if operation.is_unknown or any(operation.get(field).is_unknown for field in ("op", "path", "from")):
            error.is_certain = False
        raise


def _apply(root: YamlNode, operation: YamlNode) -> YamlNode:
    name = operation.get("op").written
    if name not in _OPERATIONS:
        help = suggest(name, _OPERATIONS, "set op to add, replace, remove, move, copy or test")
        raise PatchError(f"there is no operation {quote(name)}", help, field="op")
    path = _split_pointer(operation, "path")
    value = operation.get("value")

    if name == "test":
        found = _read_or_null(root, path)
        if found.plain() != value.plain():
            is_certain = not found.holds_unknown() and not value.holds_unknown()
            raise PatchError("its test fails", "correct the value or the path", field="value", is_certain=is_certain)
        return root
    if name in ("move", "copy"):
        root, value = _take(root, operation, removes=name == "move")
        name = "add"
    if value is ABSENT:
        value = operation.with_value(None)
    return _change(root, path, _Change(name), value)


def _take(root: YamlNode, operation: YamlNode, *, removes: bool) -> tuple[YamlNode, YamlNode]:
    """The object after the first half of a `move` or a `copy`, and the value at `from`."""
    try:
        steps = _split_pointer(operation, "from")
        value = _read_or_null(root, steps)
        if not removes:
            return root, value
        if not steps:
            raise PatchError("the whole object cannot be moved", "name a field")
        return _change(root, steps, _Change.REMOVE, value), value
    except PatchError as error:
        error.field = "from"
        raise


def _split_pointer(operation: YamlNode, field: str) -> list[str]:
    """The steps of a JSON pointer such as `/spec/containers/0`."""
    pointer = operation.get(field)
    if pointer.value != "" and "/" not in pointer.written:
        raise PatchError(f"its {field} is not a JSON pointer", f"write a {field} such as /spec/replicas")
    return steps_of(pointer.written)


def _read_or_null(node: YamlNode, steps: list[str]) -> YamlNode:
    """Unlike the RFC, Kustomize takes a last key that does not exist as null."""
    if not steps:
        return node
    *leading_steps, last_step = steps
    for step in leading_steps:
        node = _child(node, step)
    return node.get(last_step) if node.is_map else _child(node, last_step)


def _child(node: YamlNode, step: str, *, next_step: str = "") -> YamlNode:
    if node.is_list:
        return node.items[_parse_index(node, step)]
    if not node.get(step).present:
        raise _missing_field(node, step, next_step)
    return node.get(step)


def _missing_field(parent: YamlNode, key: str, next_step: str = "") -> PatchError:
    if next_step in (_END_OF_LIST, "0"):
        help = f"add the whole list: end the path at {key}, and make the value a list"
    elif next_step:
        help = f"add {key} first, or correct the path"
    else:
        help = "correct the path, or remove the operation"
    is_certain = not parent.is_unknown and not any("$" in known or "{{" in known for known in parent.fields)
    return PatchError(f"there is no field {key}", suggest(key, parent.fields, help), is_certain=is_certain)


def _change(node: YamlNode, steps: list[str], change: _Change, value: YamlNode) -> YamlNode:
    if not steps:
        return value
    step, *deeper_steps = steps
    if deeper_steps:
        next_step = deeper_steps[0] if change is _Change.ADD else ""
        value = _change(_child(node, step, next_step=next_step), deeper_steps, change, value)
        change = _Change.REPLACE
    if node.is_list:
        return _change_item(node, step, change, value)
    return _change_field(node, step, change, value)


def _change_item(node: YamlNode, step: str, change: _Change, value: YamlNode) -> YamlNode:
    items = list(node.items)
    if change is _Change.REMOVE:
        del items[_parse_index(node, step)]
    elif change is _Change.REPLACE:
        items[_parse_index(node, step)] = value
    elif step == _END_OF_LIST:
        items.append(value)
    else:
        items.insert(_parse_index(node, step, allow_end=True), value)
    return node.with_value(items)


def _change_field(node: YamlNode, key: str, change: _Change, value: YamlNode) -> YamlNode:
    """Unlike the RFC, Kustomize lets `replace` set a field that does not exist."""
    if change is _Change.REMOVE and key in node.fields:
        return node.without(key)
    if change is not _Change.REMOVE and node.is_map:
        return node.with_field(key, value)
    raise _missing_field(node, key)


def _parse_index(node: YamlNode, step: str, *, allow_end: bool = False) -> int:
    """An index into a list. A negative one counts from the end; `allow_end` accepts the place after the last item."""
    places = len(node.items) + 1 if allow_end else len(node.items)
    if step.removeprefix("-").isdecimal() and len(step) <= _MAX_INDEX_LENGTH and -places <= int(step) < places:
        return int(step) % places
    help = f"use an index from 0 to {places - 1}" if places else "the list is empty, so add the item instead"
    is_certain = not any(item.is_unknown for item in node.items)
    raise PatchError(f"the list has no item {step}", help, is_certain=is_certain)
