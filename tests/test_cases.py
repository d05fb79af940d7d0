"""Runs fixtures/cases: small repositories with model-labelled findings.

A line that ends in `# expect: RULE` must have that finding, and no other line may have any. A case may instead have a
file `rules`, with the rules that must fire (or, after `!`, must not), or a file `says`, with patterns that the output
must match (or must not). A file `args` has the command line.
"""

import re

import pytest

from tests.support.helm import needs_helm
from tests.support.pages import REPOSITORY

MARK = re.compile(r"  # expect: ([a-z-]+)")
ABOUT_THE_CASE = ("args", "rules", "says", "why")
CASES = sorted((REPOSITORY / "fixtures/cases").glob("*/*"))


def for_each(cases):
    params = [pytest.param(case, id=case.name, marks=[needs_helm] * (case.parent.name == "charts")) for case in cases]
    return pytest.mark.parametrize("case", params)


def words_in(path):
    return path.read_text(encoding="utf-8").split() if path.exists() else []


def texts_of(case):
    files = {path.relative_to(case).as_posix(): path for path in case.rglob("*") if path.is_file()}
    return {name: path.read_text(encoding="utf-8") for name, path in files.items() if name not in ABOUT_THE_CASE}


def lay_out(repo, case):
    return repo.write({name: MARK.sub("", text) for name, text in texts_of(case).items()}).commit()


@for_each(case for case in CASES if not (case / "rules").exists() and not (case / "says").exists())
def test_a_case_has_exactly_the_marked_findings(repo, case):
    expected = []
    for name, text in texts_of(case).items():
        for number, line in enumerate(text.splitlines(), 1):
            expected += [(name, number, rule) for rule in MARK.findall(line)]
    findings = lay_out(repo, case).findings(*words_in(case / "args"))
    assert [(finding["path"], finding["line"], finding["rule"]) for finding in findings] == sorted(expected)


@for_each(case for case in CASES if (case / "rules").exists())
def test_a_case_raises_exactly_its_rules(repo, case):
    rules = words_in(case / "rules")
    banned = {rule.removeprefix("!") for rule in rules if rule.startswith("!")}
    findings = lay_out(repo, case).findings(*words_in(case / "args"), notes=True)
    failing = {finding["rule"] for finding in findings if finding["severity"] != "note"}
    assert failing == {rule for rule in rules if not rule.startswith("!")}
    assert banned.isdisjoint(finding["rule"] for finding in findings)


@for_each(case for case in CASES if (case / "says").exists())
def test_a_case_says_what_it_should(repo, case):
    result = lay_out(repo, case).run(*words_in(case / "args"))
    for pattern in (case / "says").read_text(encoding="utf-8").splitlines():
        is_found = re.search(pattern.removeprefix("!"), result.out + result.err, re.M) is not None
        assert is_found != pattern.startswith("!"), pattern
