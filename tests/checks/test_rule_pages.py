"""The examples on the rules' pages do what the pages say."""

import pytest

from dralint import catalog
from dralint.source.parsing.parser import parse
from dralint.source.text import Source
from tests.support.helm import needs_helm
from tests.support.pages import TOUR_CLUSTER, pages

PAGES = list(pages())
NOT_MANIFESTS = (".dralint.yaml", "inventory.yaml")
for_each_page = pytest.mark.parametrize(
    "page", [pytest.param(page, id=page.rule, marks=[needs_helm] if page.has_chart else []) for page in PAGES]
)


def prepare(repo, page):
    """Set up what the page's examples need, and return the arguments to check them with."""
    if "--since" in page.args:
        repo.write(page.before).commit()
    return [TOUR_CLUSTER if argument == "cluster.yaml" else argument for argument in page.args]


def with_a_placeholder_in_each_field(files):
    """Copies of an example, each with one scalar, list or mapping replaced, and the place of that value."""
    for name, text in files.items():
        if name in NOT_MANIFESTS:
            continue
        for root in parse(Source(name, text)).roots:
            for node in root.descendants():
                if node is not root:
                    changed = text[: node.start] + '"${UNKNOWN}"' + text[node.end :]
                    yield node.head_span.where(), {**files, name: changed}


@for_each_page
def test_the_bad_example_raises_its_rule_once_and_no_other(repo, page):
    arguments = prepare(repo, page)
    finding = repo.write(page.bad).one(*arguments, notes=True)
    assert finding["rule"] == page.rule
    assert finding["effect"] == catalog.load_rule(page.rule).effect


@for_each_page
def test_the_good_example_raises_nothing(repo, page):
    arguments = prepare(repo, page)
    assert repo.write(page.good).findings(*arguments, notes=True) == []


@for_each_page
def test_a_placeholder_in_any_field_of_the_good_example_raises_nothing(repo, page):
    arguments = prepare(repo, page)
    false_alarms = []
    for place, files in with_a_placeholder_in_each_field(page.good):
        false_alarms += [f"{place}: {rule}" for rule in repo.write(files).rules(*arguments, notes=True)]
    assert not false_alarms, "\n".join(false_alarms)


def test_every_rule_has_examples():
    assert set(catalog.names()) - {page.rule for page in PAGES} == {"internal-error"}


def test_explain_lists_every_rule(repo):
    assert [line.split()[0] for line in repo.run("explain").out.splitlines()] == catalog.names()


def test_explain_prints_a_page_without_what_only_contributors_need(repo):
    page = repo.run("explain", "no-matching-device").out
    assert page.startswith("# no-matching-device\n")
    assert "## Good" in page
    assert "<!--" not in page
    assert "Traits" not in repo.run("explain", "invalid-yaml").out


def test_explain_suggests_a_rule(repo):
    assert 'did you mean "double-request"' in repo.run("explain", "double-requests").err
