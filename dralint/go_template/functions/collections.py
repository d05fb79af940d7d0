"""The template functions for lists and mappings. The members keep the places where they were written."""

from collections.abc import Sequence

from dralint.go_template.budget import Budget, TemplateError
from dralint.go_template.functions.kinds import Function, computing, rearranging, selecting
from dralint.go_template.values import (
    UNKNOWN_VALUE,
    OwnMap,
    as_decoded,
    has_unknown_members,
    look_up,
    merge_maps,
    parse_text,
)
from dralint.source.nodes import ABSENT, YamlNode, wrap


def _list(items: Sequence[YamlNode]) -> YamlNode:
    return ABSENT.with_value(list(items))


def _items(value: YamlNode) -> list[YamlNode]:
    if not value.is_list:
        raise TemplateError("a function for lists is given something else")
    return value.items


def _index(value: YamlNode, *keys: YamlNode) -> YamlNode:
    for key in keys:
        if value.is_unknown or key.is_unknown:
            return UNKNOWN_VALUE
        if value.is_map:
            value = look_up(value, key.written)
        elif key.integer is not None and 0 <= key.integer < len(value.items):
            value = as_decoded(value.items[key.integer])
        else:
            raise TemplateError("an index is out of range")
    return value


def _slice(value: YamlNode, start: YamlNode = ABSENT, end: YamlNode = ABSENT) -> YamlNode:
    return ABSENT.with_value(value.value[start.integer : end.integer])


def _item_at(value: YamlNode, position: int) -> YamlNode:
    return as_decoded(value.items[position]) if _items(value) else ABSENT


def _get(mapping: YamlNode, key: YamlNode) -> YamlNode:
    value = _index(mapping, key)
    return wrap("") if value is ABSENT else value


def _has_key(mapping: YamlNode, key: YamlNode) -> YamlNode:
    if key.written in mapping.fields:
        return wrap(True)
    return UNKNOWN_VALUE if key.is_unknown or has_unknown_members(mapping) else wrap(False)


def _dig(*arguments: YamlNode) -> YamlNode:
    *keys, fallback, value = arguments
    for key in keys:
        value = _index(value, key)
        if value is ABSENT:
            return fallback
    return value


def _dict(*arguments: YamlNode) -> YamlNode:
    keys = arguments[::2]
    if any(key.is_unknown for key in keys):
        return UNKNOWN_VALUE
    values = [*arguments[1::2], wrap("")]
    return OwnMap({key.written: value for key, value in zip(keys, values, strict=False)})


def _with_keys(mapping: YamlNode, keys: Sequence[YamlNode], *, wanted: bool) -> YamlNode:
    names = {key.written for key in keys}
    return OwnMap({name: value for name, value in mapping.fields.items() if (name in names) == wanted})


def _set(mapping: YamlNode, key: YamlNode, value: YamlNode) -> YamlNode:
    return _change(mapping, {**mapping.fields, key.written: value})


def _change(mapping: YamlNode, fields: dict[str, YamlNode]) -> YamlNode:
    if not isinstance(mapping, OwnMap):
        raise TemplateError("dralint does not follow a change to the parameters")
    mapping.replace_value(fields)
    return mapping


def _merging(*, overwrites: bool) -> Function:
    def merge(arguments: Sequence[YamlNode], budget: Budget) -> YamlNode:
        if any(map(has_unknown_members, arguments)):
            return UNKNOWN_VALUE
        target, *sources = arguments
        merged = target
        for source in sources:
            if source.present:
                weak, strong = (merged, source) if overwrites else (source, merged)
                merged = merge_maps(weak, strong, budget)
        if isinstance(target, OwnMap):
            return _change(target, merged.fields)
        return OwnMap(merged.fields)

    return merge


def _parse(arguments: Sequence[YamlNode], budget: Budget) -> YamlNode:
    (text,) = arguments
    if text.is_unknown:
        return UNKNOWN_VALUE
    documents = parse_text(text, budget)
    if documents is None:
        raise TemplateError("a string is not valid YAML")
    return documents[0] if documents else OwnMap({})


def _unique(items: list[object]) -> list[object]:
    return list({repr(item): item for item in items}.values())


FUNCTIONS: dict[str, Function] = {
    "index": selecting(_index),
    "len": rearranging(lambda value: wrap(len(value.value))),
    "slice": rearranging(_slice),
    "list": selecting(lambda *items: _list(items)),
    "tuple": selecting(lambda *items: _list(items)),
    "first": rearranging(lambda value: _item_at(value, 0)),
    "last": rearranging(lambda value: _item_at(value, -1)),
    "rest": rearranging(lambda value: _list(_items(value)[1:])),
    "initial": rearranging(lambda value: _list(_items(value)[:-1])),
    "reverse": rearranging(lambda value: _list(_items(value)[::-1])),
    "compact": rearranging(lambda value: _list([item for item in _items(value) if item.value])),
    "append": rearranging(lambda value, item: _list([*_items(value), item])),
    "prepend": rearranging(lambda value, item: _list([item, *_items(value)])),
    "concat": rearranging(lambda *values: _list([item for value in values for item in _items(value)])),
    "has": computing(lambda item, items: item in (items or [])),
    "without": computing(lambda items, *unwanted: [item for item in items if item not in unwanted]),
    "uniq": computing(_unique),
    "dict": selecting(_dict),
    "get": selecting(_get),
    "hasKey": selecting(_has_key),
    "dig": selecting(_dig),
    "keys": rearranging(lambda *mappings: wrap([key for mapping in mappings for key in mapping.fields])),
    "values": rearranging(lambda mapping: _list(mapping.children)),
    "pick": rearranging(lambda mapping, *keys: _with_keys(mapping, keys, wanted=True)),
    "omit": rearranging(lambda mapping, *keys: _with_keys(mapping, keys, wanted=False)),
    "set": selecting(_set),
    "unset": selecting(lambda mapping, key: _change(mapping, mapping.without(key.written).fields)),
    "deepCopy": selecting(lambda value: OwnMap(value.fields) if value.is_map else value),
    "merge": _merging(overwrites=False),
    "mergeOverwrite": _merging(overwrites=True),
    "fromYaml": _parse,
    "fromYamlArray": _parse,
    "fromJson": _parse,
}
