"""The identifiers of findings in SARIF and GitLab reports."""

import json

import pytest

from tests.support import objects as o


def fingerprints(repo):
    (run,) = repo.run("--format=sarif").json["runs"]
    return [result["partialFingerprints"]["dralint/v1"] for result in run["results"]]


def test_fingerprints_survive_moved_lines_and_differ_for_twins(repo):
    text = o.dump(o.template(), o.pod(containers=[o.container(name, ["gpus"]) for name in "ab"]))
    before = fingerprints(repo.write({"a.yaml": text}))
    after = fingerprints(repo.write({"a.yaml": "\n\n" + text}))
    assert after == before
    assert len(set(before)) == 2


def test_fingerprints_count_the_path_from_the_working_folder(repo, monkeypatch):
    at_the_top = fingerprints(repo.write({"a.yaml": o.BROKEN}).commit())
    repo.write({"apps/a.yaml": o.BROKEN, "apps/.dralint.yaml": ""})
    monkeypatch.chdir("apps")
    assert fingerprints(repo) == at_the_top


def test_a_finding_in_a_values_file_stays_the_same_whichever_release_uses_the_file(repo):
    values = {
        "resourceClaims": [{"name": "gpu", "resourceClaimTemplateName": "one-gpu"}],
        "resources": {"claims": [{"name": "gpus"}]},
    }
    repo.write({"claim.yaml": o.template("one-gpu"), "prod-values.yaml": values})
    before = fingerprints(repo)
    repo.run("--write-baseline=baseline.json")

    release = {"name": "model", "chart": "remote/model", "values": ["prod-values.yaml"]}
    repo.write({"helmfile.yaml": {"releases": [release]}})
    assert len(before) == 1
    assert fingerprints(repo) == before
    assert repo.findings("--baseline=baseline.json") == []


@pytest.mark.parametrize(
    ("expression", "text"),
    [
        ("(device.driver == other", "other"),
        ("device.attributes[name).type", ")"),
        ("device.driver === name", "="),
        ("not true", "true"),
        ("size >= 40 Gi", "Gi"),
        ("has(device.attributes[name])", "["),
        ('device.driver.matches("a\\d")', '"a\\d"'),
    ],
)
def test_a_syntax_error_is_known_by_the_token_at_which_the_api_server_stops(repo, expression, text):
    repo.write({"a.yaml": o.claim(requests=[o.request(selector=expression)])})
    repo.run("--select=invalid-selector", "--write-baseline=baseline.json")
    assert [entry["text"] for entry in json.loads(repo.read("baseline.json"))["findings"]] == [text]
