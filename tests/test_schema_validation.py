"""Validation against a JSON Schema, and the wording of its errors."""

import pytest

from dralint.schema_validation.validator import schema_errors
from dralint.source.parsing.parser import parse
from dralint.source.text import Source

NEEDS_NAME = {"type": "object", "properties": {"name": {}}, "required": ["name"], "additionalProperties": False}


def errors_in(text, schema):
    (root,) = parse(Source("a.yaml", text)).roots
    return schema_errors(root, schema, title="the object")


def errors_in_field(value, schema):
    return errors_in(f"a: {value}", {"type": "object", "properties": {"a": schema}})


@pytest.mark.parametrize(
    ("value", "schema", "message", "help"),
    [
        ("1", {"type": "string"}, "a must be a string, not 1", "put it in quotes"),
        ("'1'", {"type": "integer"}, 'a must be a whole number, not "1"', "remove the quotes"),
        ("{}", {"type": "array"}, "a must be a list, not a mapping", 'begin each item with "- "'),
        ("al", {"enum": ["All", "One"]}, 'a must be "All" or "One", not "al"', 'did you mean "All"?'),
        ("8GB", {"format": "quantity"}, 'a must be a quantity such as 16Gi or 500m, not "8GB"', "did you mean 8Gi?"),
        ("[0]", {"items": {"minimum": 1}}, "each item of a must be at least 1", ""),
        ("[{b: 1}]", {"items": {"additionalProperties": False}}, 'an item of a has no field "b"', "it has no fields"),
        ("''", {"minLength": 1}, "a must not be empty", ""),
        ("b", {"pattern": "^a", "x-message": "begin with a"}, "begin with a", ""),
    ],
)
def test_wording(value, schema, message, help):
    (error,) = errors_in_field(value, schema)
    assert (error.message, error.help) == (message, help)


@pytest.mark.parametrize("value", ["null", "${COUNT}"])
def test_null_and_placeholders_pass(value):
    assert errors_in_field(value, {"type": "integer", "minimum": 1}) == []


def test_a_typo_of_a_required_field_is_one_error():
    (error,) = errors_in_field("{nmae: b}", NEEDS_NAME)
    assert error.span.text == "nmae"
    assert (error.unknown_field.key, error.unknown_field.suggestion) == ("nmae", "name")


def test_another_unknown_field_does_not_hide_a_missing_one():
    missing, unknown = errors_in_field("{colour: b}", NEEDS_NAME)
    assert (missing.missing_field, missing.unknown_field) == ("name", None)
    assert (unknown.unknown_field.key, unknown.unknown_field.suggestion) == ("colour", None)
