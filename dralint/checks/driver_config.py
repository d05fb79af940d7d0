"""Opaque parameters that the driver refuses or ignores."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from dralint.catalog import Severity, load_rule
from dralint.doubt import Doubt
from dralint.edits import set_value
from dralint.kube import names
from dralint.lazy_regex import lazy_regex
from dralint.model.claims import OpaqueConfig, RequestOption
from dralint.model.clusters.drivers import Profile
from dralint.model.view import BundleView
from dralint.problems import Fix, Problem
from dralint.schema_validation.errors import SchemaError, UnknownChoice, UnknownField
from dralint.schema_validation.validator import Schema, schema_errors
from dralint.source.manifest import Manifest
from dralint.source.nodes import YamlNode
from dralint.source.text import Span
from dralint.words import closest, join_quoted, join_words, quote, suggest

RULE = load_rule("driver-config")

_NVIDIA_DRIVER = "gpu.nvidia.com"
_NVIDIA_VFIO_CLASS = "vfio.gpu.nvidia.com"
_API_VERSION = lazy_regex(r"(?P<group>(?:[^/]+/)?)v\d+(?:(?:alpha|beta)\d+)?")


class _Config(NamedTuple):
    """An item of `config`, with the object that holds it and the request options that it applies to."""

    manifest: Manifest
    opaque: OpaqueConfig
    options: list[RequestOption]
    """Empty in a DeviceClass."""


def check(view: BundleView) -> Iterator[Problem]:
    for config in _configs(view):
        yield from _check_config(view, config)
    for claim in view.claims(despite=Doubt.ANY):
        if any(option.class_name == _NVIDIA_VFIO_CLASS for option in claim.options):
            from dralint.analysis.stack.driver_features import gates_of_classes

            yield from gates_of_classes(view, claim)


def _check_config(view: BundleView, config: _Config) -> Iterator[Problem]:
    driver = config.opaque.driver.text
    if not driver or names.driver_name_error(driver) or not config.opaque.parameters.is_map:
        return  # It is unknown, or the API server refuses it.
    profile = view.project.drivers.by_name.get(driver)
    serving = _drivers_serving(view, config.options)
    if serving and driver not in serving:
        yield from _check_driver_name(view, config, serving)
    elif profile and profile.parameters:
        problems = list(_check_parameters(config, profile))
        yield from problems
        if not problems:
            yield from _check_gates(view, config)


def _check_gates(view: BundleView, config: _Config) -> Iterator[Problem]:
    if config.opaque.driver.value == _NVIDIA_DRIVER:
        from dralint.analysis.stack.driver_features import gates_of_parameters

        yield from gates_of_parameters(view, config.manifest, config.opaque)


def _configs(view: BundleView) -> Iterator[_Config]:
    for claim in view.claims(despite=Doubt.ANY):
        for opaque in claim.configs:
            request_names = [request.written for request in opaque.requests]
            yield _Config(
                claim.manifest, opaque, [option for option in claim.options if option.is_among(request_names)]
            )
    for device_class in view.classes(despite=Doubt.ANY):
        for opaque in device_class.configs:
            yield _Config(device_class.manifest, opaque, options=[])


def _drivers_serving(view: BundleView, options: list[RequestOption]) -> list[str]:
    """The drivers that the devices come from; empty unless all of them are known."""
    drivers = []
    for option in options:
        profile = view.profile(option)
        if profile is None:
            return []
        drivers.append(profile.driver)
    return drivers


def _check_driver_name(view: BundleView, config: _Config, serving: list[str]) -> Iterator[Problem]:
    """A name that dralint does not recognise, and that is no typo, may be that of a real driver."""
    node = config.opaque.driver
    name = node.written
    is_known = name in view.project.drivers.by_name or name in view.project.drivers.by_class
    is_typo = closest(name, serving) or any(driver.endswith(f".{name}") for driver in serving)
    if is_known or is_typo:
        yield Problem(
            RULE,
            node.head_span,
            f"these parameters are ignored: the devices come from {join_words(serving)}, not from {name}",
            manifest=config.manifest,
            help=f"write driver: {serving[0]}",
            fix=_write(node, serving[0]),
            severity=Severity.WARNING,
        )


def _check_parameters(config: _Config, profile: Profile) -> Iterator[Problem]:
    kind = config.opaque.parameters.get("kind")
    # A driver whose parameters have no kind has its schema under the empty name.
    schema = profile.parameters.get(kind.written, profile.parameters.get(""))
    if schema is None:
        if not kind.is_unknown:
            yield _unknown_kind(config, profile)
    elif _suits_no_class(config, profile):
        yield _wrong_kind_for_class(config, profile)
    else:
        yield from _check_schema(config, profile, schema)


def _unknown_kind(config: _Config, profile: Profile) -> Problem:
    parameters = config.opaque.parameters
    kind = parameters.get("kind")
    help = suggest(kind.written, profile.parameters, f"use {join_quoted(profile.parameters, 'or')}")
    if not kind.present:
        return Problem(RULE, parameters.head_span, "parameters need a kind", manifest=config.manifest, help=help)
    if isinstance(kind.value, str) and not _is_clear_typo(kind.written, profile.parameters):
        return _unlisted(config, profile, kind.head_span, f"the kind {quote(kind.written)}", help)
    intended = closest(kind.written, profile.parameters)
    return Problem(
        RULE,
        kind.head_span,
        f"{profile.driver} has no parameters of kind {quote(kind.written)}",
        manifest=config.manifest,
        help=help,
        fix=_write(kind, intended) if intended else None,
    )


def _suits_no_class(config: _Config, profile: Profile) -> bool:
    """Whether the kind is only for some of the driver's classes, and every option names another of them."""
    suitable_classes = profile.only_in.get(config.opaque.parameters.get("kind").written)
    if not suitable_classes or not config.options:
        return False
    class_names = [option.class_name for option in config.options]
    return all(name in profile.classes and name not in suitable_classes for name in class_names)


def _wrong_kind_for_class(config: _Config, profile: Profile) -> Problem:
    kind = config.opaque.parameters.get("kind")
    class_name = config.options[0].class_name
    suitable_kinds = [name for name in profile.parameters if class_name in profile.only_in.get(name, ())]
    # The driver passes over an unsuitable config, unless it names the request.
    is_refused = bool(config.opaque.requests)
    return Problem(
        RULE,
        kind.head_span,
        f"{kind.written} is {'refused' if is_refused else 'ignored'} for a device of class {class_name}",
        manifest=config.manifest,
        help=f"use {join_words(suitable_kinds, 'or')}",
        severity=None if is_refused else Severity.WARNING,
    )


def _check_schema(config: _Config, profile: Profile, schema: Schema) -> Iterator[Problem]:
    parameters = config.opaque.parameters
    for error in schema_errors(parameters, schema, title=parameters.get("kind").written or "parameters"):
        yield _schema_problem(config, profile, error)


def _schema_problem(config: _Config, profile: Profile, error: SchemaError) -> Problem:
    if error.is_note:
        return Problem(RULE, error.span, error.message, manifest=config.manifest, severity=Severity.NOTE)
    field = error.unknown_field
    if field and _may_be_new_field(field):
        return _unlisted(
            config, profile, error.span, f"the field {quote(field.key)} in {field.parent_name}", error.help
        )
    choice = error.unknown_choice
    if choice and _may_be_new_choice(error.node.written, choice):
        what = f"the value {quote(error.node.written)} of {choice.name}"
        return _unlisted(config, profile, error.span, what, help=f"use {join_quoted(choice.choices, 'or')}")
    message = f"{profile.driver} refuses its parameters: {error.message}"
    return Problem(RULE, error.span, message, manifest=config.manifest, help=error.help, fix=error.typo_fix)


def _may_be_new_field(field: UnknownField) -> bool:
    """A key is no typo of a field that is set beside it."""
    if field.suggestion is None or field.parent.get(field.suggestion).present:
        return True
    return not _is_clear_typo(field.key, [field.suggestion])


def _may_be_new_choice(value: str, choice: UnknownChoice) -> bool:
    """A driver's API gets new versions, but stays in its group."""
    if choice.name == "apiVersion":
        group = _api_group(value)
        return group is not None and group in map(_api_group, choice.choices)
    return bool(value) and not _is_clear_typo(value, choice.choices)


def _api_group(api_version: str) -> str | None:
    match = _API_VERSION.fullmatch(api_version)
    return match["group"] if match else None


def _is_clear_typo(name: str, listed: Iterable[str]) -> bool:
    """L3 is no typo of L2: names that differ only in a number are usually both real."""
    intended = closest(name, listed)
    return intended is not None and re.split(r"\d+", name) != re.split(r"\d+", intended)


def _unlisted(config: _Config, profile: Profile, span: Span, what: str, help: str) -> Problem:
    """The driver may be newer than its profile, so this is only a warning."""
    return Problem(
        RULE,
        span,
        f"dralint does not know {what}, so {profile.driver} may refuse it",
        manifest=config.manifest,
        help=f"{help}; if your version of the driver has it, suppress this warning",
        severity=Severity.WARNING,
    )


def _write(node: YamlNode, value: str) -> Fix:
    return Fix(f"write {value}", (set_value(node, value),))
