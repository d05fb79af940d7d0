source: ai-dynamo/grove at fcc3b3bb
custom-resources:
  - kind: PodCliqueSet
    group: grove.io
    templates: {each: object.spec.template.resourceClaimTemplates.*, name: item.name, spec: item.templateSpec}
    pod-sets:
      - each: object.spec.template.cliques.*
        layers: [from: pod.spec.podSpec]
        count: >-
          object.spec.?replicas.orValue(1) * pod.spec.?replicas.orValue(1) *
          (object.spec.template.?podCliqueScalingGroups.orValue([])
            .filter(group, pod.name in group.cliqueNames).map(group, group.?replicas.orValue(1)) + [1])[0]
        max-count: >-
          object.spec.?replicas.orValue(1) * pod.spec.?autoScalingConfig.?maxReplicas.orValue(pod.spec.?replicas.orValue(1)) *
          (object.spec.template.?podCliqueScalingGroups.orValue([]).filter(group, pod.name in group.cliqueNames)
            .map(group, group.?scaleConfig.?maxReplicas.orValue(group.?replicas.orValue(1))) + [1])[0]
        labels: [pod.labels]

      # Grove makes claims of a shared template, and attaches them to every container. `count` counts those claims.
      - each: object.spec.template.resourceSharing.*
        attaches: &shared
          - {each: pod, template: item.name, namespace: item.namespace}
        count: "pod.scope == 'PerReplica' ? object.spec.?replicas.orValue(1) : 1"
      - each: object.spec.template.podCliqueScalingGroups.*.resourceSharing.*
        attaches: *shared
        count: >-
          object.spec.?replicas.orValue(1) * (pod.scope != 'PerReplica' ? 1 :
            object.spec.template.podCliqueScalingGroups
              .filter(group, pod in group.?resourceSharing.orValue([])).map(group, group.?replicas.orValue(1)).min())
        max-count: >-
          object.spec.?replicas.orValue(1) * (pod.scope != 'PerReplica' ? 1 :
            object.spec.template.podCliqueScalingGroups.filter(group, pod in group.?resourceSharing.orValue([]))
              .map(group, group.?scaleConfig.?maxReplicas.orValue(0)).min())
      - each: object.spec.template.cliques.*.resourceSharing.*
        attaches: *shared
        count: >-
          object.spec.?replicas.orValue(1) * object.spec.template.cliques
            .filter(clique, pod in clique.?resourceSharing.orValue([]))
            .map(clique, (pod.scope == 'PerReplica' ? clique.spec.?replicas.orValue(1) : 1) *
              (object.spec.template.?podCliqueScalingGroups.orValue([])
                .filter(group, clique.name in group.cliqueNames).map(group, group.?replicas.orValue(1)) + [1])[0])
            .min()
        max-count: >-
          object.spec.?replicas.orValue(1) * object.spec.template.cliques
            .filter(clique, pod in clique.?resourceSharing.orValue([]))
            .map(clique, (pod.scope != 'PerReplica' ? 1
                : clique.spec.?autoScalingConfig.?maxReplicas.orValue(clique.spec.?replicas.orValue(1))) *
              (object.spec.template.?podCliqueScalingGroups.orValue([]).filter(group, clique.name in group.cliqueNames)
                .map(group, group.?scaleConfig.?maxReplicas.orValue(group.?replicas.orValue(1))) + [1])[0])
            .min()
