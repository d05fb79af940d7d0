"""What a session keeps does not grow with the number of edits."""

import gc
from collections import Counter
from concurrent.futures import Future

import pytest

from dralint.bundles.helm.running import edit_renders
from dralint.bundles.helm.running.edit_renders import EditRenders
from dralint.editor import open_project, session
from dralint.editor.server import Server
from dralint.editor.session import Session
from dralint.engine.options import Options
from dralint.source.memo import Memo
from tests.support import charts
from tests.support import objects as o

CONFIG = ".dralint.yaml"
CHECKS = 5
HARDWARE = {"hardware": [{"devices": 8, "class": "gpu.nvidia.com", "attributes": {"productName": "a"}}]}
# These are in a cache of a fixed size, which so few edits do not fill.
IN_SMALL_CACHES = ("Release", "Environment", "Type")


@pytest.fixture(autouse=True)
def frequent_cleanups(monkeypatch):
    monkeypatch.setattr(session, "CHECKS_BETWEEN_CLEANUPS", CHECKS)


def live_objects():
    gc.collect()
    types = Counter(map(type, gc.get_objects()))
    ours = {kind: number for kind, number in types.items() if str(kind.__module__).startswith("dralint.")}
    return Counter({kind: number for kind, number in ours.items() if kind.__name__ not in IN_SMALL_CACHES})


def assert_levels_off(step):
    editing = Session(Options())
    counts = []
    for number in range(1, 3 * CHECKS + 1):
        step(editing, number)
        editing.lint()
        assert editing.failures == {}
        if number > CHECKS and number % CHECKS == 0:
            counts.append(live_objects())
    earlier, later = counts
    assert later - earlier == Counter()


def app(number):
    selector = f"device.attributes['gpu.nvidia.com'].productName != 'b{number}'"
    return o.dump(o.template(f"t{number}", requests=[o.request(selector=selector)]), o.pod(template=f"t{number}"))


def test_edits_of_selectors_and_names(repo):
    repo.write({CONFIG: HARDWARE})
    assert_levels_off(lambda editing, number: editing.edit(str(repo.path / "app.yaml"), app(number)))


def test_saved_edits_of_the_configuration(repo):
    def step(editing, number):
        repo.write({CONFIG: {**HARDWARE, "policies": [{"name": f"p{number}", "expression": f"{number} > 0"}]}})
        editing.edit(str(repo.path / CONFIG), repo.read(CONFIG))
        editing.edit(str(repo.path / "app.yaml"), app(0))
        editing.rescan_disk()

    assert_levels_off(step)


def test_files_of_many_projects_that_are_opened_and_closed(repo):
    def step(editing, number):
        repo.write({f"{number}/{CONFIG}": ""})
        editing.close(str(repo.path / f"{number - 1}/app.yaml"))
        editing.edit(str(repo.path / f"{number}/app.yaml"), app(number))

    assert_levels_off(step)


@pytest.mark.helm
def test_edits_of_values(repo):
    repo.write({**charts.chart(), **charts.helmfile("prod.yaml"), "prod.yaml": ""}).commit()
    assert_levels_off(
        lambda editing, number: editing.edit(str(repo.path / "prod.yaml"), f"serving: {{node: a{number}}}")
    )


def test_the_names_of_missing_files_are_forgotten_in_the_end(repo, monkeypatch):
    monkeypatch.setattr(open_project, "ROOM_TO_GROW", 10)
    repo.write({CONFIG: "", "app.yaml": app(0)})
    path = str(repo.path / "kustomization.yaml")
    editing = Session(Options())
    sizes = []
    for number in range(200):
        editing.edit(path, o.dump(o.kustomization("app.yaml", f"missing-{number}.yaml")))
        editing.lint()
        sizes.append(len(editing.linter(path).project.files._flags))
    assert max(sizes[100:]) <= max(sizes[:100]) < 100


def test_renders_in_memory_are_one_for_each_release_and_within_a_total(monkeypatch):
    monkeypatch.setattr(edit_renders, "MOST_CHARACTERS_KEPT", 30)
    renders = EditRenders(Memo())
    for number in range(9):
        renders.put("one release", f"key {number}", "ten chars.")
    assert (len(renders), renders.get("one release", "key 7")) == (1, None)
    for number in range(9):
        renders.put(f"release {number}", "key", "ten chars.")
    assert (len(renders), renders.get("release 8", "key")) == (3, "ten chars.")


def test_a_notification_leaves_nothing_behind():
    def futures_after(notifications):
        for _ in range(notifications):
            message = {"jsonrpc": "2.0", "method": "$/setTrace", "params": {"value": "off"}}
            server.handle_notification(server.protocol.structure_message(message))
        gc.collect()
        return sum(type(item) is Future for item in gc.get_objects())

    server = Server(Options())
    assert futures_after(1) == futures_after(20)
