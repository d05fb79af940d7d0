"""The byte filter and the quick readers save time, and never change an answer.

Whole repositories are spelled again at random, and checked with those shortcuts and without them.
DRALINT_SCALE=20 tries more spellings.
"""

import os
import random
from typing import NamedTuple

import pytest

from dralint.admission import valid_specs
from dralint.source.parsing import install_bundles, parser
from dralint.source.prefilter import FileFlags, Prefilter
from tests import test_cases
from tests.support import mutations
from tests.support import objects as o
from tests.support.pages import TOUR_CLUSTER, pages
from tests.support.spellings import respell

SPELLINGS = int(os.environ.get("DRALINT_SCALE", 1))
EVERY_FLAG = ~FileFlags.NONE
POD_HALVES = [
    o.thing("v1", "Pod", "uses", spec={"containers": [o.container()]}),
    o.thing("v1", "Pod", "lists", spec={"containers": [o.container(uses=())], "resourceClaims": [{"name": "gpu"}]}),
]


class Sample(NamedTuple):
    name: str
    texts: dict
    args: list


def samples():
    for case in test_cases.CASES:
        args = test_cases.words_in(case / "args")
        if not (case / "says").exists() and "--since" not in args:
            texts = {name: test_cases.MARK.sub("", text) for name, text in test_cases.texts_of(case).items()}
            yield Sample(case.name, texts, [*args, "--no-helm"])
    for page in pages():
        if not page.has_chart and "--since" not in page.args:
            args = [str(TOUR_CLUSTER) if word == "cluster.yaml" else word for word in page.args]
            yield Sample(page.rule, {**page.before, **page.bad}, args)


def switch_shortcuts_off(patch):
    patch.setattr(Prefilter, "flags_of", lambda self, data: EVERY_FLAG)
    patch.setattr(valid_specs, "key_of", lambda result: None)
    patch.setattr(parser, "read_quickly", lambda source: None)
    patch.setattr(install_bundles, "parse_without_crd_specs", lambda source: None)


def findings_either_way(repo, monkeypatch, *args):
    with_shortcuts = repo.report(*args)
    with monkeypatch.context() as patch:
        switch_shortcuts_off(patch)
        without_shortcuts = repo.report(*args)
    assert with_shortcuts["findings"] == without_shortcuts["findings"]
    assert with_shortcuts["skipped"] == without_shortcuts["skipped"]
    return with_shortcuts["findings"]


def is_manifest(name):
    return name.endswith((".yaml", ".yml")) and "templates/" not in name


def without_positions(findings):
    return sorted((each["path"], each["rule"], each["severity"], each["message"]) for each in findings)


@pytest.mark.parametrize("sample", list(samples()), ids=lambda sample: sample.name)
def test_neither_a_shortcut_nor_the_spelling_changes_an_answer(repo, monkeypatch, sample):
    expected = without_positions(repo.write(sample.texts).commit().report(*sample.args)["findings"])
    for number in range(SPELLINGS):
        rng = random.Random(f"{sample.name} {number}")
        repo.write({name: respell(rng, text) for name, text in sorted(sample.texts.items()) if is_manifest(name)})
        assert without_positions(findings_either_way(repo, monkeypatch, *sample.args)) == expected


@pytest.mark.parametrize("number", range(SPELLINGS))
def test_no_shortcut_hides_a_damaged_object_that_is_alone_in_its_file(repo, monkeypatch, number):
    """The damage may be to the very word that the byte filter looks for."""
    rng = random.Random(number)
    seeds = [*mutations.seeds(), *POD_HALVES * 3]
    for index in range(150):
        damaged, _ = mutations.mutate(rng, rng.choice(seeds), allowed=lambda item, route: len(route) < 6)
        repo.write({f"{index}/app.yaml": respell(rng, o.dump(damaged))})
    assert len(findings_either_way(repo, monkeypatch)) > 50
