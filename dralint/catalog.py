"""The rules. Each is declared by its page in rules/, whose header gives its severity, effect and traits."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import cache
from typing import NamedTuple, TypeVar

from dralint import data
from dralint.enums import TextEnum
from dralint.errors import DralintError
from dralint.lazy_regex import lazy_regex
from dralint.words import join_quoted, quote, suggest


class Severity(TextEnum):
    """How sure dralint is that something will fail."""

    NOTE = "note"
    WARNING = "warning"
    ERROR = "error"

    @property
    def rank(self) -> int:
        """Higher is more severe."""
        return list(Severity).index(self)


class Effect(TextEnum):
    """What the cluster does with a mistake."""

    REJECTED = "rejected"
    PENDING = "pending"
    NO_DEVICE = "no-device"
    WASTED = "wasted"
    POLICY = "policy"


class Trait(TextEnum):
    """A way in which the rest of dralint treats a rule's findings."""

    ALWAYS_REPORTED = "always-reported"
    """No option, setting, suppression or baseline hides it."""
    ABOUT_DRALINT = "about-dralint"
    """It is about dralint's own settings or faults, so the editor does not offer to suppress it."""
    FAILS_BEFORE_APPLY = "fails-before-apply"
    """The file or the build fails, so nothing reaches the API server."""
    NOTE_WITHOUT_DRA = "note-without-dra"
    """It is only a note if the file or the build has no DRA field."""
    BLOCKS_FIX = "blocks-fix"
    """A fix that causes it is taken back."""
    HOLDS_IN_EXCERPTS = "holds-in-excerpts"
    """It can be certain from the literal text of a template, or from an example."""
    BLOCKS_MIGRATION = "blocks-migration"
    """A conversion by `migrate` that causes it is taken back."""


class RequiredOption(TextEnum):
    """An option without which a rule may be silent where it would otherwise fire."""

    INVENTORY = "--inventory"
    SINCE = "--since"


class Rule(NamedTuple):
    """A built-in rule, or a policy of the project."""

    name: str
    summary: str
    severity: Severity
    effect: Effect
    outcome: str
    """The effect, in words."""
    page: str
    """The Markdown that `dralint explain` shows."""
    traits: frozenset[Trait] = frozenset()
    needs: RequiredOption | None = None
    suppressible: bool = True
    escaped_page: str = ""
    """A policy's page, with its author's words escaped."""

    @property
    def markdown(self) -> str:
        """The page for a program that renders Markdown."""
        return self.escaped_page or self.page


class RuleError(DralintError):
    """A rule's name or page is wrong. This is a mistake in dralint itself, met by whoever adds a rule."""


Choice = TypeVar("Choice", bound=TextEnum)

_HEADER_KEYS = ("Severity", "Effect", "Needs", "Traits")
_FIRST_HEADER_LINE = 5
_TITLE_AND_SUMMARY = lazy_regex(r"# (?P<title>.*)\n\n(?P<summary>.+)\n\n(?P<header>(?:.+\n?)*)")
_EFFECT = lazy_regex(r"(?P<effect>\S+) \((?P<outcome>.+)\)")
_FOR_CONTRIBUTORS = lazy_regex(r"<!--.*?-->\n*|^- Traits: [^\n]*\n", re.S | re.M)


@cache
def names() -> list[str]:
    return data.names("rules", ".md")


@cache
def load_rule(name: str) -> Rule:
    """The built-in rule of this name. Call it as a module loads, so that a typo shows at once."""
    if name not in names():
        help = suggest(name, names(), f"write its page, rules/{name}.md")
        raise RuleError(f"there is no rule {quote(name)}; {help}")
    return parse_page(name, data.read(f"rules/{name}.md"))


def parse_page(name: str, text: str) -> Rule:
    """Read a page that begins with a title, a summary and a header, with an empty line after each."""
    path = f"rules/{name}.md"
    start = _TITLE_AND_SUMMARY.match(text)
    if start is None:
        raise RuleError(f'{path}:1: the page must begin with "# {name}", a summary of one line, and a header')
    if start["title"] != name:
        raise RuleError(f"{path}:1: the title must be {quote(name)}, like the file's name")

    header = _Header(path, start["header"])
    effect = _EFFECT.fullmatch(header.required("Effect"))
    if effect is None:
        raise header.error("Effect", 'write the effect and what it means, as in "pending (the pod will stay Pending)"')
    severity = _first_word(header.required("Severity"))
    needs = _first_word(header.optional("Needs")).strip("`")
    traits = header.optional("Traits").replace(",", " ").split()
    return Rule(
        name=name,
        summary=start["summary"],
        severity=header.choice("Severity", severity, Severity),
        effect=header.choice("Effect", effect["effect"], Effect),
        outcome=effect["outcome"],
        page=_FOR_CONTRIBUTORS.sub("", text),
        traits=frozenset(header.choice("Traits", trait, Trait) for trait in traits),
        needs=header.choice("Needs", needs, RequiredOption) if needs else None,
    )


def _first_word(value: str) -> str:
    """A value may go on with its exceptions, as in "error, or warning for a beta version"."""
    word, *_ = re.split(r"[ ,]", value)
    return word


class _Header:
    """The `- Key: value` lines of a page."""

    def __init__(self, path: str, text: str) -> None:
        self._path = path
        self._values: dict[str, str] = {}
        self._line_numbers: dict[str, int] = {}
        for number, line in enumerate(text.splitlines(), _FIRST_HEADER_LINE):
            key, separator, value = line.removeprefix("- ").partition(": ")
            self._line_numbers[key] = number
            if not line.startswith("- ") or not separator:
                raise self.error(key, 'a line of the header is written "- Key: value"')
            if key not in _HEADER_KEYS:
                raise self.error(key, _not_one_of(key, _HEADER_KEYS))
            if key in self._values:
                raise self.error(key, f"{key} is set twice")
            self._values[key] = value.strip()

    def error(self, key: str, message: str) -> RuleError:
        return RuleError(f"{self._path}:{self._line_numbers.get(key, _FIRST_HEADER_LINE)}: {message}")

    def optional(self, key: str) -> str:
        return self._values.get(key, "")

    def required(self, key: str) -> str:
        if key not in self._values:
            raise self.error(key, f'the header needs a line "- {key}: ..."')
        return self._values[key]

    def choice(self, key: str, word: str, choices: type[Choice]) -> Choice:
        try:
            return choices(word)
        except ValueError:
            raise self.error(key, _not_one_of(word, map(str, choices))) from None


def _not_one_of(word: str, choices: Iterable[str]) -> str:
    known = list(choices)
    return f"{quote(word)} is not known here; " + suggest(word, known, f"write {join_quoted(known, 'or')}")
