"""What schemas/config.json allows at the cursor, and how it describes that."""

import json
from collections.abc import Sequence
from typing import Any, NamedTuple

from dralint import data
from dralint.editor.settings.cursor import Cursor, Step
from dralint.editor.settings.mistakes import SettingsCheck
from dralint.kube.release import bundled_versions

Schema = dict[str, Any]

_RULES = ("rules",)
_TYPE_WORDS = {
    "object": "a mapping",
    "array": "a list",
    "integer": "a whole number",
    "number": "a number",
    "string": "a string",
}


class Choice(NamedTuple):
    """A key or a value that may be written at the cursor."""

    name: str
    description: str
    text: str
    """What is inserted for it."""
    is_key: bool = False


def choices_at(cursor: Cursor, settings: SettingsCheck) -> list[Choice]:
    schema = _schema_at(cursor.steps, settings)
    source = cursor.word.source
    before = source.text[: cursor.word.start]
    after = source.text[cursor.word.end :]
    is_on_line_of_key = before.rstrip(" \t").endswith(":")
    if not cursor.is_key and (values := _values(schema, cursor.steps)):
        is_quoted = before.endswith(("'", '"'))
        return [Choice(name, "", name if is_quoted else text) for name, text in values.items()]
    if is_on_line_of_key:
        return []
    colon = "" if after.startswith((":", "'", '"')) else ": "
    keys = _keys(schema, cursor.steps, settings)
    return [
        Choice(name, description, name + colon, is_key=True)
        for name, description in keys.items()
        if name not in cursor.other_keys
    ]


def rule_named_at(cursor: Cursor) -> str | None:
    return cursor.word.text if cursor.is_key and cursor.steps == _RULES else None


def describe(cursor: Cursor, settings: SettingsCheck) -> list[str]:
    """Paragraphs about the key at the cursor, or about the key of the value there. None has a user's words."""
    steps = (*cursor.steps, cursor.word.text) if cursor.is_key else cursor.steps
    schema = _schema_at(steps, settings)
    allowed = _allowed(schema, steps)
    # An item of a list, or a key that the user chooses, is described by the key above it.
    while steps and not _is_named_in_schema(steps, settings) and schema and "description" not in schema:
        steps = steps[:-1]
        schema = _schema_at(steps, settings)
    return [paragraph for paragraph in (schema.get("description", ""), allowed) if paragraph]


def _is_named_in_schema(steps: Sequence[Step], settings: SettingsCheck) -> bool:
    return steps[-1] in _schema_at(steps[:-1], settings).get("properties", {})


def _allowed(schema: Schema, steps: Sequence[Step]) -> str:
    if values := _values(schema, steps):
        return f"One of: {', '.join(values)}."
    if values := _values(_resolved(schema.get("items")), ()):
        return f"A list of: {', '.join(values)}."
    type_names = schema.get("type", [])
    if isinstance(type_names, str):
        type_names = [type_names]
    words = " or ".join(_TYPE_WORDS[name] for name in type_names if name in _TYPE_WORDS)
    return f"{words.capitalize()}." if words else ""


def _schema_at(steps: Sequence[Step], settings: SettingsCheck) -> Schema:
    """Empty where the schema allows nothing, or anything."""
    schema = _resolved({"$ref": f"#/$defs/{settings.kind.definition}"})
    for step in steps:
        if isinstance(step, int):
            schema = _resolved(schema.get("items"))
        else:
            schema = _resolved(schema.get("properties", {}).get(step, schema.get("additionalProperties")))
    return schema


def _resolved(schema: object) -> Schema:
    if not isinstance(schema, dict):
        return {}
    if "$ref" not in schema:
        return schema
    definition: Schema = data.load_json("config")["$defs"][schema["$ref"].removeprefix("#/$defs/")]
    return definition | schema


def _keys(schema: Schema, steps: Sequence[Step], settings: SettingsCheck) -> dict[str, str]:
    """Each with its description. The schema leaves the names of rules and of feature gates open."""
    if schema and steps == _RULES:
        return settings.rule_summaries
    if schema and steps and steps[-1] == "feature-gates":
        return dict.fromkeys(data.load_json("releases")["gates"], "")
    return {name: _resolved(field).get("description", "") for name, field in schema.get("properties", {}).items()}


def _values(schema: Schema, steps: Sequence[Step]) -> dict[str, str]:
    """Each with its spelling in YAML."""
    if "number" in schema.get("type", ()) and steps and steps[-1] == "kubernetes-version":
        return {version: f'"{version}"' for version in bundled_versions()}
    if schema.get("type") == "boolean":
        return {"true": "true", "false": "false"}
    if "const" in schema:
        return {json.dumps(schema["const"]): json.dumps(schema["const"])}
    # Without quotes, YAML 1.1 reads `off` as false. The schema allows both, and only the word is offered.
    return {value: '"off"' if value == "off" else value for value in schema.get("enum", ()) if isinstance(value, str)}
