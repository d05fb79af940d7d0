"""An edit redoes only what it touches, and gives what a fresh run gives."""

import random

from dralint.editor.session import Session
from dralint.engine.options import Options
from dralint.source.parsing.parser import parse
from tests.support import charts
from tests.support import objects as o
from tests.support.helm import needs_helm


def flux(app):
    post_build = {"substitute": {"APP": app}, "substituteFrom": [{"kind": "ConfigMap", "name": "v"}]}
    return o.flux_kustomization("app", "./app", targetNamespace="ml", postBuild=post_build)


# The contents that each file can have. None means that it is deleted.
VERSIONS = {
    "app/pod.yaml": [o.pod(), o.pod(claim="one-gpu"), o.pod(template="${NAME}")],
    "app/gpu.yaml": [
        o.template(),
        o.template("${APP}-gpu"),
        o.template(namespace="web"),
        {"nothing": 1},
        "a: [resourceClaims",
        None,
    ],
    "app/kustomization.yaml": [
        o.kustomization("pod.yaml", "gpu.yaml"),
        o.kustomization("pod.yaml"),
        o.kustomization("pod.yaml", "gpu.yaml", namePrefix="p-"),
        None,
    ],
    "prod/kustomization.yaml": [o.kustomization("../app", namespace="prod"), None],
    "ks.yaml": [flux("one"), flux("two"), None],
    "vars.yaml": [*(o.thing("v1", "ConfigMap", "v", data={"NAME": name}) for name in ("one-gpu", "other")), None],
    "other.yaml": [o.template(), None],
}


def test_any_series_of_edits_ends_where_a_fresh_run_does(repo):
    rng = random.Random(1)
    session = Session(Options())
    pod = str(repo.path / "app/pod.yaml")
    repo.write({name: versions[0] for name, versions in VERSIONS.items()} | {".dralint.yaml": ""})
    session.edit(pod, repo.read("app/pod.yaml"))
    for _ in range(300):
        name = rng.choice(list(VERSIONS))
        content = rng.choice(VERSIONS[name])
        path = repo.path / name
        if content is None:
            path.unlink(missing_ok=True)
        else:
            repo.write({name: content})
        if str(path) == pod:
            session.edit(pod, repo.read(name))
        else:
            session.changed_on_disk([str(path)])
        session.lint()
        fresh = [
            (finding["rule"], finding["message"])
            for finding in repo.findings(notes=True)
            if finding["path"] == "app/pod.yaml"
        ]
        assert [(finding.rule, finding.message) for finding in session.findings[pod]] == fresh


def test_only_the_edited_file_is_parsed_again(repo, monkeypatch):
    for app in "abc":
        repo.write(
            {
                f"{app}/p.yaml": o.pod(),
                f"{app}/t.yaml": o.template(),
                f"{app}/kustomization.yaml": o.kustomization("p.yaml", "t.yaml"),
                ".dralint.yaml": "",
            }
        )
    session = Session(Options())
    path = str(repo.path / "a/p.yaml")
    session.edit(path, repo.read("a/p.yaml"))
    session.lint()
    parsed = []

    def record_and_parse(source):
        parsed.append(source.path)
        return parse(source)

    monkeypatch.setattr("dralint.source.files.parse", record_and_parse)
    session.edit(path, o.dump(o.pod(claim="one-gpu")))
    session.lint()
    assert parsed == [path]
    assert [finding.rule for finding in session.findings[path]] == ["wrong-claim-kind"]


@needs_helm
def test_a_chart_is_rendered_from_unsaved_buffers(repo):
    repo.write({**charts.chart(), **charts.helmfile("prod.yaml"), "prod.yaml": "label: prod\n"}).commit()
    values = str(repo.path / "prod.yaml")
    helpers = str(repo.path / "charts/model/templates/_helpers.tpl")
    session = Session(Options())

    def lint():
        session.lint()
        return [(finding.rule, finding.line) for finding in session.findings[values]]

    session.edit(values, "label: prod\nserving:\n  node: gpu-a\n")
    assert lint() == [("node-name-pinning", 3)]
    session.edit(helpers, charts.HELPERS.replace("nodeName:", "hostname:"))
    assert lint() == []
    session.close(helpers)
    assert lint() == [("node-name-pinning", 3)]


def test_a_failure_of_git_is_reported_until_it_is_fixed(repo):
    path = str(repo.write({"a.yaml": o.BROKEN}).commit().path / "a.yaml")
    session = Session(Options())
    session.edit(path, o.BROKEN_TEXT)
    session.lint()
    repo.write({".git/index": "damaged"})
    session.rescan_disk()
    session.lint()
    assert "is damaged" in session.failures[path].message
    (repo.path / ".git/index").unlink()
    session.lint()
    assert (session.failures, len(session.findings[path])) == ({}, 1)
