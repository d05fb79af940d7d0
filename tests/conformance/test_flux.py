"""Generated trees, right and wrong, built by dralint and by the real `flux build`."""

import json
import os
import subprocess

import pytest

from dralint.engine.options import Options
from dralint.engine.projects.project import Project
from tests.conformance.conftest import SCALE
from tests.support import objects as o

pytestmark = pytest.mark.conformance
VARIABLES = {
    "WORD": "gpu-a.gpu-b",
    "UPPER": "Big",
    "EMPTY": "",
    "NUMBER": "010",
    "FLAG": "yes",
    "quote": '"',
    "LINES": "a\nb\n",
    "LIST": "[a, 1]",
    "MAP": "{a: b}",
    "PAIR": "a: b",
    "COMMENT": "a #b",
    "APOSTROPHE": "it's",
    "STAR": "*.example",
}
OPERATIONS = [
    *["", "", "", "", "^", "^^", ",", ",,", ":1", ":1:3", ":-2", ":20:1", ":x"],
    *["#*-", "##*-", "%.*", "%%-?*", "#gpu", "/gpu/x", "//gpu/", "/#gpu/x", "/%b/\\/"],
    *[":=gpu", ':="gpu"', ":=[]", ":={", ":-a b", "=2", ":+a", ":?a", ":=", ":='1'", ":=${UPPER}-${UNSET:=a}"],
]
REFUSED = ["${WORD-gpu}", "${WORD+a}", "${}", "${ WORD }", "${WORD[0]}", "${WORD#}", "${WORD:}", "${!WORD}", "${{ a }}"]
TEXTS = ["", "", "", "", "a-", " b", "$$", "$", "'", "${quote}", "[", ": ", "\n"]
OPT_OUT = {"kustomize.toolkit.fluxcd.io/substitute": "disabled"}
FILE_NAMES = ["b.yaml", "b.yml", "b.json", ".b.yaml", "old/b.yaml", "old/deep/c.yaml", "new/old.yaml", ".github/b.yaml"]
IGNORE_LINES = [
    "b.yaml",
    "old/",
    "/old",
    "old*",
    "*.yml",
    "**/deep",
    "!old/b.yaml",
    "new/*",
    "base/",
    "# b.yml",
    "junk.*",
]
REFUSALS = {"invalid-kustomization", "duplicate-definition"}


def text_with_variables(rng):
    if rng.random() < 0.03:
        return rng.choice(REFUSED)
    name = rng.choice([*VARIABLES, "WORD", "WORD", "UNSET", "UNSET"])
    expression = rng.choice([f"${{{name}{rng.choice(OPERATIONS)}}}"] * 12 + [f"${{#{name}}}", f"$${{{name}}}"])
    return rng.choice(TEXTS) + expression + rng.choice(TEXTS)


def template_with_variables(rng, name):
    """A driver's parameters may hold any value. Only one is generated, since two stray quotes could make a pair."""
    text = text_with_variables(rng)
    parameters = {"value": rng.choice([text, [text]]), "key-${UPPER}": 1}
    template = o.template(name, config=[{"opaque": {"driver": "example.com", "parameters": parameters}}])
    if rng.random() < 0.1:
        template["metadata"][rng.choice(["labels", "annotations"])] = OPT_OUT
    return template


def substitution_tree(rng):
    files = {"app/a.yaml": template_with_variables(rng, "gpu-${UPPER,,}")}
    variables = dict(VARIABLES)
    if rng.random() < 0.05:
        variables = rng.choice([{}, {**VARIABLES, "A-B": "c"}])
    if rng.random() < 0.1:
        annotations = rng.choice([None, OPT_OUT])
        script = {"run": f"echo {rng.choice(REFUSED)}\n"}
        files["app/script.yaml"] = o.thing("v1", "ConfigMap", "script", annotations=annotations, data=script)
    return files, {"postBuild": {"substitute": variables}}


def generated_folder(rng):
    files = {}
    for number, name in enumerate(rng.sample(FILE_NAMES, 3)):
        template = o.template("one-gpu" if rng.random() < 0.1 else f"gpu-{number}")
        files[f"app/{name}"] = json.dumps(template) if name.endswith(".json") else template
    if rng.random() < 0.3:
        kind = "Component" if rng.random() < 0.2 else "Kustomization"
        files["app/base/kustomization.yaml"] = o.kustomization("t.yaml", kind=kind, namePrefix="base-")
        files |= {"app/base/t.yaml": o.template(), "app/base/unlisted.yaml": o.template()}
    if rng.random() < 0.2:
        files["app/junk.yaml"] = rng.choice(["a: 1\n", "- a\n", "# empty\n", "{}\n", "apiVersion: v1\nkind: Secret\n"])
    if rng.random() < 0.6:
        files["app/.sourceignore"] = "\n".join(rng.sample(IGNORE_LINES, 3))
    if rng.random() < 0.2:
        files["app/old/.sourceignore"] = rng.choice(["*", "!b.yaml", "/c.yaml"])
    return files


def folder_with_kustomization(rng):
    resources = ["a.yaml", rng.choice(["b.yaml", "b.yaml", "../outside.yaml", "b.yaml", "missing.yaml"])]
    fields = {"namespace": "own", "namePrefix": "own-", "patches": [patch(rng)]}
    fields = {key: value for key, value in fields.items() if rng.random() < 0.3}
    files = {"app/kustomization.yaml": o.kustomization(*resources, **fields)}
    files |= {"app/b.yaml": o.claim(), "outside.yaml": o.claim("outside")}
    if rng.random() < 0.2:
        files["app/.sourceignore"] = "b.yaml"
    return files


def patch(rng):
    claims = [{"name": "nic", "resourceClaimName": "${UNSET:=team}-gpu"}]
    name = "other" if rng.random() < 0.15 else "app"
    merge = o.thing("apps/v1", "Deployment", name, spec={"template": {"spec": {"resourceClaims": claims}}})
    parent = "initContainers" if rng.random() < 0.15 else "resourceClaims"
    operations = [{"op": "add", "path": f"/spec/template/spec/{parent}/-", "value": claims[0]}]
    target = {"kind": rng.choice(["Deployment", "Deployment", "StatefulSet"])}
    with_target = [{"patch": o.dump(body, indent=(2, 2, 0)), "target": target} for body in (merge, operations)]
    return rng.choice([{"patch": o.dump(merge)}, *with_target])


def folder_tree(rng):
    files = {
        "app/a.yaml": [o.workload(labels={"team": "own"}), o.template(), o.thing("v1", "Namespace", "ml")],
        "extra/kustomization.yaml": o.kustomization("t.yaml", kind="Component", commonAnnotations={"extra": "a"}),
        "extra/t.yaml": o.template("extra-${UNSET:=gpu}"),
        **rng.choice([generated_folder, generated_folder, folder_with_kustomization])(rng),
    }
    choices = {
        "targetNamespace": "prod",
        "namePrefix": "flux-",
        "nameSuffix": "-v2",
        "commonMetadata": {"labels": {"team": "${UPPER}"}, "annotations": {"extra": "b"}},
        "patches": [patch(rng)],
        "components": rng.choice([["../extra"], ["../extra"], ["../extra", "../missing"]]),
        "ignoreMissingComponents": True,
        "postBuild": {"substitute": VARIABLES},
    }
    return files, {key: value for key, value in choices.items() if rng.random() < 0.35}


def flux_build(root, kubeconfig):
    """With --dry-run and an empty kubeconfig, flux contacts nothing."""
    command = ["flux", "build", "kustomization", "app", "--path=app", "--kustomization-file=flux.yaml", "--dry-run"]
    environment = {**os.environ, "KUBECONFIG": str(kubeconfig)}
    return subprocess.run(command, cwd=root, env=environment, capture_output=True, text=True)


def objects_about_devices(objects):
    """By kind and name, and without the labels by which Flux knows its own objects."""
    by_name = {}
    for each in objects:
        labels = each["metadata"].pop("labels", {})
        each["metadata"]["labels"] = {
            key: value for key, value in labels.items() if not key.endswith(("/name", "/namespace"))
        }
        if each["kind"] != "ConfigMap":
            by_name[each["kind"], each["metadata"]["name"]] = each
    return by_name


@pytest.mark.parametrize("make_tree", [substitution_tree, folder_tree])
def test_trees(repo, rng, make_tree):
    repo.write({"kubeconfig": ""})
    built = refused = 0
    for number in range(150 * SCALE):
        files, spec = make_tree(rng)
        files["flux.yaml"] = o.flux_kustomization("app", "./app", **spec)
        root = repo.write({f"{number}/{name}": content for name, content in files.items()}).path / str(number)
        refusals = [each["message"] for each in repo.findings(root) if each["rule"] in REFUSALS]
        views = Project(None, [str(root)], Options()).model().views
        (bundle,) = [view.bundle for view in views if view.bundle.owner]

        real = flux_build(root, repo.path / "kubeconfig")
        assert bool(refusals) == bool(real.returncode), (root, refusals, real.stderr)
        if real.returncode:
            refused += 1
            continue
        ours = objects_about_devices(manifest.node.plain() for manifest in bundle.manifests)
        assert ours == objects_about_devices(o.load(real.stdout)), root
        built += 1
    print(f"{built} trees built alike, and {refused} refused by both")
    assert built > 50 * SCALE
    assert refused > 10 * SCALE
