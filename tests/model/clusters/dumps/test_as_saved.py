"""Inventories as people save them."""

import json

import pytest

from tests.scheduler.helpers import running_pod
from tests.support import objects as o

APP = [o.template(), o.workload("StatefulSet", replicas=3)]
PARTS = {"classes": [o.device_class()], "nodes": [o.node("a")], "slices": [o.resource_slice("a", 2)]}


def as_list(items):
    saved = [item | {"metadata": item["metadata"] | {"uid": "1"}} for item in items]
    return {"apiVersion": "v1", "items": saved, "kind": "List", "metadata": {"resourceVersion": ""}}


def as_yaml(items):
    return o.dump(as_list(items), indent=(2, 2, 0))


def as_json(items):
    return json.dumps(as_list(items), indent=4) + "\n"


def as_objects(items):
    return o.dump(*items)


def assert_all_is_read(repo, *args):
    report = repo.write({"app/app.yaml": APP}).report(*args)
    (finding,) = report["findings"]
    assert "1 of 3 pods" in finding["message"]
    assert report["notices"] == report["skipped"] == []


def refusal(repo, *args):
    result = repo.write({"app/app.yaml": APP}).run("app", *args)
    assert result.code == 2
    return result.err


@pytest.mark.parametrize("form", [as_yaml, as_json, as_objects])
@pytest.mark.parametrize("line_break", ["\n", "\r\n"])
@pytest.mark.parametrize(
    "between",
    [
        "",
        "$ kubectl get nodes -o yaml\n",
        "ops@gpu-1:~/src$ \nops@gpu-1:~/src$ k get resourceslices -A -o json\n",
        "[root@gpu-1 ~]# oc get nodes -o yaml\n",
        "PS C:\\Users\\ops> kubectl.exe get nodes -o json\n",
        "\u276f kubectl get pods\nNo resources found in ml namespace.\n",
        "Warning: resource.k8s.io/v1beta1 ResourceSlice is deprecated: use v1\n",
    ],
)
def test_dumps_that_were_appended_or_copied_from_a_terminal(repo, form, line_break, between):
    text = between + between.join(map(form, PARTS.values())) + between
    assert_all_is_read(repo.write({"dump.txt": text.replace("\n", line_break)}), "--inventory=dump.txt")


def test_a_mistake_after_a_prompt_has_its_own_line(repo):
    text = "$ kubectl get nodes -o yaml\n" + as_yaml(PARTS["classes"]) + as_yaml([o.node("a", cpu="many")])
    line = text.splitlines().index("      cpu: many") + 1
    assert f"dump.yaml:{line}:7: " in refusal(repo.write({"dump.yaml": text}), "--inventory=dump.yaml")


def test_appended_dumps_that_cannot_be_read_apart_are_refused(repo):
    text = "kind: List\nitems: [&a {kind: Node}, *a]\n" * 2
    assert "dump.yaml:3:1: kind is set twice" in refusal(repo.write({"dump.yaml": text}), "--inventory=dump.yaml")


@pytest.mark.parametrize(
    ("text", "what"),
    [
        (
            "$ kubectl describe resourceslices\nName:         a\nNamespace:    \nLabels:       <none>\n",
            "2:1: this is the",
        ),
        ("Name:               a\nRoles:              <none>\n", "1:1: this is the output of kubectl describe"),
        ("NAME    NODE   DRIVER\na-gpu   a      gpu.nvidia.com\n", "1:1: this is a table"),
    ],
)
def test_output_for_people_gets_the_right_command(repo, text, what):
    error = refusal(repo.write({"dump.txt": text}), "--inventory=dump.txt")
    assert f"dump.txt:{what}" in error
    assert error.endswith("-A -o json\n")


@pytest.mark.parametrize("path", ["dump", "dump/*.yaml"])
def test_a_folder_or_a_pattern_as_an_option_or_a_setting(repo, path):
    repo.write({f"dump/{name}.yaml": as_yaml(items) for name, items in PARTS.items()})
    repo.write({"dump/more/version.json": "{}", "dump/more/claims.yml": as_yaml([]), "dump/log.txt": "["})
    assert_all_is_read(repo, f"--inventory={path}")
    assert_all_is_read(repo.write({".dralint.yaml": {"inventory": path}}).commit())
    assert_all_is_read(repo, "--staged")


def test_a_folder_or_a_pattern_without_objects_is_an_error(repo):
    repo.write({"dump/version.json": "{}"})
    assert "the inventory dump holds no Kubernetes objects" in refusal(repo, "--inventory=dump")
    assert "has no YAML or JSON file" in refusal(repo, "--inventory=dump/*.yaml")


def test_a_link_out_of_an_inventory_folder_is_not_quoted(repo, tmp_path_factory):
    outside = tmp_path_factory.mktemp("outside") / "a.yaml"
    outside.write_text(o.dump(o.node("a", cpu="hunter2")))
    repo.write({"dump/classes.yaml": PARTS["classes"]}).commit()
    (repo.path / "dump/nodes.yaml").symlink_to(outside)
    assert "hunter2" not in refusal(repo, "--inventory=dump")
    assert "hunter2" not in refusal(repo.write({".dralint.yaml": {"inventory": "dump"}}))


@pytest.mark.parametrize("form", [as_yaml, as_json, as_objects])
def test_the_files_of_a_shells_glob(repo, form):
    files = {f"dump/{name}": form(items) for name, items in PARTS.items()} | {"dump/templates": as_yaml([])}
    assert_all_is_read(repo.write(files), "--inventory", *files, "app")
    assert repo.run("why", "--inventory", *files).out.count("free") == 3


@pytest.mark.parametrize("text", [o.BROKEN_TEXT, o.dump(*as_list([o.broken_pod()])["items"])])
def test_a_manifest_after_the_inventory_is_still_checked(repo, text):
    repo.write({"cluster.yaml": [item for items in PARTS.values() for item in items], "pod.yaml": text, "b.yaml": ""})
    assert "undeclared-claim" in repo.rules("--inventory", "cluster.yaml", "pod.yaml", "b.yaml")


def notices(repo, inventory, *args):
    return repo.write({"cluster.yaml": inventory, "app.yaml": APP}).report("--inventory=cluster.yaml", *args)["notices"]


@pytest.mark.parametrize("kind", ["Node", "Pod", "DeviceClass", "ResourceSlice", "ResourceClaim"])
def test_a_kind_that_is_plainly_missing_is_named(repo, kind):
    whole = [o.device_class(), o.node("a"), o.resource_slice("a", 2), *running_pod("a", "gpu-0")]
    whole += [o.pod("dns", "kube-system", template=None)] * (kind != "Pod")
    (notice,) = notices(repo, [item for item in whole if item["kind"] != kind])
    assert notice.startswith(f"the inventory has no {kind}, ")
    assert f"kubectl get {kind.lower()}" in notice


def test_one_namespace_is_named_and_proves_nothing_about_another(repo):
    inventory = [o.device_class(), o.node("a"), o.resource_slice("a", 2), *running_pod("a", "gpu-0")]
    (notice,) = notices(repo, inventory)
    assert 'covers only the namespace "ml"' in notice
    repo.write({"app.yaml": [o.pod("b", "ml", template="x"), o.pod("b", "other", template="x")]})
    assert [finding["severity"] for finding in repo.findings("--inventory=cluster.yaml")] == ["error", "warning"]


def test_nodes_of_another_release_are_named(repo):
    node = o.node("a")
    node["status"]["nodeInfo"] = {"kubeletVersion": "v1.34.1-gke.5"}
    (notice,) = notices(repo, [node])
    assert notice.startswith("the inventory's nodes run Kubernetes 1.34, and it is judged as 1.37")
    assert notices(repo, [node], "--kubernetes-version=1.34") == []
