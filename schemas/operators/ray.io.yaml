source: ray-project/kuberay at feeaf72f
custom-resources:
  - &cluster
    kind: RayCluster
    group: ray.io
    suspended: object.spec.?suspend.orValue(false)
    pod-sets:
      - name: headGroupSpec
        each: object.spec.headGroupSpec
        layers: [from: pod.template.spec]
        labels: [pod.template.metadata.labels]
      - each: object.spec.workerGroupSpecs.*
        layers: [from: pod.template.spec]
        count: >-
          pod.?suspend.orValue(false) ? 0 : pod.?numOfHosts.orValue(1) *
          [[pod.?replicas.orValue(0), pod.?minReplicas.orValue(0)].max(), pod.?maxReplicas.orValue(2147483647)].min()
        max-count: >-
          pod.?suspend.orValue(false) || !object.spec.?enableInTreeAutoscaling.orValue(false)
            ? 0 : pod.?numOfHosts.orValue(1) * pod.maxReplicas
        labels: [pod.template.metadata.labels]
    reports:
      # A running worker finds its GPUs by itself. Only the autoscaler needs to be told.
      - rule: unattached-claim
        severity: note
        each: object.spec.workerGroupSpecs.*
        at: item.groupName
        when: >-
          object.spec.?enableInTreeAutoscaling.orValue(false) &&
          !item.?rayStartParams[?'num-gpus'].hasValue() && !item.?resources.?GPU.hasValue() &&
          item.template.spec.resourceClaims.exists(claim, claim.exists(key, claim[key].lowerAscii().contains('gpu')))
        message: KubeRay counts a group's GPUs from its limits only, so the autoscaler sees none in this group
        help: set num-gpus under rayStartParams
  - {<<: *cluster, kind: RayJob, patches: [{from: object.spec.rayClusterSpec, into: spec}]}
  - {<<: *cluster, kind: RayService, patches: [{from: object.spec.rayClusterConfig, into: spec}]}
  - {<<: *cluster, kind: RayCronJob, patches: [{from: object.spec.jobTemplate.rayClusterSpec, into: spec}]}
