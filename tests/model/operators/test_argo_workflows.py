import pytest

from tests.model.operators.helpers import CLAIMS, devices_asked_for, uses
from tests.support.findings import found, skip_reasons
from tests.support.objects import device_class, dump, pod, resource_slice, template, thing

TEMPLATE = template(namespace="ml")
DECLARING_PATCH = dump({"resourceClaims": CLAIMS})


def workflow(*templates, kind="Workflow", **spec):
    spec = {"entrypoint": "train", **({"templates": list(templates)} if templates else {}), **spec}
    if kind == "CronWorkflow":
        spec = {"workflowSpec": spec}
    return thing("argoproj.io/v1alpha1", kind, kind.lower(), "ml", spec=spec)


def step(name="train", key="container", container=None, **fields):
    return {"name": name, key: {"image": "torch", **(container or {})}, **fields}


@pytest.mark.parametrize("kind", ["Workflow", "CronWorkflow", "WorkflowTemplate"])
@pytest.mark.parametrize("key", ["container", "script"])
def test_a_patch_of_the_template_or_the_workflow_declares_the_claim(repo, kind, key):
    in_template = workflow(step(key=key, container=uses(), podSpecPatch=DECLARING_PATCH), kind=kind)
    in_workflow = workflow(step(key=key, container=uses()), kind=kind, podSpecPatch=DECLARING_PATCH)
    assert found(repo, TEMPLATE, in_template, notes=True) == []
    assert found(repo, TEMPLATE, in_workflow, notes=True) == []


def test_a_mistake_inside_a_patch_is_reported_there(repo):
    text = """\
apiVersion: argoproj.io/v1alpha1
kind: Workflow
metadata: {name: train, namespace: ml}
spec:
  templates:
    - name: train
      container: {image: torch}
      podSpecPatch: |
        resourceClaims:
          - {name: gpu, resourceClaimTemplateName: one-gpu}
        containers:
          - name: main
            resources:
              claims: [{name: gpus}]
"""
    finding = repo.write({"template.yaml": TEMPLATE, "app.yaml": text}).one()
    assert (finding["rule"], finding["line"], repo.text_at(finding)) == ("undeclared-claim", 14, "gpus")


def test_a_claim_that_nothing_declares(repo):
    assert found(repo, workflow(step(container=uses()))) == [("undeclared-claim", "gpu")]


def test_the_workflows_claims_need_not_be_used_by_every_step(repo):
    train = workflow(step(container=uses()), step("report"), resourceClaims=CLAIMS)
    assert found(repo, TEMPLATE, train) == []


def test_the_containers_of_a_set(repo):
    containers = [{"name": "first", "image": "torch", **uses("gpus")}]
    train = workflow({"name": "train", "containerSet": {"containers": containers}, "resourceClaims": CLAIMS})
    assert found(repo, TEMPLATE, train) == [("undeclared-claim", "gpus")]


def test_a_workflow_completes_its_workflow_template(repo):
    base = workflow(step(container=uses()), kind="WorkflowTemplate")
    reference = {"workflowTemplateRef": {"name": "workflowtemplate"}}
    assert found(repo, base) == []
    assert found(repo, TEMPLATE, base, workflow(resourceClaims=CLAIMS, **reference), notes=True) == []
    assert found(repo, base, workflow(**reference)) == [("undeclared-claim", "gpu")]


def test_a_patch_that_is_all_a_variable_leaves_the_pod_unknown(repo):
    assert found(repo, TEMPLATE, workflow(step(container=uses(), podSpecPatch="{{inputs.parameters.patch}}"))) == []
    assert any("this patch is not YAML" in reason for reason in skip_reasons(repo))


def test_a_workflow_template_is_not_charged(repo):
    base = workflow(step(container=uses(), resourceClaims=CLAIMS), kind="WorkflowTemplate")
    assert devices_asked_for(repo, TEMPLATE, base) == 0


def library(name, *templates):
    return thing("argoproj.io/v1alpha1", "ClusterWorkflowTemplate", name, spec={"templates": list(templates)})


def calling(*libraries):
    references = [{"name": name, "template": "train", "clusterScope": True} for name in libraries]
    return workflow({"name": "main", "steps": [[{"name": "run", "templateRef": each}] for each in references]})


def test_borrowed_templates_of_one_name_are_separate_pods(repo):
    by_claim = library("a", step(container=uses(), resourceClaims=CLAIMS))
    by_limit = library("b", step(container={"resources": {"limits": {"nvidia.com/gpu": 1}}}))
    assert found(repo, TEMPLATE, by_claim, by_limit, calling("a", "b", "a")) == []


def test_a_borrowed_template_brings_those_that_it_calls_into_the_workflows_namespace(repo):
    outer = {"name": "train", "dag": {"tasks": [{"name": "run", "template": "inner"}]}}
    objects = [library("a", outer, step("inner", container=uses(), resourceClaims=CLAIMS)), calling("a")]
    assert found(repo, template(namespace="argo"), *objects) == [("cross-namespace-claim", "one-gpu")]


def test_the_defaults_may_attach_the_claim(repo):
    defaults = {"resourceClaims": CLAIMS, "container": uses()}
    assert found(repo, TEMPLATE, workflow(step(), templateDefaults=defaults), notes=True) == []


def test_a_resource_step_may_use_or_create_a_template(repo):
    def creating(manifest):
        return {"name": "create", "resource": {"action": "create", "manifest": dump(manifest)}}

    assert found(repo, TEMPLATE, workflow(creating(pod())), notes=True) == []
    assert found(repo, workflow(creating(TEMPLATE), step(container=uses(), resourceClaims=CLAIMS))) == []


def test_plan_places_only_the_largest_step(repo):
    steps = [step(name, container=uses(), resourceClaims=CLAIMS) for name in ("prepare", "train")]
    inventory = [device_class(), resource_slice("a", 1)]
    repo.write({"cluster.yaml": inventory, "app.yaml": [TEMPLATE, workflow(*steps)]})
    result = repo.run("plan", "app.yaml", "--inventory=cluster.yaml")
    assert result.code == 0
    assert "runs in turn" in result.out + result.err


def running(entrypoint, **spec):
    return workflow(workflowTemplateRef={"name": "shared", "clusterScope": True}, entrypoint=entrypoint, **spec)


def calls(name, callee):
    return {"name": name, "steps": [[{"name": "run", "template": callee}]]}


GPU_STEP = step("on-gpu", container=uses(), resourceClaims=CLAIMS)
SHARED = library(
    "shared",
    calls("cpu-flow", "on-cpu"),
    calls("gpu-flow", "inner"),
    {
        "name": "inner",
        "dag": {"tasks": [{"name": "run", "template": "on-gpu"}, {"name": "again", "template": "inner"}]},
    },
    step("on-cpu"),
    GPU_STEP,
)


@pytest.mark.parametrize("kind", ["Workflow", "CronWorkflow"])
def test_a_template_that_the_workflow_never_calls_is_not_built_in_its_namespace(repo, kind):
    assert found(repo, template(namespace="argo"), SHARED, running("cpu-flow", kind=kind), notes=True) == []


@pytest.mark.parametrize(
    "user",
    [
        running("gpu-flow"),
        running("on-gpu"),
        running("cpu-flow", onExit="gpu-flow"),
        running("cpu-flow", hooks={"exit": {"template": "on-gpu"}}),
        running("{{workflow.parameters.flow}}"),
        running(None),
    ],
)
def test_a_template_that_the_workflow_may_call_is_built_in_its_namespace(repo, user):
    assert found(repo, template(namespace="argo"), SHARED, user) == [("cross-namespace-claim", "one-gpu")]


def test_the_entrypoint_may_be_that_of_the_workflow_template(repo):
    shared = {**SHARED, "spec": {**SHARED["spec"], "entrypoint": "cpu-flow"}}
    user = thing("argoproj.io/v1alpha1", "Workflow", "run", "ml", spec=running("unset")["spec"])
    del user["spec"]["entrypoint"]
    assert found(repo, template(namespace="argo"), shared, user) == []


def test_a_template_that_no_workflow_calls_is_still_checked_by_itself(repo):
    objects = [template("one-gpus", namespace="argo"), SHARED]
    assert ("claim-not-found", "one-gpu") in found(repo, *objects)
    assert found(repo, *objects, running("cpu-flow")) == found(repo, *objects)


def test_a_template_that_the_workflow_never_calls_is_not_charged(repo):
    assert devices_asked_for(repo, TEMPLATE, SHARED, running("gpu-flow")) == 1
    assert devices_asked_for(repo, TEMPLATE, SHARED, running("cpu-flow")) == 0
