"""A chart cannot make helm open a connection, read outside the project, or run for ever."""

import threading
import time
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from dralint import limits
from dralint.bundles.helm.running.runner import FailureKind, HelmRunner
from dralint.bundles.helm.snapshot import ChartFile
from tests.bundles.helm.helpers import chart, gpu_chart, pack, render, render_text, request
from tests.support.helm import needs_helm

pytestmark = needs_helm

ENDLESS_LOOP = "{{ $l := until 9999 }}{{ range $l }}{{ range $l }}{{ range $l }}{{ end }}{{ end }}{{ end }}"


@pytest.fixture
def server():
    """A server on this machine, with the paths that it was asked for in `requests`."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.server.requests.append(self.path)
            self.send_error(404)

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requests = []
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


def test_no_schema_reference_and_no_dependency_is_fetched(repo, server):
    url = f"http://127.0.0.1:{server.server_port}"
    schema = {"values.schema.json": f'{{"$ref": "{url}/schema.json"}}', "templates/all.yaml": "# {{ len .Files }}"}
    remote = {"name": "remote", "version": "1.0.0", "repository": url}
    files = {**schema, "charts/packed-1.0.0.tgz": pack(chart("packed", schema))}
    repo.write(gpu_chart(files=files, claim="gpus", dependencies=[remote])).write(chart("chart/charts/plain", schema))
    assert repo.commit().rules() == ["undeclared-claim"]
    assert server.requests == []


def test_a_link_out_of_the_project_is_not_quoted(repo, tmp_path_factory):
    outside = tmp_path_factory.mktemp("outside") / "note"
    outside.write_text("private-words")
    repo.write(gpu_chart(files={"templates/a.yaml": '{{ fail (print "got:" (.Files.Get "note")) }}'}))
    (repo.path / "chart/note").symlink_to(outside)
    result = repo.commit().run("--helm-chart=chart")
    assert result.err.endswith("got:\n")


@pytest.mark.parametrize("name", ["values.yaml", "templates/gpu.yaml"])
def test_a_chart_that_needs_a_file_outside_is_listed_and_not_blamed(repo, tmp_path_factory, name):
    outside = tmp_path_factory.mktemp("outside") / "file.yaml"
    repo.write(gpu_chart())
    (repo.path / "chart" / name).rename(outside)
    (repo.path / "chart" / name).symlink_to(outside)
    report = repo.commit().report()
    assert report["findings"] == []
    assert any("leads out of the project" in skip["reason"] for skip in report["skipped"])


def test_nothing_of_the_users_environment_reaches_helm(repo, monkeypatch, helm_runs, temporary_folder):
    for name in ("HELM_NAMESPACE", "HELM_PLUGINS", "HTTPS_PROXY", "KUBECONFIG", "HOME", "TOKEN"):
        monkeypatch.setenv(name, "from-the-user")
    assert render_text(repo, 'found: {{ lookup "v1" "Secret" "" "" | len }}') == "found: 0"
    (process,) = helm_runs
    assert "from-the-user" not in process.environment.values()
    assert process.environment["KUBECONFIG"].startswith(str(temporary_folder))


@pytest.mark.parametrize("name", ["templates/../../../../a", "templates/a\0b", "templates/..\\..\\a", "/templates/a"])
def test_an_odd_name_is_not_written(repo, temporary_folder, name):
    plain = request(repo.write(chart())).chart
    odd = plain._replace(files={**plain.files, name: ChartFile("", b"{{ fail .Files }}")})
    assert render(repo, chart=odd).strip() == ""
    assert list(temporary_folder.iterdir()) == []


@pytest.mark.parametrize(
    ("limit", "value", "template", "words"),
    [
        ("HELM_SECONDS", 1, ENDLESS_LOOP, "more than 1 seconds"),
        ("HELM_MEMORY_BYTES", 150 * limits.MIB, '{{ $s := repeat 200000000 "a" }}' + ENDLESS_LOOP, "150 MiB of memory"),
        ("HELM_OUTPUT_BYTES", limits.MIB, 'a: {{ repeat 2000000 "a" }}', "printed more than 1 MiB"),
    ],
    ids=["time", "memory", "output"],
)
def test_helm_is_stopped_at_a_limit(repo, monkeypatch, limit, value, template, words):
    monkeypatch.setattr(limits, limit, value)
    failure = render_text(repo, template)
    assert failure.kind is FailureKind.OVER_LIMIT
    assert words in failure.message


def test_an_endless_chart_is_listed_and_the_others_are_checked(repo, monkeypatch):
    monkeypatch.setattr(limits, "HELM_SECONDS", 3)
    repo.write(gpu_chart("endless", {"templates/loop.yaml": ENDLESS_LOOP})).write(gpu_chart(claim="gpus"))
    report = repo.commit().report()
    assert [finding["rule"] for finding in report["findings"]] == ["undeclared-claim"]
    assert any("3 seconds" in skip["reason"] for skip in report["skipped"])


def test_finishing_early_kills_helm_and_leaves_no_file(repo, helm_runs, temporary_folder):
    repo.write(chart(files={"templates/loop.yaml": ENDLESS_LOOP}))
    runner = HelmRunner()
    for number in range(50):
        runner.start(request(repo, release_name=f"app-{number}"))
    while not helm_runs:
        time.sleep(0.01)
    runner.finish()
    assert len(helm_runs) < 50
    assert all(process.returncode for process in helm_runs)
    assert list(temporary_folder.iterdir()) == []
