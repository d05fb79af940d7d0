"""The real Neovim and actionlint, and the script of the project's own workflow."""

import os
import re
import subprocess
import sys

import pytest

from tests.support import objects as o
from tests.support.pages import REPOSITORY

pytestmark = pytest.mark.conformance
ACTION = REPOSITORY / ".github/actions/dralint/action.yml"
WORKFLOW = REPOSITORY / ".github/workflows/ci.yml"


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
        "ci.yml": WORKFLOW.read_text(),
    }
    repo.write(
        {
            ".github/actions/dralint/action.yml": ACTION.read_text(),
            **{f".github/workflows/{n}": t for n, t in workflows.items()},
        }
    ).commit()
    done = subprocess.run(["actionlint"], capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (0, "")


@pytest.mark.parametrize(
    ("test_file", "body", "passes"),
    [
        ("tests/conformance/test_a.py", "pass", True),
        ("tests/conformance/test_a.py", "pytest.skip('no browser')", False),
        ("tests/cli/test_a.py", "pass", False),
    ],
)
def test_the_workflow_fails_unless_the_whole_conformance_suite_ran(repo, test_file, body, passes):
    (workflow,) = o.load(WORKFLOW.read_text())
    *_, run_step, last_step = workflow["jobs"]["conformance"]["steps"]
    options = run_step["env"]["PYTEST_ADDOPTS"].replace("${{ runner.temp }}", str(repo.path))
    environment = {**os.environ, "PYTEST_ADDOPTS": options, "RUNNER_TEMP": str(repo.path)}
    repo.write({test_file: f"import pytest\ndef test_a(): {body}\n"})
    subprocess.run([sys.executable, "-m", "pytest"], env=environment, check=True)
    done = subprocess.run(["bash", "-eo", "pipefail", "-c", last_step["run"]], env=environment)
    assert (done.returncode == 0) == passes
