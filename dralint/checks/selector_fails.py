"""A selector will end in an error, to judge by its literals and its driver's profile."""

from collections.abc import Iterator

from dralint.analysis.selector_problems import predicted_faults
from dralint.catalog import load_rule
from dralint.model.view import BundleView
from dralint.problems import Problem

RULE = load_rule("selector-fails")


def check(view: BundleView) -> Iterator[Problem]:
    for predicted in predicted_faults(view):
        if predicted.fault.fails:
            verb = "may fail" if predicted.fault.is_unlisted else "fails"
            yield predicted.as_problem(RULE, f"the selector {verb}: {predicted.fault.message}")
