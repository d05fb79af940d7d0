"""Writing a baseline, and checking against one."""

import json

import pytest

from tests.support import objects as o


def test_old_findings_a_new_mistake_a_failing_gate_and_a_fix(repo):
    gate = "--baseline", "baseline.json"
    repo.write({"a.yaml": o.BROKEN}).commit()
    assert (repo.run().code, repo.run("--write-baseline", "baseline.json").code, repo.run(*gate).code) == (1, 0, 0)
    recorded = {"path": "a.yaml", "rule": "undeclared-claim", "object": "Pod app", "text": "gpus", "count": 1}
    assert json.loads(repo.read("baseline.json")) == {"version": 1, "findings": [recorded]}

    moved = "# lines move\n\n" + o.BROKEN_TEXT
    repo.write({"a.yaml": moved + "---\n" + o.dump(o.broken_pod("new"))})
    assert repo.run(*gate).code == 1
    assert repo.one(*gate)["object"]["name"] == "new"

    result = repo.run(*gate, "--fix")
    assert result.code == 0
    assert "gone from the baseline: undeclared-claim in a.yaml" in result.out


def test_writing_a_baseline_for_some_files_keeps_the_others_entries(repo):
    repo.write({"a.yaml": o.BROKEN, "b.yaml": o.BROKEN}).commit().run("--write-baseline=base.json")
    repo.write({"a.yaml": [o.template(), o.pod()]}).run("a.yaml", "--write-baseline=base.json")
    assert [each["path"] for each in json.loads(repo.read("base.json"))["findings"]] == ["b.yaml"]
    assert repo.report("a.yaml", "--baseline=base.json")["summary"]["baseline_gone"] == []


def test_a_file_that_is_no_baseline_is_not_overwritten(repo):
    assert repo.write({"a.yaml": o.BROKEN_TEXT}).run("--write-baseline=a.yaml").code == 2
    assert repo.read("a.yaml") == o.BROKEN_TEXT


def pod_with_typos(count):
    """A pod whose findings are identical to a baseline: the same rule, object and text."""
    return o.pod(containers=[o.container(f"app-{number}", ["gpus"]) for number in range(count)])


def test_a_baseline_hides_only_as_many_identical_findings_as_it_recorded(repo):
    repo.write({"a.yaml": [o.template(), pod_with_typos(2)]}).run("--write-baseline=base.json")
    (entry,) = json.loads(repo.read("base.json"))["findings"]
    assert entry["count"] == 2
    assert repo.rules("--baseline=base.json") == []

    repo.write({"a.yaml": [o.template(), pod_with_typos(3)]})
    assert repo.rules("--baseline=base.json") == ["undeclared-claim"]

    repo.write({"a.yaml": [o.template(), pod_with_typos(1)]})
    summary = repo.report("--baseline=base.json")["summary"]
    assert summary["baselined"] == 1
    assert len(summary["baseline_gone"]) == 1


def test_the_file_has_one_sorted_entry_on_each_line(repo):
    repo.write({"b.yaml": o.BROKEN, "ä.yaml": [o.template(namespace="ml"), o.broken_pod(namespace="ml")]})
    repo.write({"ci/.keep": ""}).run("--write-baseline=ci/base.json")
    assert repo.read("ci/base.json") == (
        '{\n  "version": 1,\n  "findings": [\n'
        '    {"path": "../b.yaml", "rule": "undeclared-claim", "object": "Pod app", "text": "gpus", "count": 1},\n'
        '    {"path": "../ä.yaml", "rule": "undeclared-claim", "object": "Pod ml/app", "text": "gpus", "count": 1}\n'
        "  ]\n}\n"
    )
    assert repo.rules("--baseline=ci/base.json") == []


def test_an_empty_file_can_become_a_baseline_but_a_missing_one_cannot_be_read(repo):
    repo.write({"a.yaml": [o.template(), o.pod()], "base.json": ""})
    assert repo.run("--write-baseline=base.json").code == 0
    assert json.loads(repo.read("base.json")) == {"version": 1, "findings": []}
    assert repo.run("--baseline=missing.json").code == 2


@pytest.mark.parametrize(
    ("rule", "arguments", "is_gone"),
    [
        ("undeclared-claim", [], True),
        ("a-removed-policy", [], True),
        ("undeclared-claim", ["--ignore=undeclared-claim"], False),
        ("not-enough-devices", [], False),
        ("immutable-spec-changed", [], False),
    ],
)
def test_an_entry_is_gone_only_if_its_rule_had_its_chance(repo, rule, arguments, is_gone):
    entry = {"path": "a.yaml", "rule": rule, "object": "Pod app", "text": "gpus", "count": 1}
    repo.write({"a.yaml": [o.template(), o.pod()], "base.json": json.dumps({"version": 1, "findings": [entry]})})
    assert len(repo.report("--baseline=base.json", *arguments)["summary"]["baseline_gone"]) == is_gone
    repo.run("--write-baseline=base.json", *arguments)
    assert json.loads(repo.read("base.json"))["findings"] == ([] if is_gone else [entry])


def test_a_crash_or_a_broken_policy_is_neither_recorded_nor_hidden(repo):
    repo.write({"a.yaml": o.BROKEN, ".dralint.yaml": {"policies": [{"name": "ours", "expression": "nope"}]}})
    repo.run("--write-baseline=base.json")
    (recorded,) = json.loads(repo.read("base.json"))["findings"]
    by_hand = {"path": ".dralint.yaml", "rule": "policy-error", "object": "", "text": "nope", "count": 1}
    repo.write({"base.json": json.dumps({"version": 1, "findings": [recorded, by_hand]})})
    report = repo.report("--baseline=base.json")
    assert ([finding["rule"] for finding in report["findings"]], report["summary"]["baselined"]) == (
        ["policy-error"],
        1,
    )


@pytest.mark.parametrize(("entries", "new_findings"), [(1, 1), (2, 0)])
def test_an_entry_without_a_count_is_one_and_repeated_entries_add_up(repo, entries, new_findings):
    entry = {"path": "a.yaml", "rule": "undeclared-claim", "object": "Pod app", "text": "gpus"}
    repo.write(
        {
            "a.yaml": [o.template(), pod_with_typos(2)],
            "base.json": json.dumps({"version": 1, "findings": [entry] * entries}),
        }
    )
    assert len(repo.findings("--baseline=base.json")) == new_findings


def test_an_entry_is_gone_from_any_of_several_projects(repo):
    for folder in ("a", "b"):
        repo.write({f"{folder}/.dralint.yaml": "", f"{folder}/app.yaml": o.BROKEN})
    repo.run("a", "b", "--write-baseline=base.json")
    repo.write({"b/app.yaml": [o.template(), o.pod()]})
    assert len(repo.report("a", "b", "--baseline=base.json")["summary"]["baseline_gone"]) == 1
