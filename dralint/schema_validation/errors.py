"""Turns the jsonschema library's errors into errors with a position and a message in plain words."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any, NamedTuple

from dralint.edits import rename
from dralint.kube import quantity
from dralint.lazy_regex import lazy_regex
from dralint.problems import Fix
from dralint.schema_validation.formats import FORMATS
from dralint.source.nodes import YamlNode
from dralint.source.scalars import as_string
from dralint.source.text import Span
from dralint.words import closest, join_quoted, join_words, quote, suggest

if TYPE_CHECKING:
    from jsonschema import ValidationError

_CUSTOM_MESSAGE = "x-message"
"""A keyword of our own, with which a schema gives its own wording."""
_ONLY_A_NOTE = "x-note"
"""Another keyword of our own: a wording for a demand that a later version is expected to drop."""
_TYPE_WORDS = {"object": "a mapping", "array": "a list", "integer": "a whole number", "boolean": "true or false"}
_NUMBER_OR_BOOLEAN = lazy_regex(r"-?\d+|true|false")
_RULE_BY_KEYWORD = {
    "minimum": "be at least {}",
    "maximum": "be at most {}",
    "minLength": "be at least {} characters",
    "maxLength": "be at most {} characters",
    "minItems": "have at least {} items",
    "maxItems": "have at most {} items",
    "pattern": "match {}",
    "not": "not be set like this",
}


class UnknownField(NamedTuple):
    """A key that the schema does not have."""

    parent: YamlNode
    """The mapping that has the key."""
    key: str
    suggestion: str | None
    """The known field that the key looks like a typo of."""
    parent_name: str
    """What a message calls the mapping."""


class UnknownChoice(NamedTuple):
    """A string that is not among the strings that the schema lists."""

    name: str
    """What a message calls the value."""
    choices: list[str]


class SchemaError(NamedTuple):
    """One way in which a value does not match its schema: an unknown field, a missing field or a wrong value."""

    node: YamlNode
    span: Span
    message: str
    help: str = ""
    unknown_field: UnknownField | None = None
    missing_field: str | None = None
    """The first required field that `node` lacks."""
    unknown_choice: UnknownChoice | None = None
    is_note: bool = False

    @property
    def typo_fix(self) -> Fix | None:
        """Renames an unknown field to the one that it looks like, unless that one is there already."""
        field = self.unknown_field
        if field is None or not field.suggestion or field.suggestion in field.parent.fields:
            return None
        return Fix(f"rename it to {field.suggestion}", (rename(field.parent, field.key, field.suggestion),))


class _Subject(NamedTuple):
    """The value that an error is about, and what a message calls it."""

    node: YamlNode
    name: str
    list_name: str | None = None
    """The name of the list that the value is an item of."""


class _Requirement(NamedTuple):
    """What a keyword demands of a value."""

    rule: str
    """The words that follow "must"."""
    help: str = ""


def explain(error: ValidationError, root: YamlNode, title: str) -> Iterator[SchemaError]:
    """Our errors for one error of the library. `root` is the node that was validated, and `title` is its name."""
    subject = _find_subject(root, title, error.absolute_path)
    node = subject.node
    if node.is_unknown or not node.present:
        return
    keyword: Any = error.validator
    expected: Any = error.validator_value
    schema = error.schema if isinstance(error.schema, dict) else {}

    if _ONLY_A_NOTE in schema:
        yield SchemaError(node, node.head_span, schema[_ONLY_A_NOTE], is_note=True)
    elif keyword == "additionalProperties":
        yield from _unknown_field_errors(subject, list(schema.get("properties", ())))
    elif keyword == "required":
        missing = [key for key in expected if not node.get(key).present]
        if _CUSTOM_MESSAGE in schema:
            yield SchemaError(node, node.head_span, schema[_CUSTOM_MESSAGE], missing_field=missing[0])
        else:
            message = f"{subject.name} needs {join_quoted(missing)}"
            yield SchemaError(node, node.key_span, message, missing_field=missing[0])
    else:
        requirement = _requirement(keyword, expected, node)
        message = f"{subject.name} must {requirement.rule}"
        if keyword != "type":
            message = schema.get(_CUSTOM_MESSAGE, message)
        unknown_choice = None if _CUSTOM_MESSAGE in schema else _unknown_choice(subject, keyword, expected)
        yield SchemaError(node, node.head_span, message, requirement.help, unknown_choice=unknown_choice)


def _unknown_choice(subject: _Subject, keyword: str | None, expected: Any) -> UnknownChoice | None:
    if keyword not in ("enum", "const") or not isinstance(subject.node.value, str):
        return None
    allowed = expected if keyword == "enum" else [expected]
    choices = [choice for choice in allowed if choice and isinstance(choice, str)]
    return UnknownChoice(subject.name, choices) if choices else None


def _find_subject(root: YamlNode, title: str, path: Iterable[str | int]) -> _Subject:
    subject = _Subject(root, title)
    for step in path:
        if isinstance(step, int):
            subject = _Subject(subject.node.items[step], f"each item of {subject.name}", list_name=subject.name)
        else:
            subject = _Subject(subject.node.get(step), step)
    return subject


def _unknown_field_errors(subject: _Subject, known_keys: list[str]) -> Iterator[SchemaError]:
    name = subject.name if subject.list_name is None else f"an item of {subject.list_name}"
    list_of_fields = f"its fields are {join_words(known_keys, most=14)}" if known_keys else "it has no fields"
    for key, child in subject.node.fields.items():
        if key in known_keys or not child.present or child.with_value(key).is_unknown:
            continue
        yield SchemaError(
            child,
            child.key_span,
            f"{name} has no field {quote(key)}",
            help=suggest(key, known_keys, otherwise=list_of_fields),
            unknown_field=UnknownField(subject.node, key, suggestion=closest(key, known_keys), parent_name=name),
        )


def _requirement(keyword: str | None, expected: Any, node: YamlNode) -> _Requirement:
    """`expected` is the keyword's value in the schema."""
    if keyword is None:  # The schema is `false`.
        return _Requirement("not be set here")
    if keyword == "type":
        return _type_requirement([expected] if isinstance(expected, str) else expected, node)
    if keyword == "enum":
        return _choice_requirement(expected, node)
    if keyword == "const":
        return _choice_requirement([expected], node)
    if keyword == "format":
        return _format_requirement(expected, node)
    if keyword == "minLength" and expected == 1:
        return _Requirement("not be empty")
    if keyword in _RULE_BY_KEYWORD:
        return _Requirement(_RULE_BY_KEYWORD[keyword].format(expected))
    return _Requirement(f"satisfy the schema's {keyword}")


def _type_requirement(types: list[str], node: YamlNode) -> _Requirement:
    allowed = join_words((_TYPE_WORDS.get(name, f"a {name}") for name in types), last="or")
    rule = f"be {allowed}, not {_describe_value(node)}"
    if "string" in types and isinstance(node.value, int | float):  # A bool is an int too.
        return _Requirement(rule, help="put it in quotes")
    if "array" in types:
        return _Requirement(rule, help='begin each item with "- "')
    if _NUMBER_OR_BOOLEAN.fullmatch(node.written):
        return _Requirement(rule, help="remove the quotes")
    return _Requirement(rule)


def _choice_requirement(allowed: list[object], node: YamlNode) -> _Requirement:
    # A schema allows false beside "off" because YAML 1.1 reads `off` so. Users need not be told of it.
    choices = [choice for choice in allowed if choice is not False]
    words = [quote(choice) if isinstance(choice, str) else json.dumps(choice) for choice in choices]
    rule = f"be {join_words(words, last='or', most=12)}, not {_describe_value(node)}"
    if _NUMBER_OR_BOOLEAN.fullmatch(node.written) and node.written in words:
        return _Requirement(rule, help="remove the quotes")
    if not isinstance(node.value, str) and node.span.text in choices:
        return _Requirement(rule, help="put it in quotes")
    return _Requirement(rule, help=suggest(str(node.value), [choice for choice in choices if isinstance(choice, str)]))


def _format_requirement(format_name: str, node: YamlNode) -> _Requirement:
    rule = f"be {FORMATS[format_name].description}, not {_describe_value(node)}"
    if format_name == "quantity" and (repaired := quantity.suggest_spelling(node.written)):
        return _Requirement(rule, help=f"did you mean {repaired}?")
    return _Requirement(rule)


def _describe_value(node: YamlNode) -> str:
    if node.is_map:
        return "a mapping"
    if node.is_list:
        return "a list"
    if isinstance(node.value, str):
        return quote(node.value)
    return as_string(node.value)
