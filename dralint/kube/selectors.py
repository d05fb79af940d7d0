"""Label selectors and node selectors, over plain data."""

import re
from collections.abc import Mapping
from typing import Any

from dralint.kube.plain import mapping, mappings, sequence

_TERM = re.compile(r"\s*(!?)\s*([\w./-]+)\s*(?:(==|!=|=)\s*([\w.-]*)|\s(in|notin)\s*\(([^)]*)\))?\s*(?:,|$)")


def _holds(requirement: Mapping[str, Any], labels: Mapping[str, Any]) -> bool:
    value, values = labels.get(str(requirement.get("key"))), sequence(requirement.get("values"))
    operator = str(requirement.get("operator"))
    if operator in ("Gt", "Lt"):
        try:
            difference = int(str(value)) - int(str(values[0]))
        except (ValueError, IndexError):
            return False
        return difference > 0 if operator == "Gt" else difference < 0
    if operator in ("In", "NotIn"):
        return (value is not None and value in values) == (operator == "In")
    return operator == ("DoesNotExist" if value is None else "Exists")


def has_labels(wanted: Mapping[str, Any], labels: Mapping[str, Any]) -> bool:
    return all(labels.get(key) == value for key, value in wanted.items())


def matches_labels(selector: Any, labels: Mapping[str, Any]) -> bool:
    """A LabelSelector. An absent one matches nothing and an empty one everything."""
    return (
        isinstance(selector, dict)
        and has_labels(mapping(selector.get("matchLabels")), labels)
        and all(_holds(requirement, labels) for requirement in mappings(selector.get("matchExpressions")))
    )


def matches_node(selector: Any, name: str, labels: Mapping[str, Any]) -> bool:
    """A NodeSelector: any of its terms, each with all of its requirements."""
    for term in mappings(mapping(selector).get("nodeSelectorTerms")):
        tests = [_holds(each, labels) for each in mappings(term.get("matchExpressions"))]
        tests += [_holds(each, {"metadata.name": name}) for each in mappings(term.get("matchFields"))]
        if tests and all(tests):
            return True
    return False


def matches_text(selector: str, labels: Mapping[str, Any]) -> bool:
    """A selector as kubectl's `-l` takes it: `a=b,c notin (d,e),!f`."""
    for negated, key, comparison, value, membership, values in _TERM.findall(selector):
        if comparison or membership:
            operator = "NotIn" if comparison == "!=" or membership == "notin" else "In"
        else:
            operator = "DoesNotExist" if negated else "Exists"
        listed = [each.strip() for each in values.split(",")] if membership else [value]
        if not _holds({"key": key, "operator": operator, "values": listed}, labels):
            return False
    return True
