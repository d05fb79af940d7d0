"""dralint as users get it: from a wheel, from a git URL and through pre-commit. These tests install packages."""

import os
import shutil
import subprocess
import sys

import pytest

from tests.support import objects as o
from tests.support.charts import chart, helmfile
from tests.support.pages import REPOSITORY

pytestmark = pytest.mark.conformance
both_hooks = pytest.mark.parametrize("hook", ["dralint", "dralint-fix"])


def run(*command, check=True, **more):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **more)
    assert not (check and done.returncode), done.stdout + done.stderr
    return done


@pytest.fixture(scope="module")
def published(tmp_path_factory):
    """A git repository with what the checkout holds now."""
    home = tmp_path_factory.mktemp("published")
    for name in ("dralint", "rules", "schemas"):
        shutil.copytree(REPOSITORY / name, home / name)
    for name in ("pyproject.toml", "README.md", ".pre-commit-hooks.yaml", ".gitignore"):
        shutil.copy(REPOSITORY / name, home)
    for step in (["init"], ["add", "-A"], ["commit", "-m", "test"], ["tag", "v0"]):
        run("git", "-c", "user.name=test", "-c", "user.email=test@example.com", *step, cwd=home)
    return home


@pytest.mark.parametrize("way", ["wheel", "git"])
def test_installed_outside_the_checkout(repo, published, tmp_path_factory, way):
    home, wanted = tmp_path_factory.mktemp("installed"), f"git+{published.as_uri()}"
    if way == "wheel":
        run(sys.executable, "-m", "pip", "wheel", "--no-deps", "--wheel-dir", home, published)
        (wanted,) = home.glob("*.whl")
    run(sys.executable, "-m", "venv", home / "venv")
    run(home / "venv/bin/pip", "install", wanted)
    repo.write({"a.yaml": o.claim(requests=[o.request(selector="device.driver > 1")])})
    assert "error[invalid-selector]" in run(home / "venv/bin/dralint", check=False).stdout
    assert "## Good" in run(home / "venv/bin/dralint", "explain", "double-request").stdout


def pre_commit(*args):
    return run(sys.executable, "-m", "pre_commit", *args, check=False)


@pytest.fixture
def hooked(repo, published, tmp_path_factory, monkeypatch):
    """Commits what the repository has, with a hook and its settings, and then installs git's hooks."""

    def install(hook, hook_types=("pre-commit",), **settings):
        monkeypatch.setenv("PRE_COMMIT_HOME", str(tmp_path_factory.getbasetemp() / "pre-commit"))
        source = {"repo": str(published), "rev": "v0", "hooks": [{"id": hook, **settings}]}
        repo.write({".pre-commit-config.yaml": {"repos": [source]}}).commit()
        assert pre_commit("install", *(f"--hook-type={name}" for name in hook_types)).returncode == 0
        return repo

    return install


def broken_pods(*names):
    return {"template.yaml": o.template(), **{f"{name}.yaml": o.broken_pod(name) for name in names}}


def still_broken(repo):
    return sorted(path.stem for path in repo.path.glob("*.yaml") if "gpus" in repo.read(path.name))


@both_hooks
def test_a_commit_that_only_deletes_a_template_is_stopped(repo, hooked, hook):
    repo.write({"apps/a.yaml": o.pod(), "platform/t.yaml": o.template()})
    hooked(hook).write({"notes.txt": "a"}).commit()
    repo.git("rm", "--cached", "platform/t.yaml")
    assert os.path.exists("platform/t.yaml")
    stopped = repo.git("commit", "-m", "delete")
    assert (stopped.returncode, "claim-not-found" in stopped.stderr) == (1, True)


@both_hooks
def test_a_hook_runs_once_for_a_commit_whichever_stages_are_installed(repo, hooked, hook):
    stages = ["pre-commit", "prepare-commit-msg", "commit-msg", "post-commit", "post-checkout"]
    hooked(hook, stages).write({"a.yaml": [o.template(), o.pod()]}).git("add", "a.yaml")
    assert repo.git("commit", "-m", "add").stderr.count("Passed") == 1
    assert "Passed" not in repo.git("checkout", "-b", "other").stderr


@both_hooks
def test_a_merge_of_two_sound_branches_is_checked(repo, hooked, hook):
    repo.write({"template.yaml": o.template()})
    hooked(hook, ["pre-merge-commit"]).git("checkout", "-b", "other")
    repo.write({"pod.yaml": o.pod()}).commit().git("checkout", "-")
    repo.git("rm", "template.yaml")
    stopped = repo.commit().git("merge", "--no-edit", "other")
    assert (stopped.returncode, "claim-not-found" in stopped.stderr) == (1, True)


@both_hooks
@pytest.mark.parametrize(("stage", "settings"), [("manual", {}), ("pre-push", {"stages": ["pre-push"]})])
def test_a_hook_can_be_run_at_another_stage(repo, hooked, hook, stage, settings):
    repo.write({"pod.yaml": o.pod()})
    hooked(hook, **settings)
    assert "claim-not-found" in pre_commit("run", "--all-files", f"--hook-stage={stage}").stdout


def test_a_commit_fixes_only_what_is_staged_and_reports_the_rest_once(repo, hooked):
    repo.write(broken_pods("old"))
    hooked("dralint-fix").write(broken_pods(*(f"new-{number}" for number in range(20)))).git("add", ".")
    stopped = repo.write(broken_pods("untracked")).git("commit", "-m", "add")
    assert (stopped.returncode, still_broken(repo)) == (1, ["old", "untracked"])
    assert stopped.stderr.count("error[undeclared-claim]") == stopped.stderr.count("--> old.yaml") == 1


@pytest.mark.parametrize(
    ("options", "left"),
    [
        (["--all-files"], ["untracked"]),
        (["--files", "a.yaml"], ["b", "staged", "untracked"]),
        (["--files", "untracked.yaml"], ["a", "b", "staged"]),
        (["--from-ref=HEAD^", "--to-ref=HEAD"], ["a", "staged", "untracked"]),
    ],
)
def test_the_fixing_hook_fixes_what_was_asked_for(repo, hooked, options, left):
    repo.write(broken_pods("a")).commit().write(broken_pods("b"))
    hooked("dralint-fix").write(broken_pods("staged", "untracked")).git("add", "staged.yaml")
    assert pre_commit("run", "dralint-fix", *options).returncode == 1
    assert still_broken(repo) == left


def test_the_fixing_hook_keeps_to_the_folder_in_its_args(repo, hooked):
    repo.write({**broken_pods("a"), "apps/b.yaml": o.broken_pod("b"), "--select=unused-claim.yaml": ""})
    hooked("dralint-fix", args=["apps"])
    assert "No findings" in pre_commit("run", "--all-files").stdout
    assert (still_broken(repo), "gpus" in repo.read("apps/b.yaml")) == (["a"], False)


def test_a_commit_with_a_mistake_in_the_values_of_a_chart_is_stopped(repo, hooked):
    repo.write({**chart(), **helmfile("prod.yaml"), "prod.yaml": "gpu:\n  className: gpu.nvidia.com\n"})
    hooked("dralint").write({"prod.yaml": "gpu:\n  className: gpu.nvidai.com\n"}).git("add", "prod.yaml")
    stopped = repo.git("commit", "-m", "change")
    assert stopped.returncode == 1
    assert "prod.yaml:2:14" in stopped.stderr
