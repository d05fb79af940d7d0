"""The SARIF format, read back by a parser that is not dralint's."""

import json
import re
from dataclasses import replace
from urllib.parse import unquote

import pytest
from sarif_pydantic import Sarif

import dralint
from dralint.report import sarif
from tests.report.awkward import PATH
from tests.support import objects as o

ESCAPE_OR_LINK = re.compile(r"\\(?P<escaped>[\\\[\]])|\[(?P<label>(?:[^\\\[\]]|\\.)*)\]\((?P<target>.*?)\)")


def test_a_finding_has_its_rule_and_its_places(awkward):
    (run,) = Sarif.model_validate(awkward.run("--format=sarif").json).runs
    (result,) = run.results
    (location,) = result.locations
    assert unquote(location.physical_location.artifact_location.uri) == PATH
    assert run.tool.driver.rules[result.rule_index].id == result.rule_id == "undeclared-claim"


def test_the_rule_page_and_related_places_are_included(awkward):
    (run,) = awkward.run("--format=sarif").json["runs"]
    (rule,) = run["tool"]["driver"]["rules"]
    assert "## Good" in rule["help"]["markdown"]
    (result,) = run["results"]
    (related,) = result["relatedLocations"]
    assert related["message"]["text"] == 'the pod declares "gpu"'


def test_a_clean_run_has_an_empty_list_of_results(awkward):
    (run,) = awkward.run("--format=sarif", "--ignore=undeclared-claim").json["runs"]
    assert run["results"] == []


def as_shown(message):
    """The text that a viewer shows for a message, and the targets of its links."""
    targets = []

    def show(match):
        if match["escaped"]:
            return match["escaped"]
        targets.append(match["target"])
        return ESCAPE_OR_LINK.sub(show, match["label"])

    return ESCAPE_OR_LINK.sub(show, message["text"]), targets


@pytest.mark.parametrize("text", ["card", "[a](https://example.com)", "[a\\](2)", "a](1) [b", "a\\", "a\\\\d[0]"])
def test_the_message_links_to_the_related_places_and_to_nothing_else(repo, text):
    repo.write({"a.yaml": o.BROKEN})
    report = dralint.check(["a.yaml"])
    (finding,) = report.findings
    (place,) = finding.related
    related = (place._replace(message=text), place._replace(message=""))
    report.findings = [replace(finding, message=text, help="", related=related)]

    (run,) = json.loads(sarif.render(report))["runs"]
    (result,) = run["results"]
    first, second = result["relatedLocations"]
    expected = f"{text}\nRelated: {text}; a.yaml:{place.line}"
    assert as_shown(result["message"]) == (expected, [str(first["id"]), str(second["id"])])
    assert as_shown(first["message"]) == (text, [])
