"""The packed VS Code extension, in a real code-server and a real browser.

Opening a window is slow, so the tests of a class share one. With DRALINT_SCREENSHOT=docs/images/vscode.png, the test
of the manual's picture also saves it.
"""

import json
import os
import shlex
import shutil
import signal
import subprocess
import sys
import zipfile
from contextlib import contextmanager
from pathlib import Path

import pytest

from dralint.version import __version__
from tests.conformance import code_server
from tests.conformance.vscode_window import Problem, chromium, opened
from tests.support import charts
from tests.support import objects as o
from tests.support.pages import REPOSITORY

EXTENSION = REPOSITORY / "editors/vscode"
CORRECT = o.dump(o.template(), o.pod())
DRALINT = f'exec {shlex.quote(sys.executable)} -m dralint "$@"'


def test_the_extension_has_the_version_of_dralint():
    for name in ("package.json", "package-lock.json"):
        assert json.loads((EXTENSION / name).read_text(encoding="utf-8"))["version"] == __version__


def test_the_lock_file_names_no_registry():
    packages = json.loads((EXTENSION / "package-lock.json").read_text(encoding="utf-8"))["packages"]
    assert [name for name, package in packages.items() if "resolved" in package] == []


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


def place(text, word):
    """The line and column at which a word starts for the last time."""
    lines = text[: text.rindex(word)].split("\n")
    return len(lines), len(lines[-1]) + 1


def after(text, word):
    line, column = place(text, word)
    return line, column + len(word)


def fix_on_save_settings():
    """As the manual gives them."""
    page = (REPOSITORY / "docs/vscode.md").read_text()
    return page.partition("```json\n")[2].partition("```")[0]


UNDECLARED = Problem("undeclared-claim", *place(o.BROKEN_TEXT, "gpus"))


class Installation:
    """A script that stands for an installed dralint, and records each server that it starts."""

    def __init__(self, path, body=DRALINT):
        self.path = path
        self._calls = path.with_name("calls")
        write(path.parent, {"calls": ""})
        path.write_text(f'#!/bin/sh\necho "$$ $1" >> {shlex.quote(str(self._calls))}\n{body}\n')
        path.chmod(0o755)

    def calls(self):
        return [line.split() for line in self._calls.read_text().splitlines()]

    def running(self):
        """The process ids of its servers that are alive."""
        return [int(pid) for pid, command in self.calls() if command == "lsp" and is_alive(int(pid))]


def is_alive(pid):
    try:
        os.kill(pid, 0)
    except ProcessLookupError:
        return False
    return True


@contextmanager
def installed_on_path(server):
    installation = Installation(server.programs / "dralint")
    try:
        yield installation
    finally:
        installation.path.unlink()


@pytest.fixture(scope="module")
def vsix():
    """Packed now, so that an old one is never tested."""
    assert (EXTENSION / "node_modules").exists(), "run npm ci in editors/vscode, as scripts/conformance does"
    done = subprocess.run(["npm", "run", "package"], cwd=EXTENSION, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return EXTENSION / "dralint.vsix"


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="module")
def server(vsix, tmp_path_factory):
    """It trusts every folder, and has no other extension than ours."""
    with code_server.running(tmp_path_factory.mktemp("vscode"), [vsix], "--disable-workspace-trust") as server:
        yield server


@pytest.mark.conformance
def test_the_vsix_gives_the_schema_to_red_hats_yaml_extension(vsix):
    with zipfile.ZipFile(vsix) as archive:
        (validation,) = json.loads(archive.read("extension/package.json"))["contributes"]["yamlValidation"]
        schema = archive.read(str(Path("extension", validation["url"])))
    assert (validation["fileMatch"], schema) == (".dralint.yaml", (REPOSITORY / "schemas/config.json").read_bytes())


@pytest.fixture(scope="class")
def editing(browser, server, tmp_path_factory):
    """A window on a folder, and that folder. dralint is on PATH, and fixes on save."""
    folder = tmp_path_factory.mktemp("my apps")
    write(folder, {".vscode/settings.json": fix_on_save_settings(), "notes.txt": ""})
    with installed_on_path(server) as dralint, opened(browser, server, folder / "notes.txt", folder=folder) as window:
        window.show_output()
        assert dralint.calls() == [], "dralint is not needed for a text file"
        window.show_problems()
        window.close_editors()
        yield window, folder


@pytest.mark.conformance
class TestEditing:
    @pytest.fixture
    def window(self, editing):
        window, _ = editing
        yield window
        window.close_editors()
        window.wait_for_problems()

    @pytest.fixture
    def project(self, editing, tmp_path):
        """A project of its own within the window's folder."""
        _, folder = editing
        write(folder / tmp_path.name, {".dralint.yaml": "version: 1\n"})
        return folder / tmp_path.name

    def test_a_tpl_file_alone_starts_dralint(self, window, project):
        helpers = charts.HELPERS.replace("nodeName", "hostname").replace("resourceClaims:", "resourceClaim:")
        write(project, charts.chart("model", helpers=helpers))
        window.open(project / "model/templates/_helpers.tpl")
        window.wait_for_problems(Problem("unknown-field", *place(helpers, "resourceClaim:")))

    def test_diagnostics_follow_typing(self, window, project):
        write(project, {"app.yaml": CORRECT})
        window.open(project / "app.yaml")
        window.type_at(*after(CORRECT, "gpu"), "s")
        window.wait_for_problems(UNDECLARED)
        window.wait(lambda: window.texts(".squiggly-error"), "the underline")
        window.press("Backspace")
        window.wait_for_problems()
        assert (project / "app.yaml").read_text() == CORRECT

    def test_a_quick_fix(self, window, project):
        write(project, {"app.yaml": o.BROKEN_TEXT})
        window.open(project / "app.yaml")
        window.wait_for_problems(UNDECLARED)
        window.go_to(UNDECLARED.line, UNDECLARED.column)
        window.show_quick_fixes('Rename it to "gpu"')
        window.press("Enter")
        window.wait_for_problems()
        window.save(project / "app.yaml", CORRECT)

    def test_saving_applies_only_the_safe_fixes(self, window, project):
        text = o.dump(o.template(), o.pod("unsafe", template="one-gpus"), o.pod())
        write(project, {"app.yaml": text})
        unsafe = Problem("claim-not-found", *place(text, "one-gpus"))
        window.open(project / "app.yaml")
        window.type_at(*after(text, "gpu"), "s")
        window.type_at(*after(text, "name: unsafe"), "r")
        window.wait_for_problems(unsafe, Problem("undeclared-claim", *place(text, "gpu")))
        window.save(project / "app.yaml", text.replace("unsafe", "unsafer"))
        window.wait_for_problems(unsafe)

    def test_hover_shows_the_page_of_the_rule_as_in_the_picture(self, window, project):
        shutil.copytree(REPOSITORY / "fixtures/tour/broken", project, dirs_exist_ok=True)
        window.open(project / "detector.yaml")
        window.wait_for_problems(Problem("undeclared-claim", 20, 23))
        window.go_to(20, 23)
        window.hover("Severity: error")
        if picture := os.environ.get("DRALINT_SCREENSHOT"):
            window.page.locator(".editor-instance").screenshot(path=REPOSITORY / picture)

    def test_go_to_definition_leads_to_another_file(self, window, project):
        pod, template = o.dump(o.broken_pod()), o.dump(o.template())
        write(project, {"pod.yaml": pod, "gpu.yaml": template})
        window.open(project / "pod.yaml")
        window.wait_for_problems(Problem("undeclared-claim", *place(pod, "gpus")))
        window.go_to(*place(pod, "one-gpu"))
        window.attempt(lambda: window.press("F12"), lambda: window.shows(project / "gpu.yaml"), "the template")
        window.wait(lambda: window.cursor() == place(template, "one-gpu"), "the cursor on the template's name")

    def test_json(self, window, project):
        pod = json.dumps(o.broken_pod(), indent=2)
        write(project, {"pod.json": pod, "gpu.yaml": o.dump(o.template())})
        window.open(project / "pod.json")
        window.wait_for_problems(Problem("undeclared-claim", *place(pod, '"gpus"')))
        window.save(project / "pod.json", pod.replace("gpus", "gpu"))

    def test_a_helm_template(self, window, project):
        write(project, charts.chart("model"))
        window.open(project / "model/templates/claim.yaml")
        window.type_at(*after(charts.CLAIM_TEMPLATE, "deviceClassName"), "s")
        window.wait_for_problems(Problem("unknown-field", *place(charts.CLAIM_TEMPLATE, "deviceClassName")))

    def test_a_values_file(self, window, project):
        write(project, charts.chart("model"))
        window.open(project / "model/values.yaml")
        window.type_at(*after(charts.VALUES, "gpu.nvidia"), "a")
        window.wait_for_problems(Problem("unknown-device-class", *place(charts.VALUES, "gpu.nvidia")))

    def test_the_configuration_is_completed(self, window, project):
        window.open(project / ".dralint.yaml")
        window.type_at(2, 1, "fail-on")
        window.complete("fail-on-skip")
        window.page.keyboard.type("tr")
        window.complete("true")
        window.save(project / ".dralint.yaml", "version: 1\nfail-on-skip: true")

    def test_the_configuration_is_validated(self, window, project):
        window.open(project / ".dralint.yaml")
        window.type_at(2, 1, "polices: 1")
        window.wait_for_problems(Problem(None, 2, 1))
        window.wait(lambda: window.has_text(".markers-panel", "policies"), "the key that was meant")


class Workspace:
    """A window on a workspace with several folders, whose settings can be changed."""

    def __init__(self, window, file, on_path):
        self.window = window
        self.file = file
        self.home = file.parent
        self.on_path = on_path

    def configure(self, *more_folders, **settings):
        folders = [{"path": name} for name in ("first", *more_folders)]
        settings = {f"dralint.{name}": value for name, value in settings.items()}
        self.window.rewrite(self.file, json.dumps({"folders": folders, "settings": settings}))

    def wait_for_server(self, installation, instead_of=None):
        """Until one server of this installation runs, and the diagnostics are there. `instead_of` is a process id."""
        if instead_of is not None:
            self.window.wait(lambda: not is_alive(instead_of), "the old server to end")
        self.window.wait(installation.running, f"{installation.path} to start")
        self.window.wait_for_problems(UNDECLARED)
        self.window.wait(lambda: len(installation.running()) == 1, "exactly one server")


@pytest.fixture(scope="class")
def shared_workspace(browser, server, tmp_path_factory):
    home = tmp_path_factory.mktemp("workspace")
    file = home / "all.code-workspace"
    write(home, {"first/app.yaml": o.BROKEN_TEXT, file.name: json.dumps({"folders": [{"path": "first"}]})})
    with (
        installed_on_path(server) as dralint,
        opened(browser, server, home / "first/app.yaml", workspace=file) as window,
    ):
        yield Workspace(window, file, dralint)


@pytest.mark.conformance
class TestStarting:
    @pytest.fixture
    def workspace(self, shared_workspace):
        """Each test begins and ends with the dralint on PATH."""
        shared_workspace.wait_for_server(shared_workspace.on_path)
        yield shared_workspace
        shared_workspace.configure()
        shared_workspace.wait_for_server(shared_workspace.on_path)
        shared_workspace.window.clear_messages()

    def test_the_virtual_environment_of_any_folder_comes_before_path(self, workspace):
        pod = o.dump(o.pod())
        write(workspace.home, {"second/pod.yaml": pod})
        in_venv = Installation(workspace.home / "second/.venv/bin/dralint")
        (old,) = workspace.on_path.running()
        workspace.configure("second")
        workspace.wait_for_server(in_venv, instead_of=old)

        # Each folder is a project of its own, so the template in the first is not found.
        workspace.window.open(workspace.home / "second/pod.yaml")
        workspace.window.wait_for_problems(UNDECLARED, Problem("claim-not-found", *place(pod, "one-gpu")))
        workspace.window.close(workspace.home / "second/pod.yaml")

    def test_the_setting_comes_first_and_no_shell_reads_it(self, workspace):
        named = Installation(workspace.home / "first/my $(tools); it's/dralint")
        (old,) = workspace.on_path.running()
        workspace.configure(path="my $(tools); it's/dralint")
        workspace.wait_for_server(named, instead_of=old)

    def test_a_setting_that_names_nothing(self, workspace):
        workspace.configure(path="/no/[such](file:///program)")
        message = workspace.window.wait_for_message("which is not an executable file")
        assert 'dralint.path is "/no/[such] (file:///program)"' in message
        workspace.window.wait_for_problems()

    @pytest.mark.parametrize(
        ("body", "message"),
        [
            ("echo No module named click >&2; exit 1", "does not start: No module named click"),
            (f'[ "$1" = lsp ] && exit 1; {DRALINT}', 'lsp" does not start'),
        ],
        ids=["at all", "as a server"],
    )
    def test_a_program_that_does_not_start_gets_one_message(self, workspace, tmp_path, body, message):
        broken = Installation(tmp_path / "dralint", body)
        workspace.configure(path=str(broken.path))
        workspace.window.wait_for_message(message)

    def test_it_can_be_turned_off(self, workspace):
        workspace.configure(enable=False)
        workspace.window.wait(lambda: not workspace.on_path.running(), "the server to end")
        workspace.window.wait_for_problems()

    def test_a_server_that_crashes_is_started_again(self, workspace):
        (old,) = workspace.on_path.running()
        os.kill(old, signal.SIGKILL)
        workspace.wait_for_server(workspace.on_path, instead_of=old)

    def test_the_commands(self, workspace):
        window = workspace.window
        (old,) = workspace.on_path.running()
        window.run_command("dralint: Restart Server", until=lambda: not is_alive(old))
        workspace.wait_for_server(workspace.on_path, instead_of=old)
        window.show_output()
        window.wait(lambda: window.has_text(".output-view", f"Starting dralint {__version__} from"), "the output")
        window.show_problems()


@pytest.mark.conformance
def test_a_file_without_a_folder_before_and_after_dralint_is_installed(browser, server, tmp_path):
    write(tmp_path, {"app.yaml": o.BROKEN_TEXT})
    with opened(browser, server, tmp_path / "app.yaml", ew="true") as window:
        message = window.wait_for_message("dralint was not found")
        assert '"pip install ." in a clone' in message
        with installed_on_path(server):
            window.click("Try Again")
            window.wait_for_problems(UNDECLARED)


@pytest.fixture
def helm_extension(tmp_path_factory):
    """Like the Kubernetes extension, it gives templates the language `helm`. It has no code, so it needs no trust."""
    manifest = {
        "name": "helm-language",
        "publisher": "test",
        "version": "1.0.0",
        "engines": {"vscode": "*"},
        "contributes": {"languages": [{"id": "helm", "aliases": ["Helm"], "filenamePatterns": ["**/templates/*"]}]},
    }
    path = tmp_path_factory.mktemp("extension") / "helm-language.vsix"
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("extension/package.json", json.dumps(manifest))
    return path


@pytest.mark.conformance
def test_nothing_starts_until_the_workspace_is_trusted(browser, vsix, helm_extension, tmp_path, tmp_path_factory):
    template = charts.CLAIM_TEMPLATE.replace("deviceClassName", "deviceClassNames")
    write(tmp_path, charts.chart("model", claim=template))
    in_venv = Installation(tmp_path / "venv/bin/dralint")
    with (
        code_server.running(tmp_path_factory.mktemp("vscode"), [vsix, helm_extension]) as server,
        opened(browser, server, tmp_path / "model/templates/claim.yaml", folder=tmp_path) as window,
    ):
        # The language shows that the installed extensions are loaded, and the missing command that ours is not.
        window.wait(lambda: window.has_text('[id="status.editor.mode"]', "Helm"), "the language Helm")
        window.search(">Show Output", "Show Output")
        assert not window.has_text(".quick-input-list", "dralint")
        window.run_command(
            "Workspaces: Manage Workspace Trust",
            until=lambda: window.has_text(".workspace-trust-editor", "in Restricted Mode"),
        )
        assert in_venv.calls() == []

        window.click("Trust")
        window.wait_for_problems(Problem("unknown-field", *place(template, "deviceClassNames")))
        assert len(in_venv.running()) == 1
