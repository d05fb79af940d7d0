import pytest

from dralint import data
from tests.model.operators.helpers import CLAIMS, devices_asked_for, uses
from tests.support.findings import found, skip_reasons
from tests.support.objects import dump, load, template, thing

TEMPLATE = template(namespace="ml")
SIMULATION = """\
custom-resources:
  - kind: Simulation
    group: acme.example
    bases:
      - {kinds: [Solver], name: object.spec.solver}
    pod-sets:
      - layers:
          - from: object.spec.pod
          - {from: object.spec.patch, yaml: true}
        count: object.spec.?workers.orValue(1)
  - kind: Solver
    group: acme.example
    namespaced: false
    makes-pods: false
    pod-sets:
      - layers: [from: object.spec.pod]
"""


def solver(name="gpu"):
    return thing("acme.example/v1", "Solver", "fluids", spec={"pod": {"containers": [{"name": "main", **uses(name)}]}})


def simulation(**spec):
    return thing("acme.example/v1", "Simulation", "wing", "ml", spec={"solver": "fluids", **spec})


@pytest.mark.parametrize("group", data.names("schemas/operators", ".yaml"))
def test_a_bundled_description_is_a_valid_configuration(repo, group):
    (bundled,) = load(data.read(f"schemas/operators/{group}.yaml"))
    assert " at " in bundled.pop("source")
    assert repo.write({".dralint.yaml": bundled, "app.yaml": TEMPLATE}).rules() == []


def test_a_user_describes_a_runtime_and_a_patch_in_a_string(repo):
    repo.write({".dralint.yaml": SIMULATION})
    wing = simulation(patch=dump({"resourceClaims": CLAIMS}), workers=4)
    assert found(repo, TEMPLATE, solver(), wing, notes=True) == []
    assert devices_asked_for(repo, TEMPLATE, solver(), wing) == 4
    assert found(repo, TEMPLATE, solver("gpus"), wing) == [("undeclared-claim", "gpus")]


@pytest.mark.parametrize(
    ("old", "new", "line", "message"),
    [
        ("name: object.spec.solver", "name: spec.solver", 5, "this path must begin with object or ref"),
        ("from: object.spec.patch", "from: object..patch", 9, "is not a path"),
        ("orValue(1)", "orValue(", 10, "this expression does not compile"),
        ("- from: object.spec.pod", "- into: pod", 8, "a layer needs either from or value"),
        ("makes-pods: false", "pods: spec", 14, "pods cannot be used together with pod-sets"),
        ("    pod-sets:\n      - layers: [from: object.spec.pod]\n", "", 14, "works only together with pod-sets"),
    ],
)
def test_a_mistake_in_a_description_stops_the_run_at_its_line(repo, old, new, line, message):
    result = repo.write({".dralint.yaml": SIMULATION.replace(old, new), "app.yaml": TEMPLATE}).run("check")
    assert result.code == 2
    assert f".dralint.yaml:{line}:" in result.err
    assert message in result.err


def test_a_condition_that_fails_leaves_the_pod_unknown(repo):
    repo.write({".dralint.yaml": SIMULATION.replace("yaml: true", "yaml: true, when: object.spec.missing")})
    assert found(repo, TEMPLATE, solver(), simulation(patch=dump({"resourceClaims": CLAIMS}))) == []
    assert any("a condition in the description of this kind fails" in reason for reason in skip_reasons(repo))


def test_an_unknown_kind_that_names_a_template_uses_it(repo):
    unknown = thing("acme.example/v1", "Farm", "render", "ml", spec={"gpu": {"claimTemplate": "one-gpu"}})
    assert found(repo, TEMPLATE, unknown, notes=True) == []
    (reason,) = skip_reasons(repo)
    assert 'does not know what the kind "Farm" does with template "one-gpu"' in reason


def test_a_volume_of_the_same_name_is_no_use_of_a_template(repo):
    unknown = thing("acme.example/v1", "Farm", "render", "ml", spec={"storage": {"claimTemplate": "one-gpu"}})
    assert found(repo, TEMPLATE, unknown, notes=True) == [("unused-claim", "one-gpu")]


@pytest.mark.parametrize("key", ["deviceClassName", "deviceClass"])
def test_the_class_names_of_an_unknown_kind_are_checked(repo, key):
    unknown = thing("acme.example/v1", "Farm", "render", "ml", spec={"gpu": {key: "gpu.nvidia.con"}})
    assert found(repo, unknown) == [("unknown-device-class", "gpu.nvidia.con")]
