"""The merged values of a release that is not rendered, and the files that they come from."""

import pytest

from dralint.editor.definitions import find_definitions
from dralint.engine.options import Options
from dralint.engine.projects.project import Project
from tests.support import objects as o
from tests.support.releases import CHART, REFERENCES, app_template, application, application_with_files, release_with

POD = {"defaultPodOptions": {"resourceClaims": REFERENCES}}


@pytest.fixture
def layered(repo):
    """The pod's claims are in one file, and the container's are in another."""
    repo.write({"app.yaml": application_with_files("common.yaml", "prod.yaml"), "gpu.yaml": o.template()})
    return repo.write({"common.yaml": POD, "prod.yaml": {"controllers": app_template()["controllers"]}})


def misspell(repo, suffix=""):
    return repo.write({"prod.yaml": repo.read("prod.yaml").replace("name: gpu", "name: gpus" + suffix)})


def test_the_layers_make_one_pod(layered):
    assert layered.rules(notes=True) == []


@pytest.mark.parametrize("named", [".", "prod.yaml", "app.yaml"])
def test_a_finding_is_in_the_values_file_and_about_the_application(layered, named):
    finding = misspell(layered).commit().one(named)
    assert (finding["path"], finding["object"]["kind"]) == ("prod.yaml", "Application")


def test_an_annotation_on_the_owner_suppresses(layered):
    declared = application_with_files("common.yaml", "prod.yaml")
    declared["metadata"]["annotations"] = {"dralint/ignore": "unattached-claim"}
    layered.write({"app.yaml": declared, "prod.yaml": {"controllers": {"app": {"containers": {"app": {}}}}}})
    assert layered.rules(notes=True) == []


def test_a_suppression_in_a_values_file_that_hides_nothing_is_reported(layered):
    layered.write({"prod.yaml": layered.read("prod.yaml").rstrip() + "  # dralint: ignore[unattached-claim]\n"})
    assert layered.rules(notes=True) == ["unused-suppression"]
    assert layered.write({"app.yaml": application_with_files("prod.yaml", "missing.yaml")}).rules() == []


def test_a_fix_edits_the_values_file(layered):
    before = layered.read("prod.yaml")
    misspell(layered).run("check", "--fix")
    assert layered.read("prod.yaml") == before


def test_a_file_that_two_releases_share_is_not_fixed(layered):
    other = application_with_files("other.yaml", "prod.yaml", name="other")
    layered.write({"app.yaml": [application_with_files("common.yaml", "prod.yaml"), other]})
    layered.write({"other.yaml": o.dump(POD).replace("name: gpu\n", "name: gpus\n")})
    assert misspell(layered).one()["fix"] is None


def test_the_editor_goes_from_one_layer_to_another(layered):
    model = Project(str(layered.path), [], Options()).model()
    (span,) = find_definitions(model, str(layered.path / "prod.yaml"), layered.read("prod.yaml").index("gpu"))
    assert span.source.path == str(layered.path / "common.yaml")


def test_a_values_file_that_does_not_parse_is_reported(layered):
    assert layered.write({"common.yaml": o.dump(POD) + "a: [\n"}).rules(notes=True) == ["invalid-yaml"]


def test_a_duplicate_key_in_a_values_file_is_the_only_finding(layered):
    assert layered.write({"common.yaml": o.dump(POD) + "defaultPodOptions: {}\n"}).rules() == ["duplicate-key"]


def test_without_helm_the_defaults_of_a_chart_in_the_project_are_the_first_layer(repo):
    helm = {"valuesObject": {"controllers": app_template()["controllers"]}}
    repo.write({**CHART, "charts/model/values.yaml": POD, "gpu.yaml": o.template()})
    assert repo.write({"app.yaml": application({"path": "charts/model", "helm": helm})}).rules("--no-helm") == []


def test_a_release_without_an_owner_is_judged(repo):
    state = {"releases": [{"name": "app", "chart": "bjw-s/app-template", "values": ["prod.yaml"]}]}
    repo.write({"helmfile.yaml": state, "prod.yaml": app_template(use="gpus"), "gpu.yaml": o.template()})
    assert repo.text_at(repo.one()) == "gpus"


def test_a_release_on_standard_input_is_judged(repo):
    assert repo.rules("-", stdin=o.dump(o.helm_release(app_template(use="gpus")), o.template())) == ["undeclared-claim"]


@pytest.mark.parametrize("kind", ["HelmRelease", "Addon"])
def test_a_description_in_the_configuration_says_where_values_are(repo, kind):
    declared = o.thing("helm.toolkit.fluxcd.io/v2", kind, "app", spec={"own": app_template(use="gpus")})
    repo.write({".dralint.yaml": {"custom-resources": [{"kind": kind, "values": ["spec.own"]}]}})
    assert repo.rules_for(declared, o.template()) == ["undeclared-claim"]


def test_migrate_converts_a_values_file(repo):
    container = {"resources": {"limits": {"nvidia.com/gpu": 1}}}
    generator = [{"name": "values", "files": ["values.yaml"]}]
    repo.write(
        {"app.yaml": release_with("values"), "values.yaml": {"controllers": {"a": {"containers": {"a": container}}}}}
    )
    repo.write({"kustomization.yaml": o.kustomization("app.yaml", configMapGenerator=generator)})
    repo.run("migrate", "--write")
    assert "resourceClaimTemplateName: app-gpu" in repo.read("values.yaml")
    assert "app-gpu-template.yaml" in repo.read("kustomization.yaml")
    assert repo.rules(notes=True) == []


@pytest.mark.parametrize(
    "controller",
    [
        {"pod": {"resourceClaims": []}, "containers": {"app": o.container()}},
        {"pod": {"resourceClaims": None}, "containers": {"app": o.container()}},
        {"defaultContainerOptions": o.container(), "containers": {"app": {"resources": {}}}},
        {
            "defaultContainerOptions": o.container(),
            "defaultContainerOptionsStrategy": "merge",
            "containers": {"app": {"resources": {"claims": []}}},
        },
    ],
)
def test_to_app_template_an_empty_value_is_not_set(repo, controller):
    assert repo.rules_for(o.helm_release({**POD, "controllers": {"app": controller}}), o.template()) == []


@pytest.mark.parametrize(
    ("values", "is_reported"),
    [
        ({"dra": {"deviceClassName": "gpu.intl.com"}}, True),
        ({"dra": {"deviceClasses": ["gpu.intel.com", "nvidia.gpu.com"]}}, True),
        ({"requests": [{"gpuDeviceClass": "gpu.nvida.com"}]}, True),
        ({"dra": {"deviceClassName": "fpga.example.com"}}, False),
        ({"dra": {"deviceClassName": "gpu.intl.com", "enabled": False}}, False),
        ({"dra": {"deviceClassName": "gpu.intl.com", "createDeviceClass": True}}, False),
        ({"dra": {"deviceClassName": "gpu.${VENDOR}.com"}}, False),
        ({"osd": {"deviceClass": "ssd"}}, False),
    ],
)
def test_only_a_near_miss_of_a_class_is_reported(repo, values, is_reported):
    rules = repo.rules_for(o.helm_release(values), o.device_class("dsa"))
    assert rules == ["unknown-device-class"] * is_reported
