"""A baseline hides a finding only up to its recorded size. And the key `baseline`."""

import json

import pytest

import dralint
from dralint.editor.session import Session
from dralint.engine.options import Options
from tests.support import objects as o
from tests.support.gpu_users import autoscaler, legacy_workload, with_policy

GATE = "--baseline=base.json"


def capped(repo, replicas, *more, count=1, **caps):
    objects = [o.template(requests=[o.request(count=count)]), o.workload(replicas=replicas), *more]
    return with_policy(repo, *objects, max_devices=caps or {"workload": 4})


def test_a_cap_is_hidden_up_to_the_recorded_size(repo):
    capped(repo, 6).run("--write-baseline=base.json")
    written = json.loads(repo.read("base.json"))
    assert (written["version"], written["findings"][0]["sizes"]) == (2, {"workload": 6})
    assert capped(repo, 6).rules(GATE) == capped(repo, 5).rules(GATE) == []
    assert capped(repo, 6, autoscaler(7)).rules(GATE) == ["ours"]

    report = capped(repo, 500).report(GATE)
    assert report["findings"][0]["message"].endswith("it has grown from the 6 in the baseline")
    assert report["summary"]["baseline_gone"] == []


def test_a_recorded_pod_does_not_hide_a_workload_that_passes_its_cap_later(repo):
    caps = {"pod": 2, "workload": 10}
    capped(repo, 1, count=4, **caps).run("--write-baseline=base.json")
    assert capped(repo, 2, count=4, **caps).rules(GATE) == []
    assert capped(repo, 3, count=4, **caps).rules(GATE) == ["ours"]
    assert capped(repo, 1, count=5, **caps).rules(GATE) == ["ours"]


def test_a_namespace_grows_through_another_workload(repo):
    capped(repo, 5, namespace=4).run("--write-baseline=base.json")
    assert capped(repo, 5, legacy_workload(name="later"), namespace=4).rules(GATE) == ["ours"]


def test_less_than_recorded_stays_hidden_though_the_finding_moves_or_its_text_changes(repo):
    def teams(*amounts):
        workloads = [
            legacy_workload(amount, name=f"team-{number}", namespace="ml") for number, amount in enumerate(amounts)
        ]
        return with_policy(repo, *workloads, max_devices={"namespace": 4})

    teams(3, 3, 3).run("--write-baseline=base.json")
    assert teams(1, 3, 3).rules(GATE) == teams(3, 2, 3).rules(GATE) == teams(5, 1, 1).rules(GATE) == []
    assert teams(1, 3, 6).rules(GATE) == teams(3, 4, 3).rules(GATE) == ["ours"]

    with_policy(repo, legacy_workload(8), max_devices={"pod": 2}).run("--write-baseline=base.json")
    assert with_policy(repo, legacy_workload(4), max_devices={"pod": 2}).rules(GATE) == []
    assert "grown from the 8" in with_policy(repo, legacy_workload(9), max_devices={"pod": 2}).one(GATE)["message"]


def test_each_overlay_has_its_own_size(repo):
    def overlays(dev):
        files = {"base/app.yaml": legacy_workload(), "base/kustomization.yaml": o.kustomization("app.yaml")}
        for name, replicas in {"dev": dev, "prod": 50}.items():
            files[f"{name}/kustomization.yaml"] = o.kustomization(
                "../base", replicas=[{"name": "app", "count": replicas}]
            )
        return with_policy(repo, o.thing("v1", "Namespace", "ml"), max_devices={"workload": 4}).write(files)

    assert "asks for 50" in overlays(5).one()["message"]
    repo.run("--write-baseline=base.json")
    assert (repo.rules(GATE), overlays(6).rules(GATE)) == ([], ["ours"])


def test_a_quota_that_is_passed_further(repo):
    quota = o.thing(
        "v1", "ResourceQuota", "gpus", spec={"hard": {f"{o.NVIDIA}.deviceclass.resource.k8s.io/devices": 2}}
    )
    repo.write({"a.yaml": [quota, o.template(), o.workload(replicas=3)]}).run("--write-baseline=base.json")
    assert repo.rules(GATE) == []
    assert repo.write({"a.yaml": [quota, o.template(), o.workload(replicas=4)]}).rules(GATE) == ["quota-exceeded"]


def test_version_1_hides_all_that_it_did_and_says_how_to_get_sizes(repo):
    entry = {"path": "a.yaml", "rule": "ours", "object": "Deployment app", "text": "one-gpu", "count": 1}
    capped(repo, 5).write({"base.json": json.dumps({"version": 1, "findings": [entry]})})
    report = repo.report(GATE)
    assert (report["findings"], report["summary"]["baseline_gone"]) == ([], [])
    assert "write it again" in report["notices"][0]

    repo.run("--write-baseline=base.json")
    assert (repo.report(GATE)["notices"], capped(repo, 500).rules(GATE)) == ([], ["ours"])


def test_writing_for_other_files_keeps_the_sizes(repo):
    capped(repo, 6).write({"b.yaml": o.BROKEN}).run("--write-baseline=base.json")
    before = repo.read("base.json")
    repo.run("b.yaml", "--write-baseline=base.json")
    assert repo.read("base.json") == before


def with_key(repo):
    return repo.write({".dralint.yaml": {"baseline": "ci/base.json"}, "ci/notes.txt": "", "app/a.yaml": o.BROKEN})


def test_the_key_works_from_any_folder_in_python_and_in_the_editor(repo, monkeypatch):
    assert with_key(repo).run("--write-baseline=ci/base.json").code == 0
    assert "1 in the baseline" in repo.run().out
    assert dralint.check().findings == []
    session = Session(Options())
    session.edit(str(repo.path / "app/a.yaml"), o.BROKEN_TEXT)
    session.lint()
    assert (session.findings, session.failures) == ({str(repo.path / "app/a.yaml"): []}, {})
    monkeypatch.chdir("app")
    assert repo.run().code == 0


def test_the_option_replaces_the_key(repo):
    with_key(repo).run("--write-baseline=ci/base.json")
    repo.write({"empty.json": '{"version": 1, "findings": []}'})
    assert repo.rules("--baseline=empty.json") == ["undeclared-claim"]


@pytest.mark.parametrize(("text", "says"), [(None, "--write-baseline ci/base.json"), ('{"version": 3}', "base.json:1")])
def test_a_missing_or_wrong_baseline_stops_the_run(repo, text, says):
    result = with_key(repo).write({"ci/base.json": text} if text else {}).run()
    assert (result.code, says in result.err) == (2, True)
