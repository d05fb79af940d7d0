"""How the modules in checks/ are found, what they must look like, and the sample in the contributor's guide."""

import re
import sys

import pytest

from dralint import catalog, checks, data
from tests.support import objects as o
from tests.support.pages import REPOSITORY

GUIDE = (REPOSITORY / "docs/contributing.md").read_text(encoding="utf-8")
DECLARATION = "from dralint.catalog import load_rule\nRULE = load_rule({!r})\n"
FUNCTION = "def check(view):\n    return []\n"


@pytest.fixture
def load_module(tmp_path_factory, monkeypatch):
    """Loads source code as if it were a module in checks/."""
    folder = tmp_path_factory.mktemp("rules")
    monkeypatch.syspath_prepend(folder)

    def load(name, code):
        (folder / f"{name}.py").write_text(code)
        try:
            return checks.load_check(name)
        finally:
            sys.modules.pop(name, None)

    return load


@pytest.mark.parametrize(
    ("code", "message"),
    [
        (
            DECLARATION.format("unused-clam") + FUNCTION,
            ': there is no rule "unused-clam"; did you mean "unused-claim"?',
        ),
        (DECLARATION.format("no-driver") + FUNCTION, " must declare the rule that it is named after"),
        ('RULE = "unused-claim"\n' + FUNCTION, " must declare the rule that it is named after"),
        (DECLARATION.format("unused-claim"), " needs a function check(view)"),
    ],
)
def test_a_mistake_in_a_module_gets_a_clear_error(load_module, code, message):
    with pytest.raises(catalog.RuleError) as error:
        load_module("unused_claim", code)
    assert str(error.value).startswith(f"unused_claim.py{message}")


def test_no_check_has_to_test_a_doubt():
    modules = (REPOSITORY / "dralint/checks").rglob("*.py")
    assert [path.name for path in modules if re.search(r"\.doubt\b(?! import)", path.read_text(encoding="utf-8"))] == []


class TestTheSampleRule:
    """docs/contributing.md prints a page and a module. They are used here exactly as printed."""

    @pytest.fixture(autouse=True)
    def add_the_rule(self, load_module, monkeypatch):
        (page,) = re.findall(r"^```markdown\n(.*?)^```", GUIDE, re.S | re.M)
        (code,) = re.findall(r"^```python\n(.*?)^```", GUIDE, re.S | re.M)
        names = [*catalog.names(), "empty-claim"]
        read_file = data.read
        monkeypatch.setattr(catalog, "names", lambda: names)
        monkeypatch.setattr(data, "read", lambda path: page if path == "rules/empty-claim.md" else read_file(path))
        all_checks = [*checks.manifest_checks(), load_module("empty_claim", code)]
        monkeypatch.setattr(checks, "manifest_checks", lambda: all_checks)

    def rules_for(self, repo, devices, **metadata):
        claim = o.thing(o.V1, "ResourceClaim", "team-gpu", **metadata, spec={"devices": devices})
        return repo.rules_for(claim, o.pod(claim="team-gpu"), notes=True)

    def test_it_finds_its_mistake(self, repo):
        assert self.rules_for(repo, {"requests": []}) == ["empty-claim"]
        assert self.rules_for(repo, {"requests": [o.request()]}) == []

    @pytest.mark.parametrize("devices", ["${DEVICES}", {"requests": "${REQUESTS}"}])
    def test_it_is_silent_on_a_placeholder(self, repo, devices):
        assert self.rules_for(repo, devices) == []

    def test_it_does_not_report_a_typo_again(self, repo):
        assert self.rules_for(repo, {"reqests": [o.request()]}) == ["unknown-field"]

    def test_the_annotation_suppresses_it(self, repo):
        assert self.rules_for(repo, {"requests": []}, annotations={"dralint/ignore": "empty-claim"}) == []
