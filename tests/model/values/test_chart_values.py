"""Pods and claims in the values of a chart that is not rendered."""

import pytest

from tests.support import objects as o

ENTRIES = [{"name": "gpu", "resourceClaimTemplateName": "one-gpu"}]
WRONG = o.container(uses=["gpus"])


@pytest.mark.parametrize(
    ("values", "found"),
    [
        (
            {
                "defaultPodOptions": {"resourceClaims": ENTRIES},
                "controllers": {"a": {"containers": {"x": o.container()}}, "b": {"containers": {"x": {}}}},
            },
            [],
        ),
        (
            {"defaultPodOptions": {"resourceClaims": ENTRIES}, "controllers": {"a": {"containers": {"x": {}}}}},
            ["unattached-claim"],
        ),
        (
            {"app-template": {"controllers": {"a": {"pod": {"resourceClaims": ENTRIES}, "containers": {"x": WRONG}}}}},
            ["undeclared-claim"],
        ),
        (
            {
                "controllers": {
                    "a": {
                        "pod": {"resourceClaims": ENTRIES},
                        "defaultContainerOptions": o.container(),
                        "containers": {"x": {}},
                    }
                }
            },
            [],
        ),
        ({"controllers": {"a": {"enabled": False, "containers": {"x": WRONG}}}}, []),
        ({"worker": {"resourceClaims": ENTRIES}}, []),
        (
            {"worker": {"resourceClaims": [{"name": "gpu", "resourceClaimTemplateName": "one-gpus"}]}},
            ["claim-not-found"],
        ),
        (
            {"resourceClaims": [{"name": "gpu", "resourceClaimTemplateName": "own"}], "dra": {"deviceClassName": "a"}},
            [],
        ),
    ],
)
def test_helm_release_values(repo, values, found):
    assert repo.write({"r.yaml": o.helm_release(values), "t.yaml": o.template()}).rules() == found


def test_a_name_that_an_unknown_chart_may_create_is_only_a_note(repo):
    finding = repo.write({"r.yaml": o.helm_release({"resourceClaims": ENTRIES})}).one(notes=True)
    assert (finding["rule"], finding["severity"]) == ("claim-not-found", "note")


def test_a_reference_in_a_post_renderer_is_followed(repo):
    patch = o.dump([{"op": "add", "path": "/spec/resourceClaims", "value": o.pod_spec("one-gpus")["resourceClaims"]}])
    repo.write(
        {
            "r.yaml": o.helm_release({}, postRenderers=[{"kustomize": {"patches": [{"patch": patch}]}}]),
            "t.yaml": o.template(),
        }
    )
    assert repo.text_at(repo.one()) == "one-gpus"


def test_in_unknown_values_a_container_claim_is_wrong_only_beside_an_unused_declaration(repo):
    repo.write({"t.yaml": o.template(), "r.yaml": o.helm_release({"resourceClaims": ENTRIES, "app": WRONG})})
    assert (repo.one()["rule"], repo.one()["severity"]) == ("undeclared-claim", "warning")
    assert (
        repo.write({"r.yaml": o.helm_release({"resourceClaims": ENTRIES, "a": o.container(), "b": WRONG})}).rules()
        == []
    )


def with_post_renderer(patch):
    release = o.helm_release({}, postRenderers=[{"kustomize": {"patches": [{"patch": o.dump(patch)}]}}])
    return {"r.yaml": release, "t.yaml": o.template()}


@pytest.mark.parametrize(("name", "found"), [("gpu", []), ("gpus", ["undeclared-claim"])])
def test_a_container_claim_in_a_post_renderer_is_compared_with_the_pods_claims(repo, name, found):
    operations = [
        {"op": "add", "path": "/spec/resourceClaims/-", "value": ENTRIES[0]},
        {"op": "add", "path": "/spec/containers/0/resources/claims", "value": [{"name": name}]},
    ]
    assert repo.write(with_post_renderer(operations)).rules() == found
    assert repo.write(with_post_renderer(o.pod(containers=[o.container(uses=[name])]))).rules() == found


def test_a_class_name_in_a_post_renderer_is_checked(repo):
    path = "/spec/spec/devices/requests/0/exactly/deviceClassName"
    repo.write(with_post_renderer([{"op": "replace", "path": path, "value": "gpu.nvidai.com"}]) | {"p.yaml": o.pod()})
    assert repo.text_at(repo.one()) == "gpu.nvidai.com"


def test_the_values_of_a_k3s_helm_chart_are_read(repo):
    spec = {"chart": "app", "valuesContent": o.dump({"resourceClaims": ENTRIES, "app": WRONG})}
    repo.write({"c.yaml": o.thing("helm.cattle.io/v1", "HelmChart", "app", spec=spec), "t.yaml": o.template()})
    assert repo.rules() == ["undeclared-claim"]


def test_a_resource_set_among_a_charts_objects_is_expanded(repo):
    spec = {"inputs": [{"size": "one"}], "resources": [o.template("<< inputs.size >>-gpu")]}
    resource_set = o.thing("fluxcd.controlplane.io/v1", "ResourceSet", "gpus", spec=spec)
    repo.write({"r.yaml": o.helm_release({"extraObjects": [resource_set]}), "p.yaml": o.pod()})
    assert (repo.rules(), repo.report()["skipped"]) == ([], [])
    assert repo.write({"p.yaml": o.pod(template="one-gpus")}).rules() == ["claim-not-found"]
