"""A deterministic repository in which Argo CD installs one chart many times, for the benchmark."""

from pathlib import Path
from typing import NamedTuple

RELEASES = 90
CHART_FOLDER = "charts/model"
RELEASES_PER_MISTAKE = 10
TEAMS = 9

HELPERS = """\
{{- define "model.fullname" -}}
{{- default .Release.Name .Values.fullnameOverride | trunc 63 | trimSuffix "-" }}
{{- end }}

{{- define "model.selectorLabels" -}}
app.kubernetes.io/name: {{ .Chart.Name }}
app.kubernetes.io/instance: {{ .Release.Name }}
{{- end }}

{{- define "model.labels" -}}
helm.sh/chart: {{ printf "%s-%s" .Chart.Name .Chart.Version }}
{{ include "model.selectorLabels" . }}
app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
app.kubernetes.io/managed-by: {{ .Release.Service }}
{{- end }}

{{- define "model.metadata" -}}
name: {{ include "model.fullname" . }}
namespace: {{ .Release.Namespace }}
labels:
  {{- include "model.labels" . | nindent 2 }}
{{- end }}
"""
HEADER = 'apiVersion: %s\nkind: %s\nmetadata:\n  {{- include "model.metadata" . | nindent 2 }}\n'
DEPLOYMENT = """\
spec:
  replicas: {{ .Values.replicas }}
  selector:
    matchLabels:
      {{- include "model.selectorLabels" . | nindent 6 }}
  template:
    metadata:
      annotations:
        checksum/config: {{ include (print .Template.BasePath "/config.yaml") . | sha256sum }}
      labels:
        {{- include "model.labels" . | nindent 8 }}
    spec:
      serviceAccountName: {{ include "model.fullname" . }}
      {{- if .Values.gpu.enabled }}
      resourceClaims:
        - name: gpu
          resourceClaimTemplateName: {{ include "model.fullname" . }}
      {{- end }}
      containers:
        - name: server
          image: "{{ .Values.image.repository }}:{{ .Values.image.tag | default .Chart.AppVersion }}"
          envFrom:
            - configMapRef:
                name: {{ include "model.fullname" . }}
            - secretRef:
                name: {{ include "model.fullname" . }}
          ports:
            - name: http
              containerPort: {{ .Values.port }}
          readinessProbe:
            {{- toYaml .Values.readinessProbe | nindent 12 }}
          resources:
            {{- toYaml .Values.resources | nindent 12 }}
      {{- with .Values.tolerations }}
      tolerations:
        {{- toYaml . | nindent 8 }}
      {{- end }}
"""
CLAIM_TEMPLATE = """\
spec:
  spec:
    devices:
      requests:
        - name: gpu
          exactly:
            deviceClassName: {{ .Values.gpu.className }}
            count: {{ .Values.gpu.count }}
            selectors:
              - cel:
                  expression: >-
                    device.capacity['gpu.nvidia.com'].memory.compareTo(quantity('{{ .Values.gpu.memory }}')) >= 0
"""
SERVICE = """\
spec:
  selector:
    {{- include "model.selectorLabels" . | nindent 4 }}
  ports:
    - name: http
      port: 80
      targetPort: http
"""
CONFIG = "data:\n  {{- range $key, $value := .Values.settings }}\n  {{ $key }}: {{ quote $value }}\n  {{- end }}\n"
SECRET = "data:\n  TOKEN: {{ randAlphaNum 32 | b64enc }}\n"
DEFAULT_VALUES = """\
replicas: 1
image:
  repository: registry.example.com/server
  tag: ""
port: 8000
gpu:
  enabled: true
  className: gpu.nvidia.com
  count: 1
  memory: 16Gi
settings:
  LOG_LEVEL: info
  MAX_BATCH: 64
readinessProbe:
  httpGet:
    path: /health
    port: http
resources:
  requests:
    cpu: 2
    memory: 16Gi
tolerations:
  - key: nvidia.com/gpu
    operator: Exists
"""
CHART = {
    "Chart.yaml": 'apiVersion: v2\nname: model\nversion: 1.4.0\nappVersion: "2.1"\n',
    "values.yaml": DEFAULT_VALUES,
    "templates/_helpers.tpl": HELPERS,
    "templates/account.yaml": HEADER % ("v1", "ServiceAccount"),
    "templates/config.yaml": HEADER % ("v1", "ConfigMap") + CONFIG,
    "templates/deployment.yaml": HEADER % ("apps/v1", "Deployment") + DEPLOYMENT,
    "templates/gpu.yaml": HEADER % ("resource.k8s.io/v1", "ResourceClaimTemplate") + CLAIM_TEMPLATE,
    "templates/secret.yaml": HEADER % ("v1", "Secret") + SECRET,
    "templates/service.yaml": HEADER % ("v1", "Service") + SERVICE,
    "templates/NOTES.txt": "The model is served at {{ .Release.Name }}.{{ .Release.Namespace }}.\n",
}
RELEASE_VALUES = """\
replicas: 2
image:
  tag: "2.{number}"
gpu:
  memory: {memory}Gi
settings:
  MODEL: example/{name}
resources:
  claims:
    - name: {claim}
"""
APPLICATION = """\
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: {release.name}
  namespace: argocd
spec:
  project: default
  destination:
    server: https://kubernetes.default.svc
    namespace: {release.namespace}
  source:
    repoURL: https://git.example.com/platform.git
    path: {chart}
    helm:
      valueFiles:
        - /{release.values_file}
"""


class SampleRelease(NamedTuple):
    """One Application."""

    name: str
    namespace: str
    values_file: str
    has_mistake: bool


def write_releases(root: Path, count: int) -> list[SampleRelease]:
    """Each release has a values file of its own, and every tenth of those has a mistake."""
    files = {f"{CHART_FOLDER}/{name}": text for name, text in CHART.items()}
    releases = []
    for number in range(1, count + 1):
        name = f"model-{number:03}"
        has_mistake = number % RELEASES_PER_MISTAKE == 0
        release = SampleRelease(name, f"team-{number % TEAMS}", f"values/{name}.yaml", has_mistake)
        releases.append(release)
        claim = "gpus" if has_mistake else "gpu"
        memory = 8 * (1 + number % 7)
        files[release.values_file] = RELEASE_VALUES.format(name=name, number=number, memory=memory, claim=claim)
        files[f"apps/{name}.yaml"] = APPLICATION.format(release=release, chart=CHART_FOLDER)
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)
    return releases
