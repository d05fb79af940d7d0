"""What users made with an earlier release works unchanged. fixtures/released/0.1.0/README.md describes the records."""

import json
import os
import re
import shutil
import subprocess
import sys

import pytest

from dralint import catalog
from dralint.cli.main import main
from tests.support.pages import REPOSITORY

RELEASE = REPOSITORY / "fixtures/released/0.1.0"
RECORDED = RELEASE / "recorded"
PROSE_FIELDS = ("message", "help", "title", "reason")


@pytest.fixture
def project(repo):
    shutil.copytree(RELEASE / "project", repo.path, dirs_exist_ok=True)
    return repo.commit()


def recorded_text(name):
    return (RECORDED / name).read_text(encoding="utf-8")


def recorded_json(name):
    return json.loads(recorded_text(name))


def without_prose(fields):
    return {key: "..." if key in PROSE_FIELDS and value else value for key, value in fields.items()}


def without_added_fields(report):
    del report["notices"]
    del report["summary"]["unchecked_files"]
    for finding in report["findings"]:
        del finding["clusters"]
    for skip in report["skipped"]:
        del skip["kind"]
    return report


def test_the_configuration_gives_the_same_json_report(project):
    output = project.run("--format=json").out
    assert without_added_fields(json.loads(output, object_hook=without_prose)) == recorded_json("report.json")


def test_a_configuration_with_helm_charts_still_loads(project):
    result = project.run("explain", "--config=settings/helm.yaml")
    assert (result.code, result.err) == (0, "")


def test_the_baseline_hides_every_finding_and_has_no_entry_left_over(project):
    shutil.copy(RECORDED / "baseline.json", project.path)
    report = project.report("--baseline=baseline.json")
    assert report["findings"] == []
    assert report["summary"]["baseline_gone"] == []
    assert report["summary"]["baselined"] == len(recorded_json("report.json")["findings"])


@pytest.mark.parametrize("exists_already", [False, True])
def test_writing_the_baseline_gives_the_same_entries(project, exists_already):
    if exists_already:
        shutil.copy(RECORDED / "baseline.json", project.path)
    assert project.run("--write-baseline=baseline.json").code == 0
    without_sizes = re.sub(r'"sizes": \{.*?\}, ', "", project.read("baseline.json"))
    assert without_sizes == recorded_text("baseline.json").replace('"version": 1', '"version": 2')


def test_sarif_fingerprints_are_the_same(project):
    (run,) = project.run("--format=sarif").json["runs"]
    fingerprints = [result["partialFingerprints"] for result in run["results"]]
    for of_one_result in fingerprints:
        del of_one_result["primaryLocationLineHash"]
    assert fingerprints == recorded_json("fingerprints.json")["sarif"]


def test_gitlab_fingerprints_are_the_same(project):
    issues = project.run("--format=gitlab").json
    assert [issue["fingerprint"] for issue in issues] == recorded_json("fingerprints.json")["gitlab"]


@pytest.mark.parametrize(("command", "recorded_options"), recorded_json("commands.json").items())
def test_every_option_and_choice_still_exists(command, recorded_options):
    choices_by_option = {}
    for parameter in main.commands[command].params:
        for option in parameter.opts:
            choices_by_option[option] = {str(choice) for choice in getattr(parameter.type, "choices", [])}
    for option, choices in recorded_options.items():
        assert choices_by_option[option] >= set(choices)


def test_every_rule_still_exists():
    assert set(catalog.names()) >= set(recorded_text("rules.txt").split())


def test_the_python_program_prints_the_same(project):
    environment = {**os.environ, "PYTHONPATH": str(REPOSITORY)}
    process = subprocess.run([sys.executable, RELEASE / "program.py"], env=environment, capture_output=True, text=True)
    assert process.stderr == ""
    assert process.stdout == recorded_text("program.txt")
