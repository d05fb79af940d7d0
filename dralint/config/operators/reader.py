"""Reads a description that fits schemas/config.json. A wrong path or expression is an error at its line."""

from functools import cache

from dralint import data
from dralint.catalog import Severity, load_rule
from dralint.config.operators.description import (
    Attachment,
    BaseReference,
    CalledItems,
    CreatedTemplate,
    InnerTemplates,
    Layer,
    Operator,
    OperatorCheck,
    PodSetDescription,
    SelectorSource,
)
from dralint.config.operators.syntax import EVERY, Step, read_expression, read_path, read_paths, read_steps
from dralint.config.reading import error_at
from dralint.source.nodes import YamlNode
from dralint.source.parsing.parser import parse
from dralint.source.text import Source

_MERGED_LISTS_OF_PODS = ("containers", "initContainers", "resourceClaims")
_KEYS_OF_SIMPLE_DESCRIPTIONS = ("pods", "claims", "containers", "uses", "request", "values", "generates", "ignore")

# The variables that each part of a description can use.
_IN_OBJECT = ("object",)
_IN_ITEM = ("object", "item")
_IN_REFERENCE = ("object", "ref")
_IN_BASE = ("object", "ref", "base")
_IN_POD = ("object", "pod")
_IN_ATTACHMENT = ("object", "pod", "item")
_IN_REQUEST = ("object", "pod", "item", "request")


@cache
def bundled_operators(group: str) -> list[Operator]:
    path = f"schemas/operators/{group}.yaml"
    (root,) = parse(Source(path, data.read(path))).roots
    return [read_operator(node) for node in root.get("custom-resources").items]


def read_operator(node: YamlNode) -> Operator:
    for key in _KEYS_OF_SIMPLE_DESCRIPTIONS:
        if node.get(key).present:
            raise error_at(node.get(key).key_span, f"{key} cannot be used together with pod-sets")
    merged_lists = [item.written for item in node.get("merged-lists").items]
    return Operator(
        kind=node.get("kind").written,
        group=node.get("group").written or None,
        bases=[_base_reference(item) for item in node.get("bases").items],
        patches=_layers(node.get("patches"), _IN_OBJECT),
        pod_sets=[_pod_set(item) for item in node.get("pod-sets").items],
        inner_templates=_inner_templates(node.get("templates")),
        checks=[_check(item) for item in node.get("reports").items],
        merged_lists=frozenset([*_MERGED_LISTS_OF_PODS, *merged_lists]),
        suspended=read_expression(node.get("suspended"), _IN_OBJECT),
        makes_pods=node.get("makes-pods").value is not False,
        runs_in_turn=node.get("runs-in-turn").value is True,
        is_namespaced=node.get("namespaced").value is not False,
        shared_namespace=node.get("shared-namespace").written or None,
    )


def _layers(nodes: YamlNode, variables: tuple[str, ...]) -> list[Layer]:
    return [_layer(node, variables) for node in nodes.items]


def _layer(node: YamlNode, variables: tuple[str, ...]) -> Layer:
    if node.get("from").present == node.get("value").present:
        raise error_at(node.key_span, "a layer needs either from or value")
    into = read_steps(node.get("into"))
    if any(step == Step(EVERY) for step in into):
        raise error_at(node.get("into").span, "into must name one place, so it cannot have a *")
    keys = node.get("keys")
    return Layer(
        sources=read_paths(node.get("from"), variables),
        literal=node.get("value"),
        into=into,
        keys=[key.written for key in keys.items] if keys.present else None,
        when=read_expression(node.get("when"), (*variables, "item")),
        is_yaml_text=node.get("yaml").value is True,
        is_default=node.get("default").value is True,
    )


def _base_reference(node: YamlNode) -> BaseReference:
    if not node.get("name").present and not node.get("where").present:
        raise error_at(node.key_span, "a base needs name or where")
    return BaseReference(
        kinds=[kind.written for kind in node.get("kinds").items],
        each=read_paths(node.get("each"), _IN_OBJECT),
        when=read_expression(node.get("when"), _IN_REFERENCE),
        name=read_path(node.get("name"), _IN_REFERENCE),
        where=read_expression(node.get("where"), _IN_BASE),
        priority=read_expression(node.get("priority"), _IN_BASE),
        is_optional=node.get("optional").value is True,
        layers=_layers(node.get("layers"), _IN_BASE),
        stand_in=node.get("stand-in"),
        lends_pods=node.get("lends-pods").value is True,
        only_called=_called_items(node.get("only-called")),
    )


def _called_items(node: YamlNode) -> CalledItems | None:
    if not node.present:
        return None
    return CalledItems(node.get("list").written, [key.written for key in node.get("by").items])


def _pod_set(node: YamlNode) -> PodSetDescription:
    return PodSetDescription(
        each=read_paths(node.get("each"), _IN_OBJECT),
        when=read_expression(node.get("when"), _IN_POD),
        name=node.get("name").written,
        layers=_layers(node.get("layers"), _IN_POD),
        attachments=[_attachment(item) for item in node.get("attaches").items],
        pod_count=read_expression(node.get("count"), _IN_POD),
        max_pod_count=read_expression(node.get("max-count"), _IN_POD),
        labels=read_paths(node.get("labels"), _IN_POD),
        name_label=node.get("name-label").written,
    )


def _attachment(node: YamlNode) -> Attachment:
    return Attachment(
        each=read_paths(node.get("each"), _IN_POD),
        when=read_expression(node.get("when"), _IN_ATTACHMENT),
        name=node.get("name").written,
        template=read_path(node.get("template"), _IN_ATTACHMENT),
        namespace=read_path(node.get("namespace"), _IN_ATTACHMENT),
        creates=_created_template(node.get("creates")),
        requests=read_path(node.get("requests"), _IN_ATTACHMENT),
        container=read_path(node.get("container"), _IN_ATTACHMENT),
    )


def _created_template(node: YamlNode) -> CreatedTemplate | None:
    if not node.present:
        return None
    selectors = []
    for item in node.get("selectors").items:
        text = read_expression(item.get("text"), (*_IN_REQUEST, "selector"))
        for source in read_paths(item.get("from"), _IN_REQUEST):
            selectors.append(SelectorSource(source, is_one_per_line=item.get("lines").value is True, text=text))
    return CreatedTemplate(
        suffix=node.get("suffix").written,
        each=read_paths(node.get("each"), _IN_ATTACHMENT),
        name=read_path(node.get("name"), _IN_REQUEST),
        class_name=read_path(node.get("class"), _IN_REQUEST),
        default_class=node.get("default-class").written,
        device_count=read_path(node.get("count"), _IN_REQUEST),
        selectors=selectors,
    )


def _inner_templates(node: YamlNode) -> InnerTemplates | None:
    if not node.present:
        return None
    return InnerTemplates(
        each=read_paths(node.get("each"), _IN_OBJECT),
        name=read_path(node.get("name"), _IN_ITEM),
        spec=read_path(node.get("spec"), _IN_ITEM),
    )


def _check(node: YamlNode) -> OperatorCheck:
    severity = node.get("severity").written
    return OperatorCheck(
        rule=load_rule(node.get("rule").written),
        each=read_paths(node.get("each"), _IN_OBJECT),
        when=read_expression(node.get("when"), _IN_ITEM),
        places=read_paths(node.get("at"), _IN_ITEM),
        message=node.get("message").written,
        help=node.get("help").written,
        severity=Severity(severity) if severity else None,
    )
