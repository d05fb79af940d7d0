"""Changes on disk and to the workspace, whether or not the editor reports them."""

import os
import shutil

import pytest

from dralint.editor.session import Session
from dralint.engine.options import Options
from dralint.source.tree import Tree
from tests.editor.process import POD, WATCHING
from tests.support import charts
from tests.support import objects as o

CONFIG = ".dralint.yaml"
APP = "team/app.yaml"
SHARED = {"name": "ours", "claims": "shared"}


def inventory(class_name):
    return [o.device_class(class_name)]


# Each case has the files at the start, and the files that then change. None deletes one.
CHANGES = {
    "a new configuration": ({}, {CONFIG: {"policies": [SHARED]}}),
    "a changed configuration": ({CONFIG: ""}, {CONFIG: {"policies": [SHARED]}}),
    "a deleted configuration": ({CONFIG: {"policies": [SHARED]}}, {CONFIG: None}),
    "a new nested configuration": ({CONFIG: {"policies": [SHARED]}}, {f"team/{CONFIG}": ""}),
    "a new outer policy": ({f"team/{CONFIG}": ""}, {CONFIG: {"policies": [{**SHARED, "suppressible": False}]}}),
    "a policy file": (
        {CONFIG: {"policy-files": ["p.yaml"]}, "p.yaml": {"policies": []}},
        {"p.yaml": {"policies": [SHARED]}},
    ),
    "a driver file": (
        {
            CONFIG: {"driver-files": ["d.yaml"]},
            "d.yaml": {"driver": "gpu.nvidia.com"},
            APP: o.pod(containers=[o.container(uses=[])]),
        },
        {"d.yaml": {"driver": "gpu.nvidia.com", "needs-container": False}},
    ),
    "a baseline": (
        {CONFIG: {"baseline": "b.json"}, "b.json": '{"version": 1, "findings": []}', APP: o.BROKEN},
        {
            "b.json": '{"version": 1, "findings": [{"path": "team/app.yaml", "rule": "undeclared-claim", '
            '"object": "Pod app", "text": "gpus"}]}'
        },
    ),
    "an inventory": (
        {CONFIG: {"inventory": "c.dump"}, "c.dump": inventory("other.example"), APP: o.template("t")},
        {"c.dump": inventory("gpu.nvidia.com")},
    ),
    "a new file in a folder of inventories": (
        {CONFIG: {"inventory": "c"}, "c/a.yaml": inventory("other.example"), APP: o.template("t")},
        {"c/b.yaml": inventory("gpu.nvidia.com")},
    ),
    "a .gitignore": ({".gitignore": ""}, {".gitignore": "gpu.yaml\n"}),
    "a deleted folder": ({}, {"team/gpu": None}),
    "a resource that git ignores": (
        {".gitignore": "more.yaml\n", "team/kustomization.yaml": o.kustomization("app.yaml", "more.yaml")},
        {"team/more.yaml": o.claim("one-gpu")},
    ),
    "a template of another suffix": ({"team/gpu/gpu.yaml": ""}, {"team/gpu.yaml.j2": o.template()}),
    "many new files": ({}, {f"team/n{number}.yaml": o.claim("one-gpu") for number in range(30)} | {"team/gpu": None}),
}


def apply(repo, changes):
    for name, content in changes.items():
        if content is not None:
            repo.write({name: content})
        elif os.path.isdir(name):
            shutil.rmtree(name)
        else:
            os.unlink(name)


def assert_follows(repo, open_name, changes, *, is_reported):
    path = str(repo.path / open_name)
    session = Session(Options())
    session.edit(path, repo.read(open_name))

    def messages():
        session.lint()
        in_editor = [finding.message for finding in session.findings[path]]
        fresh = repo.findings(open_name, notes=True)
        assert in_editor == [finding["message"] for finding in fresh if finding["path"] == open_name]
        return in_editor

    before = messages()
    apply(repo, changes)
    if is_reported:
        session.changed_on_disk(str(repo.path / name) for name in changes)
    else:
        session.rescan_disk()
    assert messages() != before


@pytest.mark.parametrize("is_reported", [True, False])
@pytest.mark.parametrize("case", CHANGES)
def test_a_change_gives_what_a_fresh_run_gives(repo, case, is_reported):
    files, changes = CHANGES[case]
    repo.commit().write({APP: POD, "team/gpu/gpu.yaml": o.template(), **files})
    assert_follows(repo, APP, changes, is_reported=is_reported)


@pytest.mark.helm
@pytest.mark.parametrize("is_reported", [True, False])
@pytest.mark.parametrize(
    "changes",
    [
        {"charts/model/templates/_helpers.tpl": charts.HELPERS.replace("nodeName", "hostname")},
        {"charts/model/templates/_a.tpl": '{{ define "model.podSpec" }}containers: []{{ end }}'},
        {"charts/model/.helmignore": "deployment.yaml\n"},
    ],
)
def test_a_change_of_a_chart(repo, changes, is_reported):
    repo.write({**charts.chart(), **charts.helmfile("prod.yaml"), "prod.yaml": "serving: {node: a}\n"}).commit()
    assert_follows(repo, "prod.yaml", changes, is_reported=is_reported)


@pytest.mark.parametrize(("name", "listings"), [("notes{}.txt", 2), ("notes{}.yaml", 2), ("build/out/{}.js", 0)])
def test_many_deletions_list_the_files_as_seldom_as_one(repo, monkeypatch, name, listings):
    others = {name.format(number): "a: b" for number in range(100)}
    repo.write({APP: POD, **others}).commit()
    session = Session(Options())
    session.edit(str(repo.path / APP), POD)
    session.lint()
    calls = []
    files_under = Tree.files_under
    monkeypatch.setattr(Tree, "files_under", lambda *arguments: calls.append(1) or files_under(*arguments))
    apply(repo, dict.fromkeys(others))
    session.changed_on_disk(str(repo.path / other) for other in others)
    session.lint()
    assert len(calls) <= listings


@pytest.mark.parametrize("capabilities", [{}, WATCHING])
def test_saving_any_file_notices_new_settings(server, repo, capabilities):
    repo.write({APP: POD, "gpu.yaml": o.template(), CONFIG: ""})
    server.initialize(capabilities)
    server.type(APP)
    assert server.codes(APP) == []
    repo.write({CONFIG: {"policies": [SHARED]}})
    server.save(APP)
    assert server.codes(APP) == ["ours"]


def test_an_editor_that_refuses_to_watch_counts_as_one_that_cannot(server, repo):
    repo.write({APP: POD, CONFIG: ""})
    server.initialize(WATCHING)
    server.send({"id": server.next_message()["id"], "error": {"code": -32601, "message": "no"}})
    server.type(APP)
    assert server.codes(APP) == ["claim-not-found"]
    repo.write({"gpu.yaml": o.template()})
    server.save(APP)
    assert server.codes(APP) == []


def test_a_renamed_folder(server, repo):
    repo.write({APP: POD, "gpu/gpu.yaml": o.template(), ".gitignore": "old/\n"}).commit()
    server.initialize(WATCHING)
    server.type(APP)
    for old, new, codes in [("gpu", "old", ["claim-not-found"]), ("old", "new", [])]:
        server.published()
        os.rename(old, new)
        server.notify("workspace/didRenameFiles", {"files": [{"oldUri": server.uri(old), "newUri": server.uri(new)}]})
        assert server.codes(APP) == codes


def test_workspace_folders_that_come_and_go(server, repo):
    repo.write({APP: POD, "gpu.yaml": o.template()})
    top = [{"uri": repo.path.as_uri(), "name": "top"}]
    server.initialize(workspaceFolders=top)
    server.type(APP)
    assert server.codes(APP) == []
    server.notify("workspace/didChangeWorkspaceFolders", {"event": {"added": [], "removed": top}})
    assert server.codes(APP) == ["claim-not-found"]
    server.notify("workspace/didChangeWorkspaceFolders", {"event": {"added": top, "removed": []}})
    assert server.codes(APP) == []


@pytest.mark.skipif(os.name != "posix", reason="it needs a link")
def test_a_workspace_that_is_opened_through_a_link_keeps_its_spelling(server, repo):
    repo.write({"real/app.yaml": POD, "real/gpu.yaml": o.template()})
    os.symlink("real", "link")
    server.initialize(rootUri=server.uri("link"))
    server.type("link/app.yaml")
    (location,) = server.ask_at("definition", "link/app.yaml", "one-gpu")
    assert location["uri"] == server.uri("link/gpu.yaml")
    server.type("real/app.yaml", o.BROKEN_TEXT)
    server.close("real/app.yaml")
    assert server.codes("link/app.yaml") == []
