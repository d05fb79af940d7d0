"""A release that helm refuses is one finding or one skip, and the other releases are still checked."""

import pytest

from tests.support import charts
from tests.support.charts import chart, helmfile
from tests.support.helm import needs_helm

pytestmark = needs_helm

NEEDS_A_TEAM = charts.DEPLOYMENT + '# {{ required "team is required" .Values.team }}\n'


def skip_reasons(report):
    return [skip["reason"] for skip in report["skipped"]]


def test_one_failing_release_names_its_values_and_does_not_hide_the_others(repo):
    repo.write({**chart(deployment=NEEDS_A_TEAM), **helmfile("a.yaml", "b.yaml")})
    repo.write({"a.yaml": "label: a\n", "b.yaml": {"team": "b", "gpu": {"className": "gpu.nvidai.com"}}})
    wrong_class, failure = repo.findings()
    assert wrong_class["rule"] == "unknown-device-class"
    assert (failure["rule"], failure["path"], repo.text_at(failure)) == (
        "chart-fails",
        "helmfile.yaml",
        "./charts/model",
    )
    assert "with a.yaml" in failure["message"]
    assert "team is required" in failure["message"]
    assert "required" in repo.text_at(failure["related"][0])


def test_a_syntax_error_is_reported_at_the_template_once(repo):
    repo.write({**chart(deployment=charts.DEPLOYMENT + "# {{ nonsense }}\n"), **helmfile("a.yaml", "b.yaml")})
    finding = repo.write({"a.yaml": "label: a\n", "b.yaml": "label: b\n"}).one()
    assert (finding["rule"], repo.text_at(finding)) == ("chart-fails", "# {{ nonsense }}")


def test_the_defaults_of_a_chart_that_nothing_installs_need_not_be_enough(repo):
    report = repo.write(chart(deployment=NEEDS_A_TEAM)).report()
    assert report["findings"] == []
    assert any("team is required" in reason for reason in skip_reasons(report))


@pytest.mark.parametrize(
    "changes",
    [
        {"helmfile.yaml": {"releases": [{"name": "a", "chart": "./charts/model", "secrets": ["team.yaml"]}]}},
        {"a.yaml": {"label": "${LABEL}"}},
        {"charts/model/Chart.yaml": charts.CHART_FILE + "dependencies: [{name: web, repository: 'https://a.example'}]"},
        {"charts/model/Chart.yaml": charts.CHART_FILE + "kubeVersion: <1.30.0"},
        {"charts/model/templates/deployment.yaml": NEEDS_A_TEAM.replace(".Values", '(lookup "v1" "Secret" "a" "b")')},
    ],
)
def test_a_failure_that_the_real_installation_may_not_have_is_only_listed(repo, changes):
    repo.write({**chart(deployment=NEEDS_A_TEAM), **helmfile("a.yaml"), "a.yaml": "label: a\n", **changes})
    report = repo.report()
    assert report["findings"] == []
    assert any("helm did not render" in reason for reason in skip_reasons(report))


def test_a_failing_release_without_a_dra_field_is_a_note(repo):
    files = {"charts/model/Chart.yaml": charts.CHART_FILE, "charts/model/templates/a.yaml": '{{ fail "no" }}'}
    repo.write({**files, **helmfile("a.yaml"), "a.yaml": {"limits": {"nvidia.com/gpu": 1}}})
    finding = repo.one(notes=True)
    assert (finding["rule"], finding["severity"]) == ("chart-fails", "note")


def test_a_chart_that_was_named_stops_the_run(repo):
    result = repo.write(chart(deployment=NEEDS_A_TEAM)).run("--helm-chart=charts/model")
    assert result.code == 2
    assert "team is required" in result.err


def test_output_that_is_not_yaml_is_not_blamed_on_a_line_of_the_template(repo):
    repo.write({**chart(deployment=charts.DEPLOYMENT + "a: b: c\n"), **helmfile("a.yaml"), "a.yaml": "label: a\n"})
    (related,) = repo.one("--select", "chart-fails")["related"]
    assert related["message"] == "what this template prints is not YAML"
