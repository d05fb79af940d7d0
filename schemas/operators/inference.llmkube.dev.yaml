source: defilantech/LLMKube at 907ac8d8
custom-resources:
  - kind: InferenceService
    group: inference.llmkube.dev
    suspended: object.spec.?suspend.orValue(false)
    bases:
      - {kinds: [Model], name: object.spec.modelRef, layers: [{from: base.spec.hardware, into: spec.hardware}]}
    patches:
      # The model's count wins over the service's.
      - from: object.spec.resources.gpu
        when: object.spec.?hardware.?gpu.?count.orValue(0) == 0
        into: spec.hardware.gpu.count
    pod-sets: &pods
      - each: object.spec
        layers:
          - {from: pod, keys: [nodeSelector, affinity, tolerations]}
          - {from: pod.hardware.gpu, keys: [resourceClaims]}
          - value: {containers: [name: server]}
          # With resourceName, a shared GPU or AMD's Vulkan and ROCm runtimes, the limit has another name.
          - from: pod.hardware.gpu.count
            when: >-
              !has(pod.hardware.gpu.resourceName) &&
              pod.?resources.?gpuSharing.?mode.orValue('exclusive') == 'exclusive' &&
              !(pod.hardware.gpu.?vendor.orValue('') in ['amd', 'intel'])
            into: containers[name=server].resources.limits['nvidia.com/gpu']
          - from: pod.hardware.gpu.count
            when: >-
              !has(pod.hardware.gpu.resourceName) && pod.hardware.gpu.?vendor.orValue('') == 'amd' &&
              !(pod.hardware.gpu.?runtime.orValue('') in ['vulkan', 'rocm'])
            into: containers[name=server].resources.limits['amd.com/gpu']
          - from: pod.hardware.gpu.count
            when: "!has(pod.hardware.gpu.resourceName) && pod.hardware.gpu.?vendor.orValue('') == 'intel'"
            into: containers[name=server].resources.limits['gpu.intel.com/i915']
          - value: {tolerations: [{key: nvidia.com/gpu, operator: Equal, value: present, effect: NoSchedule}]}
            when: pod.?hardware.?gpu.?count.orValue(0) != 0
            default: true
        attaches:
          - each: pod.hardware.gpu.resourceClaims.*
        count: pod.?autoscaling.?minReplicas.orValue(pod.?replicas.orValue(1))
        max-count: "has(pod.autoscaling) ? pod.autoscaling.maxReplicas : 0"
        labels: [pod.podLabels]

  - kind: Model
    group: inference.llmkube.dev
    makes-pods: false
    pod-sets: *pods
    reports:
      - rule: invalid-value
        at: object.spec.hardware.gpu.resourceName
        when: object.spec.hardware.gpu.resourceClaims.size() > 0
        message: LLMKube refuses resourceName together with resourceClaims
        help: remove resourceName
