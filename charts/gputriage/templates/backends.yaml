{{- range $name, $spec := .Values.backends }}
---
apiVersion: gputriage.dev/v1alpha1
kind: DiagnosisBackend
metadata:
  name: {{ quote $name }}
  labels: {{- include "gputriage.labels" (list $) | nindent 4 }}
spec: {{- toYaml $spec | nindent 2 }}
{{- end }}
