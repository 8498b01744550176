{{- $requests := deepCopy .Values.requests }}
{{- range $question, $prefix := dict "cluster" "cluster-health" "nodes" "node-health" "usage" "gpu-usage" }}
  {{- $key := printf "%sCheck" $question }}
  {{- $check := get $.Values $key | default dict }}
  {{- range $backend := $check.enabled | default false | ternary ($check.backends | default (keys $.Values.backends)) list }}
    {{- $name := eq $backend "default" | ternary $prefix (printf "%s-%s" $prefix $backend) }}
    {{- if hasKey $.Values.requests $name }}
      {{- fail (printf "requests.%s has the name of a %s: rename it, or set %s.enabled=false" $name $key $key) }}
    {{- end }}
    {{- $_ := set $requests $name (merge (dict "backend" $backend) (pick $check "interval" $question "failOn")) }}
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
