"""The rules, read from their pages in rules/."""

import re
from functools import cache
from typing import NamedTuple

from dralint import data

SEVERITIES = ("note", "warning", "error")
_HEAD = re.compile(
    r"# .*\n\n(?P<summary>.*)\n\n- Severity: (?P<severity>\w+).*\n"
    r"- Effect: (?P<effect>[\w-]+) \((?P<outcome>.*)\)\n(?:- Needs: `(?P<needs>.*)`\n)?"
)
_EXAMPLE_SETUP = re.compile(r"<!--.*?-->\n*", re.S)


class Rule(NamedTuple):
    name: str
    summary: str
    severity: str
    effect: str
    outcome: str
    """The effect, in words."""
    page: str
    suppressible: bool = True
    needs: str = ""
    """The option without which the rule may be silent where it would otherwise fire."""


@cache
def names() -> list[str]:
    return data.names("rules", ".md")


@cache
def built_in(name: str) -> Rule:
    page = _EXAMPLE_SETUP.sub("", data.read(f"rules/{name}.md"))
    head = _HEAD.match(page)
    if head is None:
        raise ValueError(f"rules/{name}.md does not begin with a summary, a severity and an effect")
    return Rule(
        name, head["summary"], head["severity"], head["effect"], head["outcome"], page, needs=head["needs"] or ""
    )
