"""Every file with DRA text is checked or listed, and nothing else is listed."""

import json

import pytest

from tests.support import objects as o
from tests.support.helm import needs_helm

TERRAFORM = 'manifest = {\n  exactly = {\n    deviceClassName = "gpu.nvidia.com"\n  }\n}\n'
REQUEST = {"exactly": {"deviceClassName": "gpu.nvidia.com"}}
IN_RESOURCE = "request-in-custom-resource"
REMOTE = "https://example.com/base"
CHART = {
    "chart/Chart.yaml": "apiVersion: v2\nname: app\nversion: 1.0.0\n",
    "chart/values.yaml": "deviceClassName: gpu.nvidia.com\n",
    "chart/templates/claim.yaml": o.dump(o.template()).replace("gpu.nvidia.com", "{{ .Values.deviceClassName }}"),
}


def listed(repo, *args, **more):
    return {skip["path"]: skip["kind"] for skip in repo.report(*args, **more)["skipped"]}


@pytest.mark.parametrize(
    ("name", "content", "kind"),
    [
        ("guide.md", f"```yaml\n{o.BROKEN_TEXT}```\n", "not-included"),
        ("run.sh", f"kubectl apply -f - <<EOF\n{o.BROKEN_TEXT}EOF\n", "not-included"),
        ("main.tf", TERRAFORM, "other-format"),
        ("main.tf", TERRAFORM.encode("utf-16"), "other-format"),
        ("job.yaml", {"apiVersion": "a.example/v1", "kind": "Task", "script": o.BROKEN_TEXT}, "in-a-string"),
        ("job.yaml", [o.template(), {"apiVersion": "a.example/v1", "kind": "Task", "spec": REQUEST}], IN_RESOURCE),
        ("job.yaml", {"job": REQUEST}, "no-kind"),
        ("job.yaml", "- op: add\n  path: /spec/resourceClaims\n  value: []\n", "patch-without-target"),
        ("policy.yaml", {**o.pod(), "apiVersion": "kyverno.io/v1", "kind": "ClusterPolicy"}, "unknown-layout"),
    ],
)
def test_dra_text_that_reaches_no_check_is_listed(repo, name, content, kind):
    assert listed(repo.write({name: content})) == {name: kind}


def test_standard_input_is_listed_too(repo):
    assert listed(repo, "-", stdin=o.dump({"job": REQUEST})) == {"<stdin>": "no-kind"}


def test_files_that_are_not_the_runs_concern_are_not_listed(repo):
    repo.write({".gitignore": "ignored.tf", ".dralint.yaml": "exclude: [excluded.tf]", "a/one.tf": TERRAFORM})
    repo.write(dict.fromkeys(["ignored.tf", "excluded.tf", "vendor/x.tf", "types.go", "b/two.tf"], TERRAFORM))
    repo.commit().write({"a/untracked.tf": TERRAFORM})
    assert list(listed(repo)) == ["a/one.tf", "a/untracked.tf", "b/two.tf"]
    assert list(listed(repo, "a", "--tracked-only")) == ["a/one.tf"]


def test_a_nested_project_lists_its_own_files_once(repo):
    repo.write({"a/.dralint.yaml": "exclude: [one.tf]", "a/one.tf": TERRAFORM, "a/two.tf": TERRAFORM}).commit()
    assert [skip["path"] for skip in repo.report()["skipped"]] == ["a/two.tf"]


def test_what_has_no_dra_text_is_not_listed(repo):
    repo.write(
        {
            "chart/Chart.yaml": CHART["chart/Chart.yaml"],
            "chart/templates/role.yaml": "{{ if .Values.rbac }}\napiGroups: [resource.k8s.io]\n{{ end }}\n",
            "legacy.yaml": "{{ if .gpu }}\nlimits:\n  nvidia.com/gpu: 1\n{{ end }}\n",
            "README.md": "Pods name a ResourceClaim under `resourceClaims:`.",
        }
    )
    result = repo.run("--no-helm", "--fail-on-skip")
    assert (result.code, result.out.partition(" in ")[0]) == (0, "No manifest has a DRA field")


def test_a_remote_base_is_listed_only_if_it_could_hide_a_finding(repo):
    repo.write({"kustomization.yaml": o.kustomization(REMOTE, "app.yaml"), "app.yaml": [o.pod(), o.template()]})
    assert listed(repo) == {}
    assert listed(repo.write({"app.yaml": o.pod()})) == {"kustomization.yaml": "remote-base"}


def test_a_patch_is_listed_if_its_target_is_in_a_remote_base(repo):
    patches = [{"path": "patch.yaml", "target": {"kind": "Pod"}}]
    repo.write({"kustomization.yaml": o.kustomization(REMOTE, patches=patches), "patch.yaml": o.pod()})
    assert listed(repo) == {"patch.yaml": "patch-without-target"}
    repo.write({"kustomization.yaml": o.kustomization(REMOTE, "app.yaml", patches=patches)})
    assert listed(repo.write({"app.yaml": [o.pod(), o.template()]})) == {}


def test_skips_of_one_file_and_one_cause_are_one_line(repo):
    pods = [o.pod(name, template=f"${{{name}}}") for name in ("a", "b", "c")]
    (skip,) = repo.write({"a.yaml": pods}).report()["skipped"]
    assert skip["reason"].endswith("(and 2 more like it)")


@needs_helm
def test_the_files_of_a_rendered_chart_are_checked_unless_no_release_uses_them(repo):
    repo.write({**CHART, "chart/ci/gpu-values.yaml": "deviceClassName: mig.nvidia.com\n"})
    assert listed(repo) == {}
    assert listed(repo, "--helm-chart=chart") == {"chart/ci/gpu-values.yaml": "unused-values"}


def test_a_name_with_a_placeholder_is_listed_unless_its_template_spells_it_the_same_way(repo):
    template = o.template("gpu-${RUN}")
    assert listed(repo.write({"a.yaml": [template, o.pod(template="gpu-${RUN}")]})) == {}
    assert listed(repo.write({"a.yaml": [template, o.pod(template="gpus-${RUN}")]})) == {"a.yaml": "unknown-name"}


def test_a_fragment_in_a_named_markdown_file_is_listed(repo):
    repo.write({"guide.md": f"```yaml\n{o.dump(REQUEST)}```\n"})
    assert listed(repo, "guide.md") == {"guide.md": "fragment"}
    repo.write({"guide.md": f"```yaml\n{o.dump(o.thing('a.example/v1', 'Task', 'a', spec=REQUEST))}```\n"})
    assert listed(repo, "guide.md") == {"guide.md": IN_RESOURCE}


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("deploy", f"#!/bin/sh\nkubectl apply -f - <<EOF\n{o.BROKEN_TEXT}EOF\n"),
        ("deploy.zsh", f"kubectl apply -f - <<EOF\n{o.BROKEN_TEXT}EOF\n"),
        ("main.tf", f'resource "kubectl_manifest" "a" {{\n  yaml_body = <<YAML\n{o.BROKEN_TEXT}YAML\n}}\n'),
        ("pod.yaml.example", o.BROKEN_TEXT),
    ],
)
def test_a_file_that_is_read_on_request_is_checked_once_it_is_named(repo, name, content):
    assert listed(repo.write({name: content})) == {name: "not-included"}
    assert listed(repo, name) == {}
    assert "undeclared-claim" in repo.rules(name)


@pytest.mark.parametrize("name", ["guide.rst", "Makefile", "main.jsonnet", "conf.py"])
def test_a_named_file_of_another_format_is_listed_and_is_no_invalid_yaml(repo, name):
    repo.write({name: f"Apply\nthis: one:\n{o.BROKEN_TEXT}"})
    assert repo.rules(name) == []
    assert listed(repo, name) == {name: "other-format"}


def test_a_script_without_a_heredoc_does_not_ask_to_be_named(repo):
    repo.write({"run.sh": """kubectl patch pod a -p '{"spec": {"resourceClaims": [{"name": "a"}]}}'\n"""})
    assert listed(repo) == {"run.sh": "other-format"}


def test_a_custom_resource_that_only_names_a_class_is_checked(repo):
    def pool(name):
        return o.thing("a.example/v1", "Pool", "a", spec={"devices": [{"deviceClassName": name}]})

    assert listed(repo.write({"pool.yaml": pool("fpga")})) == {}
    assert repo.rules() == []
    assert repo.write({"pool.yaml": pool("gpu.nvidai.com")}).rules() == ["unknown-device-class"]


def test_a_whole_request_in_the_values_of_an_unknown_chart_is_listed(repo):
    repo.write({"r.yaml": o.helm_release({"claim": {"devices": {"requests": [REQUEST]}}})})
    assert listed(repo) == {"r.yaml": "values-of-unknown-chart"}


def test_the_summary_counts_a_template_and_a_release_that_names_a_class(repo):
    repo.write({"a.yaml.tmpl": o.dump(o.template()), "r.yaml": o.helm_release({"deviceClassName": "fpga"})})
    assert "in 2 objects from 2 files" in repo.run().out


@needs_helm
def test_a_helper_that_no_release_includes_is_listed_until_values_turn_it_on(repo):
    helper = '{{ define "claims" }}\nresourceClaims: [{name: gpu, resourceClaimName: shared}]\n{{ end }}\n'
    pod = "apiVersion: v1\nkind: Pod\nmetadata: {name: a}\nspec:\n  containers: [{name: a, image: a}]\n"
    pod += '{{ if .Values.dra }}{{ include "claims" . | indent 2 }}{{ end }}\n'
    repo.write({"chart/Chart.yaml": CHART["chart/Chart.yaml"], "chart/templates/_dra.tpl": helper})
    assert listed(repo.write({"chart/templates/pod.yaml": pod})) == {"chart/templates/_dra.tpl": "not-turned-on"}
    repo.write({"dra.yaml": "dra: true\n", ".dralint.yaml": "helm: [{chart: chart, values: [dra.yaml]}]"})
    assert listed(repo) == {}


@needs_helm
def test_no_advice_asks_to_render_what_helm_makes_no_object_of(repo):
    repo.write({**CHART, "chart/templates/NOTES.txt": f"Use it so:\n{o.BROKEN_TEXT}"})
    assert listed(repo) == {"chart/templates/NOTES.txt": "other-format"}
    repo.write({"chart/Chart.yaml": CHART["chart/Chart.yaml"] + "type: library\n"})
    assert "a chart that uses this library" in repo.run("--verbose").out


@pytest.mark.parametrize(("options", "level"), [([], "note"), (["--fail-on-skip"], "warning")])
def test_a_skip_that_fails_the_run_is_a_warning_in_sarif(repo, options, level):
    (run,) = json.loads(repo.write({"main.tf": TERRAFORM}).run("--format=sarif", *options).out)["runs"]
    assert [note["level"] for note in run["invocations"][0]["toolExecutionNotifications"]] == [level]
