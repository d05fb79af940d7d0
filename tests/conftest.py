import io
import json
import shutil
import subprocess
import sys
from typing import NamedTuple

import pytest

from dralint.cli.main import execute
from tests.support.objects import dump
from tests.support.platforms import skipping_at_posix_calls


def pytest_runtest_setup(item):
    if item.get_closest_marker("helm") and shutil.which("helm") is None:
        pytest.skip("helm is not on PATH")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call():
    with skipping_at_posix_calls():
        return (yield)


class Result(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


class Repo:
    """The working folder of a test, with dralint run in process."""

    def __init__(self, path, capture, monkeypatch):
        self.path = path
        self._capture = capture
        self._monkeypatch = monkeypatch

    def write(self, files):
        """Each value is text, bytes, an object or a list of objects."""
        for name, content in files.items():
            if isinstance(content, dict | list):
                content = dump(*content) if isinstance(content, list) else dump(content)
            (self.path / name).parent.mkdir(parents=True, exist_ok=True)
            (self.path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return self

    def read(self, name):
        return (self.path / name).read_bytes().decode()

    def git(self, *args):
        settings = ["-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "core.longpaths=true"]
        return subprocess.run(["git", *settings, *args], cwd=self.path, capture_output=True, encoding="utf-8")

    def commit(self):
        for step in (["init", "-q"], ["add", "-A"], ["commit", "-qm", "test", "--allow-empty"]):
            assert self.git(*step).returncode == 0
        return self

    def run(self, *args, stdin=""):
        data = stdin if isinstance(stdin, bytes) else stdin.encode()
        self._monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data)))
        code = execute([str(each) for each in args])
        return Result(code, *self._capture.readouterr())

    def report(self, *args, **more):
        result = self.run("check", "--format", "json", *args, **more)
        assert result.code in (0, 1), result.err
        return result.json

    def findings(self, *args, notes=False, **more):
        return [each for each in self.report(*args, **more)["findings"] if notes or each["severity"] != "note"]

    def rules(self, *args, **more):
        return [each["rule"] for each in self.findings(*args, **more)]

    def rules_for(self, *objects, **more):
        """The rules that fire once these objects are written to app.yaml."""
        return self.write({"app.yaml": list(objects)}).rules(**more)

    def one(self, *args, **more):
        (finding,) = self.findings(*args, **more)
        return finding

    def plan(self, inventory, *objects, args=()):
        """The JSON output of `plan`, for these objects on this inventory."""
        self.write({"cluster.yaml": inventory, "app.yaml": list(objects)})
        return self.run("plan", "app.yaml", "--inventory=cluster.yaml", "--format=json", *args).json

    def text_at(self, place):
        """The text that a finding or a related place covers."""
        lines = self.read(place["path"]).splitlines(keepends=True)[place["line"] - 1 : place["end_line"]]
        lines[-1] = lines[-1][: place["end_column"] - 1]
        return "".join(lines)[place["column"] - 1 :]


@pytest.fixture
def repo(tmp_path, tmp_path_factory, capsys, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("DRALINT_DEBUG", "1")
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(tmp_path / ".no-global-config"))
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")  # Git for Windows is set up to convert line ends.
    for name in ("GITHUB_WORKSPACE", "CI_PROJECT_DIR"):
        monkeypatch.delenv(name, raising=False)
    return Repo(tmp_path, capsys, monkeypatch)
