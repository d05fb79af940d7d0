"""The real Neovim and actionlint, and the script of the GitHub action."""

import os
import re
import subprocess
import sys

import pytest

from tests.support import objects as o
from tests.support.charts import chart, helmfile
from tests.support.pages import REPOSITORY

pytestmark = pytest.mark.conformance
ACTION = REPOSITORY / ".github/actions/dralint/action.yml"


def test_the_documented_neovim_set_up(repo):
    (set_up,) = re.findall(r"```lua\n(.*?)```", (REPOSITORY / "docs/editors.md").read_text(), re.S)
    drive = """
    vim.cmd("edit a.yaml")
    assert(vim.wait(60000, function() return #vim.diagnostic.get(0) > 0 end))
    local found = vim.diagnostic.get(0)[1]
    io.stdout:write(found.code)
    vim.api.nvim_win_set_cursor(0, {found.lnum + 1, found.col})
    vim.lsp.buf.code_action({apply = true, filter = function(action) return action.isPreferred end})
    assert(vim.wait(60000, function() return #vim.diagnostic.get(0) == 0 end))
    vim.cmd("write")
    """
    repo.write({"a.yaml": o.BROKEN, "init.lua": set_up + drive}).commit()
    homes = {f"XDG_{name}_HOME": str(repo.path / ".home") for name in ("STATE", "CACHE", "DATA")}
    done = subprocess.run(
        ["nvim", "--headless", "--clean", "-l", "init.lua"], capture_output=True, text=True, env={**os.environ, **homes}
    )
    assert (done.returncode, done.stdout, repo.findings("a.yaml")) == (0, "undeclared-claim", []), done.stderr


def test_actionlint_accepts_the_action_and_the_recipe(repo):
    recipe = next(
        each
        for each in re.findall(r"```yaml\n(.*?)```", (REPOSITORY / "docs/ci.md").read_text(), re.S)
        if "runs-on" in each
    )
    workflows = {
        "recipe.yml": re.sub(r"\S+/(\.github/actions/dralint)@\S+", r"./\1", recipe),
        "ci.yml": (REPOSITORY / ".github/workflows/ci.yml").read_text(),
    }
    repo.write(
        {
            ".github/actions/dralint/action.yml": ACTION.read_text(),
            **{f".github/workflows/{n}": t for n, t in workflows.items()},
        }
    ).commit()
    done = subprocess.run(["actionlint"], capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (0, "")


@pytest.fixture
def run_action(tmp_path_factory):
    """Runs a step of the action, with this environment in place of the one that it would install."""
    home = tmp_path_factory.mktemp("runner")
    (home / "dralint").symlink_to(sys.prefix)
    scripts = {step["name"]: step["run"] for step in o.load(ACTION.read_text())[0]["runs"]["steps"]}

    def run(paths=".", args="", sarif="", step="Check"):
        inputs = {"DRALINT_PATHS": paths, "DRALINT_ARGS": args, "DRALINT_SARIF": sarif, "RUNNER_TEMP": str(home)}
        inputs["GITHUB_STEP_SUMMARY"] = "summary.md"
        command = ["bash", "-eo", "pipefail", "-c", scripts[step]]
        return subprocess.run(command, capture_output=True, text=True, env={**os.environ, **inputs})

    return run


def test_the_actions_script_passes_its_inputs_as_text(repo, run_action):
    repo.write({"my apps/$(touch x).yaml": o.BROKEN})
    done = run_action("my apps/$(touch x).yaml\n", "--fail-on error", "out.sarif")
    assert done.returncode == 1
    assert done.stdout.startswith("::error file=my apps/")
    assert sorted(os.listdir()) == ["my apps", "out.sarif"]


def test_the_action_annotates_the_values_of_a_chart(repo, run_action):
    repo.write({**chart(), **helmfile("prod.yaml"), "prod.yaml": "gpu:\n  className: gpu.nvidai.com\n"}).commit()
    done = run_action()
    assert done.returncode == 1
    assert " file=prod.yaml,line=2," in done.stdout


def test_the_action_adds_the_usage_to_the_job_summary(repo, run_action):
    repo.write({"my apps/a.yaml": [o.template(), o.workload(replicas=4)], "summary.md": "Earlier steps\n"}).commit()
    repo.write({"my apps/a.yaml": [o.template(), o.workload(replicas=16)]})
    done = run_action("my apps\n", "--since HEAD", step="Summarise the usage")
    assert done.returncode == 0, done.stderr
    assert repo.read("summary.md").startswith("Earlier steps\n")
    assert "| gpu.nvidia.com | 4 → 16 |" in repo.read("summary.md")
