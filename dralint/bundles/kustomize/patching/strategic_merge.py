"""Strategic merge patches. They are applied to nodes, so that each value keeps the place that supplied it."""

from dralint.source.nodes import ABSENT, YamlNode

# Kustomize merges only the lists that its built-in schema knows. That schema is older than DRA,
# so `resourceClaims` and `claims` are replaced whole.
_MERGE_KEYS = {
    "containers": "name",
    "initContainers": "name",
    "ephemeralContainers": "name",
    "env": "name",
    "volumes": "name",
    "volumeMounts": "mountPath",
    "topologySpreadConstraints": "topologyKey",
}
OTHER_MERGED_LISTS = frozenset(
    [
        "ports",
        "imagePullSecrets",
        "hostAliases",
        "volumeDevices",
        "finalizers",
        "ownerReferences",
        "secrets",
        "webhooks",
    ]
)
"""Kustomize merges these too. They do not matter for devices, and are replaced here."""
_DIRECTIVE = "$patch"
_ORDER_DIRECTIVE = "$setElementOrder"


def merge(base: YamlNode, patch: YamlNode, *, is_built_in_kind: bool, field: str = "") -> YamlNode:
    """The patched node, or ABSENT if the patch deletes it. `field` is the key that both nodes are under."""
    if not patch.present or patch.get(_DIRECTIVE).value == "delete":
        return ABSENT
    if patch.is_map:
        return _merge_map(base, patch, is_built_in_kind=is_built_in_kind)
    if patch.is_list and is_built_in_kind and field in _MERGE_KEYS:
        return _merge_list(base, patch, _MERGE_KEYS[field])
    return patch


def _merge_map(base: YamlNode, patch: YamlNode, *, is_built_in_kind: bool) -> YamlNode:
    if not base.is_map or patch.get(_DIRECTIVE).value == "replace":
        base = patch.with_value({})
    fields = dict(base.fields)
    for field, child in patch.fields.items():
        if field == _DIRECTIVE or field.startswith(_ORDER_DIRECTIVE):
            continue
        merged = merge(base.get(field), child, is_built_in_kind=is_built_in_kind, field=field)
        if merged is ABSENT:
            fields.pop(field, None)
        else:
            fields[field] = merged
    return base.with_value(fields)


def _merge_list(base: YamlNode, patch: YamlNode, merge_key: str) -> YamlNode:
    """The items of the patch come first, and then the items that it does not name."""
    # An item that holds nothing but a directive applies to the whole list.
    directives = [item.get(_DIRECTIVE).value for item in patch.items if len(item.fields) == 1]
    if "delete" in directives:
        return ABSENT
    base_items = [] if "replace" in directives else base.items
    unpatched_by_key = {repr(item.get(merge_key).value): item for item in reversed(base_items)}

    patched = []
    used_items = set()
    for patch_item in patch.items:
        if not patch_item.get(merge_key).present:
            continue
        base_item = unpatched_by_key.pop(repr(patch_item.get(merge_key).value), ABSENT)
        used_items.add(base_item)
        merged = merge(base_item, patch_item, is_built_in_kind=True)
        if merged is not ABSENT:
            patched.append(merged)

    place = base if base.is_list else patch
    return place.with_value(patched + [item for item in base_items if item not in used_items])
