"""What goes into a run of the real helm, and what comes out."""

import pytest

from dralint.bundles.helm.running.runner import FailureKind, HelmRunner
from dralint.kube.release import Release
from tests.bundles.helm.helpers import chart, dependency, pack, render, render_text, request
from tests.support import objects as o
from tests.support.helm import needs_helm
from tests.support.platforms import needs_shell_scripts

pytestmark = needs_helm


def test_the_chart_sees_the_kubernetes_release_and_its_apis(repo):
    template = (
        """a: {{ .Capabilities.KubeVersion }} {{ .Capabilities.APIVersions.Has "resource.k8s.io/v1/DeviceClass" }}"""
    )
    assert render_text(repo, template, kubernetes=Release("1.34")) == "a: v1.34.0 true"


def test_values_arrive_as_they_are(repo):
    values = {"text": 'é 😀 \x7f \x85 \u2028 "\n', "word": "yes", "list": [1, 0.5, None, True]}
    template = "a: {{ toJson .Values.list }}\nb: {{ kindOf .Values.word }}\nc: '{{ printf `%x` .Values.text }}'"
    expected = f"a: [1,0.5,null,true]\nb: string\nc: '{values['text'].encode().hex()}'"
    assert render_text(repo, template, values=values) == expected


def test_the_defaults_can_be_replaced(repo):
    repo.write({"chart/values.yaml": {"a": 1}})
    assert render_text(repo, "a: {{ len .Values }}") == "a: 1"
    assert render_text(repo, "a: {{ len .Values }}", replaces_defaults=True) == "a: 0"


@pytest.mark.parametrize(
    ("name", "printed"),
    [
        ("web-${ENV}", "web-${unknown}"),
        ("{{ name }}", "${unknown}"),
        ("--Help_", "${unknown}"),
        ("a" * 54, "${unknown}"),
    ],
)
def test_a_name_that_helm_would_refuse_is_unknown(repo, name, printed):
    assert render_text(repo, "a: {{ .Release.Name }}", release_name=name) == f"a: {printed}"


def test_an_unknown_namespace_stays_unknown_through_functions_and_in_brackets(repo):
    template = """{{ $n := .Release.Namespace }}a: {{ upper $n }} {{ trunc 5 $n }} {{ title $n }}
b: [{{ $n }}, {{ quote $n }}]"""
    expected = 'a: ${unknown} ${unknown} ${unknown}\nb: [__UNKNOWN__, "${unknown}"]'
    assert render_text(repo, template, namespace=None) == expected


def test_random_and_time_functions_give_the_same_on_every_run(repo):
    actions = {
        "randAlphaNum 5 | lower": "${unknown}",
        "8 | randNumeric": "${unknown}",
        "randAscii 32 | len": "32",
        'printf "job-%s" uuidv4 | trunc 10': "job-${unknown}",
        "repeat (randInt 2 9) `a`": "aa",
        'now | date "2006"': "2001",
        "now.Year": "2001",
        '"now }} randAlpha"': "now }} randAlpha",
        "$now := dict `now` 1 }}{{ $now.now": "1",
        "tpl .Values.id .": "${unknown}",
    }
    template = "{{/* it's now */}}now:\n" + "".join(f"- {{{{ {action} }}}}\n" for action in actions)
    output = render_text(repo, template, values={"id": "{{ randAlpha 6 }}"})
    assert output.splitlines() == ["now:", *(f"- {printed}" for printed in actions.values())]


@pytest.mark.parametrize(
    ("action", "values"),
    [
        ('.Files.Get "files/a"', {}),
        ('$.Files.Get (printf "files/%s" "a")', {}),
        (".Files.Get .Values.path", {"path": "files/a"}),
        ('range $name, $_ := .Files.Glob "**/a" }}{{ $.Files.Get $name }}{{ end', {}),
        ("tpl .Values.text .", {"text": '{{ .Files.Get "files/a" }}'}),
        ('tpl (.Files.Get "indirect") .', {}),
    ],
)
def test_a_template_can_read_the_charts_files(repo, action, values):
    repo.write({"chart/files/a": "text", "chart/indirect": '{{ .Files.Get "files/a" }}'})
    assert render_text(repo, f"a: {{{{ {action} }}}}", values=values) == "a: text"


def test_every_kind_of_subchart_is_rendered_and_a_missing_one_is_not_needed(repo):
    template = {"templates/a.yaml": "chart: {{ .Chart.Name }}"}
    local = dependency("local", repository="file://../local")
    dependencies = [local, dependency("packed", alias="other"), dependency("missing")]
    repo.write(chart(files={"charts/packed-1.0.0.tgz": pack(chart("packed", template))}, dependencies=dependencies))
    output = render(repo.write(chart("local", template)).write(chart("chart/charts/plain", template)))
    assert [line for line in output.splitlines() if line.startswith("chart: ")] == [
        "chart: local",
        "chart: other",
        "chart: plain",
    ]


@pytest.mark.parametrize(
    ("template", "words"),
    [
        ('# {{ now }}\n{{ fail "no GPU chosen" }}', ["chart/templates/a.yaml:2", "no GPU chosen"]),
        ("\n\n{{ .Values.a.b }}", ["chart/templates/a.yaml:3", "nil pointer"]),
        ("\n{{ if }}", ["parse error at (chart/templates/a.yaml:2)"]),
        ("a: [", ["chart/templates/a.yaml", "YAML parse error"]),
        ('{{ fail (print (repeat 500 "long ") "end") }}', ["chart/templates/a.yaml:1", "long end"]),
        ('{{ define "a" }}{{ include "a" . }}{{ end }}\n{{ include "a" . }}', ["chart/templates/a.yaml:2"]),
    ],
)
def test_a_refusal_is_one_short_line_with_its_place(repo, template, words):
    failure = render_text(repo, template)
    assert failure.kind is FailureKind.REFUSED
    assert [word for word in words if word not in failure.message] == []
    assert [word for word in ("\n", "--debug", "Error:") if word in failure.message] == []
    assert len(failure.message) < 400


@pytest.mark.parametrize("files", [{"values.yaml": "a: ["}, {"Chart.yaml": "a: ["}, {"Chart.yaml": "name: a"}])
def test_a_refusal_does_not_name_the_private_copy(repo, temporary_folder, files):
    failure = render(repo.write(chart(files=files)))
    assert failure.kind is FailureKind.REFUSED
    assert temporary_folder.name not in failure.message


def test_equal_requests_run_once_and_progress_is_told(repo, helm_runs):
    repo.write(chart(files={"templates/a.yaml": "name: {{ .Release.Name }}"}))
    stages = []
    runner = HelmRunner(use_cache=False, progress=stages.append)
    requests = [request(repo, release_name=name) for name in "aba"]
    for item in requests:
        runner.start(item)
    outputs = [runner.render(item) for item in requests]
    runner.finish()
    assert [output.split()[-1] for output in outputs] == ["a", "b", "a"]
    assert len(helm_runs) == 2
    assert stages == ["rendering charts, 1 of 2", "rendering charts, 2 of 2"]


@pytest.mark.parametrize(
    "secret",
    [
        "kind: Secret\ndata:\n  a: hunter2\n  b: |\n    hunter2\n\ntype: Opaque",
        "  stringData: {a: hunter2}\n  kind: 'Secret'\n  type: Opaque",
        '{"kind": "Secret", "data": {"a": "hunter2"}, "type": "Opaque"}',
        "kind: List\nitems:\n- kind: Secret\n  stringData:\n    a: >\n      hunter2\n  type: Opaque",
    ],
)
def test_the_data_of_a_secret_is_unknown(repo, secret):
    output = render_text(repo, "# a secret\n" + secret)
    (loaded,) = o.load(output)
    (loaded,) = loaded.get("items", [loaded])
    assert (loaded.get("data") or loaded["stringData"], loaded["type"]) == ("${unknown}", "Opaque")
    assert "hunter2" not in output


@needs_shell_scripts
def test_a_program_that_is_not_helm_has_not_refused_the_chart(repo, monkeypatch, tmp_path_factory):
    shim = tmp_path_factory.mktemp("bin") / "helm"
    shim.write_text("#!/bin/sh\necho 'No version is set' >&2\nexit 126\n")
    shim.chmod(0o755)
    monkeypatch.setenv("PATH", str(shim.parent))
    assert render_text(repo, "") == (FailureKind.NOT_RUN, "helm ended with code 126. No version is set")
