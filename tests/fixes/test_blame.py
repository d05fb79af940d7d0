"""Harmful edits are found with a number of lint runs that does not grow with the project."""

import pytest

from dralint.engine.linter import Linter
from tests.fixes.legacy import gpu_container, has_limit, legacy
from tests.support import objects as o

USE_PATH = "/spec/containers/0/resources/claims/0/name"
LIMIT_PATH = "/spec/template/spec/containers/0/resources/limits/nvidia.com~1gpu"


@pytest.fixture
def lint_runs(monkeypatch):
    runs = []
    real_run = Linter.run

    def counted_run(linter, scope):
        runs.append(scope)
        return real_run(linter, scope)

    monkeypatch.setattr(Linter, "run", counted_run)
    return runs


def one_build(objects, harmful, test):
    """A kustomization with a patch on each harmful object, which applies only while that object is not edited."""
    patches = [{"patch": o.dump([{"op": "test", **test}]), "target": {"name": name}} for name in harmful]
    files = {f"{name}.yaml": manifest for name, manifest in objects.items()}
    return {**files, "kustomization.yaml": o.kustomization(*files, patches=patches)}


@pytest.mark.parametrize(("size", "step"), [(4, 4), (24, 24), (24, 3)])
def test_fixes(repo, lint_runs, size, step):
    names = [f"app-{number:02}" for number in range(size)]
    objects = {"template": o.template(), **{name: o.broken_pod(name) for name in names}}
    repo.write(one_build(objects, names[1::step], {"path": USE_PATH, "value": "gpus"})).run("--fix")
    assert [name for name in names if "gpus" in repo.read(f"{name}.yaml")] == names[1::step]
    assert len(lint_runs) <= 7


@pytest.mark.parametrize(("size", "step"), [(4, 4), (24, 24), (24, 3)])
def test_conversions(repo, lint_runs, size, step):
    names = [f"app-{number:02}" for number in range(size)]
    objects = {name: legacy(name=name) for name in names}
    repo.write(one_build(objects, names[1::step], {"path": LIMIT_PATH, "value": 1})).run("migrate", "--write")
    assert [name for name in names if has_limit(repo.read(f"{name}.yaml"))] == names[1::step]
    assert len(lint_runs) <= 4
    assert repo.rules() == []


def test_of_several_suspects_only_the_harmful_one_is_taken_back(repo):
    """The patch is for all workloads, but only the one without a memory limit would lose its `limits`."""
    files = {f"{name}.yaml": legacy(name=name) for name in "abcde"}
    files["d.yaml"] = o.workload(name="d", template=None, containers=[gpu_container()])
    limits = "/spec/template/spec/containers/0/resources/limits"
    patch = {"patch": o.dump([{"op": "move", "from": limits, "path": limits}]), "target": {"kind": "Deployment"}}
    repo.write({**files, "kustomization.yaml": o.kustomization(*files, patches=[patch])}).run("migrate", "--write")
    assert [name for name in files if has_limit(repo.read(name))] == ["d.yaml"]
