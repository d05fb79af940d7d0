"""Whatever a field holds and however a file is spelt, `migrate` ends well and damages nothing."""

import os
import random
import shutil

import pytest

from tests.fixes.legacy import legacy
from tests.fixes.migration import test_decisions as decisions
from tests.fixes.migration import test_operators as operators
from tests.fixes.migration import test_quotas as quotas
from tests.fixes.migration import test_values as values
from tests.support import mutations, overlays, spellings
from tests.support import objects as o

SEEDS = range(2 * int(os.environ.get("DRALINT_SCALE", "1")))
PROJECTS = [
    *({"app.yaml": objects} for objects in operators.CONVERTED.values()),
    *({**overlays.BASE, **overlays.overlay("dev"), **make("prod", 2)} for make in overlays.COUNT_PATCHES.values()),
    {"app.yaml": [legacy(tolerations=[operators.SPOT], affinity=decisions.affinity("a")), quotas.quota()]},
    {"app.yaml": [decisions.QUEUED, *decisions.queues("nvidia.com/gpu"), decisions.configuration("gpus")]},
    {"app.yaml": values.release(values.app_template(defaultPodOptions={"tolerations": [operators.SPOT]}))},
    {"app.yaml": values.application(valuesObject=values.app_template(rawResources={}))},
]


def documents_in(content):
    if isinstance(content, str):
        return o.load(content)
    return content if isinstance(content, list) else [content]


def start_again(repo, files):
    shutil.rmtree(repo.path / "project", ignore_errors=True)
    return repo.write({f"project/{name}": content for name, content in files.items()})


@pytest.mark.parametrize("seed", SEEDS)
def test_no_value_in_any_field_is_a_crash(repo, seed):
    rng = random.Random(seed)
    for project in PROJECTS:
        name = rng.choice(list(project))
        file = {"documents": documents_in(project[name])}
        changed, _ = mutations.mutate(rng, file, allowed=lambda item, route: len(route) > 2)
        result = start_again(repo, {**project, name: o.dump(*changed["documents"])}).run("migrate", "project")
        assert result.code in (0, 1), result.err


@pytest.mark.parametrize("seed", SEEDS)
def test_a_file_that_is_spelt_another_way_is_converted_without_a_finding_or_is_left(repo, seed):
    rng = random.Random(seed)
    for project in PROJECTS:
        files = {name: spellings.respell(rng, o.dump(*documents_in(content))) for name, content in project.items()}
        before = start_again(repo, files).rules("project")
        result = repo.run("migrate", "--write", "project")
        assert result.code in (0, 1), result.err
        assert set(repo.rules("project")) <= {*before, "queue-refuses-claim"}
