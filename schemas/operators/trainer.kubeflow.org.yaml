source: kubeflow/trainer at 8c0f5059, and its pull request 4027
custom-resources:
  - kind: TrainJob
    group: trainer.kubeflow.org
    suspended: object.spec.?suspend.orValue(false)
    merged-lists: [replicatedJobs]
    bases:
      - &base
        kinds: [ClusterTrainingRuntime]
        each: object.spec.runtimeRef
        when: ref.?kind.orValue('ClusterTrainingRuntime') == 'ClusterTrainingRuntime'
        name: ref.name
        stand-in:
          spec:
            template:
              spec:
                replicatedJobs:
                  - {name: node, template: {metadata: {labels: {trainer.kubeflow.org/trainjob-ancestor-step: trainer}}}}
      - <<: *base
        kinds: [TrainingRuntime]
        when: ref.?kind.orValue('ClusterTrainingRuntime') != 'ClusterTrainingRuntime'
    patches:
      - {from: object.spec.runtimePatches.*.trainingRuntimeSpec, into: spec}
    pod-sets:
      - each: object.spec.template.spec.replicatedJobs.*
        layers:
          - from: pod.template.spec.template.spec
          # Releases before 2.2 have these in place of runtimePatches.
          - from: object.spec.podSpecOverrides.*
            when: item.targetJobs.exists(job, job.name == pod.name)
          - from: object.spec.podTemplateOverrides.*.spec
            when: >-
              object.spec.podTemplateOverrides.exists(override,
                override.?spec.orValue({}) == item && override.targetJobs.exists(job, job.name == pod.name))
          - from: object.spec.trainer.resourcesPerNode
            into: containers[name=node].resources
            when: &is-trainer >-
              pod.name == 'node' ||
              pod.?template.?metadata.?labels[?'trainer.kubeflow.org/trainjob-ancestor-step'].orValue('') == 'trainer'
          - {from: object.spec.trainer.resourceClaimsPerNode, into: resourceClaims, when: *is-trainer}
        attaches:
          - {each: object.spec.trainer.resourceClaimsPerNode.*, when: *is-trainer}
        # With MPI, the trainer step is the launcher, which may count as one of the nodes.
        count: >-
          (object.spec.?mlPolicy.?mpi.hasValue()
            ? pod.name == 'node'
            : pod.?template.?metadata.?labels[?'trainer.kubeflow.org/trainjob-ancestor-step'].orValue('') == 'trainer'
              || pod.name == 'node')
          ? [1, object.spec.?trainer.?numNodes.orValue(object.spec.?mlPolicy.?numNodes.orValue(1))
              - (object.spec.?mlPolicy.?mpi.?runLauncherAsNode.orValue(false) ? 1 : 0)].max()
          : pod.?template.?spec.?parallelism.orValue(1)
        max-count: "pod.name == 'node' ? object.spec.?mlPolicy.?torch.?elasticPolicy.?maxNodes.orValue(0) : 0"
        labels: [pod.template.spec.template.metadata.labels]
    reports:
      - rule: unattached-claim
        severity: note
        at: object.spec.trainer.resourcesPerNode.claims
        message: Trainer passes on only the limits and requests of resourcesPerNode, so these claims may reach no container
        help: use trainer.resourceClaimsPerNode, or attach the claim in the runtime
      - rule: unattached-claim
        severity: note
        at: object.spec.trainer.resourcesPerNode
        when: >-
          !has(object.spec.trainer.resourceClaimsPerNode) && !has(object.spec.trainer.resourcesPerNode.claims) &&
          object.spec.template.spec.replicatedJobs.exists(job, job.template.spec.template.spec.containers
            .exists(container, container.name == 'node' && container.?resources.?claims.hasValue()))
        message: a Trainer too old to have resourceClaimsPerNode drops the runtime's claims when resourcesPerNode is set
        help: check your version, or set CPU and memory in the runtime

  - &runtime
    kind: TrainingRuntime
    group: trainer.kubeflow.org
    makes-pods: false
    pod-sets:
      - each: object.spec.template.spec.replicatedJobs.*
        layers: [from: pod.template.spec.template.spec]
        labels: [pod.template.spec.template.metadata.labels]
  - {<<: *runtime, kind: ClusterTrainingRuntime, namespaced: false}
