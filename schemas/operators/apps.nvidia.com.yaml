source: NVIDIA/k8s-nim-operator at f63f74d7
custom-resources:
  - kind: NIMService
    group: apps.nvidia.com
    pod-sets:
      - &pods
        layers:
          - {from: pod.spec, keys: [nodeSelector, affinity, tolerations, schedulerName]}
          - value: {containers: [name: nim]}
          - {from: pod.spec.resources, keys: [limits, requests], into: "containers[name=nim].resources"}
        attaches:
          - {each: pod.spec.draResources.*, when: "!has(item.claimCreationSpec)", requests: item.requests.*}
          - each: pod.spec.draResources.*
            when: has(item.claimCreationSpec)
            requests: item.requests.*
            creates:
              each: item.claimCreationSpec.devices.*
              name: request.name
              class: request.deviceClassName
              default-class: gpu.nvidia.com
              count: request.count
              selectors:
                - from: request.celExpressions.*
                - from: request.attributeSelectors.*
                  text: >-
                    cel.bind(key, selector.key.split('/'), cel.bind(value, selector.value,
                    cel.bind(op, {'Equal': '==', 'NotEqual': '!=', 'GreaterThan': '>', 'GreaterThanOrEqual': '>=',
                                  'LessThan': '<', 'LessThanOrEqual': '<='}[selector.?op.orValue('Equal')],
                    "device.attributes['" + (key.size() > 1 ? key[0] : request.?driverName.orValue('gpu.nvidia.com'))
                    + "']." + key[key.size() - 1] +
                    (has(value.versionValue) ? '.compareTo(semver(' + strings.quote(value.versionValue) + ')) ' + op + ' 0'
                    : has(value.stringValue) ? ' ' + op + ' ' + strings.quote(value.stringValue)
                    : ' ' + op + ' ' + string(has(value.intValue) ? value.intValue : value.boolValue)))))
                - from: request.capacitySelectors.*
                  text: >-
                    cel.bind(key, selector.key.split('/'),
                    "device.capacity['" + (key.size() > 1 ? key[0] : request.?driverName.orValue('gpu.nvidia.com'))
                    + "']." + key[key.size() - 1] + '.compareTo(quantity(' + strings.quote(string(selector.value)) + ')) ' +
                    {'Equal': '==', 'NotEqual': '!=', 'GreaterThan': '>', 'GreaterThanOrEqual': '>=',
                     'LessThan': '<', 'LessThanOrEqual': '<='}[selector.?op.orValue('Equal')] + ' 0')
        count: >-
          (pod.spec.?scale.?enabled.orValue(false) ? pod.spec.scale.?hpa.?minReplicas : pod.spec.?replicas).orValue(1)
          * pod.spec.?multiNode.?parallelism.?pipeline.orValue(1)
        max-count: >-
          (pod.spec.?scale.?enabled.orValue(false) ? pod.spec.scale.hpa.maxReplicas : 0)
          * pod.spec.?multiNode.?parallelism.?pipeline.orValue(1)
        labels: [pod.spec.labels]
    reports:
      - &shared-claim
        rule: claim-not-shareable
        at: item.spec.draResources.*.resourceClaimName
        when: >-
          item.?enabled.orValue(object.kind == 'NIMService') &&
          (item.spec.?replicas.orValue(1) > 1 || item.spec.?scale.?enabled.orValue(false))
        message: the NIM Operator refuses a named claim for a service with several replicas or with autoscaling
        help: make it a ResourceClaimTemplate, named with resourceClaimTemplateName
      - &container-claims
        rule: invalid-value
        at: item.spec.resources.claims
        message: the NIM Operator refuses resources.claims
        help: name the claim or template under spec.draResources
      - &one-source
        rule: invalid-value
        each: object.spec.draResources.*
        at: item
        when: "['resourceClaimName', 'resourceClaimTemplateName', 'claimCreationSpec'].filter(key, key in item).size() != 1"
        message: an item of draResources needs exactly one of resourceClaimName, resourceClaimTemplateName and claimCreationSpec
        help: keep one of them
      - &one-sort-of-selector
        rule: invalid-value
        each: object.spec.draResources.*.claimCreationSpec.devices.*
        at: item.celExpressions
        when: has(item.attributeSelectors) || has(item.capacitySelectors)
        message: celExpressions cannot be used together with attributeSelectors or capacitySelectors
        help: write all the conditions in CEL
      - &known-operator
        rule: invalid-value
        each: object.spec.draResources.*.claimCreationSpec.devices.*.*.*.op
        at: item
        when: "!(item in ['Equal', 'NotEqual', 'GreaterThan', 'GreaterThanOrEqual', 'LessThan', 'LessThanOrEqual'])"
        message: a selector has no such op
        help: use Equal, NotEqual, GreaterThan, GreaterThanOrEqual, LessThan or LessThanOrEqual

  - kind: NIMPipeline
    group: apps.nvidia.com
    pod-sets:
      - <<: *pods
        each: object.spec.services.*
        when: pod.?enabled.orValue(false)
    reports:
      - {<<: *shared-claim, each: object.spec.services.*}
      - {<<: *container-claims, each: object.spec.services.*}
      - {<<: *one-source, each: object.spec.services.*.spec.draResources.*}
      - {<<: *one-sort-of-selector, each: object.spec.services.*.spec.draResources.*.claimCreationSpec.devices.*}
      - {<<: *known-operator, each: object.spec.services.*.spec.draResources.*.claimCreationSpec.devices.*.*.*.op}
