"""The action that editors run on save."""

import os

import pytest

from tests.support import objects as o

FIX_ALL = "source.fixAll.dralint"
TWO_MISTAKES = o.dump(o.template(), o.broken_pod("first"), o.broken_pod("second"))


def test_it_gives_what_the_command_line_gives_and_changes_nothing_itself(server, repo):
    repo.write({"a.yaml": "", "b.yaml": o.broken_pod("other")}).commit()
    assert server.initialize()["result"]["capabilities"]["codeActionProvider"] == {
        "codeActionKinds": ["quickfix", FIX_ALL]
    }
    server.type("a.yaml", TWO_MISTAKES.replace("\n", "\r\n"))
    server.type("b.yaml")
    (action,) = server.actions("a.yaml", only=[FIX_ALL])
    assert server.actions("a.yaml", only=[FIX_ALL]) == [action]
    server.type("b.yaml")
    assert server.codes("a.yaml") == ["undeclared-claim"] * 2
    assert repo.read("a.yaml") == ""

    fixed = server.applied("a.yaml", action)
    server.save("a.yaml")
    repo.run("--fix", "a.yaml")
    assert fixed == repo.read("a.yaml")
    server.type("a.yaml", fixed)
    assert server.codes("a.yaml") == server.actions("a.yaml", only=[FIX_ALL]) == []


def test_only_the_kinds_that_are_asked_for(server):
    server.initialize()
    server.type("a.yaml", TWO_MISTAKES)
    expected = {
        "": {"quickfix"},
        "quickfix": {"quickfix"},
        "source": {FIX_ALL},
        "source.fixAll": {FIX_ALL},
        f"quickfix {FIX_ALL}": {"quickfix", FIX_ALL},
        "source.fix source.fixAll.eslint source.organizeImports refactor": set(),
    }
    for only, kinds in expected.items():
        assert {action["kind"] for action in server.actions("a.yaml", only.split())} == kinds


def test_a_fix_that_is_not_safe_is_only_a_quick_fix(server, repo):
    repo.write({"a.yaml": [o.template(), o.pod(template="one-gpus")]})
    server.initialize()
    server.type("a.yaml")
    assert "may change the allocation" in server.actions("a.yaml")[0]["title"]
    assert server.actions("a.yaml", only=[FIX_ALL]) == []


@pytest.mark.skipif(os.name != "posix", reason="it needs a link")
def test_a_link_to_the_file_keeps_its_findings(server, repo):
    repo.write({"a/app.yaml": o.BROKEN_TEXT, "b/notes.txt": ""})
    os.symlink("../a/app.yaml", "b/app.yaml")
    repo.commit()
    server.initialize()
    server.type("a/app.yaml")
    assert len(server.actions("a/app.yaml", only=[FIX_ALL])) == 1
    server.type("b/app.yaml")
    assert server.codes("a/app.yaml") == server.codes("b/app.yaml") == ["undeclared-claim"]
