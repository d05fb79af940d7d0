"""The fields of Kustomize's own files. Kustomize accepts their keys in any letter case, and refuses other keys."""

from typing import NamedTuple, TypeAlias

from dralint.bundles.kustomize.refusal import Refusal
from dralint.source.nodes import YamlNode
from dralint.words import closest, quote


class ListOf(NamedTuple):
    """The shape of a list."""

    item: "Shape"


class MapOf(NamedTuple):
    """The shape of a mapping whose keys are free, such as labels."""

    value: "Shape"


Shape: TypeAlias = type | ListOf | MapOf | dict[str, "Shape"]
"""A dict gives the fields of a mapping, and a type stands for a scalar. `object` allows anything."""

_STRINGS = ListOf(str)
_STRING_MAP = MapOf(str)
_KIND: dict[str, Shape] = {"group": str, "version": str, "kind": str}
_OBJECT_ID: dict[str, Shape] = {**_KIND, "name": str, "namespace": str}
_SELECTOR: Shape = {**_OBJECT_ID, "labelSelector": str, "annotationSelector": str}
_FIELD_SPECS = ListOf({**_KIND, "path": str, "create": bool})
_PATCHES = ListOf(
    {"path": str, "patch": str, "target": _SELECTOR, "options": {"allowNameChange": bool, "allowKindChange": bool}}
)
_IMAGES = ListOf({"name": str, "newName": str, "newTag": str, "tagSuffix": str, "digest": str})
_LABELS: Shape = {
    "pairs": _STRING_MAP,
    "includeSelectors": bool,
    "includeTemplates": bool,
    "includeVolumeClaimTemplates": bool,
    "fields": _FIELD_SPECS,
}
_GENERATOR_OPTIONS: Shape = {
    "labels": _STRING_MAP,
    "annotations": _STRING_MAP,
    "disableNameSuffixHash": bool,
    "immutable": bool,
}
_GENERATOR: dict[str, Shape] = {
    **dict.fromkeys(["name", "namespace", "behavior", "env"], str),
    **dict.fromkeys(["literals", "files", "envs"], _STRINGS),
    "options": _GENERATOR_OPTIONS,
}
_HELM_CHART: Shape = {
    **dict.fromkeys(["name", "version", "repo", "releaseName", "namespace", "nameTemplate", "kubeVersion"], str),
    **dict.fromkeys(["includeCRDs", "skipHooks", "skipTests", "debug", "devel"], bool),
    "valuesFile": str,
    "valuesInline": MapOf(object),
    "valuesMerge": str,
    "additionalValuesFiles": _STRINGS,
    "apiVersions": _STRINGS,
}
_FIELD_OPTIONS: Shape = {"delimiter": str, "index": int, "encoding": str, "create": bool}

REPLACEMENT: Shape = {
    "path": str,
    "source": {**_OBJECT_ID, "fieldPath": str, "options": _FIELD_OPTIONS},
    "sourceValue": str,
    "targets": ListOf(
        {"select": _SELECTOR, "reject": ListOf(_SELECTOR), "fieldPaths": _STRINGS, "options": _FIELD_OPTIONS}
    ),
}
CONFIGURATION: Shape = {
    **dict.fromkeys(["namePrefix", "nameSuffix", "namespace", "replicas"], _FIELD_SPECS),
    "nameReference": ListOf({**_KIND, "fieldSpecs": _FIELD_SPECS}),
}
"""The parts of a file under `configurations` that dralint follows."""
KUSTOMIZATION: Shape = {
    **dict.fromkeys(["apiVersion", "kind", "namespace", "namePrefix", "nameSuffix"], str),
    **dict.fromkeys(["resources", "bases", "components", "crds", "configurations", "buildMetadata"], _STRINGS),
    **dict.fromkeys(["patchesStrategicMerge", "generators", "transformers", "validators"], _STRINGS),
    **dict.fromkeys(["commonLabels", "commonAnnotations", "openapi"], _STRING_MAP),
    "metadata": {"name": str, "namespace": str, "labels": _STRING_MAP, "annotations": _STRING_MAP},
    "labels": ListOf(_LABELS),
    "patches": _PATCHES,
    "patchesJson6902": _PATCHES,
    "images": _IMAGES,
    "imageTags": _IMAGES,
    "replacements": ListOf(REPLACEMENT),
    "replicas": ListOf({"name": str, "count": int}),
    "vars": ListOf(object),
    "sortOptions": MapOf(object),
    "configMapGenerator": ListOf(_GENERATOR),
    "secretGenerator": ListOf({**_GENERATOR, "type": str}),
    "generatorOptions": _GENERATOR_OPTIONS,
    "helmGlobals": {"chartHome": str, "configHome": str},
    "helmCharts": ListOf(_HELM_CHART),
    "helmChartInflationGenerator": ListOf(object),
}
_TYPE_NAMES = {str: "a string", int: "a whole number", bool: "true or false"}


class FieldReader:
    """Reads YAML as it was meant, with each key in its usual spelling, and collects the mistakes."""

    def __init__(self) -> None:
        self.mistakes: list[Refusal] = []

    def read(self, node: YamlNode, shape: Shape, name: str = "the file") -> YamlNode:
        """`name` is what a message calls the node."""
        if type(node.value) is shape or shape is object or not node.present or node.is_unknown:
            return node
        if isinstance(shape, type):
            help = "put it in quotes" if shape is str and not (node.is_map or node.is_list) else ""
            return self._refuse(node, f"{name} must be {_TYPE_NAMES[shape]}", help)
        if isinstance(shape, ListOf):
            return self._read_list(node, shape, name)
        if not node.is_map:
            help = f"write `path: {node.written}`" if _could_be_path(node, shape) else ""
            return self._refuse(node, f"{name} must be a mapping", help)
        if isinstance(shape, MapOf):
            return node.with_value({key: self.read(child, shape.value, key) for key, child in node.fields.items()})
        return self._read_fields(node, shape)

    def _read_list(self, node: YamlNode, shape: ListOf, name: str) -> YamlNode:
        if not node.is_list:
            self._refuse(node, f"{name} must be a list", "start each item on a line of its own, with `- `")
            return node.with_value([node])
        item_name = f"an item of {name}"
        items = [self.read(item, shape.item, item_name) for item in node.items]
        return node if items == node.items else node.with_value(items)

    def _read_fields(self, node: YamlNode, shapes: dict[str, Shape]) -> YamlNode:
        fields = {}
        for key, child in node.fields.items():
            field = key if key in shapes else self._intended_field(node, key, shapes)
            fields[field] = self.read(child, shapes.get(field, object), field)
        return node if fields == node.fields else node.with_value(fields)

    def _intended_field(self, parent: YamlNode, key: str, shapes: dict[str, Shape]) -> str:
        for field in shapes:
            if field.lower() == key.lower():
                return key if field in parent.fields else field
        intended = closest(key, shapes)
        help = f"did you mean {quote(intended)}?" if intended else "remove it, or check its indentation"
        self.mistakes.append(Refusal(parent.get(key).key_span, f"Kustomize has no field {quote(key)} here", help))
        return intended if intended and intended not in parent.fields else key

    def _refuse(self, node: YamlNode, message: str, help: str) -> YamlNode:
        self.mistakes.append(Refusal(node.head_span, message, help))
        return node


def _could_be_path(node: YamlNode, shape: Shape) -> bool:
    return isinstance(shape, dict) and "path" in shape and bool(node.written) and "\n" not in node.written
