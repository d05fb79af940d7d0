"""What a check reports."""

from __future__ import annotations

import os
from dataclasses import KW_ONLY, dataclass
from typing import NamedTuple

from dralint.catalog import Effect, Rule, Severity, load_rule
from dralint.edits import Edit
from dralint.source.manifest import Manifest
from dralint.source.text import Span

INTERNAL_ERROR = load_rule("internal-error")


class Fix(NamedTuple):
    """The edits that would remove a problem."""

    title: str
    edits: tuple[Edit, ...]
    safe: bool = False
    """True only where the author can have meant nothing else."""


class Related(NamedTuple):
    """Another place that explains a problem, such as the other end of a reference."""

    span: Span
    message: str


class Size(NamedTuple):
    """An amount that is too high."""

    name: str
    amount: int
    is_shared: bool = False
    """It is the sum of many objects, so the finding may move from one to another."""


@dataclass(frozen=True, eq=False, slots=True)
class Problem:
    """A mistake that a check sees in one bundle. The engine merges the problems of all bundles into findings."""

    rule: Rule
    span: Span
    message: str
    _: KW_ONLY
    manifest: Manifest | None
    """The object at fault. The finding names it, and its annotation can suppress the finding."""
    help: str = ""
    related: tuple[Related, ...] = ()
    fix: Fix | None = None
    severity: Severity | None = None
    """Set only where it differs from that on the rule's page."""
    effect: Effect | None = None
    """Set only where it differs from that on the rule's page."""
    outcome: str = ""
    """The effect in words, where those on the rule's page do not fit."""
    identifying_span: Span | None = None
    """The text by which baselines and fingerprints know the problem, where that is not the text pointed at."""
    sizes: tuple[Size, ...] = ()
    """For a mistake that can grow. A baseline hides it only up to these."""

    @property
    def own_severity(self) -> Severity:
        """Its severity before the configuration changes it."""
        return self.severity or self.rule.severity

    @property
    def own_effect(self) -> Effect:
        return self.effect or self.rule.effect


def crash(what: str, error: Exception, manifest: Manifest) -> Problem:
    """A bug of dralint's own, reported so that the rest of the run can finish."""
    if os.environ.get("DRALINT_DEBUG"):
        raise error
    return Problem(
        INTERNAL_ERROR,
        manifest.name_node.head_span,
        f"{what} crashed on this file: {type(error).__name__}: {error}",
        manifest=manifest,
        help="please report it, with the file",
    )
