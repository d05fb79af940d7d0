"""Follows the paths and runs the expressions of a description on one object."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

from dralint.cel.errors import CelError, Undecided
from dralint.cel.evaluator import evaluate
from dralint.cel.tree import Expr
from dralint.config.operators.syntax import EVERY, Path, Step
from dralint.skips import Skip, SkipKind, skip_at
from dralint.source.nodes import ABSENT, YamlNode


class Variables:
    """The values of `object`, `pod` and the other names that a description can use."""

    def __init__(self, nodes: dict[str, YamlNode], gaps: list[Skip]) -> None:
        self._nodes = nodes
        self.gaps = gaps
        """Why the result may lack something. Whoever finds a reason adds it."""
        self._plain_values: dict[YamlNode, Any] = {}

    def __getitem__(self, name: str) -> YamlNode:
        return self._nodes[name]

    def bind(self, name: str, node: YamlNode, *, gaps: list[Skip] | None = None) -> Variables:
        """A copy with one more variable. It adds to the same gaps, unless it is given its own."""
        bound = Variables({**self._nodes, name: node}, self.gaps if gaps is None else gaps)
        bound._plain_values = self._plain_values
        return bound

    def each(self, name: str, paths: Sequence[Path], when: Expr | None = None) -> Iterator[Variables]:
        """A copy for each value at the paths, with that value as `name`. Without paths, the value is the object."""
        nodes = self.select_all(paths) if paths else [self["object"]]
        for node in nodes:
            bound = self.bind(name, node)
            if node.is_unknown or bound.holds(when):
                yield bound

    def select(self, path: Path | None) -> list[YamlNode]:
        """A placeholder on the way gives itself, because the value may be in it."""
        if path is None:
            return []
        nodes = [self._nodes[path.variable]]
        for step in path.steps:
            nodes = [child for node in nodes for child in _children_at(node, step)]
        return [node for node in nodes if node.present]

    def select_all(self, paths: Sequence[Path]) -> list[YamlNode]:
        return [node for path in paths for node in self.select(path)]

    def first(self, path: Path | None) -> YamlNode:
        return next(iter(self.select(path)), ABSENT)

    def holds(self, condition: Expr | None) -> bool:
        """No condition always holds. One that fails does not, and leaves a gap."""
        if condition is None:
            return True
        try:
            return self._evaluate(condition) is True
        except (CelError, Undecided) as error:
            self.gaps.append(skip_at(SkipKind.CONDITION_FAILS, self["object"].get("kind"), cause=str(error)))
            return False

    def compute(self, expression: Expr) -> object:
        """None if it fails, as it does on a placeholder in place of a number."""
        try:
            return self._evaluate(expression)
        except (CelError, Undecided):
            return None

    def _evaluate(self, expression: Expr) -> object:
        for node in self._nodes.values():
            if node not in self._plain_values:
                self._plain_values[node] = node.plain_without_nulls()
        return evaluate(expression, {name: self._plain_values[node] for name, node in self._nodes.items()})


def _children_at(node: YamlNode, step: Step) -> list[YamlNode]:
    if node.is_unknown:
        return [node]
    if step.is_item:
        return [item for item in node.items if step.name in (EVERY, item.get("name").value)]
    return node.children if step.name == EVERY else [node.get(step.name)]
