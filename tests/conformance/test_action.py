"""The steps of the GitHub action, run as GitHub's runner would run them. The first of them installs packages."""

import json
import os
import re
import subprocess

import pytest

from tests.support import objects as o
from tests.support.charts import chart, helmfile
from tests.support.git import at
from tests.support.pages import REPOSITORY

pytestmark = pytest.mark.conformance
ACTION_FOLDER = REPOSITORY / ".github/actions/dralint"
(ACTION,) = o.load((ACTION_FOLDER / "action.yml").read_text(encoding="utf-8"))
STEPS = {step["name"]: step for step in ACTION["runs"]["steps"]}


def run_step(name, runner_temp, inputs):
    values = {key: inputs.get(key, definition["default"]) for key, definition in ACTION["inputs"].items()}
    environment = {
        **os.environ,
        "RUNNER_TEMP": str(runner_temp),
        "GITHUB_ACTION_PATH": str(ACTION_FOLDER),
        "GITHUB_WORKSPACE": os.getcwd(),
        "GITHUB_STEP_SUMMARY": "summary.md",
    }
    for variable, expression in STEPS[name].get("env", {}).items():
        environment[variable] = values[re.fullmatch(r"\$\{\{ inputs\.(\S+) \}\}", expression)[1]]
    environment.pop("PYTHONPATH", None)
    command = ["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", STEPS[name]["run"]]
    return subprocess.run(command, capture_output=True, encoding="utf-8", env=environment)


@pytest.fixture(scope="module")
def runner_temp(tmp_path_factory):
    """The action's own installation, made in a workspace whose files must not be run."""
    folder = tmp_path_factory.mktemp("runner")
    workspace = tmp_path_factory.mktemp("workspace")
    for module in ("venv", "ensurepip", "pip"):
        (workspace / f"{module}.py").write_text(
            "raise SystemExit('a file of the repository was run')", encoding="utf-8"
        )
    with pytest.MonkeyPatch.context() as monkeypatch:
        monkeypatch.chdir(workspace)
        done = run_step("Install dralint", folder, {})
    assert done.returncode == 0, done.stderr
    return folder


@pytest.fixture
def run_action(runner_temp):
    def run(inputs, step="Check"):
        return run_step(step, runner_temp, inputs)

    return run


def sarif_results(repo, name):
    (run,) = json.loads(repo.read(name))["runs"]
    return run["results"]


def test_inputs_are_passed_as_text(repo, run_action):
    repo.write({"my apps/$(touch x).yaml": o.BROKEN})
    done = run_action({"paths": "my apps/$(touch x).yaml\n", "args": "--fail-on error", "sarif-file": "out.sarif"})
    assert done.returncode == 1
    assert done.stdout.startswith("::error file=my apps/")
    assert sorted(os.listdir()) == ["my apps", "out.sarif"]


@pytest.mark.parametrize(("objects", "findings"), [([o.template(), o.pod()], 0), (o.BROKEN, 1)])
def test_the_folder_of_the_sarif_file_is_made(repo, run_action, objects, findings):
    repo.write({"a.yaml": objects}).commit()
    done = run_action({"sarif-file": "reports/lint/dralint.sarif"})
    assert done.returncode == done.stdout.count("::error") == findings
    assert len(sarif_results(repo, "reports/lint/dralint.sarif")) == findings


@pytest.mark.parametrize(("objects", "findings"), [([o.template(), o.pod()], 0), (o.BROKEN, 1)])
def test_a_sarif_file_that_cannot_be_written_fails_the_step(repo, run_action, objects, findings):
    repo.write({"a.yaml": objects}).commit()
    done = run_action({"sarif-file": "a.yaml/dralint.sarif"})
    assert done.returncode == 2
    assert "cannot write a.yaml/dralint.sarif" in done.stderr
    assert done.stdout.count("::error file=") == findings
    assert "::error title=dralint::The SARIF report failed" in done.stdout


@pytest.mark.parametrize("step", ["Check", "Summarise the usage"])
def test_a_broken_configuration_fails_the_step(repo, run_action, step):
    repo.write({".dralint.yaml": "nope: 1\n"})
    done = run_action({"sarif-file": "out.sarif"}, step)
    assert (done.returncode, ".dralint.yaml:1:1" in done.stderr) == (2, True)


def test_a_checkout_in_a_folder_of_the_workspace(repo, run_action):
    at(repo, "checkout").commit().write({"apps/a.yaml": o.BROKEN}).commit()
    done = run_action({"paths": "checkout", "args": "--since HEAD^", "sarif-file": "out.sarif"})
    assert done.stdout.startswith("::error file=apps/a.yaml,"), done.stderr
    (result,) = sarif_results(repo, "out.sarif")
    assert result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"] == "apps/a.yaml"


def test_the_values_of_a_chart_are_annotated(repo, run_action):
    repo.write({**chart(), **helmfile("prod.yaml"), "prod.yaml": "gpu:\n  className: gpu.nvidai.com\n"}).commit()
    done = run_action({})
    assert done.returncode == 1
    assert " file=prod.yaml,line=2," in done.stdout


def test_the_usage_is_added_to_the_job_summary(repo, run_action):
    repo.write({"my apps/a.yaml": [o.template(), o.workload(replicas=4)], "summary.md": "Earlier steps\n"}).commit()
    repo.write({"my apps/a.yaml": [o.template(), o.workload(replicas=16)]})
    done = run_action({"paths": "my apps\n", "usage-args": "--since HEAD"}, "Summarise the usage")
    assert done.returncode == 0, done.stderr
    assert repo.read("summary.md").startswith("Earlier steps\n")
    assert "| gpu.nvidia.com | 4 → 16 |" in repo.read("summary.md")
