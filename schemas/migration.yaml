# What `dralint migrate` knows beyond a pod spec. docs/custom-resources.md describes the fields.

# Node labels that a device plugin's companion publishes.
plugin-labels:
  names: [nvidia.com/gpu.*, nvidia.com/mig*, nvidia.com/cuda.*, amd.com/gpu.*, beta.amd.com/gpu.*, gpu.intel.com/*]
  except: [nvidia.com/gpu.present, nvidia.com/gpu.deploy.*, nvidia.com/gpu.workload.*, nvidia.com/mig.config*]

# For a class: the name of a new claim in its pod, and of its request. Any other is called gpu. That includes Gaudi
# and QAT, because the names that an earlier version wrote must not change.
claim-names:
  neuron.aws.com: neuron

kinds:
  # kserve/kserve at aaac4e29
  - group: serving.kserve.io
    kinds: [InferenceService]
    pods:
      - each: [object.spec.predictor, object.spec.canary.*.predictor, object.spec.transformer, object.spec.explainer]
        containers: [pod.containers.*, pod.*]
    refusals:
      - when: has(object.spec.predictor.workerSpec)
        message: &workers KServe adds a legacy limit to each pod of a service with workerSpec; use an LLMInferenceService
      - when: object.metadata.?annotations[?'serving.kserve.io/deploymentMode'].orValue('') in ['Serverless', 'Knative']
        message: KServe runs it on Knative, which refuses claims; use the deployment mode Standard
    decisions:
      - when: "!object.metadata.?annotations[?'serving.kserve.io/deploymentMode'].hasValue()"
        message: >-
          by default KServe runs it on Knative, which refuses claims; unless your default is another, set the annotation
          serving.kserve.io/deploymentMode to Standard
      - each: object.spec.predictor.*
        at: item
        when: >-
          (resource == 'nvidia.com/gpu' || resource.startsWith('nvidia.com/mig')) &&
          part == 'predictor' && type(item) == map && (has(item.modelFormat) || has(item.storageUri)) &&
          !has(item.image) && !has(item.runtimeVersion) && item.?runtime.orValue('kserve-').startsWith('kserve-')
        message: >-
          KServe's runtimes for TensorFlow, TorchServe, Hugging Face and vLLM choose their GPU image by the limit;
          with one of these, set image or runtimeVersion to the GPU build
  - group: serving.kserve.io
    kinds: [ServingRuntime, ClusterServingRuntime]
    pods:
      - each: object.spec
    refusals:
      - {when: has(object.spec.workerSpec), message: *workers}
    decisions:
      - message: a runtime has resourceClaims only in a KServe from after July 2026; check your version
  - group: serving.kserve.io
    kinds: [LLMInferenceService, LLMInferenceServiceConfig]
    pods:
      - each: [object.spec.template, object.spec.worker, object.spec.prefill.template, object.spec.prefill.worker]

  # kubeflow/trainer at 8c0f5059, and its pull request 4027
  - group: trainer.kubeflow.org
    kinds: [TrainJob]
    pods:
      - each: object.spec
        containers: pod.trainer
        resources: resourcesPerNode
        claims: trainer.resourceClaimsPerNode
        attaches: true
        tolerations: runtimePatches
        tolerations-item:
          manager: gpu-toleration/$part
          trainingRuntimeSpec:
            template:
              spec:
                replicatedJobs:
                  - {name: $part, template: {spec: {template: {spec: {tolerations: $tolerations}}}}}
    refusals:
      - when: >-
          has(object.spec.trainer.resourcesPerNode) && !['limits', 'requests'].exists(section,
            object.spec.trainer.resourcesPerNode[?section].orValue({}).exists(name, name == resource))
        message: Trainer drops a runtime's claims when resourcesPerNode is set; give the job a limit of its own first
    decisions:
      - at: object.spec.trainer.resourcesPerNode
        when: has(object.spec.trainer.resourcesPerNode)
        message: only a Trainer that has trainer.resourceClaimsPerNode gives the job its devices; check your version
      - at: object.spec.trainer
        when: >-
          resource.contains('gpu') && count > 0 &&
          (!object.spec.?trainer.?numProcPerNode.hasValue() || object.spec.trainer.numProcPerNode == 'auto')
        message: Trainer works out the processes on a node from the limit, so set trainer.numProcPerNode to $count
  - group: trainer.kubeflow.org
    kinds: [TrainingRuntime, ClusterTrainingRuntime]
    pods:
      - each: object.spec.template.spec.replicatedJobs.*.template.spec.template.spec

  # argoproj/argo-workflows at f016ad89
  - group: argoproj.io
    kinds: [Workflow, CronWorkflow, WorkflowTemplate, ClusterWorkflowTemplate]
    pods:
      - each:
          - object.spec.templates.*
          - object.spec.templates.*.steps.*.*.inline
          - object.spec.templates.*.dag.tasks.*.inline
          - object.spec.workflowSpec.templates.*
          - object.spec.workflowSpec.templates.*.steps.*.*.inline
          - object.spec.workflowSpec.templates.*.dag.tasks.*.inline
        containers: [pod.container, pod.script, pod.containerSet.containers.*, pod.sidecars.*]
        replaces-claims: true
    decisions:
      - at: object.kind
        message: a template has resourceClaims since Argo Workflows 4.1; with an older one, move them to podSpecPatch

  # NVIDIA/k8s-nim-operator at f63f74d7
  - group: apps.nvidia.com
    kinds: [NIMService]
    pods:
      - &nim {each: object.spec, containers: pod, claims: draResources, attaches: true, names-claims: false}
  - group: apps.nvidia.com
    kinds: [NIMPipeline]
    pods:
      - {<<: *nim, each: object.spec.services.*.spec}

  # defilantech/LLMKube at 907ac8d8
  - group: inference.llmkube.dev
    kinds: [Model]
    pods:
      - {each: object.spec, count: hardware.gpu.count, claims: hardware.gpu.resourceClaims, attaches: true, tolerations: ""}
    decisions:
      - &split
        when: count > 1
        message: LLMKube splits a model over its GPUs by their count, which is 0 now; set that in the service's extraArgs
  - group: inference.llmkube.dev
    kinds: [InferenceService]
    pods:
      - {each: object.spec, count: resources.gpu, claims: "", attaches: true}
    decisions:
      - *split
      - at: object.spec.runtime
        when: object.spec.?runtime.orValue('') == 'sglang'
        message: LLMKube passes memFractionStatic to SGLang only with a count above 0; if you set it, move it to extraArgs

  # ray-project/kuberay at feeaf72f
  - group: ray.io
    kinds: [RayCluster, RayJob, RayService, RayCronJob]
    decisions:
      - each:
          - object.spec.headGroupSpec
          - object.spec.workerGroupSpecs.*
          - object.spec.*.headGroupSpec
          - object.spec.*.workerGroupSpecs.*
          - object.spec.jobTemplate.rayClusterSpec.headGroupSpec
          - object.spec.jobTemplate.rayClusterSpec.workerGroupSpecs.*
        at: [item.rayStartParams, item]
        # KubeRay reads the first container, and derives nothing from other names, such as aws.amazon.com/neuron.
        when: >-
          item.?groupName.orValue('headGroupSpec') == part &&
          (resource.endsWith('gpu') || resource.matches('^nvidia[.]com/mig-[0-9]+g[.][0-9]+gb$')) &&
          resource in item.template.spec.containers[0].resources.limits &&
          !item.?rayStartParams[?'num-gpus'].hasValue() && !item.?resources.?GPU.hasValue()
        message: KubeRay derives num-gpus from limits only, so set num-gpus to "$count" under rayStartParams

  # knative/serving at 98e5ef90
  - group: serving.knative.dev
    kinds: [Service, Configuration, Revision]
    refusals:
      - message: Knative refuses a pod with claims

  # tektoncd/pipeline at 3ee1745a
  - group: tekton.dev
    kinds: [Task, ClusterTask, TaskRun, Pipeline, PipelineRun]
    refusals:
      - message: Tekton's pod template has no resourceClaims
