"""A failure of git names its cause, and a repository's configuration starts no program."""

import os
import time

import pytest

from tests.checks.helpers import overlay
from tests.support import objects as o
from tests.support.git import add_submodule, at, clone, git, install_hook, write_script
from tests.support.permissions import run_with_mode
from tests.support.platforms import IS_WINDOWS

CHANGED = ["immutable-spec-changed"]


def template(count):
    return o.template(requests=[o.request(count=count)])


def error_of(repo, *args):
    result = repo.run(*args)
    assert (result.code, result.out) == (2, "")
    return result.err


def stored_objects(repo):
    return sorted(path.name for path in (repo.path / ".git/objects").rglob("*"))


@pytest.fixture
def origin(repo):
    """Its last commit changes a spec in place."""
    origin = at(repo, "origin").write({"app/t.yaml": template(1)}).commit()
    return origin.write({"app/t.yaml": template(2)}).commit()


@pytest.mark.parametrize("filter_spec", ["blob:none", "tree:0"])
def test_a_partial_clone_that_lacks_the_old_file_is_an_error_whose_advice_works(origin, filter_spec):
    partial = clone(origin, f"--filter={filter_spec}")
    git(partial, "config", "protocol.file.allow", "always")
    before = stored_objects(partial)
    error = error_of(partial, "--since=HEAD^")
    assert "is a partial clone that lacks" in error
    assert stored_objects(partial) == before
    git(partial, *error.partition("run: git ")[2].split())
    assert partial.rules("--since=HEAD^") == CHANGED


def test_a_partial_clone_works_if_it_lacks_only_what_does_not_matter(origin):
    origin.write({"README.md": "old"}).commit().write({"README.md": "new"}).commit()
    partial = clone(origin, "--filter=blob:none").write({"app/t.yaml": template(3)})
    assert partial.rules("--since=HEAD^") == CHANGED


def test_a_lost_object_is_an_error(origin):
    name = git(origin, "rev-parse", "HEAD^:app/t.yaml").strip()
    stored = origin.path / ".git/objects" / name[:2] / name[2:]
    stored.chmod(0o600)  # Windows does not delete a read-only file.
    stored.unlink()
    assert "lacks a stored version of origin/app/t.yaml" in error_of(origin, "origin", "--since=HEAD^")


@pytest.mark.parametrize("content", [b"", b"not an index" * 20])
@pytest.mark.parametrize("option", ["--since=HEAD^", "--tracked-only", "--staged", "--verbose"])
def test_a_damaged_index_is_an_error(origin, option, content):
    error = error_of(origin.write({".git/index": content}), "origin", option)
    assert "is damaged" in error
    assert "delete origin/.git/index and run: git reset" in error


def test_any_other_failure_gives_the_words_of_git(origin):
    assert "bad config line" in error_of(origin.write({".git/config": "[broken"}), "origin")


def test_a_closed_git_folder_is_an_error_that_says_so(origin):
    process = run_with_mode("origin/.git", 0o000, "origin")
    assert (process.returncode, process.stderr) == (
        2,
        "dralint: cannot read git's folder origin/.git: permission denied\n",
    )


def test_a_revision_that_is_not_found_has_its_own_cause(origin, repo):
    git(at(repo, "new"), "init")
    assert "has no commit yet" in error_of(repo, "new", "--since=HEAD")
    assert "check its name" in error_of(repo, "origin", "--since=mian")
    assert "git fetch --unshallow" in error_of(clone(origin, "--depth=1"), "--since=HEAD^")


@pytest.mark.parametrize("option", ["--since=HEAD", "--tracked-only", "--staged"])
def test_without_git_the_error_says_so(origin, monkeypatch, option):
    monkeypatch.setenv("PATH", "")
    assert "git is not on PATH" in error_of(origin, "origin", option)


def give_to_another_user(repo, monkeypatch):
    if not IS_WINDOWS and os.getuid() == 0:
        for path in [repo.path, *repo.path.rglob("*")]:
            os.lchown(path, 12345, 12345)
    else:
        monkeypatch.setenv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1")


@pytest.mark.parametrize("option", ["--verbose", "--tracked-only", "--staged", "--since=HEAD^"])
def test_a_repository_of_another_user_gives_the_same_answer(origin, monkeypatch, option):
    origin.write({"a.yaml": o.BROKEN}).commit().write({".gitignore": "a.yaml\n", "app/t.yaml": template(3)}).commit()
    expected = origin.rules("origin", option)
    give_to_another_user(origin, monkeypatch)
    assert "undeclared-claim" in expected
    assert origin.rules("origin", option) == expected


PROGRAM_SETTINGS = [
    "core.fsmonitor",
    "core.pager",
    "pager.diff",
    "pager.ls-files",
    "diff.external",
    "diff.a=b.textconv",
    "diff.a=b.command",
    "filter.a=b.clean",
    "filter.a=b.smudge",
    "filter.long.process",
]


@pytest.mark.parametrize(
    "options", ["--tracked-only", "--staged --since=HEAD", "--since=HEAD", "--diff --fix-staged-only"]
)
def test_the_configuration_of_a_repository_starts_no_program(origin, repo, monkeypatch, options):
    outer = at(repo, "outer").write({"a.yaml": o.BROKEN, "app/t.yaml": o.pod()}).commit()
    inner = add_submodule(outer, origin, "inner")
    program, trace = repo.path / "hooks/post-index-change", repo.path / "ran"
    write_script(program, f"touch {trace.as_posix()}")
    for each in (inner, outer):
        each.write({".gitattributes": "*.yaml filter=a=b diff=a=b\nb.yaml filter=long\n", "b.yaml": "a: 1"})
        for path in each.path.rglob("*.yaml"):  # git compares the contents of a file that is newer than the index.
            os.utime(path, (time.time() + 60,) * 2)
        each.commit()
    for each in (outer, inner):
        for setting in PROGRAM_SETTINGS:
            git(each, "config", setting, program.as_posix())
        git(each, "config", "filter.a=b.required", "true")
        git(each, "config", "core.hooksPath", program.parent.as_posix())
    with monkeypatch.context() as patch:
        patch.setenv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1")
        assert repo.run("outer", *options.split()).code == 1
    assert not trace.exists()
    outer.git("status")
    assert trace.exists()


def test_since_sees_into_submodules(origin, repo):
    outer = at(repo, "outer").commit()
    inner = add_submodule(outer, origin, "inner")
    assert outer.rules("outer", "--since=HEAD") == []
    inner.write({"app/t.yaml": template(3)})
    assert outer.rules("outer", "--since=HEAD") == CHANGED
    inner.commit()
    assert outer.rules("outer", "--since=HEAD", "--staged") == []
    git(outer, "add", "inner")
    assert outer.rules("outer", "--since=HEAD", "--staged") == CHANGED
    assert outer.commit().rules("outer", "--since=HEAD^") == CHANGED


def test_since_sees_a_base_beside_a_nested_project(repo):
    repo.write(overlay("base", template(1)) | overlay("team", bases=["../base"]) | {"team/.dralint.yaml": ""}).commit()
    assert repo.write({"base/app.yaml": template(2)}).rules("team", "--since=HEAD") == CHANGED


def test_since_works_during_a_merge_conflict(origin):
    origin.write({"notes.yaml": "a: 1\n"}).commit()
    git(origin, "checkout", "-qb", "side", "HEAD^")
    origin.write({"notes.yaml": "a: 2\n", "app/t.yaml": template(3)}).commit()
    assert "CONFLICT" in origin.git("merge", "-").stdout
    assert origin.rules("origin", "--since=HEAD^") == CHANGED


@pytest.mark.parametrize("option", ["--tracked-only", "--staged"])
@pytest.mark.parametrize("before", ["", "cd app"])
def test_a_hook_in_a_linked_worktree_with_nested_submodules(repo, before, option):
    innermost = at(repo, "innermost").write({"a.yaml": o.BROKEN}).commit()
    middle = at(repo, "middle").commit()
    add_submodule(middle, innermost, "deep")
    outer = at(repo, "outer").write({"app/t.yaml": o.template()}).commit()
    add_submodule(outer, middle, "app/inner")
    install_hook(outer, option, before=before)
    git(outer, "worktree", "add", "-q", "../linked")
    linked = at(repo, "linked")
    git(linked, "submodule", "update", "-q", "--init", "--recursive")
    linked.write({"app/inner/untracked.yaml": o.BROKEN})
    result = linked.git("commit", "--allow-empty", "-m", "test")
    assert result.returncode == 1
    assert "inner/deep/a.yaml:" in result.stderr
    assert "untracked.yaml" not in result.stderr
