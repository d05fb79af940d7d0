"""Whole objects in the values of a chart that is not rendered."""

import pytest

from dralint.bundles.helm.raw_resources import read_raw_resources
from dralint.bundles.helm.release import ChartRelease, ReleaseValues
from dralint.source.nodes import wrap
from tests.support import objects as o
from tests.support.helm import needs_helm
from tests.support.releases import app_template, application

TEMPLATE = o.template()
WITHOUT_EXACTLY = o.template(requests=[{"name": "gpu", "deviceClassName": o.NVIDIA}])


def raw_resource(template=TEMPLATE, **fields):
    """The layout of versions 3 and 4."""
    return {
        "apiVersion": template["apiVersion"],
        "kind": template["kind"],
        "spec": {"spec": template["spec"]},
        **fields,
    }


@pytest.mark.parametrize(
    ("version", "fields", "more_values", "name"),
    [
        ("4.3.0", {}, {}, "app"),
        ("4.x", {"prefix": "a", "suffix": "B"}, {}, "a-app-b"),
        ("4.3.0", {"forceRename": "own"}, {}, "own"),
        ("4.3.0", {}, {"global": {"alwaysAppendIdentifierToResourceName": True}}, "app-gpu"),
        ("4.3.0", {}, {"global": {"fullnameOverride": "full"}}, "full"),
        ("4.3.0", {}, {"global": {"nameOverride": "short"}}, "app-short"),
        ("4.3.0", {"suffix": "{{ .Values.a }}"}, {}, "${unknown}"),
        ("3.7.3", {}, {}, "app-gpu"),
        ("3.7.3", {"nameOverride": "own"}, {}, "app-own"),
        ("", {}, {}, "app${unknown}"),
        ("", {}, app_template(), "app"),
    ],
)
def test_the_name_of_a_raw_resource(version, fields, more_values, name):
    values = wrap({"rawResources": {"gpu": raw_resource(**fields), "off": {"enabled": False}}, **more_values})
    (node,) = read_raw_resources(values, ChartRelease(None, "", name="app", chart_version=version))
    assert node.at("metadata", "name").value == name


@pytest.mark.parametrize("fields", [{"values": ReleaseValues(is_complete=False)}, {"chart_name": "immich"}])
def test_unknown_values_or_another_chart_may_change_the_name(fields):
    release = ChartRelease(None, "", name="app", chart_version="4.3.0", **fields)
    (node,) = read_raw_resources(wrap({"rawResources": {"gpu": raw_resource()}}), release)
    assert node.at("metadata", "name").is_unknown


@pytest.mark.parametrize("entry", [raw_resource(), {"manifest": TEMPLATE}])
@pytest.mark.parametrize(("reference", "rules"), [("app-gpu", []), ("app-gpus", ["claim-not-found"])])
def test_a_reference_must_have_the_name_that_the_chart_gives(repo, entry, reference, rules):
    resources = {"gpu": entry, "other": {"apiVersion": "v1", "kind": "Endpoints"}}
    assert repo.rules_for(o.helm_release(app_template(template=reference, rawResources=resources))) == rules


@pytest.mark.parametrize(
    "values",
    [
        {"rawResources": {"gpu": raw_resource(WITHOUT_EXACTLY)}},
        {"rawResources": {"gpu": {"manifest": WITHOUT_EXACTLY}}},
        {"extraObjects": [WITHOUT_EXACTLY]},
        {"extraManifests": {"gpu": WITHOUT_EXACTLY}},
        {"subchart": {"extraDeploy": [o.dump(WITHOUT_EXACTLY)]}},
    ],
)
def test_an_object_is_checked_as_a_part_of_its_release(repo, values):
    release = o.helm_release(values)
    finding = repo.write({"app.yaml": release}).one()
    assert (finding["rule"], finding["object"]["kind"]) == ("request-shape", "HelmRelease")


@pytest.mark.parametrize(
    "values",
    [
        {"subchart": {"enabled": False, "extraObjects": [WITHOUT_EXACTLY]}},
        {"rawResources": {"gpu": raw_resource(WITHOUT_EXACTLY, enabled=False)}},
        {"extraDeploy": ["{{- if .Values.gpu }}\n" + o.dump(WITHOUT_EXACTLY) + "{{- end }}"]},
    ],
)
def test_what_may_not_be_printed_is_left_alone(repo, values):
    assert repo.rules_for(o.helm_release(values)) == []


def test_an_object_goes_to_the_namespace_of_the_release(repo):
    release = o.helm_release({"extraObjects": [TEMPLATE]}, targetNamespace="ml")
    assert repo.rules_for(release, o.pod(namespace="ml")) == []
    assert repo.rules_for(release, o.pod(namespace="web")) == ["cross-namespace-claim"]


def test_the_annotations_of_the_owner_suppress_and_set_no_order(repo):
    release = o.helm_release(app_template(extraObjects=[TEMPLATE, o.template("spare")]))
    release["metadata"]["annotations"] = {"dralint/ignore": "unused-claim", "argocd.argoproj.io/sync-wave": "-1"}
    assert repo.rules_for(release, notes=True) == []


def test_two_releases_may_hold_the_same_object(repo):
    releases = [o.helm_release(app_template(extraObjects=[TEMPLATE]), name) for name in ("a", "b")]
    assert repo.rules_for(*releases) == []


@needs_helm
def test_the_name_of_a_release_is_known_only_once_something_installs_the_chart(repo):
    dependency = {"name": "app-template", "version": "4.3.0", "repository": "https://charts.example"}
    repo.write({"c/Chart.yaml": {"apiVersion": "v2", "name": "c", "version": "1.0.0", "dependencies": [dependency]}})
    repo.write({"c/values.yaml": {"app-template": app_template(template="app", rawResources={"gpu": raw_resource()})}})
    assert repo.rules() == []
    assert repo.write({"app.yaml": application({"path": "c"})}).rules(notes=True) == []
    repo.write({"c/values.yaml": repo.read("c/values.yaml").replace("- name: gpu\n", "- name: gpus\n", 1)})
    assert repo.rules() == ["undeclared-claim"]
