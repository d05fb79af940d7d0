source: kserve/kserve at aaac4e29
custom-resources:
  - kind: InferenceService
    group: serving.kserve.io
    suspended: object.metadata.?annotations[?'serving.kserve.io/stop'].orValue('') == 'true'
    bases:
      - kinds: [ServingRuntime, ClusterServingRuntime]
        each: &model
          - object.spec.predictor.model
          # The older keys, which KServe turns into `model`.
          - object.spec.predictor.huggingface
          - object.spec.predictor.lightgbm
          - object.spec.predictor.onnx
          - object.spec.predictor.paddle
          - object.spec.predictor.pmml
          - object.spec.predictor.pytorch
          - object.spec.predictor.sklearn
          - object.spec.predictor.tensorflow
          - object.spec.predictor.triton
          - object.spec.predictor.xgboost
        name: ref.runtime
        where: >-
          !base.spec.?disabled.orValue(false) && !base.spec.?multiModel.orValue(false) &&
          has(base.spec.workerSpec) == has(object.spec.predictor.workerSpec) &&
          base.spec.?supportedModelFormats.orValue([]).exists(format, format.?autoSelect.orValue(false) &&
            (has(ref.modelFormat) ? format.name == ref.modelFormat.name : format.name in object.spec.predictor) &&
            (!ref.?modelFormat.?version.hasValue() || format.?version.orValue('') == ref.modelFormat.version)) &&
          (base.spec.?protocolVersions.orValue([]) == [] || ref.?protocolVersion.orValue('v1') in base.spec.protocolVersions)
        priority: >-
          (base.spec.supportedModelFormats.filter(format, format.name == ref.modelFormat.name)
            .map(format, format.?priority.orValue(0)) + [0]).max()
        layers:
          - {from: base.spec, into: runtime}
    pod-sets:
      - name: predictor
        each: object.spec.predictor
        layers:
          - from: object.runtime
            keys: &from-runtime [containers, resourceClaims, nodeSelector, affinity, tolerations, schedulerName]
          - from: pod
          - {from: *model, into: "containers[name=kserve-container]"}
        # A service that scales to zero still has to start one pod.
        count: &replicas "pod.?minReplicas.orValue(1) > 1 ? pod.minReplicas : 1"
        # Without maxReplicas, Knative sets no bound. Which mode is the default depends on the cluster.
        max-count: &most-replicas >-
          pod.?maxReplicas.orValue(0) > 0 ? pod.maxReplicas :
          object.metadata.?annotations[?'serving.kserve.io/deploymentMode'].orValue('') in ['Standard', 'RawDeployment']
            ? 0 : dyn(null)
        labels: &labels [object.metadata.labels, pod.labels]
        name-label: serving.kserve.io/inferenceservice
      - name: canary
        each: object.spec.canary.*.predictor
        when: pod.?model.?runtime.orValue('') == object.spec.predictor.?model.?runtime.orValue('')
        layers:
          - {from: object.runtime, keys: *from-runtime}
          - from: pod
          - {from: pod.model, into: "containers[name=kserve-container]"}
        count: *replicas
        max-count: *most-replicas
        labels: *labels
      - name: workerSpec
        each: object.spec.predictor.workerSpec
        layers:
          - {from: object.runtime.workerSpec, keys: *from-runtime}
          - from: pod
        count: "null" # KServe works it out from the parallelism and from the legacy limits.
        labels: *labels
      - &transformer
        name: transformer
        each: object.spec.transformer
        layers: [from: pod]
        count: *replicas
        max-count: *most-replicas
        labels: *labels
      - {<<: *transformer, name: explainer, each: object.spec.explainer}
    reports:
      - rule: double-request
        severity: warning
        at: object.spec.predictor.workerSpec
        when: >-
          (object.spec.predictor.?resourceClaims.orValue([]) + object.?runtime.?resourceClaims.orValue([]))
            .exists(claim, claim.exists(key, claim[key].lowerAscii().contains('gpu')))
        message: KServe adds a legacy GPU limit to each pod of a service with workerSpec, so it gets that beside its claim
        help: use an LLMInferenceService for several nodes, or remove the claims
      - rule: unattached-claim
        severity: warning
        at: object.metadata.annotations['serving.kserve.io/exp-dra-device-class']
        message: KServe reads this annotation only on an LLMInferenceService, so the pod gets no device from it
        help: name a template under predictor.resourceClaims, and attach it in predictor.model.resources.claims

  - &runtime
    kind: ServingRuntime
    group: serving.kserve.io
    makes-pods: false
    pod-sets:
      - {each: object.spec, layers: [from: pod]}
      - {name: workerSpec, each: object.spec.workerSpec, layers: [from: pod]}
  - {<<: *runtime, kind: ClusterServingRuntime, namespaced: false}

  - kind: LLMInferenceService
    group: serving.kserve.io
    suspended: object.metadata.?annotations[?'serving.kserve.io/stop'].orValue('') == 'true'
    bases:
      # KServe's own presets, if the project has its own copies of them.
      - kinds: [LLMInferenceServiceConfig]
        optional: true
        where: >-
          base.metadata.name == 'kserve-config-llm-' + (has(object.spec.prefill) ? 'decode-' : '') +
          (!has(object.spec.worker) ? 'template'
            : object.spec.?parallelism.?data.hasValue() ? 'worker-data-parallel' : 'worker-pipeline-parallel')
      - kinds: [LLMInferenceServiceConfig]
        optional: true
        each: object.spec.prefill
        where: >-
          base.metadata.name == 'kserve-config-llm-prefill-' + (!has(ref.worker) ? 'template'
            : ref.?parallelism.?data.hasValue() ? 'worker-data-parallel' : 'worker-pipeline-parallel')
      - {kinds: [LLMInferenceServiceConfig], each: object.spec.baseRefs.*, name: ref.name}
    pod-sets: &llm-pods
      - each: object.spec
        layers:
          - &preset {value: {containers: [name: main]}} # KServe's own presets supply this container.
          - from: pod.template
        attaches: &annotations
          - each: object.metadata.annotations['serving.kserve.io/exp-dra-device-class']
            name: managed-device
            container: object.metadata.annotations['serving.kserve.io/exp-dra-container-name']
            creates:
              suffix: -managed-dra
              class: item
              count: object.metadata.annotations['serving.kserve.io/exp-dra-device-count']
              selectors:
                - {from: "object.metadata.annotations['serving.kserve.io/exp-dra-cel-selector']", lines: true}
        count: &leaders pod.?scaling.?minReplicas.orValue(pod.?replicas.orValue(1))
        max-count: &most-leaders "has(pod.scaling) ? pod.scaling.maxReplicas : 0"
        labels: &llm-labels [pod.labels]
      - name: worker
        each: object.spec
        when: has(pod.worker)
        layers: [*preset, from: pod.worker]
        attaches: *annotations
        count: &workers >-
          pod.?scaling.?minReplicas.orValue(pod.?replicas.orValue(1)) *
          ((pod.?parallelism.?data.hasValue()
            ? pod.parallelism.data / pod.parallelism.?dataLocal.orValue(1)
            : pod.?parallelism.?pipeline.orValue(1)) - 1)
        max-count: &most-workers >-
          (has(pod.scaling) ? pod.scaling.maxReplicas : 0) *
          ((pod.?parallelism.?data.hasValue()
            ? pod.parallelism.data / pod.parallelism.?dataLocal.orValue(1)
            : pod.?parallelism.?pipeline.orValue(1)) - 1)
        labels: *llm-labels
      - name: prefill
        each: object.spec.prefill
        layers: [*preset, from: pod.template]
        attaches: *annotations
        count: *leaders
        max-count: *most-leaders
        labels: *llm-labels
      - name: prefill worker
        each: object.spec.prefill
        when: has(pod.worker)
        layers: [*preset, from: pod.worker]
        attaches: *annotations
        count: *workers
        max-count: *most-workers
        labels: *llm-labels
    reports:
      - rule: invalid-value
        at:
          - object.metadata.annotations['serving.kserve.io/exp-dra-device-count']
          - object.metadata.annotations['serving.kserve.io/exp-dra-cel-selector']
          - object.metadata.annotations['serving.kserve.io/exp-dra-container-name']
        when: "!('serving.kserve.io/exp-dra-device-class' in object.metadata.annotations)"
        message: KServe refuses this annotation without a device class
        help: add the annotation serving.kserve.io/exp-dra-device-class
      - rule: unattached-claim
        severity: warning
        at: object.metadata.annotations
        when: >-
          object.metadata.annotations.exists(key, key.startsWith('serving.kserve.io/exp-dra-') &&
            !key.matches('-dra-(device-class|device-count|cel-selector|container-name)$'))
        message: KServe passes over one of these exp-dra annotations, because it does not know its name
        help: their names end in device-class, device-count, cel-selector and container-name
      - rule: invalid-value
        each: object.metadata.annotations['serving.kserve.io/exp-dra-device-count']
        at: item
        when: int(item) == 0 # The API server would take 0 for 1. It refuses any other wrong count by itself.
        message: KServe refuses a device count of 0
        help: give 1 or more, or remove the annotations

  - kind: LLMInferenceServiceConfig
    group: serving.kserve.io
    makes-pods: false
    shared-namespace: kserve
    pod-sets: *llm-pods
