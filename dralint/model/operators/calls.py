"""Leaves out the items of a base that an object never calls, such as the unused templates of a workflow."""

from dralint.config.operators.description import CalledItems
from dralint.source.nodes import YamlNode


def without_uncalled_items(merged: YamlNode, base: YamlNode, description: CalledItems) -> YamlNode:
    """`merged` is the object with its base. The items that the object itself has written all stay."""
    spec = merged.get("spec")
    called = _called_names(spec, description)
    if called is None:
        return merged
    of_base = set(base.at("spec", description.list_key).items)
    items = spec.get(description.list_key)
    kept = [item for item in items.items if item not in of_base or _may_be_called(item, called)]
    if len(kept) == len(items.items):
        return merged
    return merged.with_path(("spec", description.list_key), items.with_value(kept))


def _may_be_called(item: YamlNode, called: set[str]) -> bool:
    name = item.get("name").text
    return name is None or name in called


def _called_names(spec: YamlNode, description: CalledItems) -> set[str] | None:
    """None if any item could be called: a name is a placeholder, or nothing says where to start."""
    items_by_name = {item.get("name").written: item for item in spec.get(description.list_key).items}
    called: set[str] = set()
    pending = [spec.without(description.list_key)]
    while pending:
        for key, node in pending.pop().walk():
            if key not in description.calling_keys or not node.written or node.written in called:
                continue
            if node.is_unknown:
                return None
            called.add(node.written)
            if node.written in items_by_name:
                pending.append(items_by_name[node.written])
    return called or None
