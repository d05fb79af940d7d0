"""A view shows a check what is known about one bundle, for the cluster that the bundle goes to."""

import pytest

from dralint.doubt import Doubt, all_but
from dralint.engine.options import Options
from dralint.engine.projects.project import Project
from dralint.kube.release import Release
from dralint.model.clusters.cluster import Cluster
from dralint.model.clusters.inventory import Inventory
from dralint.model.contents import read_contents
from dralint.model.custom_resources import CustomResources
from dralint.model.project import ProjectModel
from dralint.model.references.links import LinkStatus
from tests.support import objects as o


def model_of(repo, files):
    root = str(repo.write(files).path)
    return Project(root, [root], Options()).model()


def view_of(repo, *objects):
    (view,) = model_of(repo, {"app.yaml": list(objects)}).views
    return view


@pytest.mark.parametrize(
    ("claim", "doubt"),
    [
        (o.claim(requests=[o.request(count="${COUNT}")]), Doubt.UNKNOWN_VALUE),
        (o.claim("${APP}-gpu"), Doubt.UNKNOWN_NAME),
        (o.claim(annotations="${ANNOTATIONS}"), Doubt.UNKNOWN_ANNOTATIONS),
        (o.claim(requests=[o.request(cuont=1)]), Doubt.INVALID),
        (o.claim(requests=[o.request(selector="device.driver =")]), Doubt.INVALID_SELECTOR),
    ],
)
def test_a_claim_in_doubt_is_shown_only_to_a_check_that_tolerates_that_doubt(repo, claim, doubt):
    view = view_of(repo, claim)
    assert view.claims() == []
    assert view.claims(despite=all_but(doubt)) == []
    assert [claim.doubt for claim in view.claims(despite=doubt)] == [doubt]


@pytest.mark.parametrize(
    ("pod", "doubt"),
    [
        (o.pod(nodeSelector={"pool": "${POOL}"}), Doubt.UNKNOWN_PLACEMENT),
        (o.pod(initContainers="${INIT}"), Doubt.UNKNOWN_CONTAINERS),
        (o.pod(resourceClaims=["${CLAIM}"]), Doubt.UNKNOWN_CLAIM_REFS),
        (o.pod(resourceClaim=[{"name": "gpu"}]), Doubt.INVALID),
    ],
)
def test_a_workload_in_doubt_is_shown_only_to_a_check_that_tolerates_that_doubt(repo, pod, doubt):
    view = view_of(repo, pod)
    assert view.workloads() == []
    assert [workload.doubt for workload in view.workloads(despite=doubt)] == [doubt]


def test_a_reference_is_resolved_only_to_a_claim_that_is_known_well_enough(repo):
    view = view_of(repo, o.template(requests=[o.request(count="${COUNT}")]), o.pod())
    (workload,) = view.workloads()
    assert view.resolved_refs(workload) == []
    (resolved,) = view.resolved_refs(workload, despite=Doubt.UNKNOWN_VALUE)
    assert resolved.claim.name == "one-gpu"


def test_any_covers_every_doubt():
    assert all(doubt.is_within(Doubt.ANY) for doubt in Doubt.__members__.values())


def test_the_model_cannot_be_changed_by_a_check(repo):
    view = view_of(repo, o.template(), o.pod())
    (claim,) = view.claims()
    (workload,) = view.workloads()
    for model_object in (claim, workload, claim.manifest, view.bundle):
        with pytest.raises(AttributeError):
            model_object.doubt = Doubt.INVALID


def test_each_bundle_is_judged_for_its_own_cluster(repo):
    app = [o.claim(), o.pod()]
    model = model_of(repo, {"new/app.yaml": app, "old/app.yaml": app})
    new = Cluster(Release("1.34"), Inventory([[o.template(namespace="ml")]], Release("1.34")), name="new")
    old = Cluster(Release("1.33"), Inventory([], Release("1.33")), name="old")
    contents = [
        read_contents(view.bundle, cluster, CustomResources())
        for view, cluster in zip(model.views, [new, old], strict=True)
    ]

    new_view, old_view = ProjectModel(contents, model.discovery, model.drivers, external={}).views

    assert new_view.cluster is new
    assert new_view.contents.admission_problems == []
    assert len(new_view.links(LinkStatus.FOUND)) == 1
    assert [problem.rule.name for problem in old_view.contents.admission_problems] == ["api-version"]
    assert len(old_view.links(LinkStatus.MISSING)) == 1
