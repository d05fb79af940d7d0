"""A selector is never true, to judge by its literals and its driver's profile."""

from collections.abc import Iterator

from dralint.analysis.selector_problems import predicted_faults
from dralint.catalog import load_rule
from dralint.model.view import BundleView
from dralint.problems import Problem

RULE = load_rule("no-matching-device")


def check(view: BundleView) -> Iterator[Problem]:
    for predicted in predicted_faults(view):
        if not predicted.fault.fails:
            yield predicted.as_problem(RULE, f"the selector matches no device: {predicted.fault.message}")
