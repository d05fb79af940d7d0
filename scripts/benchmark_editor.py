"""The parts of the benchmark that measure the language server."""

import json
import os
import shutil
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

from editor_client import EditorClient, editor_in
from measuring import DRALINT
from sample_releases import CHART_FOLDER, RELEASES, write_releases
from samples import GPUS_PER_NODE, write_cluster, write_monorepo

EDITS_PER_RUN = 40
VALUES_EDITS_PER_RUN = 8
DELETIONS = 100
KEYS_TYPED = 40
SECONDS_BETWEEN_KEYS = 0.03
DEVICES = 800
STEPS_OF_A_LONG_SESSION = (500, 1000, 2000)

EDITED_TEAM = "apps/team-09"
EDITED_APP = "app-00009"
BINDING_POLICY = "policies:\n  - {name: cap, max-devices: {namespace: 1000}, suppressible: false}\n"


def benchmark_editor(scratch: Path, runs: int) -> None:
    """From an edit, or from a notification of deleted files, to the diagnostics. There are 10,250 files."""
    folder = scratch / "editor"
    write_monorepo(folder, 2500, 10)
    for command in (["init", "--quiet"], ["add", "."]):  # A policy binds only the projects in its own repository.
        subprocess.run(["git", *command], cwd=folder, check=True)
    configuration = folder / ".dralint.yaml"
    _time_edits("editor", folder, runs)

    subprocess.run([*DRALINT, "--write-baseline=baseline.json"], cwd=folder, stdout=subprocess.DEVNULL, check=True)
    configuration.write_text("baseline: baseline.json\n")
    _time_edits("editor, with a baseline", folder, runs)

    configuration.write_text(BINDING_POLICY)
    nested_configuration = folder / EDITED_TEAM / ".dralint.yaml"
    nested_configuration.write_text("version: 1\n")
    _time_edits("editor, in a nested project under a binding policy", folder, runs)

    configuration.unlink()
    nested_configuration.unlink()
    _time_deletions(folder, runs)


def _time_edits(title: str, folder: Path, runs: int) -> None:
    """The edits break a reference and fix it, in turn."""
    file = folder / EDITED_TEAM / EDITED_APP / "deployment.yaml"
    correct_text = file.read_text()
    milliseconds = []
    with editor_in(folder) as editor:
        _time_edit(editor, file, correct_text, mistakes=0)
        for number in range(1, EDITS_PER_RUN * runs + 1):
            mistakes = number % 2
            name = f"{EDITED_APP}-gpu{number if mistakes else ''}"
            text = correct_text.replace(f"{EDITED_APP}-gpu", name)
            milliseconds.append(_time_edit(editor, file, text, mistakes=mistakes))
    print(f"{title}: {_summary(milliseconds)}")


def _time_deletions(folder: Path, runs: int) -> None:
    """The deleted files are of no interest to dralint, like the output of a build."""
    file = folder / EDITED_TEAM / EDITED_APP / "deployment.yaml"
    for suffix in (".txt", ".yaml"):
        apps = sorted(folder.glob("apps/*/app-*"))
        files = [app / f"notes{suffix}" for app in apps[: (1 + DELETIONS) * runs]]
        for notes in files:
            notes.write_text("owner: nobody\n")
        milliseconds: dict[int, list[float]] = {1: [], DELETIONS: []}
        with editor_in(folder) as editor:
            _time_edit(editor, file, file.read_text(), mistakes=0)
            for number in [*milliseconds] * runs:
                deleted = [files.pop() for _ in range(number)]
                for notes in deleted:
                    notes.unlink()
                start = time.perf_counter()
                editor.report_deleted(deleted)
                editor.wait_for_diagnostics(file)
                milliseconds[number].append(_milliseconds_since(start))
        one, many = map(statistics.median, milliseconds.values())
        print(f"editor, deleted {suffix} files: one {one:.0f} ms; {DELETIONS} together {many:.0f} ms")


def benchmark_editor_values(scratch: Path, runs: int) -> None:
    """From an edit of Helm values to the diagnostics. No text is typed twice, so no render comes from a cache."""
    if not shutil.which("helm"):
        print("values files are left out: helm is not on PATH")
        return
    folder = scratch / "editor-values"
    file = folder / write_releases(folder, RELEASES)[0].values_file
    (folder / ".dralint.yaml").touch()
    os.environ["XDG_CACHE_HOME"] = str(scratch / "editor-cache")
    correct_text = file.read_text()
    with editor_in(folder) as editor:
        _time_edit(editor, file, correct_text, mistakes=0)
        texts = [
            correct_text.replace("name: gpu", f"name: gpu{number}") for number in range(VALUES_EDITS_PER_RUN * runs)
        ]
        milliseconds = [_time_edit(editor, file, text, mistakes=1) for text in texts]
        print(f"editor, the values of one of {RELEASES} releases: {_summary(milliseconds)}")

        milliseconds = [_time_typing(editor, file, f"{correct_text}run{run}: a") for run in range(runs)]
        print(f"editor, the same after the last of {KEYS_TYPED} keys: median {statistics.median(milliseconds):.0f} ms")

        editor.close(file)
        defaults = folder / CHART_FOLDER / "values.yaml"
        default_text = defaults.read_text()
        _time_edit(editor, defaults, default_text, mistakes=0)
        milliseconds = [_time_edit(editor, defaults, f"{default_text}run: {run}\n", mistakes=0) for run in range(runs)]
        print(f"editor, the chart's own values, which all use: median {statistics.median(milliseconds):.0f} ms")


def _time_typing(editor: EditorClient, file: Path, start_text: str) -> float:
    """Keys come more quickly than helm can render."""
    for length in range(KEYS_TYPED - 1):
        editor.type(file, start_text + "a" * length)
        time.sleep(SECONDS_BETWEEN_KEYS)
    return _time_edit(editor, file, start_text + "a" * KEYS_TYPED, mistakes=0)


def benchmark_editor_memory(scratch: Path, runs: int) -> None:
    """The server's memory in long sessions, each of which repeats one kind of step. Each is run once."""
    folder = scratch / "editor-memory"
    write_cluster(folder, DEVICES // GPUS_PER_NODE)
    apps = sorted(folder.glob("apps/*.yaml"))
    for app in apps[1:]:  # Without them the devices would not be enough.
        app.write_text(app.read_text().replace("replicas: 2", "replicas: 0"))
    app = apps[0]
    app_text = app.read_text()
    configuration = folder / ".dralint.yaml"
    configuration.write_text("inventory: cluster.json\n")

    def edit_selector(editor: EditorClient, number: int) -> None:
        selector = f"device.attributes['gpu.nvidia.com'].uuid != 'GPU-{number}' && device.capacity"
        _edit(editor, app, app_text.replace("device.capacity", selector))

    def edit_names(editor: EditorClient, number: int) -> None:
        _edit(editor, app, app_text.replace("app-00000", f"app-{number}x"))

    def edit_configuration(editor: EditorClient, number: int) -> None:
        text = f"inventory: cluster.json\nexternal: {json.dumps({'claims': [f'claim-{number}']})}\n"
        _edit(editor, configuration, text)
        if number % 50 == 0:
            editor.save(configuration, text)

    def open_and_close(editor: EditorClient, number: int) -> None:
        file = folder / "apps" / f"new-{number}.yaml"
        _edit(editor, file, app_text.replace("app-00000", f"new-{number}"))
        editor.close(file)

    _watch_memory(f"edits of a selector, with {DEVICES} devices", folder, edit_selector)
    _watch_memory("edits of names", folder, edit_names)
    _watch_memory("edits of .dralint.yaml, every 50th saved", folder, edit_configuration)
    _watch_memory("files opened and closed", folder, open_and_close)
    if shutil.which("helm"):
        _watch_memory_with_values(scratch)


def _watch_memory_with_values(scratch: Path) -> None:
    folder = scratch / "editor-memory-values"
    file = folder / write_releases(folder, 1)[0].values_file
    (folder / ".dralint.yaml").touch()
    os.environ["XDG_CACHE_HOME"] = str(scratch / "editor-cache")
    text = file.read_text()

    def edit_values(editor: EditorClient, number: int) -> None:
        _edit(editor, file, text.replace("name: gpu", f"name: gpu{number}"))

    _watch_memory("edits of a values file", folder, edit_values)


def _watch_memory(title: str, folder: Path, step: Callable[[EditorClient, int], None]) -> None:
    readings = []
    with editor_in(folder) as editor:
        for number in range(1, max(STEPS_OF_A_LONG_SESSION) + 1):
            step(editor, number)
            if number in STEPS_OF_A_LONG_SESSION:
                readings.append(f"{editor.server_mebibytes():.0f} MiB after {number}")
    print(f"editor, {title}: {', '.join(readings)}")


def _edit(editor: EditorClient, file: Path, text: str) -> int:
    editor.type(file, text)
    return editor.wait_for_diagnostics(file)


def _time_edit(editor: EditorClient, file: Path, text: str, *, mistakes: int) -> float:
    start = time.perf_counter()
    diagnostics = _edit(editor, file, text)
    if diagnostics != mistakes:
        sys.exit(f"{file.name} has {diagnostics} diagnostics, but {mistakes} mistakes were planted")
    return _milliseconds_since(start)


def _milliseconds_since(start: float) -> float:
    return (time.perf_counter() - start) * 1000


def _summary(milliseconds: list[float]) -> str:
    *_, percentile_95 = statistics.quantiles(milliseconds, n=20, method="inclusive")
    return f"median {statistics.median(milliseconds):.1f} ms, 95th percentile {percentile_95:.1f} ms"
