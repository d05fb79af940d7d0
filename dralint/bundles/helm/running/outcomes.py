"""Turns what helm printed into a result that is fit to show and to store."""

import re

from dralint import limits
from dralint.bundles.helm.running.markers import restore_placeholders
from dralint.bundles.helm.running.processes import Limit, Outcome
from dralint.bundles.helm.running.runner import FailureKind, RenderFailure
from dralint.lazy_regex import lazy_regex

_ERROR_START = lazy_regex(r"^Error: ", re.MULTILINE)
_OUT_OF_MEMORY = lazy_regex(r"^(?:fatal error|runtime): .*(?:out of memory|stack overflow|cannot allocate)", re.M)
_ADVICE = lazy_regex(r"\s*Use --debug flag to render out invalid YAML\s*$")
_MESSAGE_HEAD = 240
_MESSAGE_TAIL = 140


def read_outcome(outcome: Outcome, chart_copy: str) -> str | RenderFailure:
    """`chart_copy` is the folder that helm was given."""
    if outcome.exceeded:
        return over_limit(outcome.exceeded)
    if outcome.exit_code == 0:
        return restore_placeholders(outcome.output.decode(errors="replace"))

    errors = outcome.errors.decode(errors="replace")
    for path in (chart_copy, chart_copy.replace("\\", "\\\\")):
        errors = errors.replace(path + "/", "").replace(path + "\\", "").replace(path, ".")
    error = _ERROR_START.search(errors)  # Warnings may come before it.
    if error and outcome.exit_code == 1:
        return RenderFailure(FailureKind.REFUSED, _one_line(errors[error.end() :]))
    if _OUT_OF_MEMORY.search(errors):
        return over_limit(Limit.MEMORY)
    first_line, _, _ = errors.strip().partition("\n")
    return RenderFailure(FailureKind.NOT_RUN, _one_line(f"helm ended with code {outcome.exit_code}. {first_line}"))


def over_limit(limit: Limit) -> RenderFailure:
    excess = {
        Limit.TIME: f"ran for more than {limits.HELM_SECONDS} seconds",
        Limit.MEMORY: f"needed more than {limits.HELM_MEMORY_BYTES // limits.MIB} MiB of memory",
        Limit.OUTPUT: f"printed more than {limits.HELM_OUTPUT_BYTES // limits.MIB} MiB",
    }
    return RenderFailure(FailureKind.OVER_LIMIT, f"helm {excess[limit]}, dralint's limit")


def _one_line(error: str) -> str:
    """A long error loses its middle. It begins with the template, and a chain of includes ends with the cause."""
    text = restore_placeholders(_ADVICE.sub("", " ".join(error.split())))
    text = "".join(filter(str.isprintable, text))
    if len(text) <= _MESSAGE_HEAD + _MESSAGE_TAIL:
        return text
    head, _, _ = text[:_MESSAGE_HEAD].rpartition(" ")
    _, _, tail = text[-_MESSAGE_TAIL:].partition(" ")
    return f"{head} ... {tail}"
