"""The parts of an operator's description. docs/custom-resources.md gives the key of each field."""

from dataclasses import dataclass
from typing import NamedTuple

from dralint.catalog import Rule, Severity
from dralint.cel.tree import Expr
from dralint.config.operators.syntax import Path, Step
from dralint.source.nodes import YamlNode


class Layer(NamedTuple):
    """Values that are merged over the layers before them."""

    sources: list[Path]
    literal: YamlNode
    """A value from the description itself, in place of `sources`."""
    into: tuple[Step, ...]
    keys: list[str] | None
    """The only keys that are taken. None takes all."""
    when: Expr | None
    is_yaml_text: bool
    is_default: bool
    """It only supplies the keys that the layers before it lack."""


class CalledItems(NamedTuple):
    """A list in a base's `spec` whose items call each other by name, like the templates of a workflow."""

    list_key: str
    calling_keys: list[str]
    """The keys, at any depth, whose values are the names of items."""


class BaseReference(NamedTuple):
    """How an object names another that it is merged with, such as a job its runtime."""

    kinds: list[str]
    """In order of preference."""
    each: list[Path]
    when: Expr | None
    name: Path | None
    where: Expr | None
    """Chooses the base if the object gives no name."""
    priority: Expr | None
    """Of several that are chosen so, those with the highest number count."""
    is_optional: bool
    """The operator has a default for it, which says nothing about devices."""
    layers: list[Layer]
    stand_in: YamlNode
    """What is assumed of a base that is not in view."""
    lends_pods: bool
    """The object only borrows whole pods of the base, and its own pods are complete without it."""
    only_called: CalledItems | None
    """The object takes only the items of this list that it calls."""


class SelectorSource(NamedTuple):
    """Where the CEL of a created request comes from."""

    source: Path
    is_one_per_line: bool
    text: Expr | None
    """Computes the selector from a value that is not CEL itself."""


class CreatedTemplate(NamedTuple):
    """A template that the operator writes from a few fields."""

    suffix: str
    each: list[Path]
    name: Path | None
    class_name: Path | None
    default_class: str
    device_count: Path | None
    selectors: list[SelectorSource]


class Attachment(NamedTuple):
    """Claims that the operator adds to a pod and to one of its containers."""

    each: list[Path]
    when: Expr | None
    name: str
    template: Path | None
    namespace: Path | None
    creates: CreatedTemplate | None
    requests: Path | None
    container: Path | None


class InnerTemplates(NamedTuple):
    """Templates that are written inside the object, and that only the object can name."""

    each: list[Path]
    name: Path | None
    spec: Path | None


class OperatorCheck(NamedTuple):
    """An item of `reports`: something that is a mistake only with this operator."""

    rule: Rule
    each: list[Path]
    when: Expr | None
    places: list[Path]
    message: str
    help: str
    severity: Severity | None


class PodSetDescription(NamedTuple):
    """One sort of pod that the operator makes."""

    each: list[Path]
    when: Expr | None
    name: str
    layers: list[Layer]
    attachments: list[Attachment]
    pod_count: Expr | None
    max_pod_count: Expr | None
    """How many pods its autoscaler may start."""
    labels: list[Path]
    name_label: str
    """A label that the operator sets to the object's name."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Operator:
    """What an operator makes of one kind of object."""

    kind: str
    group: str | None
    """None matches any group."""
    bases: list[BaseReference]
    patches: list[Layer]
    pod_sets: list[PodSetDescription]
    inner_templates: InnerTemplates | None
    checks: list[OperatorCheck]
    merged_lists: frozenset[str]
    """The keys of the lists whose items are merged by name."""
    suspended: Expr | None
    makes_pods: bool
    runs_in_turn: bool
    is_namespaced: bool
    shared_namespace: str | None
    """An object in this namespace can be the base of one in any other."""
