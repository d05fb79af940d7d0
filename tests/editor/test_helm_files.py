"""Values files, templates and helpers in the editor."""

import os
from pathlib import Path

import pytest

from dralint.bundles.helm.running.processes import Processes
from dralint.editor.actions import quick_fixes
from dralint.editor.definitions import find_definitions
from dralint.editor.session import Session
from dralint.engine.options import Options
from tests.support import charts
from tests.support import objects as o

pytestmark = pytest.mark.helm

VALUES = "charts/model/values.yaml"
HELPERS = "charts/model/templates/_helpers.tpl"
CLAIM = "charts/model/templates/claim.yaml"
HELPERS_WITH_CLAIM = charts.HELPERS.replace("      limits:\n        memory: 1Gi", "      claims:\n        - name: gpu")
VALUES_WITH_TYPO = charts.VALUES.replace("          - name: gpu", "          - name: gpus")
CLAIM_WITH_SELECTOR = charts.CLAIM_TEMPLATE.replace("if .selector", "if true").replace(
    "{{ .selector | quote }}", ">-\n                    device.attributes['gpu.nvidia.com'].productName == 'a'"
)


def with_releases(repo, count=1):
    values_files = {f"r{number}.yaml": f"label: r{number}\n" for number in range(count)}
    repo.write({**charts.chart(), **charts.helmfile(*values_files), **values_files, "class.yaml": o.device_class()})
    return repo.commit()


def checked(repo, name, text):
    session = Session(Options())
    session.edit(str(repo.path / name), text)
    session.lint()
    return session, str(repo.path / name)


@pytest.fixture
def helm_runs(monkeypatch):
    runs = []
    run = Processes.run
    monkeypatch.setattr(Processes, "run", lambda *arguments, **more: runs.append(1) or run(*arguments, **more))
    return runs


@pytest.mark.parametrize(
    ("name", "text", "word", "target"),
    [
        (VALUES, charts.VALUES, "TemplateName: one", (VALUES, 12)),
        (VALUES, charts.VALUES, "          - na", (VALUES, 4)),
        (VALUES, charts.VALUES, "className: gpu", ("class.yaml", 4)),
        ("r0.yaml", "gpu:\n  className: gpu.nvidia.com\n", "nvidia", ("class.yaml", 4)),
        (CLAIM, charts.CLAIM_TEMPLATE, ".classN", ("class.yaml", 4)),
        (HELPERS, HELPERS_WITH_CLAIM, "- name: gp", (VALUES, 4)),
    ],
)
def test_definition(repo, name, text, word, target):
    session, path = checked(with_releases(repo), name, text)
    (span,) = find_definitions(session.model(path), path, text.rindex(word) + len(word))
    assert (Path(span.source.path), span.line) == (repo.path / target[0], target[1])


@pytest.mark.parametrize(
    ("name", "text", "right", "wrong", "can_suppress"),
    [
        (VALUES, charts.VALUES, "          - name: gpu", "          - name: gpus", True),
        (HELPERS, HELPERS_WITH_CLAIM, "- name: gpu", "- name: gpus", True),
        (CLAIM, charts.CLAIM_TEMPLATE, "exactly", "exacty", True),
        (CLAIM, CLAIM_WITH_SELECTOR, "productName", "productNme", False),
    ],
)
def test_each_quick_fix_removes_the_finding(repo, name, text, right, wrong, can_suppress):
    session, path = checked(with_releases(repo, 2), name, text.replace(right, wrong))
    (finding,) = session.findings[path]
    fix, *suppressions = quick_fixes(session.linter(path), finding)
    assert [new.text for new in fix.new_texts] == [text]
    assert len(suppressions) == can_suppress
    for quick_fix in (fix, *suppressions):
        assert repo.write({name: quick_fix.new_texts[0].text}).rules() == []


def test_a_template_is_not_fixed_for_one_release_at_the_cost_of_another(repo):
    claims = [{"name": name, "resourceClaimTemplateName": "one-gpu"} for name in ("gpu", "gpus")]
    with_releases(repo, 2).write({"r1.yaml": {"serving": {"claims": claims}}})
    session, path = checked(repo, HELPERS, HELPERS_WITH_CLAIM.replace("- name: gpu", "- name: gpus"))
    (finding,) = session.findings[path]
    assert [fix.title for fix in quick_fixes(session.linter(path), finding)] == [
        "Suppress undeclared-claim on this line"
    ]


def test_fix_on_save_edits_values_and_never_a_template(server, repo):
    with_releases(repo)
    server.initialize()
    server.type(VALUES, VALUES_WITH_TYPO)
    assert server.ask_at("hover", VALUES, "gpus")["contents"]["value"].startswith("undeclared-claim")
    (action,) = server.actions(VALUES, only=["source.fixAll"])
    assert server.applied(VALUES, action) == charts.VALUES
    server.close(VALUES)
    server.type(HELPERS, HELPERS_WITH_CLAIM.replace("- name: gpu", "- name: gpus"))
    assert server.codes(HELPERS) == ["undeclared-claim"]
    assert server.actions(HELPERS, only=["source.fixAll"]) == []


def test_values_that_helm_refuses_say_so(server, repo):
    with_releases(repo, 2)
    server.initialize()
    server.type("r1.yaml")
    server.type("r0.yaml", "serving:\n  containers: 3.5\n")
    (diagnostic,) = server.diagnostics("r0.yaml")
    assert diagnostic["code"] == "chart-fails"
    assert diagnostic["relatedInformation"][0]["location"]["uri"] == server.uri("helmfile.yaml")
    assert server.codes("r1.yaml") == []
    server.save("r0.yaml")
    assert (repo.rules("r0.yaml"), repo.rules("r1.yaml")) == (["chart-fails"], [])


def test_typing_renders_one_release_and_leaves_the_cache_on_disk_alone(repo, helm_runs):
    session, path = checked(with_releases(repo, 3), "r0.yaml", "label: a\n")
    cache = Path(os.environ["XDG_CACHE_HOME"], "dralint", "charts")
    assert len(helm_runs) == len(os.listdir(cache)) == 3
    for text in ("label: b\n", "label: c\n", "label: c  # the same values\n"):
        session.edit(path, text)
        session.lint()
    repo.write({"new.yaml": o.template("t")})
    session.rescan_disk()
    session.lint()
    assert (len(helm_runs), len(os.listdir(cache))) == (5, 3)


def test_shared_values_are_rendered_a_few_releases_at_a_time(repo, helm_runs):
    session, path = checked(with_releases(repo, 5), VALUES, charts.VALUES)
    helm_runs.clear()
    session.edit(path, VALUES_WITH_TYPO)
    progress = []
    for resume in (False, False, True, True):
        session.lint(2, resume=resume)
        (finding,) = session.findings[path]
        progress.append((len(helm_runs), len(finding.overlays), session.is_complete))
    assert progress == [(2, 2, False), (2, 2, False), (4, 4, False), (5, 5, True)]
    assert finding.message == repo.write({VALUES: VALUES_WITH_TYPO}).one()["message"]


def test_the_server_finishes_by_itself_what_it_has_postponed(server, repo):
    with_releases(repo, 6).write({"r5.yaml": "serving:\n  node: a\n"})
    server.initialize()
    server.type("r5.yaml")
    server.type(VALUES)
    server.published()
    server.type(VALUES, charts.VALUES + "more: 1\n")
    first, *complete = (server.next_message()["params"] for _ in range(3))
    assert [params["uri"] for params in (first, *complete)] == [
        server.uri(name) for name in (VALUES, VALUES, "r5.yaml")
    ]
    assert [diagnostic["code"] for diagnostic in complete[1]["diagnostics"]] == ["node-name-pinning"]


def test_requests_between_keys_do_not_each_wait_for_helm(server, repo):
    with_releases(repo)
    server.initialize()
    server.type("r0.yaml")
    checks_before = len(server.published())
    messages = []
    for number in range(5):
        params = {**server.document("r0.yaml"), "position": {"line": 1, "character": 8}}
        messages.append(server.typing("r0.yaml", f"serving:\n  node: a{number}\n"))
        messages.append({"id": f"key {number}", "method": "textDocument/hover", "params": params})
    server.send(*messages)
    assert [bool(server.answer_to(f"key {number}")["result"]) for number in range(5)] == [False] * 4 + [True]
    assert len(server.published()) == checks_before + 1
