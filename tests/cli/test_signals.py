"""A signal leaves every workload whole and no temporary file, and the next run finishes the work."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from tests.fixes.legacy import legacy
from tests.support import objects as o
from tests.support.one_pod_chart import CHART
from tests.support.platforms import needs_posix_signals

pytestmark = needs_posix_signals

CATCHABLE = ["SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT"]
LEGACY = {
    "app.yaml": legacy(),
    "kustomization.yaml": o.kustomization("app.yaml", "worker.yaml"),
    "worker.yaml": legacy(name="worker"),
}
STEPS_OF_MIGRATION = 7
"""A link and an unlink for each of two new files, and three renames."""


def run_signalled(signal_name, functions, call, *args):
    script = Path(__file__).with_name("signalled.py")
    command = [sys.executable, script, signal_name, functions, str(call), *args]
    return subprocess.run(command, capture_output=True, timeout=120).returncode


def exit_code_for(signal_name):
    return 130 if signal_name == "SIGINT" else -signal.Signals[signal_name]


def contents(repo):
    return {name: repo.read(name) for name in os.listdir()}


@pytest.fixture
def migrated(repo):
    """What an undisturbed run writes. The folder is then as it was before that."""
    assert repo.write(LEGACY).run("migrate", "--write").code == 0
    result = contents(repo)
    for name in result:
        os.unlink(name)
    repo.write(LEGACY)
    return result


@pytest.mark.parametrize("signal_name", CATCHABLE)
@pytest.mark.parametrize("function", ["fsync", "replace"])
def test_a_signal_waits_for_the_last_rename(repo, migrated, signal_name, function):
    assert run_signalled(signal_name, function, 2, "migrate", "--write") == exit_code_for(signal_name)
    assert contents(repo) == migrated


def test_fix_finishes_too(repo):
    repo.write({"a.yaml": o.BROKEN, "b.yaml": o.broken_pod("other")})
    assert run_signalled("SIGTERM", "replace", 1, "--fix") == -signal.SIGTERM
    assert sorted(os.listdir()) == ["a.yaml", "b.yaml"]
    assert repo.rules() == []


@pytest.mark.parametrize("step", range(1, STEPS_OF_MIGRATION + 1))
def test_after_a_kill_at_any_step_all_is_whole_and_the_next_run_finishes(repo, migrated, step):
    assert run_signalled("SIGKILL", "link,unlink,replace", step, "migrate", "--write") == -signal.SIGKILL
    assert repo.rules() == []
    assert repo.run("migrate", "--write").code == 0
    assert contents(repo) == migrated


@pytest.mark.parametrize("signal_name", CATCHABLE)
def test_a_signal_ends_helm_and_removes_the_copy_of_the_chart(repo, tmp_path_factory, monkeypatch, signal_name):
    programs = tmp_path_factory.mktemp("programs")
    temporary = tmp_path_factory.mktemp("temporary")
    helm = programs / "helm"
    helm.write_text(f"#!/bin/sh\necho $$ > '{programs}/pid'\nkill -{signal_name[3:]} $PPID\nexec sleep 600\n")
    helm.chmod(0o755)
    monkeypatch.setenv("PATH", f"{programs}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setenv("TMPDIR", str(temporary))
    repo.write(CHART)

    no_call = 0
    assert run_signalled(signal_name, "link", no_call, "--helm-chart=charts/c") == exit_code_for(signal_name)
    assert os.listdir(temporary) == []
    with pytest.raises(ProcessLookupError):
        os.kill(int((programs / "pid").read_text()), 0)
