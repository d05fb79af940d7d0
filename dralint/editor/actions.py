"""The quick fixes that the editor offers for a finding."""

from typing import NamedTuple

from dralint.catalog import Trait
from dralint.editor import templates
from dralint.engine.findings import Finding
from dralint.engine.linter import Linter
from dralint.fixes.reasons import Declined
from dralint.fixes.workspace import Batch
from dralint.problems import Fix
from dralint.source.text import Source


class NewText(NamedTuple):
    """A file, and the whole text that it should have."""

    source: Source
    text: str


class QuickFix(NamedTuple):
    """One item in the editor's menu of fixes."""

    title: str
    new_texts: list[NewText]
    is_preferred: bool = False


def quick_fixes(linter: Linter, finding: Finding) -> list[QuickFix]:
    candidates = [_apply_fix(linter, finding) or _fix_template(linter, finding), _add_suppression(linter, finding)]
    return [quick_fix for quick_fix in candidates if quick_fix]


def _apply_fix(linter: Linter, finding: Finding) -> QuickFix | None:
    """The fix that `--fix` would apply, if there is one and it fits the text."""
    fix = finding.problem.fix
    if fix is None:
        return None
    batch = Batch(linter.project.files)
    try:
        batch.apply(fix.edits)
    except Declined:
        return None
    new_texts = [NewText(draft.source, draft.text) for draft in batch.drafts.values()]
    return QuickFix(_title_of(fix), new_texts, is_preferred=fix.safe)


def _fix_template(linter: Linter, finding: Finding) -> QuickFix | None:
    """`--fix` never edits a Go template. Here the user sees the edit, so a misspelt word in one can be replaced."""
    replacement = templates.replacement_for(linter, finding)
    if replacement is None:
        return None
    source, start, end, _ = replacement.span
    text = source.text[:start] + replacement.text + source.text[end:]
    return QuickFix(_title_of(replacement.fix), [NewText(source, text)])


def _title_of(fix: Fix) -> str:
    title = fix.title[0].upper() + fix.title[1:]
    return title if fix.safe else f"{title} (may change the allocation)"


def _add_suppression(linter: Linter, finding: Finding) -> QuickFix | None:
    """A `# dralint: ignore[...]` comment on a line of its own, above the finding."""
    span = finding.problem.span
    source = span.source
    if not linter.rules.by_name[finding.rule].suppressible or finding.has_trait(Trait.ABOUT_DRALINT):
        return None
    # JSON has no comments.
    if source.path.endswith(".json"):
        return None

    # Inside a block of text a comment would become part of the value, so it goes above the key.
    offset = span.key if span.key >= 0 else span.start
    line_number = source.position(offset).line
    line = source.line(line_number)
    indentation = line.removesuffix(line.lstrip())
    comment = f"{indentation}# dralint: ignore[{finding.rule}]{source.newline}"
    line_start = source.line_starts[line_number - 1]
    if not templates.has_room_for_comment(source, line_number):
        return None
    text = source.text[:line_start] + comment + source.text[line_start:]
    return QuickFix(f"Suppress {finding.rule} on this line", [NewText(source, text)])
