"""The two small languages of a description: paths, which keep a value's position, and CEL, which computes."""

from collections.abc import Collection
from typing import NamedTuple

from dralint.cel import syntax
from dralint.cel.checker import Environment, check
from dralint.cel.errors import CelError, Undecided
from dralint.cel.tree import Expr
from dralint.cel.types import DYN
from dralint.config.reading import error_at
from dralint.lazy_regex import lazy_regex
from dralint.source.nodes import YamlNode
from dralint.words import join_words, quote

_STEP = lazy_regex(r"(?:^|\.)(?P<key>[\w-]+|\*)|\['(?P<quoted>[^']+)'\]|\[name=(?P<item>[^\]]+)\]")
_ANY_FUTURE_MINOR = 99
"""These expressions run in dralint and not in a cluster, so they may use the CEL functions of every release."""
EVERY = "*"


class Step(NamedTuple):
    """One part of a path: a mapping's key, `EVERY`, or the name of a list's item."""

    name: str
    is_item: bool = False


class Path(NamedTuple):
    """Leads from a variable, such as `object`, to any number of values."""

    variable: str
    steps: tuple[Step, ...]


def read_steps(node: YamlNode) -> tuple[Step, ...]:
    text = node.written
    steps = []
    position = 0
    while position < len(text):
        match = _STEP.match(text, position)
        if match is None:
            help = "join keys with dots; write a key with other signs as ['a.b/c'], and a list's item as [name=main]"
            raise error_at(node.span, f"{quote(text)} is not a path", help=help)
        steps.append(Step(match["key"] or match["quoted"] or match["item"], is_item=bool(match["item"])))
        position = match.end()
    return tuple(steps)


def read_path(node: YamlNode, variables: Collection[str]) -> Path | None:
    if not node.present:
        return None
    steps = read_steps(node)
    if not steps or steps[0].name not in variables:
        raise error_at(node.span, f"this path must begin with {join_words(variables, 'or')}")
    variable, *rest = steps
    return Path(variable.name, tuple(rest))


def read_paths(node: YamlNode, variables: Collection[str]) -> list[Path]:
    """One path, or a list of them."""
    items = node.items if node.is_list else [node]
    paths = [read_path(item, variables) for item in items]
    return [path for path in paths if path]


def read_expression(node: YamlNode, variables: Collection[str]) -> Expr | None:
    if not node.present:
        return None
    try:
        tree = syntax.parse(node.written)
        check(tree, Environment(dict.fromkeys(variables, DYN), {}, _ANY_FUTURE_MINOR))
    except (CelError, Undecided) as error:
        raise error_at(node.span, f"this expression does not compile: {error}") from None
    return tree
