"""A policy that cannot be suppressed reaches the nested projects of its repository."""

import pytest

import dralint
from dralint.editor.session import Session
from dralint.engine.options import Options
from tests.support import charts
from tests.support import objects as o
from tests.support.gpu_users import legacy_workload

CAP = {"name": "cap", "max-devices": {"workload": 2}, "suppressible": False}
TEAM = "teams/vision"
APP = f"{TEAM}/app.yaml"


def with_tenant(repo, tenant=None, app=None, **top):
    files = {
        ".dralint.yaml": {"policies": [CAP], **top},
        f"{TEAM}/.dralint.yaml": tenant or {"version": 1},
        APP: app or legacy_workload(8),
    }
    return repo.write(files).commit()


@pytest.mark.parametrize(
    "tenant",
    [
        {"version": 1},
        {"exclude": ["*"]},
        {"rules": {"cap": "off"}},
        {"rules": {"cap": "note"}},
        {"policies": [{**CAP, "max-devices": {"workload": 99}}]},
        {"policies": [CAP]},
        {"drivers": [{"driver": "gpu.nvidia.com", "legacy": []}]},
    ],
)
@pytest.mark.parametrize("path", [".", "teams", TEAM, APP])
def test_nothing_in_the_nested_configuration_lifts_it(repo, tenant, path):
    finding = with_tenant(repo, tenant).one(path)
    assert (finding["rule"], finding["severity"], finding["path"]) == ("cap", "error", APP)


def test_every_way_to_run_gives_the_same_answer(repo, monkeypatch):
    with_tenant(repo)
    whole = repo.report()
    assert repo.rules("--staged") == repo.rules("--select=cap") == repo.rules("--fix") == ["cap"]
    assert [finding.rule for finding in dralint.check(APP).findings] == ["cap"]
    session = Session(Options())
    session.edit(str(repo.path / APP), repo.read(APP))
    session.lint()
    assert [finding.rule for finding in session.findings[str(repo.path / APP)]] == ["cap"]

    monkeypatch.chdir(TEAM)
    assert repo.rules() == repo.rules("--select=cap") == ["cap"]
    assert repo.report()["summary"]["objects"] == whole["summary"]["objects"] == 1
    assert "cannot be suppressed" in repo.run("explain", "cap").out


@pytest.mark.parametrize("arguments", [["-"], ["--stdin-filename=app.yaml"]])
def test_standard_input_of_a_nested_project(repo, monkeypatch, arguments):
    with_tenant(repo, app=legacy_workload(1))
    monkeypatch.chdir(TEAM)
    piped = o.dump(legacy_workload(8, name="new"), *o.BROKEN)
    assert sorted(repo.rules(*arguments, stdin=piped)) == ["cap", "undeclared-claim"]


def test_a_project_two_levels_down(repo):
    with_tenant(repo, app=legacy_workload(1))
    repo.write({f"{TEAM}/lab/.dralint.yaml": "", f"{TEAM}/lab/app.yaml": legacy_workload(8)})
    assert repo.rules() == repo.rules(TEAM) == repo.rules(f"{TEAM}/lab") == ["cap"]


def test_a_comment_is_refused_and_is_not_called_unused(repo):
    text = o.dump(legacy_workload(8)).replace("gpu: 8", "gpu: 8  # dralint: ignore[cap]")
    (finding,) = with_tenant(repo, app=text).findings(TEAM, notes=True)
    assert "cannot be suppressed" in finding["help"]


@pytest.mark.parametrize(
    "top", [{"policies": [{**CAP, "suppressible": True}]}, {"exclude": ["teams/"]}, {"rules": {"cap": "off"}}]
)
def test_the_outer_configuration_decides_how_far_it_reaches(repo, top):
    assert with_tenant(repo, **top).rules() == repo.rules(TEAM) == []


def test_it_does_not_reach_into_another_repository(repo):
    with_tenant(repo).git("init", "-q", TEAM)
    assert repo.rules(TEAM) == []


def test_the_other_rules_of_the_outer_project_stay_outside(repo):
    with_tenant(repo, {"rules": {"undeclared-claim": "off"}}, app=o.BROKEN)
    assert repo.rules() == repo.rules(TEAM) == []


def test_a_namespace_is_counted_across_projects(repo):
    cap = {**CAP, "max-devices": {"namespace": 3}}
    with_tenant(repo, app=legacy_workload(2, namespace="ml"), policies=[cap])
    repo.write({"a.yaml": legacy_workload(2, name="other", namespace="ml")})
    assert repo.one()["path"] == repo.one(TEAM)["path"] == APP


def test_what_it_cannot_count_there_is_listed(repo):
    with_tenant(repo, app=legacy_workload(kind="DaemonSet"), **{"fail-on-skip": True})
    for path in (".", TEAM):
        assert [skip["path"] for skip in repo.report(path)["skipped"]] == [APP]
        assert repo.run(path).code == 1


def test_only_the_outer_baseline_hides_it(repo):
    with_tenant(repo, {"baseline": "own.json"})
    repo.run(TEAM, f"--write-baseline={TEAM}/own.json")
    assert repo.rules() == repo.rules(TEAM) == ["cap"]
    assert repo.report()["summary"]["baseline_gone"] == []

    with_tenant(repo, baseline="all.json").run("--write-baseline=all.json")
    assert repo.rules() == repo.rules(TEAM) == []


def test_a_policy_of_only_the_nested_project_can_be_selected(repo):
    with_tenant(repo, {"policies": [{"name": "own", "forbid": ["legacy-limits"]}]})
    assert repo.rules("--select=own") == repo.rules(TEAM, "--select=own") == ["own"]


def test_a_broken_outer_configuration_stops_the_run_only_if_it_could_reach_inside(repo):
    assert with_tenant(repo, typo=1).run(TEAM).code == 2
    assert repo.write({".dralint.yaml": {"typo": 1}}).run(TEAM).code == 0


@pytest.mark.helm
def test_it_sees_the_releases_that_a_nested_project_lists(repo):
    chart = {
        "chart/Chart.yaml": charts.CHART_FILE,
        "chart/values.yaml": {"copies": 1},
        "chart/templates/app.yaml": o.dump(legacy_workload(replicas="N")).replace(": N", ": {{ .Values.copies }}"),
    }
    tenant = {"helm": [{"chart": "chart", "values": ["big.yaml"]}]}
    with_tenant(repo.write({f"{TEAM}/{path}": text for path, text in chart.items()}), tenant, app=legacy_workload())
    repo.write({f"{TEAM}/big.yaml": {"copies": 9}})
    assert repo.rules() == repo.rules(TEAM) == ["cap"]
