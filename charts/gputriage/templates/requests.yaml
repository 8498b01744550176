{{- $requests := deepCopy .Values.requests }}
{{- $check := .Values.clusterCheck }}
{{- if $check.enabled }}
  {{- range $backend := $check.backends | default (keys .Values.backends) }}
    {{- $name := eq $backend "default" | ternary "cluster-health" (printf "cluster-health-%s" $backend) }}
    {{- if hasKey $.Values.requests $name }}
      {{- fail (printf "requests.%s has the name of a clusterCheck: rename it, or set clusterCheck.enabled=false" $name) }}
    {{- end }}
    {{- $_ := set $requests $name (merge (dict "backend" $backend) (pick $check "interval" "cluster" "failOn")) }}
  {{- end }}
{{- end }}
{{- range $name, $spec := $requests }}
---
apiVersion: gputriage.dev/v1alpha1
kind: DiagnosisRequest
metadata:
  name: {{ quote $name }}
  namespace: {{ $.Release.Namespace | quote }}
  labels: {{- include "gputriage.labels" (list $) | nindent 4 }}
spec: {{- toYaml $spec | nindent 2 }}
{{- end }}
