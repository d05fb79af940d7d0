"""Runs the validation: first a quick check of our own, then the jsonschema library if that check is not sure."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from dralint.schema_validation.errors import SchemaError, explain
from dralint.schema_validation.formats import FORMATS
from dralint.source.nodes import YamlNode
from dralint.source.text import Span

if TYPE_CHECKING:
    from jsonschema import ValidationError

Schema = dict[str, Any]

_ANY_STRING = {"type": "string"}
_JSON_TYPES = {dict: "object", list: "array", str: "string", int: "integer", float: "number", bool: "boolean"}
_QUICK_KEYWORDS = frozenset(
    ["type", "properties", "additionalProperties", "items", "format", "description", "$defs", "$schema", "$comment"]
)
"""The keywords that the quick check understands."""


def resolve(schema: Schema, root: Schema) -> Schema:
    """Follow a schema that is only a `$ref` to its definition in `root`. Any other schema is returned as it is."""
    if "$ref" not in schema or len(schema) > 1:
        return schema
    definition: Schema = root["$defs"][schema["$ref"].removeprefix("#/$defs/")]
    return definition


def schema_errors(node: YamlNode, schema: Schema, root: Schema | None = None, title: str = "this") -> list[SchemaError]:
    """All the ways in which `node` does not match `schema`. Messages call the node itself `title`.

    `root` holds the `$defs`, if `schema` does not. Nothing outside it is ever fetched.
    """
    root = root or schema
    if _is_clearly_valid(node, schema, root):
        return []
    # What a list item lacks is shown at its first key, which may have an error of its own.
    error_by_place: dict[tuple[Span, YamlNode], SchemaError] = {}
    for library_error in _run_jsonschema(node, schema, root):
        for error in explain(library_error, node, title):
            error_by_place.setdefault((error.span, error.node), error)
    return _without_effects_of_unknown_fields(list(error_by_place.values()))


def _without_effects_of_unknown_fields(errors: list[SchemaError]) -> list[SchemaError]:
    """Report one mistake once.

    A field is not reported as missing if an unknown field beside it is a typo of it. An unknown field that is like
    no known one hides the other complaints about its mapping as a whole.
    """
    typos = set()
    mappings_with_strange_fields = set()
    for error in errors:
        field = error.unknown_field
        if field is None or not field.key:
            continue
        if field.suggestion is None:
            mappings_with_strange_fields.add(field.parent)
        else:
            typos.add((field.parent, field.suggestion))

    def is_effect(error: SchemaError) -> bool:
        if error.unknown_field is not None:
            return False
        if error.missing_field is not None:
            return (error.node, error.missing_field) in typos
        return error.node in mappings_with_strange_fields

    return [error for error in errors if not is_effect(error)]


def _run_jsonschema(node: YamlNode, schema: Schema, root: Schema) -> Iterator[ValidationError]:
    from jsonschema import Draft202012Validator, FormatChecker
    from referencing import Registry

    format_checker = FormatChecker(formats=())
    for name, value_format in FORMATS.items():
        format_checker.checks(name)(value_format.accepts)
    complete_schema = {**schema, "$defs": root.get("$defs", {})}
    validator = Draft202012Validator(complete_schema, format_checker=format_checker, registry=Registry())
    return validator.iter_errors(node.plain_without_nulls())


def _is_clearly_valid(node: YamlNode, schema: Schema, root: Schema) -> bool:
    """The quick check, which saves a clean run the time to import jsonschema. False only means "not sure"."""
    value = node.value
    if value is None or not schema:
        return True
    if "$ref" in schema:
        schema = resolve(schema, root)
    json_type = _JSON_TYPES[type(value)]
    allowed = schema.get("type")
    if json_type != allowed and not _is_among(json_type, allowed):
        return False
    if not _QUICK_KEYWORDS.issuperset(schema):
        return False
    if type(value) is dict:
        return _are_fields_clearly_valid(value, schema, root)
    if type(value) is list:
        item_schema = schema.get("items", {})
        return type(item_schema) is dict and all(_is_clearly_valid(item, item_schema, root) for item in value)
    value_format = FORMATS.get(schema.get("format", ""))
    return value_format is None or value_format.accepts(value)


def _are_fields_clearly_valid(fields: dict[str, YamlNode], schema: Schema, root: Schema) -> bool:
    properties = schema.get("properties", {})
    additional_properties = schema.get("additionalProperties", {})
    for key, child in fields.items():
        child_schema = properties.get(key, additional_properties)
        if type(child.value) is str and child_schema == _ANY_STRING:  # The most common field by far.
            continue
        if type(child_schema) is not dict or not _is_clearly_valid(child, child_schema, root):
            return False
    return True


def _is_among(json_type: str, allowed: object) -> bool:
    return isinstance(allowed, list) and (json_type in allowed or (json_type == "integer" and "number" in allowed))
