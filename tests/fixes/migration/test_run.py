"""Which workloads `dralint migrate` converts, and how it lists the others."""

import os

import pytest

from tests.fixes.legacy import GPU, gpu_container, has_limit, legacy, listed
from tests.support import objects as o

LIMIT_PATH = "/spec/template/spec/containers/0/resources/limits/nvidia.com~1gpu"
NEEDS_LIMIT = o.dump([{"op": "test", "path": LIMIT_PATH, "value": 1}])
TARGET = {"target": {"kind": "Deployment"}}
MOVE_POD = {"patch": o.dump([{"op": "replace", "path": "/metadata/namespace", "value": "other"}]), **TARGET}
ALIASED = o.dump(legacy()).replace("resources:", "resources: &r") + "        - {name: b, image: b, resources: *r}\n"


def built_with(**fields):
    return {"app.yaml": legacy(), "kustomization.yaml": o.kustomization("app.yaml", **fields)}


@pytest.mark.parametrize(
    ("files", "reason"),
    [
        ({"app.yaml": legacy(f"{GPU}.shared")}, f"{GPU}.shared has no counterpart among gpu.nvidia.com's classes"),
        ({"app.yaml": legacy(amount="${GPUS}")}, f"the amount of {GPU} is not a known whole number"),
        ({"app.yaml": legacy(amount=1.5)}, "not a known whole number"),
        ({"app.yaml": legacy(amount=-1)}, "not a known whole number"),
        ({"app.yaml": legacy(nodeName="a")}, "it sets nodeName"),
        (
            {"app.yaml": legacy(initContainers=[gpu_container("i", amount=2)])},
            f'init container "i" asks for another number of {GPU}',
        ),
        ({"app.yaml": [o.template(), o.pod(containers=[o.container(limits={GPU: 1})])]}, "same driver already"),
        ({"app.yaml": legacy(containers=[o.container(limits={GPU: 1})])}, "its pod spec is incomplete"),
        ({"app.yaml": legacy(initContainers="${MORE}")}, "its pod spec is incomplete"),
        ({"app.yaml": {**legacy(), "metadata": {}}}, "it has no name"),
        ({"app.yaml": ALIASED}, "alias"),
        (
            {"app.yaml": legacy(), "kustomization.yaml": o.kustomization(bases=["app.yaml"])},
            "its kustomization does not list its file",
        ),
        ({"app.yaml": {**legacy(), "metadata": {"name": "a" * 253}}}, "the result would be wrong (invalid-value"),
        (built_with(patches=[MOVE_POD]), "the result would be wrong (cross-namespace-claim: "),
        (
            {**built_with(patches=[{"path": "test.yaml", **TARGET}]), "test.yaml": NEEDS_LIMIT},
            "the result would be wrong (a patch stops applying)",
        ),
        (built_with(patches=[{"patch": NEEDS_LIMIT, **TARGET}]), "write it as a block"),
    ],
)
def test_what_cannot_be_converted_is_listed_and_the_rest_goes_on(repo, files, reason):
    before = repo.write({f"a/{name}": content for name, content in files.items()}).read("a/app.yaml")
    result = repo.write({"b/ok.yaml": legacy(name="ok")}).run("migrate", "--write")
    assert result.code == 1
    assert reason in listed(result)[0]
    assert repo.read("a/app.yaml") == before
    assert sorted(os.listdir("a")) == sorted(files)
    assert "resourceClaims" in repo.read("b/ok.yaml")


def test_one_harmful_conversion_is_found_among_several(repo):
    repo.write({f"{folder}/app.yaml": legacy(name=folder) for folder in "abcd"})
    repo.write({f"{folder}/kustomization.yaml": o.kustomization("app.yaml") for folder in "abd"})
    result = repo.write({"c/kustomization.yaml": o.kustomization("app.yaml", patches=[MOVE_POD])}).run(
        "migrate", "--write"
    )
    assert len(listed(result)) == 1
    assert [folder for folder in "abcd" if has_limit(repo.read(f"{folder}/app.yaml"))] == ["c"]
    assert result.err.endswith("Converted 3 workloads\n")


def test_each_line_gives_the_place_and_the_reason(repo):
    model = {"resources": {"limits": {GPU: 1, "amd.com/gpu": 0, "cpu": 1}}}
    repo.write({"pod.yaml": o.pod(template=None, containers=[gpu_container()], nodeName="a")})
    repo.write({"model.yaml": o.thing("a.com/v1", "Model", "m", spec=model)})
    repo.write({"template.yaml": "{{ if .gpu }}\n" + o.dump(legacy()) + "{{ end }}\n"})
    assert listed(repo.run("migrate")) == [
        'pod.yaml:11:11: Pod "app": it sets nodeName, so no claim would be allocated; use a nodeSelector first',
        "template.yaml: it is a template, or does not parse",
        f"model.yaml:8:7: {GPU} is not in a pod spec, or patches override it",
    ]


def test_a_base_is_left_if_only_its_overlay_is_named(repo):
    repo.write({f"base/{name}": content for name, content in built_with().items()})
    repo.write({"prod/kustomization.yaml": o.kustomization("../base")})
    repo.write({"prod-east/kustomization.yaml": o.kustomization("../prod")})
    (line,) = listed(repo.commit().run("migrate", "prod"))
    assert line.endswith("it is defined in base/app.yaml, which is not among the paths given")


def test_files_that_are_excluded_or_not_named_are_neither_converted_nor_listed(repo):
    model = o.thing("a.com/v1", "Model", "m", spec={"resources": {"limits": {GPU: 1}}})
    for folder in ("named/excluded", "other"):
        repo.write({f"{folder}/app.yaml": [legacy(), model]})
        repo.write({f"{folder}/template.yaml": "{{ if .gpu }}\n" + o.dump(legacy()) + "{{ end }}\n"})
    repo.write({".dralint.yaml": "exclude: [named/excluded/]\n"}).commit()
    assert repo.run("migrate", "named").err == "No legacy limits found\n"


def test_a_mistake_that_was_there_before_does_not_stop_a_conversion(repo):
    repo.write({"app.yaml": legacy(), "broken.yaml": [o.template(), o.broken_pod("other")]})
    assert repo.run("migrate", "--write").code == 0
    assert repo.rules() == ["undeclared-claim"]


def test_a_template_without_a_legacy_limit_is_not_listed(repo):
    repo.write({"template.yaml": "{{ if .gpu }}\n" + o.dump(o.pod()) + "{{ end }}\n"})
    assert repo.run("migrate").err == "No legacy limits found\n"


def test_a_file_that_is_linked_into_another_folder_is_left_and_listed_once(repo):
    before = repo.write({"a/app.yaml": legacy(), "b/notes.txt": ""}).read("a/app.yaml")
    os.symlink("../a/app.yaml", "b/app.yaml")
    (line,) = listed(repo.run("migrate", "--write"))
    assert "a link gives its file a place in another folder too" in line
    assert repo.read("a/app.yaml") == before
    assert os.listdir("a") == ["app.yaml"]


def test_a_file_with_a_link_beside_it_is_converted_once(repo):
    repo.write({"real.yaml": legacy()})
    os.symlink("real.yaml", "link.yaml")
    result = repo.run("migrate", "--write")
    assert (result.code, result.err) == (0, "Converted 1 workload\n")
    assert sorted(os.listdir()) == ["app-gpu-template.yaml", "link.yaml", "real.yaml"]
    assert os.path.islink("link.yaml")
    assert "resourceClaimTemplateName: app-gpu\n" in repo.read("real.yaml")


@pytest.mark.parametrize(
    "others",
    [{}, {"user.yaml": o.pod("user", namespace="ml", template="app-gpu")}],
    ids=["it asks for something else", "another pod uses it"],
)
def test_a_template_of_the_users_own_is_not_taken_over(repo, others):
    repo.write({"app.yaml": legacy(amount=1 if others else 2)}).run("migrate", "--write")
    repo.write({"app.yaml": legacy(), **others}).run("migrate", "--write")
    assert "resourceClaimTemplateName: app-gpu-2\n" in repo.read("app.yaml")


def test_entries_get_a_line_each_in_a_kustomization_in_json(repo):
    repo.write({f"{name}.yaml": legacy(name=name) for name in "abc"})
    repo.write({"kustomization.yaml": '{"resources": [\n  "a.yaml",\n  "b.yaml",\n  "c.yaml"\n]}\n'})
    assert repo.run("migrate", "--write").code == 0
    assert repo.read("kustomization.yaml").count('-gpu-template.yaml",\n') == 2


def test_an_old_mistake_that_the_first_template_brings_to_light_does_not_stop_a_conversion(repo):
    own = o.workload(namespace="ml", template="nic", containers=[o.container(), gpu_container("train")])
    repo.write({"app.yaml": [own, o.workload(name="old", namespace="ml", template="web2-gpu")]})
    result = repo.run("migrate", "--write")
    assert (result.code, result.err) == (0, "Converted 1 workload\n")
    assert repo.rules() == ["claim-not-found", "claim-not-found"]


def test_an_old_mistake_in_another_container_does_not_stop_a_conversion(repo):
    repo.write({"app.yaml": legacy(containers=[gpu_container(), o.container("other", uses=["gpu"])])})
    assert repo.run("migrate", "--write").code == 0
    assert "name: gpu-2" in repo.read("app.yaml")
    assert repo.rules() == ["undeclared-claim"]


def test_with_write_a_line_is_that_of_the_written_file(repo):
    repo.write({"app.yaml": [legacy(), legacy(name="pinned", nodeName="a")]})
    for flags in ([], ["--write"]):
        (line,) = listed(repo.run("migrate", *flags))
        assert has_limit(repo.read("app.yaml").splitlines()[int(line.split(":")[1]) - 1])
    assert "resourceClaims" in repo.read("app.yaml")


NODE_POOL = o.thing("karpenter.sh/v1", "NodePool", "gpus", spec={"limits": {GPU: 8}})
BUDGETS = {
    "node pool": NODE_POOL,
    "item of a list": {"apiVersion": "v1", "kind": "List", "items": [NODE_POOL]},
    "object in values": {"extraObjects": [NODE_POOL]},
    "values of a chart": {"nodePools": {"gpus": {"limits": {GPU: 8}}}},
    "queue": o.thing("a.com/v1", "Queue", "team", spec={"limits": {GPU: 8}}),
}


@pytest.mark.parametrize("name", BUDGETS)
def test_a_bound_for_many_pods_is_no_limit_to_convert(repo, name):
    result = repo.write({"budget.yaml": BUDGETS[name], "app.yaml": legacy()}).run("migrate")
    assert (result.code, listed(result)) == (0, [])
    assert "budget.yaml" not in result.out


def test_a_containers_limit_is_listed_even_below_a_key_that_sounds_like_a_budget(repo):
    values = {"queueWorker": {"resources": {"limits": {GPU: 1}}}}
    assert listed(repo.write({"settings.yaml": values}).run("migrate")) == [
        f"settings.yaml:4:7: {GPU} is not in a pod spec, or patches override it"
    ]
