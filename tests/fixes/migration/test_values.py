"""Limits in Helm values: those of app-template, and those of a chart that is rendered."""

import os
import re
import textwrap

import pytest

from tests.fixes.legacy import (
    GPU,
    built_pods,
    declined,
    device_counts,
    migrate,
    to_decide,
    toleration,
    tolerations_of,
    views,
)
from tests.support import objects as o
from tests.support.helm import needs_helm
from tests.support.overlays import overlay

SPOT = {"key": "spot", "operator": "Exists"}


def resources(count):
    return {"resources": {"limits": {GPU: count}}}


def app_template(count=2, **values):
    return {"controllers": {"main": {"containers": {"app": resources(count)}}}, **values}


def release(values, version="5.0.1", **spec):
    data = o.helm_release(values, name="plex", chart={"spec": {"chart": "app-template", "version": version}}, **spec)
    return {**data, "metadata": {"name": "plex", "namespace": "media"}}


def application(version="5.0.1", **helm):
    source = {"repoURL": "https://charts.example", "chart": "app-template", "targetRevision": version, "helm": helm}
    spec = {"source": source, "destination": {"server": "https://other.example", "namespace": "media"}}
    return o.thing("argoproj.io/v1alpha1", "Application", "plex", "argocd", spec=spec)


def in_a_block(values):
    text = o.dump(application(values="VALUES"))
    return text.replace("VALUES\n", "|\n" + textwrap.indent(o.dump(values), " " * 8))


@pytest.mark.parametrize(
    "text",
    [
        o.dump(application(valuesObject=app_template())),
        o.dump(application("4.6.2", valuesObject=app_template())),
        in_a_block(app_template()),
        o.dump(app_template()),
        o.dump({"app-template": app_template()}),
        o.dump(release(app_template(), kubeConfig={"secretRef": {"name": "other"}})),
    ],
    ids=["argo", "version 4", "in a string", "values file", "dependency", "another cluster"],
)
def test_the_chart_prints_the_template_where_a_file_beside_the_release_would_not_be_applied(repo, text):
    migrate(repo, {"plex/values.yaml": text})
    assert os.listdir("plex") == ["values.yaml"]
    assert "forceRename: plex-gpu\n" in repo.read("plex/values.yaml")
    assert ("manifest:" in repo.read("plex/values.yaml")) == ("4.6.2" not in text)
    assert [(devices, tolerations_of(pod)) for _, pod, devices in built_pods()] == [({"app": 2}, [toleration()])]


def test_the_default_lists_are_kept_and_other_controllers_do_not_change(repo):
    nic = {"name": "nic", "resourceClaimTemplateName": "nic"}
    values = app_template(defaultPodOptions={"tolerations": [SPOT], "resourceClaims": [nic]})
    values["controllers"]["web"] = {"containers": {"app": {}}}
    template = o.template("nic", "media", [o.request(device_class="dra.net")])
    migrate(repo, {"app.yaml": [release(values), template]})
    pods = {pod.part: ([ref.name for ref in pod.claim_refs], tolerations_of(pod)) for _, pod, _ in built_pods()}
    assert pods == {"main": (["nic", "gpu"], [SPOT, toleration()]), "web": (["nic"], [SPOT])}


def test_anchors_on_the_name_and_on_the_limits(repo):
    text = o.dump(release(app_template())).replace("name: plex", "name: &app plex")
    text = text.replace(f"{GPU}: 2\n", f"{GPU}: 2\n              requests: *gpu\n").replace("limits:", "limits: &gpu")
    migrate(repo, {"app.yaml": text + "  releaseName: *app\n"})
    assert device_counts() == [("app.yaml", 2)]


def test_an_overlay_keeps_the_count_of_a_release(repo):
    files = {"base/app.yaml": release(app_template(1)), "base/kustomization.yaml": o.kustomization("app.yaml")}
    files |= {**overlay("dev"), **overlay("prod", patches=[{"path": "more.yaml"}])}
    migrate(repo, {**files, "prod/more.yaml": release(app_template(4))})
    assert device_counts() == [("dev", 1), ("prod", 4)]


SOURCE = o.thing(
    "source.toolkit.fluxcd.io/v1",
    "OCIRepository",
    "chart",
    spec={"url": "oci://charts.example/app-template", "ref": {"tag": "4.1.1"}},
)
BY_REFERENCE = o.helm_release(app_template(), chartRef={"kind": "OCIRepository", "name": "chart"})
ONE_RAW = {"other": {"manifest": {"apiVersion": "v1", "kind": "Endpoints"}}}


@pytest.mark.parametrize(
    ("objects", "reason"),
    [
        ([release(app_template(), "3.7.3")], "upgrade the chart first"),
        ([release(app_template(), ">=3.0.0 <4.0.0")], "upgrade the chart first"),
        ([release(app_template(), "<=4.1")], "upgrade the chart first"),
        ([BY_REFERENCE, SOURCE], "upgrade the chart first"),
        ([application(valuesObject=app_template(rawResources=ONE_RAW))], "would rename the first"),
        ([o.helm_release(resources(1))], "its chart is not rendered"),
    ],
)
def test_values_that_cannot_take_a_claim_are_declined(repo, objects, reason):
    assert reason in declined(repo, {"app.yaml": objects})


def test_the_version_of_a_source_in_a_file_of_its_own(repo):
    assert "upgrade the chart first" in declined(repo, {"app.yaml": BY_REFERENCE, "sources/chart.yaml": SOURCE})


@pytest.mark.parametrize("version", [">=3.0.0 <5.0.0", "<4.2.1", "3.x || 5.x"])
def test_a_range_that_allows_a_newer_chart(repo, version):
    migrate(repo, {"app.yaml": release(app_template(), version)})
    assert [devices for _, _, devices in built_pods()] == [{"app": 2}]


DEPLOYMENT = """\
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ .Release.Name }}
spec:
  template:
    spec:
      {{- with .Values.pod.devices }}
      resourceClaims: {{- toYaml . | nindent 8 }}
      {{- end }}
      tolerations: {{- toYaml .Values.tolerations | nindent 8 }}
      containers:
        - name: app
          image: registry.example.com/app:1
          resources: {{- toYaml .Values.resources | nindent 12 }}
"""
WHOLE_RESOURCES = "resources: {{- toYaml .Values.resources | nindent 12 }}"
COUNT_FROM_LIMIT = '{{ get (.Values.resources.limits | default dict) "nvidia.com/gpu" | default 0 | quote }}'


def chart(template=DEPLOYMENT, **values):
    return {
        "model/Chart.yaml": {"apiVersion": "v2", "name": "model", "version": "1.0.0"},
        "model/values.yaml": {"pod": {}, "tolerations": [SPOT], "resources": {}, **values},
        "model/templates/deployment.yaml": template,
    }


def flux_release(name, values):
    source = {"spec": {"chart": "./model", "sourceRef": {"kind": "GitRepository", "name": "flux-system"}}}
    return {**o.helm_release(values, chart=source), "metadata": {"name": name, "namespace": name}}


def by_namespace():
    return {pod.namespace: (sum(devices.values()), tolerations_of(pod)) for _, pod, devices in built_pods()}


@needs_helm
def test_the_values_of_a_release_whose_chart_passes_claims_through(repo):
    migrate(repo, {**chart(), "apps/all.yaml": [flux_release("a", resources(2)), flux_release("b", {})]})
    assert by_namespace() == {"a": (2, [SPOT, toleration()]), "b": (0, [SPOT])}
    assert sorted(os.listdir("apps")) == ["a-gpu-template.yaml", "all.yaml"]
    assert os.listdir("model/templates") == ["deployment.yaml"]


@needs_helm
def test_a_default_of_the_chart_and_a_release_that_overrides_it(repo):
    migrate(repo, {**chart(**resources(1)), "all.yaml": [flux_release("a", resources(4)), flux_release("b", {})]})
    assert by_namespace() == {"a": (4, [SPOT, toleration()]), "b": (1, [SPOT, toleration()])}


@needs_helm
def test_a_chart_that_nothing_installs_prints_the_template_itself(repo):
    migrate(repo, {**chart(), "model/values-gpu.yaml": resources(2)})
    assert [count for _, count in device_counts()] == [0, 2]
    assert "model-gpu-template.yaml" in os.listdir("model/templates")


@needs_helm
def test_a_chart_without_tolerations_is_converted_and_listed(repo):
    template = "".join(line for line in DEPLOYMENT.splitlines(keepends=True) if "tolerations" not in line)
    (line,) = to_decide(migrate(repo, chart(template, **resources(1))))
    assert "no place for the toleration" in line


@needs_helm
@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        ("resourceClaims:", "volumes:", "no value for the pod's resourceClaims; add one to its template"),
        (
            WHOLE_RESOURCES,
            "resources:\n            limits: {{- toYaml .Values.resources.limits | nindent 14 }}",
            "does not pass",
        ),
        (WHOLE_RESOURCES, f"resources:\n            limits:\n              {GPU}: 1", "a template of the chart writes"),
        ("image:", f"args: [{COUNT_FROM_LIMIT}]\n          image:", "works out args from the limit"),
    ],
)
def test_a_chart_that_does_not_pass_claims_through_is_declined(repo, old, new, reason):
    assert reason in declined(repo, chart(DEPLOYMENT.replace(old, new), **resources(1)))


@needs_helm
def test_two_releases_cannot_both_create_the_template_in_one_namespace(repo):
    releases = [{**flux_release(name, {}), "metadata": {"name": name, "namespace": "ml"}} for name in "ab"]
    assert "would both create the template" in declined(repo, {**chart(**resources(1)), "all.yaml": releases})


@needs_helm
def test_a_chart_with_a_list_of_pods(repo):
    template = DEPLOYMENT.replace(".Values.", ".").replace(".Release.Name", ".name")
    models = [{"name": name, "pod": {}, **resources(count)} for name, count in (("a", 1), ("b", 2))]
    migrate(repo, chart("{{- range .Values.models }}\n---\n" + template + "{{- end }}\n", models=models))
    assert {pod.manifest.name: devices for _, pod, devices in built_pods()} == {"a": {"app": 1}, "b": {"app": 2}}


@needs_helm
def test_a_chart_that_only_wraps_app_template(repo):
    dependency = {"name": "app-template", "version": "4.6.2", "repository": "https://charts.example"}
    metadata = {"apiVersion": "v2", "name": "plex", "version": "1.0.0", "dependencies": [dependency]}
    migrate(repo, {"plex/Chart.yaml": metadata, "plex/values.yaml": {"app-template": app_template()}})
    (values,) = o.load(repo.read("plex/values.yaml"))
    assert values["app-template"]["rawResources"]["plex-gpu"]["kind"] == "ResourceClaimTemplate"


def test_each_layer_of_values_keeps_its_count(repo):
    def with_files(name, *files):
        entry = {"name": name, "namespace": name, "chart": "bjw-s/app-template", "version": "5.0.1"}
        return {**entry, "values": list(files)}

    helmfile = {"releases": [with_files("dev", "common.yaml"), with_files("prod", "common.yaml", "prod.yaml")]}
    files = {"helmfile.yaml": helmfile, "common.yaml": app_template(1), "prod.yaml": app_template(4)}
    assert repo.write(files).run("migrate", "--write").code == 0
    assert by_namespace() == {"dev": (1, [toleration()]), "prod": (4, [toleration()])}
    assert repo.rules() == []


def test_the_values_in_the_template_of_an_application_set(repo):
    template = application(valuesObject=app_template())
    template["metadata"] = {"name": "plex-{{name}}"}
    template["spec"]["destination"]["namespace"] = "{{name}}"
    spec = {"generators": [{"list": {"elements": [{"name": "a"}, {"name": "b"}]}}], "template": template}
    migrate(repo, {"set.yaml": o.thing("argoproj.io/v1alpha1", "ApplicationSet", "plex", "argocd", spec=spec)})
    assert by_namespace() == {"a": (2, [toleration()]), "b": (2, [toleration()])}


@needs_helm
def test_another_object_that_reads_the_limit_is_listed(repo):
    settings = o.dump(o.thing("v1", "ConfigMap", "settings", data={"gpus": "N"})).replace(
        ": N", f": {COUNT_FROM_LIMIT}"
    )
    repo.write({**chart(**resources(2)), "model/templates/settings.yaml": settings})
    (line,) = to_decide(repo.run("migrate"))
    assert line.startswith("model/templates/settings.yaml:6:")


@needs_helm
def test_unused_values_that_switch_the_limit_off_are_listed(repo):
    (line,) = to_decide(migrate(repo, {**chart(**resources(1)), "envs/dev.yaml": resources(0)}))
    assert line.startswith("envs/dev.yaml:3:5: no release in view uses these values")


@needs_helm
def test_a_limit_in_a_parameter_is_declined_as_such(repo):
    app = o.argo_application("model", "model", "ml")
    app["spec"]["source"]["helm"] = {"parameters": [{"name": r"resources.limits.nvidia\.com/gpu", "value": "4"}]}
    assert "a parameter sets the limit" in declined(repo, {**chart(), "app.yaml": app})


def argo_release(name, *files):
    app = o.argo_application(name, "model", name)
    app["spec"]["source"]["helm"] = {"valueFiles": list(files)}
    return app


def overridden(*counts, template=DEPLOYMENT):
    """A chart whose default is the first count, and a release with a values file for each of the others."""
    default, *overrides = counts
    files = {f"layer-{number}.yaml": resources(count) for number, count in enumerate(overrides, 1)}
    in_chart = {f"model/{name}": values for name, values in files.items()}
    return {**chart(template, **resources(default)), **in_chart, "app.yaml": argo_release("web", "values.yaml", *files)}


def new_templates():
    return sorted(set(os.listdir("model/templates")) - {"deployment.yaml"})


@needs_helm
@pytest.mark.parametrize("counts", [(1, 1), (1, 4), (1, 2, 4), (2, 1, 2)])
def test_layers_that_every_release_overrides_leave_nothing_unchecked(repo, counts):
    assert to_decide(migrate(repo, overridden(*counts))) == []
    assert new_templates() == ["model-gpu-template.yaml"]
    assert repo.run("--fail-on-skip").code == 0
    for number, count in enumerate(counts):
        repo.write({"app.yaml": argo_release("web", *(f"layer-{each}.yaml" for each in range(1, number + 1)))})
        assert by_namespace() == {"web": (count, [SPOT, toleration()])}
        assert repo.findings() == []


@needs_helm
def test_layers_with_the_same_count_share_one_object(repo):
    migrate(repo, overridden(2, 2))
    assert "resourceClaimTemplateName: model-gpu\n" in repo.read("model/layer-1.yaml")
    assert "range" not in repo.read("model/templates/model-gpu-template.yaml")


@needs_helm
def test_two_releases_in_one_namespace_that_override_the_default_get_their_own_objects(repo):
    other = argo_release("other", "other.yaml")
    other["spec"]["destination"]["namespace"] = "web"
    migrate(repo, {**overridden(1, 1), "other.yaml": other, "model/other.yaml": resources(1)})
    assert len({pod.claim_refs[0].target.written for _, pod, _ in built_pods()}) == 2
    assert repo.run("--fail-on-skip").code == 0


@needs_helm
@pytest.mark.parametrize("counts", [(1, 1), (1, 4)])
def test_a_run_that_was_stopped_after_the_template_is_repeated(repo, counts):
    files = overridden(*counts)
    migrate(repo, files)
    migrate(repo, files)
    assert new_templates() == ["model-gpu-template.yaml"]
    assert repo.run("--fail-on-skip").code == 0


@needs_helm
def test_the_template_of_a_default_that_flux_overrides_is_listed_with_advice_that_works(repo):
    (line,) = to_decide(migrate(repo, {**chart(**resources(1)), "all.yaml": flux_release("a", resources(4))}))
    assert line.startswith("model/templates/model-gpu-template.yaml: this template is for values that every release")
    assert repo.write({".dralint.yaml": {"helm": [{"chart": "model"}]}}).run("--fail-on-skip").code == 0


@needs_helm
@pytest.mark.parametrize(
    ("chart_name", "values", "name"),
    [
        ("llama", {}, "llama-gpu"),
        ("llama-gpu", {}, "llama-gpu"),
        ("llama-gpu", {"nameOverride": "llama-gpu"}, "llama-gpu-2"),
    ],
)
def test_a_template_is_named_after_its_chart_and_not_its_folder(repo, chart_name, values, name):
    metadata = {"apiVersion": "v2", "name": chart_name, "version": "1.0.0"}
    migrate(repo, {**chart(**resources(1), **values), "model/Chart.yaml": metadata})
    assert new_templates() == [f"{name}-template.yaml"]
    assert [pod.claim_refs[0].target.written for _, pod, _ in built_pods()] == [name]


def test_a_helm_release_keeps_the_released_name(repo):
    migrate(repo, {"app.yaml": {**release(app_template()), "metadata": {"name": "plex-gpu", "namespace": "media"}}})
    assert "name: plex-gpu-gpu\n" in repo.read("plex-gpu-gpu-template.yaml")


@needs_helm
def test_a_refusal_is_one_line_for_all_layers_and_its_advice_works(repo):
    without_claims = "".join(
        line for line in DEPLOYMENT.splitlines(keepends=True) if not re.search("with|Claims|end", line)
    )
    (line,) = declined(repo, overridden(1, 2, 4, template=without_claims)).splitlines()
    assert line.startswith("model/layer-2.yaml:3:5: ")
    assert "add one to its template, and run migrate again" in line
    migrate(repo, {"model/templates/deployment.yaml": DEPLOYMENT})


def test_a_chart_that_is_not_rendered_gets_one_line_for_all_layers(repo):
    entry = {"name": "web", "chart": "other/model", "values": ["common.yaml", "prod.yaml"]}
    files = {"helmfile.yaml": {"releases": [entry]}, "common.yaml": resources(1), "prod.yaml": resources(4)}
    (line,) = declined(repo, files).splitlines()
    assert line.startswith("prod.yaml:3:5: ")
    assert "or convert it by hand" in line


@needs_helm
def test_a_limit_that_the_values_turn_off_is_listed_as_such(repo):
    files = overridden(1, 2, template="{{- if .Values.enabled }}\n" + DEPLOYMENT + "{{- end }}\n")
    (line,) = declined(repo, files).splitlines()
    assert line.startswith(f"model/layer-1.yaml:3:5: no release in view gives this {GPU} to a pod")


@needs_helm
@pytest.mark.parametrize("options", [[], ["--share"]])
def test_overridden_layers_with_two_classes(repo, options):
    def both(count):
        return {"resources": {"limits": {GPU: count, "aws.amazon.com/neuron": 3}}}

    files = {**overridden(1, 2), **chart(**both(1)), "model/layer-1.yaml": both(2)}
    migrate(repo, files, *options)
    assert len(new_templates()) == 1
    assert repo.run("--fail-on-skip").code == 0
    ((view, pod),) = [(view, pod) for view in views() for pod in view.contents.workloads]
    asked = [option for link in view.links_of(pod) for option in link.candidates[0].options]
    assert sorted((option.class_name, option.count) for option in asked) == [(o.NVIDIA, 2), ("neuron.aws.com", 3)]


INFERENCE_SERVICE = """\
apiVersion: serving.kserve.io/v1beta1
kind: InferenceService
metadata:
  name: {{ .Release.Name }}
spec:
  predictor:
    {{- with .Values.resourceClaims }}
    resourceClaims: {{- toYaml . | nindent 6 }}
    {{- end }}
    model:
      modelFormat: {name: vllm}
      resources: {{- toYaml .Values.resources | nindent 8 }}
"""


@needs_helm
def test_a_chart_that_prints_a_kserve_predictor(repo):
    migrate(repo, chart(INFERENCE_SERVICE, **resources(2)))
    assert [count for _, count in device_counts()] == [2]


@needs_helm
def test_a_predictor_whose_model_reads_the_limit_is_declined(repo):
    template = INFERENCE_SERVICE + f"      args: [{COUNT_FROM_LIMIT}]\n"
    assert "works out model from the limit" in declined(repo, chart(template, **resources(2)))
