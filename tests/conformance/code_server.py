"""A real VS Code on loopback: code-server, with its own home folder and no way out to the network."""

import json
import os
import re
import shutil
import signal
import subprocess
import time
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

PATIENCE_SECONDS = 180
"""How long anything may take. Only a test that fails waits for so long."""

SETTINGS = {
    "telemetry.telemetryLevel": "off",
    "extensions.autoCheckUpdates": False,
    "extensions.ignoreRecommendations": True,
    "json.schemaDownload.enable": False,
    "workbench.enableExperiments": False,
    "chat.disableAIFeatures": True,
    "git.enabled": False,
    "npm.autoDetect": "off",
    "remote.autoForwardPorts": False,
    # Nothing may take the focus, move, close, save or type by itself.
    "workbench.editor.enablePreview": False,
    "editor.autoClosingBrackets": "never",
    "editor.autoClosingQuotes": "never",
    "editor.autoSurround": "never",
    "editor.cursorBlinking": "solid",
    "workbench.startupEditor": "none",
    "workbench.secondarySideBar.defaultVisibility": "hidden",
    "workbench.reduceMotion": "on",
    "security.workspace.trust.startupPrompt": "never",
    "search.quickOpen.includeHistory": False,
    "files.autoSave": "off",
    "editor.wordBasedSuggestions": "off",
    "editor.hover.above": False,
    "editor.minimap.enabled": False,
    "editor.stickyScroll.enabled": False,
    "workbench.colorTheme": "Default Dark Modern",
}


class CodeServer(NamedTuple):
    url: str
    programs: Path
    """The first folder on its PATH. No other folder there holds a dralint."""


def wait_until(condition, what, seconds=PATIENCE_SECONDS):
    """Returns the first true result of the condition."""
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, f"waited {seconds} s for {what}"
        time.sleep(0.1)
    return result


def required(program):
    found = shutil.which(program)
    assert found, f"{program} is not on PATH; scripts/conformance installs it"
    return found


@contextmanager
def running(home, extensions, *options):
    """code-server with these VSIX files installed."""
    programs = home / "bin"
    programs.mkdir()
    (home / "data/User").mkdir(parents=True)
    (home / "data/User/settings.json").write_text(json.dumps(SETTINGS))
    environment = _environment(home, programs)
    # The paths are relative because conda-forge's launcher splits its arguments at spaces.
    command = [required("code-server"), "--user-data-dir", "data", "--extensions-dir", "extensions"]
    for extension in extensions:
        shutil.copy(extension, home)
        install = [*command, "--install-extension", f"./{extension.name}"]
        done = subprocess.run(install, cwd=home, env=environment, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr

    command += ["--bind-addr", "127.0.0.1:0", "--auth", "none", *options]
    command += ["--disable-telemetry", "--disable-update-check", "--disable-proxy", "--ignore-last-opened"]
    log = home / "code-server.log"
    with log.open("w") as output:
        process = subprocess.Popen(
            command, cwd=home, env=environment, stdout=output, stderr=output, start_new_session=True
        )

    def address():
        assert process.poll() is None, log.read_text()
        return re.search(r"listening on (http://127\.0\.0\.1:\d+)/", log.read_text())

    try:
        yield CodeServer(wait_until(address, "code-server to listen")[1], programs)
    finally:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()


def _environment(home, programs):
    folders = [folder for folder in os.get_exec_path() if not shutil.which("dralint", path=folder)]
    for name in ("node", "git", "helm"):  # One of them may lie beside a dralint.
        (programs / name).symlink_to(required(name))
    return {
        "HOME": str(home),
        "PATH": os.pathsep.join([str(programs), *folders]),
        "PYTHONPATH": os.environ.get("PYTHONPATH", ""),
        "EXTENSIONS_GALLERY": "{}",
        # Without this, VS Code takes its PATH from a login shell.
        "VSCODE_CLI": "1",
    }
