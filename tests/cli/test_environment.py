"""Odd files, locales, pipes, signals, full disks, crashes and the network."""

import os
import random
import signal
import subprocess
import sys

import pytest

from dralint import checks
from tests.cli.capped import DRALINT, run_capped
from tests.support import objects as o
from tests.support.pages import TOUR_CLUSTER
from tests.support.platforms import IS_WINDOWS, needs_posix_signals, needs_resource_limits


def test_binary_files_loops_and_fifos_do_not_stop_the_run(repo):
    repo.write(
        {
            "a.yaml": o.BROKEN_TEXT,
            "noise.yaml": random.Random(1).randbytes(50_000),
            "k/kustomization.yaml": o.kustomization("self", "../pipe.yaml"),
        }
    )
    os.symlink("loop.yaml", "loop.yaml")
    os.symlink(".", "k/self")
    os.symlink("/dev/zero", "zero.yaml")
    os.mkfifo("pipe.yaml")
    process = run_capped("--verbose")
    assert process.returncode == 1
    assert "skipped" not in process.stdout
    assert run_capped("pipe.yaml").returncode == 2
    assert run_capped("--inventory=pipe.yaml").returncode == 2


def test_an_unreadable_file_is_listed(repo, monkeypatch):
    def refuse(path, *args, real=os.open):
        if path.endswith("secret.yaml"):
            raise PermissionError(13, "Permission denied")
        return real(path, *args)

    repo.write({"secret.yaml": o.BROKEN_TEXT})
    monkeypatch.setattr(os, "open", refuse)
    assert repo.report()["skipped"] == [
        {"path": "secret.yaml", "reason": "Permission denied", "kind": "unreadable-file"}
    ]


def test_a_locale_that_is_not_utf_8(repo):
    repo.write({"앱.yaml": o.BROKEN_TEXT.replace("gpus", "그래픽")})
    locale = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    if IS_WINDOWS:
        locale = {"PYTHONIOENCODING": "cp1252"}
    process = run_capped(env={**os.environ, **locale})
    assert process.returncode == 1
    assert "\\uadf8" in process.stdout


@pytest.mark.skipif(not IS_WINDOWS, reason="elsewhere the locale says how to encode")
def test_a_pipe_on_windows_gets_utf_8(repo):
    repo.write({"앱.yaml": o.BROKEN_TEXT})
    assert "file=앱.yaml" in run_capped("--format=github").stdout


@pytest.mark.skipif(not IS_WINDOWS, reason="only Windows looks for programs in the working folder")
def test_a_git_exe_in_the_repository_is_not_started(repo):
    repo.write({"a.yaml": o.BROKEN_TEXT}).commit().write({"git.exe": "not a program"})
    assert repo.rules("--tracked-only") == ["undeclared-claim"]


def test_a_closed_pipe_is_quiet(repo):
    repo.write({"a.yaml": o.BROKEN_TEXT})
    reading, writing = os.pipe()
    os.close(reading)
    process = subprocess.run(DRALINT, stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)
    assert (process.returncode, process.stderr) == (141, b"")


@needs_posix_signals
def test_ctrl_c_is_quiet(repo):
    with subprocess.Popen(
        [*DRALINT, "-"],
        stdin=subprocess.PIPE,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        process.stdin.write(b"#" * 2**20)  # more than a pipe holds, so dralint is reading once this returns
        process.send_signal(signal.SIGINT)
        _, stderr = process.communicate()
    assert (process.returncode, stderr.strip()) == (130, b"")


@needs_resource_limits
def test_a_full_disk_during_a_fix_loses_nothing(repo):
    files = {"a.yaml": o.BROKEN_TEXT, "b.yaml": o.BROKEN_TEXT + "#" * 5000}
    repo.write(files)
    process = run_capped("--fix", file_size=2000)
    assert process.returncode == 2
    assert "cannot write b.yaml" in process.stderr
    assert {name: repo.read(name) for name in os.listdir()} == files


def test_a_crash_in_one_rule_lets_the_others_finish(repo, monkeypatch):
    monkeypatch.delenv("DRALINT_DEBUG")
    first, *others = checks.manifest_checks()
    monkeypatch.setattr(checks, "manifest_checks", lambda: [first._replace(run=lambda view: 1 / 0), *others])
    result = repo.write({"a.yaml": o.BROKEN_TEXT}).run("--format=json")
    assert result.code == 2
    rules_and_paths = [(finding["rule"], finding["path"]) for finding in result.json["findings"]]
    assert rules_and_paths == [("internal-error", "a.yaml"), ("undeclared-claim", "a.yaml")]


@pytest.mark.parametrize("command", ["check --fix", "explain", "plan", "why", "migrate", "lsp"])
def test_no_command_opens_a_connection(repo, command):
    if IS_WINDOWS and command == "lsp":
        pytest.skip("on Windows, asyncio wakes itself through a pair of sockets on the loopback address")
    watch = (
        "import os, socket, sys\n"
        "def hook(event, args):\n"
        "    if event in ('socket.connect', 'socket.getaddrinfo', 'socket.bind', 'socket.sendto'): os._exit(99)\n"
        "sys.addaudithook(hook)\n"
        "from dralint.cli.main import run\nrun()"
    )
    repo.write(
        {
            "a.yaml": o.BROKEN_TEXT + "---\n" + o.dump(o.claim(x=1)),
            "kustomization.yaml": o.kustomization("a.yaml", "https://example.com/base"),
        }
    )
    repo.write({".dralint.yaml": {"inventory": str(TOUR_CLUSTER)}})
    assert run_capped(*command.split(), command=[sys.executable, "-c", watch], input="").returncode in (0, 1)
