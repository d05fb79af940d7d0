source: argoproj/argo-workflows at f016ad89
custom-resources:
  - &workflow
    kind: Workflow
    group: argoproj.io
    runs-in-turn: true
    suspended: object.spec.?suspend.orValue(false)
    merged-lists: [templates]
    bases:
      - &whole
        kinds: [WorkflowTemplate]
        each: [object.spec.workflowTemplateRef, object.spec.workflowSpec.workflowTemplateRef]
        when: "!ref.?clusterScope.orValue(false)"
        name: ref.name
        only-called: {list: templates, by: [entrypoint, onExit, template]}
      - <<: *whole
        kinds: [ClusterWorkflowTemplate]
        when: ref.?clusterScope.orValue(false)
      - &one-template
        kinds: [WorkflowTemplate]
        each:
          - object.spec.templates.*.steps.*.*.templateRef
          - object.spec.templates.*.dag.tasks.*.templateRef
          - object.spec.workflowSpec.templates.*.steps.*.*.templateRef
          - object.spec.workflowSpec.templates.*.dag.tasks.*.templateRef
        when: "!ref.?clusterScope.orValue(false)"
        name: ref.name
        lends-pods: true
        layers:
          # The template that is named, and those that it calls.
          - from: base.spec.templates.*
            when: >-
              item.name == ref.template || base.spec.templates.exists(caller, caller.name == ref.template &&
                (caller.?steps.orValue([]) + [caller.?dag.?tasks.orValue([])])
                  .exists(group, group.exists(step, step.?template.orValue('') == item.name)))
            into: borrowed.templates[name=*].template
      - <<: *one-template
        kinds: [ClusterWorkflowTemplate]
        when: ref.?clusterScope.orValue(false)
    pod-sets: &pods
      - each: [object.spec.templates.*, object.spec.templates.*.steps.*.*.inline,
               object.spec.templates.*.dag.tasks.*.inline, object.borrowed.templates.*.template]
        when: has(pod.container) || has(pod.script) || has(pod.containerSet)
        name: inline
        layers:
          - from: pod
          - {from: object.spec.templateDefaults.container, when: has(pod.container), into: "containers[name=main]"}
          - {from: object.spec.templateDefaults.script, when: has(pod.script), into: "containers[name=main]"}
          - {from: [pod.container, pod.script], into: "containers[name=main]"}
          - {from: [pod.containerSet.containers, pod.sidecars], into: containers}
          # What the template sets replaces the workflow's value, and is not merged with it.
          - from: [object.spec.templateDefaults, object.spec]
            keys: [resourceClaims, nodeSelector, affinity, tolerations, schedulerName]
            default: true
          - {from: object.spec.podSpecPatch, yaml: true}
          - {from: object.spec.templateDefaults.podSpecPatch, when: "!has(pod.podSpecPatch)", yaml: true}
          - {from: pod.podSpecPatch, yaml: true}
        labels: [object.spec.podMetadata.labels, pod.metadata.labels]

  - <<: *workflow
    kind: CronWorkflow
    patches:
      - {from: object.spec.workflowSpec, into: spec}

  - &template
    kind: WorkflowTemplate
    group: argoproj.io
    makes-pods: false
    pod-sets: *pods
  - {<<: *template, kind: ClusterWorkflowTemplate, namespaced: false}
