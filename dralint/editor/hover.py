"""What the editor shows for the place under the mouse."""

from typing import NamedTuple

from dralint import catalog
from dralint.catalog import Rule
from dralint.editor.settings import schema
from dralint.editor.settings.cursor import find_cursor
from dralint.editor.settings.mistakes import SettingsCheck
from dralint.engine.findings import Finding
from dralint.lazy_regex import lazy_regex
from dralint.source.text import Source, Span

_RULER = "\n\n---\n\n"
_MARKUP = lazy_regex(r"[\\`*_\[\]<>&~|#!$@:]")
_FENCED_BLOCK = lazy_regex(r"(?ms)^(`{3,})\w*\n(.*?)^\1\n")
_LINK_TO_A_PAGE = lazy_regex(r"\[([^\]\n]+)\]\((?!https?:)[^)\s]+\)")
_HEADING_MARK = lazy_regex(r"(?m)^#+ ")


class HoverText(NamedTuple):
    """The same text in both forms, and what it is about."""

    span: Span
    markdown: str
    plain: str


def about_findings(findings: list[Finding]) -> HoverText | None:
    """The page of each rule that has one of the findings."""
    if not findings:
        return None
    rules = {finding.rule: finding.problem.rule for finding in findings}
    return _pages_of(list(rules.values()), findings[0].problem.span)


def about_setting(source: Source, offset: int, settings: SettingsCheck) -> HoverText | None:
    cursor = find_cursor(source, offset)
    if cursor is None or not cursor.word.text:
        return None
    rule_name = schema.rule_named_at(cursor)
    if rule_name in catalog.names():
        return _pages_of([catalog.load_rule(cursor.word.text)], cursor.word)
    paragraphs = schema.describe(cursor, settings)
    if summary := settings.rule_summaries.get(rule_name or ""):
        paragraphs.insert(0, " ".join(summary.split()))
    if not paragraphs:
        return None
    plain = "\n\n".join(paragraphs)
    return HoverText(cursor.word, _MARKUP.sub(r"\\\g<0>", plain), plain)


def _pages_of(rules: list[Rule], span: Span) -> HoverText:
    markdown = _RULER.join(rule.escaped_page or _without_links_to_pages(rule.page) for rule in rules)
    return HoverText(span, markdown, plain="\n\n".join(map(_as_plain_text, rules)))


def _without_links_to_pages(page: str) -> str:
    """They are relative to the manual, so in an editor they would lead nowhere."""
    return _LINK_TO_A_PAGE.sub(r"\1", page)


def _as_plain_text(rule: Rule) -> str:
    """Blocks of code are indented. A policy's page keeps its author's words as they are."""
    parts = []
    position = 0
    for block in _FENCED_BLOCK.finditer(rule.page):
        parts.append(_plain_prose(rule, rule.page[position : block.start()]))
        parts += ["    " + line for line in block[2].splitlines(keepends=True)]
        position = block.end()
    parts.append(_plain_prose(rule, rule.page[position:]))
    return "".join(parts).removeprefix("# ").rstrip()


def _plain_prose(rule: Rule, text: str) -> str:
    if rule.escaped_page:
        return text
    return _HEADING_MARK.sub("", _without_links_to_pages(text)).replace("`", "")
